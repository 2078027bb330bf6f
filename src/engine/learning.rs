//! Taking corrections, and keeping what the head makes of them up to date.

use std::collections::HashSet;

use super::corrections::{Correction, rounded};
use super::{Corrections, EncodedListing, Engine};
use crate::encoders::Encoder;
use crate::head::Lesson;
use crate::{ErrorCode, Result};

/// A correction that the engine holds.
#[derive(Clone)]
pub(super) struct Held {
    key: blake3::Hash,
    correction: Correction,
    /// `None` if its category is not in this tree, or its names are not there yet. It is saved all the same.
    lesson: Option<Lesson>,
}

impl Engine {
    /// Takes a person's word for a listing's category, given as an id or a path. It replaces any earlier one for the
    /// same listing. `photo_name` is kept for the export.
    pub fn learn(
        &mut self,
        listing: &EncodedListing<impl AsRef<[f32]>>,
        label: &str,
        photo_name: Option<String>,
    ) -> Result<()> {
        let category = self.head.correctable(label)?;
        if self.blueprint.own_features {
            return Err(ErrorCode::BadOption.because("a model for your own features takes no corrections"));
        }
        let id = self.head.taxonomy().categories()[category].id.clone();
        let correction = Correction::new(&listing.gather().usable()?.evidence, id, photo_name);
        // From the rounded vectors, so that a restored correction does exactly what it did before.
        let (key, lesson) = (correction.key(), self.head.lesson(&correction.evidence(), category)?);
        self.corrections.retain(|earlier| earlier.key != key);
        self.corrections.push(Held { key, correction, lesson: Some(lesson) });
        Ok(())
    }

    /// Takes saved corrections in place of any that it has. It may then [need](Self::needs) more.
    pub fn restore(&mut self, saved: Corrections) {
        let mut seen = HashSet::new();
        let held =
            saved.corrections.into_iter().map(|correction| Held { key: correction.key(), correction, lesson: None });
        self.corrections = held.rev().filter(|held| seen.insert(held.key)).collect();
        self.corrections.reverse();
        self.revise_lessons();
    }

    /// All its corrections, in their saved form.
    pub fn corrections(&self) -> Corrections {
        Corrections::new(self.corrections.iter().map(|held| held.correction.clone()).collect())
    }

    /// Takes the vectors of the titles that [`Self::needs`] asked for.
    pub fn give_titles(&mut self, encoder: Encoder, vectors: &[impl AsRef<[f32]>]) {
        let unread = self.corrections.iter_mut().filter(|held| held.correction.lacks(encoder));
        unread
            .zip(vectors)
            .for_each(|(held, vector)| drop(held.correction.vectors.insert(encoder, rounded(vector.as_ref()))));
        self.revise_lessons();
    }

    /// The corrections' titles that this encoder has not read.
    pub(super) fn unread_titles(&self, encoder: Encoder) -> Vec<String> {
        self.corrections
            .iter()
            .filter(|held| held.correction.lacks(encoder))
            .map(|it| it.correction.title.clone())
            .collect()
    }

    pub(super) fn has_corrected_photos(&self) -> bool {
        self.corrections.iter().any(|held| held.correction.vectors.contains_key(&Encoder::Photo))
    }

    pub(super) fn lessons(&self) -> Vec<&Lesson> {
        self.corrections.iter().filter_map(|held| held.lesson.as_ref()).collect()
    }

    /// What the scores got wrong changes with the names.
    pub(super) fn revise_lessons(&mut self) {
        for Held { correction, lesson, .. } in &mut self.corrections {
            let category = self.head.correctable(&correction.category);
            *lesson = category.and_then(|category| self.head.lesson(&correction.evidence(), category)).ok();
        }
    }
}
