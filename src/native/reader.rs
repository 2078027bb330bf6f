//! Encodes listings on all cores, as the engine's plan says.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};

use burn::tensor::{Device, read_sync};
use rayon::prelude::*;

use super::memo::Memo;
use super::threads::isolated;
use super::{Model, files};
use crate::digest::digest;
use crate::encoders::{Encoder, PhotoEncoder, TextEncoder, Vector};
use crate::engine::{EncodedListing, EncodedPhoto, EncodedText};
use crate::pixels::Pixels;
use crate::{ErrorCode, Input, Listing, Photo, Result, text};

const MAX_PHOTO_BYTES: usize = 256 << 20;

/// The encoders that listings have needed so far. One is loaded for the first text or photo that is not in the cache.
#[derive(Default)]
pub struct Reader {
    /// Where vectors are kept, if they are.
    cache_folder: Option<PathBuf>,
    /// Whether it encodes nothing, as a page does for an early answer.
    pub is_early: bool,
    memos: PerEncoder<Memo>,
    text_encoders: PerEncoder<TextEncoder>,
    photo_encoders: PerEncoder<PhotoEncoder>,
}

impl Reader {
    /// One that keeps every vector in the cache.
    pub fn with_vector_cache(cache_folder: PathBuf) -> Self {
        Self { cache_folder: Some(cache_folder), ..Self::default() }
    }

    /// Fails only if a text's encoder does. What is wrong with a photo is for the engine to judge.
    pub fn read(&self, listings: &[Listing], model: &Model) -> Result<Vec<EncodedListing<Vector>>> {
        let plan = model.blueprint.plan();
        let start =
            |listing: &Listing| EncodedListing { features: listing.features.clone(), ..EncodedListing::default() };
        let mut all: Vec<_> = listings.iter().map(start).collect();
        let ordinary = || listings.iter().enumerate().filter(|(_, listing)| listing.features.is_none());

        let most_photos = if self.is_early { 0 } else { plan.most_photos };
        let photos = ordinary().flat_map(|(at, it)| it.photos.iter().take(most_photos).map(move |photo| (at, photo)));
        let (places, photos): (Vec<_>, Vec<_>) = photos.unzip();
        for (at, photo) in places.into_iter().zip(self.read_photos(&photos, plan.photo_encoder, model)) {
            all[at].photos.push(photo.map_or_else(EncodedPhoto::Failed, EncodedPhoto::Vector));
            all[at].photo_count = listings[at].photos.len();
        }
        for (input, encoder) in plan.texts {
            let (places, texts): (Vec<_>, Vec<_>) =
                ordinary().filter_map(|(at, it)| Some((at, text_of(it, input)?))).unzip();
            let vectors = self.read_texts(&texts, encoder, model)?;
            for ((at, text), vector) in places.into_iter().zip(texts).zip(vectors) {
                all[at].texts.push(EncodedText { input, text, encoder, vector });
            }
        }
        Ok(all)
    }

    pub fn read_texts(&self, texts: &[String], encoder: Encoder, model: &Model) -> Result<Vec<Vector>> {
        if texts.is_empty() || self.is_early {
            return Ok(vec![Vector::new(); texts.len()]);
        }
        let load = || self.text_encoders.get(encoder, || model.text_encoder(encoder, &model.blueprint.scripts));
        text_vectors(texts, self.memo(encoder, model)?, load)
    }

    fn read_photos(&self, photos: &[&Photo], encoder: Encoder, model: &Model) -> Vec<Result<Vector>> {
        if photos.is_empty() {
            return Vec::new();
        }
        // Without it, whatever is wrong shows when the encoder is loaded.
        let memo = self.memo(encoder, model).unwrap_or(None);
        let open = |photo: &&Photo| {
            let bytes = photo.bytes()?;
            let key = digest(&bytes);
            let known = memo.and_then(|memo| memo.get_all(&[key]).remove(0));
            Ok((key, known.map_or_else(|| photo.decode(&bytes).map(Opened::Decoded), |it| Ok(Opened::Known(it)))?))
        };
        let opened: Vec<Result<_>> = photos.par_iter().map(open).collect();
        let is_new = |opened: &Result<_>| matches!(opened, Ok((_, Opened::Decoded(_))));
        let load = || PhotoEncoder::load(model.load(encoder.traits().part)?, &Device::flex());
        let loaded = opened.iter().any(is_new).then(|| self.photo_encoders.get(encoder, load));
        let encode = |opened: &Result<_>| match opened.as_ref().map_err(Clone::clone)? {
            (_, Opened::Known(vector)) => Ok(vector.clone()),
            (_, Opened::Decoded(pixels)) => {
                read_sync(loaded.clone().expect("a new photo has it loaded")?.encode(pixels))
            }
        };
        let vectors: Vec<_> = opened.par_iter().map(encode).collect();
        let new = opened.iter().zip(&vectors).filter(|(opened, _)| is_new(opened));
        memo.inspect(|memo| {
            memo.put_all(new.filter_map(|(it, vector)| Some((it.as_ref().ok()?.0, vector.as_ref().ok()?))))
        });
        vectors
    }

