//! Matching words: it knows the brands and rare nouns that the encoders blur, and works in any language.

use crate::Result;
use crate::format::{Weights, unusable};
use crate::head::grams::{GramTable, hash};

/// TF-IDF over the texts of each selectable category.
pub struct WordIndex {
    /// For each word, how strongly each category has it. Few values occur, so they compress well.
    table: GramTable,
    /// Of each category's weights.
    lengths: Vec<f32>,
}

impl WordIndex {
    /// Fails unless they are the words of `count` categories.
    pub(super) fn load(mut weights: Weights, count: usize) -> Result<Self> {
        if weights.take_integers("count")? != [count as i32] {
            return Err(unusable("count"));
        }
        let (table, mut squares) = (GramTable::take(&mut weights, count)?, vec![1e-12; count]);
        for entries in (0..table.grams().len()).map(|index| table.entries(index)) {
            let rarity = rarity(entries.len(), count);
            entries.iter().for_each(|&(ending, strength)| squares[ending as usize] += (rarity * strength).powi(2));
        }
        Ok(Self { table, lengths: squares.into_iter().map(f32::sqrt).collect() })
    }

    pub(super) fn knows_any(&self, stems: &[u32]) -> bool {
        !self.table.find(stems).0.is_empty()
    }

    /// Adds the cosine between a title's stems and each category's, times `factor`, to `scores`.
    pub(super) fn add_cosines(&self, stems: &[u32], factor: f32, scores: &mut [f32]) {
        let entries = self.table.find(stems).0.into_iter().map(|index| self.table.entries(index as usize));
        let squared = |entries: &[_]| rarity(entries.len(), self.lengths.len()).powi(2);
        let length = entries.clone().map(squared).sum::<f32>().sqrt();
        for entries in entries {
            let weight = factor * squared(entries) / length;
            for &(ending, strength) in entries {
                scores[ending as usize] += weight * strength / self.lengths[ending as usize];
            }
        }
    }
}

fn rarity(places: usize, all: usize) -> f32 {
    (all as f32 / places as f32).ln_1p()
}

/// The hashes of a text's words, with no accents or plurals: "T-shirts" is "tshirt". Stored models depend on them.
pub fn stems(text: &str) -> Vec<u32> {
    let mut plain = crate::text::folded(text);
    plain.retain(|c| !matches!(c, '-' | '\'' | '’' | '\u{300}'..='\u{36f}'));
    let stem = |word: &str| {
        let mut letters: Vec<_> = word.chars().collect();
        for (ending, replacement) in [('s', None), ('e', None), ('y', Some('i'))] {
            if letters.len() > 3 && letters.pop_if(|last| *last == ending).is_some() {
                letters.extend(replacement);
            }
        }
        (letters.len() > 1).then(|| hash(letters.into_iter()))
    };
    let mut stems: Vec<_> = plain.split(|c: char| !c.is_alphanumeric()).filter_map(stem).collect();
    stems.sort_unstable();
    stems.dedup();
    stems
}
