//! Both tiles hold eight vectors of sums: with more, V8 spills registers on x86-64.

use std::arch::wasm32::*;

use super::{Activation, PANEL, Sums, Tile, Weight};

pub fn tiles() -> [Option<Tile>; 1] {
    [Some(Tile { rows: ROWS, panels: 1, kernel })]
}

const ROWS: usize = 4;

/// A title is a few rows, so a pair of them is worth skipping.
///
/// Two copies of the loop also make this too long for V8 to inline. Inlined, the loop spills and takes 60% longer.
#[cfg(target_feature = "relaxed-simd")]
#[inline(never)]
unsafe fn kernel(activations: *const Activation, weights: *const Weight, depth: usize, wanted: usize, out: &mut Sums) {
    // SAFETY: the two pairs are the tile's four rows.
    unsafe {
        two_rows(activations, weights, depth, &mut out[..2]);
        if wanted > 2 {
            two_rows(activations.add(2 * depth), weights, depth, &mut out[2..4]);
        }
    }
}

#[cfg(target_feature = "relaxed-simd")]
#[inline(always)]
unsafe fn two_rows(activations: *const Activation, weights: *const Weight, depth: usize, out: &mut Sums) {
    let mut sums = [[i32x4_splat(0); 4]; 2];
    for k in (0..depth).step_by(4) {
        // SAFETY: here and below, every read is within the sizes that `Tile::kernel` promises.
        let quads: [_; 2] =
            std::array::from_fn(|row| unsafe { v128_load32_splat(activations.add(row * depth + k).cast()) });
        for part in 0..4 {
            let words = unsafe { v128_load(weights.add(k * PANEL + 16 * part).cast()) };
            for (sums, quad) in sums.iter_mut().zip(quads) {
                sums[part] = i32x4_relaxed_dot_i8x16_i7x16_add(quad, words, sums[part]);
            }
        }
    }
    for (out, sums) in out.iter_mut().zip(sums) {
        *out = bytemuck::cast(sums);
    }
}

/// Takes a quarter of the panel at a time. A vector holds two columns, each as two halves of its sum.
#[cfg(not(target_feature = "relaxed-simd"))]
#[inline(never)]
unsafe fn kernel(activations: *const Activation, weights: *const Weight, depth: usize, _: usize, out: &mut Sums) {
    for part in 0..4 {
        let mut sums = [[i32x4_splat(0); 2]; ROWS];
        for k in (0..depth).step_by(4) {
            // SAFETY: here and below, every read is within the sizes that `Tile::kernel` promises.
            let words = [0, 8].map(|pair| unsafe { v128_load(weights.add(k * PANEL + 16 * part + pair).cast()) });
            for (row, sums) in sums.iter_mut().enumerate() {
                let quad = unsafe { v128_load64_splat(activations.add(row * depth + k).cast()) };
                for (sum, words) in sums.iter_mut().zip(words) {
                    *sum = i32x4_add(*sum, i32x4_dot_i16x8(quad, words));
                }
            }
        }
        for (out, [low, high]) in out[..ROWS].iter_mut().zip(sums) {
            let whole = i32x4_add(i32x4_shuffle::<0, 2, 4, 6>(low, high), i32x4_shuffle::<1, 3, 5, 7>(low, high));
            out.as_chunks_mut::<4>().0[part] = bytemuck::cast(whole);
        }
    }
}
