//! `manifest.json`: which files make up each part of a model.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::encoders::Encoder;
use crate::language::Scripts;
use crate::{ErrorCode, Result};

/// Which encoders read a listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// Small text and photo: a small download, for English titles.
    Compact,
    /// Adds large text: more accurate, and reads other Latin-script languages.
    Best,
}

impl Quality {
    /// The encoder whose vector of a title is compared with the names. Beside large text, small text adds nothing there.
    pub fn name_encoder(self) -> Encoder {
        if self == Self::Compact { Encoder::SmallText } else { Encoder::LargeText }
    }

    /// The encoders that read a title.
    pub fn title_encoders(self) -> &'static [Encoder] {
        match self {
            Self::Compact => &[Encoder::SmallText],
            Self::Best => &[Encoder::SmallText, Encoder::LargeText],
        }
    }
}

/// A piece of a model that is loaded on its own, when it is first needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    /// The words of the categories' texts.
    Words,
    /// The words of the concepts' texts.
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
    Head,
}

impl Part {
    /// What titles that this encoder has read are compared with.
    pub fn for_titles(encoder: Encoder) -> [Self; 4] {
        [Self::Words, Self::ConceptWords, Self::concepts(encoder), Self::title_names(encoder)]
    }

    pub(crate) fn concepts(encoder: Encoder) -> Self {
        if encoder == Encoder::SmallText { Self::SmallTextConcepts } else { Self::LargeTextConcepts }
    }

    pub(crate) fn labels(encoder: Encoder) -> Self {
        if encoder == Encoder::SmallText { Self::SmallTextLabels } else { Self::LargeTextLabels }
    }

    pub(crate) fn title_names(encoder: Encoder) -> Self {
        if encoder == Encoder::SmallText { Self::SmallTextNames } else { Self::LargeTextNames }
    }
}

/// A file in a model's folder, named by the hash of its content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
pub struct Manifest {
    format: u64,
    /// Which encoders read a listing.
    pub quality: Quality,
    /// Whether it is only a head, trained on vectors from a backbone of the user's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub own_features: bool,
    /// The scripts that its large text reads, beside Latin.
    #[serde(default, skip_serializing_if = "Scripts::is_empty")]
    pub scripts: Scripts,
    /// The files of each part.
    pub parts: BTreeMap<Part, Vec<ModelFile>>,
}

impl Manifest {
    /// Its name in a model's folder.
    pub const FILE_NAME: &str = "manifest.json";
    const FORMAT: u64 = 2;

    /// A manifest in the current format, with no parts yet.
    pub fn new(quality: Quality, own_features: bool) -> Self {
        Self { format: Self::FORMAT, quality, own_features, scripts: Scripts::new(), parts: BTreeMap::new() }
    }

    /// Reads a manifest. A later format gets an error of its own, whatever else has changed in it.
    pub fn parse(json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }
        let damaged = |cause: &dyn std::fmt::Display| {
            ErrorCode::BadModel
                .because(format!("not an aislewise manifest ({cause}); use a folder that `aislewise build` wrote"))
        };
        let Version { format } = serde_json::from_slice(json).map_err(|cause| damaged(&cause))?;
        if format > Self::FORMAT {
            return Err(ErrorCode::NewerModel.because(format!(
                "the model has format {format}, and this aislewise reads up to format {}; upgrade aislewise",
                Self::FORMAT
            )));
        }
        let manifest: Self = serde_json::from_slice(json).map_err(|cause| damaged(&cause))?;
        // A name must not lead out of the folder.
        if let Some(file) = manifest.files().find(|file| !ModelFile::is_name(&file.name)) {
            return Err(damaged(&format!("\"{}\" is not a content hash", file.name)));
        }
        if let Some(part) = manifest.parts_needed().into_iter().find(|part| !manifest.parts.contains_key(part)) {
            return Err(damaged(&format!("it lists no files for {part:?}")));
        }
        Ok(manifest)
    }

    /// The files of all parts.
    pub fn files(&self) -> impl Iterator<Item = &ModelFile> {
        self.parts.values().flatten()
    }

    /// The parts that this model cannot do without.
    pub fn parts_needed(&self) -> Vec<Part> {
        if self.own_features {
            return vec![Part::Taxonomy, Part::Head];
        }
        let encoders = self.quality.title_encoders().iter().chain(&[Encoder::Photo]).map(|encoder| encoder.weights());
        let names = Part::for_titles(self.quality.name_encoder());
        [Part::Taxonomy, Part::PhotoNames].into_iter().chain(names).chain(encoders).collect()
    }
}
