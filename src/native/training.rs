//! Training a model natively: encoding its rows, and putting what is learned into it.

use super::files::Shards;
use super::scoring::{categories_of, check_photo_encoder};
use super::{Cache, Classifier, Model};
use crate::build::encoders::Changes;
use crate::format::Part;
use crate::head::Head;
use crate::train::{Example, Settings, TrainingSet};
use crate::{Error, ErrorCode, Listing, Result, Task, Training};

impl Model {
    /// Teaches a model [from names](Self::from_names) with listings, each labelled with a category's id or path.
    ///
    /// Labelled parents become selectable. If the labels teach nothing, the model stays one from names alone, and
    /// [`Self::is_trained`] is false. It [downloads](crate#what-downloads-what) the encoders that the listings need.
    pub fn train(self, listings: &[Listing], labels: &[impl AsRef<str>]) -> Result<(Self, Training)> {
        let labels = categories_of(labels, listings, &self.taxonomy)?;
        self.train_with(listings, &labels, &Settings::default())
    }

    /// The same with `labels` that index its taxonomy.
    pub(crate) fn train_with(
        mut self,
        listings: &[Listing],
        labels: &[usize],
        settings: &Settings,
    ) -> Result<(Self, Training)> {
        settings.check()?;
        let cache = self.cache()?.clone();
        labels.iter().for_each(|&label| self.taxonomy.make_selectable(label));
        self.blueprint.own_features = listings.iter().any(|listing| listing.features.is_some());
        let Read { mut head, examples, troubles } = Read::new(&self, listings, labels, &cache)?;
        let mut set = TrainingSet::new(&head, examples, settings)?;

        let (mut taught, mut adapter_losses) = (self.clone(), Vec::new());
        if let Some(encoder) = settings.lora {
            let weights = cache.convert(encoder, &Changes::new(), |conversion| conversion.unquantized())?;
            let pixels = |listing: usize| listings[listing].photos[0].pixels();
            let tuning = set.tune(encoder, weights, &pixels, cache.progress.as_ref())?;
            let tuned = cache.convert(encoder, &tuning.changes, |conversion| conversion.quantized())?;
            taught.basic_text.take();
            taught.trained.insert(encoder.traits().part, Shards(tuned.pack()));
            let again = Read::new(&taught, listings, labels, &cache)?;
            set.replace_examples(again.examples)?;
            (head, adapter_losses) = (again.head, tuning.losses);
        }

        let (learned, training) = set.fit(&head, cache.progress.as_ref())?;
        let training = Training { troubles, adapter_losses, ..training };
        let Some(learned) = learned else { return Ok((self, training)) };
        taught.trained.insert(Part::Learned, Shards(learned.pack()));
        taught.blueprint.is_trained = true;
        Ok((taught, training))
    }
}

/// Labelled listings, encoded.
struct Read {
    /// With the names that they need.
    head: Head,
    examples: Vec<Example>,
    troubles: Vec<(usize, Error)>,
}

impl Read {
    fn new(model: &Model, listings: &[Listing], labels: &[usize], cache: &Cache) -> Result<Self> {
        let classifier = Classifier::new(model.clone()).with_vector_cache(cache);
        let report = |done| cache.report(Task::Encode, done as u64, listings.len() as u64);
        let all = classifier.map_encoded(listings, report, |_, _, it| check_photo_encoder(it).map(|()| it.gather()))?;
        let (mut examples, mut troubles) = (Vec::new(), Vec::new());
        for (listing, (gathered, &label)) in all.into_iter().zip(labels).enumerate() {
            troubles.extend(gathered.trouble.map(|error| (listing, error)));
            examples.extend((!gathered.evidence.is_empty()).then_some(Example {
                listing,
                evidence: gathered.evidence,
                label,
            }));
        }
        if examples.is_empty() {
            return Err(ErrorCode::BadCatalogue.because("no labelled row has a title or a photo that can be read"));
        }
        Ok(Self { head: classifier.engine().head().clone(), examples, troubles })
    }
}
