//! The large encoders, each for a worker of its own.

use wasm_bindgen::prelude::*;

use super::{Weights, device, from_js};
use crate::encoders::{self, Encoder, Pixels, Vector};
use crate::head::names;
use crate::{Error, text};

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

    /// The vector of a canvas's pixels.
    pub async fn encode(&self, width: u32, height: u32, rgba: Vec<u8>) -> Result<Vec<f32>, Error> {
        self.0.encode(&Pixels::from_rgba(width, height, rgba)?).await
    }
}

/// Turns titles and category names into vectors.
#[wasm_bindgen]
pub struct LargeText(encoders::TextEncoder);

#[wasm_bindgen]
impl LargeText {
    /// Takes the weights over.
    #[wasm_bindgen(constructor)]
    pub fn new(weights: Weights) -> Result<LargeText, Error> {
        encoders::TextEncoder::load(Encoder::LargeText, weights.0, &device()?).map(Self)
    }

    /// A title's vector, unless it is blank.
    #[wasm_bindgen(js_name = encodeTitle)]
    pub async fn encode_title(&self, title: String) -> Result<Option<Vec<f32>>, Error> {
        Ok(self.0.encode(text::title(&title).as_slice()).await?.pop())
    }

    /// For each category's texts, its vector, one after another.
    #[wasm_bindgen(js_name = encodeNames)]
    pub async fn encode_names(&self, texts: JsValue) -> Result<Vec<f32>, Error> {
        let vectors: Vec<Vector> = names::encode(&self.0, &from_js::<Vec<_>>(texts)?).await?;
        Ok(vectors.concat())
    }
}
