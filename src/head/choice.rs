//! Which paths a caller wants.

use serde::Deserialize;

use super::Head;
use crate::taxonomy::Labels;
use crate::{ErrorCode, Result};

/// Which paths to suggest.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    /// How many paths to give, at least one. The default is 3.
    pub top: usize,
    /// The id or path of the category to stay inside.
    #[cfg_attr(test, ts(optional))]
    pub within: Option<String>,
    /// Only paths that end at a category with no children.
    pub leaves_only: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { top: 3, within: None, leaves_only: false }
    }
}

/// [`Options`], checked against a taxonomy.
#[derive(Clone, Debug)]
pub struct Choice {
    pub(super) top: usize,
    /// Where paths may end, in order. Never empty.
    pub(super) endings: Vec<usize>,
}

impl Head {
    /// Checks options, so that bad ones fail before anything is encoded.
    pub fn choice(&self, options: &Options) -> Result<Choice> {
        let bad = |cause: String| ErrorCode::BadOption.because(cause);
        if options.top == 0 {
            return Err(bad("top must be 1 or more".into()));
        }
        let categories = self.taxonomy.categories();
        let range = match &options.within {
            None => 0..categories.len(),
            Some(label) => self.taxonomy.subtree(self.find(label).map_err(|error| error.context("within"))?),
        };
        let allowed = |&index: &usize| categories[index].selectable && (categories[index].leaf || !options.leaves_only);
        let endings: Vec<_> = range.filter(allowed).collect();
        if endings.is_empty() {
            return Err(bad("the options leave no category to choose".into()));
        }
        Ok(Choice { top: options.top, endings })
    }

    /// The category with this id or path.
    pub(super) fn find(&self, label: &str) -> Result<usize> {
        // Indexing every path would take longer than answering.
        let by_id = self.taxonomy.categories().iter().position(|category| category.id == label);
        by_id
            .map_or_else(|| Labels::new(&self.taxonomy).find(label), Ok)
            .map_err(|cause| ErrorCode::BadOption.because(cause))
    }
}
