//! The binding for JavaScript. It only converts: every decision that affects an answer is made elsewhere in the crate.
//!
//! A module holds only the code that its exports reach. The CPU modules export the engine and the encoders, the WebGPU
//! module the encoders, and the tools module the readers of people's files.

#[cfg(feature = "tools")]
mod catalogue;
#[cfg(feature = "engine")]
mod encoders;
#[cfg(feature = "wasm-cpu")]
mod engine;
#[cfg(feature = "wasm-cpu")]
mod helpers;
#[cfg(feature = "tools")]
mod tools;
#[cfg(feature = "wasm-cpu")]
mod vectors;
#[cfg(feature = "webgpu")]
mod webgpu;

use serde::Serialize;
use wasm_bindgen::prelude::*;
#[cfg(feature = "webgpu")]
pub use webgpu::device;

use crate::Error;

/// Lets the declarations of the exports name the types that `src/typescript.rs` generates.
#[wasm_bindgen(typescript_custom_section)]
const IMPORTS: &str = r#"import type {
    Answer, Columns, Corrections, EncodedListing, EncoderName, Failure, Manifest, Modality, Needs, Opening, Options,
    Part, Plan, Product, Quality, Saved, Share,
} from "../js/generated.js";"#;

/// Where encoders run.
#[cfg(all(feature = "engine", not(feature = "webgpu")))]
pub fn device() -> crate::Result<burn::tensor::Device> {
    Ok(burn::tensor::Device::flex())
}

/// A taxonomy as JSON. Only the tools module reads every layout.
#[cfg(any(feature = "wasm-cpu", feature = "tools"))]
#[wasm_bindgen(js_name = taxonomyJson)]
pub fn taxonomy_json(bytes: &[u8], file_name: &str) -> Result<String, Error> {
    Ok(crate::Taxonomy::parse(bytes, file_name)?.to_json())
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
