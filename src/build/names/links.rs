//! Which categories each concept belongs in.

use super::NameVectors;
use crate::Result;
use crate::encoders::{Vector, add};
use crate::format::unusable;
use crate::head::names::{LINKS, Link};
use crate::head::parameters::{LinkParameters, ReaderWeights};
use crate::head::{Parameters, softmax};

/// A concept with less weight in a category's blend is left out of it.
const LEAST_BLEND: f32 = 1e-3;

pub struct Links {
    /// For each concept, its likeliest categories. What their shares lack of one is for having no place.
    pub of_concepts: Vec<Vec<Link>>,
    /// For each category, how many concepts belong in it.
    pub breadth: Vec<f32>,
    /// For each category, the concepts whose vectors it takes in, and how much.
    blends: Vec<Vec<(usize, f32)>>,
}

impl Links {
    /// From the names as one encoder has read them, or several.
    pub fn new(readers: &[NameVectors], parameters: &Parameters) -> Result<Self> {
        let (concepts, categories) = (readers[0].concepts.count, readers[0].names.len());
        let (is_small, parameters) = (categories <= parameters.names.small_tree, &parameters.build.links);
        let is_theirs = |it: &&ReaderWeights| it.weights.keys().copied().eq(readers.iter().map(|it| it.encoder));
        let reader_weights = parameters.readers.iter().find(is_theirs).ok_or_else(|| unusable("parameters"))?;

        // For each concept: its best match, and its leading categories with their matches after the handicap.
        let mut best_matches = vec![f32::MIN; concepts];
        let mut leaders = vec![Vec::<(usize, f32)>::new(); concepts];
        let mut blends = Vec::with_capacity(categories);
        for category in 0..categories {
            let family = is_small.then_some(parameters.family);
            let matches = matches_of(category, readers, reader_weights, family)?;
            best_matches.iter_mut().zip(&matches).for_each(|(best, &score)| *best = best.max(score));
            let mut shares = matches.clone();
            let handicap = parameters.balance * softmax(&mut shares);
            for (best, score) in leaders.iter_mut().zip(matches.iter().map(|score| score - handicap)) {
                if best.len() < LINKS || score > best[LINKS - 1].1 {
                    best.truncate(LINKS - 1);
                    best.insert(best.partition_point(|(_, other)| *other >= score), (category, score));
                }
            }
            let total: f32 = shares.iter().map(|share| share * share).sum();
            let nearest = shares.iter().map(|share| parameters.nearest * share * share / total).enumerate();
            blends.push(Vec::from_iter(nearest.filter(|(_, weight)| *weight > LEAST_BLEND)));
        }

        let sharpness = if is_small { reader_weights.small_tree_sharpness } else { parameters.sharpness };
        let of_concepts = leaders.iter().map(|leaders| links_to(leaders, sharpness)).collect();
        let mut links = Self { of_concepts, breadth: vec![parameters.least_breadth; categories], blends };
        links.of_concepts.iter().flatten().for_each(|link| links.breadth[link.category] += link.share);
        for (concept, own) in links.of_concepts.iter().enumerate() {
            for &Link { category, share } in own {
                links.blends[category].push((concept, parameters.linked * share / links.breadth[category]));
            }
        }
        if is_small {
            links.allow_for_no_place(&best_matches, parameters);
        }
        Ok(links)
    }

    /// Adds `factor` times a category's blend of these concepts' vectors to `vector`.
    pub fn blend_into(&self, vector: &mut [f32], category: usize, factor: f32, concepts: &[Vector]) {
        self.blends[category].iter().for_each(|&(concept, weight)| add(vector, factor * weight, &concepts[concept]));
    }

    /// Shrinks the links of concepts that match no category well.
    fn allow_for_no_place(&mut self, best_matches: &[f32], parameters: &LinkParameters) {
        for (links, best_match) in self.of_concepts.iter_mut().zip(best_matches) {
            let odds_of_no_place = (parameters.no_place_sharpness * (parameters.no_place - best_match)).exp();
            links.iter_mut().for_each(|link| link.share /= 1.0 + odds_of_no_place);
        }
    }
}

/// A category's match with each concept. With a `family` share, each rises that far towards its group's or department's.
fn matches_of(
    category: usize,
    readers: &[NameVectors],
    weights: &ReaderWeights,
    family: Option<f32>,
) -> Result<Vec<f32>> {
    let mut matches = Vec::new();
    for (reader, &weight) in readers.iter().zip(weights.weights.values()) {
        let cosines = reader.labels.apply(&reader.whitened[category])?;
        matches.resize(cosines.len(), 0.0);
        add(&mut matches, weight, &cosines);
    }
    if let Some(share) = family {
        for (concept, families) in readers[0].families.chunks(2).enumerate() {
            families.iter().for_each(|&row| matches[concept] += share * (matches[row] - matches[concept]).max(0.0));
        }
    }
    matches.truncate(readers[0].concepts.count);
    Ok(matches)
}

/// A softmax over one concept's leading categories.
fn links_to(leaders: &[(usize, f32)], sharpness: f32) -> Vec<Link> {
    let mut shares: Vec<_> = leaders.iter().map(|(_, score)| sharpness * score).collect();
    softmax(&mut shares);
    leaders.iter().zip(shares).map(|(&(category, _), share)| Link { category, share }).collect()
}
