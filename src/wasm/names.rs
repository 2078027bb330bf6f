//! A raw taxonomy's name vectors, as they arrive from the workers that read them.

use std::collections::BTreeMap;

use crate::encoders::{Encoder, Vector};
use crate::head::names::{Parts, PhotoNames, Reading, TitleNames, Words};
use crate::head::{Evidence, Head, Inputs};
use crate::format::{Part, Weights};
use crate::{Result, Taxonomy};

#[derive(Default)]
pub struct RawNames {
    /// Each encoder's rows, until they are all there.
    arriving: BTreeMap<Encoder, Vec<Option<Vector>>>,
    /// At `compact`, small text's reading waits for large text's, which improves its links.
    small_text: Option<Reading>,
    is_compact: bool,
    /// Whether `arriving` has large text's vectors that the head lacks.
    head_is_behind: bool,
    /// Says what to read next.
    last_title: Evidence,
}

impl RawNames {
    pub fn add(&mut self, encoder: Encoder, head: &Head, rows: &[usize], vectors: &[f32]) {
        let arriving = self.arriving.entry(encoder).or_insert_with(|| vec![None; head.taxonomy().selectable().len()]);
        rows.iter()
            .zip(vectors.chunks(encoder.width()))
            .for_each(|(&row, vector)| arriving[row] = Some(vector.to_vec()));
        self.head_is_behind = encoder == Encoder::LargeText;
    }

    /// Gives the head what has arrived, if this listing has a photo to compare with it.
    pub fn prepare(&mut self, head: &mut Head, evidence: &Evidence) -> Result<()> {
        if self.head_is_behind && evidence.vector(Some(Encoder::Photo)).is_some() {
            self.head_is_behind = false;
            head.photo_names = Some(PhotoNames::so_far(&self.arriving[&Encoder::LargeText])?);
        }
        self.last_title = evidence.only(Inputs::Title);
        Ok(())
    }

    pub fn likeliest(&self, head: &Head) -> Result<Vec<usize>> {
        let (scores, categories) = (head.name_scores(&self.last_title)?, head.taxonomy().selectable());
        let mut rows = Vec::from_iter(0..categories.len());
        rows.sort_by(|&a, &b| scores[categories[b]].total_cmp(&scores[categories[a]]));
        Ok(rows)
    }

    /// The parts that can be made now that this encoder has read every row.
    pub fn finish(&mut self, encoder: Encoder, taxonomy: &Taxonomy, parts: Parts) -> Result<Vec<(Part, Weights)>> {
        self.head_is_behind = false;
        let names = self.arriving.remove(&encoder).into_iter().flatten().flatten().collect();
        let reading = Reading::new(encoder, names, parts)?;
        let mut made = Vec::new();
        if !self.is_compact {
            made.push((Part::Words, Words::build(taxonomy)));
            made.push((Part::title_names(encoder), TitleNames::build(taxonomy, &[&reading])?));
        }
        if encoder == Encoder::SmallText {
            self.is_compact = true;
            self.small_text = TitleNames::gains_from_large_text(taxonomy).then_some(reading);
            return Ok(made);
        }
        if let Some(small_text) = self.small_text.take() {
            made.push((Part::SmallTextNames, TitleNames::build(taxonomy, &[&small_text, &reading])?));
        }
        made.push((Part::PhotoNames, PhotoNames::build(&reading)?));
        Ok(made)
    }

    /// The encoder that read the names first, and so reads titles.
    pub fn name_encoder(&self) -> Encoder {
        if self.is_compact { Encoder::SmallText } else { Encoder::LargeText }
    }
}
