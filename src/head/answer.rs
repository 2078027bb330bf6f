//! What a listing is answered with.

use serde::Serialize;

use super::ttc::Distribution;
use crate::taxonomy::{SEPARATOR, Taxonomy};

/// The best paths for a listing.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    /// Best first, and never empty.
    pub suggestions: Vec<Suggestion>,
    /// The deepest path that is right about 90% of the time. It may stop at a parent.
    pub confident: Option<Suggestion>,
    /// What the answer rests on.
    pub used: Vec<Input>,
    /// Why something that was given is not used.
    pub warnings: Vec<String>,
}

/// One of the things that a listing has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Input {
    /// Its title.
    Title,
    /// Its photo.
    Photo,
}

/// A path of the taxonomy.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Suggestion {
    /// That of the path's last category.
    pub id: String,
    /// That this path is the listing's.
    pub probability: f32,
    /// From the top level down.
    pub path: Vec<Step>,
}

/// A category along a path.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Step {
    /// Its index in [`Taxonomy::categories`].
    #[serde(skip)]
    pub category: usize,
    /// Its id.
    pub id: String,
    /// Its name.
    pub name: String,
    /// That the listing belongs in it or below it.
    pub probability: f32,
}

impl Suggestion {
    pub(super) fn new(taxonomy: &Taxonomy, distribution: &Distribution, last: usize, probability: f32) -> Self {
        let categories = taxonomy.categories();
        let step = |category: usize| Step {
            category,
            id: categories[category].id.clone(),
            name: categories[category].name.clone(),
            probability: distribution.through[category],
        };
        Self { id: categories[last].id.clone(), probability, path: taxonomy.path(last).into_iter().map(step).collect() }
    }

    /// The index of the path's last category.
    pub fn category(&self) -> usize {
        self.path[self.path.len() - 1].category
    }

    /// The path as people write it: `Men > Shoes`.
    pub fn path_text(&self) -> String {
        self.path.iter().map(|step| step.name.as_str()).collect::<Vec<_>>().join(SEPARATOR)
    }
}

/// The `top` likeliest of `endings`. Of equals, the one that the taxonomy lists first wins.
pub(super) fn best(taxonomy: &Taxonomy, distribution: &Distribution, endings: &[usize], top: usize) -> Vec<Suggestion> {
    let order = |a: &usize, b: &usize| distribution.ending[*b].total_cmp(&distribution.ending[*a]).then(a.cmp(b));
    let mut best = endings.to_vec();
    if top < best.len() {
        best.select_nth_unstable_by(top, order);
        best.truncate(top);
    }
    best.sort_unstable_by(order);
    best.into_iter().map(|last| Suggestion::new(taxonomy, distribution, last, distribution.ending[last])).collect()
}
