//! Name scores from a text, such as a title.

use super::concepts::Concepts;
use super::link::{LINKS, Link};
use super::word_index::{WordIndex, stems};
use crate::encoders::{Encoder, Vector, add, dot};
use crate::format::{Part, PartSupply, Table, unusable};
use crate::head::parameters::{InputWeights, NameParameters, QualityParameters};
use crate::head::{Projection, softmax};
use crate::{Result, Taxonomy};

/// What texts are compared with: a row for each selectable category.
pub struct TextNames {
    /// Multiplies a listing's name scores.
    pub(in crate::head) trust: f32,
    vectors: Projection,
    /// The same, to read one at a time.
    rows: Table,
    words: WordIndex,
    concepts: Concepts,
    concept_words: WordIndex,
    /// [`LINKS`] for each concept.
    links: Vec<Link>,
    /// For each category, the cosine with a text's concepts from which the text resembles it at all.
    least_fits: Vec<f32>,
}

/// A text, as it is compared.
pub struct ReadText {
    /// `None` if only its words are known.
    pub(in crate::head) whitened: Option<Vector>,
    /// Whether it has more than one letter or digit.
    pub(in crate::head) has_word: bool,
    stems: Vec<u32>,
    /// Each concept's probability.
    concepts: Vec<f32>,
    /// Plain letters that make no known word. An encoder finds a meaning even in those.
    is_gibberish: bool,
}

impl TextNames {
    /// The parts that they are loaded from, for texts that this encoder reads.
    pub fn parts(encoder: Encoder) -> [Part; 4] {
        [Part::Words, Part::ConceptWords, encoder.text().concepts, encoder.text().names]
    }

    /// Loads [`Self::parts`].
    pub fn load(encoder: Encoder, taxonomy: &Taxonomy, parts: PartSupply) -> Result<Self> {
        let (count, mut weights) = (taxonomy.selectable().len(), parts(encoder.text().names)?);
        let concepts = Concepts::load(parts(encoder.text().concepts)?, encoder)?;
        let names = Self {
            trust: weights.take_floats("trust", 1)?[0],
            links: weights.take_numbers("links")?.into_iter().map(Link::unpack).collect(),
            least_fits: weights.take_floats("least_fits", count)?,
            rows: weights.clone().take_table("names", encoder.width())?,
            vectors: Projection::take(&mut weights, "names", count, encoder.width())?,
            words: WordIndex::load(parts(Part::Words)?, count)?,
            concept_words: WordIndex::load(parts(Part::ConceptWords)?, concepts.count)?,
            concepts,
        };
        let fits =
            names.links.len() == LINKS * names.concepts.count && names.links.iter().all(|it| it.category < count);
        fits.then_some(names).ok_or_else(|| unusable("links"))
    }

    /// Whether a text has a word that the names or the concepts have.
    pub(in crate::head) fn knows_a_word_of(&self, text: &str) -> bool {
        let stems = stems(text);
        self.concept_words.knows_any(&stems) || self.words.knows_any(&stems)
    }

    pub(in crate::head) fn read(
        &self,
        text: &str,
        vector: Option<&Vector>,
        parameters: &QualityParameters,
    ) -> Result<ReadText> {
        let (whitened, stems) = (vector.map(|vector| self.concepts.whitening.apply(vector)), stems(text));
        let (mut concepts, mut by_words) = (vec![0.0; self.concepts.count], parameters.early.concepts_by_words);
        if let Some(whitened) = &whitened {
            add(&mut concepts, parameters.concepts_by_vector, &self.concepts.centres.apply(whitened)?);
            by_words = parameters.concepts_by_words;
        }
        self.concept_words.add_cosines(&stems, by_words, &mut concepts);
        softmax(&mut concepts);
        let is_gibberish = text.is_ascii() && !self.knows_a_word_of(text);
        let has_word = text.chars().filter(|c| c.is_alphanumeric()).count() > 1;
        Ok(ReadText { whitened, has_word, stems, concepts, is_gibberish })
    }

    pub(in crate::head) fn add_scores(
        &self,
        text: &ReadText,
        weights: InputWeights,
        parameters: &NameParameters,
        scores: &mut [f32],
    ) -> Result<()> {
        if let Some(whitened) = &text.whitened {
            add(scores, weights.cosine, &self.vectors.apply(whitened)?);
        }
        self.words.add_cosines(&text.stems, weights.words, scores);
        let mut through_concepts = vec![0.0; scores.len()];
        for (probability, links) in text.concepts.iter().zip(self.links.chunks(LINKS)) {
            links.iter().for_each(|link| through_concepts[link.category] += probability * link.share);
        }
        // In a small tree, what the links lack of one is for having no place, which all categories share.
        let is_small = scores.len() <= parameters.small_tree;
        let no_place = if is_small { (1.0 - through_concepts.iter().sum::<f32>()).max(0.0) } else { 0.0 };
        let unlinked = parameters.unlinked + no_place / scores.len() as f32;
        // A logarithm is slow, and for most categories it would add next to nothing.
        for (score, probability) in scores.iter_mut().zip(through_concepts).filter(|(_, it)| *it > 0.01 * unlinked) {
            *score += weights.concepts * (1.0 + probability / unlinked).ln();
        }
        Ok(())
    }

    /// Whether the text's concepts resemble a category. Those of gibberish are all over the place, and those of a
    /// product that the tree has no place for are far from every category.
    pub(in crate::head) fn fits(&self, text: &ReadText, category: usize) -> Result<bool> {
        let row = self.rows.row(category).ok_or_else(|| unusable("names"))?;
        let fit = dot(&self.concepts.centres.apply(&row)?, &text.concepts);
        Ok(fit >= self.least_fits[category] && !text.is_gibberish)
    }
}
