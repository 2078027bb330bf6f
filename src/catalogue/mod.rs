//! A shop's listings as it exports them, and the same file with categories in it.

mod category_column;
mod cells;
mod columns;
mod dialect;
mod dialects;
mod fill;
mod format;
mod grouping;
mod index;
mod labelling;
mod our_columns;
#[cfg(any(test, feature = "tools"))]
mod outcome;
mod output;
mod placement;
mod product;
mod sample;
mod spelling;
mod summary;
mod tree;

use category_column::{CategoryColumn, LevelColumns};
pub use cells::is_photo_extension;
pub use columns::Columns;
pub use dialect::Dialect;
pub use dialects::DIALECTS;
pub use format::Format;
use grouping::Grouping;
pub use labelling::Labelling;
#[cfg(any(test, feature = "tools"))]
pub use outcome::RowOutcome;
pub use output::labelled_csv;
pub use placement::Placement;
pub use product::Product;
pub use summary::Summary;

use crate::table::{Row, Source, Table, unguarded};
use crate::taxonomy::SEPARATOR;
use crate::text::{self, counted};
use crate::{Error, ErrorCode, Result};

/// A table of products. It has been checked from start to end, and only a spreadsheet's rows stay in memory.
pub struct Catalogue {
    name: String,
    /// Its file, if it has one.
    source: Option<Source>,
    table: Table,
    header: Row,
    given: Columns,
    dialect: &'static Dialect,
    grouping: Grouping,
    title: Option<usize>,
    /// The first that is not blank counts.
    photos: Vec<usize>,
    category: CategoryColumn,
    /// Of the widest row.
    width: usize,
}

impl Catalogue {
    /// The largest file that is read from memory. Text on a disk is streamed, and has no limit.
    pub const MAX_BYTES: usize = 256 << 20;

