//! The classified catalogue: every cell as it was, and our columns after them.

use std::io::Write;

use super::columns::named;
use super::placement::OUR_COLUMNS;
use super::summary::Tally;
use super::{Catalogue, Placement, Summary, fill};
use crate::table::{Cell, Editor, Edits, Fresh, Row, Table};
use crate::{ErrorCode, Result, Taxonomy};

/// What kind of file a result is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The catalogue's own file, with cells changed.
    Same,
    /// A new CSV file with the cells' text.
    Csv,
    /// A new XLSX file with the cells' text.
    Xlsx,
}

impl Catalogue {
    /// That of a result in [`Format::Same`].
    pub fn extension(&self) -> &'static str {
        self.table.extension().unwrap_or(if matches!(self.table, Table::Sheet(_)) { "xlsx" } else { "csv" })
    }

    /// The format that a result with this extension should have.
    pub fn format_for(&self, extension: &str) -> Result<Format> {
        match (extension.to_lowercase().as_str(), self.extension()) {
            ("csv" | "tsv", "csv" | "tsv") | ("xlsx", "xlsx") | ("jsonl" | "json", "jsonl") => Ok(Format::Same),
            ("csv", _) => Ok(Format::Csv),
            ("xlsx", _) => Ok(Format::Xlsx),
            (other @ ("tsv" | "xls" | "xml" | "json" | "jsonl"), own) => {
                Err(ErrorCode::BadOption.because(format!("the result cannot be a .{other} file; name a .{own} file")))
            }
            _ => Ok(Format::Same),
        }
    }

    /// Writes the rows with a placement for each of [`Self::products`]. Our columns from an earlier run are replaced.
    pub fn write_answers(
        &self,
        taxonomy: &Taxonomy,
        placements: &mut dyn Iterator<Item = Result<Placement>>,
        format: Format,
        output: &mut dyn Write,
    ) -> Result<Summary> {
        let mut free = self.width..;
        let ours = OUR_COLUMNS.map(|name| named(name, &self.header).pop().or_else(|| free.next()).unwrap_or_default());
        let in_our_columns = |cells: [Cell; OUR_COLUMNS.len()]| Edits::from_iter(ours.into_iter().zip(cells));
        let attribute = self.feed_attribute(taxonomy);
        let mut tally = Tally::new(taxonomy, placements);
        let mut editor = |row: &Row| {
            let mut edits = match self.product(row, attribute.or(self.category)) {
                Some(product) => {
                    let (placement, disputed) = tally.place(&product)?;
                    let filled = attribute.and_then(|column| self.filling(row, column, &placement, taxonomy));
                    in_our_columns(placement.cells(taxonomy, disputed)).into_iter().chain(filled).collect()
                }
                None if row.number == self.header.number => in_our_columns(OUR_COLUMNS.map(|it| Cell::Text(it.into()))),
                None if row.number < self.header.number || row.cells.is_empty() => Edits::new(),
                None => in_our_columns(OUR_COLUMNS.map(|_| Cell::Text(String::new()))),
            };
            edits.sort_by_key(|(column, _)| *column);
            Ok(edits)
        };
        self.write(&mut editor, attribute, true, format, output)?;
        Ok(tally.summary)
    }

    /// The column of a feed that this taxonomy's paths belong in.
    fn feed_attribute(&self, taxonomy: &Taxonomy) -> Option<usize> {
        let name = if fill::is_googles(taxonomy) { "google_product_category" } else { "product_type" };
        named(name, &self.header).pop().filter(|_| matches!(self.table, Table::Feed(_)))
    }

    /// Of a feed's own columns only the id and one `attribute` stay, since Google would take any other as a change.
    pub(super) fn write(
        &self,
        editor: Editor<'_>,
        attribute: Option<usize>,
        for_excel: bool,
        format: Format,
        output: &mut dyn Write,
    ) -> Result<()> {
        if format == Format::Same && self.table.extension().is_some() {
            return self.table.write(editor, for_excel, output);
        }
        let is_feed = matches!(self.table, Table::Feed(_));
        let is_xlsx = format == Format::Xlsx || (format == Format::Same && self.extension() == "xlsx");
        let mut fresh = if is_xlsx { Fresh::xlsx(output) } else { Fresh::csv(for_excel && !is_feed, output) }?;
        for row in self.table.rows()? {
            let row = row?;
            let mut cells: Vec<_> = row.cells.iter().map(|text| Cell::Text(text.into())).collect();
            for (column, cell) in editor(&row)? {
                cells.resize(cells.len().max(column + 1), Cell::Text(String::new()));
                cells[column] = cell;
            }
            let stays = |column| !is_feed || column == 0 || Some(column) == attribute || column >= self.width;
            fresh.push(cells.into_iter().enumerate().filter(|(column, _)| stays(*column)).map(|(_, cell)| cell))?;
        }
        fresh.finish()
    }
}

/// A catalogue of titles, photos and categories, which `train` reads.
pub fn labelled_csv(rows: impl IntoIterator<Item = [String; 3]>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut fresh = Fresh::csv(true, &mut bytes)?;
    let header = ["title", "photo", "category"].map(String::from);
    [header].into_iter().chain(rows).try_for_each(|row| fresh.push(row.map(Cell::Text)))?;
    fresh.finish().map(|()| bytes)
}
