//! The columns that hold products' categories, and the notation that they are in.

use super::dialect::{Dialect, Notation};
use super::dialects::{GOOGLES_COLUMN, ID_COLUMN};
use super::{Columns, cells};
use crate::table::{Row, unguarded};
use crate::taxonomy::import::levels::{self, Heading, Level};

#[derive(Clone)]
pub struct CategoryColumn {
    /// Usually one. There are more if each holds a level, or one category of a list.
    pub columns: Vec<usize>,
    pub notation: &'static Notation,
}

impl CategoryColumn {
    /// A dialect's notation holds only for its own column. If the user names both, that is whichever they name.
    pub fn new(columns: Vec<usize>, keys: &[String], dialect: &'static Dialect, given: &Columns) -> Self {
        let own = dialect.category_columns(keys);
        let notation = match columns.first() {
            Some(&first) if keys[first].contains("googleproductcategory") => &GOOGLES_COLUMN,
            Some(first) if own.contains(first) => &dialect.notation,
            Some(&first) if keys[first].ends_with("categoryid") => &ID_COLUMN,
            _ if own.is_empty() && given.dialect.is_some() => &dialect.notation,
            _ => &Notation::UNKNOWN,
        };
        Self { columns, notation }
    }

    /// A row's cells, or the items of its JSON list. There are none if they only say that it has no category.
    pub fn parts(&self, row: &Row) -> Vec<String> {
        let cells = self.columns.iter().map(|&column| row.text(column).map_or("", unguarded));
        let mut parts: Vec<_> = cells.flat_map(cells::category_parts).collect();
        parts.truncate(parts.iter().rposition(|part| !self.notation.means_none(part)).map_or(0, |last| last + 1));
        parts
    }
}

/// The columns that each seem to hold one level of a product's path.
#[derive(Default)]
pub struct LevelColumns {
    levels: Vec<Level>,
    /// The column that is taken if there are no levels.
    usual: Option<usize>,
}

impl LevelColumns {
    /// There are none unless the `usual` column is one of them, or of less use.
    pub fn new(keys: &[String], usual: Option<usize>) -> Self {
        let mut levels = levels::of(keys.iter().map(String::as_str));
        let has_clear = levels.iter().any(|level| level.heading == Heading::Clear);
        // Beside products, a bare "Type" is more often `simple` or `physical`.
        levels.retain(|level| keys[level.column] != "type" && !(has_clear && level.heading == Heading::Vague));
        let named = levels.iter().filter(|level| level.heading != Heading::Type).count();
        let gives_way = |usual: usize| levels.iter().any(|level| level.column == usual) || keys[usual] == "categoryid";
        if named > 1 && usual.is_none_or(gives_way) { Self { levels, usual } } else { Self::default() }
    }

    /// Has to see every row. A usual column that holds whole paths needs no other, and such a type is no level.
    pub fn note(&mut self, row: &Row) {
        let holds_path = |level: &Level| row.text(level.column).is_some_and(|cell| cell.contains('>'));
        if self.levels.iter().any(|level| Some(level.column) == self.usual && holds_path(level)) {
            self.levels.clear();
        }
        self.levels.retain(|level| level.heading != Heading::Type || !holds_path(level));
    }

    pub fn columns(&self) -> Option<Vec<usize>> {
        (!self.levels.is_empty()).then(|| self.levels.iter().map(|level| level.column).collect())
    }
}
