//! Listings' vectors, remembered by content so that a killed or repeated run does not encode them again.
//!
//! An encoder has one file of records that are only ever appended: a key, a vector, and a checksum of both. Beside
//! it is a hash table of fixed size that says where they are, so that memory does not grow with the cache. Where
//! those files cannot be written, nothing is remembered and nothing fails.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use crate::digest::{Digest, digest};
use crate::encoders::Vector;

/// Pairs of a key's tag and its record's number from 1. A full bucket forgets one of them.
type Bucket = [[u32; 2]; 16];

const BUCKETS: u32 = 1 << 17;

pub struct VectorCache {
    record_bytes: u64,
    files: Option<Mutex<Files>>,
}

struct Files {
    records: File,
    /// How many records it covers, and then the buckets.
    index: File,
}

impl VectorCache {
    /// The vectors that the encoder with this fingerprint has made until now.
    pub fn open(cache_folder: &Path, fingerprint: &str, width: usize) -> Self {
        let (folder, record_bytes) = (cache_folder.join("vectors"), 2 * size_of::<Digest>() + width * size_of::<f32>());
        let (path, record_bytes) = (folder.join(fingerprint), record_bytes as u64);
        let open = || {
            fs::create_dir_all(&folder)?;
            let records = File::options().create(true).read(true).append(true).open(&path)?;
            let index = path.with_extension("index");
            let index = File::options().create(true).truncate(false).read(true).write(true).open(index)?;
            let files = Files { records, index };
            files.index.lock()?;
            files.catch_up(record_bytes).and(files.index.unlock()).map(|()| files)
        };
        Self { record_bytes, files: open().ok().map(Mutex::new) }
    }

    /// The vector of this title or photo file, unless it is missing or damaged.
    pub fn get(&self, key: &Digest) -> Option<Vector> {
        let mut record = vec![0; self.record_bytes as usize];
        let files = self.files.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner);
        let (_, tag, bucket) = files.bucket(key).ok()?;
        let [_, number] = bucket.into_iter().find(|&[other, number]| other == tag && number > 0)?;
        at(&files.records, u64::from(number - 1) * self.record_bytes).ok()?.read_exact(&mut record).ok()?;
        let (checked, checksum) = record.split_last_chunk()?;
        let vector = checked.strip_prefix(key).filter(|_| digest(checked) == *checksum)?;
        Some(bytemuck::pod_collect_to_vec(vector))
    }

    pub fn put(&self, key: &Digest, vector: &[f32]) {
        let Some(files) = &self.files else { return };
        let mut record = [key, bytemuck::cast_slice(vector)].concat();
        record.extend(digest(&record));
        let file = &mut files.lock().unwrap_or_else(PoisonError::into_inner).records;
        let mut append = || -> io::Result<()> {
            // A killed run may have left half a record, and another process may be writing too.
            file.lock()?;
            let length = file.metadata()?.len();
            if !length.is_multiple_of(self.record_bytes) {
                file.set_len(length - length % self.record_bytes)?;
            }
            file.write_all(&record).and(file.unlock())
        };
        append().ok();
    }
}

impl Files {
    /// Indexes the records that were appended since the last time.
    fn catch_up(&self, record_bytes: u64) -> io::Result<()> {
        self.index.set_len(u64::from(1 + BUCKETS) * size_of::<Bucket>() as u64)?;
        let (count, mut covered, mut key) = (self.records.metadata()?.len() / record_bytes, [0; 8], Digest::default());
        at(&self.index, 0)?.read_exact(&mut covered)?;
        for record in Some(u64::from_le_bytes(covered)).filter(|&covered| covered <= count).unwrap_or(0)..count {
            at(&self.records, record * record_bytes)?.read_exact(&mut key)?;
            let (offset, tag, mut bucket) = self.bucket(&key)?;
            let slot = bucket.iter().position(|&[other, number]| other == tag || number == 0);
            bucket[slot.unwrap_or(tag as usize % bucket.len())] = [tag, record as u32 + 1];
            at(&self.index, offset)?.write_all(bytemuck::bytes_of(&bucket))?;
        }
        at(&self.index, 0)?.write_all(&count.to_le_bytes())
    }

    /// Where a key's bucket is, the key's tag, and the bucket.
    fn bucket(&self, key: &Digest) -> io::Result<(u64, u32, Bucket)> {
        let ([place, tag, ..], mut bucket): ([u32; 4], _) = (bytemuck::cast(*key), Bucket::default());
        let offset = u64::from(1 + place % BUCKETS) * size_of::<Bucket>() as u64;
        at(&self.index, offset)?.read_exact(bytemuck::bytes_of_mut(&mut bucket))?;
        Ok((offset, tag, bucket))
    }
}

fn at(mut file: &File, offset: u64) -> io::Result<&File> {
    file.seek(SeekFrom::Start(offset)).map(|_| file)
}
