//! Drives the engine natively: listings in, answers out.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::reader::Reader;
use super::threads::isolated;
use super::{Cache, Model};
use crate::encoders::Vector;
use crate::engine::{EncodedListing, EncodedPhoto, Engine, Needs};
use crate::listing::Modality;
use crate::{Answer, Corrections, Listing, Options, Photo, Result};

/// Listings that each core takes between two reports of progress. Texts encode faster in numbers.
const TEXTS_AT_ONCE: usize = 128;
const PHOTOS_AT_ONCE: usize = 16;

/// Suggests categories, on all cores. Threads can share one.
///
/// Each encoder is loaded, and [perhaps downloaded](crate#what-downloads-what), when a listing first needs it.
pub struct Classifier {
    model: Model,
    reader: Reader,
    /// A call answers from the engine as it was when the call began, so none holds a lock while it works.
    engine: Mutex<Arc<Engine>>,
}

impl Classifier {
    /// Loads nothing yet.
    pub fn new(model: Model) -> Self {
        let engine = Engine::new(model.blueprint.clone(), Some(model.taxonomy.clone()));
        Self { model, reader: Reader::default(), engine: Mutex::new(engine.into()) }
    }

    /// Keeps listings' vectors in `cache`, so that the same titles and photos are never encoded twice.
    #[must_use]
    pub fn with_vector_cache(self, cache: &Cache) -> Self {
        Self { reader: Reader::with_vector_cache(cache.folder.clone()), ..self }
    }

    /// If `is_early`, it gives the answers that a page gives before the encoders have arrived, to be scored.
    #[cfg(feature = "cli")]
    pub(crate) fn early(mut self, is_early: bool) -> Self {
        self.reader.is_early = is_early;
        self
    }

    /// The model that it answers from.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The best paths for one listing.
    pub fn suggest(&self, listing: &Listing, options: &Options) -> Result<Answer> {
        self.answer_each(std::slice::from_ref(listing), options, |_| ())?.remove(0)
    }

    /// The best paths for each listing. The outer error is the model's or the options'; an inner one is a listing's.
    ///
    /// `on_progress` hears how many listings are done.
    pub fn suggest_all(
        &self,
        listings: &[Listing],
        options: &Options,
        on_progress: impl FnMut(usize),
    ) -> Result<Vec<Result<Answer>>> {
        let mut answers = self.answer_each(listings, options, on_progress)?;
        let warning = self.model.warning_for(&Vec::from_iter(listings.iter().filter_map(|it| it.title.as_deref())))?;
        answers.iter_mut().flatten().for_each(|answer| answer.warnings.extend(warning.clone()));
        Ok(answers)
    }

    /// Takes a person's word for a listing's category, given as an id or a path. Listings like it follow at once.
    pub fn learn(&self, listing: &Listing, category: &str) -> Result<()> {
        self.engine().head().correctable(category)?;
        let encoded = self.encode(std::slice::from_ref(listing))?.remove(0);
        let photo_name = match listing.photos.first() {
            Some(Photo::File(path)) => path.file_name().map(|name| name.to_string_lossy().into()),
            _ => None,
        };
        self.change(|engine| engine.learn(&encoded, category, photo_name))
    }

    /// All that it has learned from [`Self::learn`], to keep.
    pub fn corrections(&self) -> Corrections {
        self.engine().corrections()
    }

    /// Takes corrections that this or any other host has saved, in place of those that it has.
    pub fn restore(&self, corrections: Corrections) -> Result<()> {
        self.change(|engine| {
            engine.restore(corrections);
            self.supply(engine, Modality::Text)
        })
    }

    /// As [`Self::suggest_all`], for a caller who has looked at the titles' language already.
    pub(crate) fn answer_each(
        &self,
        listings: &[Listing],
        options: &Options,
        on_progress: impl FnMut(usize),
    ) -> Result<Vec<Result<Answer>>> {
        let choice = self.engine().head().choice(options)?;
        self.map_encoded(listings, on_progress, |engine, _, encoded| Ok(engine.answer(encoded, &choice)))
    }

    /// Encodes the listings a batch at a time, and gives what `finish` makes of each, with its index.
    pub(super) fn map_encoded<T: Send>(
        &self,
        listings: &[Listing],
        mut on_progress: impl FnMut(usize),
        finish: impl Fn(&Engine, usize, &EncodedListing<Vector>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let per_core = if listings.iter().all(|it| it.photos.is_empty()) { TEXTS_AT_ONCE } else { PHOTOS_AT_ONCE };
        let mut results = Vec::with_capacity(listings.len());
        for batch in listings.chunks(per_core * rayon::current_num_threads()) {
            let (encoded, engine, first) = (self.encode(batch)?, self.engine(), results.len());
            let finished = encoded.par_iter().enumerate().map(|(at, encoded)| finish(&engine, first + at, encoded));
            results.extend(finished.collect::<Result<Vec<_>>>()?);
            on_progress(results.len());
        }
        Ok(results)
    }

    pub(super) fn engine(&self) -> Arc<Engine> {
        self.engine.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Encodes listings, and gets the engine ready for what they turn out to have.
    fn encode(&self, listings: &[Listing]) -> Result<Vec<EncodedListing<Vector>>> {
        if self.model.blueprint.own_features || listings.iter().any(|listing| listing.features.is_some()) {
            self.prepare(Modality::Text)?;
            let engine = self.engine();
            listings.iter().try_for_each(|listing| engine.check_features(listing.features.as_ref().map(Vec::len)))?;
        }
        let mut all = self.reader.read(listings, &self.model)?;
        if all.iter().any(|listing| !listing.texts.is_empty()) {
            self.prepare(Modality::Text)?;
        }
        let photos = all.iter_mut().flat_map(|listing| &mut listing.photos);
        let mut encoded = photos.filter(|photo| matches!(photo, EncodedPhoto::Vector(_))).peekable();
        if encoded.peek().is_some()
            && let Err(error) = self.prepare(Modality::Image)
        {
            encoded.for_each(|photo| *photo = EncodedPhoto::Failed(error.clone()));
        }
        Ok(all)
    }

    fn prepare(&self, modality: Modality) -> Result<()> {
        if self.engine().needs(modality) == Needs::default() {
            return Ok(());
        }
        self.change(|engine| self.supply(engine, modality))
    }

    /// Brings the engine what it needs, until it needs nothing.
    fn supply(&self, engine: &mut Engine, modality: Modality) -> Result<()> {
        loop {
            match engine.needs(modality) {
                Needs { parts, .. } if !parts.is_empty() => {
                    let loaded = parts.into_iter().map(|part| Ok((part, self.model.load(part)?)));
                    engine.give(loaded.collect::<Result<Vec<_>>>()?)?;
                }
                Needs { titles: Some((encoder, titles)), .. } => {
                    engine.give_titles(encoder, &self.reader.read_texts(&titles, encoder, &self.model)?);
                }
                _ => return Ok(()),
            }
        }
    }

    fn change(&self, change: impl FnOnce(&mut Engine) -> Result<()> + Send) -> Result<()> {
        isolated(|| change(Arc::make_mut(&mut self.engine.lock().unwrap_or_else(PoisonError::into_inner))))
    }
}
