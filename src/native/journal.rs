//! The answers of a run so far, so that it can resume if it is killed.
//!
//! A product has one small record at its own place in a file, which goes when the run ends. A vector would be a
//! hundred times the size. Where the cache cannot be written to, the run goes on without it.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::files;
use crate::catalogue::Placement;
use crate::{Listing, Photo};

/// Three categories, the confident one, the probability, and whether the photo was used.
type Words = [u32; 6];
/// Of the words and their listing, so that a changed listing counts as a damaged record does.
type Checksum = [u8; 16];

const RECORD_BYTES: usize = size_of::<Words>() + size_of::<Checksum>();
const NO_CATEGORY: u32 = u32::MAX;

pub struct Journal {
    path: PathBuf,
    file: Option<File>,
}

impl Journal {
    /// `run` has to say all that the answers depend on, apart from the listings.
    pub fn open(cache_folder: &Path, run: &str) -> Self {
        let folder = cache_folder.join("runs");
        let path = folder.join(&blake3::hash(run.as_bytes()).to_hex()[..32]);
        let open = || File::options().create(true).truncate(false).read(true).write(true).open(&path);
        let file = fs::create_dir_all(&folder).and_then(|()| open()).ok();
        Self { path, file }
    }

    pub fn get(&mut self, index: usize, listing: &Listing) -> Option<Placement> {
        let mut record = [0; RECORD_BYTES];
        self.at(index)?.read_exact(&mut record).ok()?;
        let (words, stored) = record.split_last_chunk()?;
        let words: Words = bytemuck::pod_read_unaligned(words);
        let [first, second, third, confident, probability, used_photo] = words;
        let category = |word: u32| (word != NO_CATEGORY).then_some(word as usize);
        (checksum(&words, listing) == *stored).then(|| Placement {
            best: [first, second, third].into_iter().filter_map(category).collect(),
            probability: f32::from_bits(probability),
            confident: category(confident),
            used_photo: used_photo != 0,
            note: String::new(),
        })
    }

    /// A placement with a note is left out, so that its photo gets another try.
    pub fn put(&mut self, index: usize, listing: &Listing, placement: &Placement) {
        let Placement { best, probability, confident, used_photo, note } = placement;
        if !note.is_empty() {
            return;
        }
        let categories = [best.first(), best.get(1), best.get(2), confident.as_ref()];
        let [first, second, third, confident] = categories.map(|it| it.map_or(NO_CATEGORY, |&it| it as u32));
        let words = [first, second, third, confident, probability.to_bits(), u32::from(*used_photo)];
        let record = [bytemuck::bytes_of(&words), &checksum(&words, listing)].concat();
        self.at(index).and_then(|file| file.write_all(&record).ok());
    }

    pub fn finish(self) {
        drop(self.file);
        // A leftover file does no harm.
        fs::remove_file(self.path).ok();
    }

    /// The file, at a product's record.
    fn at(&mut self, index: usize) -> Option<&mut File> {
        let file = self.file.as_mut()?;
        file.seek(SeekFrom::Start(index as u64 * RECORD_BYTES as u64)).ok().map(|_| file)
    }
}

fn checksum(words: &Words, listing: &Listing) -> Checksum {
    let stamp = if let Some(Photo::File(path)) = &listing.photo { files::stamp(path).ok() } else { None };
    crate::digest::digest(format!("{words:?} {listing:?} {stamp:?}").as_bytes())
}
