//! The rotation that weights and activations both go through before they are rounded to 8 bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::lanes::{LANES, lanes, lanes_mut, load};

/// How many neighbouring values one rotation mixes.
pub const RUN: usize = 128;
/// Arbitrary sign flips ahead of the Hadamard transform. Without them, a flat run (a patch of one colour) would
/// become a single spike. Stored weights depend on them.
pub const SIGN_BITS: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c834;
/// The flips, with the `1 / sqrt(RUN)` that makes the rotation keep lengths.
pub const SIGNS: [f32; RUN] = {
    let mut signs = [std::f32::consts::FRAC_1_SQRT_2 / 8.0; RUN];
    let mut index = 0;
    while index < RUN {
        if SIGN_BITS >> index & 1 == 1 {
            signs[index] = -signs[index];
        }
        index += 1;
    }
    signs
};

/// Spreads each value over its run, so that a few huge channels no longer set the scale of a whole row. The rotation
/// is orthogonal: applied to both weights and activations, it leaves their product as it was.
pub fn rotate(row: &mut [f32]) {
    dispatch!(Level::new(), simd => hadamard(simd, row, &SIGNS));
}

pub fn unrotate(row: &mut [f32]) {
    dispatch!(Level::new(), simd => hadamard(simd, row, &[1.0; RUN]));
    for run in row.chunks_mut(RUN) {
        run.iter_mut().zip(SIGNS).for_each(|(value, sign)| *value *= sign);
    }
}

/// Multiplies each run by `factors`, then by the 128-point Hadamard matrix in its natural order.
#[inline(always)]
pub fn hadamard<S: Simd>(simd: S, row: &mut [f32], factors: &[f32; RUN]) {
    for run in lanes_mut(row).as_chunks_mut::<{ RUN / LANES }>().0 {
        // Five equal stages transform 32 values without leaving the registers.
        for (pair, factors) in run.as_chunks_mut::<2>().0.iter_mut().zip(lanes(factors).as_chunks::<2>().0) {
            let mut low = load(simd, &pair[0]) * load(simd, &factors[0]);
            let mut high = load(simd, &pair[1]) * load(simd, &factors[1]);
            for _ in 0..5 {
                let (even, odd) = low.deinterleave(high);
                (low, high) = (even + odd, even - odd);
            }
            *pair = [low.to_array(), high.to_array()];
        }
        for first in 0..2 {
            let (a, b) = (load(simd, &run[first]), load(simd, &run[first + 2]));
            let (c, d) = (load(simd, &run[first + 4]), load(simd, &run[first + 6]));
            let (a, b, c, d) = (a + b, a - b, c + d, c - d);
            (run[first], run[first + 2]) = ((a + c).to_array(), (b + d).to_array());
            (run[first + 4], run[first + 6]) = ((a - c).to_array(), (b - d).to_array());
        }
    }
}
