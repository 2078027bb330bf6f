//! From an upstream checkpoint to an encoder's weights.

mod convert;
mod layers;
mod rounding;
mod vocabulary;

use std::collections::BTreeMap;

use convert::Converter;
pub use layers::layer_tensors;
use rounding::Moments;

use crate::Result;
use crate::encoders::{Bits, Encoder};
use crate::format::Weights;
use crate::ops::QuantizedMatrix;
use crate::script::Scripts;

/// Part of the cache's keys. Raise it with any change here that alters the weights.
pub const RECIPE: u32 = 7;

const FINEST: Bits = Bits { input: QuantizedMatrix::FINEST, layers: QuantizedMatrix::FINEST };

/// An upstream model's files.
pub trait Checkpoint {
    /// A whole tensor.
    fn tensor(&self, name: &str) -> Result<Vec<f32>>;
    /// Only some rows of a matrix.
    fn rows(&self, name: &str, rows: &[usize], width: usize) -> Result<Vec<f32>>;
    /// Its `tokenizer.json`.
    fn tokenizer(&self) -> Result<serde_json::Value>;
}

/// For some linear layers, by name, a matrix to add to upstream's.
pub type Changes = BTreeMap<String, Vec<f32>>;

/// One encoder, on its way from upstream.
#[derive(Clone, Copy)]
pub struct Conversion<'a> {
    pub encoder: Encoder,
    pub checkpoint: &'a dyn Checkpoint,
    pub changes: &'a Changes,
    /// Hears how many blocks are done.
    pub on_block: &'a dyn Fn(usize),
}

impl Conversion<'_> {
    /// In `f32`.
    pub fn unquantized(self) -> Result<Weights> {
        Converter::new(self, None, Moments::new()).run(&Scripts::new())
    }

    /// As they ship. A first, finely rounded draft shows what inputs each layer gets.
    pub fn quantized(self) -> Result<Weights> {
        let quiet = Conversion { on_block: &|_| (self.on_block)(0), ..self };
        let draft = Converter::new(quiet, Some(FINEST), Moments::new()).run(&Scripts::new())?;
        let moments = rounding::moments(self.encoder, draft)?;
        Converter::new(self, Some(self.encoder.traits().bits), moments).run(&Scripts::new())
    }

    /// The tokenizer and the token vectors that replace those of [`Self::quantized`], to read further scripts too.
    pub fn vocabulary(self, scripts: &Scripts) -> Result<Weights> {
        Converter::new(self, Some(self.encoder.traits().bits), Moments::new()).run(scripts)
    }
}
