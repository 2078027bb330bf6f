//! How well a model's answers match a catalogue's labels.

mod decoding;
#[cfg(feature = "cli")]
pub(crate) mod report;
mod scores;

pub use decoding::Decoding;
pub use scores::Scores;

use crate::head::levels::Levels;
use crate::head::{Evidence, Head};
use crate::{Answer, Classifier, ErrorCode, Listing, Options, Result, Suggestion, Taxonomy};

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

/// Classifies listings, each with one or more labels of which any is right. `on_progress` hears how many are done.
pub fn evaluate(
    classifier: &mut Classifier,
    (listings, labels): (&[Listing], &[Vec<usize>]),
    options: &Options,
    decoding: Decoding,
    on_progress: impl FnMut(usize),
) -> Result<Vec<Outcome>> {
    check_labels(classifier.head().taxonomy(), listings.len(), labels.iter().map(Vec::as_slice))?;
    let choice = classifier.head().choice(&Options { top: 3, ..options.clone() })?;
    let levels = (decoding != Decoding::Exact).then(|| Levels::new(classifier.head().taxonomy(), true));
    let judge = |head: &Head, evidence: Evidence| {
        let decode = |levels| {
            let verdict = head.verdict(&evidence, &choice).ok()?;
            let independent = verdict.scored.by_level.is_some();
            let scores =
                verdict.scored.by_level.unwrap_or_else(|| Levels::log_probabilities(levels, &verdict.distribution));
            decoding::decode(decoding, levels, &scores, independent)
        };
        (head.suggest(&evidence, &choice), levels.as_ref().and_then(decode))
    };
    let judged = classifier.read_all(listings, on_progress, judge)?;
    let outcome = |((answer, decoded), labels): ((_, Option<_>), &Vec<usize>)| {
        let outcome = Outcome::new(labels[0], answer);
        let mut suggested = outcome.answer.iter().flat_map(|answer| &answer.suggestions).map(Suggestion::category);
        let label = suggested.find(|category| labels.contains(category)).unwrap_or(outcome.label);
        Outcome { label, path: decoded.unwrap_or(outcome.path), ..outcome }
    };
    Ok(judged.into_iter().zip(labels).map(outcome).collect())
}

/// Fails unless each of `listings` has one or more labels, which are categories of the taxonomy.
pub(crate) fn check_labels<'a>(
    taxonomy: &Taxonomy,
    listings: usize,
    labels: impl ExactSizeIterator<Item = &'a [usize]>,
) -> Result<()> {
    let bad = |cause: String| Err(ErrorCode::BadOption.because(cause));
    if labels.len() != listings {
        return bad(format!("there are {listings} listings, but labels for {}", labels.len()));
    }
    for (index, labels) in labels.enumerate() {
        if labels.is_empty() {
            return bad(format!("the listing at index {index} has no label"));
        } else if labels.iter().any(|&label| label >= taxonomy.categories().len()) {
            return bad(format!("a label of the listing at index {index} is not an index into the taxonomy"));
        }
    }
    Ok(())
}
