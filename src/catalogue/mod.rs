//! A shop's listings as it exports them, and the same file with categories in it.

mod columns;
mod fill;
mod format;
mod our_columns;
mod output;
mod placement;
mod platform;
mod product;
mod summary;

pub use columns::Columns;
pub use format::Format;
pub use output::labelled_csv;
pub use placement::Placement;
use platform::Platform;
pub use product::Product;
pub use summary::Summary;

use crate::table::{Row, Source, Table, unguarded};
use crate::taxonomy::{SEPARATOR, is_placeholder};
use crate::{Error, ErrorCode, Result};

/// A table of products. It has been checked from start to end, and only a spreadsheet's rows stay in memory.
pub struct Catalogue {
    name: String,
    /// Its file, if it has one.
    source: Option<Source>,
    table: Table,
    header: Row,
    title: Option<usize>,
    photo: Option<usize>,
    category: Option<usize>,
    platform: Platform,
    /// Of the widest row.
    width: usize,
    product_count: usize,
}

impl Catalogue {
    /// The largest file that is read from memory. Text on a disk is streamed, and has no limit.
    pub const MAX_BYTES: usize = 256 << 20;

    /// Reads CSV, TSV, XLSX, JSON Lines or a Google Merchant feed, gzipped or not, going by the content. Errors start
    /// with `file_name`.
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
        let opening = table.opening()?;
        let widest = opening.iter().rev().max_by_key(|row| row.width());
        let header = columns.header(&opening).ok_or_else(|| columns::no_inputs(widest))?.clone();
        let [title, photo, category] = columns.find(&header)?;
        let (mut platform, mut width) = (Platform::of(&header), header.cells.len());
        for row in below(&table, &header)? {
            let row = row?;
            table.check_width(&row, &header)?;
            platform.note(&row, title.and_then(|title| row.text(title)).is_some());
            width = width.max(row.width()).max(row.formulas.last().map_or(0, |last| last + 1));
        }
        let product_count = below(&table, &header)?.map_while(Result::ok).filter(|row| platform.leads(row)).count();
        Ok(Self {
            name: name.into(),
            source: None,
            table,
            header,
            title,
            photo,
            category,
            platform,
            width,
            product_count,
        })
    }

    /// What errors call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many [`Self::products`] there are.
    pub fn product_count(&self) -> usize {
        self.product_count
    }

    /// Fails unless there is a title column or a photo column.
    pub fn check_inputs(&self) -> Result<()> {
        self.title.or(self.photo).map(drop).ok_or_else(|| columns::no_inputs(Some(&self.header)).in_file(&self.name))
    }

    /// A sentence that says how many products there are, and which columns were taken.
    pub fn describe(&self) -> String {
        let taken = [("titles", self.title), ("photos", self.photo), ("categories", self.category)];
        let taken = taken.map(|(what, column)| match column {
            Some(column) => format!("{what} from \"{}\"", self.header.cells[column].trim()),
            None => format!("no {what}"),
        });
        let reading = self.table.reading().map(|reading| format!(" ({reading})")).unwrap_or_default();
        format!("{}{reading} has {}: {}", self.name, summary::count(self.product_count, "product"), taken.join(", "))
    }

    /// The products, in the file's order. Blank rows, variants and further images are none.
    pub fn products(&self) -> Result<impl Iterator<Item = Result<Product>>> {
        let product = |row: Result<Row>| row.map(|row| self.product(&row, self.category)).transpose();
        let rows = below(&self.table, &self.header).map_err(|error| error.in_file(&self.name))?;
        Ok(rows.filter_map(product).map(|product| product.map_err(|error| error.in_file(&self.name))))
    }

    /// The file and a row, for messages.
    pub fn place(&self, row: usize) -> String {
        format!("{}, row {row}", self.name)
    }

    fn product(&self, row: &Row, category: Option<usize>) -> Option<Product> {
        if row.number <= self.header.number || !self.platform.leads(row) {
            return None;
        }
        let cell = |column: Option<usize>| row.text(column?).map(unguarded);
        // JSON can list several photos, or the names of a path.
        let array = |cell: &str| serde_json::from_str::<Vec<String>>(cell).ok();
        let photos = cell(self.photo).map(|cell| array(cell).unwrap_or_else(|| self.platform.list(cell)));
        let category = cell(category).map(|cell| array(cell).map_or(cell.into(), |names| names.join(SEPARATOR)));
        let mut labels = category.as_deref().map(|cell| self.platform.list(cell)).unwrap_or_default();
        labels.retain(|label| !label.is_empty() && !is_placeholder(label));
        Some(Product {
            row: row.number,
            title: cell(self.title).and_then(|title| crate::text::title(&self.platform.text(title))),
            photo: photos.and_then(|photos| photos.into_iter().next()),
            category: category.filter(|_| !labels.is_empty()).map(|cell| self.platform.text(&cell)),
            labels,
        })
    }
}

fn below<'a>(table: &'a Table, header: &Row) -> Result<impl Iterator<Item = Result<Row>> + use<'a>> {
    let header = header.number;
    Ok(table.rows()?.skip_while(move |row| row.as_ref().is_ok_and(|row| row.number <= header)))
}

fn bad(cause: impl std::fmt::Display) -> Error {
    ErrorCode::BadCatalogue.because(cause)
}
