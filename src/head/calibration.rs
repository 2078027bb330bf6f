//! From a trained head's scores to probabilities that can be taken at their word.

use serde::{Deserialize, Serialize};

/// How far scores can be trusted, for listings with one kind of inputs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// Multiplies the scores.
    pub sharpness: f32,
    /// Scores are also multiplied by `p^-curve`, where `p` is the best path's raw probability. Raw scores claim too
    /// much in clear cases, which may still be labelled otherwise, and too little in unclear ones.
    pub curve: f32,
    /// The probability from which a path is `confident`.
    pub confident: f32,
}

impl Calibration {
    /// Whole paths' scores, in the same order, but with gaps that a softmax turns into honest probabilities.
    pub fn apply(self, totals: &[f32]) -> Vec<f32> {
        let highest = totals.iter().copied().fold(f32::MIN, f32::max);
        let spread: f32 = totals.iter().map(|total| (total - highest).exp()).sum();
        let factor = self.sharpness * spread.powf(self.curve);
        totals.iter().map(|total| (total - highest) * factor).collect()
    }
}
