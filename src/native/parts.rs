//! Where each part of a model comes from: training, a folder, or the cache.

use burn::tensor::Device;

use super::Cache;
use super::files::{self, Shards};
use super::model::{Model, Origin};
use super::names::NameMaker;
use crate::Result;
use crate::encoders::{Encoder, TextEncoder, Tokenizer};
use crate::language::Scripts;
use crate::format::{Part, Weights};

impl Model {
    pub(crate) fn load(&self, part: Part) -> Result<Weights> {
        self.shards(part)?.unpack()
    }

    /// Small text is loaded once: it tells the language, reads the names, and then reads titles.
    pub(crate) fn text_encoder(&self, encoder: Encoder) -> Result<TextEncoder> {
        self.text_encoder_for(encoder, &self.scripts)
    }

    pub(super) fn text_encoder_for(&self, encoder: Encoder, scripts: &Scripts) -> Result<TextEncoder> {
        if let Some(loaded) = self.small_text.get().filter(|_| encoder == Encoder::SmallText) {
            return Ok(loaded.clone());
        }
        // A tokenizer takes as long to start as all the weights take to unpack.
        let shards = self.encoder_shards(encoder, scripts)?;
        let (tokenizer, weights) = shards.unpack_taking(|weights| Tokenizer::take(encoder, weights))?;
        let loaded = TextEncoder::from_parts(encoder, tokenizer, weights, &Device::flex())?;
        Ok(if encoder == Encoder::SmallText { self.small_text.get_or_init(|| loaded).clone() } else { loaded })
    }

    /// Changes whenever the encoder's weights do. It does not read them.
    pub(crate) fn fingerprint(&self, encoder: Encoder, scripts: &Scripts) -> Result<String> {
        match (self.trained.get(&encoder.weights()), &self.origin) {
            (Some(shards), _) => Ok(shards.fingerprint()),
            (None, Origin::Folder(_, manifest)) => Ok(files::fingerprint(&manifest.parts[&encoder.weights()])),
            (None, Origin::Names(cache)) => {
                let key = format!("fingerprint {}", Cache::encoder_key(encoder, scripts));
                let make = || Ok(text_part("fingerprint", cache.encoder_shards(encoder, scripts)?.fingerprint()));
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
            Origin::Names(_) => {
                let encoders = Cache::encoder_key(Encoder::LargeText, &self.scripts);
                format!("{encoders} {} {}", super::names::recipe(), self.taxonomy().to_json())
            }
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
            Part::Taxonomy => Ok(Shards(self.taxonomy().to_weights().pack())),
            Part::Head => Err(crate::format::unusable("head")),
            Part::SmallText => self.encoder_shards(Encoder::SmallText, &self.scripts),
            Part::LargeText => self.encoder_shards(Encoder::LargeText, &self.scripts),
            Part::Photo => self.encoder_shards(Encoder::Photo, &self.scripts),
            _ => NameMaker { model: self, cache }.part(part),
        }
    }

    fn encoder_shards(&self, encoder: Encoder, scripts: &Scripts) -> Result<Shards> {
        match &self.origin {
            Origin::Names(cache) if !self.trained.contains_key(&encoder.weights()) => {
                cache.encoder_shards(encoder, scripts)
            }
            _ => self.shards(encoder.weights()),
        }
    }
}

fn text_part(name: &str, text: String) -> Weights {
    let mut weights = Weights::default();
    weights.put_text(name, text);
    weights
}
