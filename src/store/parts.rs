//! Where each part of a model comes from: training, a folder, or the cache.

use burn::tensor::{Device, read_sync};

use super::Cache;
use super::convert::RECIPE;
use super::files::{self, Shards};
use super::model::{Model, Origin};
use super::sources::Source;
use crate::encoders::{Encoder, TextEncoder};
use crate::head::names;
use crate::model::{Part, Weights};
use crate::{Result, Task};

/// Categories read between reports of progress.
const NAMES_AT_ONCE: usize = 128;

impl Model {
    pub(crate) fn load(&self, part: Part) -> Result<Weights> {
        self.shards(part)?.unpack()
    }

    /// Small text is loaded once: it tells the language, reads the names, and then reads titles.
    pub(crate) fn text_encoder(&self, encoder: Encoder) -> Result<TextEncoder> {
        if let Some(loaded) = self.small_text.get().filter(|_| encoder == Encoder::SmallText) {
            return Ok(loaded.clone());
        }
        let loaded = TextEncoder::load(encoder, self.load(encoder.weights())?, &Device::flex())?;
        Ok(if encoder == Encoder::SmallText { self.small_text.get_or_init(|| loaded).clone() } else { loaded })
    }

    /// Changes whenever the encoder's weights do. It does not read them.
    pub(crate) fn fingerprint(&self, encoder: Encoder) -> Result<String> {
        match (self.trained.get(&encoder.weights()), &self.origin) {
            (Some(shards), _) => Ok(shards.fingerprint()),
            (None, Origin::Folder(_, manifest)) => Ok(files::fingerprint(&manifest.parts[&encoder.weights()])),
            (None, Origin::Names(cache)) => {
                let key = format!("fingerprint {encoder:?} {} {RECIPE}", Source::of(encoder).revision);
                let make = || Ok(text_part("fingerprint", cache.encoder_shards(encoder)?.fingerprint()));
                cache.remember(&key, make)?.unpack()?.take_text("fingerprint")
            }
        }
    }

    /// Changes whenever its answers could.
    #[cfg(feature = "cli")]
    pub(crate) fn identity(&self) -> String {
        let trained = Vec::from_iter(self.trained.values().map(Shards::fingerprint));
        let origin = match &self.origin {
            Origin::Folder(_, manifest) => files::fingerprint(manifest.files()),
            Origin::Names(_) => format!("{RECIPE} {} {}", names::RECIPE, self.taxonomy().to_json()),
        };
        format!("{} {:?} {trained:?} {origin}", env!("CARGO_PKG_VERSION"), self.quality())
    }

    pub(super) fn shards(&self, part: Part) -> Result<Shards> {
        if let Some(shards) = self.trained.get(&part) {
            return Ok(shards.clone());
        }
        let cache = match &self.origin {
            Origin::Folder(folder, manifest) => return Shards::read(folder, &manifest.parts[&part]),
            Origin::Names(cache) => cache,
        };
        match part {
            Part::Taxonomy => Ok(Shards(text_part("taxonomy", self.taxonomy().to_json()).pack())),
            Part::Head => Err(crate::model::unusable("head")),
            Part::SmallText => cache.encoder_shards(Encoder::SmallText),
            Part::LargeText => cache.encoder_shards(Encoder::LargeText),
            Part::Photo => cache.encoder_shards(Encoder::Photo),
            Part::SmallTextNames => self.name_shards(Encoder::SmallText, cache),
            Part::LargeTextNames => self.name_shards(Encoder::LargeText, cache),
        }
    }

    fn name_shards(&self, encoder: Encoder, cache: &Cache) -> Result<Shards> {
        let taxonomy = self.taxonomy();
        let key = format!("names {} {} {}", names::RECIPE, self.fingerprint(encoder)?, taxonomy.to_json());
        cache.remember(&key, || {
            let (reader, selectable) = (self.text_encoder(encoder)?, taxonomy.selectable());
            let mut vectors = vec![None; taxonomy.categories().len()];
            for (index, batch) in selectable.chunks(NAMES_AT_ONCE).enumerate() {
                let texts: Vec<_> = batch.iter().map(|&category| names::texts(encoder, taxonomy, category)).collect();
                for (&category, vector) in batch.iter().zip(read_sync(names::encode(&reader, &texts))?) {
                    vectors[category] = Some(vector);
                }
                cache.report(Task::ReadNames, (index * NAMES_AT_ONCE + batch.len()) as u64, selectable.len() as u64);
            }
            Ok(names::to_weights(&vectors, encoder.width()))
        })
    }
}

fn text_part(name: &str, text: String) -> Weights {
    let mut weights = Weights::default();
    weights.put_text(name, text);
    weights
}
