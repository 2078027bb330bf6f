//! Listings' vectors, remembered by content so that a killed or repeated run does not encode them again.
//!
//! An encoder has one file, of records that are only ever appended: a key, a vector, and a checksum of both.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::files::failed;
use crate::Result;
use crate::encoders::Vector;

type Hash = [u8; 16];

pub struct VectorCache {
    path: PathBuf,
    record_bytes: usize,
    /// Where each record that was there at the start is.
    offsets: HashMap<Hash, u64>,
    file: Mutex<File>,
}

impl VectorCache {
    /// The vectors of the encoder with this fingerprint.
    pub fn open(cache_folder: &Path, fingerprint: &str, width: usize) -> Result<Self> {
        let (folder, record_bytes) = (cache_folder.join("vectors"), 2 * size_of::<Hash>() + width * size_of::<f32>());
        let path = folder.join(fingerprint);
        let open = || {
            fs::create_dir_all(&folder)?;
            let file = File::options().create(true).read(true).append(true).open(&path)?;
            let (mut reader, mut record) = (BufReader::with_capacity(1 << 20, &file), vec![0; record_bytes]);
            let mut offsets = HashMap::new();
            for offset in (0..).step_by(record_bytes) {
                let Ok(()) = reader.read_exact(&mut record) else { break };
                offsets.extend(record.first_chunk().map(|key| (*key, offset)));
            }
            Ok((offsets, file))
        };
        let (offsets, file) = open().map_err(failed("write", &path))?;
        Ok(Self { path, record_bytes, offsets, file: Mutex::new(file) })
    }

    /// The vector of this title or photo file, unless it is missing or damaged.
    pub fn get(&self, content: &[u8]) -> Option<Vector> {
        let (key, mut record) = (hash(content), vec![0; self.record_bytes]);
        let offset = *self.offsets.get(&key)?;
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut record)).ok()?;
        let (checked, checksum) = record.split_last_chunk()?;
        let vector = checked.strip_prefix(&key).filter(|_| hash(checked) == *checksum)?;
        Some(bytemuck::pod_collect_to_vec(vector))
    }

    pub fn put(&self, content: &[u8], vector: &[f32]) -> Result<()> {
        let mut record = [&hash(content), bytemuck::cast_slice(vector)].concat();
        record.extend(hash(&record));
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut append = || -> io::Result<()> {
            // A killed run may have left half a record, and another process may be writing too.
            file.lock()?;
            let length = file.metadata()?.len();
            if !length.is_multiple_of(self.record_bytes as u64) {
                file.set_len(length - length % self.record_bytes as u64)?;
            }
            file.write_all(&record).and(file.unlock())
        };
        append().map_err(failed("write", &self.path))
    }
}

fn hash(bytes: &[u8]) -> Hash {
    *blake3::hash(bytes).as_bytes().first_chunk().expect("a BLAKE3 hash has 32 bytes")
}
