//! The texts that stand for a category.

use crate::Taxonomy;
use crate::encoders::{Encoder, Vector, add};
use crate::head::parameters::TextWeights;
use crate::text::title;

/// The most synonyms and examples together that are read for a category.
const MOST_FURTHER_TEXTS: usize = 32;

/// A category's name, its name with its ancestors, its synonyms and its examples; and how many texts the synonyms are.
pub(super) fn with_synonym_count(encoder: Encoder, taxonomy: &Taxonomy, category: usize) -> (Vec<String>, usize) {
    let path = Vec::from_iter(taxonomy.path_names(category).into_iter().rev()).join(", ");
    let category = &taxonomy.categories()[category];
    let mut synonyms = Vec::from_iter(category.synonyms.iter().filter_map(|text| title(text)).take(MOST_FURTHER_TEXTS));
    if encoder.text().joins_synonyms && !synonyms.is_empty() {
        synonyms = vec![format!("{}, {}", category.name, synonyms.join(", "))];
    }
    let count = synonyms.len();
    let most_examples = encoder.text().most_examples.min(MOST_FURTHER_TEXTS - count);
    let examples = category.examples.iter().filter_map(|text| title(text)).take(most_examples);
    let mut texts: Vec<_> = [category.name.clone(), path].into_iter().chain(synonyms).chain(examples).collect();
    if texts.len() == 2 {
        texts.dedup();
    }
    (texts, count)
}

/// The texts that this encoder reads for each selectable category.
pub fn of(encoder: Encoder, taxonomy: &Taxonomy) -> Vec<Vec<String>> {
    taxonomy.selectable().into_iter().map(|category| with_synonym_count(encoder, taxonomy, category).0).collect()
}

/// A category's vector, from those of its texts. It is a mean, and so shorter than they are.
pub fn combine(vectors: &[impl AsRef<[f32]>], weights: &TextWeights) -> Vector {
    let weights =
        [weights.name, weights.path].into_iter().chain(std::iter::repeat(weights.further)).take(vectors.len());
    let total: f32 = weights.clone().sum();
    let mut mean = vec![0.0; vectors.first().map_or(0, |vector| vector.as_ref().len())];
    weights.zip(vectors).for_each(|(weight, vector)| add(&mut mean, weight / total, vector.as_ref()));
    mean
}
