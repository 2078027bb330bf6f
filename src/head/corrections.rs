//! What people have corrected. It needs no training: each listing is answered from the corrections nearest to it.
//!
//! This is kernel ridge regression of what the scores got wrong, so a correction that only confirms them moves little.

use super::gate::{Experts, Gate};
use crate::encoders::{Vector, dot};

const NEIGHBOURS: usize = 32;
const RIDGE: f32 = 0.15;
const LIFT: f32 = 8.5;
/// The cosine from which two listings are one.
const SAME: f32 = 0.98;
/// By how much the corrected listing's own category then leads all the others together.
const SAME_LEAD: f32 = 3.5;
/// The likeness from which a correction is evidence in itself.
const ALIKE: f32 = 0.4;
/// Its similarity is the likeness of the pick's nearest correction.
const GATE: Gate = Gate { bias: 3.5, similarity: 4.5, support: 0.0, rival: -3.0, density: -1.2, coverage: 2.0 };

/// A listing's whitened title vector and its photo's vector.
#[derive(Clone, PartialEq)]
pub(super) struct Look(pub [Option<Vector>; 2]);

impl Look {
    fn cosines(&self, other: &Self) -> [Option<f32>; 2] {
        [0, 1].map(|input| Some(dot(self.0[input].as_ref()?, other.0[input].as_ref()?)))
    }

    /// Photos all resemble one another more than titles do, so they have to be closer to count.
    fn likeness(&self, other: &Self) -> f32 {
        let [title, photo] = self.cosines(other).map(|cosine| cosine.unwrap_or(0.0));
        let inputs = |look: &Self| look.0.iter().flatten().count().max(1) as f32;
        (title.powi(2) + photo.powi(4)) / (inputs(self) * inputs(other)).sqrt()
    }

    fn is_same(&self, other: &Self) -> bool {
        let shared: Vec<_> = self.cosines(other).into_iter().flatten().collect();
        !shared.is_empty() && shared.iter().sum::<f32>() >= SAME * shared.len() as f32
    }
}

pub(super) struct Correction {
    pub look: Look,
    pub category: usize,
    /// The likeliest categories without any corrections, and their probabilities.
    pub guesses: Vec<(usize, f32)>,
}

#[derive(Default)]
pub(super) struct Corrections(Vec<Correction>);

impl Corrections {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Replaces an earlier correction of the same listing.
    pub fn add(&mut self, correction: Correction) {
        self.0.retain(|earlier| earlier.look != correction.look);
        self.0.push(correction);
    }

    /// Moves each path's score, and returns the categories that were given to listings much like this one.
    pub fn apply(&self, look: &Look, scores: &mut [f32]) -> Vec<usize> {
        // Of equals, the latest comes first.
        let mut near: Vec<_> = self.0.iter().rev().map(|it| (it, it.look.likeness(look))).collect();
        near.sort_by(|a, b| b.1.total_cmp(&a.1));
        near.truncate(NEIGHBOURS);
        let mut lifted = scores.to_vec();
        for ((correction, _), weight) in near.iter().zip(weights(&near)) {
            lifted[correction.category] += LIFT * weight;
            correction.guesses.iter().for_each(|&(guess, probability)| lifted[guess] -= LIFT * weight * probability);
        }

        let mut examples = vec![0; scores.len()];
        self.0.iter().for_each(|correction| examples[correction.category] += 1);
        let nearest_in = |category| near.iter().find(|(it, _)| it.category == category).map_or(0.0, |it| it.1);
        let experts = Experts { taught: &lifted, plain: scores };
        let weight = GATE.weight(experts, &examples, |pick| (nearest_in(pick), 0.0));
        scores.copy_from_slice(&experts.mixed(weight));

        let is_allowed = |it: &Correction| scores[it.category].is_finite();
        if let Some((same, _)) = near.iter().find(|(it, _)| it.look.is_same(look) && is_allowed(it)) {
            let own = std::mem::replace(&mut scores[same.category], f32::NEG_INFINITY);
            let rivals = super::names::softmax(&mut scores.to_vec());
            scores[same.category] = own.max(rivals + SAME_LEAD);
        }
        near.iter().filter(|(_, likeness)| *likeness >= ALIKE).map(|(correction, _)| correction.category).collect()
    }
}

/// Solves `(likenesses among the neighbours + RIDGE) · weights = likenesses to the listing`, by Gauss-Seidel steps.
fn weights(near: &[(&Correction, f32)]) -> Vec<f32> {
    let among: Vec<Vec<_>> =
        near.iter().map(|(a, _)| near.iter().map(|(b, _)| a.look.likeness(&b.look)).collect()).collect();
    let mut weights = vec![0.0; near.len()];
    for _ in 0..60 {
        for (row, (_, likeness)) in near.iter().enumerate() {
            weights[row] += (likeness - dot(&among[row], &weights) - RIDGE * weights[row]) / (among[row][row] + RIDGE);
        }
    }
    weights
}
