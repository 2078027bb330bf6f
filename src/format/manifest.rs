//! `manifest.json`: which files make up each part of a model.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::migrations;
use crate::script::Scripts;
use crate::{Error, ErrorCode, Result};

/// Which encoders read a listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// Small text and photo: a small download, for English titles.
    Compact,
    /// Adds large text: more accurate, and reads other Latin-script languages.
    Best,
}

/// A piece of a model that is loaded on its own, when it is first needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// The category tree.
    Taxonomy,
    /// The small text encoder.
    SmallText,
    /// The large text encoder.
    LargeText,
    /// The photo encoder.
    Photo,
    /// The word index of the categories' texts.
    Words,
    /// The word index of the concepts' texts.
    ConceptWords,
    /// Small text's vectors for the concepts.
    SmallTextConcepts,
    /// Large text's vectors for the concepts.
    LargeTextConcepts,
    /// What small text links concepts to categories by. Only a build needs it.
    SmallTextLabels,
    /// The same for large text.
    LargeTextLabels,
    /// The category vectors and links that titles are compared with at `compact`.
    SmallTextNames,
    /// The same at `best`.
    LargeTextNames,
    /// The category vectors that photos are compared with.
    PhotoNames,
    /// What training has learned. A model from names alone has none.
    #[serde(rename = "head")]
    Learned,
}

/// A file in a model's folder, named by the hash of its content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ModelFile {
    /// The first 128 bits of its BLAKE3 hash in hexadecimal, then `.bin`.
    pub name: String,
    /// Its size.
    pub bytes: usize,
}

impl ModelFile {
    /// The entry for a file with this content.
    pub fn of(content: &[u8]) -> Self {
        Self { name: format!("{}.bin", &blake3::hash(content).to_hex()[..32]), bytes: content.len() }
    }

    /// Whether a name has the form of [`Self::name`].
    pub fn is_name(name: &str) -> bool {
        name.strip_suffix(".bin").is_some_and(|hash| hash.len() == 32 && hash.bytes().all(|b| b.is_ascii_hexdigit()))
    }

    /// Whether a name is `.NAME.RANDOM`, which one of a model's files has for the moment before it is whole.
    pub fn is_draft_name(name: &str) -> bool {
        let parts = name.strip_prefix('.').and_then(|rest| rest.rsplit_once('.'));
        parts.is_some_and(|(name, random)| random.len() == 6 && (Self::is_name(name) || name == Manifest::FILE_NAME))
    }
}

/// What a model folder holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Manifest {
    /// The version of the folder's layout.
    pub format: u32,
    /// Which encoders read a listing.
    pub quality: Quality,
    /// Whether it is only a head, trained on vectors from a backbone of the user's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub own_features: bool,
    /// The scripts that its large text reads, beside Latin.
    #[serde(default, skip_serializing_if = "Scripts::is_empty")]
    pub scripts: Scripts,
    /// Its fitted numbers, which the head reads.
    #[cfg_attr(test, ts(type = "unknown"))]
    pub parameters: serde_json::Value,
    /// The files of each part.
    pub parts: BTreeMap<Part, Vec<ModelFile>>,
}

impl Manifest {
    /// Its name in a model's folder.
    pub const FILE_NAME: &str = "manifest.json";
    /// The format that this release writes.
    pub const FORMAT: u32 = 2;

    /// Reads a manifest of this format or an earlier one. A later one gets an error of its own, whatever has changed.
    pub fn parse(json: &[u8]) -> Result<Self> {
        let mut json: serde_json::Value = serde_json::from_slice(json).map_err(Self::damaged)?;
        let format = json["format"].as_u64().ok_or_else(|| Self::damaged("it states no format"))?;
        if format > u64::from(Self::FORMAT) {
            return Err(ErrorCode::NewerModel.because(format!(
                "the model has format {format}, and this aislewise reads up to format {}; upgrade aislewise",
                Self::FORMAT
            )));
        }
        migrations::migrate(&mut json, format);
        let manifest: Self = serde_json::from_value(json).map_err(Self::damaged)?;
        // A name must not lead out of the folder.
        if let Some(file) = manifest.files().find(|file| !ModelFile::is_name(&file.name)) {
            return Err(Self::damaged(format!("\"{}\" is not a content hash", file.name)));
        }
        Ok(manifest)
    }

    /// What [`Self::parse`] reads.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest is always JSON")
    }

    /// The files of all parts.
    pub fn files(&self) -> impl Iterator<Item = &ModelFile> {
        self.parts.values().flatten()
    }

    /// The error for a manifest that cannot be used.
    pub fn damaged(cause: impl std::fmt::Display) -> Error {
        ErrorCode::BadModel
            .because(format!("not an aislewise manifest ({cause}); use a folder that `aislewise build` wrote"))
    }
}
