//! From a row's features to a logit for each output.

use burn::tensor::{Device, Gradients, Tensor};

use super::{Ablation, Settings};
use crate::encoders::noise;
use crate::head::{HeadKind, Scorer};
use crate::ops::tensor;

/// The width of `dhc`'s embedding for each level.
const EMBEDDING: usize = 256;
/// The embeddings' gradients grow with the weights that read them, so they take much smaller steps.
const EMBEDDING_RATE: f32 = 0.02;

/// One matrix; or for `dhc`, an embedding for each level, and a matrix on that level's and those above it.
pub struct Network {
    embeddings: Vec<Tensor<2>>,
    matrices: Vec<Tensor<2>>,
    shares_embeddings: bool,
}

impl Network {
    pub fn new(features: usize, scorer: &Scorer, settings: &Settings, device: &Device) -> Self {
        let zeros = |inputs, outputs| Tensor::zeros([inputs, outputs], device).require_grad();
        let shares_embeddings = settings.ablation != Some(Ablation::LossOnly);
        let mut network = Self { embeddings: Vec::new(), matrices: Vec::new(), shares_embeddings };
        if scorer.kind != HeadKind::Dhc {
            network.matrices.push(zeros(features, scorer.outputs.len()));
            return network;
        }
        for (level, slots) in scorer.levels.ranges.iter().enumerate() {
            // Random, and as long as its input.
            let embedding =
                noise(settings.seed as u32 ^ level as u32, features * EMBEDDING, (3.0 / EMBEDDING as f32).sqrt());
            network.embeddings.push(tensor(embedding, EMBEDDING, device).require_grad());
            let outputs = scorer.outputs.iter().filter(|slot| slots.contains(slot)).count();
            network.matrices.push(zeros(if shares_embeddings { level + 1 } else { 1 } * EMBEDDING, outputs));
        }
        network
    }

    /// It is linear, so the identity matrix gives the one matrix that it folds into.
    pub fn forward(&self, x: Tensor<2>) -> Tensor<2> {
        if self.embeddings.is_empty() {
            return x.matmul(self.matrices[0].clone());
        }
        let embedded: Vec<_> = self.embeddings.iter().map(|embedding| x.clone().matmul(embedding.clone())).collect();
        let level = |(level, matrix): (usize, &Tensor<2>)| {
            let read = &embedded[if self.shares_embeddings { 0 } else { level }..=level];
            Tensor::cat(read.to_vec(), 1).matmul(matrix.clone()) / (read.len() as f32).sqrt()
        };
        Tensor::cat(self.matrices.iter().enumerate().map(level).collect(), 1)
    }

    /// One step of gradient descent.
    pub fn step(&mut self, gradients: &mut Gradients, rate: f32) {
        for (tensors, rate) in [(&mut self.matrices, rate), (&mut self.embeddings, rate * EMBEDDING_RATE)] {
            let step = |tensor: Tensor<2>| {
                let gradient = tensor.grad_remove(gradients).expect("every matrix is part of the loss");
                Tensor::from_inner(gradient * -rate + tensor.inner()).require_grad()
            };
            *tensors = std::mem::take(tensors).into_iter().map(step).collect();
        }
    }
}
