//! The engine's methods, with their arguments converted.

use js_sys::Float32Array;
use wasm_bindgen::prelude::*;

use super::encoders::{LoadedEncoder, Parts};
use super::vectors::{Bytes, Floats};
use super::{from_js, to_js};
use crate::encoders::Encoder;
use crate::engine::{self, EncodedListing, NameMaker, Opening, Saved};
use crate::format::{Manifest, Part, unusable};
use crate::{Error, Taxonomy};

/// A model in use, and the manifest of the folder that it is read from.
#[wasm_bindgen]
pub struct Engine(engine::Engine, Manifest);

#[wasm_bindgen]
impl Engine {
    /// For a folder's manifest, and perhaps a raw taxonomy's file and its name.
    #[wasm_bindgen(constructor)]
    pub fn new(
        manifest: &[u8],
        #[wasm_bindgen(unchecked_param_type = "Opening")] opening: JsValue,
        taxonomy: Option<Vec<u8>>,
        file_name: Option<String>,
    ) -> Result<Self, Error> {
        let opening: Opening = from_js(opening)?;
        let raw = taxonomy.map(|bytes| Taxonomy::parse(&bytes, &file_name.unwrap_or_default())).transpose()?;
        let manifest = Manifest::parse(manifest).map_err(|error| error.in_file(&opening.place))?;
        Ok(Self(engine::Engine::open(&manifest, opening, raw)?, manifest))
    }

    /// Says which files each part has.
    #[wasm_bindgen(unchecked_return_type = "Manifest")]
    pub fn manifest(&self) -> JsValue {
        to_js(&self.1)
    }

    /// The tree in our own layout.
    #[wasm_bindgen(js_name = taxonomyJson)]
    pub fn taxonomy_json(&self) -> String {
        self.0.head().taxonomy().to_json()
    }

    /// Tells a raw taxonomy's language, which may change the plan.
    #[wasm_bindgen(js_name = tellLanguage)]
    pub fn tell_language(&mut self, basic_text: &LoadedEncoder) -> Result<(), Error> {
        self.0.tell_language(&token_count(basic_text))
    }

    /// What has to be encoded for each listing.
    #[wasm_bindgen(unchecked_return_type = "Plan")]
    pub fn plan(&self) -> JsValue {
        to_js(&self.0.blueprint().plan())
    }

    /// What it lacks before it can answer texts, or images.
    #[wasm_bindgen(unchecked_return_type = "Needs")]
    pub fn needs(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Modality")] modality: JsValue,
    ) -> Result<JsValue, Error> {
        Ok(to_js(&self.0.needs(from_js(modality)?)))
    }

    /// Takes some of the gathered parts.
    pub fn give(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Part[]")] names: JsValue,
        parts: &mut Parts,
    ) -> Result<(), Error> {
        self.0.give(from_js::<Vec<Part>>(names)?.into_iter().map(|part| (part, parts.take(part))))
    }

