//! A labelled listing, with what is worked out about it only once.

use std::sync::OnceLock;

use crate::head::{Evidence, Head, InputSet, grams};
use crate::{Input, Result};

/// Rows keep their name scores between epochs if all of them fit in this much memory.
const MOST_KEPT_BYTES: usize = 256 << 20;

/// A labelled listing, encoded.
pub struct Example {
    /// Its index among the caller's listings.
    pub listing: usize,
    pub evidence: Evidence,
    pub label: usize,
}

pub struct Row {
    /// Its index among the caller's listings.
    pub listing: usize,
    pub evidence: Evidence,
    pub grams: Vec<u32>,
    pub label: usize,
    /// For each set of inputs that it may be cut down to. Empty if they are not kept.
    name_scores: Vec<OnceLock<Vec<f32>>>,
}

impl Row {
    /// The rows of a tree with so many categories.
    pub fn all(examples: Vec<Example>, categories: usize) -> Vec<Self> {
        let subsets: usize = examples.iter().map(|it| (1 << it.evidence.entries.len().max(1)) - 1).sum();
        let kept = if subsets * categories * size_of::<f32>() <= MOST_KEPT_BYTES { InputSet::all().len() } else { 0 };
        let row = |Example { listing, evidence, label }| Self {
            grams: evidence.text(Input::Title).map(grams::of).unwrap_or_default(),
            name_scores: vec![OnceLock::new(); kept],
            listing,
            evidence,
            label,
        };
        examples.into_iter().map(row).collect()
    }

    /// The name scores of `shown`, which is this row's evidence or a part of it.
    pub fn name_scores(&self, head: &Head, shown: &Evidence) -> Result<Vec<f32>> {
        let slot = shown.inputs().index().and_then(|index| self.name_scores.get(index));
        if let Some(scores) = slot.and_then(OnceLock::get) {
            return Ok(scores.clone());
        }
        head.name_scores(shown).inspect(|scores| _ = slot.map(|slot| slot.set(scores.clone())))
    }
}
