//! Which categories each concept belongs in.

use super::concepts::Concepts;
use super::{Parts, SMALL_TREE, add, softmax};
use crate::Result;
use crate::encoders::{Encoder, Vector};
use crate::head::projection::Projection;
use crate::format::{Part, Weights};

/// How many categories a concept is linked to.
pub(super) const LINKS: usize = 8;
/// Holds back categories whose names are near many concepts.
const BALANCE: f32 = 0.8;
/// In a small tree, how far a concept's match rises towards that of its group or department.
const FAMILY: f32 = 0.5;
/// In a small tree, the match at which a concept is as likely to have no place.
const NO_PLACE: f32 = 2.5;
/// A category takes on the look of the concepts that are nearest to it, and of those that are linked to it.
const NEAREST: f32 = 0.5;
const LINKED: f32 = 0.7;
const LEAST_BREADTH: f32 = 0.3;

/// One encoder's vectors for a taxonomy's selectable categories, with what it knows of the concepts.
pub struct Reading {
    pub(super) encoder: Encoder,
    pub(super) names: Vec<Vector>,
    pub(super) whitened: Vec<Vector>,
    pub(super) concepts: Concepts,
    pub(super) centres: Vec<Vector>,
    /// Each concept's path and synonyms, which are closer to a category's name than its examples are.
    labels: Projection,
    /// For each concept, the further rows of `labels` that hold its group and its department.
    families: Vec<usize>,
    /// What is left of the part that held those.
    pub(super) rest: Weights,
}

impl Reading {
    /// `names` are what [`texts::combine`](super::texts::combine) gave.
    pub fn new(encoder: Encoder, names: Vec<Vector>, parts: Parts) -> Result<Self> {
        let (mut weights, mut rest) = (parts(Part::concepts(encoder))?, parts(Part::labels(encoder))?);
        let concepts = Concepts::load(weights.clone(), encoder)?;
        let families: Vec<_> = rest.take_words("families")?.into_iter().map(|row| row as usize).collect();
        let label_count = families.iter().max().map_or(0, |last| last + 1);
        Ok(Self {
            whitened: names.iter().map(|name| concepts.whitening.apply(name)).collect(),
            centres: weights.take_rows("centres", concepts.count, encoder.width())?,
            labels: Projection::take(&mut rest, "labels", label_count, encoder.width())?,
            families,
            encoder,
            names,
            concepts,
            rest,
        })
    }
}

pub(super) struct Links {
    /// For each concept, its categories and their probabilities. What they lack of one is for having no place.
    pub categories: Vec<Vec<(usize, f32)>>,
    /// For each category, how many concepts belong in it.
    pub breadth: Vec<f32>,
    /// For each category, the concepts whose look it takes on, and how much.
    blends: Vec<Vec<(usize, f32)>>,
}

impl Links {
    /// From one encoder's reading, or from small and large text's together.
    pub fn new(readings: &[&Reading]) -> Result<Self> {
        let (concepts, count) = (readings[0].concepts.count, readings[0].names.len());
        let is_small = count <= SMALL_TREE;
        // How much each reading's cosine counts, and how sharply a small tree's links may follow the match.
        let (factors, sharpness) = match (readings[0].encoder, readings.len()) {
            (Encoder::SmallText, 1) => ([12.5, 0.0], 1.25),
            (Encoder::SmallText, _) => ([3.75, 11.55], 1.75),
            _ => ([16.5, 0.0], 2.5),
        };
        let sharpness = if is_small { sharpness } else { 2.5 };
        let mut best_matches = vec![f32::MIN; concepts];
        let mut categories = vec![Vec::<(usize, f32)>::new(); concepts];
        let mut blends = Vec::with_capacity(count);
        for category in 0..count {
            let mut matches = Vec::new();
            for (reading, factor) in readings.iter().zip(factors) {
                let cosines = reading.labels.apply(&reading.whitened[category])?;
                matches.resize(cosines.len(), 0.0);
                add(&mut matches, factor, &cosines);
            }
            if is_small {
                for (index, &family) in readings[0].families.iter().enumerate() {
                    matches[index / 2] += FAMILY * (matches[family] - matches[index / 2]).max(0.0);
                }
            }
            matches.truncate(concepts);
            best_matches.iter_mut().zip(&matches).for_each(|(best, &score)| *best = best.max(score));
            let mut shares = matches.clone();
            let handicap = BALANCE * softmax(&mut shares);
            for (best, score) in categories.iter_mut().zip(matches.iter().map(|score| score - handicap)) {
                if best.len() < LINKS || score > best[LINKS - 1].1 {
                    best.truncate(LINKS - 1);
                    best.insert(best.partition_point(|(_, other)| *other >= score), (category, score));
                }
            }
            let total: f32 = shares.iter().map(|share| share * share).sum();
            let nearest = shares.iter().map(|share| NEAREST * share * share / total).enumerate();
            blends.push(Vec::from_iter(nearest.filter(|(_, weight)| *weight > 1e-3)));
        }

        let mut breadth = vec![LEAST_BREADTH; count];
        for best in &mut categories {
            let mut shares: Vec<_> = best.iter().map(|(_, score)| sharpness * score).collect();
            softmax(&mut shares);
            for ((category, score), share) in best.iter_mut().zip(shares) {
                *score = share;
                breadth[*category] += share;
            }
        }
        for (concept, best) in categories.iter().enumerate() {
            best.iter()
                .for_each(|&(category, share)| blends[category].push((concept, LINKED * share / breadth[category])));
        }
        if is_small {
            for (best, best_match) in categories.iter_mut().zip(best_matches) {
                best.iter_mut().for_each(|(_, share)| *share /= 1.0 + (2.5 * (NO_PLACE - best_match)).exp());
            }
        }
        Ok(Self { categories, breadth, blends })
    }

    /// Adds `factor` times a category's blend of these concepts' vectors to `vector`.
    pub fn blend_into(&self, vector: &mut [f32], category: usize, factor: f32, concepts: &[Vector]) {
        self.blends[category].iter().for_each(|&(concept, weight)| add(vector, factor * weight, &concepts[concept]));
    }
}
