//! The transformer block that all three encoders are made of.

use burn::module::Module;
use burn::tensor::{Device, Tensor};
use serde::{Deserialize, Serialize};

use super::add;
use super::sharing::{Job, Sequences, Share, Team};
use crate::Result;
use crate::format::{Weights, unusable};
use crate::ops::{Attention, Fused, LayerNorm, Ops, most_attended, tensor, values};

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
    /// What the weights have been cut down to.
    share: Share,
    device: &'a Device,
}

impl<'a> Loader<'a> {
    pub fn new(mut weights: Weights, share: Share, device: &'a Device) -> Result<Self> {
        let config = serde_json::from_str(&weights.take_text("config")?).map_err(|_| unusable("config"))?;
        Ok(Self { config, weights, share, device })
    }

    pub fn linear<O: Ops>(&mut self, name: &str, inputs: usize, outputs: usize) -> Result<O::Linear> {
        let matrix = self.weights.take_matrix(name, inputs)?;
        if matrix.height() != outputs {
            return Err(unusable(name));
        }
        let mut bias = self.weights.take_floats(&format!("{name}.bias"), outputs)?;
        // Where the members' outputs are summed, the bias counts once.
        if !self.share.leads() && name.ends_with("_out") {
            bias.fill(0.0);
        }
        Ok(O::load_linear(matrix, bias, self.device))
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

    pub fn blocks<O: Ops>(&mut self) -> Result<Vec<Block<O>>> {
        (0..self.config.layers).map(|number| self.block(&format!("blocks.{number}"), number)).collect()
    }

    pub fn pooling<O: Ops>(&mut self) -> Result<Block<O>> {
        self.block("pooling", self.config.layers)
    }

    fn block<O: Ops>(&mut self, name: &str, number: usize) -> Result<Block<O>> {
        let Config { width, mlp_width, heads, thinning, .. } = self.config;
        let [own_width, own_mlp_width, heads] = [width, mlp_width, heads].map(|whole| whole / self.share.count);
        Ok(Block {
            attention_norm: self.norm(&format!("{name}.attention_norm"))?,
            qkv: self.linear::<O>(&format!("{name}.qkv"), width, 3 * own_width)?,
            attention_out: self.linear::<O>(&format!("{name}.attention_out"), own_width, width)?,
            mlp_norm: self.norm(&format!("{name}.mlp_norm"))?,
            mlp_in: self.linear::<O>(&format!("{name}.mlp_in"), width, own_mlp_width)?,
            mlp_out: self.linear::<O>(&format!("{name}.mlp_out"), own_mlp_width, width)?,
            number,
            heads,
            keeps: thinning.filter(|&(block, _)| block == number).map(|(_, count)| count),
        })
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
    number: usize,
    heads: usize,
    /// How many of a sequence's tokens go on, unless all do.
    keeps: Option<usize>,
}

impl<O: Ops> Block<O> {
    /// SigLIP's order: each half reads a normed copy of its input.
    pub async fn norm_before(
        &self,
        x: Tensor<2>,
        count: usize,
        last_only: bool,
        team: Option<&dyn Team>,
    ) -> Result<Tensor<2>> {
        let x = self.half(self.job(Some(Sequences { count, last_only }), true), x.clone(), Some(x), team).await?;
        self.half(self.job(None, true), x.clone(), Some(x), team).await
    }

    /// BERT's order: each half's result is normed.
    pub async fn norm_after(&self, x: Tensor<2>, count: usize, team: Option<&dyn Team>) -> Result<Tensor<2>> {
        let job = self.job(Some(Sequences { count, last_only: false }), false);
        let x = O::layer_norm(&self.attention_norm, self.half(job, x.clone(), Some(x), team).await?);
        Ok(O::layer_norm(&self.mlp_norm, self.half(self.job(None, false), x.clone(), Some(x), team).await?))
    }

    /// SigLIP's pooling: one learned query, stored as the bias of query weights that are zero, reads a sequence.
    pub async fn pool(&self, x: Tensor<2>, team: Option<&dyn Team>) -> Result<Tensor<2>> {
        let x = self.half(self.job(Some(Sequences { count: 1, last_only: true }), true), x, None, team).await?;
        self.half(self.job(None, true), x.clone(), Some(x), team).await
    }

    /// This share's term of a half's output and, if the block thins, of the attention that each token has received.
    pub(super) fn term(&self, job: Job, x: Tensor<2>, residual: Option<Tensor<2>>) -> (Tensor<2>, Option<Vec<f32>>) {
        let with_residual = Fused { residual, ..Fused::default() };
        let Some(Sequences { count, last_only }) = job.attention else {
            let fused = Fused { norm: job.is_normed.then_some(&self.mlp_norm), gelu: true, residual: None };
            return (O::linear(&self.mlp_out, O::linear(&self.mlp_in, x, fused), with_residual), None);
        };
        let norm = job.is_normed.then_some(&self.attention_norm);
        let qkv = O::linear(&self.qkv, x, Fused { norm, ..Fused::default() });
        let shape = Attention { heads: self.heads, length: qkv.dims()[0] / count, last_only };
        let rows = O::linear(&self.attention_out, O::attention(qkv.clone(), shape), with_residual);
        (rows, self.keeps.and_then(|_| O::attention_received(qkv, shape)))
    }

    fn job(&self, attention: Option<Sequences>, is_normed: bool) -> Job {
        Job { block: self.number, attention, is_normed }
    }

    /// The sum of all the team's terms, thinned if the block says so.
    async fn half(
        &self,
        job: Job,
        x: Tensor<2>,
        residual: Option<Tensor<2>>,
        team: Option<&dyn Team>,
    ) -> Result<Tensor<2>> {
        let others = team.map(|team| team.start(job, &values(x.clone())));
        let (rows, received) = self.term(job, x, residual);
        if others.is_none() && received.is_none() {
            return Ok(rows);
        }
        let (width, device) = (rows.dims()[1], rows.device());
        let (mut rows, mut received) = (values(rows), received.unwrap_or_default());
        if let Some(others) = others {
            for term in others.await? {
                let (their_rows, their_received) = term.split_at(rows.len());
                add(&mut rows, 1.0, their_rows);
                add(&mut received, 1.0, their_received);
            }
        }
        if let Some((keeps, sequences)) = self.keeps.zip(job.attention) {
            rows = most_attended(&rows, &received, received.len() / sequences.count, keeps);
        }
        Ok(tensor(rows, width, &device))
    }
}
