//! The encoders. A worker holds one.

use js_sys::Float32Array;
use wasm_bindgen::prelude::*;

use super::model::Weights;
use super::{device, from_js, to_js};
use crate::encoders::{self, Pixels};
use crate::head::names::texts;
use crate::{Error, text};

/// A canvas's pixels, as the photo encoder takes them.
#[cfg(not(feature = "webgpu"))]
#[wasm_bindgen]
pub fn squash(width: u32, height: u32, rgba: Vec<u8>) -> Result<Vec<u8>, Error> {
    Pixels::from_rgba(width, height, rgba).map(Pixels::into_bytes)
}

/// Whether a file is a JPEG that lacks its end.
#[cfg(not(feature = "webgpu"))]
#[wasm_bindgen(js_name = isCutOffJpeg)]
pub fn is_cut_off_jpeg(file: &[u8]) -> bool {
    encoders::is_cut_off_jpeg(file)
}

/// Turns pixels into a vector.
#[wasm_bindgen]
pub struct PhotoEncoder(encoders::PhotoEncoder);

#[wasm_bindgen]
impl PhotoEncoder {
    /// Takes the weights over.
    #[wasm_bindgen(constructor)]
    pub fn new(weights: Weights) -> Result<PhotoEncoder, Error> {
        encoders::PhotoEncoder::load(weights.0, &device()?).map(Self)
    }

    /// The vector of what `squash` or `decodePhoto` gave.
    pub async fn encode(&self, pixels: Vec<u8>) -> Result<Vec<f32>, Error> {
        self.0.encode(&Pixels::from_bytes(pixels)?).await
    }
}

/// Turns titles and category names into vectors. JavaScript has a `TextEncoder` of its own.
#[wasm_bindgen]
pub struct TextModel(pub(super) encoders::TextEncoder);

#[wasm_bindgen]
impl TextModel {
    /// Takes the weights of small or large text over.
    #[wasm_bindgen(constructor)]
    pub fn new(encoder: JsValue, weights: Weights) -> Result<TextModel, Error> {
        encoders::TextEncoder::load(from_js(encoder)?, weights.0, &device()?).map(Self)
    }

    /// Each title's vector, or `null` for a blank one.
    #[wasm_bindgen(js_name = encodeTitles, unchecked_return_type = "(Float32Array | null)[]")]
    pub async fn encode_titles(&self, titles: Vec<String>) -> Result<Vec<JsValue>, Error> {
        let titles: Vec<_> = titles.iter().map(|title| text::title(title)).collect();
        let mut vectors = self.0.encode(&Vec::from_iter(titles.iter().flatten())).await?.into_iter();
        let vector = |title: &Option<_>| match title.as_ref().and_then(|_| vectors.next()) {
            Some(vector) => Float32Array::from(&vector[..]).into(),
            None => to_js(&()),
        };
        Ok(titles.iter().map(vector).collect())
    }

    /// For each category's texts, its vector, one after another.
    #[wasm_bindgen(js_name = encodeNames)]
    pub async fn encode_names(&self, texts: JsValue) -> Result<Vec<f32>, Error> {
        let vectors = texts::encode(&self.0, &from_js::<Vec<_>>(texts)?).await?;
        Ok(vectors.iter().flat_map(|vectors| texts::combine(vectors)).collect())
    }
}
