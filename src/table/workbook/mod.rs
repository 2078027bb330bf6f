//! One sheet of an Excel file.

mod edits;
mod package;
mod ranges;

use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Xls, Xlsx};
pub use edits::write;
use package::Package;

use super::{MAX_COLUMNS, MAX_UNPACKED_BYTES, Row, Rows, Source, bad, too_wide};
use crate::{Error, Result};

/// For a sheet's text, and the gaps between its cells. A small file can repeat one long text in millions of cells.
const MAX_SHEET_BYTES: usize = 256 << 20;
/// Of each sheet, the rows that are looked at to choose one.
const SAMPLE_ROWS: usize = 200;

pub struct Sheet {
    pub(super) name: String,
    pub(super) rows: Vec<Row>,
    /// The whole file, unless it is in the older XLS format.
    pub(super) xlsx: Option<Vec<u8>>,
    /// Excel opens a workbook with macros only under the extension that says so.
    pub(super) has_macros: bool,
}

enum Workbook<'a> {
    Xlsx(Box<Xlsx<Cursor<&'a [u8]>>>),
    Xls(Box<Xls<Cursor<&'a [u8]>>>),
}

impl Sheet {
    /// The first visible sheet with the lowest `rank`.
    pub(super) fn open<K: Ord>(source: &Source, rank: impl Fn(Rows<'_>) -> K) -> Result<Self> {
        let file = source.first(MAX_UNPACKED_BYTES + 1)?;
        if file.len() as u64 > MAX_UNPACKED_BYTES {
            return Err(too_large());
        }
        let is_xlsx = file.starts_with(b"PK");
        let mut workbook = if is_xlsx {
            check_unpacked_size(&file)?;
            Workbook::Xlsx(Xlsx::new(Cursor::new(&file[..])).map_err(damaged)?.into())
        } else {
            Workbook::Xls(Xls::new(Cursor::new(&file[..])).map_err(damaged)?.into())
        };
        let mut ranked = Vec::new();
        for name in workbook.visible_sheets() {
            ranked.push((rank(Box::new(workbook.rows(&name, SAMPLE_ROWS)?.into_iter().map(Ok))), name));
        }
        let (_, name) =
            ranked.into_iter().min_by(|a, b| a.0.cmp(&b.0)).ok_or_else(|| bad("it has no visible sheet"))?;
        let rows = workbook.rows(&name, usize::MAX)?;
        drop(workbook);
        let has_macros = is_xlsx && Package::open(&file)?.has_macros()?;
        Ok(Self { name, rows, has_macros, xlsx: is_xlsx.then_some(file) })
    }
}

impl Workbook<'_> {
    fn visible_sheets(&self) -> Vec<String> {
        let all = match self {
            Self::Xlsx(workbook) => workbook.sheets_metadata(),
            Self::Xls(workbook) => workbook.sheets_metadata(),
        };
        let visible = all.iter().filter(|it| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible);
        visible.map(|sheet| sheet.name.clone()).collect()
    }

    fn rows(&mut self, sheet: &str, most: usize) -> Result<Vec<Row>> {
        let mut grid = Grid::default();
        match self {
            // Cell by cell, because a whole range is as large as its farthest corner.
            Self::Xlsx(workbook) => {
                let mut cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
                while grid.rows.len() <= most
                    && let Some(cell) = cells.next_cell_with_formula().map_err(damaged)?
                {
                    grid.put((cell.pos.0 as usize, cell.pos.1 as usize), &cell.value.into(), cell.formula.is_some())?;
                }
            }
            Self::Xls(workbook) => {
                let range = workbook.worksheet_range(sheet).map_err(damaged)?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, value) in range.used_cells().take_while(|&(row, ..)| row < most) {
                    grid.put((top as usize + row, left as usize + column), value, false)?;
                }
            }
        }
        Ok(grid.rows)
    }
}

#[derive(Default)]
struct Grid {
    rows: Vec<Row>,
    bytes: usize,
}

impl Grid {
    fn put(&mut self, (row, column): (usize, usize), value: &Data, is_formula: bool) -> Result<()> {
        let (number, text) = (row + 1, value.to_string());
        if text.is_empty() && !is_formula {
            return Ok(());
        }
        if self.rows.last().is_none_or(|last| last.number < number) {
            self.rows.push(Row { number, ..Row::default() });
            self.bytes += 2 * size_of::<Row>();
        }
        let row = self.rows.last_mut().filter(|row| row.number == number && row.cells.len() <= column);
        let row = row.ok_or_else(|| damaged("its cells are out of order"))?;
        self.bytes += text.len() + (column + 1 - row.cells.len()) * size_of::<u64>();
        if column >= MAX_COLUMNS {
            return Err(too_wide(number));
        } else if self.bytes > MAX_SHEET_BYTES {
            return Err(too_large());
        }
        row.cells.extend(std::iter::repeat_n("", column - row.cells.len()).chain([text.as_str()]));
        row.formulas.extend(is_formula.then_some(column));
        Ok(())
    }
}

/// By unpacking, because the sizes that an archive states may be false.
fn check_unpacked_size(file: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(file)).map_err(damaged)?;
    let mut left = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let size = io::copy(&mut archive.by_index(index).map_err(damaged)?.take(left + 1), &mut io::sink());
        left = left.checked_sub(size.map_err(damaged)?).ok_or_else(too_large)?;
    }
    Ok(())
}

fn too_large() -> Error {
    bad(format!("unpacked, it is larger than the limit of {} MiB; save it as CSV", MAX_UNPACKED_BYTES >> 20))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    bad(format!("it cannot be read as an Excel file ({cause}); save it as XLSX with no password, or as CSV"))
}
