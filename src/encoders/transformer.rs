//! The transformer block that all three encoders are made of.

use burn::module::Module;
use burn::tensor::{Device, Tensor};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::format::{Weights, unusable};
use crate::ops::{Attention, Fused, LayerNorm, Ops};

/// An encoder's sizes, stored with its weights.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Config {
    pub layers: usize,
    pub width: usize,
    pub mlp_width: usize,
    pub heads: usize,
    /// The longest sequence.
    pub positions: usize,
    pub epsilon: f32,
    /// Token pruning: a block, and how many tokens are left after its attention.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thinning: Option<(usize, usize)>,
}

impl Config {
    /// Weights that so far hold only this.
    pub fn to_weights(self) -> Weights {
        let mut weights = Weights::default();
        weights.put_text("config", serde_json::to_string(&self).expect("numbers are always JSON"));
        weights
    }
}

/// Takes layers out of weights, and checks their sizes.
pub struct Loader<'a> {
    pub config: Config,
    pub weights: Weights,
    pub device: &'a Device,
}

impl<'a> Loader<'a> {
    pub fn new(mut weights: Weights, device: &'a Device) -> Result<Self> {
        let config = serde_json::from_str(&weights.take_text("config")?).map_err(|_| unusable("config"))?;
        Ok(Self { config, weights, device })
    }

    pub fn linear<O: Ops>(&mut self, name: &str, inputs: usize, outputs: usize) -> Result<O::Linear> {
        let matrix = self.weights.take_matrix(name, inputs)?;
        if matrix.height() != outputs {
            return Err(unusable(name));
        }
        Ok(O::load_linear(matrix, self.weights.take_floats(&format!("{name}.bias"), outputs)?, self.device))
    }

    pub fn norm(&mut self, name: &str) -> Result<LayerNorm> {
        let gain = self.weights.take_floats(name, self.config.width)?;
        let bias = self.weights.take_floats(&format!("{name}.bias"), self.config.width)?;
        Ok(LayerNorm::new(&gain, &bias, self.config.epsilon, self.device))
    }

    /// `[positions, width]`
    pub fn positions(&mut self) -> Result<Vec<f32>> {
        Ok(self.weights.take_rows("positions", self.config.positions, self.config.width)?.concat())
    }

    pub fn block<O: Ops>(&mut self, name: &str) -> Result<Block<O>> {
        let Config { width, mlp_width, heads, .. } = self.config;
        Ok(Block {
            attention_norm: self.norm(&format!("{name}.attention_norm"))?,
            qkv: self.linear::<O>(&format!("{name}.qkv"), width, 3 * width)?,
            attention_out: self.linear::<O>(&format!("{name}.attention_out"), width, width)?,
            mlp_norm: self.norm(&format!("{name}.mlp_norm"))?,
            mlp_in: self.linear::<O>(&format!("{name}.mlp_in"), width, mlp_width)?,
            mlp_out: self.linear::<O>(&format!("{name}.mlp_out"), mlp_width, width)?,
            heads,
            keeps: None,
        })
    }

    pub fn blocks<O: Ops>(&mut self) -> Result<Vec<Block<O>>> {
        let Config { layers, thinning, .. } = self.config;
        let keeps = |layer| thinning.filter(|&(block, _)| block == layer).map(|(_, count)| count);
        (0..layers).map(|layer| Ok(Block { keeps: keeps(layer), ..self.block(&format!("blocks.{layer}"))? })).collect()
    }
}

/// Attention, then a two-layer perceptron. The encoders differ only in where the norms and residuals go.
#[derive(Module, Debug)]
pub struct Block<O: Ops> {
    attention_norm: LayerNorm,
    qkv: O::Linear,
    attention_out: O::Linear,
    mlp_norm: LayerNorm,
    mlp_in: O::Linear,
    mlp_out: O::Linear,
    heads: usize,
    /// How many of a sequence's tokens go on, unless all do.
    keeps: Option<usize>,
}

impl<O: Ops> Block<O> {
    /// SigLIP's order: each half reads a normed copy of its input.
    pub fn norm_before(&self, x: Tensor<2>, sequences: usize, last_only: bool) -> Tensor<2> {
        let x = self.attend(x.clone(), Some(&self.attention_norm), Some(x), sequences, last_only);
        self.feed_forward(x, Some(&self.mlp_norm))
    }

    /// BERT's order: each half's result is normed.
    pub fn norm_after(&self, x: Tensor<2>, sequences: usize) -> Tensor<2> {
        let x = O::layer_norm(&self.attention_norm, self.attend(x.clone(), None, Some(x), sequences, false));
        O::layer_norm(&self.mlp_norm, self.feed_forward(x, None))
    }

    /// SigLIP's pooling: one learned query, stored as the bias of query weights that are zero, reads each sequence.
    pub fn pool(&self, x: Tensor<2>, sequences: usize) -> Tensor<2> {
        self.feed_forward(self.attend(x, Some(&self.attention_norm), None, sequences, true), Some(&self.mlp_norm))
    }

    fn attend(
        &self,
        x: Tensor<2>,
        norm: Option<&LayerNorm>,
        residual: Option<Tensor<2>>,
        sequences: usize,
        last_only: bool,
    ) -> Tensor<2> {
        let qkv = O::linear(&self.qkv, x, Fused { norm, ..Fused::default() });
        let shape = Attention { heads: self.heads, length: qkv.dims()[0] / sequences, last_only };
        let x =
            O::linear(&self.attention_out, O::attention(qkv.clone(), shape), Fused { residual, ..Fused::default() });
        match self.keeps {
            Some(count) => O::most_attended(x, qkv, shape, count),
            None => x,
        }
    }

    fn feed_forward(&self, x: Tensor<2>, norm: Option<&LayerNorm>) -> Tensor<2> {
        let hidden = O::linear(&self.mlp_in, x.clone(), Fused { norm, gelu: true, residual: None });
        O::linear(&self.mlp_out, hidden, Fused { residual: Some(x), ..Fused::default() })
    }
}
