//! Finding the category that a person means by an id or a path.

use std::collections::HashMap;

use super::{SEPARATOR, Taxonomy};
use crate::text::single_spaced;

/// An index of a taxonomy's ids and paths.
pub struct Labels<'a> {
    taxonomy: &'a Taxonomy,
    by_id: HashMap<&'a str, usize>,
    by_path: HashMap<String, usize>,
}

impl<'a> Labels<'a> {
    /// Indexes the whole tree.
    pub fn new(taxonomy: &'a Taxonomy) -> Self {
        let all = 0..taxonomy.categories().len();
        Self {
            taxonomy,
            by_id: all.clone().map(|category| (taxonomy.categories()[category].id.as_str(), category)).collect(),
            // Backwards, so that of two categories with one path the first wins.
            by_path: all.rev().map(|category| (folded(&taxonomy.path_text(category)), category)).collect(),
        }
    }

    /// The category with this id, or with this path in any letter case and spacing.
    /// Fails with a sentence that offers the nearest path.
    pub fn find(&self, label: &str) -> Result<usize, String> {
        if let Some(&category) = self.by_id.get(label.trim()) {
            return Ok(category);
        }
        let path = folded(label);
        self.by_path.get(&path).copied().ok_or_else(|| {
            let label: String = label.chars().take(300).collect();
            let hint = self.nearest(&folded(&label)).map(|nearest| format!("\n  did you mean \"{nearest}\"?"));
            format!("category \"{label}\" is not in the taxonomy{}", hint.unwrap_or_default())
        })
    }

    fn nearest(&self, path: &str) -> Option<String> {
        let likeness = |other: &str| {
            let name = other.rsplit(SEPARATOR).next().unwrap_or(other);
            strsim::sorensen_dice(path, other).max(strsim::sorensen_dice(path, name))
        };
        let scored = self.by_path.iter().map(|(other, &category)| (likeness(other), category));
        let (likeness, category) = scored.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)))?;
        (likeness > 0.4).then(|| self.taxonomy.path_text(category))
    }
}

fn folded(path: &str) -> String {
    path.split('>').map(single_spaced).collect::<Vec<_>>().join(SEPARATOR).to_lowercase()
}
