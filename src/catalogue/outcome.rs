//! What JavaScript hands back for each product.

use serde::Deserialize;

use super::Placement;
use crate::taxonomy::Labels;
use crate::{ErrorCode, Result};

/// A classifier's answer, why there is none, or the id of the category that a person chose.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum RowOutcome {
    Answer(#[cfg_attr(test, ts(as = "crate::Answer"))] Reply),
    Error(String),
    Chosen(String),
}

/// The parts of an answer that a catalogue keeps.
#[derive(Deserialize)]
pub struct Reply {
    suggestions: Vec<Path>,
    confident: Option<Path>,
    used: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Deserialize)]
struct Path {
    id: String,
    probability: f32,
}

impl RowOutcome {
    /// Fails if it names a category that the taxonomy does not have.
    pub fn placement(self, labels: &Labels<'_>) -> Result<Placement> {
        let find = |id: &str| labels.find(id).map_err(|cause| ErrorCode::BadOption.because(cause));
        match self {
            Self::Answer(Reply { suggestions, confident, used, warnings }) => Ok(Placement {
                best: suggestions.iter().map(|path| find(&path.id)).collect::<Result<_>>()?,
                probability: suggestions.first().map_or(0.0, |path| path.probability),
                confident: confident.map(|path| find(&path.id)).transpose()?,
                used_photo: used.iter().any(|input| input == "photo"),
                note: warnings.join("; "),
            }),
            Self::Error(note) => Ok(Placement { note, ..Placement::default() }),
            Self::Chosen(id) => find(&id).map(Placement::chosen),
        }
    }
}

#[test]
fn an_outcome_must_name_a_category_of_the_taxonomy() {
    let taxonomy = crate::Taxonomy::parse(b"7 - Toys", "tree").unwrap();
    let placement = |id: &str| RowOutcome::Chosen(id.into()).placement(&Labels::new(&taxonomy));
    assert_eq!(placement("7").unwrap(), Placement::chosen(0));
    assert_eq!(placement("8").unwrap_err().code(), ErrorCode::BadOption);
}
