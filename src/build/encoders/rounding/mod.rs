//! Rounds weights so that their errors cancel on the inputs that a layer usually gets (GPTQ; Frantar et al.).
//!
//! Every sum is of integers or in a fixed order, so that the files do not depend on the CPU or its number of cores.

mod moments;
mod samples;

use burn::tensor::Tensor;
use nalgebra::DMatrix;
use rayon::prelude::*;

pub use moments::{Moments, moments};

use crate::ops::{QuantizedMatrix, values};

/// Real inputs differ from the samples, so this share of their energy is expected in every direction.
const DAMPING: f32 = 0.2;

/// Quantizes a layer's rows, each to its own number of bits.
pub fn quantize(matrix: &[f32], moments: Tensor<2>, bits: impl Fn(usize) -> f32 + Sync) -> QuantizedMatrix {
    let [width, block] = moments.dims();
    let shares: Vec<_> = values(moments).par_chunks(block * block).map(|square| error_shares(square, block)).collect();
    let rounded = |(index, row)| {
        let (scale, mut steps) = QuantizedMatrix::in_steps(row, bits(index));
        for (steps, shares) in steps.chunks_mut(block).zip(&shares) {
            let exact = steps.to_vec();
            for (input, shares) in shares.chunks(block).enumerate().rev() {
                steps[input] = QuantizedMatrix::level(steps[input]) as f32;
                let error = exact[input] - steps[input];
                steps[..input].iter_mut().zip(shares).for_each(|(step, share)| *step += share * error);
            }
        }
        (scale, steps)
    };
    let rows: Vec<_> = matrix.par_chunks(width).enumerate().map(rounded).collect();
    QuantizedMatrix::from_steps(rows.into_iter(), width)
}

/// For each input, how much of its weight's error each input before it makes up for.
fn error_shares(moments: &[f32], size: usize) -> Vec<f32> {
    let mut damped = DMatrix::from_row_slice(size, size, moments);
    damped += DMatrix::identity(size, size) * (DAMPING * damped.trace() / size as f32);
    let mut factor = damped.cholesky().expect("damped moments are positive definite").unpack();
    factor.column_iter_mut().enumerate().for_each(|(index, mut column)| column /= column[index]);
    factor.transpose().as_slice().to_vec()
}

#[cfg(test)]
mod tests {
    use burn::tensor::Device;

    use super::*;
    use crate::encoders::{dot, noise};
    use crate::ops::{Matrix, RUN, rotate, tensor};

    #[test]
    fn errors_cancel_on_the_usual_inputs() {
        let (weights, inputs) = (noise(1, 64 * RUN, 1.0), noise(2, 8 * RUN, 1.0));
        let mut rotated = inputs.clone();
        rotate(&mut rotated);
        let rotated = tensor(rotated, RUN, &Device::flex());
        let error = |matrix| -> f32 {
            let rounded = Matrix::Quantized(matrix);
            let of_row = |(index, exact): (usize, &[f32])| -> f32 {
                inputs.chunks(RUN).map(|input| (dot(input, exact) - dot(input, &rounded.row(index))).powi(2)).sum()
            };
            weights.chunks(RUN).enumerate().map(of_row).sum()
        };
        let ours = error(quantize(&weights, rotated.clone().transpose().matmul(rotated), |_| 4.0));
        let nearest = error(QuantizedMatrix::new(&weights, RUN, 4.0));
        assert!(ours < nearest / 5.0, "{ours} against {nearest}");
    }
}
