//! Rows of cells, from whatever people keep them in. One reader serves taxonomies and catalogues.
//!
//! Text is read as a stream, as often as it is needed. Writing changes only the cells that it is told to.

mod delimited;
mod feed;
mod fresh;
mod json;
mod json_lists;
mod source;
mod workbook;

use std::fmt::Display;
use std::io::{self, Write};

use csv::StringRecord;
pub use fresh::{Fresh, unguarded};
pub use source::Source;
use source::Text;

use crate::error::Unit;
use crate::{Error, ErrorCode, Result};

/// How far down a header may be, below a title and notes.
pub const HEADER_ROWS: usize = 20;
/// As in Excel.
const MAX_COLUMNS: usize = 16_384;
/// Of a workbook or a gzip file, which are held in memory.
const MAX_UNPACKED_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug, Default)]
pub struct Row {
    /// As a spreadsheet counts, from 1. A header that the file only implies is row 0.
    pub number: usize,
    pub cells: StringRecord,
    /// The columns whose cells are formulas.
    pub formulas: Vec<usize>,
}

impl Row {
    pub fn new(number: usize, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { number, cells: cells.into_iter().collect(), formulas: Vec::new() }
    }

    /// A cell's trimmed text, unless it is blank.
    pub fn text(&self, column: usize) -> Option<&str> {
        self.cells.get(column).map(str::trim).filter(|text| !text.is_empty())
    }

    /// The number of columns up to the last that is not blank.
    pub fn width(&self) -> usize {
        (0..self.cells.len()).rfind(|&column| self.text(column).is_some()).map_or(0, |last| last + 1)
    }
}

/// What we put in a cell.
#[derive(Clone, Debug)]
pub enum Cell {
    Text(String),
    Number(f64),
    /// A list in JSON, and that list's JSON anywhere else.
    List(Vec<String>),
}

impl Display for Cell {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(text) => text.fmt(formatter),
            Self::Number(number) => number.fmt(formatter),
            Self::List(items) => serde_json::Value::from(items.as_slice()).fmt(formatter),
        }
    }
}

/// New cells for some columns of a row, from left to right.
pub type Edits = Vec<(usize, Cell)>;
/// Gives each row's edits. Rows come in order.
pub type Editor<'a> = &'a mut dyn FnMut(&Row) -> Result<Edits>;
pub type Rows<'a> = Box<dyn Iterator<Item = Result<Row>> + 'a>;

/// How rows are written as CSV or TSV.
#[derive(Clone, Copy)]
pub struct TextStyle {
    /// `None` keeps the file's own, or else takes commas.
    pub separator: Option<u8>,
    /// Writes Unicode with the byte order mark without which Excel garbles it. Otherwise text keeps its encoding.
    pub for_excel: bool,
}

pub enum Table {
    Delimited(Text, u8),
    Json(json::Json),
    Feed(Text),
    Sheet(workbook::Sheet),
    /// Rows that no file holds.
    #[cfg(feature = "native")]
    Listed(Vec<Row>),
}

