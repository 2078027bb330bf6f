//! How to train.

use crate::encoders::Encoder;
use crate::head::HeadKind;
use crate::{ErrorCode, Result};

/// How to train. The defaults need no changing for a good result.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Which head.
    pub kind: HeadKind,
    /// Each level's weight in a per-level head's loss, from the top down. Levels past the end get 1.
    pub level_weights: Vec<f32>,
    /// Divides a per-level head's logits.
    pub temperature: f32,
    /// Leaves out half of `dhc`.
    pub ablation: Option<Ablation>,
    /// An encoder to tune with low-rank adapters first: small text or photo.
    pub lora: Option<Encoder>,
    /// The same rows and seed give the same model.
    pub seed: u64,
}

/// The half of `dhc` that remains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Ablation {
    /// Levels share embeddings, but may disagree freely.
    EmbeddingOnly,
    /// Levels are punished for disagreeing, but share nothing.
    LossOnly,
}

impl Default for Settings {
    fn default() -> Self {
        Self { kind: HeadKind::Ttc, level_weights: Vec::new(), temperature: 1.0, ablation: None, lora: None, seed: 0 }
    }
}

impl Settings {
    /// Fails if they contradict one another.
    pub fn check(&self) -> Result<()> {
        let in_range = |value: &f32| (0.01..=100.0).contains(value);
        let problem = if !in_range(&self.temperature) || !self.level_weights.iter().all(in_range) {
            "the temperature and the level weights must be between 0.01 and 100"
        } else if self.kind == HeadKind::Ttc && (self.temperature != 1.0 || !self.level_weights.is_empty()) {
            "ttc has one softmax over whole paths; a temperature and level weights are for the other heads"
        } else if self.ablation.is_some() && self.kind != HeadKind::Dhc {
            "an ablation is only for the dhc head"
        } else {
            return Ok(());
        };
        Err(ErrorCode::BadOption.because(problem))
    }

    pub(super) fn disagreement_weight(&self) -> f32 {
        if self.kind == HeadKind::Dhc && self.ablation != Some(Ablation::EmbeddingOnly) { 1.0 } else { 0.0 }
    }
}
