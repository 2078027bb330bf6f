//! A model in use: the one pipeline that the command line, Node and a page all drive. It does no I/O.
//!
//! A host asks what the engine [needs](Engine::needs) and brings it. It encodes each listing as the
//! [plan](Blueprint::plan) says, and hands the vectors over for an [answer](Engine::answer). Every rule is here; a host
//! only fetches, stores, schedules and decodes images.

mod blueprint;
mod corrections;
mod encoded;
mod language;
mod learning;
mod name_maker;
mod opening;
mod raw;
#[cfg(all(test, feature = "native"))]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use blueprint::{Blueprint, Plan};
pub use corrections::{Correction, Corrections};
pub use encoded::{EncodedListing, EncodedPhoto, EncodedText, Gathered};
pub use language::{RAREST_SCRIPT, TokenCount};
pub use name_maker::NameMaker;
pub use opening::{Opening, Saved};
use serde::Serialize;

use crate::encoders::Encoder;
use crate::format::{Part, Weights, unusable};
use crate::head::learned::Learned;
use crate::head::names::{PhotoNames, TextNames};
use crate::head::{Choice, Head};
use crate::listing::Modality;
use crate::{Answer, ErrorCode, Result, Taxonomy};

/// A head, the parts that are on their way into it, and people's corrections.
#[derive(Clone)]
pub struct Engine {
    blueprint: Blueprint,
    head: Head,
    /// The parts that have been given or made, until they are loaded.
    given: BTreeMap<Part, Weights>,
    /// Whether they stay after that, to be saved.
    keeps_parts: bool,
    raw: Option<raw::Raw>,
    corrections: Vec<learning::Held>,
}

/// What an engine lacks. A host may bring all of it at once, and then asks again until nothing is left.
#[derive(Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Needs {
    /// Parts of the model, for `give`.
    pub parts: Vec<Part>,
    /// An encoder that has to read a raw taxonomy's names, for `give_names`.
    pub names: Option<Encoder>,
    /// An encoder, and the titles of corrections that it has to read, for `give_titles`.
    pub titles: Option<(Encoder, Vec<String>)>,
}

impl Engine {
    /// An engine for a built model. With no `taxonomy`, that is the first part that it needs.
    pub fn new(blueprint: Blueprint, taxonomy: Option<Taxonomy>) -> Self {
        let Blueprint { quality, scripts, parameters, .. } = blueprint.clone();
        let head = Head::new(taxonomy.unwrap_or_default(), quality, scripts, parameters);
        Self { blueprint, head, given: BTreeMap::new(), keeps_parts: false, raw: None, corrections: Vec::new() }
    }

    /// What kind of model it is.
    pub fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    /// The head, with the parts that have arrived.
    pub fn head(&self) -> &Head {
        &self.head
    }

    /// What it lacks before it can answer inputs of one modality. The encoders are the host's own to load.
    pub fn needs(&self, modality: Modality) -> Needs {
        let mut needs = Needs::default();
        needs.parts.extend(self.head.taxonomy().categories().is_empty().then_some(Part::Taxonomy));
        needs.parts.extend((self.blueprint.is_trained && self.head.learned.is_none()).then_some(Part::Learned));
        if let Some(raw) = &self.raw {
            (needs.parts, needs.names) = self.raw_needs(raw, modality);
        } else if !self.blueprint.own_features {
            // A correction is what the scores got wrong, so those of its photo are needed too.
            let is_wanted = |it: &Modality| *it == modality || (*it == Modality::Image && self.has_corrected_photos());
            let lacking =
                [Modality::Text, Modality::Image].into_iter().filter(is_wanted).filter(|&it| !self.has_names(it));
            needs.parts.extend(lacking.flat_map(|modality| self.blueprint.name_parts(modality)));
            needs.parts.retain(|part| !self.given.contains_key(part));
        }
        if modality == Modality::Text && self.has_names(modality) {
            let encoders = self.blueprint.quality.encoders(modality).iter();
            needs.titles = encoders.map(|&it| (it, self.unread_titles(it))).find(|(_, titles)| !titles.is_empty());
        }
        needs
    }

    /// Takes parts of the model.
    pub fn give(&mut self, parts: impl IntoIterator<Item = (Part, Weights)>) -> Result<()> {
        self.given.extend(parts);
        self.assemble()
    }

    /// The best paths for a listing. `choice` is from the [head](Head::choice).
    pub fn answer(&self, listing: &EncodedListing<impl AsRef<[f32]>>, choice: &Choice) -> Result<Answer> {
        self.check_features(listing.features.as_ref().map(Vec::len))?;
        let Gathered { evidence, warnings, .. } = listing.gather().usable()?;
        let mut answer = self.head.suggest(&evidence, &self.lessons(), choice)?;
        answer.warnings.splice(0..0, warnings);
        answer.warnings.extend(self.blueprint.warning.clone());
        Ok(answer)
    }

    /// Fails unless a listing has the user's own features, of this `width`, exactly if the model reads them.
    pub fn check_features(&self, width: Option<usize>) -> Result<()> {
        let learned = self.head.learned.as_ref().map(|learned| learned.features_width());
        let cause = match learned.unwrap_or(width.filter(|_| self.blueprint.own_features)) {
            expected if expected == width => return Ok(()),
            Some(width) => format!("this model reads features of {width} values a row, and not titles or photos"),
            None => "this model was not trained on features; give it titles and photos".into(),
        };
        Err(ErrorCode::BadOption.because(cause))
    }

    fn has_names(&self, modality: Modality) -> bool {
        match modality {
            Modality::Text => self.head.text_names.is_some(),
            Modality::Image => self.head.photo_names.is_some(),
        }
    }

    /// Loads into the head whatever is now complete.
    fn assemble(&mut self) -> Result<()> {
        self.make_parts()?;
        if self.head.taxonomy().categories().is_empty() {
            let Some(weights) = self.given.remove(&Part::Taxonomy) else { return Ok(()) };
            self.head = Self::new(self.blueprint.clone(), Some(weights.into_taxonomy()?)).head;
        }
        let is_due = |modality| {
            !self.has_names(modality)
                && self.blueprint.name_parts(modality).iter().all(|it| self.given.contains_key(it))
        };
        let (texts, photos, learned) =
            (is_due(Modality::Text), is_due(Modality::Image), self.given.contains_key(&Part::Learned));
        let Self { head, given, keeps_parts, .. } = self;
        let mut take =
            |part| if *keeps_parts { copy_of(given, part) } else { given.remove(&part).ok_or_else(|| missing(part)) };
        if learned {
            head.learned = Some(Arc::new(Learned::load(take(Part::Learned)?, head.taxonomy())?));
        }
        if texts {
            head.text_names = Some(Arc::new(TextNames::load(head.quality.name_encoder(), head.taxonomy(), &mut take)?));
        }
        if photos {
            head.photo_names = Some(Arc::new(PhotoNames::load(take(Part::PhotoNames)?, head.taxonomy(), None)?));
        }
        if learned || texts || (photos && self.has_corrected_photos()) {
            self.revise_lessons();
        }
        Ok(())
    }
}

fn copy_of(parts: &BTreeMap<Part, Weights>, part: Part) -> Result<Weights> {
    parts.get(&part).cloned().ok_or_else(|| missing(part))
}

fn missing(part: Part) -> crate::Error {
    unusable(&format!("{part:?}"))
}
