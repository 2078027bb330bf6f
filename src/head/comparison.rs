//! A listing, compared with the category names: each of its inputs adds to every category's name score.

use std::borrow::Cow;

use super::corrections::Embedding;
use super::evidence::Entry;
use super::names::{PhotoNames, ReadText, TextNames};
use super::parameters::{EarlyWeights, InputWeights};
use super::{Choice, Evidence, Head, softmax};
use crate::encoders::{Encoder, Vector};
use crate::script::unreadable_share;
use crate::{Input, Result};

/// A text with more than this share in a script that the encoders lack says nothing.
const MOSTLY: f32 = 0.5;

pub(super) struct Comparison<'a> {
    head: &'a Head,
    /// Without what is not used.
    pub evidence: Cow<'a, Evidence>,
    /// Each category's name score, or minus infinity if it is not selectable.
    pub scores: Vec<f32>,
    pub warnings: Vec<String>,
    /// The inputs that there were names to compare with.
    compared: Vec<(Input, Compared<'a>)>,
    /// Whether any text has words in a script that the encoders lack.
    has_unreadable_words: bool,
}

enum Compared<'a> {
    Text(&'a TextNames, ReadText),
    Photo(&'a PhotoNames, Vector),
}

impl<'a> Comparison<'a> {
    pub fn new(head: &'a Head, evidence: &'a Evidence) -> Result<Self> {
        Self::of(head, Cow::Borrowed(evidence))
    }

    /// Leaves the photo out while too few of the names that it is compared with have been read.
    pub fn while_reading(head: &'a Head, evidence: &'a Evidence, choice: &Choice) -> Result<Self> {
        let read = head.photo_names.as_ref().map(|names| names.rows_read());
        if evidence.entries.iter().all(|entry| entry.text.is_some()) || matches!(read, Some(None)) {
            return Self::new(head, evidence);
        }
        let mut comparison = Self::of(head, Cow::Owned(evidence.filtered(|entry| entry.text.is_some())))?;
        let mut probabilities = comparison.within(choice);
        softmax(&mut probabilities);
        let rows = head.endings.iter().zip(read.flatten().into_iter().flatten());
        let share: f32 = rows.filter(|(_, read)| **read).map(|((category, _), _)| probabilities[*category]).sum();
        let mut warning = "the photo is not used yet: the category names are still being read";
        if !comparison.compared.is_empty() && share >= head.parameters.names.enough_read {
            comparison = Self::new(head, evidence)?;
            warning = "the photo is compared only with the likeliest categories: the others are still being read";
        }
        comparison.warnings.push(warning.into());
        Ok(comparison)
    }

    fn of(head: &'a Head, mut evidence: Cow<'a, Evidence>) -> Result<Self> {
        let unreadable = evidence.entries.iter().filter(|entry| unreadable_share_of(entry, head) > 0.0);
        let warn = |entry: &Entry| format!("the {} has words in a script that this model cannot read", entry.input);
        let warnings: Vec<_> = unreadable.map(warn).collect();
        let is_readable = |entry: &Entry| unreadable_share_of(entry, head) <= MOSTLY;
        if !warnings.is_empty() && evidence.entries.iter().any(is_readable) {
            evidence = Cow::Owned(evidence.filtered(is_readable));
        }

        let compare = |entry: &Entry| Some(Compared::of(entry, head)?.map(|compared| (entry.input, compared)));
        let compared: Vec<_> = evidence.entries.iter().filter_map(compare).collect::<Result<_>>()?;
        let penalty = if evidence.features.is_some() { 0.0 } else { head.parameters.names.depth_penalty };
        let mut rows: Vec<_> = head.endings.iter().map(|(_, depth)| -penalty * depth).collect();
        let mut trust = 1.0;
        for (input, each) in compared.iter().rev() {
            let weights = head.parameters.of(head.quality).weights(*input, compared.len());
            match each {
                Compared::Text(names, text) => {
                    let EarlyWeights { words, concepts, .. } = head.parameters.of(head.quality).early;
                    let weights =
                        if text.whitened.is_some() { weights } else { InputWeights { words, concepts, ..weights } };
                    names.add_scores(text, weights, &head.parameters.names, &mut rows)?;
                    trust = names.trust;
                }
                Compared::Photo(names, photo) => names.add_scores(photo, weights, &mut rows)?,
            }
        }

        // Training trusts each name's score to a degree of its own, which needs them to be centred.
        let mean = rows.iter().sum::<f32>() / rows.len() as f32;
        let mut scores = vec![f32::NEG_INFINITY; head.taxonomy.categories().len()];
        head.endings.iter().zip(rows).for_each(|((category, _), score)| scores[*category] = trust * (score - mean));
        Ok(Self { head, evidence, scores, has_unreadable_words: !warnings.is_empty(), warnings, compared })
    }

    /// The scores, but minus infinity where the choice lets no path end.
    pub fn within(&self, choice: &Choice) -> Vec<f32> {
        let mut scores = vec![f32::NEG_INFINITY; self.scores.len()];
        choice.endings.iter().for_each(|&category| scores[category] = self.scores[category]);
        scores
    }

    pub fn used(&self) -> Vec<Input> {
        self.compared.iter().map(|(input, _)| *input).collect()
    }

    /// Whether a text has been compared by its words alone.
    pub fn is_early(&self) -> bool {
        self.compared.iter().any(|(_, compared)| matches!(compared, Compared::Text(_, text) if text.whitened.is_none()))
    }

    /// Whether there is enough to be confident of a category, if its probability is high. A trained head whose
    /// probabilities are `calibrated` may know what the names do not, and so may whoever `corrected` a like listing.
    pub fn supports(&self, category: usize, calibrated: bool, corrected: bool) -> Result<bool> {
        if self.has_unreadable_words || self.is_early() {
            return Ok(false);
        }
        let row = self.head.endings.partition_point(|(other, _)| *other < category);
        let mut supports = corrected || self.evidence.features.is_some();
        for (_, compared) in &self.compared {
            supports = supports
                || match compared {
                    Compared::Text(names, text) => text.has_word && (calibrated || names.fits(text, row)?),
                    Compared::Photo(names, photo) => {
                        calibrated || names.cosines(photo)?[row] >= self.head.parameters.names.least_photo_fit
                    }
                };
        }
        Ok(supports)
    }

    /// What corrections are compared by. `evidence` may have a photo that cannot be compared with the names yet.
    pub fn embedding(&self, evidence: &Evidence) -> Embedding {
        let vector = |entry: &Entry| match self.compared.iter().find(|(input, _)| *input == entry.input) {
            // Texts that cannot be read would all look alike.
            Some((_, Compared::Text(_, text))) => {
                text.whitened.clone().filter(|_| unreadable_share_of(entry, self.head) <= MOSTLY)
            }
            _ => entry.vector(Encoder::Photo).cloned(),
        };
        Embedding(evidence.entries.iter().filter_map(|entry| Some((entry.input, vector(entry)?))).collect())
    }
}

impl<'a> Compared<'a> {
    /// `None` if the head has no names for it yet, or it is a text with neither a vector nor a known word.
    fn of(entry: &Entry, head: &'a Head) -> Option<Result<Self>> {
        let Some(text) = &entry.text else {
            return Some(Ok(Self::Photo(head.photo_names.as_ref()?, entry.vector(Encoder::Photo)?.clone())));
        };
        let (names, vector) = (head.text_names.as_ref()?, entry.vector(head.quality.name_encoder()));
        if vector.is_none() && !names.knows_a_word_of(text) {
            return None;
        }
        Some(names.read(text, vector, head.parameters.of(head.quality)).map(|text| Self::Text(names, text)))
    }
}

fn unreadable_share_of(entry: &Entry, head: &Head) -> f32 {
    entry.text.as_ref().map_or(0.0, |text| unreadable_share(text, &head.scripts))
}
