//! Name scores from a title.

use super::concepts::Concepts;
use super::links::{LINKS, Links, Reading};
use super::words::{Words, stems};
use super::{Mix, Parts, SMALL_TREE, add, softmax};
use crate::Result;
use crate::encoders::{Encoder, Vector, dot, unit};
use crate::head::projection::Projection;
use crate::format::{Part, Table, Weights, unusable};
use crate::taxonomy::Taxonomy;

/// A title's cosine has a small factor, so its noise hardly shows.
const BITS: f32 = 2.5;
/// The probability through the concepts of a category that none of them leads to.
const UNLINKED: f32 = 1e-5;
/// Scores in a tree whose categories have examples can be trusted more.
const WITH_EXAMPLES: f32 = 1.2;

/// What titles are compared with: a row for each selectable category.
pub struct TitleNames {
    pub(in crate::head) encoder: Encoder,
    pub(in crate::head) trust: f32,
    vectors: Projection,
    /// The same, to read one at a time.
    rows: Table,
    words: Words,
    concepts: Concepts,
    concept_words: Words,
    /// For each concept, [`LINKS`] categories and their probabilities.
    links: Vec<(usize, f32)>,
    least_fits: Vec<f32>,
}

/// A title, as it is compared.
pub struct Title {
    pub(in crate::head) whitened: Vector,
    stems: Vec<u32>,
    /// Each concept's probability.
    concepts: Vec<f32>,
    /// Plain letters that make no known word. An encoder finds a meaning even in those.
    is_gibberish: bool,
}

impl TitleNames {
    /// Whether small text's links gain from large text's reading. A tree's own examples say as much.
    pub fn gains_from_large_text(taxonomy: &Taxonomy) -> bool {
        !has_examples(taxonomy)
    }

    /// The part of a model that holds the names for the first of these readings' encoders.
    pub fn build(taxonomy: &Taxonomy, readings: &[&Reading]) -> Result<Weights> {
        let (own, links) = (readings[0], Links::new(readings)?);
        let blended = |(category, name): (usize, &Vector)| {
            let mut vector = name.clone();
            links.blend_into(&mut vector, category, 1.0, &own.centres);
            unit(vector)
        };
        let vectors: Vec<_> = own.whitened.iter().enumerate().map(blended).collect();
        // A category above the fourth root of its share in a byte. Zeros for the smallest shares compress well.
        let number = |&(category, share): &(usize, f32)| match (share.sqrt().sqrt() * 255.0).round() as u32 {
            ..=15 => 0,
            level => (category as u32) << 8 | level,
        };
        let padded = |best: &Vec<_>| Vec::from_iter(best.iter().map(number).chain([0; LINKS]).take(LINKS));
        let mut weights = Weights::default();
        Projection::put(&mut weights, "names", vectors.iter().map(Vec::as_slice), own.encoder.width(), BITS);
        weights.put_numbers("links", &Vec::from_iter(links.categories.iter().flat_map(padded)));
        // The broader a category, the less any one of its concepts resembles it.
        let least_fit = |breadth: &f32| if vectors.len() <= SMALL_TREE { breadth.powf(-0.2).min(0.4) } else { 0.58 };
        weights.put_floats("least_fits", links.breadth.iter().map(least_fit).collect());
        weights.put_floats("trust", vec![if has_examples(taxonomy) { WITH_EXAMPLES } else { 1.0 }]);
        Ok(weights)
    }

    /// Loads the parts of [`Part::for_titles`].
    pub fn load(encoder: Encoder, taxonomy: &Taxonomy, parts: Parts) -> Result<Self> {
        let (count, mut weights) = (taxonomy.selectable().len(), parts(Part::title_names(encoder))?);
        let link = |number: u32| ((number >> 8) as usize, ((number & 0xff) as f32 / 255.0).powi(4));
        let concepts = Concepts::load(parts(Part::concepts(encoder))?, encoder)?;
        let names = Self {
            encoder,
            trust: weights.take_floats("trust", 1)?[0],
            links: weights.take_numbers("links")?.into_iter().map(link).collect(),
            least_fits: weights.take_floats("least_fits", count)?,
            rows: weights.clone().take_table("names", encoder.width())?,
            vectors: Projection::take(&mut weights, "names", count, encoder.width())?,
            words: Words::load(parts(Part::Words)?, count)?,
            concept_words: Words::load(parts(Part::ConceptWords)?, concepts.count)?,
            concepts,
        };
        let fits = names.links.len() == LINKS * names.concepts.count
            && names.links.iter().all(|&(category, _)| category < count);
        fits.then_some(names).ok_or_else(|| unusable("links"))
    }

    pub(in crate::head) fn read(&self, text: &str, vector: &[f32]) -> Result<Title> {
        let (by_vector, by_words) = if self.encoder == Encoder::SmallText { (11.0, 52.0) } else { (26.0, 30.0) };
        let (whitened, stems) = (self.concepts.whitening.apply(vector), stems(text));
        let mut concepts = self.concepts.centres.apply(&whitened)?;
        concepts.iter_mut().for_each(|cosine| *cosine *= by_vector);
        self.concept_words.add_cosines(&stems, by_words, &mut concepts);
        softmax(&mut concepts);
        let is_gibberish = text.is_ascii() && !self.concept_words.knows_any(&stems) && !self.words.knows_any(&stems);
        Ok(Title { whitened, stems, concepts, is_gibberish })
    }

    pub(in crate::head) fn add_scores(&self, title: &Title, mix: Mix, scores: &mut [f32]) -> Result<()> {
        add(scores, mix.title, &self.vectors.apply(&title.whitened)?);
        self.words.add_cosines(&title.stems, mix.words, scores);
        let mut through_concepts = vec![0.0; scores.len()];
        for (probability, links) in title.concepts.iter().zip(self.links.chunks(LINKS)) {
            links.iter().for_each(|&(category, share)| through_concepts[category] += probability * share);
        }
        let no_place =
            if scores.len() <= SMALL_TREE { (1.0 - through_concepts.iter().sum::<f32>()).max(0.0) } else { 0.0 };
        let unlinked = UNLINKED + no_place / scores.len() as f32;
        for (score, probability) in scores.iter_mut().zip(through_concepts).filter(|(_, it)| *it > 0.01 * unlinked) {
            *score += mix.concepts * (1.0 + probability / unlinked).ln();
        }
        Ok(())
    }

    /// Whether the title's concepts resemble a category. Those of gibberish are all over the place, and those of a
    /// product that the tree has no place for are far from every category.
    pub(in crate::head) fn fits(&self, title: &Title, category: usize) -> Result<bool> {
        let row = self.rows.row(category).ok_or_else(|| unusable("names"))?;
        let fit = dot(&self.concepts.centres.apply(&row)?, &title.concepts);
        Ok(fit >= self.least_fits[category] && !title.is_gibberish)
    }
}

fn has_examples(taxonomy: &Taxonomy) -> bool {
    let selectable = taxonomy.categories().iter().filter(|category| category.selectable);
    2 * selectable.clone().filter(|category| !category.examples.is_empty()).count() > selectable.count()
}
