//! A shop's category tree, and the layouts that it is read from.

#[cfg(feature = "formats")]
mod built_in;
#[cfg(feature = "formats")]
mod diff;
mod fields;
#[cfg(feature = "formats")]
pub mod import;
mod json;
mod labels;
mod path_list;
mod reading;
mod writing;

use std::collections::HashMap;
use std::sync::Arc;

#[cfg(feature = "formats")]
pub use diff::{Diff, Match};
#[cfg(feature = "formats")]
pub use import::Import;
pub use labels::Labels;

use crate::error::Unit;
use crate::{Error, ErrorCode, Result};

/// What stands between the names of a path.
pub const SEPARATOR: &str = " > ";

/// A node of the tree. Its parent is an index into the same [`Taxonomy`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Category {
    /// Unique within the tree. Where the file gives none, it is the path.
    pub id: String,
    /// May repeat, under other parents.
    pub name: String,
    /// Other names for it.
    pub synonyms: Vec<String>,
    /// Titles that belong in it.
    pub examples: Vec<String>,
    /// Whether a path may end here.
    pub selectable: bool,
    /// `None` at the top level.
    pub parent: Option<usize>,
    /// Whether it has no children.
    pub leaf: bool,
}

/// A ragged tree of categories, in depth-first order: each is followed at once by all that lies below it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Taxonomy {
    /// What the shop calls it.
    pub name: Option<String>,
    /// The shop's own version label.
    pub version: Option<String>,
    /// Shared, so that a model and its head can each hold the tree.
    categories: Arc<Vec<Category>>,
}

impl Taxonomy {
    /// The largest file that is read.
    pub const MAX_BYTES: usize = 64 << 20;
    /// The most categories in a tree.
    pub const MAX_CATEGORIES: usize = 200_000;
    /// The most names in a path.
    pub const MAX_DEPTH: usize = 32;
    /// The most characters in all the names of a path.
    pub const MAX_PATH_LENGTH: usize = 1000;
    /// The name that Google's text files give its tree.
    pub const GOOGLE: &str = "Google Product Taxonomy";

