//! The answers of a run so far, so that it can resume if it is killed.
//!
//! A product's answer is a hundredth of the size of its vectors, and it goes when the run ends.

use std::path::Path;

use super::files;
use super::memo::Memo;
use crate::catalogue::Placement;
use crate::digest::digest;
use crate::{Listing, Photo};

const NO_CATEGORY: u32 = u32::MAX;

pub struct Journal(Memo);

impl Journal {
    /// `run` has to say all that the answers depend on, apart from the listings.
    pub fn open(cache_folder: &Path, run: &str) -> Self {
        Self(Memo::open(cache_folder.join("runs").join(format!("{:.32}.redb", blake3::hash(run.as_bytes()).to_hex()))))
    }

    /// What the product at this index is kept under. It changes with the listing, and with its photos' files.
    pub fn key(index: usize, listing: &Listing) -> Vec<u8> {
        let stamp = |photo: &Photo| if let Photo::File(path) = photo { files::stamp(path).ok() } else { None };
        let stamps = Vec::from_iter(listing.photos.iter().map(stamp));
        // The index comes first, so that a batch is written to neighbouring pages.
        [&index.to_be_bytes()[..], &digest(format!("{listing:?} {stamps:?}").as_bytes())].concat()
    }

    pub fn get_all(&self, keys: &[Vec<u8>]) -> Vec<Option<Placement>> {
        let placement = |numbers: Vec<u32>| {
            let (&[probability, used_photo, confident], best) = numbers.split_first_chunk()?;
            Some(Placement {
                best: best.iter().map(|&category| category as usize).collect(),
                probability: f32::from_bits(probability),
                confident: (confident != NO_CATEGORY).then_some(confident as usize),
                used_photo: used_photo != 0,
                note: String::new(),
            })
        };
        self.0.get_all(keys).into_iter().map(|numbers| placement(numbers?)).collect()
    }

    /// A placement with a note is left out, so that its photo gets another try.
    pub fn put_all<'a>(&self, placements: impl Iterator<Item = (&'a Vec<u8>, &'a Placement)>) {
        let numbers = |Placement { best, probability, confident, used_photo, .. }: &Placement| {
            let fixed = [probability.to_bits(), u32::from(*used_photo), confident.map_or(NO_CATEGORY, |it| it as u32)];
            Vec::from_iter(fixed.into_iter().chain(best.iter().map(|&category| category as u32)))
        };
        self.0.put_all(placements.filter(|(_, it)| it.note.is_empty()).map(|(key, it)| (key, numbers(it))));
    }

    pub fn finish(self) {
        self.0.remove();
    }
}
