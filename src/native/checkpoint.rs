//! An upstream safetensors file, read a tensor at a time: SigLIP's is 1.5 GB.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

use safetensors::tensor::Metadata;

use super::files::failed;
use crate::Result;

/// A file whose checksum has been checked, so its tensors are known to be `f32`.
pub struct Checkpoint {
    path: PathBuf,
    file: File,
    data_start: u64,
    metadata: Metadata,
}

impl Checkpoint {
    pub fn open(path: PathBuf) -> Result<Self> {
        let open = || -> io::Result<_> {
            let mut file = File::open(&path)?;
            let mut length = [0; 8];
            file.read_exact(&mut length)?;
            let mut header = vec![0; u64::from_le_bytes(length) as usize];
            file.read_exact(&mut header)?;
            Ok((file.stream_position()?, file, serde_json::from_slice(&header)?))
        };
        let (data_start, file, metadata) = open().map_err(failed("read", &path))?;
        Ok(Self { path, file, data_start, metadata })
    }

    pub fn tensor(&self, name: &str) -> Result<Vec<f32>> {
        let (start, end) = self.span(name)?;
        let mut values = vec![0.0; (end - start) / size_of::<f32>()];
        self.read_at(start, &mut values)?;
        Ok(values)
    }

    /// Only some rows of a matrix.
    pub fn rows(&self, name: &str, rows: &[usize], width: usize) -> Result<Vec<f32>> {
        let (start, _) = self.span(name)?;
        let mut values = vec![0.0; rows.len() * width];
        for (row, values) in rows.iter().zip(values.chunks_mut(width)) {
            self.read_at(start + row * size_of_val(values), values)?;
        }
        Ok(values)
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
