//! From a listing's vectors to paths of the taxonomy.

mod answer;
mod calibration;
mod evidence;
pub mod grams;
pub mod learned;
pub mod levels;
pub mod names;
mod projection;
mod scorer;
pub mod ttc;

pub use answer::{Answer, Input, Step, Suggestion};
pub use calibration::Calibration;
pub use evidence::{Evidence, Inputs};
use learned::Learned;
use names::{Names, Similarities};
pub use scorer::{HeadKind, PathScores, Scorer};
use serde::Deserialize;
use ttc::Distribution;

use crate::encoders::{Encoder, Vector};
use crate::taxonomy::{Labels, Taxonomy};
use crate::{ErrorCode, Result};

/// While large text is still reading names, a photo counts once this much of the title's probability has been read.
const ENOUGH_READ: f32 = 0.95;

/// Which paths to suggest.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    /// How many, at least one.
    pub top: usize,
    /// The id or path of the category to stay inside.
    pub within: Option<String>,
    /// Only paths that end at a category with no children.
    pub leaves_only: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { top: 3, within: None, leaves_only: false }
    }
}

/// [`Options`], checked against a taxonomy.
#[derive(Clone, Debug)]
pub struct Choice {
    top: usize,
    /// Where paths may end, in order. Never empty.
    endings: Vec<usize>,
}

/// Where a listing's probability went.
pub struct Verdict {
    /// Over whole paths.
    pub distribution: Distribution,
    /// As [`PathScores::by_level`].
    pub by_level: Option<Vec<f32>>,
    /// `None` unless validation rows had the same inputs.
    calibration: Option<Calibration>,
}

/// A taxonomy, the vectors of its names, and what training has learned about it.
pub struct Head {
    taxonomy: Taxonomy,
    small_text_names: Option<Names>,
    large_text_names: Option<Names>,
    learned: Option<Learned>,
}

impl Head {
    /// A head that has no names yet.
    pub fn new(taxonomy: Taxonomy) -> Self {
        Self { taxonomy, small_text_names: None, large_text_names: None, learned: None }
    }

    /// The tree that it answers from.
    pub fn taxonomy(&self) -> &Taxonomy {
        &self.taxonomy
    }

    /// The names that this encoder's vectors are compared with.
    pub fn names(&self, encoder: Encoder) -> Option<&Names> {
        if encoder == Encoder::SmallText { self.small_text_names.as_ref() } else { self.large_text_names.as_ref() }
    }

    /// Sets what [`Self::names`] returns.
    pub fn set_names(&mut self, encoder: Encoder, names: Names) {
        *if encoder == Encoder::SmallText { &mut self.small_text_names } else { &mut self.large_text_names } =
            Some(names);
    }

    /// What training has learned, if anything.
    pub fn learned(&self) -> Option<&Learned> {
        self.learned.as_ref()
    }

    /// Sets what [`Self::learned`] returns.
    pub fn set_learned(&mut self, learned: Learned) {
        self.learned = Some(learned);
    }

    /// Checks options, so that bad ones fail before anything is encoded.
    pub fn choice(&self, options: &Options) -> Result<Choice> {
        let bad = |cause: String| ErrorCode::BadOption.because(cause);
        if options.top == 0 {
            return Err(bad("top must be 1 or more".into()));
        }
        let categories = self.taxonomy.categories();
        let range = match &options.within {
            None => 0..categories.len(),
            Some(label) => {
                // Indexing every path would take longer than answering.
                let by_id = categories.iter().position(|category| category.id == *label);
                let found = by_id.map_or_else(|| Labels::new(&self.taxonomy).find(label), Ok);
                self.taxonomy.subtree(found.map_err(|cause| bad(cause).at("within"))?)
            }
        };
        let allowed = |&index: &usize| categories[index].selectable && (categories[index].leaf || !options.leaves_only);
        let endings: Vec<_> = range.filter(allowed).collect();
        if endings.is_empty() {
            return Err(bad("the options leave no category to choose".into()));
        }
        Ok(Choice { top: options.top, endings })
    }

