//! Matching words: it knows the brands and rare nouns that the encoders blur, and works in any language.

use std::collections::BTreeMap;

use crate::Result;
use crate::head::grams::{GramTable, hash};
use crate::model::{Weights, unusable};
use crate::taxonomy::Taxonomy;

/// How much a word counts that is only in an ancestor's name.
const ANCESTOR: f32 = 0.25;

/// For each word, its TF-IDF weight in each selectable category whose texts have it.
pub struct Words {
    table: GramTable,
    pub(super) count: usize,
}

impl Words {
    /// The part of a model that holds a taxonomy's words.
    pub fn build(taxonomy: &Taxonomy) -> Weights {
        let (categories, endings) = (taxonomy.categories(), taxonomy.selectable());
        let mut counts = BTreeMap::<u32, BTreeMap<usize, f32>>::new();
        for (ending, &category) in endings.iter().enumerate() {
            let above = taxonomy.lineage(category).skip(1).map(|ancestor| (&categories[ancestor].name, ANCESTOR));
            let own = &categories[category];
            let texts = [&own.name].into_iter().chain(&own.synonyms).chain(&own.examples).map(|text| (text, 1.0));
            for (text, weight) in above.chain(texts) {
                stems(text)
                    .into_iter()
                    .for_each(|stem| *counts.entry(stem).or_default().entry(ending).or_default() += weight);
            }
        }
        let (mut triples, mut squares) = (Vec::new(), vec![0.0; endings.len()]);
        for (stem, places) in counts {
            for (&ending, count) in &places {
                let weight = rarity(places.len(), endings.len()) * count.sqrt();
                squares[ending] += weight * weight;
                triples.push((stem, ending, weight));
            }
        }
        let scaled = |(stem, ending, weight): (u32, usize, f32)| (stem, ending as u32, weight / squares[ending].sqrt());
        let mut weights = Weights::default();
        GramTable::new(triples.into_iter().map(scaled)).put(&mut weights);
        weights.put_words("count", vec![endings.len() as i32]);
        weights
    }

    pub(super) fn load(mut weights: Weights) -> Result<Self> {
        let count = *weights.take_words("count")?.first().ok_or_else(|| unusable("count"))? as usize;
        Ok(Self { table: GramTable::take(&mut weights, count)?, count })
    }

    /// Adds the cosine between a title's stems and each category's, times `factor`, to `scores`.
    pub(super) fn add_cosines(&self, stems: &[u32], factor: f32, scores: &mut [f32]) {
        let entries = self.table.find(stems).0.into_iter().map(|index| self.table.entries(index as usize));
        let found: Vec<_> = entries.map(|entries| (rarity(entries.len(), self.count), entries)).collect();
        let length = found.iter().map(|(rarity, _)| rarity * rarity).sum::<f32>().sqrt();
        for (rarity, entries) in found {
            entries.iter().for_each(|&(ending, weight)| scores[ending as usize] += factor * rarity / length * weight);
        }
    }
}

fn rarity(places: usize, all: usize) -> f32 {
    (all as f32 / places as f32).ln_1p()
}

/// The hashes of a text's words, with no accents or plurals: "T-shirts" is "tshirt". Stored models depend on them.
pub(super) fn stems(text: &str) -> Vec<u32> {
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
