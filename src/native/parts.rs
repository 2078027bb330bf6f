//! Where each part of a model comes from: training, a folder, or the cache.

use burn::tensor::Device;

use super::Cache;
use super::files::{self, Shards};
use super::model::{Model, Origin};
use super::name_parts::NameParts;
use crate::Result;
use crate::encoders::{Encoder, Share, TextEncoder, Tokenizer};
use crate::format::{Part, Weights};
use crate::script::Scripts;

impl Model {
    pub(super) fn load(&self, part: Part) -> Result<Weights> {
        self.shards(part)?.unpack()
    }

    pub(super) fn basic_text(&self) -> Result<&TextEncoder> {
        if let Some(loaded) = self.basic_text.get() {
            return Ok(loaded);
        }
        let loaded = self.load_text_encoder(Encoder::BASIC_TEXT, &self.blueprint.scripts)?;
        Ok(self.basic_text.get_or_init(|| loaded))
    }

    pub(super) fn text_encoder(&self, encoder: Encoder, scripts: &Scripts) -> Result<TextEncoder> {
        if encoder == Encoder::BASIC_TEXT {
            self.basic_text().cloned()
        } else {
            self.load_text_encoder(encoder, scripts)
        }
    }

    /// Changes whenever the encoder's weights do. It does not read them.
    pub(super) fn fingerprint(&self, encoder: Encoder, scripts: &Scripts) -> Result<String> {
        let part = encoder.traits().part;
        match (self.trained.get(&part), &self.origin) {
            (Some(shards), _) => Ok(shards.fingerprint()),
            (None, Origin::Folder(_, manifest)) => Ok(files::fingerprint(&manifest.parts[&part])),
            (None, Origin::Names(cache)) => {
                let make = || {
                    let mut weights = Weights::default();
                    weights.put_text("fingerprint", cache.encoder_shards(encoder, scripts)?.fingerprint());
                    Ok(weights)
                };
                let key = format!("fingerprint {}", Cache::encoder_key(encoder, scripts));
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
            Origin::Names(cache) => {
                let encoders = Encoder::ALL.map(|encoder| Cache::encoder_key(encoder, &self.blueprint.scripts));
                format!("{encoders:?} {}", NameParts::new(self, cache).key())
            }
        };
        format!("{} {} {trained:?} {origin}", env!("CARGO_PKG_VERSION"), self.blueprint.manifest([].into()).to_json())
    }

    pub(super) fn shards(&self, part: Part) -> Result<Shards> {
        self.shards_for(part, &self.blueprint.scripts)
    }

    /// Only an encoder that is still to be made goes by the `scripts`.
    fn shards_for(&self, part: Part, scripts: &Scripts) -> Result<Shards> {
        match (self.trained.get(&part), &self.origin, Encoder::in_part(part)) {
            (Some(shards), ..) => Ok(shards.clone()),
            (None, Origin::Folder(folder, manifest), _) => Shards::read(folder, &manifest.parts[&part]),
            (None, Origin::Names(cache), Some(encoder)) => cache.encoder_shards(encoder, scripts),
            (None, Origin::Names(_), None) if part == Part::Taxonomy => {
                Ok(Shards(Weights::of_taxonomy(&self.taxonomy).pack()))
            }
            (None, Origin::Names(cache), None) => NameParts::new(self, cache).part(part),
        }
    }

    fn load_text_encoder(&self, encoder: Encoder, scripts: &Scripts) -> Result<TextEncoder> {
        // A tokenizer takes as long to start as all the weights take to unpack.
        let shards = self.shards_for(encoder.traits().part, scripts)?;
        let (tokenizer, weights) = shards.unpack_taking(|weights| Tokenizer::take(encoder, weights))?;
        TextEncoder::from_parts(encoder, tokenizer, weights, Share::WHOLE, &Device::flex())
    }
}
