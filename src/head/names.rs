//! Name scores: how much a listing resembles each category's name.
//!
//! The texts and the constants were chosen on the training rows of six labelled sets; see `docs/accuracy.md`.

use super::projection::Projection;
use crate::Result;
use crate::encoders::{Encoder, TextEncoder, Tokenizer, Vector, mean};
use crate::model::{Quality, Weights};
use crate::taxonomy::Taxonomy;

/// Part of the keys under which name vectors are cached. Raise it with any change to [`texts`] or [`BITS`].
pub const RECIPE: u32 = 1;
const BITS: f32 = 6.0;

/// The texts whose mean vector stands for a category: its name alone and with its ancestors, then some of its
/// synonyms and examples. Large text gets fewer of those, because each costs it 20 times as long.
pub fn texts(encoder: Encoder, taxonomy: &Taxonomy, category: usize) -> Vec<String> {
    let (with_ancestors, extras) = match encoder {
        Encoder::SmallText => (taxonomy.path_text(category), 32),
        _ => (taxonomy.path_names(category).into_iter().rev().collect::<Vec<_>>().join(", "), 4),
    };
    let category = &taxonomy.categories()[category];
    let mut texts = vec![category.name.clone(), with_ancestors];
    texts.dedup();
    texts.extend(
        category.synonyms.iter().chain(&category.examples).filter_map(|text| crate::text::title(text)).take(extras),
    );
    texts
}

/// A vector for each category's [`texts`].
pub async fn encode(encoder: &TextEncoder, texts: &[Vec<String>]) -> Result<Vec<Vector>> {
    let mut vectors = &encoder.encode(&texts.concat()).await?[..];
    let of_category = |texts: &Vec<String>| {
        let own = vectors.split_off(..texts.len()).unwrap_or_default();
        mean(own.iter().map(Vec::as_slice), encoder.width())
    };
    Ok(texts.iter().map(of_category).collect())
}

/// The part of a model that holds these vectors. Categories that have none get zeros, which take almost no room.
pub fn to_weights(vectors: &[Option<Vector>], width: usize) -> Weights {
    let zeros = vec![0.0; width];
    let rows = vectors.iter().map(|vector| vector.as_ref().unwrap_or(&zeros).as_slice());
    let mut weights = Weights::default();
    Projection::put(&mut weights, "names", rows, width, BITS);
    weights.put_floats("present", vectors.iter().map(|vector| f32::from(u8::from(vector.is_some()))).collect());
    weights
}

/// `Compact`, unless the names are not English, which is all that small text reads.
///
/// Its vocabulary holds most English words whole. It splits at most 40% of the words of English taxonomies, and
/// 75% or more of Spanish, German, French, Italian and Portuguese ones.
pub fn default_quality(taxonomy: &Taxonomy, small_text: &Tokenizer) -> Result<Quality> {
    const SAMPLE: usize = 500;
    const WHOLE_WORD_IDS: usize = 3;
    let categories = taxonomy.categories();
    let sample = categories.iter().step_by(categories.len().div_ceil(SAMPLE));
    let words =
        sample.flat_map(|category| category.name.split(|c: char| !c.is_alphabetic())).filter(|word| word.len() > 3);
    // A head start for English keeps two or three rare words from deciding.
    let (mut split, mut all) = (0, 2);
    for word in words {
        split += usize::from(small_text.ids(word)?.len() > WHOLE_WORD_IDS);
        all += 1;
    }
    Ok(if split * 100 > all * 55 { Quality::Best } else { Quality::Compact })
}

/// How much an encoder's standardised score counts, given which encoders are `present`.
pub(super) fn weight(encoder: Encoder, present: impl Fn(Encoder) -> bool) -> f32 {
    let [small_text, large_text, photo] = match [Encoder::SmallText, Encoder::LargeText, Encoder::Photo].map(present) {
        [false, _, _] => [0.0, 2.0, 2.8],
        [true, false, false] => [1.66, 0.0, 0.0],
        [true, false, true] => [0.86, 0.0, 1.97],
        [true, true, false] => [0.49, 1.55, 0.0],
        [true, true, true] => [0.49, 0.73, 1.56],
    };
    match encoder {
        Encoder::SmallText => small_text,
        Encoder::LargeText => large_text,
        Encoder::Photo => photo,
    }
}

/// One text encoder's vectors for a taxonomy's categories.
pub struct Names {
    vectors: Projection,
    present: Vec<bool>,
}

impl Names {
    /// Loads what [`to_weights`] made for this taxonomy.
    pub fn load(mut weights: Weights, encoder: Encoder, taxonomy: &Taxonomy) -> Result<Self> {
        let count = taxonomy.categories().len();
        let present = weights.take_floats("present", count)?.into_iter().map(|flag| flag != 0.0).collect();
        Ok(Self { vectors: Projection::take(&mut weights, "names", count, encoder.width())?, present })
    }

    pub(super) fn has(&self, category: usize) -> bool {
        self.present[category]
    }

    pub(super) fn compare(&self, encoder: Encoder, vector: &[f32]) -> Result<Similarities<'_>> {
        Ok(Similarities { encoder, cosines: self.vectors.apply(vector)?, present: &self.present })
    }
}

/// One vector's cosine to each category's name.
pub(super) struct Similarities<'a> {
    pub encoder: Encoder,
    cosines: Vec<f32>,
    present: &'a [bool],
}

impl Similarities<'_> {
    /// Deviations from the mean over the categories, or zero where there is no name vector.
    ///
    /// The deviation leans towards the usual one. In a small tree, its own would make any gap look decisive.
    pub fn standardised(&self) -> Vec<f32> {
        const USUAL_WEIGHT: f32 = 32.0;
        let usual: f32 = if self.encoder == Encoder::SmallText { 0.09 } else { 0.024 };
        let all = || self.cosines.iter().zip(self.present);
        let known = || all().filter(|(_, present)| **present).map(|(cosine, _)| cosine);
        let count = known().count() as f32;
        let mean = known().sum::<f32>() / count.max(1.0);
        let squares: f32 = known().map(|cosine| (cosine - mean).powi(2)).sum();
        let scale = ((count + USUAL_WEIGHT) / (squares + USUAL_WEIGHT * usual.powi(2))).sqrt();
        all().map(|(cosine, &present)| if present { (cosine - mean) * scale } else { 0.0 }).collect()
    }

    /// Whether the cosine is as high as it is for nearly all right answers.
    pub fn resembles(&self, category: usize) -> bool {
        match self.encoder {
            Encoder::SmallText => self.cosines[category] > 0.34,
            // Gibberish is closer to every name than real titles are, so this cosine proves nothing.
            Encoder::LargeText => false,
            Encoder::Photo => self.cosines[category] > 0.08,
        }
    }
}
