//! A model on this machine: a built folder, or a taxonomy whose parts are made when they are first needed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::files::Shards;
use super::{Cache, folder};
use crate::encoders::{Encoder, TextEncoder};
use crate::engine::{Blueprint, TokenCount};
use crate::format::{Manifest, Part};
use crate::head::Parameters;
use crate::head::learned::Learned;
use crate::script::Scripts;
use crate::taxonomy::{Diff, Match};
use crate::{ErrorCode, Quality, Result, Taxonomy};

/// Everything that a [`Classifier`](crate::Classifier) needs. Opening one reads little; parts follow on demand.
#[derive(Clone)]
pub struct Model {
    pub(super) taxonomy: Taxonomy,
    pub(super) blueprint: Blueprint,
    pub(super) origin: Origin,
    /// Whether large text helps small text with the names, at `compact`.
    pub(super) uses_large_text: bool,
    /// The parts that training has made, which take the place of the origin's.
    pub(super) trained: BTreeMap<Part, Shards>,
    /// It tells the language, reads the names, and then reads titles, so it is loaded only once.
    pub(super) basic_text: OnceLock<TextEncoder>,
}

/// Where a model's parts come from.
#[derive(Clone)]
pub(super) enum Origin {
    Folder(PathBuf, Manifest),
    Names(Cache),
}

impl Model {
    /// Opens a folder that [`Self::save`] or `aislewise build` wrote. Such a model downloads nothing.
    pub fn open(folder: &Path) -> Result<Self> {
        let manifest = folder::read_manifest(folder)?;
        let blueprint =
            Blueprint::of(&manifest).map_err(|it| it.in_file(folder.join(Manifest::FILE_NAME).display()))?;
        let taxonomy = Shards::read(folder, &manifest.parts[&Part::Taxonomy])?.unpack()?.into_taxonomy()?;
        Ok(Self::new(taxonomy, blueprint, Origin::Folder(folder.into(), manifest)))
    }

    /// A model from a taxonomy's names alone. With no `quality`, it is compact for English names and best for others.
    ///
    /// Its encoders are [downloaded](crate#what-downloads-what) into the cache when they are first needed.
    pub fn from_names(taxonomy: Taxonomy, quality: Option<Quality>, cache: Cache) -> Result<Self> {
        Self::from_blueprint(taxonomy, Blueprint::new(quality, Arc::new(Parameters::current())), cache)
    }

    /// A model for the next version of the tree, with this one's encoders and all that it has learned about the
    /// categories that are still there. It downloads what [`Self::from_names`] would.
    pub fn carried_over(&self, taxonomy: Taxonomy, cache: Cache) -> Result<Self> {
        self.carried_along(Diff::new(&self.taxonomy, &taxonomy).matches(), taxonomy.clone(), cache)
    }

    /// Has small text alone read the names for titles at `compact`, as a page does with a raw taxonomy. That spares
    /// large text's download and time, and costs about three points of accuracy.
    #[must_use]
    pub fn without_large_text(self) -> Self {
        Self { uses_large_text: false, ..self }
    }

    /// The tree that it answers from.
    pub fn taxonomy(&self) -> &Taxonomy {
        &self.taxonomy
    }

    /// Which encoders read a listing.
    pub fn quality(&self) -> Quality {
        self.blueprint.quality
    }

    /// Whether labelled rows have taught it.
    pub fn is_trained(&self) -> bool {
        self.blueprint.is_trained
    }

    /// Writes a static folder, ready to serve.
    ///
    /// A model that is already there stays whole until the new one is, and its files stay until the next save.
    pub fn save(&self, folder: &Path) -> Result<()> {
        self.save_with(folder, &[]).map(drop)
    }

    /// Saves further parts too, and returns the manifest.
    pub(crate) fn save_with(&self, folder: &Path, further: &[Part]) -> Result<Manifest> {
        folder::replaced_manifest(folder)?;
        let parts = self.blueprint.parts().into_iter().chain(further.iter().copied());
        let all = parts.map(|part| Ok((part, self.shards(part)?))).collect::<Result<Vec<_>>>()?;
        folder::publish(folder, self.blueprint.manifest(BTreeMap::new()), &all)
    }

    pub(crate) fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    pub(crate) fn from_blueprint(taxonomy: Taxonomy, blueprint: Blueprint, cache: Cache) -> Result<Self> {
        Self::new(taxonomy, blueprint, Origin::Names(cache)).fitted_to_names()
    }

    /// As [`Blueprint::choose_for_titles`]. Returns the warning that answers to these titles would carry.
    pub(crate) fn choose_for_titles(&mut self, titles: &[&str], scripts: Scripts) -> Result<Option<String>> {
        self.choose(|blueprint, count| blueprint.choose_for_titles(titles, scripts, count))?;
        self.warning_for(titles)
    }

    /// As [`Blueprint::warning_for`].
    pub(super) fn warning_for(&self, titles: &[&str]) -> Result<Option<String>> {
        self.blueprint.warning_for(titles, &|word| self.token_count(word))
    }

    /// As [`Self::carried_over`], given the category of this model's that each of the new tree's continues.
    pub(crate) fn carried_along(
        &self,
        matches: &[Option<Match>],
        mut taxonomy: Taxonomy,
        cache: Cache,
    ) -> Result<Self> {
        let mut trained = BTreeMap::new();
        if self.is_trained() {
            let learned = Learned::from_weights(self.load(Part::Learned)?, &self.taxonomy)?;
            trained.insert(
                Part::Learned,
                Shards(learned.carried_over(&self.taxonomy, &mut taxonomy, matches)?.to_weights().pack()),
            );
        }
        // Training may have tuned them. One that can take further scripts never is, and is made for the new names.
        let may_be_tuned = |it: &Encoder| it.traits().text.as_ref().is_none_or(|text| !text.has_further_scripts);
        for part in
            self.blueprint.parts().into_iter().filter(|&part| Encoder::in_part(part).filter(may_be_tuned).is_some())
        {
            trained.insert(part, self.shards(part)?);
        }
        let blueprint =
            Blueprint { is_quality_open: false, is_vocabulary_open: true, warning: None, ..self.blueprint.clone() };
        Self { trained, ..Self::new(taxonomy, blueprint, Origin::Names(cache)) }.fitted_to_names()
    }

    /// Fails for a folder, whose parts are made already.
    pub(super) fn cache(&self) -> Result<&Cache> {
        match &self.origin {
            Origin::Names(cache) if !self.is_trained() => Ok(cache),
            _ => Err(ErrorCode::BadOption.because("training starts from a taxonomy's names, not from a built model")),
        }
    }

    fn new(taxonomy: Taxonomy, blueprint: Blueprint, origin: Origin) -> Self {
        Self {
            taxonomy,
            blueprint,
            origin,
            uses_large_text: true,
            trained: BTreeMap::new(),
            basic_text: OnceLock::new(),
        }
    }

    fn fitted_to_names(mut self) -> Result<Self> {
        let taxonomy = self.taxonomy.clone();
        self.choose(|blueprint, count| blueprint.choose_for_names(&taxonomy, count)).map(|()| self)
    }

    fn choose(&mut self, choose: impl FnOnce(&mut Blueprint, TokenCount<'_>) -> Result<()>) -> Result<()> {
        let mut blueprint = self.blueprint.clone();
        choose(&mut blueprint, &|word| self.token_count(word))?;
        self.blueprint = blueprint;
        Ok(())
    }

    fn token_count(&self, word: &str) -> Result<usize> {
        Ok(self.basic_text()?.tokenizer().ids(word)?.len())
    }
}
