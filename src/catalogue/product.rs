//! What a catalogue says about one product.

use serde::Serialize;

/// A listing as its catalogue has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Product {
    /// Its first row, as a spreadsheet counts.
    pub row: usize,
    /// Cut to what the encoders read.
    pub title: Option<String>,
    /// A path or a URL.
    pub photo: Option<String>,
    /// The whole cell, unless it is a placeholder.
    pub category: Option<String>,
    /// Its cells of categories, or the items of a JSON list. A [`Labelling`](super::Labelling) reads them.
    #[serde(skip)]
    pub(super) parts: Vec<String>,
}

impl Product {
    /// The photo, if it is on the web.
    pub fn photo_url(&self) -> Option<&str> {
        self.photo.as_deref().filter(|photo| is_url(photo))
    }
}

pub fn is_url(photo: &str) -> bool {
    ["http://", "https://"]
        .iter()
        .any(|start| photo.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start)))
}
