//! The figures that `eval` prints.

use serde::Serialize;

use super::Outcome;
use crate::taxonomy::Taxonomy;

const CALIBRATION_BINS: usize = 10;

/// Scores over labelled rows, as fractions. A row that got no answer counts as wrong.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scores {
    /// The number of labelled rows.
    pub rows: usize,
    /// The path is the label's.
    pub exact_match: f64,
    /// One of the first three suggestions is.
    pub top3: f64,
    /// Of the categories along the paths, those that are on the label's path too.
    pub hierarchical_precision: f64,
    /// Of the categories along labels' paths, those that are on the path too.
    pub hierarchical_recall: f64,
    /// The harmonic mean of those two.
    pub hierarchical_f1: f64,
    /// Of the paths, those in which each category is a child of the one before.
    pub consistency: f64,
    /// For each level, of the labels that reach it, those whose category there is right.
    pub level_accuracy: Vec<f64>,
    /// The mean gap between the first suggestion's probability and how often it is right, over ten equal bins.
    pub calibration_error: f64,
    /// The most rows that can be accepted, the likeliest first, with 90% of them right.
    pub coverage_at_90: f64,
    /// The same with 95% right.
    pub coverage_at_95: f64,
    /// Rows that got a `confident` path.
    pub confident_share: f64,
    /// Rows whose `confident` path is the whole first suggestion.
    pub confident_whole_share: f64,
    /// Of the rows with a `confident` path, those whose label lies on or below it. `None` if there are none.
    pub confident_accuracy: Option<f64>,
    /// How many levels those paths have, on average.
    pub confident_depth: Option<f64>,
}

/// Hits out of tries.
#[derive(Clone, Copy, Default)]
pub struct Tally(pub usize, pub usize);

impl Tally {
    pub fn count(&mut self, hit: bool) {
        *self = Self(self.0 + usize::from(hit), self.1 + 1);
    }

    pub fn fraction(self) -> f64 {
        self.0 as f64 / self.1.max(1) as f64
    }
}

impl Scores {
    /// Scores outcomes whose labels index `taxonomy`.
    #[doc(hidden)]
    pub fn new(taxonomy: &Taxonomy, outcomes: &[Outcome]) -> Self {
        let [mut exact, mut top3, mut precision, mut consistent, mut confident, mut whole] = [Tally::default(); 6];
        let mut confident_levels = 0;
        let mut levels = Vec::<Tally>::new();
        let mut calibration_gaps = [0.0; CALIBRATION_BINS];
        for Outcome { label, answer, path } in outcomes {
            let truth = taxonomy.path(*label);
            exact.count(*path == truth);
            path.iter().for_each(|category| precision.count(truth.contains(category)));
            levels.resize(levels.len().max(truth.len()), Tally::default());
            for (level, category) in truth.iter().enumerate() {
                levels[level].count(path.get(level) == Some(category));
            }
            let (Ok(answer), Some(&last)) = (answer, path.last()) else { continue };
            let best = &answer.suggestions[0];
            top3.count(answer.suggestions.iter().take(3).any(|suggestion| suggestion.category() == *label));
            consistent.count(*path == taxonomy.path(last));
            let bin = ((best.probability * CALIBRATION_BINS as f32) as usize).min(CALIBRATION_BINS - 1);
            calibration_gaps[bin] += f64::from(best.probability) - f64::from(u8::from(best.category() == *label));
            if let Some(sure) = &answer.confident {
                confident.count(truth.contains(&sure.category()));
                confident_levels += sure.path.len();
                whole.count(sure.category() == best.category());
            }
        }
        let (shared, suggested, labelled) = (precision.0, precision.1, levels.iter().map(|level| level.1).sum());
        let of_all = |count| Tally(count, outcomes.len()).fraction();
        let curve = precision_curve(outcomes);
        let coverage =
            |least| curve.iter().rfind(|&&(_, precision)| precision >= least).map_or(0.0, |&(coverage, _)| coverage);
        Self {
            rows: outcomes.len(),
            exact_match: exact.fraction(),
            top3: of_all(top3.0),
            hierarchical_precision: precision.fraction(),
            hierarchical_recall: Tally(shared, labelled).fraction(),
            hierarchical_f1: Tally(2 * shared, suggested + labelled).fraction(),
            consistency: consistent.fraction(),
            level_accuracy: levels.into_iter().map(Tally::fraction).collect(),
            calibration_error: calibration_gaps.map(f64::abs).iter().sum::<f64>() / consistent.1.max(1) as f64,
            coverage_at_90: coverage(0.9),
            coverage_at_95: coverage(0.95),
            confident_share: of_all(confident.1),
            confident_whole_share: of_all(whole.0),
            confident_accuracy: (confident.1 > 0).then(|| confident.fraction()),
            confident_depth: (confident.1 > 0).then(|| Tally(confident_levels, confident.1).fraction()),
        }
    }
}

/// For each probability at which first suggestions could be cut off, the share of rows accepted and how many are right.
pub fn precision_curve(outcomes: &[Outcome]) -> Vec<(f64, f64)> {
    let mut ranked: Vec<_> = outcomes.iter().collect();
    ranked.sort_by(|a, b| b.probability().total_cmp(&a.probability()));
    let mut accepted = Tally::default();
    let accept = |equals: &[&Outcome]| {
        for Outcome { label, answer, .. } in equals {
            accepted.count(answer.as_ref().is_ok_and(|answer| answer.suggestions[0].category() == *label));
        }
        (Tally(accepted.1, outcomes.len()).fraction(), accepted.fraction())
    };
    ranked.chunk_by(|a, b| a.probability() == b.probability()).map(accept).collect()
}
