//! SigLIP 2's vision tower.

use burn::module::Module;
use burn::tensor::{Device, Tensor};

use super::transformer::{Block, Loader};
use super::{Vector, read_back, unit};
use crate::Result;
use crate::format::Weights;
use crate::ops::{Fused, Ops, Tuned, tensor};
use crate::pixels::Pixels;

/// Turns pixels into a vector that large text's vectors can be compared with.
#[derive(Module, Debug)]
pub struct PhotoEncoder<O: Ops = Tuned> {
    patches: O::Linear,
    positions: Tensor<2>,
    blocks: Vec<Block<O>>,
    pooling: Block<O>,
}

impl<O: Ops> PhotoEncoder<O> {
    /// Moves the weights to `device`.
    pub fn load(weights: Weights, device: &Device) -> Result<Self> {
        let mut loader = Loader::new(weights, device)?;
        let width = loader.config.width;
        Ok(Self {
            patches: loader.linear::<O>("patches", Pixels::PATCH_VALUES, width)?,
            positions: tensor(loader.positions()?, width, device),
            blocks: loader.blocks()?,
            pooling: loader.block("pooling")?,
        })
    }

    /// The photo's vector.
    pub async fn encode(&self, pixels: &Pixels) -> Result<Vector> {
        Ok(unit(read_back(self.forward(pixels)).await?))
    }

    /// One row: the vector, before it is scaled to length one.
    pub(crate) fn forward(&self, pixels: &Pixels) -> Tensor<2> {
        let patches = tensor(pixels.patches(), Pixels::PATCH_VALUES, &self.positions.device());
        let x = O::linear(&self.patches, patches, Fused { residual: Some(self.positions.clone()), ..Fused::default() });
        let x = self.blocks.iter().fold(x, |x, block| block.norm_before(x, 1, false));
        self.pooling.pool(x, 1)
    }
}
