//! A listing as a host has encoded it, and the rules for what counts: how photos are joined, and which failures are
//! errors and which only warnings.

use serde::Deserialize;

use super::blueprint::MOST_PHOTOS;
use crate::encoders::{Encoder, Vector, mean};
use crate::head::{Entry, Evidence};
use crate::{Error, ErrorCode, Input, text};

/// What a host made of a listing, as the plan told it to. `V` is a vector.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct EncodedListing<V> {
    /// One for each of the plan's texts that the listing has.
    pub texts: Vec<EncodedText<V>>,
    /// One for each of the photos that count.
    pub photos: Vec<EncodedPhoto<V>>,
    /// How many photos the listing has in all.
    pub photo_count: usize,
    /// The user's own vector, in place of the rest.
    #[serde(skip)]
    pub features: Option<Vector>,
}

/// One input, as one encoder has read it.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EncodedText<V> {
    pub input: Input,
    pub text: String,
    pub encoder: Encoder,
    /// Empty if the text is blank, or if the encoder has not arrived and an early answer is wanted.
    pub vector: V,
}

/// What became of one photo.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum EncodedPhoto<V> {
    Vector(V),
    /// It could not be decoded, or its encoder or names could not be loaded.
    Failed(Error),
    /// The host would not keep a seller waiting for the names. They are being read, or failed last time with this error.
    Postponed(Option<Error>),
}

/// What there is to go by, and what had to be left out.
pub struct Gathered {
    pub evidence: Evidence,
    /// Says what was left out.
    pub warnings: Vec<String>,
    /// The first photo's failure, or that there is nothing to go by.
    pub trouble: Option<Error>,
}

impl<V: AsRef<[f32]>> EncodedListing<V> {
    /// Joins the vectors into one entry for each input.
    pub fn gather(&self) -> Gathered {
        let mut entries = Vec::from_iter(Input::ALL.into_iter().filter_map(|input| self.text_entry(input)));
        let (mut vectors, mut failures, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        if self.photo_count > MOST_PHOTOS {
            warnings.push(format!("only the first {MOST_PHOTOS} photos are used"));
        }
        for (photo, number) in self.photos.iter().zip(1..) {
            match photo {
                EncodedPhoto::Vector(vector) => vectors.push(vector.as_ref()),
                EncodedPhoto::Failed(error) => failures.push((number, error)),
                EncodedPhoto::Postponed(cause) => {
                    let cause =
                        cause.as_ref().map_or("the category names are still being read".into(), Error::to_string);
                    warnings.push(format!("the photo is not used yet: {cause}"));
                }
            }
        }
        warnings.dedup();
        if failures.len() == self.photos.len() {
            warnings.extend(failures.first().map(|(_, error)| format!("the photo is not used: {error}")));
        } else {
            warnings.extend(failures.iter().map(|(number, error)| format!("photo {number} is not used: {error}")));
        }
        if !vectors.is_empty() {
            let vectors = vec![(Encoder::Photo, mean(vectors, Encoder::Photo.width()))];
            entries.push(Entry { input: Input::Photo, text: None, vectors });
            entries.sort_by_key(|entry| entry.input);
        }

        let evidence = Evidence { entries, features: self.features.clone() };
        let empty = || ErrorCode::EmptyListing.because("there is no title and no photo; give at least one");
        let trouble = failures.first().map(|(_, error)| (*error).clone()).or_else(|| evidence.is_empty().then(empty));
        Gathered { evidence, warnings, trouble }
    }

    /// `None` if the listing lacks this input, or it is blank.
    fn text_entry(&self, input: Input) -> Option<Entry> {
        let mut own = self.texts.iter().filter(|text| text.input == input).peekable();
        let text = text::title(&own.peek()?.text)?;
        let vectors =
            own.map(|it| (it.encoder, it.vector.as_ref().to_vec())).filter(|(_, it)| !it.is_empty()).collect();
        Some(Entry { input, text: Some(text), vectors })
    }
}

impl Gathered {
    /// A failure is an error only if it leaves nothing to go by.
    pub fn usable(self) -> Result<Self, Error> {
        match self.trouble {
            Some(error) if self.evidence.is_empty() => Err(error),
            _ => Ok(self),
        }
    }
}
