//! From each token's share of the attention to the weighted mean of the values.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use super::{AttentionHead, WEIGHT_TOP, depth, in_tiles};
use crate::ops::cpu::rows::{LANES, Lanes, Rounded, TOP, lanes, lanes_mut, larger, load, round};
use crate::ops::cpu::tile::{Activation, Tile, Weight};
use crate::ops::matrix::ZERO;

pub struct Values {
    /// A row of weights for each channel.
    levels: Vec<[Weight; 4 * LANES]>,
    /// For each 16 channels, their scales, and what their sums lose because the shares are lowered.
    channels: Vec<(Lanes, [i32; LANES])>,
    sums: Vec<[i32; LANES]>,
    depth: usize,
}

impl Values {
    pub fn new(length: usize, head_width: usize) -> Self {
        let (tile, depth) = (Tile::fastest(), depth(length));
        Self {
            levels: vec![[0; 4 * LANES]; in_tiles(head_width) / LANES * depth / 4],
            channels: vec![Default::default(); head_width / LANES],
            sums: tile.sums(tile.rows),
            depth,
        }
    }

    #[inline(always)]
    pub fn read<S: Simd>(&mut self, simd: S, head: AttentionHead) {
        let panels = self.levels.chunks_exact_mut(self.depth / 4).zip(&mut self.channels);
        for (panel, (quads, channels)) in panels.enumerate() {
            let value = |token| &lanes(head.part(token, AttentionHead::VALUE))[panel];
            let mut largest = f32x16::splat(simd, 1e-20);
            for token in 0..head.length {
                largest = larger(largest, load(simd, value(token)).abs());
            }
            let (inverse, mut sums) = (f32x16::splat(simd, WEIGHT_TOP) / largest, i32x16::splat(simd, 0));
            for (quad, weights) in quads.iter_mut().enumerate() {
                let mut words = i32x16::splat(simd, i32::from_le_bytes([ZERO as u8; 4]));
                for token in 4 * quad..head.length.min(4 * quad + 4) {
                    let levels = round(load(simd, value(token)) * inverse);
                    sums += levels;
                    words += levels << (token as u32 % 4 * 8);
                }
                let bytes: [u8; 4 * LANES] = bytemuck::cast(words.to_array());
                weights.iter_mut().zip(bytes).for_each(|(weight, byte)| *weight = byte as Weight);
            }
            *channels = ((largest / WEIGHT_TOP).to_array(), (sums * TOP as i32).to_array());
        }
    }

    /// Takes what [`Keys::shares`](super::Keys::shares) gave.
    #[inline(always)]
    pub fn weigh<S: Simd>(&mut self, simd: S, shares: &[Activation], rounded: &[Rounded], output: &mut [f32]) {
        let (tile, panels) = (Tile::fastest(), self.channels.len());
        for (strip, values) in self.levels.as_flattened().chunks_exact(tile.panels * LANES * self.depth).enumerate() {
            tile.multiply(shares, rounded.len(), values, &mut self.sums);
            for (offset, panel) in (strip * tile.panels..panels).take(tile.panels).enumerate() {
                let (scales, lost) = &self.channels[panel];
                for (row, rounded) in rounded.iter().enumerate() {
                    let sums = i32x16::load_array_ref(simd, &self.sums[row * tile.panels + offset]);
                    let mean = rounded.restore(sums + i32x16::load_array_ref(simd, lost)) * load(simd, scales);
                    mean.store_array(&mut lanes_mut(output)[row * panels + panel]);
                }
            }
        }
    }
}