    fn memo(&self, encoder: Encoder, model: &Model) -> Result<Option<&Memo>> {
        let Some(folder) = &self.cache_folder else { return Ok(None) };
        let open = || Ok(Memo::of_vectors(folder, &model.fingerprint(encoder, &model.blueprint.scripts)?));
        self.memos.get(encoder, open).map(Some)
    }
}

/// Each text's vector: from the `memo`, or else from the encoder that `load` gives, and then into the memo.
pub fn text_vectors<'a>(
    texts: &[String],
    memo: Option<&Memo>,
    load: impl FnOnce() -> Result<&'a TextEncoder>,
) -> Result<Vec<Vector>> {
    let keys: Vec<_> = texts.iter().map(|text| digest(text.as_bytes())).collect();
    let mut vectors = memo.map_or_else(|| vec![None; texts.len()], |memo| memo.get_all(&keys));
    let unread = Vec::from_iter((0..texts.len()).filter(|&at| vectors[at].is_none()));
    if !unread.is_empty() {
        let (encoder, shares) = (load()?, unread.par_chunks(unread.len().div_ceil(rayon::current_num_threads())));
        let encode = |share: &[usize]| read_sync(encoder.encode(&Vec::from_iter(share.iter().map(|&at| &texts[at]))));
        let fresh = shares.map(encode).collect::<Result<Vec<_>>>()?.concat();
        memo.inspect(|memo| memo.put_all(unread.iter().map(|&at| keys[at]).zip(&fresh)));
        unread.into_iter().zip(fresh).for_each(|(at, vector)| vectors[at] = Some(vector));
    }
    Ok(vectors.into_iter().flatten().collect())
}

/// As the encoders get it, unless it is blank.
fn text_of(listing: &Listing, input: Input) -> Option<String> {
    listing.texts().find(|(other, _)| *other == input).and_then(|(_, text)| text::title(text))
}

/// A photo, as far as it can be read without its encoder.
enum Opened {
    Known(Vector),
    Decoded(Pixels),
}

/// For each encoder, something that is made once, when it is first asked for.
struct PerEncoder<T> {
    made: [OnceLock<T>; Encoder::ALL.len()],
    making: [Mutex<()>; Encoder::ALL.len()],
}

impl<T> Default for PerEncoder<T> {
    fn default() -> Self {
        Self { made: Default::default(), making: Default::default() }
    }
}

impl<T: Send + Sync> PerEncoder<T> {
    /// A failure is not kept, so the next call tries again.
    fn get(&self, encoder: Encoder, make: impl FnOnce() -> Result<T> + Send) -> Result<&T> {
        let made = &self.made[encoder as usize];
        let make_alone = || {
            let _others_wait = self.making[encoder as usize].lock().unwrap_or_else(PoisonError::into_inner);
            made.get().map_or_else(|| make().map(|value| made.get_or_init(|| value)), Ok)
        };
        made.get().map_or_else(|| isolated(make_alone), Ok)
    }
}

impl Photo {
    #[cfg(feature = "train")]
    pub(super) fn pixels(&self) -> Result<Pixels> {
        self.decode(&self.bytes()?)
    }

    fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        let bytes = match self {
            Self::Bytes(bytes) => Ok(bytes.into()),
            Self::Missing(cause) => Err(cause.clone()),
            Self::File(path) => files::read(path, MAX_PHOTO_BYTES).map(Cow::Owned),
        };
        bytes.map_err(|error| error.with_code(ErrorCode::BadPhoto))
    }

    fn decode(&self, bytes: &[u8]) -> Result<Pixels> {
        Pixels::decode(bytes)
            .map_err(|error| if let Self::File(path) = self { error.in_file(path.display()) } else { error })
    }
}
