//! Encodes the lines of standard input (texts, or paths of photos), and writes the vectors as little-endian `f32`.
//!
//! Usage: `vectors small_text|large_text|photo [plain]`. `plain` runs stock burn on unquantized weights.

use std::error::Error;
use std::io::{Write, stdin, stdout};

use aislewise::internal::encoders::{
    Encoder, Ops, PhotoEncoder, Plain, TextEncoder, Tuned, Vector, Weights, quantized, unquantized,
};
use aislewise::internal::files::Pixels;
use burn::tensor::{Device, read_sync};
use rayon::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let encoder = serde_json::from_value(arguments.get(1).ok_or("name an encoder")?.as_str().into())?;
    let lines: Vec<String> = stdin().lines().collect::<std::io::Result<_>>()?;
    let vectors = match arguments.get(2) {
        Some(_) => encode::<Plain>(encoder, unquantized(encoder)?, &lines)?,
        None => encode::<Tuned>(encoder, quantized(encoder)?, &lines)?,
    };
    Ok(stdout().write_all(bytemuck::cast_slice(&vectors.concat()))?)
}

fn encode<O: Ops>(encoder: Encoder, weights: Weights, lines: &[String]) -> Result<Vec<Vector>> {
    if encoder != Encoder::Photo {
        return Ok(read_sync(TextEncoder::<O>::load(encoder, weights, &Device::flex())?.encode(lines))?);
    }
    let photo = PhotoEncoder::<O>::load(weights, &Device::flex())?;
    lines.par_iter().map(|path| Ok(read_sync(photo.encode(&Pixels::decode(&std::fs::read(path)?)?))?)).collect()
}
