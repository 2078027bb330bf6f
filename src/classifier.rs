//! The whole pipeline natively: listings in, answers out.

use std::path::PathBuf;

use rayon::prelude::*;

use crate::encoders::Encoder;
use crate::head::learned::Learned;
use crate::head::names::{PhotoNames, TitleNames};
use crate::head::{Evidence, Head};
use crate::model::Part;
use crate::reader::Reader;
use crate::{Answer, Cache, ErrorCode, Listing, Model, Options, Result};

/// Suggests categories on all cores. Each encoder is loaded when a listing first needs it.
pub struct Classifier {
    model: Model,
    head: Head,
    reader: Reader,
    cache_folder: Option<PathBuf>,
}

impl Classifier {
    /// Loads nothing yet.
    pub fn new(model: Model) -> Self {
        Self { head: Head::new(model.taxonomy().clone()), model, reader: Reader::default(), cache_folder: None }
    }

    /// Keeps listings' vectors in `cache`, so that the same titles and photos are never encoded twice.
    #[must_use]
    pub fn remembering(self, cache: &Cache) -> Self {
        Self { cache_folder: Some(cache.folder.clone()), ..self }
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
        on_progress: impl FnMut(usize),
    ) -> Result<Vec<Result<Answer>>> {
        let choice = self.head.choice(options)?;
        self.read_all(listings, on_progress, |head, evidence| head.suggest(&evidence, &choice))
    }

    /// Encodes the listings, and gives what `finish` makes of each.
    pub(crate) fn read_all<T: Send>(
        &mut self,
        listings: &[Listing],
        mut on_progress: impl FnMut(usize),
        finish: impl Fn(&Head, Evidence) -> T + Sync,
    ) -> Result<Vec<T>> {
        self.load_for(listings)?;
        // Titles encode faster in numbers; photos take long enough for small batches to keep the progress moving.
        let per_thread = if listings.iter().any(|listing| listing.photo.is_some()) { 16 } else { 128 };
        let read = |batch| {
            Ok(Vec::from_iter(self.reader.read(batch)?.into_iter().map(|evidence| finish(&self.head, evidence))))
        };
        let mut results = Vec::with_capacity(listings.len());
        for round in listings.chunks(per_thread * rayon::current_num_threads()) {
            results.extend(round.par_chunks(per_thread).map(read).collect::<Result<Vec<_>>>()?.into_iter().flatten());
            on_progress(results.len());
        }
        Ok(results)
    }

    pub(crate) fn head(&self) -> &Head {
        &self.head
    }

    /// Frees the encoders.
    pub fn into_model(self) -> Model {
        self.model
    }

    fn load_for(&mut self, listings: &[Listing]) -> Result<()> {
        if self.head.learned().is_none() && self.model.is_trained() {
            self.head.set_learned(Learned::load(self.model.load(Part::Head)?, self.head.taxonomy())?);
        }
        self.check_features(listings)?;
        self.reader.load_for(listings, &self.model, self.cache_folder.as_deref())?;
        for encoder in self.reader.loaded() {
            if encoder == Encoder::Photo && self.head.photo_names.is_none() {
                self.head.photo_names =
                    Some(PhotoNames::load(self.model.load(Part::PhotoNames)?, self.head.taxonomy())?);
            } else if encoder == self.model.quality().name_encoder() && self.head.title_names.is_none() {
                self.head.title_names =
                    Some(TitleNames::load(encoder, self.head.taxonomy(), &mut |part| self.model.load(part))?);
            }
        }
        Ok(())
    }

    fn check_features(&self, listings: &[Listing]) -> Result<()> {
        let width = |listing: &Listing| listing.features.as_ref().map(Vec::len);
        let expected = match self.head.learned() {
            Some(learned) => learned.features_width(),
            None => listings.iter().find_map(width).filter(|_| self.model.reads_own_features()),
        };
        if listings.iter().all(|listing| width(listing) == expected) {
            return Ok(());
        }
        Err(ErrorCode::BadOption.because(match expected {
            Some(width) => format!("this model reads features of {width} values a row, and not titles or photos"),
            None => "this model was not trained on features; give it titles and photos".into(),
        }))
    }
}
