//! The whole pipeline natively: listings in, answers out.

use std::path::PathBuf;

use burn::tensor::{Device, read_sync};
use rayon::prelude::*;

use crate::encoders::{Encoder, PhotoEncoder, Pixels, TextEncoder, Vector};
use crate::head::names::Names;
use crate::head::{Choice, Evidence, Head};
use crate::store::files;
use crate::{Answer, ErrorCode, Model, Options, Result, text};

const MAX_PHOTO_BYTES: usize = 256 << 20;

/// What a seller has entered so far.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// A blank one counts as none.
    pub title: Option<String>,
    /// One that cannot be read costs a warning, as long as there is a title.
    pub photo: Option<Photo>,
}

/// An image file.
#[derive(Clone, Debug)]
pub enum Photo {
    /// Where it is.
    File(PathBuf),
    /// Its content.
    Bytes(Vec<u8>),
}

impl Photo {
    fn pixels(&self) -> Result<Pixels> {
        match self {
            Self::Bytes(bytes) => Pixels::decode(bytes),
            Self::File(path) => {
                let bytes = files::read(path, MAX_PHOTO_BYTES).map_err(|error| ErrorCode::BadPhoto.because(error))?;
                Pixels::decode(&bytes).map_err(|error| error.at(path.display()))
            }
        }
    }
}

/// Suggests categories on all cores. Each encoder is loaded when a listing first needs it.
pub struct Classifier {
    model: Model,
    head: Head,
    text_encoders: Vec<(Encoder, TextEncoder)>,
    photo_encoder: Option<PhotoEncoder>,
}

impl Classifier {
    /// Loads nothing yet.
    pub fn new(model: Model) -> Self {
        Self { head: Head::new(model.taxonomy().clone()), model, text_encoders: Vec::new(), photo_encoder: None }
    }

    /// The best paths for one listing.
    pub fn suggest(&mut self, listing: &Listing, options: &Options) -> Result<Answer> {
        self.suggest_all(std::slice::from_ref(listing), options, |_| ())?.remove(0)
    }

    /// The best paths for each listing. The outer error is the model's or the options'; an inner one is a listing's.
    ///
    /// `on_progress` hears how many listings are done.
    pub fn suggest_all(
        &mut self,
        listings: &[Listing],
        options: &Options,
        mut on_progress: impl FnMut(usize),
    ) -> Result<Vec<Result<Answer>>> {
        let choice = self.head.choice(options)?;
        self.load_for(listings)?;
        // Titles encode faster in numbers; photos take long enough for small batches to keep the progress moving.
        let per_thread = if listings.iter().any(|listing| listing.photo.is_some()) { 16 } else { 128 };
        let mut answers = Vec::with_capacity(listings.len());
        for round in listings.chunks(per_thread * rayon::current_num_threads()) {
            let batches = round.par_chunks(per_thread).map(|batch| self.suggest_batch(batch, &choice));
            answers.extend(batches.collect::<Result<Vec<_>>>()?.into_iter().flatten());
            on_progress(answers.len());
        }
        Ok(answers)
    }

    fn load_for(&mut self, listings: &[Listing]) -> Result<()> {
        let device = Device::flex();
        if self.text_encoders.is_empty() && listings.iter().any(|listing| title_of(listing).is_some()) {
            let load = |&encoder: &Encoder| {
                Ok((encoder, TextEncoder::load(encoder, self.model.load(encoder.weights())?, &device)?))
            };
            self.text_encoders = self.model.quality().title_encoders().iter().map(load).collect::<Result<_>>()?;
        }
        let mut photos = listings.iter().filter_map(|listing| listing.photo.as_ref());
        if self.photo_encoder.is_none() && photos.any(|photo| photo.pixels().is_ok()) {
            self.photo_encoder = Some(PhotoEncoder::load(self.model.load(Encoder::Photo.weights())?, &device)?);
        }
        let text_encoders = self.text_encoders.iter().map(|(encoder, _)| *encoder);
        for encoder in text_encoders.chain(self.photo_encoder.as_ref().map(|_| Encoder::Photo)) {
            if self.head.names(encoder).is_none() {
                let names = Names::load(self.model.load(encoder.names())?, encoder, self.head.taxonomy())?;
                self.head.set_names(encoder, names);
            }
        }
        Ok(())
    }

    fn suggest_batch(&self, listings: &[Listing], choice: &Choice) -> Result<Vec<Result<Answer>>> {
        let mut evidence: Vec<_> =
            listings.iter().map(|listing| Evidence { title: title_of(listing), ..Evidence::default() }).collect();
        let titles: Vec<_> = evidence.iter().filter_map(|evidence| evidence.title.clone()).collect();
        for (encoder, text_encoder) in &self.text_encoders {
            let titled = evidence.iter_mut().filter(|evidence| evidence.title.is_some());
            for (evidence, vector) in titled.zip(read_sync(text_encoder.encode(&titles))?) {
                evidence.vectors.push((*encoder, vector));
            }
        }
        let answer = |(listing, mut evidence): (&Listing, Evidence)| {
            match listing.photo.as_ref().map(|photo| self.photo_vector(photo)) {
                Some(Ok(vector)) => evidence.vectors.push((Encoder::Photo, vector)),
                Some(Err(error)) => evidence.photo_error = Some(error),
                None => (),
            }
            self.head.suggest(&evidence, choice)
        };
        Ok(listings.par_iter().zip(evidence).map(answer).collect())
    }

    fn photo_vector(&self, photo: &Photo) -> Result<Vector> {
        let pixels = photo.pixels()?;
        let changed = || ErrorCode::BadPhoto.because("the photo changed while it was being read");
        read_sync(self.photo_encoder.as_ref().ok_or_else(changed)?.encode(&pixels))
    }
}

fn title_of(listing: &Listing) -> Option<String> {
    text::title(listing.title.as_deref()?)
}
