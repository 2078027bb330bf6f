//! What a trained head keeps of its rows, to tell whether a listing is like them.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::encoders::{Encoder, Vector, dot, unit};
use crate::head::Evidence;
use crate::head::gate::{Experts, Gate};
use crate::head::projection::Projection;
use crate::format::{Weights, unusable};

/// A cosine over hundreds of values averages their noise away.
const BITS: f32 = 3.0;
/// Added to the share of a title's grams that are new, so that a title with none has finite odds.
const LEAST_NOVELTY: f32 = 0.03;
/// Whose vectors are compared: the first that both the listing and the rows have.
const ENCODERS: [Encoder; 2] = [Encoder::SmallText, Encoder::Photo];

/// The fitted numbers. A model stores them, so that its answers outlast a change to these.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Gates {
    title: Gate,
    photo: Gate,
    /// The weight of the logarithm of the share of a title's grams that the pick's rows lack.
    novelty: f32,
}

const GATES: Gates = Gates {
    title: Gate { bias: 0.0, similarity: 3.7, support: 0.25, rival: -2.5, density: -1.05, coverage: 2.0 },
    photo: Gate { bias: -1.9, similarity: 6.4, support: 0.5, rival: -1.3, density: -0.85, coverage: 2.0 },
    novelty: -2.1,
};

/// How many rows each category had, and what they looked like.
#[derive(Clone, Debug)]
pub struct Familiarity {
    gates: Gates,
    rows: Vec<u32>,
    /// For each encoder that read the rows, each category's centroid. It is empty for a category with no rows.
    centroids: Vec<(Encoder, Vec<Vector>)>,
}

#[derive(Serialize, Deserialize)]
struct Description {
    gates: Gates,
    encoders: Vec<Encoder>,
}

impl Familiarity {
    /// From listings and their labels, which are below `categories`.
    pub fn new<'a>(labelled: impl Iterator<Item = (&'a Evidence, usize)> + Clone, categories: usize) -> Self {
        let mut rows = vec![0; categories];
        labelled.clone().for_each(|(_, label)| rows[label] += 1);
        let centroids_of = |encoder: Encoder| {
            let mut vectors =
                labelled.clone().filter_map(|(it, label)| Some((it.vector(Some(encoder))?, label))).peekable();
            vectors.peek()?;
            let mut sums =
                Vec::from_iter(rows.iter().map(|&count| vec![0.0; if count > 0 { encoder.width() } else { 0 }]));
            vectors
                .for_each(|(vector, label)| sums[label].iter_mut().zip(vector).for_each(|(sum, value)| *sum += value));
            Some((encoder, sums.into_iter().map(unit).collect()))
        };
        Self { gates: GATES, centroids: ENCODERS.into_iter().filter_map(centroids_of).collect(), rows }
    }

    /// The trained scores' weight for a listing. `known_grams` gives the share of its title's grams that a category's
    /// rows had.
    pub(super) fn weight(&self, evidence: &Evidence, experts: Experts<'_>, known_grams: impl Fn(usize) -> f32) -> f32 {
        let shared =
            self.centroids.iter().find_map(|(encoder, all)| Some((*encoder, evidence.vector(Some(*encoder))?, all)));
        let by_title = shared.is_some_and(|(encoder, ..)| encoder != Encoder::Photo);
        let gate = if by_title { self.gates.title } else { self.gates.photo };
        gate.weight(experts, &self.rows, |pick| {
            let similarity = shared.map_or(0.0, |(_, vector, centroids)| dot(vector, &centroids[pick]));
            let log_novelty = if by_title { (1.0 - known_grams(pick) + LEAST_NOVELTY).ln() } else { 0.0 };
            (similarity, self.gates.novelty * log_novelty)
        })
    }

    /// The same for another tree, given the category here that each of its own continues.
    #[cfg(feature = "native")]
    pub(super) fn carried_over(&self, continued: &[Option<usize>]) -> Self {
        fn carried<T: Clone + Default>(values: &[T], continued: &[Option<usize>]) -> Vec<T> {
            continued.iter().map(|old| old.map(|old| values[old].clone()).unwrap_or_default()).collect()
        }
        let centroids = self.centroids.iter().map(|(encoder, all)| (*encoder, carried(all, continued))).collect();
        Self { gates: self.gates, rows: carried(&self.rows, continued), centroids }
    }

    pub(super) fn put(&self, weights: &mut Weights) {
        // With no rows left there is no table to store, and nothing that it could be asked.
        let stored = self.centroids.iter().filter(|_| self.rows.iter().any(|&count| count > 0));
        let description = Description { gates: self.gates, encoders: stored.clone().map(|it| it.0).collect() };
        weights.put_text("familiarity", serde_json::to_string(&description).expect("a description is always JSON"));
        weights.put_numbers("rows", &self.rows);
        for (index, (encoder, centroids)) in stored.enumerate() {
            let filled = centroids.iter().filter(|centroid| !centroid.is_empty()).map(Vec::as_slice);
            Projection::put(weights, &format!("centroids.{index}"), filled, encoder.width(), BITS);
        }
    }

    /// `None` for a head that always counts in full: one of format 1, or one for the user's own features.
    pub(super) fn take(weights: &mut Weights, categories: usize) -> Result<Option<Self>> {
        let Ok(json) = weights.take_text("familiarity") else { return Ok(None) };
        let Description { gates, encoders } = serde_json::from_str(&json).map_err(|_| unusable("familiarity"))?;
        let rows = Some(weights.take_numbers("rows")?)
            .filter(|rows| rows.len() == categories)
            .ok_or_else(|| unusable("rows"))?;
        let take_centroids = |(index, encoder): (usize, Encoder)| {
            let count = rows.iter().filter(|&&count| count > 0).count();
            let mut stored = weights.take_rows(&format!("centroids.{index}"), count, encoder.width())?.into_iter();
            let of_category = |&count: &u32| if count > 0 { stored.next().unwrap_or_default() } else { Vec::new() };
            Ok((encoder, rows.iter().map(of_category).collect()))
        };
        let centroids = encoders.into_iter().enumerate().map(take_centroids).collect::<Result<_>>()?;
        Ok(Some(Self { gates, rows, centroids }))
    }
}
