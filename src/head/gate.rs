//! How far what was learned counts for one listing.
//!
//! Examples of a few categories say nothing of the rest of the tree, and whatever is fitted to them pulls every listing
//! towards those few. So an answer is a mixture of two experts: the scores with what the examples taught, and the plain
//! scores without. The gate, a logistic model, gives the first one's weight.

use serde::{Deserialize, Serialize};

use super::softmax;

/// Past this many examples for each category, more make a chance resemblance no likelier.
const MOST_DENSITY: f32 = 100.0;
/// Keeps a logarithm finite.
const LEAST_PROBABILITY: f32 = 1e-6;

/// The weight of each term in the log-odds. The *pick* is the likeliest of the categories that have examples.
///
/// They are fitted on runs that hold whole categories out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gate {
    /// The constant term.
    pub bias: f32,
    /// The listing's similarity to the pick's examples, from 0 to 1.
    pub similarity: f32,
    /// The pick's plain log-probability.
    pub support: f32,
    /// The plain probability of the likeliest category that has no examples.
    pub rival: f32,
    /// The logarithm of the examples for each category that has any. Among many, some resemble any listing.
    pub density: f32,
    /// The log-odds that a category has examples, if most have.
    pub coverage: f32,
}

/// Both experts' scores for each category, which are minus infinity where no path may end.
#[derive(Clone, Copy)]
pub struct Experts<'a> {
    pub taught: &'a [f32],
    pub plain: &'a [f32],
}

impl Gate {
    /// The taught scores' weight, given the number of `examples` in each category. For the pick, `compare` gives the
    /// listing's similarity to its examples, and any further log-odds.
    pub fn weight(&self, experts: Experts<'_>, examples: &[u32], compare: impl FnOnce(usize) -> (f32, f32)) -> f32 {
        let Experts { taught, plain } = experts;
        let allowed = (0..plain.len()).filter(|&category| plain[category].is_finite());
        let (with, without): (Vec<_>, Vec<_>) = allowed.partition(|&category| examples[category] > 0);
        let Some(&pick) = with.iter().max_by(|&&a, &&b| taught[a].total_cmp(&taught[b])) else { return 0.0 };
        let Some(rival) = without.iter().map(|&category| plain[category]).reduce(f32::max) else { return 1.0 };

        let total = log_sum_exp(plain);
        let density = with.iter().map(|&category| examples[category] as f32).sum::<f32>() / with.len() as f32;
        let (similarity, further) = compare(pick);
        let log_odds = self.bias
            + self.similarity * similarity
            + self.support * (plain[pick] - total).max(LEAST_PROBABILITY.ln())
            + self.rival * (rival - total).exp()
            + self.density * density.min(MOST_DENSITY).ln()
            + self.coverage * (with.len() as f32 / without.len() as f32).ln().max(0.0)
            + further;
        (1.0 + (-log_odds).exp()).recip()
    }
}

impl Experts<'_> {
    /// Scores whose softmax is `weight` parts of the taught probabilities, and the rest of the plain ones.
    pub fn mixed(self, weight: f32) -> Vec<f32> {
        if weight == 1.0 {
            return self.taught.to_vec();
        }
        self.mixed_less(weight, [self.taught, self.plain].map(log_sum_exp))
    }

    /// The same for scores that are log-probabilities already.
    pub fn mixed_log_probabilities(self, weight: f32) -> Vec<f32> {
        self.mixed_less(weight, [0.0; 2])
    }

    fn mixed_less(self, weight: f32, [taught_total, plain_total]: [f32; 2]) -> Vec<f32> {
        let (to_taught, to_plain) = (weight.ln() - taught_total, (1.0 - weight).ln() - plain_total);
        let mix = |(taught, plain): (&f32, &f32)| {
            let (a, b) = (taught + to_taught, plain + to_plain);
            if a.min(b).is_finite() { a.max(b) + (-(a - b).abs()).exp().ln_1p() } else { a.max(b) }
        };
        self.taught.iter().zip(self.plain).map(mix).collect()
    }
}

fn log_sum_exp(scores: &[f32]) -> f32 {
    softmax(&mut scores.to_vec())
}
