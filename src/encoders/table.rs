//! The table that describes each encoder. Code elsewhere asks for a property, and never for which encoder it has.

use serde::{Deserialize, Serialize};

use super::transformer::Config;
use crate::format::{Part, Quality};
use crate::listing::Modality;
use crate::ops::QuantizedMatrix;
use crate::pixels::Pixels;

/// A frozen model that turns a text or a photo into a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "EncoderName"))]
#[serde(rename_all = "snake_case")]
pub enum Encoder {
    /// MiniLM: English titles and names.
    SmallText,
    /// SigLIP 2's text tower: the names that photos are compared with, and titles in several languages.
    LargeText,
    /// SigLIP 2's vision tower.
    Photo,
}

/// A row of the table.
pub struct Traits {
    /// The part of a model that holds its weights.
    pub part: Part,
    /// Its entry in `models/sources.json`.
    pub upstream: &'static str,
    pub architecture: Architecture,
    pub config: Config,
    pub bits: Bits,
    /// Whether it is small enough to run beside the engine, and to be copied to every core.
    pub is_light: bool,
    /// `None` if it reads photos.
    pub text: Option<TextTraits>,
}

/// How layers are arranged, and what upstream calls them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    Bert,
    SiglipText,
    SiglipVision,
}

/// About how many bits a value takes in a model's files.
#[derive(Clone, Copy)]
pub struct Bits {
    /// For the token table, or the patch layer.
    pub input: f32,
    pub layers: f32,
}

/// What only an encoder of texts has.
pub struct TextTraits {
    /// Whether it learned from lower-case text, although its tokenizer leaves the case alone.
    pub wants_lower_case: bool,
    /// Whether a model can be given its tokens for scripts beside Latin.
    pub has_further_scripts: bool,
    /// Whether a category's synonyms are read as one text, to save time.
    pub joins_synonyms: bool,
    /// The most examples that are read for a category.
    pub most_examples: usize,
    /// The part that holds its vectors for the concepts.
    pub concepts: Part,
    /// The part that it links concepts to categories by.
    pub labels: Part,
    /// The part that holds its vectors for the categories.
    pub names: Part,
}

const MINILM: Config =
    Config { layers: 6, width: 384, mlp_width: 1536, heads: 12, positions: 128, epsilon: 1e-12, thinning: None };
const SIGLIP: Config =
    Config { layers: 12, width: 768, mlp_width: 3072, heads: 12, positions: 64, epsilon: 1e-6, thinning: None };

/// In the order of [`Encoder`].
static TABLE: [Traits; Encoder::ALL.len()] = [
    Traits {
        part: Part::SmallText,
        upstream: "minilm",
        architecture: Architecture::Bert,
        config: MINILM,
        bits: Bits { input: 3.0, layers: 4.0 },
        is_light: true,
        text: Some(TextTraits {
            wants_lower_case: false,
            has_further_scripts: false,
            joins_synonyms: false,
            most_examples: 32,
            concepts: Part::SmallTextConcepts,
            labels: Part::SmallTextLabels,
            names: Part::SmallTextNames,
        }),
    },
    Traits {
        part: Part::LargeText,
        upstream: "siglip",
        architecture: Architecture::SiglipText,
        config: Config { thinning: Some((2, 52)), ..SIGLIP },
        bits: Bits { input: 2.75, layers: 4.0 },
        is_light: false,
        // Each text costs it 20 times as long.
        text: Some(TextTraits {
            wants_lower_case: true,
            has_further_scripts: true,
            joins_synonyms: true,
            most_examples: 4,
            concepts: Part::LargeTextConcepts,
            labels: Part::LargeTextLabels,
            names: Part::LargeTextNames,
        }),
    },
    Traits {
        part: Part::Photo,
        upstream: "siglip",
        architecture: Architecture::SiglipVision,
        config: Config { positions: Pixels::PATCHES, thinning: Some((3, 160)), ..SIGLIP },
        bits: Bits { input: QuantizedMatrix::FINEST, layers: 4.85 },
        is_light: false,
        text: None,
    },
];

impl Encoder {
    /// Every encoder.
    pub const ALL: [Self; 3] = [Self::SmallText, Self::LargeText, Self::Photo];
    /// The text encoder whose vectors lie in the photo encoder's space, and so stand for names when a photo is scored.
    pub const FOR_PHOTO_NAMES: Self = Self::LargeText;
    /// The text encoder that every quality has. Its vocabulary tells whether texts are English.
    pub const BASIC_TEXT: Self = Self::SmallText;

    /// Its row of the table.
    pub fn traits(self) -> &'static Traits {
        &TABLE[self as usize]
    }

    /// The rest of its row. Panics unless it reads text.
    pub fn text(self) -> &'static TextTraits {
        self.traits().text.as_ref().expect("only a text encoder is asked")
    }

    /// The length of its vectors.
    pub fn width(self) -> usize {
        self.traits().config.width
    }

    /// What it reads.
    pub fn modality(self) -> Modality {
        if self.traits().text.is_some() { Modality::Text } else { Modality::Image }
    }

    /// The encoder whose weights a part holds, if it holds any.
    pub fn in_part(part: Part) -> Option<Self> {
        Self::ALL.into_iter().find(|encoder| encoder.traits().part == part)
    }
}

impl Quality {
    /// The encoders that read inputs of one modality.
    pub(crate) fn encoders(self, modality: Modality) -> &'static [Encoder] {
        match (self, modality) {
            (Self::Compact, Modality::Text) => &[Encoder::SmallText],
            (Self::Best, Modality::Text) => &[Encoder::SmallText, Encoder::LargeText],
            (Self::Compact | Self::Best, Modality::Image) => &[Encoder::Photo],
        }
    }

    /// The encoder whose vector of a text is compared with the names. Beside large text, small text adds nothing there.
    pub(crate) fn name_encoder(self) -> Encoder {
        match self {
            Self::Compact => Encoder::SmallText,
            Self::Best => Encoder::LargeText,
        }
    }
}
