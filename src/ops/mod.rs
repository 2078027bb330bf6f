//! The three operations that a transformer spends its time in: linear, attention and layer norm; and thinning.
//!
//! They come in two forms. [`Tuned`] runs our own kernels on quantized weights, on the CPU or through WebGPU.
//! [`Plain`] is stock burn in `f32`: slow, differentiable, and what the kernels are tested against.
//!
//! Activations are always `[rows, width]`: the tokens of a batch of equally long sequences, one after another.

mod cpu;
#[cfg(feature = "webgpu")]
mod gpu;
mod lanes;
mod matrix;
mod plain;
mod rotation;
mod tuned;

use burn::module::{Module, ModuleDisplay};
use burn::tensor::{Device, Tensor, TensorData};

#[cfg(feature = "webgpu")]
pub use gpu::use_product;
pub(crate) use matrix::PANEL;
pub use matrix::{Matrix, QuantizedMatrix};
pub use plain::Plain;
pub(crate) use rotation::{RUN, rotate};
pub use tuned::Tuned;

/// One form of the three operations. Encoders are generic over it, so a build holds only the form that it uses.
pub trait Ops: Module + ModuleDisplay + Sync {
    /// A linear layer's weights and bias, as this form keeps them.
    type Linear: Module + ModuleDisplay + Sync;

    /// Moves a linear layer to `device`. `weights` has a row for each output.
    fn load_linear(weights: Matrix, bias: Vec<f32>, device: &Device) -> Self::Linear;

    /// `gelu(norm(x) · weightsᵀ + bias) + residual`, leaving out the steps that `fused` does not ask for.
    fn linear(layer: &Self::Linear, x: Tensor<2>, fused: Fused<'_>) -> Tensor<2>;

    /// Unmasked multi-head attention. Each row of `qkv` is a token's query, key and value, side by side.
    fn attention(qkv: Tensor<2>, shape: Attention) -> Tensor<2>;

    /// How much attention each token gets from all heads and queries, which [`most_attended`] goes by. Thinning only saves
    /// time, so a form that would not gain by it gives `None`.
    fn attention_received(_qkv: Tensor<2>, _shape: Attention) -> Option<Vec<f32>> {
        None
    }

    /// Standardises each row, then applies the gain and the bias.
    fn layer_norm(norm: &LayerNorm, x: Tensor<2>) -> Tensor<2>;
}

/// The steps that run in the same pass as a linear layer.
#[derive(Default)]
pub struct Fused<'a> {
    /// Applied to the input.
    pub norm: Option<&'a LayerNorm>,
    /// Whether GELU, in its tanh form, follows the product.
    pub gelu: bool,
    /// Added last. If it has `n` rows for each output row, as after [`Attention::last_only`], every `n`th counts.
    pub residual: Option<Tensor<2>>,
}

/// How attention divides its input.
#[derive(Clone, Copy, Debug)]
pub struct Attention {
    /// Each takes an equal share of the width: 16, 32 or 64 values.
    pub heads: usize,
    /// Tokens in a sequence, 256 at most.
    pub length: usize,
    /// Answers only each sequence's last query, and so gives one row a sequence.
    pub last_only: bool,
}

impl Attention {
    /// Output rows for each sequence.
    fn queries(self) -> usize {
        if self.last_only { 1 } else { self.length }
    }
}

/// A layer norm's weights.
#[derive(Module, Debug)]
pub struct LayerNorm {
    /// `[2, width]`: the gain above the bias.
    gain_bias: Tensor<2>,
    epsilon: f32,
}

impl LayerNorm {
    /// Moves a layer norm to `device`.
    pub fn new(gain: &[f32], bias: &[f32], epsilon: f32, device: &Device) -> Self {
        Self { gain_bias: tensor([gain, bias].concat(), gain.len(), device), epsilon }
    }
}

/// Row-major `values` as a tensor with rows of `width`.
pub fn tensor(values: Vec<f32>, width: usize, device: &Device) -> Tensor<2> {
    let shape = [values.len() / width, width];
    Tensor::from_data(TensorData::new(values, shape), device)
}

/// The row-major values of a tensor on the CPU.
pub(crate) fn values(tensor: Tensor<2>) -> Vec<f32> {
    tensor.into_data().try_into_vec().expect("tensors hold f32")
}

/// Thinning: of each sequence of `length` rows, keeps `count` in order. They are its last one, and those that have
/// `received` most attention. The others hardly change the result.
pub fn most_attended(rows: &[f32], received: &[f32], length: usize, count: usize) -> Vec<f32> {
    let (width, mut kept) = (rows.len() / received.len(), Vec::new());
    for (rows, received) in rows.chunks(length * width).zip(received.chunks(length)) {
        let mut tokens = Vec::from_iter(0..length - 1);
        tokens.sort_by(|&a, &b| received[b].total_cmp(&received[a]));
        tokens.truncate(count.saturating_sub(1));
        tokens.push(length - 1);
        tokens.sort_unstable();
        tokens.iter().for_each(|token| kept.extend_from_slice(&rows[token * width..][..width]));
    }
    kept
}
