//! A block of the photo encoder's size with made-up weights. A host times it to choose a device, before any download.

use burn::tensor::{Device, Tensor};

use super::transformer::{Block, Loader};
use super::{Config, Encoder, Share, noise, read_back};
use crate::Result;
use crate::ops::{Tuned, tensor};

/// Four levels around zero. The kernels take as long for any.
const LEVELS: i32 = i32::from_le_bytes([63, 65, 62, 66]);

/// One team member's share of the block, and a photo's worth of tokens.
pub struct Trial {
    block: Block<Tuned>,
    tokens: Tensor<2>,
}

impl Trial {
    /// For a member of a team of `members`.
    pub fn new(members: usize, device: &Device) -> Result<Self> {
        let config = Config { layers: 1, thinning: None, ..Encoder::Photo.traits().config };
        let (width, own, hidden) = (config.width, config.width / members, config.mlp_width / members);
        let mut weights = config.to_weights();
        let layers = [
            ("qkv", width, 3 * own),
            ("attention_out", own, width),
            ("mlp_in", width, hidden),
            ("mlp_out", hidden, width),
        ];
        for (layer, inputs, outputs) in layers {
            weights.put_integers(&format!("blocks.0.{layer}"), vec![LEVELS; inputs * outputs / 4]);
            weights.put_floats(&format!("blocks.0.{layer}.scales"), vec![0.01; outputs]);
            weights.put_floats(&format!("blocks.0.{layer}.bias"), noise(1, outputs, 0.1));
        }
        for array in ["attention_norm", "attention_norm.bias", "mlp_norm", "mlp_norm.bias"] {
            weights.put_floats(&format!("blocks.0.{array}"), noise(2, width, 1.0));
        }
        let block = Loader::new(weights, Share { index: 0, count: members }, device)?.blocks()?.remove(0);
        Ok(Self { block, tokens: tensor(noise(3, config.positions * width, 1.0), width, device) })
    }

    /// Runs the block so many times in a row, and waits for the result.
    pub async fn run(&self, passes: usize) -> Result<()> {
        let mut x = self.tokens.clone();
        for _ in 0..passes {
            x = self.block.norm_before(x, 1, false, None).await?;
        }
        read_back(x).await.map(drop)
    }
}
