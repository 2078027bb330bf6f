use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use super::{PANEL, Sums, Tile};

pub fn tiles() -> [Option<Tile>; 1] {
    [is_aarch64_feature_detected!("dotprod").then_some(Tile { rows: 6, panels: 1, kernel: dot_product })]
}

#[target_feature(enable = "neon,dotprod")]
unsafe fn dot_product(activations: *const i8, weights: *const u8, depth: usize, _: usize, out: &mut Sums) {
    let mut sums = [[vdupq_n_s32(0); 4]; 6];
    for k in (0..depth).step_by(4) {
        // SAFETY: here and below, every read is within the sizes that `Tile::kernel` promises.
        let words = unsafe { weights.add(k * PANEL).cast::<[int8x16_t; 4]>().read_unaligned() };
        for (row, sums) in sums.iter_mut().enumerate() {
            let quad = vdupq_n_s32(unsafe { activations.add(row * depth + k).cast::<i32>().read_unaligned() });
            for (sum, words) in sums.iter_mut().zip(words) {
                // The intrinsic for `sdot` is not in stable Rust.
                unsafe {
                    asm!(
                        "sdot {sum:v}.4s, {words:v}.16b, {quad:v}.16b",
                        sum = inout(vreg) *sum,
                        words = in(vreg) words,
                        quad = in(vreg) quad,
                        options(pure, nomem, nostack),
                    );
                }
            }
        }
    }
    for (out, sums) in out[..6].iter_mut().zip(sums) {
        *out = bytemuck::cast(sums);
    }
}