    /// Reads CSV, TSV, XLSX, JSON, JSON Lines or a Google Merchant feed, gzipped or not, going by the content.
    /// Errors start with `file_name`.
    pub fn parse(bytes: &[u8], file_name: &str, columns: &Columns) -> Result<Self> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(bad(format!("it is larger than the limit of {} MiB", Self::MAX_BYTES >> 20)).in_file(file_name));
        }
        Self::open(Source::of(bytes), file_name, columns)
    }

    pub(crate) fn open(source: Source, name: &str, columns: &Columns) -> Result<Self> {
        let table = Table::open(source.clone(), |rows| columns.fit(rows));
        let catalogue = table.and_then(|table| Self::new(table, name, columns)).map_err(|error| error.in_file(name))?;
        Ok(Self { source: Some(source), ..catalogue })
    }

    pub(crate) fn new(table: Table, name: &str, columns: &Columns) -> Result<Self> {
        columns.check()?;
        let opening = table.opening()?;
        let widest = opening.iter().rev().max_by_key(|row| row.width());
        let (header, dialect) = columns.header(&opening).ok_or_else(|| columns::no_inputs(widest))?;
        if matches!(table, Table::Delimited(..)) && header.width() == 1 && name.ends_with(".json") {
            return Err(bad("it is not JSON; remove what stands before its first bracket"));
        }
        let ([title, photos, category], keys) = (columns.find(header, dialect)?, columns::keys(header));
        let (title, usual) = (title.first().copied(), category.first().copied());
        let may_have_levels = columns.category.is_none() && dialect.category_columns(&keys).is_empty();
        let mut levels = if may_have_levels { LevelColumns::new(&keys, usual) } else { LevelColumns::default() };
        let (mut grouping, mut width) = (Grouping::new(&dialect.rows, &keys), header.cells.len());
        for row in below(&table, header)? {
            let row = row?;
            table.check_width(&row, header)?;
            grouping.note(&row, title.and_then(|title| row.text(title)).is_some());
            width = width.max(row.width()).max(row.formulas.last().map_or(0, |last| last + 1));
            levels.note(&row);
        }
        Ok(Self {
            name: name.into(),
            source: None,
            header: header.clone(),
            table,
            given: columns.clone(),
            dialect,
            grouping,
            title,
            photos,
            category: CategoryColumn::new(levels.columns().unwrap_or(category), &keys, dialect, columns),
            width,
        })
    }

    /// What errors call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many [`Self::products`] there are.
    pub fn product_count(&self) -> usize {
        self.grouping.product_count()
    }

    /// Fails unless there is a title column or a photo column.
    pub fn check_inputs(&self) -> Result<()> {
        let first = self.title.or(self.photos.first().copied());
        first.map(drop).ok_or_else(|| columns::no_inputs(Some(&self.header)).in_file(&self.name))
    }

    /// A sentence that says how many products there are, and which columns and dialect were taken.
    pub fn describe(&self) -> String {
        let taken =
            [("titles", self.title.as_slice()), ("photos", &self.photos), ("categories", &self.category.columns)];
        let heading = |&column: &usize| format!("\"{}\"", self.header.cells[column].trim());
        let taken = taken.map(|(what, columns)| match columns {
            [] => format!("no {what}"),
            _ => format!("{what} from {}", Vec::from_iter(columns.iter().map(heading)).join(" and ")),
        });
        let reading = self.table.reading().map(|reading| format!(" ({reading})")).unwrap_or_default();
        let products = counted(self.product_count(), "product", "products");
        format!("{}{reading} has {products}: {}; dialect: {}", self.name, taken.join(", "), self.dialect.name)
    }

    /// The products, in the file's order. Blank rows, variants and further images are none.
    pub fn products(&self) -> Result<impl Iterator<Item = Result<Product>>> {
        self.products_with(&self.category)
    }

    /// The file and a row, for messages.
    pub fn place(&self, row: usize) -> String {
        format!("{}, row {row}", self.name)
    }

    fn products_with(&self, category: &CategoryColumn) -> Result<impl Iterator<Item = Result<Product>>> {
        let mut rows = self.body()?.peekable();
        Ok(std::iter::from_fn(move || {
            let row = rows.find(|row| row.as_ref().map_or(true, |row| self.grouping.leads(row)))?;
            Some(row.map(|row| {
                let mut product = self.product(&row, category);
                while let Some(Ok(part)) = rows.next_if(|row| row.as_ref().is_ok_and(|row| !self.grouping.leads(row))) {
                    if product.photo.is_none() && self.grouping.is_photo(&part) {
                        product.photo = self.photo(&part);
                    }
                }
                product
            }))
        }))
    }

    /// The rows below the header.
    fn body(&self) -> Result<impl Iterator<Item = Result<Row>>> {
        let rows = below(&self.table, &self.header).map_err(|error| error.in_file(&self.name))?;
        Ok(rows.map(|row| row.map_err(|error| error.in_file(&self.name))))
    }

    fn product(&self, row: &Row, category: &CategoryColumn) -> Product {
        let title = self.title.and_then(|column| row.text(column)).map(unguarded);
        let title =
            title.map(|it| if self.dialect.has_entities { html_escape::decode_html_entities(it) } else { it.into() });
        let parts = category.parts(row);
        let joint = if category.notation.path.is_some() { ", " } else { SEPARATOR };
        Product {
            row: row.number,
            title: title.and_then(|title| text::title(&title)),
            photo: self.photo(row),
            category: (!parts.is_empty()).then(|| parts.join(joint)),
            parts,
        }
    }

    fn photo(&self, row: &Row) -> Option<String> {
        self.photos.iter().find_map(|&column| cells::first_photo(unguarded(row.text(column)?), self.dialect))
    }
}

fn below<'a>(table: &'a Table, header: &Row) -> Result<impl Iterator<Item = Result<Row>> + use<'a>> {
    let header = header.number;
    Ok(table.rows()?.skip_while(move |row| row.as_ref().is_ok_and(|row| row.number <= header)))
}

fn bad(cause: impl std::fmt::Display) -> Error {
    ErrorCode::BadCatalogue.because(cause)
}
