//! Listings, and reading them natively with a model's encoders.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;

use burn::tensor::{Device, read_sync};
use rayon::prelude::*;

use crate::digest::{Digest, digest};
use crate::encoders::{Encoder, PhotoEncoder, Pixels, TextEncoder, Vector};
use crate::head::Evidence;
use crate::native::files;
use crate::native::vectors::VectorCache;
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
    /// Why it could not be had.
    Missing(Error),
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
    #[cfg(feature = "train")]
    pub(crate) fn pixels(&self) -> Result<Pixels> {
        self.decode(&self.bytes()?)
    }

    fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.into()),
            Self::Missing(cause) => Err(ErrorCode::BadPhoto.because(cause)),
            Self::File(path) => {
                files::read(path, MAX_PHOTO_BYTES).map(Cow::Owned).map_err(|error| ErrorCode::BadPhoto.because(error))
            }
        }
    }

    fn decode(&self, bytes: &[u8]) -> Result<Pixels> {
        Pixels::decode(bytes)
            .map_err(|error| if let Self::File(path) = self { error.in_file(path.display()) } else { error })
    }
}

/// The encoders that listings have needed so far.
#[derive(Default)]
pub(crate) struct Reader {
    /// Where vectors are kept, if they are.
    pub cache_folder: Option<PathBuf>,
    memories: BTreeMap<Encoder, VectorCache>,
    text: BTreeMap<Encoder, TextEncoder>,
    photo: Option<PhotoEncoder>,
}

/// A photo, as far as it can be read without its encoder.
enum Opened {
    Known(Vector),
    /// With the hash that its vector is to be kept under.
    Decoded(Pixels, Digest),
}

impl Reader {
    /// Encodes on all cores. An encoder is loaded for the first title or photo whose vector is not remembered.
    pub fn read(&mut self, listings: &[Listing], model: &Model) -> Result<Vec<Evidence>> {
        let start = |it: &Listing| Evidence { title: it.title(), features: it.features.clone(), ..Evidence::default() };
        let mut all: Vec<_> = listings.iter().map(start).collect();
        if listings.iter().any(|listing| listing.photo().is_some()) {
            self.read_photos(listings, &mut all, model)?;
        }
        if all.iter().any(|evidence| evidence.title.is_some()) {
            model.quality().title_encoders().iter().try_for_each(|&name| self.read_titles(name, &mut all, model))?;
        }
        Ok(all)
    }

    fn read_titles(&mut self, name: Encoder, all: &mut [Evidence], model: &Model) -> Result<()> {
        self.open_memory(name, model)?;
        let (memory, mut unread) = (self.memories.get(&name), Vec::new());
        for evidence in all {
            let Some(title) = evidence.title.clone() else { continue };
            match memory.and_then(|memory| memory.get(&digest(title.as_bytes()))) {
                Some(vector) => evidence.vectors.push((name, vector)),
                None => unread.push((title, evidence)),
            }
        }
        if !unread.is_empty() && !self.text.contains_key(&name) {
            self.text.insert(name, model.text_encoder(name)?);
        }
        let share = unread.len().div_ceil(rayon::current_num_threads()).max(1);
        unread.par_chunks_mut(share).try_for_each(|batch| {
            let vectors = read_sync(self.text[&name].encode(&Vec::from_iter(batch.iter().map(|(title, _)| title))))?;
            for ((title, evidence), vector) in batch.iter_mut().zip(vectors) {
                memory.inspect(|memory| memory.put(&digest(title.as_bytes()), &vector));
                evidence.vectors.push((name, vector));
            }
            Ok(())
        })
    }

    fn read_photos(&mut self, listings: &[Listing], all: &mut [Evidence], model: &Model) -> Result<()> {
        self.open_memory(Encoder::Photo, model)?;
        let memory = self.memories.get(&Encoder::Photo);
        let open = |photo: &Photo| {
            let bytes = photo.bytes()?;
            let key = digest(&bytes);
            let known = memory.and_then(|memory| memory.get(&key));
            known.map_or_else(|| Ok(Opened::Decoded(photo.decode(&bytes)?, key)), |vector| Ok(Opened::Known(vector)))
        };
        let opened: Vec<_> = listings.par_iter().map(|listing| listing.photo().map(open)).collect();
        if self.photo.is_none() && opened.iter().any(|photo| matches!(photo, Some(Ok(Opened::Decoded(..))))) {
            self.photo = Some(PhotoEncoder::load(model.load(Encoder::Photo.weights())?, &Device::flex())?);
        }
        all.par_iter_mut().zip(opened).try_for_each(|(evidence, photo)| {
            match photo {
                Some(Ok(Opened::Known(vector))) => evidence.vectors.push((Encoder::Photo, vector)),
                Some(Ok(Opened::Decoded(pixels, key))) => {
                    let vector = read_sync(self.photo.as_ref().expect("it was loaded above").encode(&pixels))?;
                    memory.inspect(|memory| memory.put(&key, &vector));
                    evidence.vectors.push((Encoder::Photo, vector));
                }
                Some(Err(error)) => evidence.photo_error = Some(error),
                None => (),
            }
            Ok(())
        })
    }

    fn open_memory(&mut self, name: Encoder, model: &Model) -> Result<()> {
        if let Some(folder) = self.cache_folder.as_ref().filter(|_| !self.memories.contains_key(&name)) {
            self.memories
                .insert(name, VectorCache::open(folder, &model.fingerprint(name, model.scripts())?, name.width()));
        }
        Ok(())
    }
}
