//! A table, or a flat list of JSON objects, with a record for each category or path.

use std::collections::HashSet;

use crate::error::Unit;
use crate::taxonomy::Category;

/// Enough for the largest tree with a column for each of a dozen levels.
pub const MAX_CELLS: usize = 8_000_000;

pub struct Grid {
    /// Empty if the table has none.
    pub header: Vec<String>,
    pub records: Vec<Record>,
    /// What errors call a record.
    pub unit: Unit,
}

pub struct Record {
    pub number: usize,
    cells: Vec<String>,
    /// The synonyms and the like, which only JSON has.
    pub details: Option<Box<Category>>,
}

impl Record {
    /// WordPress, among others, keeps names with HTML entities, which its product exports do not always have.
    pub fn new(number: usize, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let cells = cells.into_iter().map(|cell| html_escape::decode_html_entities(cell.as_ref().trim()).into());
        Self { number, cells: cells.collect(), details: None }
    }

    /// Empty if there is no such column.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }
}

impl Grid {
    pub fn column(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.records.iter().map(move |record| record.cell(column))
    }

    /// A column's values, without the blank one.
    pub fn distinct(&self, column: usize) -> HashSet<&str> {
        self.column(column).filter(|cell| !cell.is_empty()).collect()
    }

    /// How many different combinations of values these columns have.
    pub fn combinations(&self, columns: &[usize]) -> usize {
        let cells = self.records.iter().map(|record| Vec::from_iter(columns.iter().map(|&at| record.cell(at))));
        cells.collect::<HashSet<_>>().len()
    }

    pub fn mostly(&self, holds: impl Fn(&Record) -> bool) -> bool {
        2 * self.records.iter().filter(|record| holds(record)).count() > self.records.len()
    }
}
