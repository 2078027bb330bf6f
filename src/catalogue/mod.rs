//! A shop's listings in a CSV file, and the same file with our columns added.

mod output;

use std::path::{Path, PathBuf};

use crate::store::files;
use crate::taxonomy::{Labels, Taxonomy, is_placeholder};
use crate::{Error, ErrorCode, Listing, Photo, Result};

const MAX_BYTES: usize = 1 << 30;
/// How far down the header may be, below a title and notes.
const HEADER_SEARCH_ROWS: usize = 20;
const COLUMNS: [&str; 3] = ["title", "photo", "category"];
const SEPARATORS: [u8; 4] = *b",;\t|";

/// Rows with the columns `title`, `photo` and `category`, any of which may be missing.
pub struct Catalogue {
    path: PathBuf,
    dialect: Dialect,
    above_header: Vec<Row>,
    header: Row,
    rows: Vec<Row>,
}

/// How the file was saved, so that it can be written back the same way.
struct Dialect {
    separator: u8,
    byte_order_mark: bool,
    crlf: bool,
}

struct Row {
    /// As a text editor counts.
    line: usize,
    cells: csv::StringRecord,
}

impl Row {
    fn columns_named(&self, name: &str) -> impl Iterator<Item = usize> {
        self.cells.iter().enumerate().filter(move |(_, cell)| cell.trim().eq_ignore_ascii_case(name)).map(|(at, _)| at)
    }

    fn known_columns(&self) -> usize {
        COLUMNS.iter().filter(|name| self.columns_named(name).next().is_some()).count()
    }

    fn text(&self, column: Option<usize>) -> Option<&str> {
        self.cells.get(column?).map(str::trim).filter(|text| !text.is_empty())
    }
}

impl Catalogue {
    /// Reads a file whose cells are separated by commas, semicolons, tabs or bars.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, MAX_BYTES)?;
        let bad = |cause: String| ErrorCode::BadCatalogue.because(cause).at(path.display());
        let text = crate::text::decode(&bytes).map_err(|cause| bad(format!("{cause}, in CSV form")))?;
        let (separator, header) = find_header(&text).ok_or_else(|| no_inputs(path))?;

        // The reader takes an unclosed quote to run to the end of the file, so a last line shows whether one did.
        let mut above_header: Vec<_> = rows(&format!("{text}\n\0"), separator).collect();
        let last = above_header.pop().expect("there is the line that was added");
        let byte_order_mark = encoding_rs::Encoding::for_bom(&bytes).is_some();
        let unclosed = &last.cells[0] != "\0" || last.cells.len() > 1;
        if unclosed {
            return Err(row_error(path, &last, "a quote opens here and is never closed"));
        }
        let catalogue = Self {
            path: path.into(),
            dialect: Dialect { separator, byte_order_mark, crlf: text.contains("\r\n") },
            rows: above_header.split_off(header + 1),
            header: above_header.remove(header),
            above_header,
        };
        catalogue.check_shape().map(|()| catalogue)
    }

    /// Each row's title and photo. Photo paths are relative to the file.
    pub fn listings(&self) -> Result<Vec<Listing>> {
        let (title, photo) = (self.column("title"), self.column("photo"));
        title.or(photo).ok_or_else(|| no_inputs(&self.path))?;
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let listing = |row: &Row| Listing {
            title: row.text(title).map(Into::into),
            photo: row.text(photo).map(|photo| Photo::File(folder.join(photo))),
            features: None,
        };
        Ok(self.rows.iter().map(listing).collect())
    }

    /// Each row's category in `taxonomy`, where it has one. Fails at the first that the taxonomy lacks.
    pub fn labels(&self, taxonomy: &Taxonomy) -> Result<Vec<Option<usize>>> {
        let labels = Labels::new(taxonomy);
        let find = |(row, label): (&Row, Option<&str>)| {
            let found = label.map(|label| labels.find(label).map_err(|cause| row_error(&self.path, row, cause)));
            Ok(found.transpose()?.filter(|&category| !is_placeholder(&taxonomy.categories()[category].name)))
        };
        self.label_texts().map(find).collect()
    }

    /// The tree that the rows' categories spell out as paths.
    pub fn taxonomy(&self) -> Result<Taxonomy> {
        let paths: Vec<_> = self.label_texts().filter_map(|(row, label)| Some((label?, row.line))).collect();
        if paths.is_empty() {
            return Err(ErrorCode::BadCatalogue.because("no row has a \"category\"").at(self.path.display()));
        }
        Taxonomy::from_paths(paths).map_err(|error| error.at(self.path.display()))
    }

    /// The file that it was read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The number of rows below the header.
    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    /// The line on which a row starts.
    pub fn line(&self, row: usize) -> usize {
        self.rows[row].line
    }

    /// The file and the row, for messages.
    pub fn place(&self, row: usize) -> String {
        place(&self.path, &self.rows[row])
    }

    fn label_texts(&self) -> impl Iterator<Item = (&Row, Option<&str>)> {
        let column = self.column("category");
        self.rows
            .iter()
            .map(move |row| (row, row.text(column).filter(|label| !is_placeholder(label)).map(output::unguarded)))
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.header.columns_named(name).next()
    }

    fn check_shape(&self) -> Result<()> {
        if let Some(name) = COLUMNS.iter().find(|name| self.header.columns_named(name).count() > 1) {
            return Err(row_error(&self.path, &self.header, format!("two columns are named \"{name}\"; rename one")));
        }
        let columns = self.header.cells.len();
        match self.rows.iter().find(|row| row.cells.iter().skip(columns).any(|cell| !cell.is_empty())) {
            Some(row) => {
                let (cells, separator) = (row.cells.len(), char::from(self.dialect.separator));
                let cause =
                    format!("it has {cells} cells and the header {columns}; quote text that holds {separator:?}");
                Err(row_error(&self.path, row, cause))
            }
            None => Ok(()),
        }
    }
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // A record's position is where the one before it ended, ahead of any empty lines.
    reader.into_records().flatten().map(|cells| {
        let (line, byte) = cells.position().map_or((0, 0), |at| (at.line() as usize, at.byte() as usize));
        let gap = text.as_bytes()[byte..].iter().take_while(|byte| b"\r\n".contains(byte));
        Row { line: line + gap.filter(|&&byte| byte == b'\n').count(), cells }
    })
}

/// The separator and the row that give the most known columns; of equals, the earliest and then the widest.
fn find_header(text: &str) -> Option<(u8, usize)> {
    let candidates = SEPARATORS.into_iter().flat_map(|separator| {
        rows(text, separator).take(HEADER_SEARCH_ROWS).enumerate().map(move |(index, row)| (separator, index, row))
    });
    let rank = |row: &Row| (std::cmp::Reverse(row.known_columns()), row.line, std::cmp::Reverse(row.cells.len()));
    let best = candidates.filter(|(_, _, row)| row.known_columns() > 0).min_by_key(|(_, _, row)| rank(row));
    best.map(|(separator, index, _)| (separator, index))
}

fn no_inputs(path: &Path) -> Error {
    let cause = "no header row has a \"title\" or a \"photo\" column; name the columns title, photo and category";
    ErrorCode::BadCatalogue.because(cause).at(path.display())
}

fn place(path: &Path, row: &Row) -> String {
    format!("{}, row {}", path.display(), row.line)
}

fn row_error(path: &Path, row: &Row, cause: impl std::fmt::Display) -> Error {
    ErrorCode::BadCatalogue.because(cause).at(place(path, row))
}
