//! A model on this machine: a built folder, or a taxonomy whose parts are made when they are first needed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::files::Shards;
use super::{Cache, folder};
use crate::encoders::TextEncoder;
use crate::head::learned::Learned;
use crate::language::Scripts;
use crate::format::{Manifest, Part, Quality};
use crate::taxonomy::{Diff, Taxonomy};
use crate::{ErrorCode, Result};

/// Everything that a [`Classifier`](crate::Classifier) needs. Opening one reads little; parts follow on demand.
pub struct Model {
    taxonomy: Taxonomy,
    pub(super) quality: Quality,
    /// Whether the caller or a folder settled the quality, and not the language.
    pub(super) quality_is_given: bool,
    pub(super) scripts: Scripts,
    /// Whether large text helps small text with the names, at `compact`.
    pub(super) uses_large_text: bool,
    pub(super) origin: Origin,
    own_features: bool,
    /// What training has made.
    pub(super) trained: BTreeMap<Part, Shards>,
    pub(super) small_text: OnceLock<TextEncoder>,
}

pub(super) enum Origin {
    Folder(PathBuf, Manifest),
    Names(Cache),
}

impl Model {
    /// Opens a folder that [`Self::save`] wrote.
    pub fn open(folder: &Path) -> Result<Self> {
        let manifest = folder::read_manifest(folder)?;
        let taxonomy = Shards::read(folder, &manifest.parts[&Part::Taxonomy])?.unpack().and_then(Taxonomy::load)?;
        let Manifest { quality, own_features, .. } = manifest;
        let scripts = manifest.scripts.clone();
        Ok(Self { own_features, scripts, ..Self::new(taxonomy, quality, Origin::Folder(folder.into(), manifest)) })
    }

    /// A model from a taxonomy's names alone. With no `quality`, it is compact for English names and best for others.
    pub fn from_names(taxonomy: Taxonomy, quality: Option<Quality>, cache: Cache) -> Result<Self> {
        let mut model = Self::new(taxonomy, quality.unwrap_or(Quality::Compact), Origin::Names(cache));
        model.quality_is_given = quality.is_some();
        model.suit_names().map(|()| model)
    }

    /// A model for the next version of the tree, with this one's encoders and all that it has learned about the
    /// categories that are still there.
    pub fn carried_over(&self, mut taxonomy: Taxonomy, cache: Cache) -> Result<Self> {
        let matches = Diff::new(&self.taxonomy, &taxonomy).matches().to_vec();
        let mut trained = BTreeMap::new();
        if self.is_trained() {
            let learned = Learned::from_weights(self.load(Part::Head)?, &self.taxonomy)?;
            // Parents that rows were labelled with stay selectable.
            for (category, found) in matches.iter().enumerate() {
                let is_labelled_parent =
                    |old: usize| !self.taxonomy.categories()[old].leaf && learned.scorer.name_trust[old] < 1.0;
                if found.is_some_and(|found| is_labelled_parent(found.old)) {
                    taxonomy.make_selectable(category);
                }
            }
            let carried = learned.carried_over(&taxonomy, &matches);
            if carried.bias.is_empty() {
                return Err(ErrorCode::BadOption
                    .because("none of the categories that the model has learned is in this taxonomy"));
            }
            trained.insert(Part::Head, Shards(carried.to_weights().pack()));
        }
        // Training may have tuned them.
        for part in [Part::SmallText, Part::Photo].into_iter().filter(|_| !self.own_features) {
            trained.insert(part, self.shards(part)?);
        }
        let (own_features, scripts) = (self.own_features, self.scripts.clone());
        let mut model =
            Self { own_features, scripts, trained, ..Self::new(taxonomy, self.quality, Origin::Names(cache)) };
        model.suit_names().map(|()| model)
    }

    fn new(taxonomy: Taxonomy, quality: Quality, origin: Origin) -> Self {
        Self {
            taxonomy,
            quality,
            quality_is_given: true,
            uses_large_text: true,
            scripts: Scripts::new(),
            origin,
            own_features: false,
            trained: BTreeMap::new(),
            small_text: OnceLock::new(),
        }
    }

    /// Has small text alone read the names for titles at `compact`, as a page does with a raw taxonomy. That spares
    /// large text's download and time, and costs about three points of accuracy.
    #[must_use]
    pub fn in_a_hurry(self) -> Self {
        Self { uses_large_text: false, ..self }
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
        folder::replaced_manifest(folder)
    }

    /// Writes a static folder, ready to serve, and returns its manifest.
    ///
    /// A model that is already there stays whole until the new one is, and its files stay until the next save.
    pub fn save(&self, folder: &Path) -> Result<Manifest> {
        self.save_with(folder, &[])
    }

    /// Saves further parts too.
    pub(crate) fn save_with(&self, folder: &Path, further: &[Part]) -> Result<Manifest> {
        Self::check_destination(folder)?;
        let mut manifest = Manifest::new(self.quality, self.own_features);
        manifest.scripts = self.scripts.clone();
        let mut parts = [&manifest.parts_needed(), further].concat();
        parts.extend(self.is_trained().then_some(Part::Head));
        parts.dedup();
        let all = parts.into_iter().map(|part| Ok((part, self.shards(part)?))).collect::<Result<Vec<_>>>()?;
        folder::publish(folder, manifest, &all)
    }

    #[cfg(feature = "train")]
    pub(crate) fn prepare_for_training(&mut self, labels: &[usize], own_features: bool) -> Result<()> {
        if self.is_trained() || matches!(self.origin, Origin::Folder(..)) {
            return Err(ErrorCode::BadOption.because("training starts from a taxonomy's names, not from a built model"));
        }
        labels.iter().for_each(|&label| self.taxonomy.make_selectable(label));
        self.own_features = own_features;
        Ok(())
    }

    #[cfg(feature = "train")]
    pub(crate) fn replace(&mut self, part: Part, weights: &crate::format::Weights) {
        self.small_text.take();
        self.trained.insert(part, Shards(weights.pack()));
    }

    /// Goes back to the encoders as they ship.
    #[cfg(feature = "train")]
    pub(crate) fn forget_training(&mut self) {
        self.small_text.take();
        self.trained.clear();
    }
}
