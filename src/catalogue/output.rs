//! The classified catalogue: every cell as it was, and our columns after them.

use std::io::Write;

use super::columns::named;
use super::dialects::is_googles;
use super::our_columns::{NAMES, OurColumns};
use super::summary::Tally;
use super::{Catalogue, CategoryColumn, Format, Placement, Summary};
use crate::table::{Cell, Editor, Edits, Fresh, Row, Source, Table, TextStyle};
use crate::{Result, Taxonomy};

impl Catalogue {
    /// Writes the rows with a placement for each of [`Self::products`]. Our columns from an earlier run are replaced.
    pub fn write_answers(
        &self,
        taxonomy: &Taxonomy,
        placements: &mut dyn Iterator<Item = Result<Placement>>,
        format: Format,
        output: &mut dyn Write,
    ) -> Result<Summary> {
        let ours = OurColumns::of(&self.header, self.width);
        let in_our_columns = |cells: [Cell; NAMES.len()]| Edits::from_iter(ours.places.into_iter().zip(cells));
        let attribute = self.feed_attribute(taxonomy);
        let category = self.judged_column(taxonomy);
        let (labelling, mut products) = (self.labelling_of(&category, taxonomy)?, self.products_with(&category)?);
        let mut tally = Tally::new(taxonomy, &labelling, &mut products, placements);
        let mut editor = |row: &Row| {
            let mut edits = match tally.place(row)? {
                Some(placed) => {
                    let sure = placed.placement.sure().filter(|_| labelling.is_blank(&placed.product));
                    // A supplemental feed should not repeat what Google would reject.
                    let cleared = placed.is_invalid.then(|| Cell::Text(String::new()));
                    let filled =
                        attribute.and_then(|column| Some((column, cleared.or_else(|| labelling.cell(sure?))?)));
                    let cells = placed.placement.cells(taxonomy, placed.doubt.as_deref());
                    in_our_columns(cells).into_iter().chain(filled).collect()
                }
                None if row.number == self.header.number => in_our_columns(ours.names().map(Cell::Text)),
                None if row.number < self.header.number || row.cells.is_empty() => Edits::new(),
                None => in_our_columns(NAMES.map(|_| Cell::Text(String::new()))),
            };
            edits.sort_by_key(|(column, _)| *column);
            Ok(edits)
        };
        self.write(&mut editor, attribute, true, format, output)?;
        tally.summary.column_prefix = ours.prefix;
        Ok(tally.summary)
    }

    /// What [`Self::write_answers`] would find wrong with each product's own category.
    #[cfg(feature = "tools")]
    pub fn doubts(&self, taxonomy: &Taxonomy, placements: Vec<Placement>) -> Result<Vec<Option<String>>> {
        let (category, mut placements) = (self.judged_column(taxonomy), placements.into_iter().map(Ok));
        let (labelling, mut products) = (self.labelling_of(&category, taxonomy)?, self.products_with(&category)?);
        let mut tally = Tally::new(taxonomy, &labelling, &mut products, &mut placements);
        std::iter::from_fn(|| tally.place_next()).map(|placed| Ok(placed?.doubt)).collect()
    }

    /// The categories that placements are compared with.
    fn judged_column(&self, taxonomy: &Taxonomy) -> CategoryColumn {
        self.feed_attribute(taxonomy).map_or_else(|| self.category.clone(), |column| self.category_with(column))
    }

    /// The column of a feed that this taxonomy's paths belong in.
    fn feed_attribute(&self, taxonomy: &Taxonomy) -> Option<usize> {
        let name = if is_googles(taxonomy) { "google_product_category" } else { "product_type" };
        named(name, &self.header).pop().filter(|_| matches!(self.table, Table::Feed(_)))
    }

    /// Writes the rows with edits. A feed's result keeps only the id and one `attribute` of its own columns.
    pub(super) fn write(
        &self,
        editor: Editor<'_>,
        attribute: Option<usize>,
        for_excel: bool,
        format: Format,
        output: &mut dyn Write,
    ) -> Result<()> {
        let separator = match format {
            Format::Csv => Some(b','),
            Format::Tsv => Some(b'\t'),
            Format::Same | Format::Xlsx => None,
        };
        let style = TextStyle { separator, for_excel: for_excel && !matches!(self.table, Table::Feed(_)) };
        let is_editable = matches!(self.table, Table::Delimited(..)) || format == Format::Same;
        let written = if self.needs_new_workbook(format) {
            self.write_fresh(editor, attribute, Fresh::xlsx(output)?)
        } else if is_editable && self.table.extension().is_some() {
            self.table.write(&self.header, editor, style, output)
        } else {
            self.write_fresh(editor, attribute, Fresh::delimited(style, output)?)
        };
        // A change to the file explains any other failure, and a workbook was read only once, long ago.
        self.source.iter().try_for_each(Source::check).map_err(|error| error.in_file(&self.name))?;
        written
    }

    fn write_fresh(&self, editor: Editor<'_>, attribute: Option<usize>, mut fresh: Fresh<'_>) -> Result<()> {
        // Google would take any other column of a feed as a change.
        let is_feed = matches!(self.table, Table::Feed(_));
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
    let mut fresh = Fresh::delimited(TextStyle { separator: None, for_excel: true }, &mut bytes)?;
    let header = ["title", "photo", "category"].map(String::from);
    [header].into_iter().chain(rows).try_for_each(|row| fresh.push(row.map(Cell::Text)))?;
    fresh.finish().map(|()| bytes)
}