    /// Takes the vectors of the titles that it needs.
    #[wasm_bindgen(js_name = giveTitles)]
    pub fn give_titles(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "EncoderName")] encoder: JsValue,
        vectors: Vec<Float32Array>,
    ) -> Result<(), Error> {
        self.0.give_titles(from_js(encoder)?, &Vec::from_iter(vectors.iter().map(Float32Array::to_vec)));
        Ok(())
    }

    /// What an encoder's vectors of a raw taxonomy's names may be cached under.
    #[wasm_bindgen(js_name = namesKey)]
    pub fn names_key(
        &self,
        #[wasm_bindgen(unchecked_param_type = "EncoderName")] encoder: JsValue,
    ) -> Result<String, Error> {
        let files = self.1.parts.get(&from_js::<Encoder>(encoder)?.traits().part);
        Ok(format!("{:.32}", blake3::hash(format!("{} {files:?}", self.maker()?.key()).as_bytes()).to_hex()))
    }

    /// The texts of each row of names.
    #[wasm_bindgen(js_name = nameTexts, unchecked_return_type = "string[][]")]
    pub fn name_texts(
        &self,
        #[wasm_bindgen(unchecked_param_type = "EncoderName")] encoder: JsValue,
    ) -> Result<JsValue, Error> {
        Ok(to_js(&self.maker()?.texts(from_js(encoder)?)))
    }

    /// Those rows, the likeliest for the last listing first.
    #[wasm_bindgen(js_name = likeliestRows)]
    pub fn likeliest_rows(&self) -> Result<Vec<usize>, Error> {
        self.0.likeliest_rows()
    }

    /// Turns the vectors of some rows' texts into a file to cache: each row's number, and then its vector.
    #[wasm_bindgen(js_name = packNames)]
    pub fn pack_names(
        &self,
        #[wasm_bindgen(unchecked_param_type = "[number, Float32Array[]][]")] rows: JsValue,
    ) -> Result<Vec<u8>, Error> {
        let (maker, rows) = (self.maker()?, from_js::<Vec<(u32, Vec<Floats>)>>(rows)?);
        let values = rows.iter().flat_map(|(row, vectors)| [*row as f32].into_iter().chain(maker.combine(vectors)));
        Ok(values.flat_map(f32::to_le_bytes).collect())
    }

    /// Takes such a file, and returns its rows.
    #[wasm_bindgen(js_name = giveNames)]
    pub fn give_names(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "EncoderName")] encoder: JsValue,
        file: &[u8],
    ) -> Result<Vec<usize>, Error> {
        let (encoder, values): (Encoder, Vec<f32>) = (from_js(encoder)?, bytemuck::pod_collect_to_vec(file));
        let rows = values.chunks_exact(1 + encoder.width()).map(|row| (row[0] as usize, row[1..].to_vec()));
        self.0.give_names(encoder, rows.clone())?;
        Ok(rows.map(|(row, _)| row).collect())
    }

    /// Fails if the options are bad.
    #[wasm_bindgen(js_name = checkOptions)]
    pub fn check_options(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Partial<Options>")] options: JsValue,
    ) -> Result<(), Error> {
        self.0.head().choice(&from_js(options)?).map(drop)
    }

    /// Each listing's answer, or why it has none.
    #[wasm_bindgen(unchecked_return_type = "(Answer | Failure)[]")]
    pub fn answer(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "EncodedListing<Float32Array>[]")] listings: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Partial<Options>")] options: JsValue,
    ) -> Result<Vec<JsValue>, Error> {
        let (listings, choice) =
            (from_js::<Vec<EncodedListing<Floats>>>(listings)?, self.0.head().choice(&from_js(options)?)?);
        let mut answer = |listing| self.0.anticipate(listing).and_then(|()| self.0.answer(listing, &choice));
        Ok(listings.iter().map(|it| answer(it).map_or_else(|error| to_js(&error), |answer| to_js(&answer))).collect())
    }

    /// The quality that these titles' language calls for.
    #[wasm_bindgen(js_name = qualityFor, unchecked_return_type = "Quality")]
    pub fn quality_for(&self, titles: Vec<String>, basic_text: &LoadedEncoder) -> Result<JsValue, Error> {
        let titles = Vec::from_iter(titles.iter().map(String::as_str));
        Ok(to_js(&self.0.blueprint().quality_for(&titles, &token_count(basic_text))?))
    }

    /// What the answers to these titles have to say, if the model cannot read their language.
    #[wasm_bindgen(js_name = warningFor)]
    pub fn warning_for(&self, titles: Vec<String>, basic_text: &LoadedEncoder) -> Result<Option<String>, Error> {
        self.0.blueprint().warning_for(&Vec::from_iter(titles.iter().map(String::as_str)), &token_count(basic_text))
    }

    /// Fails unless a listing can be corrected to the category with this id or path.
    #[wasm_bindgen(js_name = checkLabel)]
    pub fn check_label(&self, label: &str) -> Result<(), Error> {
        self.0.head().correctable(label).map(drop)
    }

    /// Takes a correction.
    pub fn learn(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "EncodedListing<Float32Array>")] listing: JsValue,
        label: &str,
        photo_name: Option<String>,
    ) -> Result<(), Error> {
        self.0.learn(&from_js::<EncodedListing<Floats>>(listing)?, label, photo_name)
    }

    /// All its corrections, in their saved form.
    #[wasm_bindgen(unchecked_return_type = "Corrections")]
    pub fn corrections(&self) -> JsValue {
        to_js(&self.0.corrections())
    }

    /// The folder of this model.
    #[wasm_bindgen(unchecked_return_type = "Saved<Uint8Array<ArrayBuffer>>")]
    pub fn save(&self) -> JsValue {
        let Saved { manifest, made, copied } = self.0.save(&self.1);
        to_js(&Saved { manifest, made: made.into_iter().map(|(name, bytes)| (name, Bytes(bytes))).collect(), copied })
    }
}

impl Engine {
    fn maker(&self) -> Result<&NameMaker, Error> {
        self.0.name_maker().ok_or_else(|| unusable("names"))
    }
}

fn token_count(basic_text: &LoadedEncoder) -> impl Fn(&str) -> Result<usize, Error> {
    |word| Ok(basic_text.text()?.tokenizer().ids(word)?.len())
}
