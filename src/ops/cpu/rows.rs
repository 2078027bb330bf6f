//! What happens to one row of activations: layer norm, rotation, rounding, and the curves.
//!
//! Everything is inlined into a caller that has picked the instruction set. Widths are multiples of 16.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use super::tile::Activation;
pub use crate::ops::lanes::{LANES, Lanes, lanes, lanes_mut, load};
use crate::ops::matrix::ZERO;
use crate::ops::rotation::{SIGNS, hadamard};

/// The largest level of an activation.
pub const TOP: f32 = 127.0;
/// Adding this to a small number rounds it, and leaves the whole number in the low bits of the sum.
const ROUNDER: f32 = 12_582_912.0;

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
