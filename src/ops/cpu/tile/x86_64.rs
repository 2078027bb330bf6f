use std::arch::x86_64::*;

use super::{PANEL, Sums, Tile};

pub fn tiles() -> [Option<Tile>; 2] {
    [
        is_x86_feature_detected!("avx512vnni").then_some(Tile { rows: 6, panels: 4, kernel: avx512_vnni }),
        is_x86_feature_detected!("avx2").then_some(Tile { rows: 4, panels: 1, kernel: avx2 }),
    ]
}

#[target_feature(enable = "avx512f,avx512vnni")]
unsafe fn avx512_vnni(activations: *const i8, weights: *const u8, depth: usize, _: usize, out: &mut Sums) {
    let mut sums = [[_mm512_setzero_si512(); 4]; 6];
    for k in (0..depth).step_by(4) {
        // SAFETY: here and below, every read is within the sizes that `Tile::kernel` promises.
        let words: [_; 4] =
            std::array::from_fn(|panel| unsafe { _mm512_loadu_si512(weights.add((panel * depth + k) * PANEL).cast()) });
        for (row, sums) in sums.iter_mut().enumerate() {
            let quad = _mm512_set1_epi32(unsafe { activations.add(row * depth + k).cast::<i32>().read_unaligned() });
            for (sum, words) in sums.iter_mut().zip(words) {
                *sum = _mm512_dpbusd_epi32(*sum, words, quad);
            }
        }
    }
    for (out, sum) in out[..24].iter_mut().zip(sums.as_flattened()) {
        unsafe { _mm512_storeu_si512(out.as_mut_ptr().cast(), *sum) };
    }
}

#[target_feature(enable = "avx2")]
unsafe fn avx2(activations: *const i8, weights: *const u8, depth: usize, _: usize, out: &mut Sums) {
    let ones = _mm256_set1_epi16(1);
    let mut sums = [[_mm256_setzero_si256(); 2]; 4];
    for k in (0..depth).step_by(4) {
        // SAFETY: here and below, every read is within the sizes that `Tile::kernel` promises.
        let words = unsafe { weights.add(k * PANEL).cast::<[__m256i; 2]>().read_unaligned() };
        for (row, sums) in sums.iter_mut().enumerate() {
            let quad = _mm256_set1_epi32(unsafe { activations.add(row * depth + k).cast::<i32>().read_unaligned() });
            for (sum, words) in sums.iter_mut().zip(words) {
                // With 7-bit weights, the 16-bit sum of two products cannot saturate.
                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(_mm256_maddubs_epi16(words, quad), ones));
            }
        }
    }
    for (out, sums) in out[..4].iter_mut().zip(sums) {
        *out = bytemuck::cast(sums);
    }
}
