//! The three operations in stock burn.

use burn::module::Module;
use burn::tensor::activation::{gelu_approximate, softmax};
use burn::tensor::{Device, Tensor};

use super::{Attention, Fused, LayerNorm, Matrix, Ops, tensor};

/// The reference form, in `f32` on any burn device.
#[derive(Module, Debug)]
pub struct Plain;

#[derive(Module, Debug)]
pub struct PlainLinear {
    /// `[outputs, inputs]`
    weights: Tensor<2>,
    /// `[1, outputs]`
    bias: Tensor<2>,
}

impl Plain {
    /// Runs the `fused` steps around a product.
    pub(crate) fn fuse(mut x: Tensor<2>, fused: Fused<'_>, product: impl FnOnce(Tensor<2>) -> Tensor<2>) -> Tensor<2> {
        if let Some(norm) = fused.norm {
            x = Self::layer_norm(norm, x);
        }
        x = product(x);
        if fused.gelu {
            x = gelu_approximate(x);
        }
        let Some(residual) = fused.residual else { return x };
        let [rows, width] = x.dims();
        let group = residual.dims()[0] / rows;
        x + residual.reshape([rows, group, width]).narrow(1, group - 1, 1).reshape([rows, width])
    }
}

impl Ops for Plain {
    type Linear = PlainLinear;

    fn load_linear(weights: Matrix, bias: Vec<f32>, device: &Device) -> PlainLinear {
        let outputs = bias.len();
        let values = (0..outputs).flat_map(|output| weights.row(output)).collect();
        PlainLinear { weights: tensor(values, weights.width(), device), bias: tensor(bias, outputs, device) }
    }

    fn linear(layer: &PlainLinear, x: Tensor<2>, fused: Fused<'_>) -> Tensor<2> {
        Self::fuse(x, fused, |x| x.matmul(layer.weights.clone().transpose()) + layer.bias.clone())
    }

    fn attention(qkv: Tensor<2>, shape: Attention) -> Tensor<2> {
        let Attention { heads, length, .. } = shape;
        let [rows, triple] = qkv.dims();
        let (batch, width) = (rows / length, triple / 3);
        let split = qkv.reshape([batch, length, 3 * heads, width / heads]).swap_dims(1, 2);
        let [queries, keys, values] = [0, 1, 2].map(|part| split.clone().narrow(1, part * heads, heads));
        let queries = queries.narrow(2, length - shape.queries(), shape.queries());
        let scores = queries.matmul(keys.transpose()) / ((width / heads) as f32).sqrt();
        softmax(scores, 3).matmul(values).swap_dims(1, 2).reshape([batch * shape.queries(), width])
    }

    fn layer_norm(norm: &LayerNorm, x: Tensor<2>) -> Tensor<2> {
        let [gain, bias] = [0, 1].map(|row| norm.gain_bias.clone().narrow(0, row, 1));
        let centred = x.clone() - x.mean_dim(1);
        let variance = centred.clone().square().mean_dim(1);
        centred / (variance + norm.epsilon).sqrt() * gain + bias
    }
}
