//! What rows that a head has not seen say about it.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Row;
use super::split::Fold;
use crate::Result;
use crate::encoders::dot;
use crate::head::learned::Learned;
use crate::head::{Calibration, Head, InputSet, PathScores};
use crate::taxonomy::Taxonomy;

/// With fewer validation rows, inputs are left uncalibrated.
const FEWEST_ROWS: usize = 30;
/// The thresholds for `confident`, of which the lowest that holds is taken. They start well above a half, because a
/// doubtful answer should not pass on the strength of many sure ones.
const THRESHOLDS: [f32; 15] = [0.7, 0.72, 0.74, 0.76, 0.78, 0.8, 0.82, 0.84, 0.86, 0.88, 0.9, 0.92, 0.94, 0.96, 0.98];
const CURVES: [f32; 5] = [0.0, 0.1, 0.2, 0.3, 0.4];
const PROMISED_PRECISION: f64 = 0.9;
/// The least chance that two rows' labels differ. Below it nearly all have one label, and guessing is hard to beat.
const LEAST_VARIETY: f32 = 0.2;

/// Scores of rows, each from a head that was not fitted to it.
pub struct Validation(Vec<ScoredRow>);

struct ScoredRow {
    label: usize,
    /// For each category, the score of the path that ends there.
    totals: Vec<f32>,
}

impl Validation {
    /// Scores each fold's validation rows with that fold's head, or with no `heads` from names alone. With `inputs`,
    /// takes only the rows that have those, cut down to them.
    pub fn new(head: &Head, rows: &[Row], folds: &[Fold], heads: &[Learned], inputs: Option<InputSet>) -> Result<Self> {
        let score = |(fold, row): (usize, usize)| {
            let row = &rows[row];
            let evidence = row.evidence.only(inputs.unwrap_or(row.evidence.inputs()));
            inputs.is_none_or(|inputs| evidence.inputs() == inputs).then(|| {
                let names = row.name_scores(head, &evidence)?;
                let totals = match heads.get(fold) {
                    Some(learned) => learned.score(head.taxonomy(), &head.parameters, &evidence, &names)?.totals,
                    None => names,
                };
                Ok(ScoredRow { label: row.label, totals })
            })
        };
        let places =
            folds.iter().enumerate().flat_map(|(index, fold)| fold.validation.iter().map(move |&row| (index, row)));
        Vec::from_iter(places).into_par_iter().filter_map(score).collect::<Result<_>>().map(Self)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The share of rows whose label is among their `top` paths.
    pub fn accuracy(&self, top: usize) -> f64 {
        let rank = |ScoredRow { label, totals }: &ScoredRow| {
            totals
                .iter()
                .enumerate()
                .filter(|&(other, &total)| total > totals[*label] || (total == totals[*label] && other < *label))
                .count()
        };
        self.0.iter().filter(|row| rank(row) < top).count() as f64 / self.len() as f64
    }

    /// The Brier score once calibrated. Unlike log loss, it is not ruled by the few rows with wrong labels.
    pub fn loss(&self) -> f32 {
        self.curved(0.0).0
    }

    /// Whether a `loss` on these rows is no better than knowing only how common each label is, as when the labels have
    /// nothing to do with the listings.
    pub fn is_guesswork(&self, loss: f32) -> bool {
        let (mut counts, rows) = (BTreeMap::<_, f32>::new(), self.len() as f32);
        self.0.iter().for_each(|row| *counts.entry(row.label).or_default() += 1.0);
        let guessing = 1.0 - counts.values().map(|count| (count / rows).powi(2)).sum::<f32>();
        // Luck alone gains up to about one part in the root of the number of rows.
        guessing >= LEAST_VARIETY && loss > guessing * (1.0 - rows.sqrt().recip())
    }

    pub fn calibration(&self, taxonomy: &Taxonomy) -> Option<Calibration> {
        if self.len() < FEWEST_ROWS {
            return None;
        }
        let (_, calibration) = CURVES.map(|curve| self.curved(curve)).into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        let outcomes = |row: &ScoredRow| {
            let through = PathScores::of_endings(calibration.apply(&row.totals)).distribution(taxonomy).through;
            let is_right = |deepest| taxonomy.lineage(row.label).any(|category| category == deepest);
            THRESHOLDS.map(|threshold| through.iter().rposition(|&p| p >= threshold).map(is_right))
        };
        let outcomes: Vec<_> = self.0.par_iter().map(outcomes).collect();
        let holds = |&at: &usize| {
            let given = outcomes.iter().filter_map(|row| row[at]);
            // As if two more were wrong, so that a handful of rows proves nothing.
            let count = given.clone().count() + 2;
            given.filter(|&right| right).count() as f64 >= PROMISED_PRECISION * count as f64
        };
        Some(Calibration {
            confident: (0..THRESHOLDS.len()).find(holds).map_or(0.99, |at| THRESHOLDS[at]),
            ..calibration
        })
    }

    /// The Brier score with this curve, and the sharpness at which the best path's mean probability equals the share of
    /// rows where it is right.
    fn curved(&self, curve: f32) -> (f32, Calibration) {
        let bend = Calibration { sharpness: 1.0, curve, confident: 1.0 };
        let rows: Vec<_> = self.0.par_iter().map(|row| (row.label, bend.apply(&row.totals))).collect();
        // Summed in order, so that runs repeat exactly on any number of threads.
        let mean = |sharpness: f32, of: fn(usize, Vec<f32>) -> f32| {
            let each: Vec<_> = rows.par_iter().map(|(label, gaps)| of(*label, softmax(gaps, sharpness))).collect();
            each.iter().sum::<f32>() / each.len() as f32
        };
        // As if there were one more row, half right: a few rows that are all right do not prove certainty.
        let accuracy = (self.accuracy(1) as f32 * self.len() as f32 + 0.5) / (self.len() as f32 + 1.0);
        let (mut low, mut high) = (0.05_f32, 10.0_f32);
        for _ in 0..9 {
            let middle = (low * high).sqrt();
            let claimed = mean(middle, |_, probabilities| probabilities.into_iter().fold(0.0, f32::max));
            *if claimed < accuracy { &mut low } else { &mut high } = middle;
        }
        let sharpness = (low * high).sqrt();
        let brier = mean(sharpness, |label, probabilities| {
            1.0 - 2.0 * probabilities[label] + dot(&probabilities, &probabilities)
        });
        (brier, Calibration { sharpness, ..bend })
    }
}

/// Of scores that are zero at most.
fn softmax(scores: &[f32], sharpness: f32) -> Vec<f32> {
    let mut weights: Vec<_> = scores.iter().map(|score| (score * sharpness).exp()).collect();
    let sum: f32 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= sum);
    weights
}
