//! The taxonomy-based transitional classifier, with a bottom-up pass.

use crate::taxonomy::Taxonomy;

/// Where a listing's probability went.
#[derive(Clone, Debug)]
pub struct Distribution {
    /// For each category, the probability that the path passes through it or ends there.
    pub through: Vec<f32>,
    /// For each category, the probability that the path ends there.
    pub ending: Vec<f32>,
}

/// A softmax over whole paths, in two passes over the nodes.
///
/// A path scores the `logits` of all its nodes, plus the `endings` score of its last one. That is minus infinity
/// where a path may not end, and must be finite somewhere.
///
/// It equals the transitional passes (evidence up, then each parent's probability down among its children), and takes
/// one exponential for each category where they take three. Logits flow down, and probabilities up.
pub fn distribution(taxonomy: &Taxonomy, logits: &[f32], endings: &[f32]) -> Distribution {
    let mut ending = totals(taxonomy, logits, endings);
    let highest = ending.iter().fold(f32::MIN, |highest, &score| if score > highest { score } else { highest });
    ending.iter_mut().for_each(|score| *score = (*score - highest).exp());

    let (mut through, mut total) = (ending.clone(), 0.0);
    for (category, node) in taxonomy.categories().iter().enumerate().rev() {
        let share = through[category];
        *node.parent.map_or(&mut total, |parent| &mut through[parent]) += share;
    }
    through.iter_mut().chain(&mut ending).for_each(|share| *share /= total);
    Distribution { through, ending }
}

/// For each category, the score of the path that ends there.
pub fn totals(taxonomy: &Taxonomy, logits: &[f32], endings: &[f32]) -> Vec<f32> {
    let mut along = logits.to_vec();
    for (category, node) in taxonomy.categories().iter().enumerate() {
        along[category] += node.parent.map_or(0.0, |parent| along[parent]);
    }
    along.iter().zip(endings).map(|(along, ending)| along + ending).collect()
}
