//! A listing, compared with the category names.

use std::borrow::Cow;

use super::corrections::Look;
use super::names::{DEPTH_PENALTY, Mix, Title, TitleNames, softmax};
use super::{Choice, Evidence, Head, Input, Inputs};
use crate::Result;
use crate::encoders::Encoder;
use crate::language::unreadable_share;

/// While large text is still reading names, a photo counts once this much of the title's probability has been read.
const ENOUGH_READ: f32 = 0.95;

pub(super) struct Comparison<'a> {
    head: &'a Head,
    /// Without what is not used.
    pub evidence: Cow<'a, Evidence>,
    /// Each category's name score, or minus infinity if it is not selectable.
    pub scores: Vec<f32>,
    pub warnings: Vec<String>,
    title: Option<(&'a TitleNames, Title)>,
    /// The share of the title that is in a script which the encoder lacks.
    unreadable: f32,
    /// Which rows of names the photo resembles, if it is used.
    photo_fits: Option<Vec<bool>>,
}

impl<'a> Comparison<'a> {
    pub fn new(head: &'a Head, evidence: &'a Evidence) -> Result<Self> {
        Self::of(head, Cow::Borrowed(evidence))
    }

    /// Leaves the photo out while too few of the names that it is compared with have been read.
    pub fn while_reading(head: &'a Head, evidence: &'a Evidence, choice: &Choice) -> Result<Self> {
        let read = head.photo_names.as_ref().map(|names| names.read.as_ref());
        if evidence.vector(Some(Encoder::Photo)).is_none() || matches!(read, Some(None)) {
            return Self::new(head, evidence);
        }
        let mut comparison = Self::of(head, Cow::Owned(evidence.only(Inputs::Title)))?;
        let mut probabilities = comparison.within(choice);
        softmax(&mut probabilities);
        let rows = head.endings.iter().zip(read.flatten().into_iter().flatten());
        let share: f32 = rows.filter(|(_, read)| **read).map(|((category, _), _)| probabilities[*category]).sum();
        let mut warning = "the photo is not used yet: the category names are still being read";
        if comparison.title.is_some() && share >= ENOUGH_READ {
            comparison = Self::new(head, evidence)?;
            warning = "the photo is compared only with the likeliest categories: the others are still being read";
        }
        comparison.warnings.push(warning.into());
        Ok(comparison)
    }

    fn of(head: &'a Head, mut evidence: Cow<'a, Evidence>) -> Result<Self> {
        let mut warnings =
            Vec::from_iter(evidence.photo_error.iter().map(|error| format!("the photo is not used: {error}")));
        let unreadable = evidence.title.as_ref().map_or(0.0, |title| unreadable_share(title, &head.scripts));
        if unreadable > 0.0 {
            warnings.push("the title has words in a script that this model cannot read".into());
        }
        if unreadable > 0.5 && evidence.inputs() == Some(Inputs::Both) {
            evidence = Cow::Owned(evidence.only(Inputs::Photo));
        }

        let read = |names: &'a TitleNames| {
            let title = names.read(evidence.title.as_ref()?, evidence.vector(Some(names.encoder))?);
            Some(title.map(|title| (names, title)))
        };
        let title = head.title_names.as_ref().and_then(read).transpose()?;
        let photo = head.photo_names.as_ref().zip(evidence.vector(Some(Encoder::Photo)));
        let mix = Mix::of(title.as_ref().map(|(names, _)| names.encoder), photo.is_some());
        let penalty = if evidence.features.is_some() { 0.0 } else { DEPTH_PENALTY };
        let mut rows: Vec<_> = head.endings.iter().map(|(_, depth)| -penalty * depth).collect();
        let photo_fits = photo.map(|(names, photo)| names.add_scores(photo, mix, &mut rows)).transpose()?;
        title.iter().try_for_each(|(names, title)| names.add_scores(title, mix, &mut rows))?;

        // Training trusts each name's score to a degree of its own, which needs them to be centred.
        let (trust, mean) = (title.as_ref().map_or(1.0, |it| it.0.trust), rows.iter().sum::<f32>() / rows.len() as f32);
        let mut scores = vec![f32::NEG_INFINITY; head.taxonomy.categories().len()];
        head.endings.iter().zip(rows).for_each(|((category, _), score)| scores[*category] = trust * (score - mean));
        Ok(Self { head, evidence, scores, warnings, title, unreadable, photo_fits })
    }

    /// The scores, but minus infinity where the choice lets no path end.
    pub fn within(&self, choice: &Choice) -> Vec<f32> {
        let mut scores = vec![f32::NEG_INFINITY; self.scores.len()];
        choice.endings.iter().for_each(|&category| scores[category] = self.scores[category]);
        scores
    }

    pub fn used(&self) -> Vec<Input> {
        let inputs = [self.title.as_ref().map(|_| Input::Title), self.photo_fits.as_ref().map(|_| Input::Photo)];
        inputs.into_iter().flatten().collect()
    }

    /// Whether there is enough to be confident of a category, if its probability is high. A trained head whose
    /// probabilities are `calibrated` may know what the names do not, and so may whoever `corrected` a like listing.
    pub fn supports(&self, category: usize, calibrated: bool, corrected: bool) -> Result<bool> {
        let row = self.head.endings.partition_point(|(other, _)| *other < category);
        let has_word = |title: &str| title.chars().filter(|c| c.is_alphanumeric()).count() > 1;
        let by_title = match &self.title {
            Some((names, title)) if self.evidence.title.as_deref().is_some_and(has_word) => {
                calibrated || names.fits(title, row)?
            }
            _ => false,
        };
        let by_photo = self.photo_fits.as_ref().is_some_and(|fits| calibrated || fits[row]);
        Ok(self.unreadable == 0.0 && (corrected || by_title || by_photo || self.evidence.features.is_some()))
    }

    /// What corrections are compared by. Titles that cannot be read would all look alike.
    pub fn look(&self, evidence: &Evidence) -> Look {
        let title = self.title.as_ref().filter(|_| self.unreadable <= 0.5).map(|(_, title)| title.whitened.clone());
        Look([title, evidence.vector(Some(Encoder::Photo)).cloned()])
    }
}
