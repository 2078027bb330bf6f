//! N-gram features, "grams" for short: words and pieces of words, which carry the brands and model codes that the
//! encoders blur.
//!
//! A gram has weights only for the outputs that it was seen with, which keeps the table small and loses no accuracy.

use std::ops::Range;

use crate::Result;
use crate::format::{Weights, unusable};

/// Few enough for the gaps between sorted grams to be small numbers.
const HASH_BITS: u32 = 23;

/// The sorted hashes of a title's words, its pairs of words, and each word's pieces of three to five characters.
pub fn of(title: &str) -> Vec<u32> {
    let title = title.to_lowercase();
    let words: Vec<_> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut grams = Vec::new();
    for (index, word) in words.iter().enumerate() {
        // Paired with nothing, the last word gets a gram of its own: it often says what the product is.
        let next = words.get(index + 1).unwrap_or(&"");
        grams.extend([format!("word {word} "), format!("{word}+{next}")].map(|gram| hash(gram.chars())));
    }
    // With their punctuation too: in a model code or a size, it matters.
    for word in words.iter().copied().chain(title.split_whitespace()) {
        let spaced: Vec<_> = format!(" {word} ").chars().collect();
        grams.extend((3..=5).flat_map(|size| spaced.windows(size)).map(|piece| hash(piece.iter().copied())));
    }
    grams.sort_unstable();
    grams.dedup();
    grams
}

/// FNV-1a, spelled out because stored models depend on it.
pub fn hash(characters: impl Iterator<Item = char>) -> u32 {
    let hash = characters.fold(0x811c_9dc5_u32, |hash, c| (hash ^ u32::from(c)).wrapping_mul(0x0100_0193));
    hash.wrapping_mul(0x9e37_79b9) >> (32 - HASH_BITS)
}

/// The index of each of a title's grams that a table knows, and how much each counts.
pub type Found = (Vec<u32>, f32);

/// For each known gram, a weight for each of a few outputs.
#[derive(Clone, Debug, Default)]
pub struct GramTable {
    /// Sorted.
    grams: Vec<u32>,
    /// Where each gram's entries end.
    ends: Vec<u32>,
    /// An output and its weight.
    entries: Vec<(u32, f32)>,
}

impl GramTable {
    /// From grams, outputs and weights, sorted by gram.
    pub fn new(triples: impl IntoIterator<Item = (u32, u32, f32)>) -> Self {
        let mut table = Self::default();
        for (gram, output, weight) in triples {
            if table.grams.last() == Some(&gram) {
                table.ends.pop();
            } else {
                table.grams.push(gram);
            }
            table.entries.push((output, weight));
            table.ends.push(table.entries.len() as u32);
        }
        table
    }

    /// The known grams, in the order that [`Self::entries`] counts them.
    pub fn grams(&self) -> &[u32] {
        &self.grams
    }

    /// The entries of the gram at `index`.
    pub fn entries(&self, index: usize) -> &[(u32, f32)] {
        &self.entries[span(&self.ends, index)]
    }

    /// Looks a title's grams up.
    pub fn find(&self, grams: &[u32]) -> Found {
        let known = grams.iter().filter_map(|gram| Some(self.grams.binary_search(gram).ok()? as u32));
        (known.collect(), (grams.len().max(1) as f32).sqrt().recip())
    }

    /// The entries of each of `count` runs of grams, which have about equally many, for threads to change.
    pub fn runs_mut(&mut self, count: usize) -> Vec<Run<'_>> {
        let (total, mut rest, mut first) = (self.entries.len(), &mut self.entries[..], 0);
        let run = |number: usize| {
            let after = self.ends.partition_point(|&end| end as usize <= total * number / count);
            let offset = total - rest.len();
            let size = self.ends[..after].last().map_or(0, |&end| end as usize) - offset;
            let entries = rest.split_off_mut(..size).unwrap_or_default();
            Run { grams: std::mem::replace(&mut first, after)..after, ends: &self.ends, offset, entries }
        };
        (1..=count).map(run).collect()
    }

    /// Adds the weights of what [`Self::find`] found to `outputs`.
    pub fn add(&self, (known, share): &Found, outputs: &mut [f32]) {
        for &index in known {
            for &(output, weight) in self.entries(index as usize) {
                outputs[output as usize] += share * weight;
            }
        }
    }

    /// How many of the grams that [`Self::find`] found have a weight for this output.
    pub(super) fn count_with(&self, (known, _): &Found, output: usize) -> usize {
        let has_output = |&&index: &&u32| self.entries(index as usize).iter().any(|entry| entry.0 as usize == output);
        known.iter().filter(has_output).count()
    }

    /// Each entry is one number: its output above an 8-bit weight. Differences, being small, compress well.
    pub fn put(&self, weights: &mut Weights) {
        let step = self.entries.iter().fold(1e-6, |largest, (_, weight)| weight.abs().max(largest)) / 127.0;
        let number = |&(output, weight): &(u32, f32)| output << 8 | u32::from((weight / step).round() as i8 as u8);
        let gaps = |sorted: &[u32]| {
            Vec::from_iter(sorted.iter().scan(0, |last, &next| Some(next - std::mem::replace(last, next))))
        };
        weights.put_numbers("grams", &gaps(&self.grams));
        weights.put_numbers("grams.counts", &gaps(&self.ends));
        weights.put_numbers("grams.entries", &Vec::from_iter(self.entries.iter().map(number)));
        weights.put_floats("grams.step", vec![step]);
    }

    pub fn take(weights: &mut Weights, outputs: usize) -> Result<Self> {
        let sums = |gaps: Vec<u32>| {
            let add = |sum: &mut u32, gap: u32| {
                *sum = sum.saturating_add(gap);
                Some(*sum)
            };
            Vec::from_iter(gaps.into_iter().scan(0, add))
        };
        let step = weights.take_floats("grams.step", 1)?[0];
        let entry = |number: u32| (number >> 8, f32::from(number as i8) * step);
        let table = Self {
            grams: sums(weights.take_numbers("grams")?),
            ends: sums(weights.take_numbers("grams.counts")?),
            entries: weights.take_numbers("grams.entries")?.into_iter().map(entry).collect(),
        };
        let fits = table.grams.len() == table.ends.len()
            && table.ends.last().map_or(0, |&end| end as usize) == table.entries.len()
            && table.entries.iter().all(|&(output, _)| (output as usize) < outputs);
        fits.then_some(table).ok_or_else(|| unusable("grams"))
    }
}

/// Some neighbouring grams of a [`GramTable`].
pub struct Run<'a> {
    grams: Range<usize>,
    ends: &'a [u32],
    offset: usize,
    entries: &'a mut [(u32, f32)],
}

impl Run<'_> {
    /// The entries of the table's gram at `index`, or none if it is in another run.
    pub fn entries(&mut self, index: usize) -> &mut [(u32, f32)] {
        if !self.grams.contains(&index) {
            return &mut [];
        }
        let Range { start, end } = span(self.ends, index);
        &mut self.entries[start - self.offset..end - self.offset]
    }
}

fn span(ends: &[u32], index: usize) -> Range<usize> {
    index.checked_sub(1).map_or(0, |before| ends[before] as usize)..ends[index] as usize
}
