//! An upstream safetensors file, read a tensor at a time: SigLIP's is 1.5 GB.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

use safetensors::tensor::Metadata;

use super::Cache;
use super::files::{self, failed};
use super::upstream::Upstream;
use crate::Result;
use crate::build::encoders::Checkpoint;
use crate::encoders::Encoder;
use crate::format::unusable;

const MAX_TOKENIZER_BYTES: usize = 64 << 20;

/// A file whose checksum has been checked, so its tensors are known to be `f32`.
pub struct CheckpointFile<'a> {
    upstream: Upstream,
    cache: &'a Cache,
    path: PathBuf,
    file: File,
    data_start: u64,
    metadata: Metadata,
}

impl<'a> CheckpointFile<'a> {
    /// Downloads it, unless the cache has it.
    pub fn open(encoder: Encoder, cache: &'a Cache) -> Result<Self> {
        let upstream = Upstream::of(encoder);
        let path = upstream.fetch(&upstream.weights, cache)?;
        let open = || -> io::Result<_> {
            let mut file = File::open(&path)?;
            let mut length = [0; 8];
            file.read_exact(&mut length)?;
            let mut header = vec![0; u64::from_le_bytes(length) as usize];
            file.read_exact(&mut header)?;
            Ok((file.stream_position()?, file, serde_json::from_slice(&header)?))
        };
        let (data_start, file, metadata) = open().map_err(failed("read", &path))?;
        Ok(Self { upstream, cache, path, file, data_start, metadata })
    }

    fn span(&self, name: &str) -> Result<(usize, usize)> {
        let missing = || failed("read", &self.path)(io::Error::other(format!("it has no tensor {name}")));
        Ok(self.metadata.info(name).ok_or_else(missing)?.data_offsets)
    }

    fn read_at(&self, offset: usize, values: &mut [f32]) -> Result<()> {
        let mut file = &self.file;
        file.seek(SeekFrom::Start(self.data_start + offset as u64))
            .and_then(|_| file.read_exact(bytemuck::cast_slice_mut(values)))
            .map_err(failed("read", &self.path))
    }
}

impl Checkpoint for CheckpointFile<'_> {
    fn tensor(&self, name: &str) -> Result<Vec<f32>> {
        let (start, end) = self.span(name)?;
        let mut values = vec![0.0; (end - start) / size_of::<f32>()];
        self.read_at(start, &mut values)?;
        Ok(values)
    }

    fn rows(&self, name: &str, rows: &[usize], width: usize) -> Result<Vec<f32>> {
        let (start, _) = self.span(name)?;
        let mut values = vec![0.0; rows.len() * width];
        for (row, values) in rows.iter().zip(values.chunks_mut(width)) {
            self.read_at(start + row * size_of_val(values), values)?;
        }
        Ok(values)
    }

    fn tokenizer(&self) -> Result<serde_json::Value> {
        let json = files::read(&self.upstream.fetch(&self.upstream.tokenizer, self.cache)?, MAX_TOKENIZER_BYTES)?;
        serde_json::from_slice(&json).map_err(|_| unusable("tokenizer"))
    }
}
