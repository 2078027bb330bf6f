//! What a host needs of Rust to decode a photo, and to check and replace a model's files.

use wasm_bindgen::prelude::*;

use super::to_js;
use crate::format::{Manifest, ModelFile};
use crate::pixels::{self, Pixels};
use crate::{Error, Taxonomy};

/// A canvas's pixels, as the photo encoder takes them.
#[wasm_bindgen]
pub fn squash(width: u32, height: u32, rgba: Vec<u8>) -> Result<Vec<u8>, Error> {
    Pixels::from_rgba(width, height, rgba).map(Pixels::into_bytes)
}

/// Whether a file is a JPEG that lacks its end.
#[wasm_bindgen(js_name = isCutOffJpeg)]
pub fn is_cut_off_jpeg(file: &[u8]) -> bool {
    pixels::is_cut_off_jpeg(file)
}

/// Whether it takes the tools module to turn this taxonomy into one that an engine reads.
#[wasm_bindgen(js_name = isTable)]
pub fn is_table(bytes: &[u8], file_name: &str) -> bool {
    Taxonomy::is_table(bytes, file_name)
}

/// Checks a manifest, which errors call `place`.
#[wasm_bindgen(js_name = parseManifest, unchecked_return_type = "Manifest")]
pub fn parse_manifest(json: &[u8], place: &str) -> Result<JsValue, Error> {
    Ok(to_js(&Manifest::parse(json).map_err(|error| error.in_file(place))?))
}

/// The name that a model's file with this content has.
#[wasm_bindgen(js_name = contentName)]
pub fn content_name(content: &[u8]) -> String {
    ModelFile::of(content).name
}

/// Whether a name is one that a model's file has while it is being written.
#[wasm_bindgen(js_name = isDraftName)]
pub fn is_draft_name(name: &str) -> bool {
    ModelFile::is_draft_name(name)
}
