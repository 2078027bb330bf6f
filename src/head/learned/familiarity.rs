//! What a trained head keeps of its rows, to tell whether a listing is like them.

use crate::encoders::{Encoder, Vector, add, dot, unit};
use crate::format::{Weights, unusable};
use crate::head::gate::Experts;
use crate::head::parameters::TrainingParameters;
use crate::head::{Channel, Evidence, Projection};
use crate::listing::Modality;
use crate::{Input, Result};

/// A cosine over hundreds of values averages their noise away.
const BITS: f32 = 3.0;
/// Added to the share of a title's grams that are new, so that a title with none has finite odds.
const LEAST_NOVELTY: f32 = 0.03;
/// The vectors that are compared: the first that both the listing and the rows have.
const COMPARED: [(Input, Encoder); 2] = [(Input::Title, Encoder::BASIC_TEXT), (Input::Photo, Encoder::Photo)];

/// How many rows each category had, and what they looked like.
#[derive(Clone, Debug)]
pub struct Familiarity {
    rows: Vec<u32>,
    centroids: Vec<Centroids>,
}

/// The direction of the mean of each category's rows, in one channel.
#[derive(Clone, Debug)]
struct Centroids {
    input: Input,
    encoder: Encoder,
    /// Empty for a category with no rows.
    vectors: Vec<Vector>,
}

impl Familiarity {
    /// From listings and their labels, which are below `categories`.
    pub fn new<'a>(labelled: impl Iterator<Item = (&'a Evidence, usize)> + Clone, categories: usize) -> Self {
        let mut rows = vec![0; categories];
        labelled.clone().for_each(|(_, label)| rows[label] += 1);
        let centroids_of = |(input, encoder): (Input, Encoder)| {
            let of_row = |(evidence, label): (&'a Evidence, _)| {
                Some((evidence.vector(Channel::Encoded(input, encoder))?, label))
            };
            let mut vectors = labelled.clone().filter_map(of_row).peekable();
            vectors.peek()?;
            let mut sums =
                Vec::from_iter(rows.iter().map(|&count| vec![0.0; if count > 0 { encoder.width() } else { 0 }]));
            vectors.for_each(|(vector, label)| add(&mut sums[label], 1.0, vector));
            Some(Centroids { input, encoder, vectors: sums.into_iter().map(unit).collect() })
        };
        Self { centroids: COMPARED.into_iter().filter_map(centroids_of).collect(), rows }
    }

    /// The trained scores' weight for a listing. `known_grams` gives the share of its title's grams that a category's
    /// rows had.
    pub(super) fn weight(
        &self,
        parameters: &TrainingParameters,
        evidence: &Evidence,
        experts: Experts<'_>,
        known_grams: impl Fn(usize) -> f32,
    ) -> f32 {
        let shared =
            self.centroids.iter().find_map(|it| Some((it, evidence.vector(Channel::Encoded(it.input, it.encoder))?)));
        // An early answer's title has no vector, but its grams can be compared.
        let has_text = || self.centroids.iter().any(|it| evidence.text(it.input).is_some());
        let by_text = shared.map_or_else(has_text, |(centroids, _)| centroids.input.modality() == Modality::Text);
        let gate = if by_text { parameters.text_gate } else { parameters.photo_gate };
        gate.weight(experts, &self.rows, |pick| {
            let similarity = shared.map_or(0.0, |(centroids, vector)| dot(vector, &centroids.vectors[pick]));
            let log_novelty = if by_text { (1.0 - known_grams(pick) + LEAST_NOVELTY).ln() } else { 0.0 };
            (similarity, parameters.novelty * log_novelty)
        })
    }

    /// The same for another tree, given the category here that each of its own continues.
    pub fn renumbered(&self, continued: &[Option<usize>]) -> Self {
        fn pick<T: Clone + Default>(values: &[T], continued: &[Option<usize>]) -> Vec<T> {
            continued.iter().map(|old| old.map(|old| values[old].clone()).unwrap_or_default()).collect()
        }
        let centroids = self.centroids.iter().map(|it| Centroids { vectors: pick(&it.vectors, continued), ..*it });
        Self { rows: pick(&self.rows, continued), centroids: centroids.collect() }
    }

    pub(super) fn put(&self, weights: &mut Weights) {
        // With no rows left there is no table to store, and nothing that it could be asked.
        let stored = self.centroids.iter().filter(|_| self.rows.iter().any(|&count| count > 0));
        let channels = Vec::from_iter(stored.clone().map(|it| (it.input, it.encoder)));
        weights.put_text("familiarity", serde_json::to_string(&channels).expect("names are always JSON"));
        weights.put_numbers("rows", &self.rows);
        for (index, Centroids { encoder, vectors, .. }) in stored.enumerate() {
            let filled = vectors.iter().filter(|vector| !vector.is_empty()).map(Vec::as_slice);
            Projection::put(weights, &format!("centroids.{index}"), filled, encoder.width(), BITS);
        }
    }

    /// `None` for a head that always counts in full: one of format 1, or one for the user's own features.
    pub(super) fn take(weights: &mut Weights, categories: usize) -> Result<Option<Self>> {
        let Ok(json) = weights.take_text("familiarity") else { return Ok(None) };
        let channels: Vec<(Input, Encoder)> = serde_json::from_str(&json).map_err(|_| unusable("familiarity"))?;
        let rows = weights.take_numbers("rows")?;
        if rows.len() != categories {
            return Err(unusable("rows"));
        }
        let take_centroids = |(index, (input, encoder)): (usize, (Input, Encoder))| {
            let count = rows.iter().filter(|&&count| count > 0).count();
            let mut stored = weights.take_rows(&format!("centroids.{index}"), count, encoder.width())?.into_iter();
            let of_category = |&count: &u32| if count > 0 { stored.next().unwrap_or_default() } else { Vec::new() };
            Ok(Centroids { input, encoder, vectors: rows.iter().map(of_category).collect() })
        };
        let centroids = channels.into_iter().enumerate().map(take_centroids).collect::<Result<_>>()?;
        Ok(Some(Self { rows, centroids }))
    }
}
