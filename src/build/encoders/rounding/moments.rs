//! What each linear layer's inputs are like.

use std::collections::BTreeMap;

use burn::module::{Module, RunningState};
use burn::tensor::{Device, Tensor, read_sync};
use nalgebra::DMatrix;
use rayon::prelude::*;

use super::samples;
use crate::Result;
use crate::build::encoders::layer_tensors;
use crate::encoders::{Encoder, PhotoEncoder, TextEncoder};
use crate::format::Weights;
use crate::listing::Modality;
use crate::ops::{Attention, Fused, LayerNorm, Matrix, Ops, RUN, Tuned, rotate, tensor, values};

/// Errors are passed on within blocks of so many inputs. Wider blocks take longer, and gain nothing.
const BLOCK: usize = 768;

/// For each linear layer, by name, the products of its rotated inputs, summed over the samples: a square for each block.
pub type Moments = BTreeMap<String, Tensor<2>>;

/// Runs an encoder on the samples.
pub fn moments(encoder: Encoder, weights: Weights) -> Result<Moments> {
    let found = if encoder.modality() == Modality::Image {
        let photo = PhotoEncoder::<Watched>::load(weights, &Device::flex())?;
        samples::photos()?.iter().try_for_each(|pixels| read_sync(photo.forward(pixels, None)).map(drop))?;
        layer_tensors(&photo)
    } else {
        let text = TextEncoder::<Watched>::load(encoder, weights, &Device::flex())?;
        read_sync(text.encode(&samples::titles()))?;
        layer_tensors(&text)
    };
    Ok(found.into_iter().collect())
}

/// The shipped form, with each linear layer keeping the moments of its inputs.
#[derive(Module, Debug)]
struct Watched;

#[derive(Module, Debug)]
struct WatchedLinear {
    layer: <Tuned as Ops>::Linear,
    moments: RunningState<Tensor<2>>,
}

impl Ops for Watched {
    type Linear = WatchedLinear;

    fn load_linear(weights: Matrix, bias: Vec<f32>, device: &Device) -> WatchedLinear {
        let moments = RunningState::new(Tensor::zeros([weights.width(), weights.width().min(BLOCK)], device));
        WatchedLinear { layer: Tuned::load_linear(weights, bias, device), moments }
    }

    fn linear(watched: &WatchedLinear, x: Tensor<2>, fused: Fused<'_>) -> Tensor<2> {
        let (so_far, device) = (watched.moments.value(), x.device());
        let ([width, block], depth) = (so_far.dims(), x.dims()[0].next_multiple_of(RUN));
        let mut rows = values(fused.norm.map_or_else(|| x.clone(), |norm| Tuned::layer_norm(norm, x.clone())));
        rotate(&mut rows);
        rows.resize(depth * width, 0.0);
        let by_input = DMatrix::from_vec(width, depth, rows).transpose();
        let square = |inputs: &[f32]| {
            let weights = Matrix::Float { values: inputs.to_vec(), width: depth };
            let layer = Tuned::load_linear(weights, vec![0.0; block], &device);
            Tuned::linear(&layer, tensor(inputs.to_vec(), depth, &device), Fused::default())
        };
        let squares = by_input.as_slice().par_chunks(block * depth).map(square).collect();
        watched.moments.update(so_far + Tensor::cat(squares, 0));
        watched.moments.value_sync();
        Tuned::linear(&watched.layer, x, fused)
    }

    fn attention(qkv: Tensor<2>, shape: Attention) -> Tensor<2> {
        Tuned::attention(qkv, shape)
    }

    fn layer_norm(norm: &LayerNorm, x: Tensor<2>) -> Tensor<2> {
        Tuned::layer_norm(norm, x)
    }
}
