//! Where a product was placed, and the cells that say so.

use super::our_columns::NAMES;
use crate::table::Cell;
use crate::{Answer, Input, Result, Suggestion, Taxonomy};

/// What a catalogue keeps of an answer. Categories are indices into the taxonomy.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Placement {
    /// The likeliest categories, best first. Empty if there was nothing to read.
    pub best: Vec<usize>,
    /// Of the first.
    pub probability: f32,
    /// Where the answer's `confident` path ends.
    pub confident: Option<usize>,
    /// Whether the answer rests on the photo.
    pub used_photo: bool,
    /// Why the photo was not used, or why there is no answer.
    pub note: String,
}

impl From<Result<Answer>> for Placement {
    fn from(answer: Result<Answer>) -> Self {
        match answer {
            Ok(Answer { suggestions, confident, used, warnings, .. }) => Self {
                best: suggestions.iter().map(Suggestion::category).collect(),
                probability: suggestions[0].probability,
                confident: confident.as_ref().map(Suggestion::category),
                used_photo: used.contains(&Input::Photo),
                note: warnings.join("; "),
            },
            Err(error) => Self { note: error.to_string(), ..Self::default() },
        }
    }
}

impl Placement {
    /// A person's own choice.
    pub fn chosen(category: usize) -> Self {
        Self { best: vec![category], probability: 1.0, confident: Some(category), ..Self::default() }
    }

    /// The best category, if its whole path is confident.
    pub fn sure(&self) -> Option<usize> {
        self.confident.filter(|confident| self.best.first() == Some(confident))
    }

    /// In the order of [`NAMES`]. `doubt` is a reason to review the product however sure the placement is.
    pub(super) fn cells(&self, taxonomy: &Taxonomy, doubt: Option<&str>) -> [Cell; NAMES.len()] {
        let path = |category: Option<usize>| Cell::Text(category.map(|it| taxonomy.path_text(it)).unwrap_or_default());
        let [first, second, third] = [0, 1, 2].map(|rank| self.best.get(rank).copied());
        let notes = [self.note.as_str(), doubt.unwrap_or_default()];
        [
            path(first),
            Cell::Text(first.map(|first| taxonomy.categories()[first].id.clone()).unwrap_or_default()),
            // Two decimals, because three would be thousands where a comma is the decimal mark.
            first.map_or(path(None), |_| Cell::Number((f64::from(self.probability) * 100.0).round() / 100.0)),
            path(second),
            path(third),
            path(self.confident),
            Cell::Text(if doubt.is_some() || self.sure().is_none() { "yes" } else { "no" }.into()),
            Cell::Text(notes.into_iter().filter(|note| !note.is_empty()).collect::<Vec<_>>().join("; ")),
        ]
    }
}
