//! The four kinds of head: each turns the same logits and name scores into scores of whole paths.

use serde::{Deserialize, Serialize};

use super::levels::{IMPOSSIBLE, Levels};
use super::ttc;
use crate::taxonomy::Taxonomy;

/// How a head turns logits into probabilities, and how it is trained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum HeadKind {
    /// A softmax over whole paths: the transitional classifier with a bottom-up pass.
    #[default]
    Ttc,
    /// The transitional classifier as published: each level's logits are masked by the level above.
    TtcPublished,
    /// A softmax for each level, on its own.
    Flat,
    /// Deep hierarchical classification: levels share embeddings, and are punished for disagreeing.
    Dhc,
}

/// A path scores the `logits` of its categories, plus the `endings` score of its last one.
#[derive(Clone, Debug)]
pub struct PathScores {
    /// One for each category.
    pub logits: Vec<f32>,
    /// One for each category: minus infinity where a path may not end.
    pub endings: Vec<f32>,
    /// What a per-level head makes of each slot of its [`Levels`], as a log-probability.
    pub by_level: Option<Vec<f32>>,
}

impl PathScores {
    /// Paths that score nothing along the way, as from names alone.
    pub fn of_endings(endings: Vec<f32>) -> Self {
        Self { logits: vec![0.0; endings.len()], endings, by_level: None }
    }

    /// The softmax over whole paths.
    pub fn distribution(&self, taxonomy: &Taxonomy) -> ttc::Distribution {
        ttc::distribution(taxonomy, &self.logits, &self.endings)
    }

    /// For each category, the score of the path that ends there.
    pub fn totals(&self, taxonomy: &Taxonomy) -> Vec<f32> {
        ttc::totals(taxonomy, &self.logits, &self.endings)
    }
}

/// A kind of head, laid over a taxonomy.
#[derive(Clone, Debug)]
pub struct Scorer {
    /// Which of the four.
    pub kind: HeadKind,
    /// Divides a per-level head's logits.
    pub temperature: f32,
    /// What the logits stand for.
    pub levels: Levels,
    /// The slot of each learned logit. Only slots that training rows passed through have one; the rest stay at zero.
    pub outputs: Vec<usize>,
    /// For each category, how much of its name score counts: less, the more rows have taught it.
    pub name_trust: Vec<f32>,
}

impl Scorer {
    /// One with no outputs yet.
    pub fn new(kind: HeadKind, temperature: f32, taxonomy: &Taxonomy) -> Self {
        Self {
            kind,
            temperature,
            levels: Levels::new(taxonomy, kind != HeadKind::Ttc),
            outputs: Vec::new(),
            name_trust: vec![1.0; taxonomy.categories().len()],
        }
    }

    /// Name scores as far as they are trusted.
    pub fn trusted(&self, mut names: Vec<f32>) -> Vec<f32> {
        names.iter_mut().zip(&self.name_trust).for_each(|(score, trust)| *score *= trust);
        names
    }

    /// What names say about each slot, for the per-level heads: its log-probability from the name scores alone.
    pub fn priors(&self, taxonomy: &Taxonomy, names: &[f32]) -> Vec<f32> {
        self.levels.log_probabilities(&ttc::distribution(taxonomy, &vec![0.0; names.len()], names))
    }

    /// Joins a logit for each output with each category's name score.
    pub fn score(&self, taxonomy: &Taxonomy, outputs: &[f32], names: Vec<f32>) -> PathScores {
        let mut by_slot = vec![0.0; self.levels.slots.len()];
        self.outputs.iter().zip(outputs).for_each(|(&slot, &logit)| by_slot[slot] = logit);
        let mut scores = PathScores::of_endings(self.trusted(names));
        if self.kind != HeadKind::Ttc {
            let (priors, transition) = (self.priors(taxonomy, &scores.endings), self.kind == HeadKind::TtcPublished);
            by_slot = self.levels.log_softmax(&by_slot, &priors, self.temperature, transition);
            // The names are in the levels now.
            scores.endings.iter_mut().filter(|score| **score > IMPOSSIBLE).for_each(|score| *score = 0.0);
            scores.by_level = Some(by_slot.clone());
        }
        for (slot, score) in self.levels.slots.iter().zip(by_slot) {
            (if slot.ended { &mut scores.endings } else { &mut scores.logits })[slot.category] += score;
        }
        scores
    }
}
