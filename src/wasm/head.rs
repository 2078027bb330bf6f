//! What turns a listing's vectors into an answer.

use std::collections::BTreeMap;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::encoders::TextModel;
use super::model::Weights;
use super::{from_js, to_js};
use crate::encoders::{Encoder, Vector, mean};
use crate::head::learned::Learned;
use crate::head::names::{self, Names};
use crate::model::{self, Part};
use crate::{Error, ErrorCode, Taxonomy, head, text};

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

/// A taxonomy, and what is known of it. For a raw one, it gathers name vectors as they are read.
#[wasm_bindgen]
pub struct Head {
    head: head::Head,
    /// Each encoder's name vectors, until they are all there.
    reading: BTreeMap<Encoder, Vec<Option<Vector>>>,
    /// What they became then.
    made: BTreeMap<Part, model::Weights>,
    /// Whether `reading` has large text's vectors that the head lacks.
    head_is_behind: bool,
    /// The last title's vector, which says what to read next.
    last_title: Option<Vector>,
}

#[wasm_bindgen]
impl Head {
    /// From a user's taxonomy file.
    pub fn parse(bytes: &[u8], file_name: &str) -> Result<Head, Error> {
        Taxonomy::parse(bytes, file_name).map(Self::new)
    }

    /// The largest file that `parse` reads.
    #[wasm_bindgen(js_name = maxBytes)]
    pub fn max_bytes() -> usize {
        Taxonomy::MAX_BYTES
    }

    /// From a model's taxonomy.
    pub fn load(weights: Weights) -> Result<Head, Error> {
        Taxonomy::load(weights.0).map(Self::new)
    }

    /// The taxonomy in our own layout.
    #[wasm_bindgen(js_name = taxonomyJson)]
    pub fn taxonomy_json(&self) -> String {
        self.head.taxonomy().to_json()
    }

    /// The quality that the taxonomy's language calls for.
    #[wasm_bindgen(js_name = defaultQuality)]
    pub fn default_quality(&self, small_text: &TextModel) -> Result<JsValue, Error> {
        Ok(to_js(&names::default_quality(self.head.taxonomy(), small_text.0.tokenizer())?))
    }

    /// Takes name vectors, or what training has learned, from a built model.
    #[wasm_bindgen(js_name = loadPart)]
    pub fn load_part(&mut self, part: JsValue, weights: Weights) -> Result<(), Error> {
        match from_js(part)? {
            Part::Head => self.head.set_learned(Learned::load(weights.0, self.head.taxonomy())?),
            Part::SmallTextNames => self.set_names(Encoder::SmallText, weights.0)?,
            _ => self.set_names(Encoder::LargeText, weights.0)?,
        }
        Ok(())
    }

    /// The files of the taxonomy, or of name vectors that were read here.
    pub fn pack(&self, part: JsValue) -> Result<Vec<Uint8Array>, Error> {
        let files = match from_js(part)? {
            Part::Taxonomy => {
                let mut weights = model::Weights::default();
                weights.put_text("taxonomy", self.taxonomy_json());
                weights.pack()
            }
            part => self.made.get(&part).ok_or_else(|| model::unusable("category vectors"))?.pack(),
        };
        Ok(files.iter().map(|file| file[..].into()).collect())
    }

    /// Changes whenever the texts that stand for the categories would.
    #[wasm_bindgen(js_name = namesKey)]
    pub fn names_key(&self) -> String {
        blake3::hash(format!("{} {}", names::RECIPE, self.taxonomy_json()).as_bytes()).to_string()
    }

    /// Each category that has names to read, with its texts.
    #[wasm_bindgen(js_name = nameTexts, unchecked_return_type = "[number, string[]][]")]
    pub fn name_texts(&self, encoder: JsValue) -> Result<JsValue, Error> {
        let (encoder, taxonomy) = (from_js(encoder)?, self.head.taxonomy());
        let with_texts = |category| (category, names::texts(encoder, taxonomy, category));
        Ok(to_js(&Vec::from_iter(taxonomy.selectable().into_iter().map(with_texts))))
    }

    /// Those categories, the likeliest for the last title first.
    pub fn likeliest(&self) -> Result<Vec<usize>, Error> {
        self.head.likeliest(self.last_title.as_ref())
    }

    /// Takes some categories' vectors.
    #[wasm_bindgen(js_name = addNames)]
    pub fn add_names(&mut self, encoder: JsValue, categories: &[usize], vectors: &[f32]) -> Result<(), Error> {
        let encoder: Encoder = from_js(encoder)?;
        let reading =
            self.reading.entry(encoder).or_insert_with(|| vec![None; self.head.taxonomy().categories().len()]);
        for (&category, vector) in categories.iter().zip(vectors.chunks(encoder.width())) {
            reading[category] = Some(vector.to_vec());
        }
        self.head_is_behind = encoder == Encoder::LargeText;
        Ok(())
    }

    /// To be called when every category has its vector.
    #[wasm_bindgen(js_name = finishNames)]
    pub fn finish_names(&mut self, encoder: JsValue) -> Result<(), Error> {
        let encoder: Encoder = from_js(encoder)?;
        let weights = self.catch_up(encoder)?;
        self.made.insert(encoder.names(), weights);
        self.reading.remove(&encoder);
        Ok(())
    }

    /// Fails if the options are bad.
    #[wasm_bindgen(js_name = checkOptions)]
    pub fn check_options(&self, options: JsValue) -> Result<(), Error> {
        self.head.choice(&from_js(options)?).map(drop)
    }

    /// The answer for a listing.
    pub fn suggest(&mut self, evidence: Evidence, options: JsValue) -> Result<JsValue, Error> {
        let (Evidence(evidence), choice) = (evidence, self.head.choice(&from_js(options)?)?);
        if self.head_is_behind && evidence.vector(Some(Encoder::Photo)).is_some() {
            self.catch_up(Encoder::LargeText)?;
        }
        self.last_title = evidence.vector(Some(Encoder::SmallText)).cloned();
        Ok(to_js(&self.head.suggest(&evidence, &choice)?))
    }
}

impl Head {
    fn new(taxonomy: Taxonomy) -> Self {
        Self {
            head: head::Head::new(taxonomy),
            reading: BTreeMap::new(),
            made: BTreeMap::new(),
            head_is_behind: false,
            last_title: None,
        }
    }

    fn catch_up(&mut self, encoder: Encoder) -> Result<model::Weights, Error> {
        self.head_is_behind = false;
        let weights = names::to_weights(&self.reading[&encoder], encoder.width());
        self.set_names(encoder, weights.clone()).map(|()| weights)
    }

    fn set_names(&mut self, encoder: Encoder, weights: model::Weights) -> Result<(), Error> {
        let names = Names::load(weights, encoder, self.head.taxonomy())?;
        self.head.set_names(encoder, names);
        Ok(())
    }
}
