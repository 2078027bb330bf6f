//! The innermost loop of the quantized product, once for each instruction set.
#![allow(unsafe_code)]

#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
#[cfg_attr(target_arch = "wasm32", path = "wasm32.rs")]
mod arch;

use crate::ops::matrix::PANEL;

#[cfg(all(target_arch = "wasm32", not(target_feature = "relaxed-simd")))]
mod operands {
    //! Plain WebAssembly SIMD can only multiply 16-bit numbers, so they are widened once, and not for each product.
    use std::arch::wasm32::*;

    pub type Activation = i16;
    pub type Weight = u16;

    pub fn as_weights<'a>(levels: &'a [u8], wide: &'a mut Vec<Weight>) -> &'a [Weight] {
        wide.resize(levels.len(), 0);
        for (wide, levels) in wide.as_chunks_mut::<32>().0.iter_mut().zip(levels.as_chunks::<32>().0) {
            let halves = |bytes| [u16x8_extend_low_u8x16(bytes), u16x8_extend_high_u8x16(bytes)];
            *wide = bytemuck::cast(bytemuck::cast::<_, [v128; 2]>(*levels).map(halves));
        }
        wide
    }
}

#[cfg(not(all(target_arch = "wasm32", not(target_feature = "relaxed-simd"))))]
mod operands {
    pub type Activation = i8;
    pub type Weight = u8;

    pub fn as_weights<'a>(levels: &'a [u8], _: &'a mut Vec<Weight>) -> &'a [Weight] {
        levels
    }
}

pub use operands::{Activation, Weight, as_weights};

/// Results, as `[rows][panels]`.
pub type Sums = [[i32; PANEL]];

/// Multiplies a few rows of activations by a few panels of weights, keeping all the sums in registers.
#[derive(Clone, Copy)]
pub struct Tile {
    pub rows: usize,
    pub panels: usize,
    /// Reads `rows * depth` activations and `panels * 16 * depth` weights, for a depth that is a multiple of 16.
    /// It may skip the rows after those that are wanted.
    kernel: unsafe fn(*const Activation, *const Weight, depth: usize, wanted: usize, &mut Sums),
}

impl Tile {
    const PORTABLE: Self = Self { rows: 1, panels: 1, kernel: portable };

    /// The tiles that this CPU can run, fastest first.
    fn available() -> impl Iterator<Item = Self> {
        arch::tiles().into_iter().flatten().chain([Self::PORTABLE])
    }

    /// Inlined, so that in WebAssembly the sizes are constants.
    #[inline(always)]
    pub fn fastest() -> Self {
        Self::available().next().unwrap_or(Self::PORTABLE)
    }

    /// Room for the results of so many rows.
    pub fn sums(self, rows: usize) -> Vec<[i32; PANEL]> {
        vec![[0; PANEL]; rows.next_multiple_of(self.rows) * self.panels]
    }

    /// Multiplies `rows` of activations, which are padded to whole tiles, by one strip of panels.
    #[inline(always)]
    pub fn multiply(self, activations: &[Activation], rows: usize, weights: &[Weight], sums: &mut Sums) {
        let depth = weights.len() / (self.panels * PANEL);
        assert!(depth.is_multiple_of(16));
        for first in (0..rows).step_by(self.rows) {
            let activations = &activations[first * depth..][..self.rows * depth];
            let sums = &mut sums[first * self.panels..][..self.rows * self.panels];
            // SAFETY: the sizes were just checked, and `arch::tiles` offers only what the CPU has.
            unsafe { (self.kernel)(activations.as_ptr(), weights.as_ptr(), depth, rows - first, sums) }
        }
    }
}

unsafe fn portable(activations: *const Activation, weights: *const Weight, depth: usize, _: usize, sums: &mut Sums) {
    // SAFETY: these are the sizes that `Tile::kernel` promises.
    let (activations, weights) =
        unsafe { (std::slice::from_raw_parts(activations, depth), std::slice::from_raw_parts(weights, PANEL * depth)) };
    sums[0] = [0; PANEL];
    for (quad, words) in activations.as_chunks::<4>().0.iter().zip(weights.as_chunks::<{ 4 * PANEL }>().0) {
        for (sum, word) in sums[0].iter_mut().zip(words.as_chunks::<4>().0) {
            *sum += quad.iter().zip(word).map(|(&x, &weight)| i32::from(x) * i32::from(weight)).sum::<i32>();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tile_of_this_cpu_gives_the_exact_sums() {
        let depth = 3072;
        let mixed = |index: usize| index.wrapping_mul(2_654_435_761) >> 7;
        // Mixed values, then the extremes, where a 16-bit intermediate would saturate.
        let patterns = [(-127, 255, 0, 128), (127, 1, 127, 1), (-127, 1, 127, 1)];
        for tile in Tile::available() {
            for (lowest, spread, lowest_weight, weight_spread) in patterns {
                let activation = |index| (lowest + (mixed(index) % spread) as i32) as Activation;
                let weight = |index| (lowest_weight + mixed(index + 1) % weight_spread) as u8;
                let activations: Vec<_> = (0..tile.rows * depth).map(activation).collect();
                let weights: Vec<_> = (0..tile.panels * PANEL * depth).map(weight).collect();
                let (mut sums, mut expected) = (tile.sums(tile.rows), Tile::PORTABLE.sums(1));
                tile.multiply(&activations, tile.rows, &weights, &mut sums);
                for (row, activations) in activations.chunks(depth).enumerate() {
                    for (panel, weights) in weights.chunks(PANEL * depth).enumerate() {
                        Tile::PORTABLE.multiply(activations, 1, weights, &mut expected);
                        assert_eq!(sums[row * tile.panels + panel], expected[0], "{} x {}", tile.rows, tile.panels);
                    }
                }
            }
        }
    }
}
