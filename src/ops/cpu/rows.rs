//! What happens to one row of activations: layer norm, rotation, rounding, and the curves.
//!
//! Everything is inlined into a caller that has picked the instruction set. Widths are multiples of 16.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16};

use super::tile::Activation;
use crate::ops::matrix::ZERO;

pub const LANES: usize = 16;
pub type Lanes = [f32; LANES];

/// The largest level of an activation.
pub const TOP: f32 = 127.0;
/// How many neighbouring values one rotation mixes.
pub const RUN: usize = 128;
/// Arbitrary sign flips ahead of the Hadamard transform. Without them, a flat run (a patch of one colour) would
/// become a single spike. Stored weights depend on them.
pub const SIGN_BITS: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c834;
/// The flips, with the `1 / sqrt(RUN)` that makes the rotation keep lengths.
const SIGNS: [f32; RUN] = {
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
/// Adding this to a small number rounds it, and leaves the whole number in the low bits of the sum.
const ROUNDER: f32 = 12_582_912.0;

#[inline(always)]
pub fn lanes(values: &[f32]) -> &[Lanes] {
    values.as_chunks().0
}

#[inline(always)]
pub fn lanes_mut(values: &mut [f32]) -> &mut [Lanes] {
    values.as_chunks_mut().0
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &Lanes) -> f32x16<S> {
    f32x16::load_array_ref(simd, values)
}

/// Plain WebAssembly's own maximum has to mind NaN and zero's sign, which takes eight instructions on x86-64.
const SLOW_MAXIMUM: bool = cfg!(all(target_family = "wasm", not(target_feature = "relaxed-simd")));

#[inline(always)]
pub fn larger<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    if SLOW_MAXIMUM { a.simd_lt(b).select(b, a) } else { a.max(b) }
}

#[inline(always)]
fn smaller<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    if SLOW_MAXIMUM { b.simd_lt(a).select(b, a) } else { a.min(b) }
}

#[derive(Clone, Copy)]
pub struct Norm<'a> {
    gain: &'a [f32],
    bias: &'a [f32],
    epsilon: f32,
}

impl<'a> Norm<'a> {
    pub fn new(gain_bias: &'a [f32], epsilon: f32) -> Self {
        let (gain, bias) = gain_bias.split_at(gain_bias.len() / 2);
        Self { gain, bias, epsilon }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(self, simd: S, row: &mut [f32]) {
        assert!(row.len() == self.gain.len() && row.len().is_multiple_of(LANES), "the norm does not fit the row");
        let (mut sums, mut squares) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        for values in lanes(row) {
            sums += load(simd, values);
        }
        let mean = sums.reduce_sum() / row.len() as f32;
        for values in lanes(row) {
            let centred = load(simd, values) - mean;
            squares += centred * centred;
        }
        let scale = (squares.reduce_sum() / row.len() as f32 + self.epsilon).sqrt().recip();
        for ((values, gain), bias) in lanes_mut(row).iter_mut().zip(lanes(self.gain)).zip(lanes(self.bias)) {
            ((load(simd, values) - mean) * scale * load(simd, gain) + load(simd, bias)).store_array(values);
        }
    }
}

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
fn hadamard<S: Simd>(simd: S, row: &mut [f32], factors: &[f32; RUN]) {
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

/// What a product needs to know about a rounded row.
#[derive(Clone, Copy, Default)]
pub struct Rounded {
    pub scale: f32,
    pub sum: i32,
}

impl Rounded {
    /// The row's products with 16 rows of weights, in steps of those weights, from a tile's sums.
    #[inline(always)]
    pub fn restore<S: Simd>(self, sums: i32x16<S>) -> f32x16<S> {
        (sums - ZERO * self.sum).to_float::<f32x16<S>>() * self.scale
    }
}

/// Rotates `row`, and rounds it into `levels`.
#[inline(always)]
pub fn quantize<S: Simd>(simd: S, row: &mut [f32], levels: &mut [Activation]) -> Rounded {
    hadamard(simd, row, &SIGNS);
    round_row(simd, row, TOP, levels)
}

/// Rounds `row` to `-top..=top` in `levels`.
#[inline(always)]
pub fn round_row<S: Simd>(simd: S, row: &[f32], top: f32, levels: &mut [Activation]) -> Rounded {
    let mut largest = f32x16::splat(simd, 1e-20);
    for values in lanes(row) {
        largest = larger(largest, load(simd, values).abs());
    }
    let scale = largest.reduce_max() / top;
    let (inverse, mut sums) = (scale.recip(), i32x16::splat(simd, 0));
    for (values, levels) in lanes(row).iter().zip(levels.as_chunks_mut().0) {
        let rounded = round(load(simd, values) * inverse);
        sums += rounded;
        store_levels(rounded, levels);
    }
    Rounded { scale, sum: sums.reduce_sum() }
}

#[inline(always)]
pub fn store_levels<S: Simd>(rounded: i32x16<S>, levels: &mut [Activation; LANES]) {
    let (low, high) = rounded.split();
    for (level, narrow) in levels.iter_mut().zip(low.saturating_narrow(high).to_array()) {
        *level = narrow as Activation;
    }
}

#[inline(always)]
pub fn round<S: Simd>(x: f32x16<S>) -> i32x16<S> {
    (x + ROUNDER).bitcast::<i32x16<S>>() - ROUNDER.to_bits().cast_signed()
}

/// `2^x` to within 0.011%, with `x` held to ±80 so that nothing overflows or turns subnormal.
#[inline(always)]
pub fn exp2<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let x = smaller(larger(x, f32x16::splat(x.simd, -80.0)), f32x16::splat(x.simd, 80.0));
    let whole = x + ROUNDER;
    let rest = x - (whole - ROUNDER);
    let curve = ((rest * 0.055_008_93 + 0.242_210_96) * rest + 0.693_282_9) * rest + 1.0;
    (curve.bitcast::<i32x16<S>>() + (whole.bitcast::<i32x16<S>>() << 23)).bitcast()
}

/// The tanh form of GELU, written as `x · sigmoid(..)`.
#[inline(always)]
pub fn gelu<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const SLOPE: f32 = -1.595_769 * std::f32::consts::LOG2_E;
    x / (exp2(x * (x * x * (0.044_715 * SLOPE) + SLOPE)) + 1.0)
}
