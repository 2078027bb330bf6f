//! What people have corrected. It needs no training: each listing is answered from the corrections nearest to it.
//!
//! This is kernel ridge regression of what the scores got wrong, so a correction that only confirms them moves little.

use super::gate::Experts;
use super::parameters::CorrectionParameters;
use super::softmax;
use crate::Input;
use crate::encoders::{Vector, dot};
use crate::listing::Modality;

/// Gauss-Seidel passes, which are plenty for a few dozen neighbours.
const SOLVER_PASSES: usize = 60;

/// A vector for each of a listing's inputs: whitened for a text, and as it is for a photo.
#[derive(Clone)]
pub(super) struct Embedding(pub Vec<(Input, Vector)>);

impl Embedding {
    /// For each input that both have.
    fn cosines(&self, other: &Self) -> impl Iterator<Item = (Input, f32)> {
        let theirs = |input| other.0.iter().find(|(other, _)| *other == input).map(|(_, vector)| vector);
        self.0.iter().filter_map(move |(input, vector)| Some((*input, dot(vector, theirs(*input)?))))
    }

    /// The kernel. Photos all resemble one another more than texts do, so they have to be closer to count.
    fn similarity(&self, other: &Self) -> f32 {
        let sharpened = |(input, cosine): (Input, f32)| match input.modality() {
            Modality::Text => cosine.powi(2),
            Modality::Image => cosine.powi(4),
        };
        self.cosines(other).map(sharpened).sum::<f32>() / ((self.0.len() * other.0.len()).max(1) as f32).sqrt()
    }

    /// Zero if they share no input.
    fn mean_cosine(&self, other: &Self) -> f32 {
        self.cosines(other).map(|(_, cosine)| cosine).sum::<f32>() / self.cosines(other).count().max(1) as f32
    }
}

/// A correction, as the head applies it.
#[derive(Clone)]
pub struct Lesson {
    pub(super) embedding: Embedding,
    pub(super) category: usize,
    /// The likeliest categories without any corrections, and their probabilities.
    pub(super) guesses: Vec<(usize, f32)>,
}

/// Moves each path's score by the `lessons`, which are in the order in which they were given. Returns the categories
/// that were given to listings much like this one.
pub(super) fn apply(
    lessons: &[&Lesson],
    embedding: &Embedding,
    parameters: &CorrectionParameters,
    scores: &mut [f32],
) -> Vec<usize> {
    let &CorrectionParameters { neighbours, ridge, lift, same, same_lead, alike, gate } = parameters;
    // Of equals, the latest comes first.
    let mut near: Vec<_> = lessons.iter().rev().map(|&it| (it, it.embedding.similarity(embedding))).collect();
    near.sort_by(|a, b| b.1.total_cmp(&a.1));
    near.truncate(neighbours);
    let mut lifted = scores.to_vec();
    for ((lesson, _), weight) in near.iter().zip(ridge_weights(&near, ridge)) {
        lifted[lesson.category] += lift * weight;
        lesson.guesses.iter().for_each(|&(guess, probability)| lifted[guess] -= lift * weight * probability);
    }

    let mut examples = vec![0; scores.len()];
    lessons.iter().for_each(|lesson| examples[lesson.category] += 1);
    let nearest_in = |category| near.iter().find(|(it, _)| it.category == category).map_or(0.0, |it| it.1);
    let experts = Experts { taught: &lifted, plain: scores };
    let weight = gate.weight(experts, &examples, |pick| (nearest_in(pick), 0.0));
    scores.copy_from_slice(&experts.mixed(weight));

    let is_this_listings = |it: &Lesson| it.embedding.mean_cosine(embedding) >= same && scores[it.category].is_finite();
    if let Some((own, _)) = near.iter().find(|(it, _)| is_this_listings(it)) {
        let score = std::mem::replace(&mut scores[own.category], f32::NEG_INFINITY);
        let rivals = softmax(&mut scores.to_vec());
        scores[own.category] = score.max(rivals + same_lead);
    }
    near.iter().filter(|(_, similarity)| *similarity >= alike).map(|(lesson, _)| lesson.category).collect()
}

/// Solves `(similarities among the neighbours + ridge) · weights = similarities to the listing`.
fn ridge_weights(near: &[(&Lesson, f32)], ridge: f32) -> Vec<f32> {
    let among: Vec<Vec<_>> =
        near.iter().map(|(a, _)| near.iter().map(|(b, _)| a.embedding.similarity(&b.embedding)).collect()).collect();
    let mut weights = vec![0.0; near.len()];
    for _ in 0..SOLVER_PASSES {
        for (row, (_, similarity)) in near.iter().enumerate() {
            weights[row] +=
                (similarity - dot(&among[row], &weights) - ridge * weights[row]) / (among[row][row] + ridge);
        }
    }
    weights
}
