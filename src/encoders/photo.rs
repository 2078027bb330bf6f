//! SigLIP 2's vision tower.

use burn::module::Module;
use burn::tensor::{Device, Tensor};

use super::transformer::{Block, Loader};
use super::{Share, Team, Vector, read_back, unit};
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
        Self::load_share(weights, Share::WHOLE, device)
    }

    /// The same for the lead of a team, whose weights have been [cut](Share::cut).
    pub fn load_share(weights: Weights, share: Share, device: &Device) -> Result<Self> {
        let mut loader = Loader::new(weights, share, device)?;
        let width = loader.config.width;
        Ok(Self {
            patches: loader.linear::<O>("patches", Pixels::PATCH_VALUES, width)?,
            positions: tensor(loader.positions()?, width, device),
            blocks: loader.blocks()?,
            pooling: loader.pooling()?,
        })
    }

    /// The photo's vector.
    pub async fn encode(&self, pixels: &Pixels) -> Result<Vector> {
        self.encode_with(pixels, None).await
    }

    /// The same, with the `team` that holds the other shares.
    pub async fn encode_with(&self, pixels: &Pixels, team: Option<&dyn Team>) -> Result<Vector> {
        Ok(unit(read_back(self.forward(pixels, team).await?).await?))
    }

    /// One row: the vector, before it is scaled to length one.
    pub(crate) async fn forward(&self, pixels: &Pixels, team: Option<&dyn Team>) -> Result<Tensor<2>> {
        let patches = tensor(pixels.patches(), Pixels::PATCH_VALUES, &self.positions.device());
        let fused = Fused { residual: Some(self.positions.clone()), ..Fused::default() };
        let mut x = O::linear(&self.patches, patches, fused);
        for block in &self.blocks {
            x = block.norm_before(x, 1, false, team).await?;
        }
        self.pooling.pool(x, team).await
    }
}
