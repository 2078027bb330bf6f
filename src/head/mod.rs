//! From a listing's vectors to paths of the taxonomy.

mod answer;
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
mod projection;
mod scorer;
pub mod ttc;

pub use answer::{Answer, Input, Step, Suggestion};
pub use calibration::Calibration;
pub use choice::{Choice, Options};
use comparison::Comparison;
use corrections::{Correction, Corrections};
pub use evidence::{Evidence, Inputs};
use learned::Learned;
use names::{PhotoNames, TitleNames};
pub use scorer::{HeadKind, PathScores, Scorer};
use ttc::Distribution;

use crate::language::Scripts;
use crate::taxonomy::Taxonomy;
use crate::{ErrorCode, Result};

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
    /// With nothing learned.
    pub fn from_names(totals: Vec<f32>) -> Self {
        Self { totals, by_level: None, confident_from: Calibration::NONE.confident, is_calibrated: false }
    }

    fn distribution(&self, taxonomy: &Taxonomy) -> Distribution {
        ttc::distribution(taxonomy, &vec![0.0; self.totals.len()], &self.totals)
    }
}

/// Where a listing's probability went.
pub struct Verdict {
    /// Over whole paths.
    pub distribution: Distribution,
    /// What it was made from, corrections included.
    pub scored: Scored,
    /// The categories that people gave to listings much like this one.
    corrected: Vec<usize>,
}

/// A taxonomy, what its names say, and what training and corrections have added.
pub struct Head {
    taxonomy: Taxonomy,
    /// Each selectable category, and how deep it lies. Names have a row for each.
    endings: Vec<(usize, f32)>,
    /// What titles are compared with.
    pub title_names: Option<TitleNames>,
    /// What photos are compared with.
    pub photo_names: Option<PhotoNames>,
    /// The scripts that titles can be read in, beside Latin.
    pub scripts: Scripts,
    learned: Option<Learned>,
    corrections: Corrections,
}

impl Head {
    /// A head that has no names yet.
    pub fn new(taxonomy: Taxonomy) -> Self {
        let with_depth = |category| (category, taxonomy.lineage(category).count() as f32);
        Self {
            endings: taxonomy.selectable().into_iter().map(with_depth).collect(),
            taxonomy,
            title_names: None,
            photo_names: None,
            scripts: Scripts::new(),
            learned: None,
            corrections: Corrections::default(),
        }
    }

    /// The tree that it answers from.
    pub fn taxonomy(&self) -> &Taxonomy {
        &self.taxonomy
    }

    /// What training has learned, if anything.
    pub fn learned(&self) -> Option<&Learned> {
        self.learned.as_ref()
    }

    /// Sets what [`Self::learned`] returns.
    pub fn set_learned(&mut self, learned: Learned) {
        self.learned = Some(learned);
    }

    /// The best paths for a listing.
    pub fn suggest(&self, evidence: &Evidence, choice: &Choice) -> Result<Answer> {
        let comparison = self.compare_some(evidence, choice)?;
        let Verdict { distribution, scored, corrected } = self.judge(&comparison, choice)?;
        let suggestions = answer::best(&self.taxonomy, &distribution, &choice.endings, choice.top);
        // Scores are relative, so some category stands out even for a listing that resembles none.
        let best = suggestions[0].category();
        let is_vouched_for = comparison.supports(best, scored.is_calibrated, corrected.contains(&best))?;
        let confident = is_vouched_for.then(|| self.confident(&distribution, choice, scored.confident_from)).flatten();
        Ok(Answer { suggestions, confident, used: comparison.used(), warnings: comparison.warnings })
    }

    /// Fails unless a listing can be corrected to the category with this id or path, which it returns.
    pub fn correctable(&self, label: &str) -> Result<usize> {
        let category = self.find(label)?;
        let cause = || ErrorCode::BadOption.because(format!("\"{label}\" is not a category at which a path may end"));
        self.taxonomy.categories()[category].selectable.then_some(category).ok_or_else(cause)
    }

    /// Takes a person's word for a listing's category. Listings like it follow at once.
    pub fn learn(&mut self, evidence: &Evidence, label: &str) -> Result<()> {
        let (category, choice) = (self.correctable(label)?, self.choice(&Options::default())?);
        let comparison = self.compare_some(evidence, &choice)?;
        let distribution = self.score(&comparison, &choice)?.distribution(&self.taxonomy);
        let guesses = answer::best(&self.taxonomy, &distribution, &choice.endings, 8);
        let guesses = guesses.iter().map(|guess| (guess.category(), guess.probability)).collect();
        // With its photo, even if that cannot be compared with the names yet.
        let look = comparison.look(evidence);
        self.corrections.add(Correction { look, category, guesses });
        Ok(())
    }

    /// What [`Self::suggest`] picks its paths from.
    pub fn verdict(&self, evidence: &Evidence, choice: &Choice) -> Result<Verdict> {
        self.judge(&Comparison::new(self, evidence)?, choice)
    }

    /// Each category's name score, or minus infinity if it is not selectable.
    pub fn name_scores(&self, evidence: &Evidence) -> Result<Vec<f32>> {
        Ok(Comparison::new(self, evidence)?.scores)
    }

    /// Fails if there is nothing to go by.
    fn compare_some<'a>(&'a self, evidence: &'a Evidence, choice: &Choice) -> Result<Comparison<'a>> {
        let comparison = Comparison::while_reading(self, evidence, choice)?;
        if comparison.used().is_empty() && evidence.features.is_none() {
            return Err(evidence
                .trouble()
                .unwrap_or_else(|| ErrorCode::BadModel.because("the names have not been read")));
        }
        Ok(comparison)
    }

    fn judge(&self, comparison: &Comparison, choice: &Choice) -> Result<Verdict> {
        let mut scored = self.score(comparison, choice)?;
        let mut corrected = Vec::new();
        if !self.corrections.is_empty() {
            corrected = self.corrections.apply(&comparison.look(&comparison.evidence), &mut scored.totals);
        }
        Ok(Verdict { distribution: scored.distribution(&self.taxonomy), scored, corrected })
    }

    /// Before any corrections.
    fn score(&self, comparison: &Comparison, choice: &Choice) -> Result<Scored> {
        let names = comparison.within(choice);
        match &self.learned {
            Some(learned) => learned.score(&self.taxonomy, &comparison.evidence, &names),
            None => Ok(Scored::from_names(names)),
        }
    }

    fn confident(&self, distribution: &Distribution, choice: &Choice, threshold: f32) -> Option<Suggestion> {
        let deepest = distribution.through.iter().rposition(|&probability| probability >= threshold)?;
        let subtree = self.taxonomy.subtree(deepest);
        let has_rivals = choice.endings.iter().any(|category| !subtree.contains(category));
        has_rivals.then(|| Suggestion::new(&self.taxonomy, distribution, deepest, distribution.through[deepest]))
    }
}
