//! The CPU kernels, behind burn's Flex backend. They borrow its tensors' memory, and copy nothing.
//!
//! None uses a fused multiply-add, which plain WebAssembly SIMD lacks. Rounding to 8 bits turns a difference in the
//! last bit into a visible one, so devices agree only if they all round alike.

mod attention;
mod linear;
mod rows;
mod tile;

use std::borrow::Cow;

use burn::backend::flex::FlexTensor;
use burn::backend::{Flex, TensorMetadata};
use burn::tensor::{Element, TensorData};
use fearless_simd::{Level, dispatch};

use super::Attention;
use super::tuned::{Kernels, Steps};
use crate::parallel;
pub(super) use attention::received;
use linear::Linear;
use rows::Norm;

impl Kernels for Flex {
    fn quantized_linear(
        x: FlexTensor,
        levels: FlexTensor,
        scale_bias: FlexTensor,
        gain_bias: FlexTensor,
        residual: FlexTensor,
        steps: Steps,
    ) -> FlexTensor {
        let ([_, inputs], [_, outputs]) = (x.shape().dims(), scale_bias.shape().dims());
        let (levels, scale_bias) = (values::<i32>(&levels), values(&scale_bias));
        let (gain_bias, residual) = (values(&gain_bias), values(&residual));
        let linear = Linear {
            inputs,
            levels: bytemuck::cast_slice(&levels),
            scales: &scale_bias[..outputs],
            bias: &scale_bias[outputs..],
            norm: steps.norm_epsilon.map(|epsilon| Norm::new(&gain_bias, epsilon)),
            gelu: steps.gelu,
            residual: steps.residual.then_some(&residual),
        };
        tensor(linear.apply(&values(&x)), outputs)
    }

    fn packed_attention(qkv: FlexTensor, shape: Attention) -> FlexTensor {
        let width = qkv.shape()[1] / 3;
        tensor(attention::attend(&values(&qkv), width, shape), width)
    }

    fn row_norm(x: FlexTensor, gain_bias: FlexTensor, epsilon: f32) -> FlexTensor {
        let (width, gain_bias) = (x.shape()[1], values(&gain_bias));
        let norm = Norm::new(&gain_bias, epsilon);
        let mut rows = values(&x).into_owned();
        parallel::for_each_chunk(&mut rows, 128 * width, |_, rows| {
            dispatch!(Level::new(), simd => for row in rows.chunks_mut(width) { norm.apply(simd, row) });
        });
        tensor(rows, width)
    }
}

fn values<E: Element + bytemuck::Pod>(tensor: &FlexTensor) -> Cow<'_, [E]> {
    tensor.as_slice().map_or_else(|| tensor.to_contiguous().storage().to_vec().into(), Cow::Borrowed)
}

fn tensor(values: Vec<f32>, width: usize) -> FlexTensor {
    let shape = [values.len() / width, width];
    FlexTensor::from_data(TensorData::new(values, shape))
}
