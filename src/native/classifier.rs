//! The whole pipeline natively: listings in, answers out.

use rayon::prelude::*;

use crate::encoders::Encoder;
use crate::head::learned::Learned;
use crate::head::names::{PhotoNames, TitleNames};
use crate::head::{Evidence, Head};
use crate::format::Part;
use crate::reader::Reader;
use crate::{Answer, Cache, ErrorCode, Listing, Model, Options, Result};

/// Suggests categories on all cores. Each encoder is loaded when a listing first needs it.
pub struct Classifier {
    model: Model,
    head: Head,
    reader: Reader,
}

impl Classifier {
    /// Loads nothing yet.
    pub fn new(model: Model) -> Self {
        let mut head = Head::new(model.taxonomy().clone());
        head.scripts = model.scripts().clone();
        Self { head, model, reader: Reader::default() }
    }

    /// Keeps listings' vectors in `cache`, so that the same titles and photos are never encoded twice.
    #[must_use]
    pub fn remembering(mut self, cache: &Cache) -> Self {
        self.reader.cache_folder = Some(cache.folder.clone());
        self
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

    /// Takes a person's word for a listing's category, given as an id or a path. Listings like it follow at once.
    pub fn learn(&mut self, listing: &Listing, category: &str) -> Result<()> {
        self.head.correctable(category)?;
        let evidence = self.read_all(std::slice::from_ref(listing), |_| (), |_, evidence| evidence)?.remove(0);
        self.head.learn(&evidence, category)
    }

    /// Encodes the listings, and gives what `finish` makes of each.
    pub(crate) fn read_all<T: Send>(
        &mut self,
        listings: &[Listing],
        mut on_progress: impl FnMut(usize),
        finish: impl Fn(&Head, Evidence) -> T + Sync,
    ) -> Result<Vec<T>> {
        self.load_learned()?;
        self.check_features(listings)?;
        // Titles encode faster in numbers; photos take long enough for small batches to keep the progress moving.
        let per_thread = if listings.iter().any(|listing| listing.photo.is_some()) { 16 } else { 128 };
        let mut results = Vec::with_capacity(listings.len());
        for round in listings.chunks(per_thread * rayon::current_num_threads()) {
            let all = self.reader.read(round, &self.model)?;
            self.load_names(&all)?;
            results.par_extend(all.into_par_iter().map(|evidence| finish(&self.head, evidence)));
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

    fn load_learned(&mut self) -> Result<()> {
        if self.head.learned().is_none() && self.model.is_trained() {
            self.head.set_learned(Learned::load(self.model.load(Part::Head)?, self.head.taxonomy())?);
        }
        Ok(())
    }

    fn load_names(&mut self, all: &[Evidence]) -> Result<()> {
        let Self { model, head, .. } = self;
        let any_has = |encoder| all.iter().any(|evidence| evidence.vector(Some(encoder)).is_some());
        let encoder = model.quality().name_encoder();
        if head.title_names.is_none() && any_has(encoder) {
            head.title_names = Some(TitleNames::load(encoder, head.taxonomy(), &mut |part| model.load(part))?);
        }
        if head.photo_names.is_none() && any_has(Encoder::Photo) {
            head.photo_names = Some(PhotoNames::load(model.load(Part::PhotoNames)?, head.taxonomy())?);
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
