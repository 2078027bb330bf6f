//! Answering from a raw taxonomy, whose names the host reads while the engine is already in use.
//!
//! Texts can be answered once their own encoder has read the names. The encoder for photos' names comes later, and
//! takes the likeliest categories first.

use std::sync::Arc;

use super::{Blueprint, EncodedListing, Engine, NameMaker, TokenCount};
use crate::build::names::partial_photo_part;
use crate::encoders::{Encoder, Vector};
use crate::format::{Part, Weights};
use crate::head::Evidence;
use crate::head::names::PhotoNames;
use crate::listing::Modality;
use crate::script::unreadable_share;
use crate::{ErrorCode, Result, Taxonomy};

/// The reading of a raw taxonomy, until all its parts are made.
#[derive(Clone)]
pub(super) struct Raw {
    maker: NameMaker,
    /// Until the language is told, it is not known which encoder reads the names.
    is_language_told: bool,
    /// Whether vectors for photos' names have arrived that the head lacks.
    is_head_behind: bool,
    /// The last listing's texts, which say what to read next.
    last_texts: Evidence,
}

impl Engine {
    /// An engine that makes its own name parts. `blueprint` is that of the model whose encoders and concepts it uses.
    pub fn for_raw_taxonomy(blueprint: Blueprint, taxonomy: Taxonomy) -> Result<Self> {
        if unreadable_share(&taxonomy.names().concat(), &blueprint.scripts) > 0.5 {
            let cause = "the category names are not in Latin script; build their model with the native command line";
            return Err(ErrorCode::BadTaxonomy.because(cause));
        }
        let maker = NameMaker::new(taxonomy.clone(), blueprint.parameters.clone());
        let raw = Raw { maker, is_language_told: false, is_head_behind: false, last_texts: Evidence::default() };
        Ok(Self { raw: Some(raw), keeps_parts: true, ..Self::new(blueprint, Some(taxonomy)) })
    }

    /// Tells a raw taxonomy's language, and so its quality. It needs nothing until then.
    pub fn tell_language(&mut self, count: TokenCount<'_>) -> Result<()> {
        if let Some(raw) = &mut self.raw {
            self.blueprint.choose_for_names(self.head.taxonomy(), count)?;
            (self.head.quality, raw.is_language_told) = (self.blueprint.quality, true);
        }
        Ok(())
    }

    /// What holds the names' vectors, while some are still to come.
    pub fn name_maker(&self) -> Option<&NameMaker> {
        self.raw.as_ref().map(|raw| &raw.maker)
    }

    /// Takes the vectors of some rows of names.
    pub fn give_names(&mut self, encoder: Encoder, rows: impl IntoIterator<Item = (usize, Vector)>) -> Result<()> {
        if let Some(raw) = &mut self.raw {
            raw.maker.add(encoder, rows)?;
            raw.is_head_behind |= encoder == Encoder::FOR_PHOTO_NAMES;
        }
        self.assemble()
    }

    /// The rows of names, the likeliest for the last listing first.
    pub fn likeliest_rows(&self) -> Result<Vec<usize>> {
        let Some(raw) = &self.raw else { return Ok(Vec::new()) };
        let (scores, categories) = (self.head.name_scores(&raw.last_texts)?, self.head.taxonomy().selectable());
        let mut rows = Vec::from_iter(0..categories.len());
        rows.sort_by(|&a, &b| scores[categories[b]].total_cmp(&scores[categories[a]]));
        Ok(rows)
    }

    /// To be called before a listing is answered. If it has a photo, the head gets the names that have arrived.
    pub fn anticipate(&mut self, listing: &EncodedListing<impl AsRef<[f32]>>) -> Result<()> {
        let Some(raw) = &mut self.raw else { return Ok(()) };
        raw.last_texts = listing.gather().evidence.filtered(|entry| entry.text.is_some());
        let rows =
            raw.maker.rows(Encoder::FOR_PHOTO_NAMES).filter(|_| raw.is_head_behind && !listing.photos.is_empty());
        if let Some(rows) = rows {
            let read = rows.iter().map(Option::is_some).collect();
            self.head.photo_names =
                Some(Arc::new(PhotoNames::load(partial_photo_part(rows), self.head.taxonomy(), Some(read))?));
            raw.is_head_behind = false;
        }
        Ok(())
    }

    /// The parts and the reading that a modality's names still lack.
    pub(super) fn raw_needs(&self, raw: &Raw, modality: Modality) -> (Vec<Part>, Option<Encoder>) {
        if !raw.is_language_told {
            return (Vec::new(), None);
        }
        let encoder = match modality {
            Modality::Text => self.blueprint.quality.name_encoder(),
            Modality::Image => Encoder::FOR_PHOTO_NAMES,
        };
        let shared = [Part::ConceptWords, encoder.text().concepts, encoder.text().labels];
        let missing = shared.into_iter().filter(|part| !self.given.contains_key(part)).collect();
        (missing, Some(encoder).filter(|&encoder| !raw.maker.has_all(encoder)))
    }

    /// Makes each part that can now be made, and drops what the head had in its place.
    pub(super) fn make_parts(&mut self) -> Result<()> {
        let Some(raw) = self.raw.as_ref().filter(|raw| raw.is_language_told) else { return Ok(()) };
        let is_ready = |modality| self.raw_needs(raw, modality) == (Vec::new(), None);
        let (text_names, for_photos) = (self.blueprint.quality.name_encoder().text().names, is_ready(Modality::Image));
        if !is_ready(Modality::Text) {
            return Ok(());
        }
        let is_first = !self.given.contains_key(&Part::Words);
        let is_improved = for_photos && raw.maker.readers(text_names, true) != raw.maker.readers(text_names, false);
        let wanted = [(Part::Words, is_first), (text_names, is_first || is_improved), (Part::PhotoNames, for_photos)];
        for (part, _) in wanted.into_iter().filter(|(_, is_wanted)| *is_wanted) {
            let readers = raw.maker.readers(part, for_photos).unwrap_or_default();
            let made = raw.maker.make(part, &readers, &mut |part| super::copy_of(&self.given, part))?;
            self.given.insert(part, made);
        }
        if is_first {
            self.given.insert(Part::Taxonomy, Weights::of_taxonomy(self.head.taxonomy()));
        }
        if is_improved {
            self.head.text_names = None;
        }
        if for_photos {
            (self.head.photo_names, self.raw) = (None, None);
        }
        Ok(())
    }
}
