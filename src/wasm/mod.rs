//! The binding for the browser. It only converts: every decision that affects an answer is made elsewhere in the crate.
//!
//! The same classes are built into the CPU modules and the WebGPU module. In the latter, encoders run on the GPU.

#[cfg(feature = "tools")]
mod catalogue;
#[cfg(not(feature = "webgpu"))]
mod core;
mod encoders;
#[cfg(feature = "webgpu")]
mod webgpu;

use serde::Serialize;
use wasm_bindgen::prelude::*;
#[cfg(feature = "webgpu")]
pub use webgpu::{device, start_web_gpu};

use crate::Error;
use crate::model::{self, Manifest, ModelFile};

#[cfg(not(feature = "webgpu"))]
/// Where encoders run.
pub fn device() -> crate::Result<burn::tensor::Device> {
    Ok(burn::tensor::Device::flex())
}

/// The arrays of one part of a model, gathered from its files.
#[wasm_bindgen]
#[derive(Default)]
pub struct Weights(model::Weights);

#[wasm_bindgen]
impl Weights {
    /// No arrays yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the arrays of one file.
    pub fn add(&mut self, file: &[u8]) -> Result<(), Error> {
        self.0 = std::mem::take(&mut self.0).joined(model::Weights::unpack(file)?);
        Ok(())
    }
}

/// Checks a manifest, and returns it as an object.
#[wasm_bindgen(js_name = parseManifest)]
pub fn parse_manifest(json: &[u8], url: &str) -> Result<JsValue, Error> {
    let manifest = Manifest::parse(json).map_err(|error| error.at(url))?;
    if manifest.own_features {
        return Err(crate::ErrorCode::BadModel
            .because("it was trained on other features than titles and photos")
            .at(url));
    }
    Ok(to_js(&manifest))
}

/// The name that a model's file with this content has.
#[wasm_bindgen(js_name = contentName)]
pub fn content_name(content: &[u8]) -> String {
    ModelFile::of(content).name
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let thrown = js_sys::Error::new(&error.to_string());
        js_sys::Reflect::set(&thrown, &"code".into(), &to_js(&error.code())).unwrap_throw();
        thrown.into()
    }
}

fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_throw()
}

fn from_js<T: serde::de::DeserializeOwned>(value: JsValue) -> Result<T, Error> {
    serde_wasm_bindgen::from_value(value).map_err(|cause| crate::ErrorCode::BadOption.because(cause))
}
