//! A model's manifest and files.

use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::format::{self, Manifest, ModelFile};
use crate::{Error, ErrorCode};

/// The arrays of one part of a model, gathered from its files.
#[wasm_bindgen]
#[derive(Default)]
pub struct Weights(pub(super) model::Weights);

#[wasm_bindgen]
impl Weights {
    /// No arrays yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the arrays of one file, unless its content is not what its name says.
    pub fn add(&mut self, name: &str, file: &[u8]) -> Result<bool, Error> {
        if content_name(file) != name {
            return Ok(false);
        }
        self.0 = std::mem::take(&mut self.0).joined(model::Weights::unpack(file)?);
        Ok(true)
    }
}

/// Checks a manifest, and returns it as an object.
#[wasm_bindgen(js_name = parseManifest)]
pub fn parse_manifest(json: &[u8], place: &str) -> Result<JsValue, Error> {
    let manifest = Manifest::parse(json).map_err(|error| error.in_file(place))?;
    if manifest.own_features {
        return Err(ErrorCode::BadModel.because("it was trained on other features than titles and photos").in_file(place));
    }
    Ok(to_js(&manifest))
}

/// The manifest of a model of this quality, with those of `parts` that it needs.
#[wasm_bindgen(js_name = newManifest)]
pub fn new_manifest(quality: JsValue, scripts: JsValue, parts: JsValue) -> Result<JsValue, Error> {
    let mut manifest = Manifest::new(from_js(quality)?, false);
    let needed = manifest.parts_needed();
    (manifest.scripts, manifest.parts) = (from_js(scripts)?, from_js(parts)?);
    manifest.parts.retain(|part, _| needed.contains(part) || *part == model::Part::Head);
    Ok(to_js(&manifest))
}

/// Whether a name is one that a model's file has while it is being written.
#[wasm_bindgen(js_name = isDraftName)]
pub fn is_draft_name(name: &str) -> bool {
    ModelFile::is_draft_name(name)
}

/// The name that a model's file with this content has.
#[wasm_bindgen(js_name = contentName)]
pub fn content_name(content: &[u8]) -> String {
    ModelFile::of(content).name
}
