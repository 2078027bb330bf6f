//! Corrections in their saved form, which every host reads and writes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::encoders::{Encoder, unit};
use crate::head::{Entry, Evidence};
use crate::listing::Modality;
use crate::{ErrorCode, Input, Result, text};

const FORMAT: u32 = 1;

/// All that a classifier has learned from people, as JSON to keep. It fits either quality and any version of the tree.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Corrections {
    #[cfg_attr(test, ts(type = "1"))]
    format: u32,
    /// The latest last.
    pub(crate) corrections: Vec<Correction>,
}

/// A listing, and the category that a person gave it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Correction {
    /// An id.
    pub category: String,
    /// Empty if it had none.
    pub title: String,
    /// The name of its first photo's file, if it had one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub photo: Option<String>,
    /// What the encoders made of it, in whole numbers. The photos themselves are not kept.
    pub vectors: BTreeMap<Encoder, Vec<i8>>,
}

impl Corrections {
    pub(super) fn new(corrections: Vec<Correction>) -> Self {
        Self { format: FORMAT, corrections }
    }

    /// Reads what [`Self::to_json`], or `saveCorrections` in JavaScript, gave.
    pub fn parse(json: &[u8]) -> Result<Self> {
        let bad = |cause: &str| ErrorCode::BadOption.because(cause);
        let json: serde_json::Value = serde_json::from_slice(json).unwrap_or_default();
        let list = match (json["format"].as_u64(), json["corrections"].as_array()) {
            (Some(format), _) if format > FORMAT.into() => {
                return Err(ErrorCode::NewerModel.because("a later release saved the corrections; upgrade aislewise"));
            }
            (Some(1), Some(list)) => list,
            _ => return Err(bad("corrections must be what saveCorrections gave")),
        };
        let read = |(json, number): (&serde_json::Value, usize)| {
            let is_whole = |it: &Correction| it.vectors.iter().all(|(encoder, vector)| vector.len() == encoder.width());
            Correction::deserialize(json)
                .ok()
                .filter(is_whole)
                .ok_or_else(|| bad(&format!("correction {number} is damaged")))
        };
        list.iter().zip(1..).map(read).collect::<Result<_>>().map(Self::new)
    }

    /// The form to keep.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("corrections are always JSON")
    }
}

impl Correction {
    pub(super) fn new(evidence: &Evidence, category: String, photo: Option<String>) -> Self {
        let vectors = evidence.entries.iter().flat_map(|entry| &entry.vectors);
        let vectors: BTreeMap<_, _> = vectors.map(|(encoder, vector)| (*encoder, rounded(vector))).collect();
        let title = evidence.text(Input::Title).unwrap_or_default().into();
        Self { category, title, photo: photo.filter(|_| vectors.contains_key(&Encoder::Photo)), vectors }
    }

    /// Equal for two corrections of one listing: its title in any letter case and spacing, and the same photos.
    pub(super) fn key(&self) -> blake3::Hash {
        let photos: &[u8] = bytemuck::cast_slice(self.vectors.get(&Encoder::Photo).map_or(&[], Vec::as_slice));
        blake3::hash(&[text::folded(&self.title).as_bytes(), &[0], photos].concat())
    }

    /// Whether it has a title that this encoder has not read, as after a change of quality.
    pub(super) fn lacks(&self, encoder: Encoder) -> bool {
        !self.vectors.contains_key(&encoder) && text::title(&self.title).is_some()
    }

    pub(super) fn evidence(&self) -> Evidence {
        let entry = |input: Input, text: Option<String>| {
            let own = self.vectors.iter().filter(|(encoder, _)| encoder.modality() == input.modality());
            let vectors =
                Vec::from_iter(own.map(|(by, vector)| (*by, unit(vector.iter().map(|&it| it.into()).collect()))));
            let is_there = !vectors.is_empty() && (text.is_some() || input.modality() == Modality::Image);
            is_there.then_some(Entry { input, text, vectors })
        };
        let entries = [entry(Input::Title, text::title(&self.title)), entry(Input::Photo, None)];
        Evidence { entries: entries.into_iter().flatten().collect(), features: None }
    }
}

/// A vector's direction, in whole numbers up to 127, which are short in JSON.
pub(super) fn rounded(vector: &[f32]) -> Vec<i8> {
    let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    vector.iter().map(|value| (127.0 * value / largest).round() as i8).collect()
}
