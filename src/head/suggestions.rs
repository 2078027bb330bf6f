//! From a distribution over paths to the few that are shown.

use super::ttc::Distribution;
use crate::{Step, Suggestion, Taxonomy};

/// The `top` likeliest of `endings`. Of equals, the one that the taxonomy lists first wins.
pub fn best(taxonomy: &Taxonomy, distribution: &Distribution, endings: &[usize], top: usize) -> Vec<Suggestion> {
    let order = |a: &usize, b: &usize| distribution.ending[*b].total_cmp(&distribution.ending[*a]).then(a.cmp(b));
    let mut best = endings.to_vec();
    if top < best.len() {
        best.select_nth_unstable_by(top, order);
        best.truncate(top);
    }
    best.sort_unstable_by(order);
    best.into_iter().map(|last| suggestion(taxonomy, distribution, last, distribution.ending[last])).collect()
}

/// The deepest path whose probability reaches `threshold`, unless none of `endings` lies outside it to be its rival.
pub fn confident(
    taxonomy: &Taxonomy,
    distribution: &Distribution,
    endings: &[usize],
    threshold: f32,
) -> Option<Suggestion> {
    let deepest = distribution.through.iter().rposition(|&probability| probability >= threshold)?;
    let subtree = taxonomy.subtree(deepest);
    let has_rivals = endings.iter().any(|category| !subtree.contains(category));
    has_rivals.then(|| suggestion(taxonomy, distribution, deepest, distribution.through[deepest]))
}

fn suggestion(taxonomy: &Taxonomy, distribution: &Distribution, last: usize, probability: f32) -> Suggestion {
    let categories = taxonomy.categories();
    let step = |category: usize| Step {
        category,
        id: categories[category].id.clone(),
        name: categories[category].name.clone(),
        probability: distribution.through[category],
    };
    Suggestion {
        id: categories[last].id.clone(),
        probability,
        path: taxonomy.path(last).into_iter().map(step).collect(),
    }
}
