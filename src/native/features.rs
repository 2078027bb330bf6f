//! Vectors from a backbone of the user's.

use std::path::Path;

use safetensors::{Dtype, SafeTensors};

use super::files;
use crate::encoders::Vector;
use crate::{ErrorCode, Result};

const MAX_BYTES: usize = 2 << 30;
const MAX_WIDTH: usize = 16_384;

/// Reads a safetensors file with one `F32` matrix, which has a row for each of a catalogue's `rows`.
pub fn read_features(path: &Path, rows: usize) -> Result<Vec<Vector>> {
    let bytes = files::read(path, MAX_BYTES)?;
    let bad = |cause: String| ErrorCode::BadCatalogue.because(cause).in_file(path.display());
    let tensors =
        SafeTensors::deserialize(&bytes).map_err(|cause| bad(format!("not a safetensors file ({cause})")))?.tensors();
    let [(_, matrix)] = &tensors[..] else {
        return Err(bad(format!("it has {} tensors; save just one", tensors.len())));
    };
    let (Dtype::F32, &[height, width @ 1..=MAX_WIDTH]) = (matrix.dtype(), matrix.shape()) else {
        let (dtype, shape) = (matrix.dtype(), matrix.shape());
        return Err(bad(format!("its tensor is {dtype:?} {shape:?}; save an F32 matrix of up to {MAX_WIDTH} columns")));
    };
    if height != rows {
        return Err(bad(format!(
            "it has {height} rows and the catalogue {rows}; save a vector for each row, in order"
        )));
    }
    let vectors: Vec<Vector> =
        matrix.data().chunks(width * size_of::<f32>()).map(bytemuck::pod_collect_to_vec).collect();
    match vectors.iter().position(|vector| !vector.iter().all(|value| value.abs() < 1e12)) {
        Some(row) => Err(bad(format!("vector {} holds a value that is not a number, or is huge", row + 1))),
        None => Ok(vectors),
    }
}
