//! Finding the category that a person means by an id or a path.

use std::collections::HashMap;

use super::{SEPARATOR, Taxonomy, whole};
use crate::text;

/// An index of a taxonomy's ids and paths.
pub struct Labels<'a> {
    taxonomy: &'a Taxonomy,
    by_id: HashMap<&'a str, usize>,
    /// The first category with each path, and whether there are more.
    by_path: HashMap<String, (usize, bool)>,
}

impl<'a> Labels<'a> {
    /// Indexes the whole tree.
    pub fn new(taxonomy: &'a Taxonomy) -> Self {
        let all = 0..taxonomy.categories().len();
        let mut by_path = HashMap::new();
        for category in all.clone() {
            let entry = by_path.entry(folded(&taxonomy.path_text(category)));
            entry.and_modify(|(_, shared)| *shared = true).or_insert((category, false));
        }
        let by_id = all.map(|category| (taxonomy.categories()[category].id.as_str(), category)).collect();
        Self { taxonomy, by_id, by_path }
    }

    /// The category with this id, or the first with this path in any letter case and spacing.
    pub fn get(&self, label: &str) -> Option<usize> {
        let by_id = self.by_id.get(label.trim()).or_else(|| self.by_id.get(whole(label.trim())));
        by_id.copied().or_else(|| Some(self.by_path.get(&folded(label))?.0))
    }

    /// Whether this is the path of several categories.
    pub fn is_ambiguous(&self, label: &str) -> bool {
        self.by_path.get(&folded(label)).is_some_and(|&(_, shared)| shared)
    }

    /// As [`Self::get`], but fails with [`Self::explain`].
    pub fn find(&self, label: &str) -> Result<usize, String> {
        self.get(label).ok_or_else(|| self.explain(label))
    }

    /// Says that a label is not known, and offers the nearest path.
    pub fn explain(&self, label: &str) -> String {
        let label: String = label.chars().take(300).collect();
        let hint = self.nearest(&folded(&label)).map(|nearest| format!("\n  did you mean \"{nearest}\"?"));
        format!("category \"{label}\" is not in the taxonomy{}", hint.unwrap_or_default())
    }

    fn nearest(&self, path: &str) -> Option<String> {
        let likeness = |other: &str| {
            let name = other.rsplit(SEPARATOR).next().unwrap_or(other);
            strsim::sorensen_dice(path, other).max(strsim::sorensen_dice(path, name))
        };
        let scored = self.by_path.iter().map(|(other, &(category, _))| (likeness(other), category));
        let (likeness, category) = scored.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)))?;
        (likeness > 0.4).then(|| self.taxonomy.path_text(category))
    }
}

fn folded(path: &str) -> String {
    path.split('>').map(text::folded).collect::<Vec<_>>().join(SEPARATOR)
}