impl Table {
    /// Goes by the content. Of the separators, sheets or lists, it takes the first whose opening rows `fit` best.
    pub fn open<K: Ord>(source: Source, fit: impl Fn(&[Row]) -> K) -> Result<Self> {
        let fit = |rows: Rows<'_>| {
            let filled = rows.map_while(Result::ok).take(1000).filter(|row| row.width() > 0);
            std::cmp::Reverse(fit(&Vec::from_iter(filled.take(3 * HEADER_ROWS))))
        };
        let source = source.unpacked()?;
        if crate::text::is_workbook(&source.start()?) {
            return workbook::Sheet::open(&source, fit).map(Self::Sheet);
        }
        let text = Text::new(source)?;
        match text.first_characters()?[..] {
            [b'{', ..] | [b'[', b'{' | b']'] => {
                let candidates = json_lists::candidates(&text)?.into_iter();
                let mut all = candidates.map(|list| json::Json::new(text.clone(), list)).collect::<Result<Vec<_>>>()?;
                all.sort_by_cached_key(|json| json.rows().ok().map(fit));
                Ok(Self::Json(all.swap_remove(0)))
            }
            [b'<', ..] => Ok(Self::Feed(text)),
            _ => {
                let best = b",;\t|".iter().min_by_key(|&&separator| delimited::rows(&text, separator).ok().map(fit));
                Ok(Self::Delimited(text, *best.expect("there are separators")))
            }
        }
    }

    pub fn rows(&self) -> Result<Rows<'_>> {
        match self {
            Self::Delimited(text, separator) => delimited::rows(text, *separator),
            Self::Json(json) => json.rows(),
            Self::Feed(text) => feed::rows(text),
            Self::Sheet(sheet) => Ok(Box::new(sheet.rows.iter().cloned().map(Ok))),
            #[cfg(feature = "native")]
            Self::Listed(rows) => Ok(Box::new(rows.iter().cloned().map(Ok))),
        }
    }

    /// The first rows that are not blank, among which a header has to be.
    pub fn opening(&self) -> Result<Vec<Row>> {
        self.rows()?.filter(|row| !row.as_ref().is_ok_and(|row| row.width() == 0)).take(HEADER_ROWS).collect()
    }

    /// Fails if a row has run past its header, as it does when text with a separator in it is not quoted.
    pub fn check_width(&self, row: &Row, header: &Row) -> Result<()> {
        match *self {
            Self::Delimited(_, separator) if row.width() > header.cells.len() => {
                let (cells, columns, separator) = (row.width(), header.cells.len(), char::from(separator));
                let cause =
                    format!("it has {cells} cells and the header {columns}; quote text that holds {separator:?}");
                Err(at_row(row.number, cause))
            }
            _ => Ok(()),
        }
    }

    /// What had to be chosen to read it, if that is worth saying.
    pub fn reading(&self) -> Option<String> {
        match self {
            Self::Sheet(sheet) => Some(format!("the sheet \"{}\"", sheet.name)),
            Self::Delimited(text, _) if !text.is_unicode() => Some(format!("text in {}", text.encoding.name())),
            _ => None,
        }
    }

    /// The extension of what [`Self::write`] makes, or `None` if this kind is only read.
    pub fn extension(&self) -> Option<&'static str> {
        match self {
            Self::Delimited(_, b'\t') => Some("tsv"),
            Self::Delimited(..) => Some("csv"),
            Self::Json(json) => Some(if json.list.is_some() { "json" } else { "jsonl" }),
            Self::Sheet(sheet) => sheet.xlsx.as_ref().map(|_| if sheet.has_macros { "xlsm" } else { "xlsx" }),
            _ => None,
        }
    }

    /// The file again, with edits.
    pub fn write(&self, header: &Row, editor: Editor<'_>, style: TextStyle, output: &mut dyn Write) -> Result<()> {
        match self {
            Self::Delimited(text, own) => {
                let writer = text.writer(style.for_excel, output)?;
                delimited::write(text, *own, style.separator.unwrap_or(*own), editor, writer)
            }
            Self::Json(json) => json.write(editor, output),
            Self::Sheet(workbook::Sheet { name, rows, xlsx: Some(file), .. }) => {
                workbook::write(file, name, header, rows, editor, output)
            }
            _ => Err(bad("this kind of file cannot be written; save it as XLSX or CSV")),
        }
    }
}

fn bad(cause: impl Display) -> Error {
    ErrorCode::BadCatalogue.because(cause)
}

fn at_row(number: usize, cause: impl Display) -> Error {
    bad(cause).at(Unit::Row, number)
}

fn unreadable(cause: io::Error) -> Error {
    bad(format!("it cannot be read: {cause}")).caused_by(cause)
}

fn unwritable(cause: impl Display) -> Error {
    ErrorCode::Io.because(format!("cannot write the result: {cause}"))
}

fn too_wide(number: usize) -> Error {
    at_row(number, format!("it has more than {MAX_COLUMNS} columns"))
}
