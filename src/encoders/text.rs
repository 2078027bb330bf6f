//! MiniLM, and SigLIP 2's text tower.

use std::collections::BTreeMap;

use burn::module::Module;
use burn::tensor::{Device, Tensor};

use super::transformer::{Block, Loader};
use super::{Encoder, Tokenizer, Vector, read_back, sum, unit};
use crate::Result;
use crate::model::{Table, Weights, unusable};
use crate::ops::{Fused, LayerNorm, Ops, Tuned, tensor};

/// Tokens encoded at once: enough to keep the cores busy, few enough for the activations to stay small.
const BATCH_TOKENS: usize = 512;

/// Turns titles and category names into vectors.
#[derive(Debug)]
pub struct TextEncoder<O: Ops = Tuned> {
    tokenizer: Tokenizer,
    /// Stays on the host, whatever the device: a text needs only a few of its rows.
    tokens: Table,
    positions: Vec<f32>,
    width: usize,
    network: Network<O>,
    device: Device,
}

#[derive(Module, Debug)]
struct Network<O: Ops> {
    blocks: Vec<Block<O>>,
    /// Before small text's blocks, and after large text's.
    norm: LayerNorm,
    /// Only large text has one.
    projection: Option<O::Linear>,
}

impl<O: Ops> TextEncoder<O> {
    /// Moves the weights of small or large text to `device`.
    pub fn load(encoder: Encoder, weights: Weights, device: &Device) -> Result<Self> {
        let mut loader = Loader::new(weights, device)?;
        let (width, large) = (loader.config.width, encoder == Encoder::LargeText);
        Ok(Self {
            tokenizer: Tokenizer::new(&loader.weights.take_text("tokenizer")?, large)?,
            tokens: loader.weights.take_table("tokens", width)?,
            positions: loader.positions()?,
            width,
            network: Network {
                blocks: loader.blocks()?,
                norm: loader.norm("norm")?,
                projection: large.then(|| loader.linear::<O>("projection", width, width)).transpose()?,
            },
            device: device.clone(),
        })
    }

    /// The length of its vectors.
    pub fn width(&self) -> usize {
        self.width
    }

    /// What splits this encoder's texts.
    pub fn tokenizer(&self) -> &Tokenizer {
        &self.tokenizer
    }

    /// A vector for each text. It does not depend on the other texts.
    pub async fn encode(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vector>> {
        // Texts of one length go together, so that nothing needs a mask.
        let mut by_length = BTreeMap::<_, Vec<_>>::new();
        for (index, text) in texts.iter().enumerate() {
            let ids = self.tokenizer.ids(text.as_ref())?;
            by_length.entry(ids.len()).or_default().push((index, ids));
        }
        let mut vectors = vec![Vector::new(); texts.len()];
        for (length, group) in by_length {
            for batch in group.chunks(BATCH_TOKENS / length) {
                let embedded = self.embed(batch.iter().map(|(_, ids)| ids.as_slice()))?;
                let outputs = read_back(self.network.forward(embedded, length)).await?;
                for ((index, _), rows) in batch.iter().zip(outputs.chunks(outputs.len() / batch.len())) {
                    vectors[*index] = unit(sum(rows.chunks(self.width), self.width));
                }
            }
        }
        Ok(vectors)
    }

    fn embed<'a>(&self, batch: impl Iterator<Item = &'a [u32]>) -> Result<Tensor<2>> {
        let mut rows = Vec::new();
        for (&id, position) in batch.flat_map(|ids| ids.iter().zip(self.positions.chunks(self.width))) {
            let token = self.tokens.row(id as usize).ok_or_else(|| unusable("tokens"))?;
            rows.extend(token.iter().zip(position).map(|(token, position)| token + position));
        }
        Ok(tensor(rows, self.width, &self.device))
    }
}

impl<O: Ops> Network<O> {
    /// The rows whose mean is a text's vector: all its tokens for small text, and the last one for large text.
    fn forward(&self, x: Tensor<2>, length: usize) -> Tensor<2> {
        let Some(projection) = &self.projection else {
            return self.blocks.iter().fold(O::layer_norm(&self.norm, x), |x, block| block.norm_after(x, length));
        };
        let layers = self.blocks.iter().zip(1..);
        let x = layers.fold(x, |x, (block, layer)| block.norm_before(x, length, layer == self.blocks.len()));
        O::linear(projection, x, Fused { norm: Some(&self.norm), ..Fused::default() })
    }
}
