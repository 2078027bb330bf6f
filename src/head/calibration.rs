//! From a trained head's scores to probabilities that can be taken at their word.

use serde::{Deserialize, Serialize};

/// How far scores can be trusted, for listings with one kind of inputs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// Multiplies the scores.
    pub sharpness: f32,
    /// So does the best path's raw probability, to minus this power. Raw scores claim too much in clear cases, which
    /// may still be labelled otherwise, and too little in unclear ones.
    pub curve: f32,
    /// The probability from which a path is `confident`.
    pub confident: f32,
}

impl Calibration {
    /// For scores that no validation rows have measured. From names alone, probabilities run high, and a path is
    /// right nine times in ten only from 0.95.
    pub const NONE: Self = Self { sharpness: 1.0, curve: 0.0, confident: 0.95 };

    /// Whole paths' scores, in the same order, but with gaps that a softmax turns into honest probabilities.
    pub fn apply(self, totals: &[f32]) -> Vec<f32> {
        let highest = totals.iter().copied().fold(f32::MIN, f32::max);
        let spread: f32 = totals.iter().map(|total| (total - highest).exp()).sum();
        let factor = self.sharpness * spread.powf(self.curve);
        totals.iter().map(|total| (total - highest) * factor).collect()
    }
}
