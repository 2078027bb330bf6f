//! The texts that stand for a category.

use super::add;
use crate::Result;
use crate::encoders::{Encoder, TextEncoder, Vector};
use crate::taxonomy::Taxonomy;
use crate::text::title;

/// A category's name, its name with its ancestors, its synonyms and its examples, and how many texts the synonyms are.
///
/// Large text gets the synonyms as one list, and fewer examples, because each text costs it 20 times as long.
pub(super) fn with_synonym_count(encoder: Encoder, taxonomy: &Taxonomy, category: usize) -> (Vec<String>, usize) {
    const SMALL_TEXT_EXTRAS: usize = 32;
    const LARGE_TEXT_EXAMPLES: usize = 4;
    let path = Vec::from_iter(taxonomy.path_names(category).into_iter().rev()).join(", ");
    let category = &taxonomy.categories()[category];
    let mut synonyms: Vec<_> =
        category.synonyms.iter().filter_map(|text| title(text)).take(SMALL_TEXT_EXTRAS).collect();
    let mut examples = SMALL_TEXT_EXTRAS - synonyms.len();
    if encoder == Encoder::LargeText {
        let list = (!synonyms.is_empty()).then(|| format!("{}, {}", category.name, synonyms.join(", ")));
        (synonyms, examples) = (Vec::from_iter(list), LARGE_TEXT_EXAMPLES);
    }
    let count = synonyms.len();
    let examples = category.examples.iter().filter_map(|text| title(text)).take(examples);
    let mut texts: Vec<_> = [category.name.clone(), path].into_iter().chain(synonyms).chain(examples).collect();
    if texts.len() == 2 {
        texts.dedup();
    }
    (texts, count)
}

/// The texts that this encoder reads for a category.
pub fn of(encoder: Encoder, taxonomy: &Taxonomy, category: usize) -> Vec<String> {
    with_synonym_count(encoder, taxonomy, category).0
}

/// A category's vector, from those of its texts. It is a mean, and so shorter than they are.
pub fn combine(vectors: &[Vector]) -> Vector {
    let weights = [1.0, 1.5].into_iter().chain(std::iter::repeat(0.7)).take(vectors.len());
    let total: f32 = weights.clone().sum();
    let mut mean = vec![0.0; vectors.first().map_or(0, Vec::len)];
    weights.zip(vectors).for_each(|(weight, vector)| add(&mut mean, weight / total, vector));
    mean
}

/// The vectors of each category's texts, in the same groups.
pub async fn encode(encoder: &TextEncoder, texts: &[Vec<String>]) -> Result<Vec<Vec<Vector>>> {
    let mut vectors = encoder.encode(&texts.concat()).await?.into_iter();
    Ok(texts.iter().map(|texts| vectors.by_ref().take(texts.len()).collect()).collect())
}
