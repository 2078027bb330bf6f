//! How the weight shifts from names to rows as a catalogue has more rows for each category.

/// The share of its name score that a category keeps, however many rows it has.
const LEAST_TRUST: f32 = 0.4;
/// The rows at which a category is half way there.
const HALF_TRUST_ROWS: f32 = 40.0;
const LARGEST_MARGIN: f32 = 6.0;

pub struct Balance {
    /// The rows of each category.
    counts: Vec<f32>,
    /// Zero with one row for each category that has any, a half with eleven, and nearly one with hundreds.
    plenty: f32,
}

impl Balance {
    pub fn new(labels: impl Iterator<Item = usize>, categories: usize) -> Self {
        let mut counts = vec![0.0; categories];
        labels.for_each(|label| counts[label] += 1.0);
        let mean = counts.iter().sum::<f32>() / counts.iter().filter(|&&count| count > 0.0).count() as f32;
        Self { counts, plenty: (mean - 1.0) / (mean + 9.0) }
    }

    /// A category with no rows keeps its whole name score, and so stays within reach.
    pub fn name_trust(&self) -> Vec<f32> {
        let trust = |count: &f32| LEAST_TRUST + (1.0 - LEAST_TRUST) * HALF_TRUST_ROWS / (HALF_TRUST_ROWS + count);
        self.counts.iter().map(trust).collect()
    }

    /// How fast grams learn, next to vectors. With few rows they would only learn the rows by heart.
    pub fn gram_rate(&self) -> f32 {
        0.8 + 6.0 * self.plenty
    }

    /// Gives a row's rivals a head start, so that learning goes on until its label wins by a margin, as in an SVM.
    /// Categories with no rows get none: they would be pushed out of reach.
    pub fn handicap(&self, names: &mut [f32], label: usize) {
        let rivals =
            names.iter_mut().enumerate().filter(|&(category, _)| category != label && self.counts[category] > 0.0);
        rivals.for_each(|(_, score)| *score += LARGEST_MARGIN * self.plenty);
    }
}
