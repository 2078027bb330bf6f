//! The part of a model that holds its tree.

use super::{Weights, unusable};
use crate::{Result, Taxonomy};

impl Weights {
    /// The examples stay behind: the names' parts hold what they say.
    pub fn of_taxonomy(taxonomy: &Taxonomy) -> Self {
        let mut weights = Self::default();
        weights.put_text("taxonomy", taxonomy.without_examples().to_json());
        weights
    }

    /// Undoes [`Self::of_taxonomy`].
    pub fn into_taxonomy(mut self) -> Result<Taxonomy> {
        Taxonomy::from_json(&self.take_text("taxonomy")?).map_err(|_| unusable("taxonomy"))
    }
}
