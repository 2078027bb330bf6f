//! MiniLM, and SigLIP 2's text tower.

use std::collections::BTreeMap;
use std::sync::Arc;

use burn::module::Module;
use burn::tensor::{Device, Tensor};

use super::transformer::{Block, Loader};
use super::{Architecture, Encoder, Share, Team, Tokenizer, Vector, mean, read_back};
use crate::Result;
use crate::format::{Tokens, Weights, unusable};
use crate::ops::{Fused, LayerNorm, Ops, Tuned, tensor};

/// Tokens encoded at once: enough to keep the cores busy, few enough for the activations to stay small.
const BATCH_TOKENS: usize = 512;

/// Turns titles and category names into vectors.
#[derive(Module, Debug)]
pub struct TextEncoder<O: Ops = Tuned> {
    #[module(skip)]
    embedding: Arc<Embedding>,
    blocks: Vec<Block<O>>,
    /// Before small text's blocks, and after large text's.
    norm: LayerNorm,
    /// Only large text has one.
    projection: Option<O::Linear>,
}

/// Stays on the host, whatever the device: a text needs only a few rows of the table.
#[derive(Debug)]
struct Embedding {
    tokenizer: Tokenizer,
    tokens: Tokens,
    positions: Vec<f32>,
    width: usize,
    device: Device,
}

impl<O: Ops> TextEncoder<O> {
    /// Moves the weights of small or large text to `device`.
    pub fn load(encoder: Encoder, weights: Weights, device: &Device) -> Result<Self> {
        Self::load_share(encoder, weights, Share::WHOLE, device)
    }

    /// The same for the lead of a team, whose weights have been [cut](Share::cut).
    pub fn load_share(encoder: Encoder, mut weights: Weights, share: Share, device: &Device) -> Result<Self> {
        Self::from_parts(encoder, Tokenizer::take(encoder, &mut weights)?, weights, share, device)
    }

    /// The same, when the tokenizer has been taken out of them already.
    pub(crate) fn from_parts(
        encoder: Encoder,
        tokenizer: Option<Tokenizer>,
        weights: Weights,
        share: Share,
        device: &Device,
    ) -> Result<Self> {
        let mut loader = Loader::new(weights, share, device)?;
        let (width, projects) = (loader.config.width, encoder.traits().architecture == Architecture::SiglipText);
        let embedding = Embedding {
            tokenizer: tokenizer.ok_or_else(|| unusable("tokenizer"))?,
            tokens: Tokens::take(&mut loader.weights, width),
            positions: loader.positions()?,
            width,
            device: device.clone(),
        };
        Ok(Self {
            embedding: Arc::new(embedding),
            blocks: loader.blocks()?,
            norm: loader.norm("norm")?,
            projection: projects.then(|| loader.linear::<O>("projection", width, width)).transpose()?,
        })
    }

    /// The length of its vectors.
    pub fn width(&self) -> usize {
        self.embedding.width
    }

    /// What splits this encoder's texts.
    pub fn tokenizer(&self) -> &Tokenizer {
        &self.embedding.tokenizer
    }

    /// A vector for each text. It does not depend on the other texts.
    pub async fn encode(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vector>> {
        self.encode_with(texts, None).await
    }

    /// The same, with the `team` that holds the other shares.
    pub async fn encode_with(&self, texts: &[impl AsRef<str>], team: Option<&dyn Team>) -> Result<Vec<Vector>> {
        // Texts of one length go together, so that nothing needs a mask.
        let mut by_length = BTreeMap::<_, Vec<_>>::new();
        for (index, text) in texts.iter().enumerate() {
            let ids = self.tokenizer().ids(text.as_ref())?;
            by_length.entry(ids.len()).or_default().push((index, ids));
        }
        let mut vectors = vec![Vector::new(); texts.len()];
        for (length, group) in by_length {
            for batch in group.chunks(BATCH_TOKENS / length) {
                let ids = Vec::from_iter(batch.iter().map(|(_, ids)| ids));
                let outputs = read_back(self.forward(&ids, team).await?).await?;
                for ((index, _), rows) in batch.iter().zip(outputs.chunks(outputs.len() / batch.len())) {
                    vectors[*index] = mean(rows.chunks(self.width()), self.width());
                }
            }
        }
        Ok(vectors)
    }

    /// For texts of one length, the rows whose mean is each one's vector: all its tokens for small text, and the last
    /// one for large text.
    pub(crate) async fn forward(&self, batch: &[impl AsRef<[u32]>], team: Option<&dyn Team>) -> Result<Tensor<2>> {
        let (mut x, texts) = (self.embedding.of(batch.iter().map(AsRef::as_ref))?, batch.len());
        let Some(projection) = &self.projection else {
            x = O::layer_norm(&self.norm, x);
            for block in &self.blocks {
                x = block.norm_after(x, texts, team).await?;
            }
            return Ok(x);
        };
        for (block, layer) in self.blocks.iter().zip(1..) {
            x = block.norm_before(x, texts, layer == self.blocks.len(), team).await?;
        }
        Ok(O::linear(projection, x, Fused { norm: Some(&self.norm), ..Fused::default() }))
    }
}

impl Embedding {
    fn of<'a>(&self, batch: impl Iterator<Item = &'a [u32]>) -> Result<Tensor<2>> {
        let mut rows = Vec::new();
        for (&id, position) in batch.flat_map(|ids| ids.iter().zip(self.positions.chunks(self.width))) {
            let token = self.tokens.vector(id as usize)?;
            rows.extend(token.iter().zip(position).map(|(token, position)| token + position));
        }
        Ok(tensor(rows, self.width, &self.device))
    }
}
