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
        Self::unpack_trimmed(shard, |_| Ok(()))
    }

    /// The same, with each array passed through `trim` as it is read. WebAssembly's memory never shrinks, so what would
    /// be dropped anyway is best never held all at once.
    pub(crate) fn unpack_trimmed(shard: &[u8], trim: impl Fn(&mut Self) -> Result<()>) -> Result<Self> {
        let mut weights = Self::default();
        let damaged = || ErrorCode::BadModel.because("the file is not part of a model; build the model again");
        let bytes = inflate(shard).ok_or_else(damaged)?;
        for (name, view) in SafeTensors::deserialize(&bytes).map_err(|_| damaged())?.iter() {
            let array = match view.dtype() {
                Dtype::F32 => Array::Floats(bytemuck::pod_collect_to_vec(view.data())),
                Dtype::I32 => Array::Integers(bytemuck::pod_collect_to_vec(view.data())),
                Dtype::U8 => Array::Text(String::from_utf8(view.data().to_vec()).map_err(|_| damaged())?),
                Dtype::I8 => Array::Packed(view.data().to_vec()),
                _ => return Err(damaged()),
            };
            let mut one = Self([(name.into(), array)].into());
            trim(&mut one)?;
            weights.0.extend(one.0);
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
        let mut arrays = Vec::from_iter(self.0.iter().map(|(name, array)| (Kind::of(array), name, view(array))));
        arrays.sort_by_key(|(kind, ..)| *kind);
        let (mut groups, mut filled) = (Vec::<(Kind, Vec<_>)>::new(), 0);
        for (kind, name, view) in arrays {
            filled += view.data().len();
            match groups.last_mut() {
                Some((last, group)) if *last == kind && filled < SHARD_BYTES => group.push((name, view)),
                _ => {
                    filled = view.data().len();
                    groups.push((kind, vec![(name, view)]));
                }
            }
        }
        let mut files = vec![Vec::new(); groups.len()];
        parallel::for_each_chunk(&mut files, 1, |index, file| {
            let (kind, group) = groups[index].clone();
            file[0] = compress(&safetensors::serialize(group, None).expect("the views are whole"), kind);
        });
        files
    }
}

/// A file holds arrays of one kind. Text comes first, because a tokenizer takes longest to start.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Text,
    Numbers,
    Packed,
}

impl Kind {
    fn of(array: &Array) -> Self {
        match array {
            Array::Text(_) => Self::Text,
            Array::Floats(_) | Array::Integers(_) => Self::Numbers,
            Array::Packed(_) => Self::Packed,
        }
    }
}

/// It starts with room for a usual file. The library's own buffer, which doubles from nothing, takes twice the memory.
fn inflate(mut shard: &[u8]) -> Option<Vec<u8>> {
    const HEADER_BYTES: usize = 1 << 16;
    let mut bytes = vec![0; (4 * shard.len()).min(SHARD_BYTES) + HEADER_BYTES];
    let (mut inflater, mut filled) = (Box::new(fdeflate::Decompressor::new()), 0);
    loop {
        let (read, written) = inflater.read(shard, &mut bytes, filled, true).ok()?;
        (shard, filled) = (&shard[read..], filled + written);
        if inflater.is_done() {
            bytes.truncate(filled);
            return Some(bytes);
        }
        if bytes.len() == MAX_UNPACKED_BYTES {
            return None;
        }
        bytes.resize((2 * bytes.len()).min(MAX_UNPACKED_BYTES), 0);
    }
}

fn view(array: &Array) -> TensorView<'_> {
    let (dtype, length, bytes) = match array {
        Array::Floats(values) => (Dtype::F32, values.len(), bytemuck::cast_slice(values)),
        Array::Integers(integers) => (Dtype::I32, integers.len(), bytemuck::cast_slice(integers)),
        Array::Text(text) => (Dtype::U8, text.len(), text.as_bytes()),
        Array::Packed(file) => (Dtype::I8, file.len(), &file[..]),
    };
    TensorView::new(dtype, vec![length], bytes).expect("the length is that of the bytes")
}

fn compress(bytes: &[u8], kind: Kind) -> Vec<u8> {
    let level = if kind == Kind::Packed { 0 } else { 2 };
    // Short matches in weights are chance, and cost more than the literals that they replace.
    let flags = create_comp_flags_from_zip_params(level, 15, CompressionStrategy::Filtered as i32);
    let mut packed = Vec::new();
    compress_to_output(&mut CompressorOxide::new(flags), bytes, TDEFLFlush::Finish, |output| {
        packed.extend_from_slice(output);
        true
    });
    packed
}
