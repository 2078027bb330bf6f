//! Typed arrays inside the objects that cross the boundary. They are copied whole, and not a number at a time.

use js_sys::{Float32Array, Uint8Array};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_wasm_bindgen::preserve;

/// A `Float32Array`.
pub struct Floats(Vec<f32>);

impl<'de> Deserialize<'de> for Floats {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        preserve::deserialize(deserializer).map(|array: Float32Array| Self(array.to_vec()))
    }
}

impl AsRef<[f32]> for Floats {
    fn as_ref(&self) -> &[f32] {
        &self.0
    }
}

/// A `Uint8Array`.
pub struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        preserve::serialize(&Uint8Array::from(&self.0[..]), serializer)
    }
}
