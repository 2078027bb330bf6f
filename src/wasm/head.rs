//! What turns a listing's vectors into an answer.

use std::collections::BTreeMap;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::encoders::TextModel;
use super::model::Weights;
use super::names::RawNames;
use super::{from_js, to_js};
use crate::encoders::{Encoder, mean};
use crate::head::learned::Learned;
use crate::head::names::{self, PhotoNames, TitleNames};
use crate::format::{self, Part};
use crate::{Error, ErrorCode, Taxonomy, head, language, text};

/// What the encoders made of a listing.
#[wasm_bindgen]
pub struct Evidence(head::Evidence);

#[wasm_bindgen]
impl Evidence {
    /// With no vectors yet.
    #[wasm_bindgen(constructor)]
    pub fn new(title: &str, photo_error: Option<String>) -> Self {
        let photo_error = photo_error.map(|message| ErrorCode::BadPhoto.because(message));
        Self(head::Evidence { title: text::title(title), photo_error, ..head::Evidence::default() })
    }

    /// Adds an encoder's vector, or several photos' one after another.
    pub fn add(&mut self, encoder: JsValue, vectors: &[f32]) -> Result<(), Error> {
        let encoder: Encoder = from_js(encoder)?;
        self.0.vectors.push((encoder, mean(vectors.chunks(encoder.width()), encoder.width())));
        Ok(())
    }
}

/// Whether titles, taken together, are English.
#[wasm_bindgen(js_name = isEnglish)]
pub fn is_english(titles: Vec<String>, small_text: &TextModel) -> Result<bool, Error> {
    language::is_english(&Vec::from_iter(titles.iter().map(String::as_str)), small_text.0.tokenizer())
}

/// A taxonomy, and what is known of it.
#[wasm_bindgen]
pub struct Head {
    head: head::Head,
    /// What has been given or made, until it is loaded. A raw taxonomy's parts stay, to be saved.
    parts: BTreeMap<Part, model::Weights>,
    raw: Option<RawNames>,
}

#[wasm_bindgen]
impl Head {
    /// From a user's taxonomy file, whose names are yet to be read.
    pub fn parse(bytes: &[u8], file_name: &str) -> Result<Head, Error> {
        let head = head::Head::new(Taxonomy::parse(bytes, file_name)?);
        Ok(Self { head, parts: BTreeMap::new(), raw: Some(RawNames::default()) })
    }

    /// Whether it takes the tools module to turn this file into one that `parse` reads.
    #[wasm_bindgen(js_name = isTable)]
    pub fn is_table(bytes: &[u8], file_name: &str) -> bool {
        Taxonomy::is_table(bytes, file_name)
    }

    /// The largest file that `parse` reads.
    #[wasm_bindgen(js_name = maxBytes)]
    pub fn max_bytes() -> usize {
        Taxonomy::MAX_BYTES
    }

    /// From a model's taxonomy, and the scripts that its manifest lists.
    pub fn load(weights: Weights, scripts: JsValue) -> Result<Head, Error> {
        let mut head = head::Head::new(Taxonomy::load(weights.0)?);
        head.scripts = from_js(scripts)?;
        Ok(Self { head, parts: BTreeMap::new(), raw: None })
    }

    /// The taxonomy in our own layout.
    #[wasm_bindgen(js_name = taxonomyJson)]
    pub fn taxonomy_json(&self) -> String {
        self.head.taxonomy().to_json()
    }

    /// Whether the category names are English. Fails if the package's encoders cannot read them at all.
    #[wasm_bindgen(js_name = isEnglish)]
    pub fn is_english(&self, small_text: &TextModel) -> Result<bool, Error> {
        let names = self.head.taxonomy().names();
        if language::unreadable_share(&names.concat(), &self.head.scripts) > 0.5 {
            let cause = "the category names are not in Latin script; build their model with the native command line";
            return Err(ErrorCode::BadTaxonomy.because(cause));
        }
        language::is_english(&names, small_text.0.tokenizer())
    }

    /// Takes a part of a model.
    pub fn give(&mut self, part: JsValue, weights: Weights) -> Result<(), Error> {
        match from_js(part)? {
            Part::Head => self.head.set_learned(Learned::load(weights.0, self.head.taxonomy())?),
            Part::PhotoNames => self.head.photo_names = Some(PhotoNames::load(weights.0, self.head.taxonomy())?),
            part => drop(self.parts.insert(part, weights.0)),
        }
        Ok(())
    }

