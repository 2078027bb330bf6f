//! A model on this machine: a built folder, or a taxonomy whose parts are made when they are first needed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use burn::tensor::{Device, read_sync};

use super::Cache;
use super::files::{self, Shards};
use super::names::NameMaker;
use crate::encoders::{Encoder, TextEncoder};
use crate::language::Scripts;
use crate::model::{Manifest, Part, Quality, Weights};
use crate::ops::Tuned;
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
    own_features: bool,
    scripts: Scripts,
    /// What training has made.
    trained: BTreeMap<Part, Shards>,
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
        let Manifest { quality, own_features, .. } = manifest;
        Ok(Self {
            taxonomy,
            quality,
            scripts: manifest.scripts.clone(),
            origin: Origin::Folder(folder.into(), manifest),
            own_features,
            trained: BTreeMap::new(),
        })
    }

    /// A model from a taxonomy's names alone. With no `quality`, it is compact for English names and best for others.
    pub fn from_names(taxonomy: Taxonomy, quality: Option<Quality>, cache: Cache) -> Result<Self> {
        let small_text =
            || TextEncoder::<Tuned>::load(Encoder::SmallText, cache.quantized(Encoder::SmallText)?, &Device::flex());
        let quality = quality.map_or_else(
            || {
                small_text()?;
                Ok(Quality::Compact)
            },
            Ok,
        )?;
        Ok(Self {
            taxonomy,
            quality,
            scripts: Scripts::new(),
            origin: Origin::Names(cache),
            own_features: false,
            trained: BTreeMap::new(),
        })
    }

    /// The tree that it answers from.
    pub fn taxonomy(&self) -> &Taxonomy {
        &self.taxonomy
    }

    /// Which encoders read a listing.
    pub fn quality(&self) -> Quality {
        self.quality
    }

    /// Whether labelled rows have taught it.
    pub fn is_trained(&self) -> bool {
        self.trained.contains_key(&Part::Head)
            || matches!(&self.origin, Origin::Folder(_, manifest) if manifest.parts.contains_key(&Part::Head))
    }

    /// Whether it reads [`Listing::features`](crate::Listing::features), and not titles and photos.
    pub fn reads_own_features(&self) -> bool {
        self.own_features
    }

    /// Fails if [`Self::save`] would refuse this folder. Otherwise gives the manifest that it would replace, if any.
    pub fn check_destination(folder: &Path) -> Result<Option<Manifest>> {
        if folder.is_file() {
            return Err(ErrorCode::Io.because("it is a file; name a folder").at(folder.display()));
        }
        let lost = |error: crate::Error| error.at("this folder's manifest would be lost; choose another folder");
        folder.join(Manifest::FILE_NAME).exists().then(|| read_manifest(folder).map_err(lost)).transpose()
    }

    /// Writes a static folder, ready to serve, and returns its manifest.
    ///
    /// The manifest goes last, so a model that is already there stays whole until the new one is.
    pub fn save(&self, folder: &Path) -> Result<Manifest> {
        let earlier = Self::check_destination(folder)?;
        let mut manifest = Manifest::new(self.quality, self.own_features);
        let mut parts = manifest.parts_needed();
        parts.extend(self.is_trained().then_some(Part::Head));
        parts.dedup();
        let all = parts.into_iter().map(|part| Ok((part, self.shards(part)?))).collect::<Result<Vec<_>>>()?;
        for (part, shards) in all {
            manifest.parts.insert(part, shards.write(folder)?);
        }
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

    /// Changes whenever the encoder's weights do.
    pub(crate) fn fingerprint(&self, encoder: Encoder) -> Result<String> {
        Ok(self.shards(encoder.weights())?.fingerprint())
    }

    #[cfg(feature = "train")]
    pub(crate) fn prepare_for_training(&mut self, labels: &[usize], own_features: bool) -> Result<()> {
        if self.is_trained() || matches!(self.origin, Origin::Folder(..)) {
            return Err(ErrorCode::BadOption.because("training starts from a taxonomy's names, not from a built model"));
        }
        if labels.iter().any(|&label| label >= self.taxonomy.categories().len()) {
            return Err(ErrorCode::BadOption.because("a label is not an index into the taxonomy"));
        }
        labels.iter().for_each(|&label| self.taxonomy.make_selectable(label));
        self.own_features = own_features;
        Ok(())
    }

    #[cfg(feature = "train")]
    pub(crate) fn replace(&mut self, part: Part, weights: &Weights) {
        self.trained.insert(part, Shards(weights.pack()));
    }

    fn shards(&self, part: Part) -> Result<Shards> {
        if let Some(shards) = self.trained.get(&part) {
            return Ok(shards.clone());
        }
        let cache = match &self.origin {
            Origin::Folder(folder, manifest) => return Shards::read(folder, &manifest.parts[&part]),
            Origin::Names(cache) => cache,
        };
        match part {
            Part::Taxonomy => Ok(Shards(self.taxonomy.to_weights().pack())),
            Part::Head => Err(crate::model::unusable("head")),
            Part::SmallText => self.encoder_shards(Encoder::SmallText, &self.scripts),
            Part::LargeText => self.encoder_shards(Encoder::LargeText, &self.scripts),
            Part::Photo => self.encoder_shards(Encoder::Photo, &self.scripts),
            _ => NameMaker { model: self, cache }.part(part),
        }
    }

    pub(super) fn encoder_shards(&self, encoder: Encoder, scripts: &Scripts) -> Result<Shards> {
        match &self.origin {
            Origin::Names(cache) if !self.trained.contains_key(&encoder.weights()) => {
                cache.encoder_shards(encoder, scripts)
            }
            _ => self.shards(encoder.weights()),
        }
    }

    pub(super) fn encoder_key(&self, encoder: Encoder, scripts: &Scripts) -> String {
        self.trained.get(&encoder.weights()).map_or_else(|| Cache::encoder_key(encoder, scripts), Shards::fingerprint)
    }
}

fn read_manifest(folder: &Path) -> Result<Manifest> {
    let path = folder.join(Manifest::FILE_NAME);
    let json = files::read(&path, MAX_MANIFEST_BYTES)
        .map_err(|error| ErrorCode::BadModel.because(format!("{error}; name a folder that `aislewise build` wrote")))?;
    Manifest::parse(&json).map_err(|error| error.at(path.display()))
}
