//! Trees as other programs write them. One that would come out flattened or cut is refused.

mod grid;
mod json;
mod layout;
pub mod levels;
mod lists;
mod parents;
pub mod separators;
mod tables;
mod unused;

use std::fmt;

use super::reading::{self, Plain};
use super::{Taxonomy, bad};
use crate::text::{self, counted, listed};
use crate::{ErrorCode, Result};

const PATHS_SHOWN: usize = 3;

/// A tree, and what else its file holds. As text, it lets a person see whether the file was read as they meant it.
#[derive(Clone, Debug)]
pub struct Import {
    /// What was read.
    pub taxonomy: Taxonomy,
    /// The columns or keys that were not used.
    pub left_out: Vec<String>,
}

impl Import {
    /// Reads any layout. Errors start with `file_name`.
    pub fn parse(bytes: &[u8], file_name: &str) -> Result<Self> {
        let parse = || {
            reading::check_size(bytes)?;
            let Self { taxonomy, left_out } = if text::is_gzip(bytes) {
                read(&text::gunzip(bytes, Taxonomy::MAX_BYTES).map_err(bad)?, file_name.trim_end_matches(".gz"))?
            } else {
                read(bytes, file_name)?
            };
            Ok(Self { taxonomy: taxonomy.checked()?, left_out })
        };
        parse().map_err(|error: crate::Error| error.with_code(ErrorCode::BadTaxonomy).in_file(file_name))
    }

    /// What was read from the file of this name.
    pub fn describe(&self, file_name: &str) -> String {
        format!("{file_name} has {self}")
    }
}

fn read(bytes: &[u8], file_name: &str) -> Result<Import> {
    if let Some(plain) = Plain::of(bytes, file_name)? {
        let left_out = match &plain {
            Plain::OwnJson(document) => json::unused_keys(&document["categories"]),
            Plain::Paths(_) => Vec::new(),
        };
        return Ok(Import { taxonomy: plain.read()?, left_out });
    }
    if reading::has_cells(bytes, file_name) {
        return tables::read(bytes);
    }
    let text = text::decode(bytes).map_err(bad)?;
    if reading::is_json(&text, file_name) {
        json::read(super::json::parse(&text)?)
    } else if tables::is_table(&text) {
        tables::read(bytes)
    } else {
        lists::read_text(&text).map(Import::from)
    }
}

impl Taxonomy {
    /// How many categories, leaves and levels it has, in words.
    pub(crate) fn counts(&self) -> String {
        let counts = [
            counted(self.categories().len(), "category", "categories"),
            counted(self.categories().iter().filter(|category| category.leaf).count(), "leaf", "leaves"),
            counted(self.depth(), "level", "levels"),
        ];
        counts.join(", ")
    }
}

impl From<Taxonomy> for Import {
    fn from(taxonomy: Taxonomy) -> Self {
        Self { taxonomy, left_out: Vec::new() }
    }
}

impl fmt::Display for Import {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let categories = self.taxonomy.categories();
        let leaves: Vec<_> = (0..categories.len()).filter(|&category| categories[category].leaf).collect();
        write!(out, "{}, such as", self.taxonomy.counts())?;
        // The first is where a header or a title would show.
        let mut shown: Vec<_> =
            (0..PATHS_SHOWN).map(|at| leaves[at * (leaves.len() - 1) / (PATHS_SHOWN - 1)]).collect();
        shown.dedup();
        shown.into_iter().try_for_each(|leaf| write!(out, "\n  {}", self.taxonomy.path_text(leaf)))?;
        if !self.left_out.is_empty() {
            write!(out, "\nLeft out: {}", listed(self.left_out.iter().map(String::as_str)))?;
        }
        Ok(())
    }
}