    /// Gets ready for titles that this encoder reads, from the parts that were given.
    #[wasm_bindgen(js_name = loadTitleNames)]
    pub fn load_title_names(&mut self, encoder: JsValue) -> Result<(), Error> {
        self.load_names(from_js(encoder)?)?;
        self.parts.clear();
        Ok(())
    }

    /// The files of a part that was made here.
    pub fn pack(&self, part: JsValue) -> Result<Vec<Uint8Array>, Error> {
        let weights = match from_js(part)? {
            Part::Taxonomy => self.head.taxonomy().to_weights(),
            part => part_of(&self.parts, part)?,
        };
        Ok(weights.pack().iter().map(|file| file[..].into()).collect())
    }

    /// Changes whenever the texts that stand for the categories would.
    #[wasm_bindgen(js_name = namesKey)]
    pub fn names_key(&self) -> String {
        blake3::hash(format!("{} {}", names::RECIPE, self.taxonomy_json()).as_bytes()).to_string()
    }

    /// The texts of each row of names.
    #[wasm_bindgen(js_name = nameTexts, unchecked_return_type = "string[][]")]
    pub fn name_texts(&self, encoder: JsValue) -> Result<JsValue, Error> {
        let (encoder, taxonomy) = (from_js(encoder)?, self.head.taxonomy());
        Ok(to_js(&Vec::from_iter(taxonomy.selectable().into_iter().map(|at| names::texts::of(encoder, taxonomy, at)))))
    }

    /// Those rows, the likeliest for the last title first.
    pub fn likeliest(&self) -> Result<Vec<usize>, Error> {
        self.raw.as_ref().map_or(Ok(Vec::new()), |raw| raw.likeliest(&self.head))
    }

    /// Takes some rows' vectors.
    #[wasm_bindgen(js_name = addNames)]
    pub fn add_names(&mut self, encoder: JsValue, rows: &[usize], vectors: &[f32]) -> Result<(), Error> {
        self.raw.get_or_insert_default().add(from_js(encoder)?, &self.head, rows, vectors);
        Ok(())
    }

    /// To be called when every row has this encoder's vector, and its concepts and labels have been given.
    #[wasm_bindgen(js_name = finishNames)]
    pub fn finish_names(&mut self, encoder: JsValue) -> Result<(), Error> {
        let raw = self.raw.get_or_insert_default();
        let made = raw.finish(from_js(encoder)?, self.head.taxonomy(), &mut |part| part_of(&self.parts, part))?;
        let name_encoder = raw.name_encoder();
        self.parts.extend(made);
        if let Some(weights) = self.parts.get(&Part::PhotoNames) {
            self.head.photo_names = Some(PhotoNames::load(weights.clone(), self.head.taxonomy())?);
        }
        self.load_names(name_encoder)
    }

    /// Fails if the options are bad.
    #[wasm_bindgen(js_name = checkOptions)]
    pub fn check_options(&self, options: JsValue) -> Result<(), Error> {
        self.head.choice(&from_js(options)?).map(drop)
    }

    /// The answer for a listing.
    pub fn suggest(&mut self, evidence: Evidence, options: JsValue) -> Result<JsValue, Error> {
        let choice = self.head.choice(&from_js(options)?)?;
        self.raw.iter_mut().try_for_each(|raw| raw.prepare(&mut self.head, &evidence.0))?;
        Ok(to_js(&self.head.suggest(&evidence.0, &choice)?))
    }

    /// The id of the category with this id or path, unless no listing can be corrected to it.
    pub fn correctable(&self, label: &str) -> Result<String, Error> {
        Ok(self.head.taxonomy().categories()[self.head.correctable(label)?].id.clone())
    }

    /// Takes a correction.
    pub fn learn(&mut self, evidence: Evidence, id: &str) -> Result<(), Error> {
        self.head.learn(&evidence.0, id)
    }
}

impl Head {
    fn load_names(&mut self, encoder: Encoder) -> Result<(), Error> {
        let names = TitleNames::load(encoder, self.head.taxonomy(), &mut |part| part_of(&self.parts, part))?;
        self.head.title_names = Some(names);
        Ok(())
    }
}

fn part_of(parts: &BTreeMap<Part, model::Weights>, part: Part) -> Result<model::Weights, Error> {
    parts.get(&part).cloned().ok_or_else(|| model::unusable(&format!("{part:?}")))
}
