//! A model's files. Each is a few whole arrays as safetensors, inside a zlib stream.

use miniz_oxide::deflate::core::{
    CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params,
};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use super::weights::{Array, Weights};
use crate::{ErrorCode, Result, parallel};

/// No file of ours unpacks to more: the largest is a taxonomy at its size limit.
const MAX_UNPACKED_BYTES: usize = 128 << 20;
/// Small files download side by side, resume cheaply, and take little memory while they are unpacked.
const SHARD_BYTES: usize = 5 << 20;

impl Weights {
    /// The arrays of one file.
    pub fn unpack(shard: &[u8]) -> Result<Self> {
        let mut weights = Self::default();
        let damaged = || ErrorCode::BadModel.because("the file is not part of a model; build the model again");
        let bytes = fdeflate::decompress_to_vec_bounded(shard, MAX_UNPACKED_BYTES).map_err(|_| damaged())?;
        for (name, view) in SafeTensors::deserialize(&bytes).map_err(|_| damaged())?.iter() {
            let array = match view.dtype() {
                Dtype::F32 => Array::Floats(bytemuck::pod_collect_to_vec(view.data())),
                Dtype::I32 => Array::Words(bytemuck::pod_collect_to_vec(view.data())),
                Dtype::U8 => Array::Bytes(view.data().to_vec()),
                _ => return Err(damaged()),
            };
            weights.0.insert(name.into(), array);
        }
        Ok(weights)
    }

    /// The arrays of both. Where they share a name, it is `other`'s.
    #[must_use]
    pub fn joined(mut self, mut other: Self) -> Self {
        self.0.append(&mut other.0);
        self
    }

    /// The files that [`Weights::unpack`] reads. The same weights always give the same bytes.
    pub fn pack(&self) -> Vec<Vec<u8>> {
        let mut groups: Vec<Vec<_>> = Vec::new();
        let mut filled = SHARD_BYTES;
        for (name, array) in &self.0 {
            let view = view(array);
            filled += view.data().len();
            if filled >= SHARD_BYTES {
                filled = view.data().len();
                groups.push(Vec::new());
            }
            groups.last_mut().expect("the first array opens a group").push((name, view));
        }
        let serialize = |group| safetensors::serialize(group, None).expect("the views are whole");
        let mut files: Vec<_> = groups.into_iter().map(serialize).collect();
        parallel::for_each_chunk(&mut files, 1, |_, file| file[0] = compress(&file[0]));
        files
    }
}

fn view(array: &Array) -> TensorView<'_> {
    let (dtype, length, bytes) = match array {
        Array::Floats(values) => (Dtype::F32, values.len(), bytemuck::cast_slice(values)),
        Array::Words(words) => (Dtype::I32, words.len(), bytemuck::cast_slice(words)),
        Array::Bytes(bytes) => (Dtype::U8, bytes.len(), &bytes[..]),
    };
    TensorView::new(dtype, vec![length], bytes).expect("the length is that of the bytes")
}

fn compress(bytes: &[u8]) -> Vec<u8> {
    // Short matches in weights are chance, and cost more than the literals that they replace.
    let flags = create_comp_flags_from_zip_params(2, 15, CompressionStrategy::Filtered as i32);
    let mut packed = Vec::new();
    compress_to_output(&mut CompressorOxide::new(flags), bytes, TDEFLFlush::Finish, |output| {
        packed.extend_from_slice(output);
        true
    });
    packed
}
