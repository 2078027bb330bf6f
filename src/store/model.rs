//! A model on this machine: a built folder, or a taxonomy whose parts are made when they are first needed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use burn::tensor::{Device, read_sync};

use super::Cache;
use super::files::{self, Shards};
use crate::encoders::{Encoder, TextEncoder};
use crate::head::names;
use crate::model::{Manifest, Part, Quality, Weights};
use crate::taxonomy::Taxonomy;
use crate::{ErrorCode, Result, Task};

const MAX_MANIFEST_BYTES: usize = 1 << 20;
/// Categories read between reports of progress.
const NAMES_AT_ONCE: usize = 128;

/// Everything that a [`Classifier`](crate::Classifier) needs. Opening one reads little; parts follow on demand.
pub struct Model {
    taxonomy: Taxonomy,
    quality: Quality,
    origin: Origin,
}

enum Origin {
    Folder(PathBuf, Manifest),
    Names(Cache),
}

impl Model {
    /// Opens a folder that [`Self::save`] wrote.
    pub fn open(folder: &Path) -> Result<Self> {
        let manifest = read_manifest(folder)?;
        let taxonomy = Shards::read(folder, &manifest.parts[&Part::Taxonomy])?.unpack().and_then(Taxonomy::load)?;
        Ok(Self { taxonomy, quality: manifest.quality, origin: Origin::Folder(folder.into(), manifest) })
    }

    /// A model from a taxonomy's names alone. With no `quality`, it is compact for English names and best for others.
    pub fn from_names(taxonomy: Taxonomy, quality: Option<Quality>, cache: Cache) -> Result<Self> {
        let by_language = || names::default_quality(&taxonomy, text_encoder(Encoder::SmallText, &cache)?.tokenizer());
        Ok(Self { quality: quality.map_or_else(by_language, Ok)?, taxonomy, origin: Origin::Names(cache) })
    }

    /// The tree that it answers from.
    pub fn taxonomy(&self) -> &Taxonomy {
        &self.taxonomy
    }

    /// Which encoders read a listing.
    pub fn quality(&self) -> Quality {
        self.quality
    }

    /// Writes a static folder, ready to serve, and returns its manifest.
    ///
    /// The manifest goes last, so a model that is already there stays whole until the new one is.
    pub fn save(&self, folder: &Path) -> Result<Manifest> {
        let replace = |error: crate::Error| error.at("this folder's manifest would be lost; choose another folder");
        let earlier =
            folder.join(Manifest::FILE_NAME).exists().then(|| read_manifest(folder).map_err(replace)).transpose()?;
        let shards = Manifest::parts_needed(self.quality).map(|part| Ok((part, self.shards(part)?)));
        let mut parts = BTreeMap::new();
        for (part, shards) in shards.collect::<Result<Vec<_>>>()? {
            parts.insert(part, shards.write(folder)?);
        }
        let manifest = Manifest::new(self.quality, parts);
        let json = serde_json::to_vec_pretty(&manifest).expect("a manifest is always JSON");
        files::write(&folder.join(Manifest::FILE_NAME), &json)?;
        for file in earlier.iter().flat_map(Manifest::files).filter(|&file| !manifest.files().any(|kept| kept == file))
        {
            // A leftover file does no harm.
            fs::remove_file(folder.join(&file.name)).ok();
        }
        Ok(manifest)
    }

    pub(crate) fn load(&self, part: Part) -> Result<Weights> {
        self.shards(part)?.unpack()
    }

    fn shards(&self, part: Part) -> Result<Shards> {
        let cache = match &self.origin {
            Origin::Folder(folder, manifest) => return Shards::read(folder, &manifest.parts[&part]),
            Origin::Names(cache) => cache,
        };
        match part {
            Part::Taxonomy => {
                let mut weights = Weights::default();
                weights.put_text("taxonomy", self.taxonomy.to_json());
                Ok(Shards(weights.pack()))
            }
            Part::SmallText => cache.encoder_shards(Encoder::SmallText),
            Part::LargeText => cache.encoder_shards(Encoder::LargeText),
            Part::Photo => cache.encoder_shards(Encoder::Photo),
            Part::SmallTextNames => self.name_shards(Encoder::SmallText, cache),
            Part::LargeTextNames => self.name_shards(Encoder::LargeText, cache),
        }
    }

    fn name_shards(&self, encoder: Encoder, cache: &Cache) -> Result<Shards> {
        let key = format!("names {} {} {}", names::RECIPE, Cache::encoder_key(encoder), self.taxonomy.to_json());
        cache.remember(&key, || {
            let reader = text_encoder(encoder, cache)?;
            let selectable = self.taxonomy.selectable();
            let mut vectors = vec![None; self.taxonomy.categories().len()];
            for (index, batch) in selectable.chunks(NAMES_AT_ONCE).enumerate() {
                let texts: Vec<_> =
                    batch.iter().map(|&category| names::texts(encoder, &self.taxonomy, category)).collect();
                for (&category, vector) in batch.iter().zip(read_sync(names::encode(&reader, &texts))?) {
                    vectors[category] = Some(vector);
                }
                cache.report(Task::ReadNames, (index * NAMES_AT_ONCE + batch.len()) as u64, selectable.len() as u64);
            }
            Ok(names::to_weights(&vectors, encoder.width()))
        })
    }
}

fn text_encoder(encoder: Encoder, cache: &Cache) -> Result<TextEncoder> {
    TextEncoder::load(encoder, cache.quantized(encoder)?, &Device::flex())
}

fn read_manifest(folder: &Path) -> Result<Manifest> {
    let path = folder.join(Manifest::FILE_NAME);
    let json = files::read(&path, MAX_MANIFEST_BYTES)
        .map_err(|error| ErrorCode::BadModel.because(format!("{error}; name a folder that `aislewise build` wrote")))?;
    Manifest::parse(&json).map_err(|error| error.at(path.display()))
}
