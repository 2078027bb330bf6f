//! The quantized linear layer: one driver around whichever [`Tile`] the CPU has.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i32x16};

use super::rows::{Lanes, Norm, Rounded, gelu, lanes, lanes_mut, load, quantize};
use super::tile::{Activation, Tile, as_weights};
use crate::ops::matrix::PANEL;
use crate::ops::rotation::RUN;
use crate::parallel;

/// Fewer rows than this are not worth a thread; more no longer stay in the cache while the weights stream past.
const BLOCK_ROWS: (usize, usize) = (24, 256);

pub struct Linear<'a> {
    pub inputs: usize,
    pub levels: &'a [u8],
    pub scales: &'a [f32],
    pub bias: &'a [f32],
    pub norm: Option<Norm<'a>>,
    pub gelu: bool,
    pub residual: Option<&'a [f32]>,
}

impl Linear<'_> {
    pub fn apply(&self, x: &[f32]) -> Vec<f32> {
        let (tile, rows, outputs) = (Tile::fastest(), x.len() / self.inputs, self.scales.len());
        assert!(self.inputs.is_multiple_of(RUN) && outputs.is_multiple_of(tile.panels * PANEL));
        assert_eq!(self.levels.len(), self.inputs * outputs, "the weights do not fit the input");
        let (fewest, most) = BLOCK_ROWS;
        let block = rows.div_ceil(parallel::threads()).clamp(fewest, most).next_multiple_of(tile.rows);
        let residual_group = self.residual.map_or(0, |residual| residual.len() / outputs / rows);
        let mut y = vec![0.0; rows * outputs];
        parallel::for_each_chunk(&mut y, block * outputs, |index, y| {
            let first_row = index * block;
            let x = &x[first_row * self.inputs..][..y.len() / outputs * self.inputs];
            let residual = self.residual.map(|residual| Residual {
                values: lanes(&residual[((first_row + 1) * residual_group - 1) * outputs..]),
                stride: residual_group * outputs / PANEL,
            });
            dispatch!(Level::new(), simd => self.apply_to_block(simd, x, residual, y));
        });
        y
    }

    #[inline(always)]
    fn apply_to_block<S: Simd>(&self, simd: S, x: &[f32], residual: Option<Residual>, y: &mut [f32]) {
        let (tile, outputs) = (Tile::fastest(), self.scales.len());
        let (activations, rounded) = self.prepare(simd, x);
        let (mut sums, mut widened) = (tile.sums(rounded.len()), Vec::new());
        for (strip, levels) in self.levels.chunks_exact(tile.panels * PANEL * self.inputs).enumerate() {
            tile.multiply(&activations, rounded.len(), as_weights(levels, &mut widened), &mut sums);
            for (offset, panel) in (strip * tile.panels..).take(tile.panels).enumerate() {
                let (scales, bias) = (load(simd, &lanes(self.scales)[panel]), load(simd, &lanes(self.bias)[panel]));
                let rows = lanes_mut(y).chunks_exact_mut(outputs / PANEL).zip(sums.chunks_exact(tile.panels));
                for (row, ((y, sums), rounded)) in rows.zip(&rounded).enumerate() {
                    let mut value = rounded.restore(i32x16::load_array_ref(simd, &sums[offset])) * scales + bias;
                    if self.gelu {
                        value = gelu(value);
                    }
                    if let Some(Residual { values, stride }) = residual {
                        value += load(simd, &values[row * stride + panel]);
                    }
                    value.store_array(&mut y[panel]);
                }
            }
        }
    }

    /// Norms, rotates and rounds each row, and pads with zero rows to whole tiles.
    #[inline(always)]
    fn prepare<S: Simd>(&self, simd: S, x: &[f32]) -> (Vec<Activation>, Vec<Rounded>) {
        let rows = x.len() / self.inputs;
        let mut activations = vec![0; rows.next_multiple_of(Tile::fastest().rows) * self.inputs];
        let mut rounded = Vec::with_capacity(rows);
        let mut row = vec![0.0; self.inputs];
        for (source, levels) in x.chunks_exact(self.inputs).zip(activations.chunks_exact_mut(self.inputs)) {
            row.copy_from_slice(source);
            if let Some(norm) = self.norm {
                norm.apply(simd, &mut row);
            }
            rounded.push(quantize(simd, &mut row, levels));
        }
        (activations, rounded)
    }
}

#[derive(Clone, Copy)]
struct Residual<'a> {
    values: &'a [Lanes],
    stride: usize,
}
