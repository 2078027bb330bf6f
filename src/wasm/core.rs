//! What answers a listing: the taxonomy, small text and the head.

use burn::tensor::{Device, read_sync};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::{Weights, from_js, to_js};
use crate::encoders::{Encoder, TextEncoder, Vector};
use crate::head::learned::Learned;
use crate::head::names::{self, Names};
use crate::head::{Evidence, Head};
use crate::{Error, ErrorCode, taxonomy, text};

/// A category tree.
#[wasm_bindgen]
pub struct Taxonomy(taxonomy::Taxonomy);

#[wasm_bindgen]
impl Taxonomy {
    /// From a user's file.
    pub fn parse(bytes: &[u8], file_name: &str) -> Result<Taxonomy, Error> {
        taxonomy::Taxonomy::parse(bytes, file_name).map(Self)
    }

    /// The largest file that is read.
    #[wasm_bindgen(js_name = maxBytes)]
    pub fn max_bytes() -> usize {
        taxonomy::Taxonomy::MAX_BYTES
    }

    /// From a model.
    pub fn load(weights: Weights) -> Result<Taxonomy, Error> {
        taxonomy::Taxonomy::load(weights.0).map(Self)
    }
}

/// A head with small text. For a raw taxonomy, it also gathers name vectors as they are read.
#[wasm_bindgen]
pub struct Core {
    head: Head,
    small_text: TextEncoder,
    /// One encoder's name vectors, until they are all there.
    reading: Vec<Option<Vector>>,
    /// Whether `reading` has large text's vectors that the head lacks.
    head_is_behind: bool,
    /// The last title's vector, which says what to read next.
    last_title: Option<Vector>,
}

#[derive(Serialize)]
struct Batch {
    categories: Vec<usize>,
    texts: Vec<Vec<String>>,
}

#[wasm_bindgen]
impl Core {
    /// Takes both over.
    #[wasm_bindgen(constructor)]
    pub fn new(taxonomy: Taxonomy, small_text: Weights) -> Result<Core, Error> {
        Ok(Self {
            reading: vec![None; taxonomy.0.categories().len()],
            head: Head::new(taxonomy.0),
            small_text: TextEncoder::load(Encoder::SmallText, small_text.0, &Device::flex())?,
            head_is_behind: false,
            last_title: None,
        })
    }

    /// The quality that the taxonomy's language calls for.
    #[wasm_bindgen(js_name = defaultQuality)]
    pub fn default_quality(&self) -> Result<JsValue, Error> {
        Ok(to_js(&names::default_quality(self.head.taxonomy(), self.small_text.tokenizer())?))
    }

    /// Changes whenever the texts that stand for the categories would.
    #[wasm_bindgen(js_name = namesKey)]
    pub fn names_key(&self) -> String {
        blake3::hash(format!("{} {}", names::RECIPE, self.head.taxonomy().to_json()).as_bytes()).to_string()
    }

    /// Takes an encoder's name vectors from a built model.
    #[wasm_bindgen(js_name = loadNames)]
    pub fn load_names(&mut self, encoder: JsValue, weights: Weights) -> Result<(), Error> {
        self.set_names(from_js(encoder)?, weights.0)
    }

    /// Takes what training has learned from a built model.
    #[wasm_bindgen(js_name = loadHead)]
    pub fn load_head(&mut self, weights: Weights) -> Result<(), Error> {
        self.head.set_learned(Learned::load(weights.0, self.head.taxonomy())?);
        Ok(())
    }

    /// How many categories have names to read.
    #[wasm_bindgen(js_name = nameCount)]
    pub fn name_count(&self) -> usize {
        self.head.taxonomy().selectable().len()
    }

    /// The texts of up to `count` categories that have not been read, the likeliest first.
    #[wasm_bindgen(js_name = unreadNames)]
    pub fn unread_names(&self, encoder: JsValue, count: usize) -> Result<JsValue, Error> {
        let (encoder, order) = (from_js(encoder)?, self.head.likeliest(self.last_title.as_ref())?);
        let categories: Vec<_> =
            order.into_iter().filter(|&category| self.reading[category].is_none()).take(count).collect();
        let texts = categories.iter().map(|&category| names::texts(encoder, self.head.taxonomy(), category)).collect();
        Ok(to_js(&Batch { categories, texts }))
    }

    /// Small text's vector for each category's texts, one after another.
    #[wasm_bindgen(js_name = encodeNames)]
    pub fn encode_names(&self, texts: JsValue) -> Result<Vec<f32>, Error> {
        Ok(read_sync(names::encode(&self.small_text, &from_js::<Vec<_>>(texts)?))?.concat())
    }

    /// Takes some categories' vectors, and returns how many categories have one now.
    #[wasm_bindgen(js_name = addNames)]
    pub fn add_names(&mut self, encoder: JsValue, categories: &[u32], vectors: &[f32]) -> Result<usize, Error> {
        let encoder: Encoder = from_js(encoder)?;
        for (&category, vector) in categories.iter().zip(vectors.chunks(encoder.width())) {
            self.reading[category as usize] = Some(vector.to_vec());
        }
        let read = self.reading.iter().flatten().count();
        self.head_is_behind = encoder == Encoder::LargeText;
        if read == self.name_count() {
            self.catch_up(encoder)?;
            self.reading.fill(None);
        }
        Ok(read)
    }

    /// Fails if the options are bad.
    #[wasm_bindgen(js_name = checkOptions)]
    pub fn check_options(&self, options: JsValue) -> Result<(), Error> {
        self.head.choice(&from_js(options)?).map(drop)
    }

    /// The answer for a title and the large encoders' vectors.
    pub fn suggest(
        &mut self,
        title: &str,
        large_text: Option<Vec<f32>>,
        photo: Option<Vec<f32>>,
        photo_error: Option<String>,
        options: JsValue,
    ) -> Result<JsValue, Error> {
        let choice = self.head.choice(&from_js(options)?)?;
        if self.head_is_behind && photo.is_some() {
            self.catch_up(Encoder::LargeText)?;
        }
        let title = text::title(title);
        self.last_title = read_sync(self.small_text.encode(title.as_slice()))?.pop();
        let vectors =
            [(Encoder::SmallText, self.last_title.clone()), (Encoder::LargeText, large_text), (Encoder::Photo, photo)];
        let evidence = Evidence {
            title,
            features: None,
            vectors: vectors.into_iter().filter_map(|(encoder, vector)| Some((encoder, vector?))).collect(),
            photo_error: photo_error.map(|message| ErrorCode::BadPhoto.because(message)),
        };
        Ok(to_js(&self.head.suggest(&evidence, &choice)?))
    }

    fn catch_up(&mut self, encoder: Encoder) -> Result<(), Error> {
        self.head_is_behind = false;
        self.set_names(encoder, names::to_weights(&self.reading, encoder.width()))
    }

    fn set_names(&mut self, encoder: Encoder, weights: crate::model::Weights) -> Result<(), Error> {
        let names = Names::load(weights, encoder, self.head.taxonomy())?;
        self.head.set_names(encoder, names);
        Ok(())
    }
}