    /// The tree that paths spell out, each given with its row for errors. Every one of them is selectable.
    pub fn from_paths<'a>(paths: impl IntoIterator<Item = (&'a str, usize)>) -> Result<Self> {
        let paths = paths.into_iter().map(|(path, row)| (path_list::steps("", path), row));
        path_list::build(paths, Unit::Row).and_then(Self::checked)
    }

    /// Lets paths end at a category, as they may where training rows do.
    pub fn make_selectable(&mut self, category: usize) {
        Arc::make_mut(&mut self.categories)[category].selectable = true;
    }

    /// Reads the JSON that [`Self::to_json`] wrote.
    pub(crate) fn from_json(json: &str) -> Result<Self> {
        json::parse(json).and_then(json::read_own).and_then(Self::checked)
    }

    /// The same tree, less its example titles.
    pub(crate) fn without_examples(&self) -> Self {
        let mut bare = self.clone();
        Arc::make_mut(&mut bare.categories).iter_mut().for_each(|category| category.examples.clear());
        bare
    }

    /// The JSON layout, on one line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a tree of strings is always JSON")
    }

    /// Every category, parents before their children.
    pub fn categories(&self) -> &[Category] {
        &self.categories
    }

    /// Every category's name.
    pub fn names(&self) -> Vec<&str> {
        self.categories.iter().map(|category| category.name.as_str()).collect()
    }

    /// The categories at which a path may end.
    pub fn selectable(&self) -> Vec<usize> {
        (0..self.categories.len()).filter(|&category| self.categories[category].selectable).collect()
    }

    /// A category, then its parent, and so on up to the top level.
    pub fn lineage(&self, category: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(category), |&category| self.categories[category].parent)
    }

    /// The categories from the top level down to this one.
    pub fn path(&self, category: usize) -> Vec<usize> {
        let mut path: Vec<_> = self.lineage(category).collect();
        path.reverse();
        path
    }

    /// The names along [`Self::path`].
    pub fn path_names(&self, category: usize) -> Vec<&str> {
        self.path(category).into_iter().map(|step| self.categories[step].name.as_str()).collect()
    }

    /// The path as people write it: `Men > Shoes`.
    pub fn path_text(&self, category: usize) -> String {
        self.path_names(category).join(SEPARATOR)
    }

    /// Whether a category lies off the path of each of a row's `labels`. A label that stops higher up, or goes on
    /// further down, is not wrong.
    pub fn contradicts(&self, category: usize, labels: &[usize]) -> bool {
        let is_below = |lower, upper| self.lineage(lower).any(|above| above == upper);
        !labels.is_empty() && labels.iter().all(|&label| !is_below(label, category) && !is_below(category, label))
    }

    /// A category and all that lies below it.
    pub fn subtree(&self, category: usize) -> std::ops::Range<usize> {
        let below = self.categories[category + 1..].iter().take_while(|other| other.parent >= Some(category));
        category..category + 1 + below.count()
    }

    /// The number of names in the longest path.
    pub fn depth(&self) -> usize {
        (0..self.categories.len()).map(|category| self.lineage(category).count()).max().unwrap_or(0)
    }

    /// Appends a category, and returns its index. Readers call this in depth-first order.
    fn push(&mut self, mut category: Category) -> Result<usize> {
        let index = self.categories.len();
        if index == Self::MAX_CATEGORIES {
            return Err(too_many());
        }
        if category.parent.is_some_and(|parent| self.lineage(parent).count() == Self::MAX_DEPTH) {
            return Err(too_deep());
        }
        category.name = crate::text::single_spaced(&category.name);
        if category.name.is_empty() {
            return Err(bad("a category has an empty name"));
        }
        let above = category.parent.into_iter().flat_map(|parent| self.lineage(parent)).map(|at| &self.categories[at]);
        if above.chain([&category]).map(|step| step.name.chars().count()).sum::<usize>() > Self::MAX_PATH_LENGTH {
            return Err(bad(format!("a path is longer than {} characters", Self::MAX_PATH_LENGTH)));
        }
        if let Some(parent) = category.parent {
            Arc::make_mut(&mut self.categories)[parent].leaf = false;
        }
        Arc::make_mut(&mut self.categories).push(Category { leaf: true, ..category });
        if self.categories[index].id.is_empty() {
            Arc::make_mut(&mut self.categories)[index].id = self.path_text(index);
        }
        Ok(index)
    }

    /// Settles where paths may end, and refuses a tree that cannot be used.
    fn checked(mut self) -> Result<Self> {
        for category in Arc::make_mut(&mut self.categories) {
            category.selectable = (category.selectable || category.leaf) && !is_placeholder(&category.name);
        }
        if !self.categories.iter().any(|category| category.selectable) {
            return Err(bad("there are no categories; list at least one"));
        }
        let mut seen = HashMap::new();
        for (index, category) in self.categories.iter().enumerate() {
            if let Some(first) = seen.insert(&category.id, index) {
                let (id, first, second) = (&category.id, self.path_text(first), self.path_text(index));
                return Err(bad(format!("\"{first}\" and \"{second}\" both have the id \"{id}\"; give each its own")));
            }
        }
        Ok(self)
    }
}

/// The names that stand for having no category, in any letter case. No path ends at one, though it may pass through.
pub(crate) const PLACEHOLDER_NAMES: [&str; 2] = ["uncategorized", "uncategorised"];

/// Whether a name is one of [`PLACEHOLDER_NAMES`].
pub(crate) fn is_placeholder(name: &str) -> bool {
    PLACEHOLDER_NAMES.iter().any(|placeholder| name.eq_ignore_ascii_case(placeholder))
}

/// A column of numeric ids that has blank cells is often saved with `12.0` for 12.
fn whole(id: &str) -> &str {
    id.strip_suffix(".0").filter(|digits| digits.parse::<i64>().is_ok()).unwrap_or(id)
}

fn bad(cause: impl std::fmt::Display) -> Error {
    ErrorCode::BadTaxonomy.because(cause)
}

fn too_many() -> Error {
    bad(format!("there are more than {} categories", Taxonomy::MAX_CATEGORIES))
}

fn too_deep() -> Error {
    bad(format!("a path is more than {} levels deep", Taxonomy::MAX_DEPTH))
}
