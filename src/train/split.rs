//! Which rows are set aside for validation.

use std::collections::HashMap;

use super::Row;
use crate::Input;

/// With fewer rows, validation would be all noise.
const FEWEST_ROWS: usize = 30;
/// A fold validates on a fifth of the rows, or on this many.
const LARGEST_FOLD: usize = 2000;
/// Small catalogues are cut several times, until about this many rows have been validated on.
const ENOUGH_VALIDATION: usize = 1800;

/// Indices of rows.
#[derive(Clone, Debug)]
pub struct Fold {
    pub training: Vec<usize>,
    pub validation: Vec<usize>,
}

/// Up to five folds, with no validation row in two of them. Rows with equal titles, or with no title and equal
/// vectors, stay together.
pub fn folds(rows: &[Row], seed: u64) -> Vec<Fold> {
    let mut group_of = HashMap::new();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, Row { evidence, .. }) in rows.iter().enumerate() {
        let vector = evidence.channels().next().and_then(|channel| evidence.vector(channel)).map(Vec::as_slice);
        let title = evidence.text(Input::Title).map(str::to_lowercase);
        let key =
            blake3::hash(title.as_ref().map_or(bytemuck::cast_slice(vector.unwrap_or_default()), String::as_bytes));
        let group = *group_of.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(group + 1), Vec::new);
        groups[group].push(index);
    }
    if groups.len() < FEWEST_ROWS {
        return Vec::new();
    }
    fastrand::Rng::with_seed(seed).shuffle(&mut groups);
    let size = (groups.len() / 5).min(LARGEST_FOLD * groups.len() / rows.len()).max(1);
    let count = ENOUGH_VALIDATION.div_ceil(size).min(5);
    let fold = |at: usize| Fold {
        validation: groups[at * size..][..size].concat(),
        training: [groups[..at * size].concat(), groups[(at + 1) * size..].concat()].concat(),
    };
    (0..count).map(fold).collect()
}
