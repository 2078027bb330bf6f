//! From a listing's vectors to paths of the taxonomy. It only infers: `build` and `train` make what it loads.

mod calibration;
mod choice;
mod comparison;
mod corrections;
mod evidence;
mod gate;
pub mod grams;
pub mod learned;
pub mod levels;
pub mod names;
pub mod parameters;
mod projection;
mod scorer;
mod suggestions;
pub mod ttc;

use std::sync::Arc;

pub use calibration::Calibration;
pub use choice::{Choice, Options};
use comparison::Comparison;
pub use corrections::Lesson;
pub use evidence::{Channel, Entry, Evidence, InputSet};
use learned::Learned;
use names::{PhotoNames, TextNames};
pub use parameters::Parameters;
pub use projection::Projection;
pub use scorer::{HeadKind, PathScores, Scorer};
use ttc::Distribution;

use crate::script::Scripts;
use crate::{Answer, ErrorCode, Quality, Result, Taxonomy};

/// How many of its wrong guesses a correction pushes down.
const GUESSES: usize = 8;

/// A listing's scores, and how far they can be taken at their word.
pub struct Scored {
    /// For each category, the score of the path that ends there.
    pub totals: Vec<f32>,
    /// As [`PathScores::by_level`].
    pub by_level: Option<Vec<f32>>,
    /// The probability from which a path is `confident`.
    confident_from: f32,
    /// Whether validation rows like this listing have measured the probabilities.
    is_calibrated: bool,
}

impl Scored {
    /// The softmax over whole paths.
    pub fn distribution(&self, taxonomy: &Taxonomy) -> Distribution {
        ttc::distribution(taxonomy, &vec![0.0; self.totals.len()], &self.totals)
    }
}

/// A taxonomy, what its names say, and what training has added. Its clones share all of that.
#[derive(Clone)]
pub struct Head {
    taxonomy: Taxonomy,
    /// Each selectable category, and how deep it lies. Names have a row for each.
    endings: Vec<(usize, f32)>,
    /// Says which encoder the text names are from.
    pub quality: Quality,
    /// The scripts that texts can be read in, beside Latin.
    pub scripts: Scripts,
    /// Its fitted numbers.
    pub parameters: Arc<Parameters>,
    /// What texts are compared with.
    pub text_names: Option<Arc<TextNames>>,
    /// What photos are compared with.
    pub photo_names: Option<Arc<PhotoNames>>,
    /// What training has learned, if anything.
    pub learned: Option<Arc<Learned>>,
}

impl Head {
    /// A head that has no names yet.
    pub fn new(taxonomy: Taxonomy, quality: Quality, scripts: Scripts, parameters: Arc<Parameters>) -> Self {
        let with_depth = |category| (category, taxonomy.lineage(category).count() as f32);
        let endings = taxonomy.selectable().into_iter().map(with_depth).collect();
        Self { taxonomy, endings, quality, scripts, parameters, text_names: None, photo_names: None, learned: None }
    }

    /// The tree that it answers from.
    pub fn taxonomy(&self) -> &Taxonomy {
        &self.taxonomy
    }

    /// The best paths for a listing, after the corrections in `lessons`.
    pub fn suggest(&self, evidence: &Evidence, lessons: &[&Lesson], choice: &Choice) -> Result<Answer> {
        let comparison = self.compare(evidence, choice)?;
        let mut scored = self.score(&comparison, choice)?;
        let mut corrected = Vec::new();
        if !lessons.is_empty() {
            let embedding = comparison.embedding(&comparison.evidence);
            corrected = corrections::apply(lessons, &embedding, &self.parameters.corrections, &mut scored.totals);
        }
        let distribution = scored.distribution(&self.taxonomy);
        let suggestions = suggestions::best(&self.taxonomy, &distribution, &choice.endings, choice.top);
        // Scores are relative, so some category stands out even for a listing that resembles none.
        let best = suggestions[0].category();
        let is_supported = comparison.supports(best, scored.is_calibrated, corrected.contains(&best))?;
        let confident = suggestions::confident(&self.taxonomy, &distribution, &choice.endings, scored.confident_from);
        let confident = confident.filter(|_| is_supported);
        Ok(Answer {
            suggestions,
            confident,
            used: comparison.used(),
            early: comparison.is_early(),
            warnings: comparison.warnings,
        })
    }

    /// Fails unless a listing can be corrected to the category with this id or path, which it returns.
    pub fn correctable(&self, label: &str) -> Result<usize> {
        let category = self.find(label)?;
        let cause = || ErrorCode::BadOption.because(format!("\"{label}\" is not a category at which a path may end"));
        self.taxonomy.categories()[category].selectable.then_some(category).ok_or_else(cause)
    }

    /// What there is to learn from a listing's being in `category`. It holds only for the names as they now are.
    pub fn lesson(&self, evidence: &Evidence, category: usize) -> Result<Lesson> {
        let choice = self.choice(&Options::default())?;
        let comparison = self.compare(evidence, &choice)?;
        let distribution = self.score(&comparison, &choice)?.distribution(&self.taxonomy);
        let guesses = suggestions::best(&self.taxonomy, &distribution, &choice.endings, GUESSES);
        let guesses = guesses.iter().map(|guess| (guess.category(), guess.probability)).collect();
        Ok(Lesson { embedding: comparison.embedding(evidence), category, guesses })
    }

    /// What [`Self::suggest`] picks its paths from, before any corrections.
    pub fn scores(&self, evidence: &Evidence, choice: &Choice) -> Result<Scored> {
        self.score(&self.compare(evidence, choice)?, choice)
    }

    /// Each category's name score, or minus infinity if it is not selectable.
    pub fn name_scores(&self, evidence: &Evidence) -> Result<Vec<f32>> {
        Ok(Comparison::new(self, evidence)?.scores)
    }

    /// Fails if there are no names to compare any of the inputs with.
    fn compare<'a>(&'a self, evidence: &'a Evidence, choice: &Choice) -> Result<Comparison<'a>> {
        let comparison = Comparison::while_reading(self, evidence, choice)?;
        if comparison.used().is_empty() && evidence.features.is_none() {
            return Err(ErrorCode::BadModel.because("the names have not been read"));
        }
        Ok(comparison)
    }

    fn score(&self, comparison: &Comparison, choice: &Choice) -> Result<Scored> {
        let (names, confident_from) = (comparison.within(choice), self.parameters.names.confident);
        match &self.learned {
            Some(learned) => learned.score(&self.taxonomy, &self.parameters, &comparison.evidence, &names),
            None => Ok(Scored { totals: names, by_level: None, confident_from, is_calibrated: false }),
        }
    }
}

/// Turns scores into probabilities, and returns the logarithm of what they were divided by.
pub fn softmax(scores: &mut [f32]) -> f32 {
    /// Most scores are this far below the highest, and an exponential costs more than the test.
    const NEGLIGIBLE: f32 = 16.0;
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    let weight = |score: f32| if score > highest - NEGLIGIBLE { (score - highest).exp() } else { 0.0 };
    scores.iter_mut().for_each(|score| *score = weight(*score));
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
    highest + total.ln()
}
