//! Listings, and reading them natively with a model's encoders.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use burn::tensor::{Device, read_sync};
use rayon::prelude::*;

use crate::encoders::{Encoder, PhotoEncoder, Pixels, TextEncoder, Vector};
use crate::head::Evidence;
use crate::store::{VectorCache, files};
use crate::{Error, ErrorCode, Model, Result, text};

const MAX_PHOTO_BYTES: usize = 256 << 20;

/// What a seller has entered so far.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// A blank one counts as none.
    pub title: Option<String>,
    /// One that cannot be read costs a warning, as long as there is a title.
    pub photo: Option<Photo>,
    /// A vector from another backbone, for a model that was trained on such vectors. It replaces the other two.
    pub features: Option<Vector>,
}

/// An image file.
#[derive(Clone, Debug)]
pub enum Photo {
    /// Where it is.
    File(PathBuf),
    /// Its content.
    Bytes(Vec<u8>),
}

impl Listing {
    fn title(&self) -> Option<String> {
        text::title(self.title.as_deref().filter(|_| self.features.is_none())?)
    }

    fn photo(&self) -> Option<&Photo> {
        self.photo.as_ref().filter(|_| self.features.is_none())
    }
}

impl Photo {
    pub(crate) fn pixels(&self) -> Result<Pixels> {
        self.decode(&self.bytes()?)
    }

    fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.into()),
            Self::File(path) => {
                files::read(path, MAX_PHOTO_BYTES).map(Cow::Owned).map_err(|error| ErrorCode::BadPhoto.because(error))
            }
        }
    }

    fn decode(&self, bytes: &[u8]) -> Result<Pixels> {
        Pixels::decode(bytes)
            .map_err(|error| if let Self::File(path) = self { error.at(path.display()) } else { error })
    }
}

/// The encoders that listings have needed so far.
#[derive(Default)]
pub(crate) struct Reader {
    text: Vec<Loaded<TextEncoder>>,
    photo: Option<Loaded<PhotoEncoder>>,
}

struct Loaded<E> {
    name: Encoder,
    encoder: E,
    memory: Option<VectorCache>,
}

impl<E> Loaded<E> {
    fn new(name: Encoder, encoder: E, model: &Model, cache_folder: Option<&Path>) -> Result<Self> {
        let open = |folder| VectorCache::open(folder, &model.fingerprint(name)?, name.width());
        Ok(Self { name, encoder, memory: cache_folder.map(open).transpose()? })
    }

    fn recall(&self, content: &[u8]) -> Option<Vector> {
        self.memory.as_ref()?.get(content)
    }

    fn remember(&self, content: &[u8], vector: Vector) -> Result<Vector> {
        self.memory.iter().try_for_each(|memory| memory.put(content, &vector)).map(|()| vector)
    }
}

impl Reader {
    /// Loads what these listings need. With a `cache_folder`, vectors are kept there.
    pub fn load_for(&mut self, listings: &[Listing], model: &Model, cache_folder: Option<&Path>) -> Result<()> {
        let device = Device::flex();
        if self.text.is_empty() && listings.iter().any(|listing| listing.title().is_some()) {
            let load = |&name: &Encoder| {
                Loaded::new(name, TextEncoder::load(name, model.load(name.weights())?, &device)?, model, cache_folder)
            };
            self.text = model.quality().title_encoders().iter().map(load).collect::<Result<_>>()?;
        }
        if self.photo.is_none() && listings.iter().filter_map(Listing::photo).any(|photo| photo.pixels().is_ok()) {
            let encoder = PhotoEncoder::load(model.load(Encoder::Photo.weights())?, &device)?;
            self.photo = Some(Loaded::new(Encoder::Photo, encoder, model, cache_folder)?);
        }
        Ok(())
    }

    pub fn loaded(&self) -> impl Iterator<Item = Encoder> {
        self.text.iter().map(|loaded| loaded.name).chain(self.photo.iter().map(|loaded| loaded.name))
    }

    pub fn read(&self, listings: &[Listing]) -> Result<Vec<Evidence>> {
        let mut all: Vec<_> =
            listings.par_iter().map(|listing| self.read_all_but_text(listing)).collect::<Result<_>>()?;
        for loaded in &self.text {
            let mut unread = Vec::new();
            for evidence in &mut all {
                let Some(title) = evidence.title.clone() else { continue };
                match loaded.recall(title.as_bytes()) {
                    Some(vector) => evidence.vectors.push((loaded.name, vector)),
                    None => unread.push((title, evidence)),
                }
            }
            let vectors = read_sync(loaded.encoder.encode(&Vec::from_iter(unread.iter().map(|(title, _)| title))))?;
            for ((title, evidence), vector) in unread.into_iter().zip(vectors) {
                evidence.vectors.push((loaded.name, loaded.remember(title.as_bytes(), vector)?));
            }
        }
        Ok(all)
    }

    fn read_all_but_text(&self, listing: &Listing) -> Result<Evidence> {
        let mut evidence =
            Evidence { title: listing.title(), features: listing.features.clone(), ..Evidence::default() };
        match listing.photo().map(|photo| self.photo_vector(photo)) {
            Some(Ok(vector)) => evidence.vectors.push((Encoder::Photo, vector)),
            Some(Err(error)) if error.code() == ErrorCode::BadPhoto => evidence.photo_error = Some(error),
            Some(Err(error)) => return Err(error),
            None => (),
        }
        Ok(evidence)
    }

    fn photo_vector(&self, photo: &Photo) -> Result<Vector> {
        let bytes = photo.bytes()?;
        if let Some(vector) = self.photo.as_ref().and_then(|loaded| loaded.recall(&bytes)) {
            return Ok(vector);
        }
        let pixels = photo.decode(&bytes)?;
        let changed = || -> Error { ErrorCode::BadPhoto.because("the photo changed while it was being read") };
        let loaded = self.photo.as_ref().ok_or_else(changed)?;
        loaded.remember(&bytes, read_sync(loaded.encoder.encode(&pixels))?)
    }
}
