//! Rows as runs of 16 values, which fill the widest SIMD register.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

pub const LANES: usize = 16;
pub type Lanes = [f32; LANES];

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
