//! What a catalogue says about one product.

use serde::Serialize;

use crate::taxonomy::{Labels, Taxonomy, is_placeholder};

/// A listing as its catalogue has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Product {
    /// Its first row, as a spreadsheet counts.
    pub row: usize,
    /// Cut to what the encoders read.
    pub title: Option<String>,
    /// A path or a URL.
    pub photo: Option<String>,
    /// The whole cell, unless it is a placeholder.
    pub category: Option<String>,
    /// The paths or ids that the cell lists.
    #[serde(skip)]
    pub labels: Vec<String>,
}

impl Product {
    /// The photo, if it is on the web.
    pub fn photo_url(&self) -> Option<&str> {
        let is_url = |photo: &&str| ["http://", "https://"].iter().any(|start| photo.to_lowercase().starts_with(start));
        self.photo.as_deref().filter(is_url)
    }

    /// Its categories, the deepest first, without those that lie above another. Fails with a label that is not known.
    pub fn categories(&self, labels: &Labels<'_>, taxonomy: &Taxonomy) -> Result<Vec<usize>, &str> {
        // A comma that was not escaped is part of the name, if there is such a category.
        let mut all = match self.category.as_deref().and_then(|whole| labels.get(whole)) {
            Some(category) => vec![category],
            None => self.labels.iter().map(|it| labels.get(it).ok_or(it.as_str())).collect::<Result<_, _>>()?,
        };
        let above: Vec<_> = all.iter().flat_map(|&category| taxonomy.lineage(category).skip(1)).collect();
        all.retain(|category| !above.contains(category) && !is_placeholder(&taxonomy.categories()[*category].name));
        all.sort_by_key(|&category| std::cmp::Reverse(taxonomy.lineage(category).count()));
        Ok(all)
    }
}
