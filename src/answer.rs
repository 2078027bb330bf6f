//! What comes out: the paths that a listing is answered with.

use serde::Serialize;

use crate::Input;
use crate::taxonomy::SEPARATOR;

/// The best paths for a listing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Answer {
    /// Best first, and never empty.
    pub suggestions: Vec<Suggestion>,
    /// The deepest path that is right about 90% of the time. It may stop at a parent.
    pub confident: Option<Suggestion>,
    /// What the answer rests on.
    pub used: Vec<Input>,
    /// Why something that was given is not used.
    pub warnings: Vec<String>,
    /// Whether it goes by a title's words alone, because the encoders have not arrived yet. It is then never confident.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub early: bool,
}

/// A path of the taxonomy.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Step {
    /// Its index in [`Taxonomy::categories`](crate::Taxonomy::categories).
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
    /// The index of the path's last category.
    pub fn category(&self) -> usize {
        self.path[self.path.len() - 1].category
    }

    /// The path as people write it: `Men > Shoes`.
    pub fn path_text(&self) -> String {
        self.path.iter().map(|step| step.name.as_str()).collect::<Vec<_>>().join(SEPARATOR)
    }
}