    /// The best paths for a listing.
    pub fn suggest(&self, evidence: &Evidence, choice: &Choice) -> Result<Answer> {
        let mut warnings =
            Vec::from_iter(evidence.photo_error.iter().map(|error| format!("the photo is not used: {error}")));
        let mut compared = self.compare(evidence)?;
        if evidence.vector(Some(Encoder::Photo)).is_some() {
            warnings.extend(self.hold_back_early_photo(&mut compared, choice));
        }
        if compared.is_empty() && evidence.features.is_none() {
            return Err(evidence
                .trouble()
                .unwrap_or_else(|| ErrorCode::BadModel.because("the names have not been read")));
        }

        let Verdict { distribution, calibration, .. } = self.judge(evidence, &compared, choice)?;
        let suggestions = answer::best(&self.taxonomy, &distribution, &choice.endings, choice.top);
        // Name scores are relative, so some category stands out even for a listing that resembles none.
        let has_word =
            evidence.title.as_deref().is_some_and(|title| title.chars().filter(|c| c.is_alphanumeric()).count() > 1);
        let is_evidence = |similarities: &Similarities| {
            (has_word || similarities.encoder == Encoder::Photo)
                && (calibration.is_some() || similarities.resembles(suggestions[0].category()))
        };
        let has_evidence = evidence.features.is_some() || compared.iter().any(is_evidence);
        let threshold = calibration.unwrap_or(Calibration::NONE).confident;
        let confident = has_evidence.then(|| self.confident(&distribution, choice, threshold)).flatten();
        let mut used: Vec<_> = compared.iter().map(|similarities| Input::read_by(similarities.encoder)).collect();
        used.sort_unstable();
        used.dedup();
        Ok(Answer { suggestions, confident, used, warnings })
    }

    /// What [`Self::suggest`] picks its paths from.
    pub fn verdict(&self, evidence: &Evidence, choice: &Choice) -> Result<Verdict> {
        self.judge(evidence, &self.compare(evidence)?, choice)
    }

    /// Each category's name score, or minus infinity if it is not selectable.
    pub fn name_scores(&self, evidence: &Evidence) -> Result<Vec<f32>> {
        Ok(self.sum_names(&self.compare(evidence)?, &self.taxonomy.selectable()))
    }

    /// Every selectable category, the one most like small text's `title` vector first.
    pub fn likeliest(&self, title: Option<&Vector>) -> Result<Vec<usize>> {
        let mut order = self.taxonomy.selectable();
        if let (Some(title), Some(names)) = (title, &self.small_text_names) {
            let scores = names.compare(Encoder::SmallText, title)?.standardised();
            order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        }
        Ok(order)
    }

    /// Drops the photo while too few of the names that it is compared with have been read. Returns a warning.
    fn hold_back_early_photo(&self, compared: &mut Vec<Similarities>, choice: &Choice) -> Option<String> {
        let not_yet = "the photo is not used yet: the category names are still being read";
        let Some(names) = &self.large_text_names else { return Some(not_yet.into()) };
        if choice.endings.iter().all(|&category| names.has(category)) {
            return None;
        }
        let photo = compared.remove(compared.iter().position(|similarities| similarities.encoder == Encoder::Photo)?);
        let ending =
            PathScores::of_endings(self.sum_names(compared, &choice.endings)).distribution(&self.taxonomy).ending;
        let read: f32 =
            choice.endings.iter().filter(|&&category| names.has(category)).map(|&category| ending[category]).sum();
        if compared.is_empty() || read < ENOUGH_READ {
            return Some(not_yet.into());
        }
        compared.push(photo);
        Some("the photo is compared only with the likeliest categories: the others are still being read".into())
    }

    fn compare(&self, evidence: &Evidence) -> Result<Vec<Similarities<'_>>> {
        let compare = |(encoder, vector): &(Encoder, Vector)| Some(self.names(*encoder)?.compare(*encoder, vector));
        evidence.vectors.iter().filter_map(compare).collect()
    }

    fn sum_names(&self, compared: &[Similarities], endings: &[usize]) -> Vec<f32> {
        let mut sums = vec![f32::NEG_INFINITY; self.taxonomy.categories().len()];
        endings.iter().for_each(|&category| sums[category] = 0.0);
        let present = |encoder| compared.iter().any(|similarities| similarities.encoder == encoder);
        for similarities in compared {
            let weight = names::weight(similarities.encoder, present);
            sums.iter_mut().zip(similarities.standardised()).for_each(|(sum, score)| *sum += weight * score);
        }
        sums
    }

    fn judge(&self, evidence: &Evidence, compared: &[Similarities], choice: &Choice) -> Result<Verdict> {
        let names = self.sum_names(compared, &choice.endings);
        let (scores, calibration) = match &self.learned {
            Some(learned) => (
                learned.score(&self.taxonomy, evidence, names)?,
                evidence.inputs().and_then(|inputs| learned.calibration(inputs)),
            ),
            None => (PathScores::of_endings(names), None),
        };
        let calibrated = calibration.map(|it| PathScores::of_endings(it.apply(&scores.totals(&self.taxonomy))));
        let distribution = calibrated.as_ref().unwrap_or(&scores).distribution(&self.taxonomy);
        Ok(Verdict { distribution, by_level: scores.by_level, calibration })
    }

    fn confident(&self, distribution: &Distribution, choice: &Choice, threshold: f32) -> Option<Suggestion> {
        let deepest = distribution.through.iter().rposition(|&probability| probability >= threshold)?;
        let subtree = self.taxonomy.subtree(deepest);
        let has_rivals = choice.endings.iter().any(|category| !subtree.contains(category));
        has_rivals.then(|| Suggestion::new(&self.taxonomy, distribution, deepest, distribution.through[deepest]))
    }
}
