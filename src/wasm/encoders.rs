//! A model's files as they arrive, and the one encoder that a worker holds.

use std::collections::BTreeMap;

use js_sys::Float32Array;
use wasm_bindgen::prelude::*;

use super::{device, from_js};
use crate::encoders::{Encoder, PhotoEncoder, TextEncoder};
use crate::format::{ModelFile, Part, Weights, unusable};
use crate::listing::Modality;
use crate::pixels::Pixels;
use crate::{Error, text};

/// The arrays of a model's parts, gathered from their files.
#[wasm_bindgen]
#[derive(Default)]
pub struct Parts(BTreeMap<Part, Weights>);

#[wasm_bindgen]
impl Parts {
    /// With no arrays yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Unpacks one of a part's files, unless its content is not what its name says.
    pub fn add(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Part")] part: JsValue,
        name: &str,
        file: &[u8],
    ) -> Result<bool, Error> {
        if ModelFile::of(file).name != name {
            return Ok(false);
        }
        let (part, arrays) = (from_js(part)?, Weights::unpack(file)?);
        let joined = self.take(part).joined(arrays);
        self.0.insert(part, joined);
        Ok(true)
    }
}

impl Parts {
    pub(super) fn take(&mut self, part: Part) -> Weights {
        self.0.remove(&part).unwrap_or_default()
    }
}

/// An encoder, ready to run.
#[wasm_bindgen]
pub struct LoadedEncoder(Loaded);

enum Loaded {
    Text(Box<TextEncoder>),
    Photo(Box<PhotoEncoder>),
}

#[wasm_bindgen]
impl LoadedEncoder {
    /// Takes its weights out of the parts.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "EncoderName")] encoder: JsValue,
        parts: &mut Parts,
    ) -> Result<Self, Error> {
        let (encoder, device): (Encoder, _) = (from_js(encoder)?, device()?);
        let weights = parts.take(encoder.traits().part);
        Ok(Self(match encoder.modality() {
            Modality::Text => Loaded::Text(TextEncoder::load(encoder, weights, &device)?.into()),
            Modality::Image => Loaded::Photo(PhotoEncoder::load(weights, &device)?.into()),
        }))
    }

    /// Each text's vector, which is empty for a blank one.
    #[wasm_bindgen(js_name = encodeTexts)]
    pub async fn encode_texts(&self, texts: Vec<String>) -> Result<Vec<Float32Array>, Error> {
        let texts: Vec<_> = texts.iter().map(|text| text::title(text)).collect();
        let mut vectors = self.text()?.encode(&Vec::from_iter(texts.iter().flatten())).await?.into_iter();
        Ok(texts.iter().map(|text| text.as_ref().and_then(|_| vectors.next()).unwrap_or_default()[..].into()).collect())
    }

    /// The vector of what `squash` or `decodePhoto` gave.
    #[wasm_bindgen(js_name = encodePhoto)]
    pub async fn encode_photo(&self, pixels: Vec<u8>) -> Result<Vec<f32>, Error> {
        let Loaded::Photo(encoder) = &self.0 else { return Err(unusable("photo encoder")) };
        encoder.encode(&Pixels::from_bytes(pixels)?).await
    }
}

impl LoadedEncoder {
    pub(super) fn text(&self) -> Result<&TextEncoder, Error> {
        if let Loaded::Text(encoder) = &self.0 { Ok(encoder) } else { Err(unusable("text encoder")) }
    }
}
