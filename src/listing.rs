//! What goes in: a listing, and the inputs that it is made of.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Error;

/// What a seller has entered so far.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// A blank one counts as none.
    pub title: Option<String>,
    /// The first eight count equally. One that cannot be read costs a warning, as long as there is something else.
    pub photos: Vec<Photo>,
    /// A vector from another backbone, for a model that was trained on such vectors. It replaces the other fields.
    pub features: Option<Vec<f32>>,
}

/// An image file.
#[derive(Clone, Debug)]
pub enum Photo {
    /// Where it is.
    File(PathBuf),
    /// Its content.
    Bytes(Vec<u8>),
    /// Why it could not be had.
    Missing(Error),
}

/// One of the things that a listing has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Input {
    /// Its title.
    Title,
    /// Its photos, taken together.
    Photo,
}

/// What an input is made of, which decides the encoders that can read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Modality {
    Text,
    Image,
}

impl Input {
    /// In the order in which answers list them. Stored models depend on it, so a new one goes last.
    pub(crate) const ALL: [Self; 2] = [Self::Title, Self::Photo];

    pub(crate) fn modality(self) -> Modality {
        match self {
            Self::Title => Modality::Text,
            Self::Photo => Modality::Image,
        }
    }
}

impl std::fmt::Display for Input {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl Listing {
    /// Each input that is text, as it was entered.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (Input, &str)> {
        [(Input::Title, &self.title)].into_iter().filter_map(|(input, text)| Some((input, text.as_deref()?)))
    }
}
