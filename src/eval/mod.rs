//! How well a model's answers match a catalogue's labels.

mod decoding;
#[cfg(feature = "cli")]
pub(crate) mod report;
mod scores;

pub use decoding::Decoding;
pub use scores::Scores;

use crate::engine::{EncodedListing, Engine};
use crate::head::levels::Levels;
use crate::head::{Choice, Head};
use crate::{Answer, Options, Result, Suggestion};

/// A labelled row, and what a model made of it.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// An index into the model's taxonomy.
    pub label: usize,
    /// An error if the row had nothing to read.
    pub answer: Result<Answer>,
    /// The categories that were picked, from the top down. Only [`Decoding::Levels`] can pick some that form no path.
    pub path: Vec<usize>,
}

impl Outcome {
    /// An outcome whose path is the answer's first.
    pub fn new(label: usize, answer: Result<Answer>) -> Self {
        let path = answer.iter().flat_map(|answer| &answer.suggestions[0].path).map(|step| step.category).collect();
        Self { label, answer, path }
    }

    /// Of the first suggestion; zero if there is none.
    pub fn probability(&self) -> f32 {
        self.answer.as_ref().map_or(0.0, |answer| answer.suggestions[0].probability)
    }
}

/// Turns an engine's answers into outcomes.
pub struct Judge {
    choice: Choice,
    decoding: Decoding,
    /// Only a decoding that goes level by level needs them.
    levels: Option<Levels>,
}

impl Judge {
    /// Fails if the options are bad.
    pub fn new(head: &Head, options: &Options, decoding: Decoding) -> Result<Self> {
        let levels = (decoding != Decoding::Exact).then(|| Levels::new(head.taxonomy(), true));
        Ok(Self { choice: head.choice(&Options { top: 3, ..options.clone() })?, decoding, levels })
    }

    /// For a listing with one or more labels, of which any is right.
    pub fn outcome(&self, engine: &Engine, listing: &EncodedListing<impl AsRef<[f32]>>, labels: &[usize]) -> Outcome {
        let outcome = Outcome::new(labels[0], engine.answer(listing, &self.choice));
        let mut suggested = outcome.answer.iter().flat_map(|answer| &answer.suggestions).map(Suggestion::category);
        let label = suggested.find(|category| labels.contains(category)).unwrap_or(outcome.label);
        Outcome { label, path: self.decode(engine.head(), listing).unwrap_or(outcome.path), ..outcome }
    }

    fn decode(&self, head: &Head, listing: &EncodedListing<impl AsRef<[f32]>>) -> Option<Vec<usize>> {
        let levels = self.levels.as_ref()?;
        let scored = head.scores(&listing.gather().evidence, &self.choice).ok()?;
        let summed = || levels.log_probabilities(&scored.distribution(head.taxonomy()));
        decoding::decode(
            self.decoding,
            levels,
            &scored.by_level.clone().unwrap_or_else(summed),
            scored.by_level.is_some(),
        )
    }
}
