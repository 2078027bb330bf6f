//! The general marketplace tree that ships with aislewise.

use super::Taxonomy;

impl Taxonomy {
    /// The general marketplace tree that ships with aislewise.
    pub fn built_in() -> Self {
        Self::parse(include_bytes!("../../models/taxonomy.json"), "taxonomy.json").expect("the built-in tree is valid")
    }
}
