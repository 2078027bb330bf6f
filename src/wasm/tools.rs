//! Formats that a seller's page never meets, or leaves to the browser.

use wasm_bindgen::prelude::*;

use crate::pixels::Pixels;
use crate::taxonomy::Import;
use crate::{Error, Taxonomy};

/// A photo file's pixels, as the photo encoder takes them.
#[wasm_bindgen(js_name = decodePhoto)]
pub fn decode_photo(file: &[u8]) -> Result<Vec<u8>, Error> {
    Pixels::decode(file).map(Pixels::into_bytes)
}

/// What is read from a taxonomy's file: its counts, a few paths, and the columns that are left out.
#[wasm_bindgen(js_name = describeTaxonomy)]
pub fn describe_taxonomy(bytes: &[u8], file_name: &str) -> Result<String, Error> {
    Ok(Import::parse(bytes, file_name)?.describe(file_name))
}
