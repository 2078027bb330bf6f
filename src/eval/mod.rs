//! How well answers match labels.

use serde::Serialize;

use crate::taxonomy::Taxonomy;
use crate::{Answer, Suggestion};

const CALIBRATION_BINS: usize = 10;

/// Scores over labelled rows, as fractions. A row that got no answer counts as wrong.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scores {
    /// The number of labelled rows.
    pub rows: usize,
    /// The first suggestion is the label.
    pub exact_match: f64,
    /// One of the first three is.
    pub top3: f64,
    /// Of the categories along first suggestions, those that are on the label's path too.
    pub hierarchical_precision: f64,
    /// Of the categories along labels' paths, those that are on the first suggestion too.
    pub hierarchical_recall: f64,
    /// The harmonic mean of those two.
    pub hierarchical_f1: f64,
    /// Of first suggestions, those in which each category is a child of the one before.
    pub consistency: f64,
    /// For each level, of the labels that reach it, those whose category there is right.
    pub level_accuracy: Vec<f64>,
    /// The mean gap between the first suggestion's probability and how often it is right, over ten equal bins.
    pub calibration_error: f64,
    /// Rows that got a `confident` path.
    pub confident_share: f64,
    /// Of those, the ones whose label lies on or below that path. `None` if there are none.
    pub confident_accuracy: Option<f64>,
}

/// Hits out of tries.
#[derive(Clone, Copy, Default)]
struct Tally(usize, usize);

impl Tally {
    fn count(&mut self, hit: bool) {
        *self = Self(self.0 + usize::from(hit), self.1 + 1);
    }

    fn fraction(self) -> f64 {
        self.0 as f64 / self.1.max(1) as f64
    }
}

impl Scores {
    /// Scores each row's answer against its label, an index into `taxonomy`.
    pub fn new<'a>(taxonomy: &Taxonomy, rows: impl IntoIterator<Item = (usize, Option<&'a Answer>)>) -> Self {
        let [mut exact, mut top3, mut precision, mut consistent, mut confident] = [Tally::default(); 5];
        let mut levels = Vec::<Tally>::new();
        let mut calibration_gaps = [0.0; CALIBRATION_BINS];
        for (label, answer) in rows {
            let truth = taxonomy.path(label);
            let suggestions = answer.map_or(&[][..], |answer| &answer.suggestions);
            let is_label = |suggestion: &Suggestion| suggestion.category() == label;
            exact.count(suggestions.first().is_some_and(is_label));
            top3.count(suggestions.iter().take(3).any(is_label));

            let path: Vec<_> =
                suggestions.iter().take(1).flat_map(|best| &best.path).map(|step| step.category).collect();
            path.iter().for_each(|category| precision.count(truth.contains(category)));
            levels.resize(levels.len().max(truth.len()), Tally::default());
            for (level, category) in truth.iter().enumerate() {
                levels[level].count(path.get(level) == Some(category));
            }
            if let Some(best) = suggestions.first() {
                consistent.count(path == taxonomy.path(best.category()));
                let bin = ((best.probability * CALIBRATION_BINS as f32) as usize).min(CALIBRATION_BINS - 1);
                calibration_gaps[bin] += f64::from(best.probability) - f64::from(u8::from(is_label(best)));
            }
            if let Some(path) = answer.and_then(|answer| answer.confident.as_ref()) {
                confident.count(truth.contains(&path.category()));
            }
        }
        let (shared, suggested, labelled) = (precision.0, precision.1, levels.iter().map(|level| level.1).sum());
        Self {
            rows: exact.1,
            exact_match: exact.fraction(),
            top3: top3.fraction(),
            hierarchical_precision: precision.fraction(),
            hierarchical_recall: Tally(shared, labelled).fraction(),
            hierarchical_f1: Tally(2 * shared, suggested + labelled).fraction(),
            consistency: consistent.fraction(),
            level_accuracy: levels.into_iter().map(Tally::fraction).collect(),
            calibration_error: calibration_gaps.map(f64::abs).iter().sum::<f64>() / consistent.1.max(1) as f64,
            confident_share: Tally(confident.1, exact.1).fraction(),
            confident_accuracy: (confident.1 > 0).then(|| confident.fraction()),
        }
    }
}
