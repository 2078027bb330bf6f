//! Tables that we write from nothing. No text in them runs as a formula.

use std::io::Write;

use rust_xlsxwriter::Workbook;
use rust_xlsxwriter::utility::column_number_to_name;

use super::{Cell, Row, TextStyle, at_row, unwritable};
use crate::Result;

/// What makes a spreadsheet run a cell as a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
const MAX_XLSX_ROWS: usize = 1 << 20;
/// In UTF-16 units.
const MAX_XLSX_CELL: usize = 32_767;

pub enum Fresh<'a> {
    Csv(Box<csv::Writer<&'a mut dyn Write>>),
    Xlsx { workbook: Box<Workbook>, rows: u32, output: &'a mut dyn Write },
}

impl<'a> Fresh<'a> {
    pub fn delimited(TextStyle { separator, for_excel }: TextStyle, output: &'a mut dyn Write) -> Result<Self> {
        output.write_all(if for_excel { "\u{feff}" } else { "" }.as_bytes()).map_err(unwritable)?;
        let writer = csv::WriterBuilder::new().delimiter(separator.unwrap_or(b',')).flexible(true).from_writer(output);
        Ok(Self::Csv(writer.into()))
    }

    /// Fails if a row is past what Excel can hold. `header` names its columns.
    pub fn check_fits_xlsx(row: &Row, header: &Row) -> Result<()> {
        let too_many = || format!("XLSX holds only {MAX_XLSX_ROWS} rows");
        let too_long = |column: usize| {
            let name = header.text(column).map(|name| format!(" (\"{name:.60}\")")).unwrap_or_default();
            let letters = column_number_to_name(column as u16);
            format!("the cell in column {letters}{name} is longer than the {MAX_XLSX_CELL} characters that XLSX holds")
        };
        let is_too_long = |cell: &str| cell.len() > MAX_XLSX_CELL && cell.encode_utf16().count() > MAX_XLSX_CELL;
        // A header that the file only implies is row 0, and takes a row too.
        let rows = row.number + usize::from(header.number == 0);
        let cause =
            row.cells.iter().position(is_too_long).map(too_long).or_else(|| (rows > MAX_XLSX_ROWS).then(too_many));
        cause.map_or(Ok(()), |cause| Err(at_row(row.number, format!("{cause}; name a .csv file as the result"))))
    }

    pub fn xlsx(output: &'a mut dyn Write) -> Result<Self> {
        let mut workbook = Workbook::new();
        #[cfg(feature = "native")]
        let sheet = workbook.add_worksheet_with_constant_memory().map_err(unwritable)?;
        #[cfg(not(feature = "native"))]
        let sheet = workbook.add_worksheet();
        sheet.set_freeze_panes(1, 0).and_then(|sheet| sheet.set_column_range_width(0, 15, 24)).map_err(unwritable)?;
        Ok(Self::Xlsx { workbook: workbook.into(), rows: 0, output })
    }

    pub fn push(&mut self, cells: impl IntoIterator<Item = Cell>) -> Result<()> {
        match self {
            Self::Csv(writer) => {
                writer.write_record(cells.into_iter().map(|cell| guarded(cell.to_string()))).map_err(unwritable)
            }
            Self::Xlsx { workbook, rows, .. } => {
                let sheet = workbook.worksheet_from_index(0).map_err(unwritable)?;
                for (cell, column) in cells.into_iter().zip(0..) {
                    let written = match cell {
                        Cell::Number(number) => sheet.write_number(*rows, column, number),
                        text => sheet.write_string(*rows, column, text.to_string()),
                    };
                    written.map_err(unwritable)?;
                }
                *rows += 1;
                Ok(())
            }
        }
    }

    pub fn finish(self) -> Result<()> {
        match self {
            Self::Csv(mut writer) => writer.flush().map_err(unwritable),
            Self::Xlsx { mut workbook, output, .. } => {
                output.write_all(&workbook.save_to_buffer().map_err(unwritable)?).map_err(unwritable)
            }
        }
    }
}

/// Spreadsheets take a cell that starts with an apostrophe as text.
pub(super) fn guarded(cell: String) -> String {
    if cell.starts_with(FORMULA_STARTS) { format!("'{cell}") } else { cell }
}

/// A cell without the apostrophe that kept it from being a formula.
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(cell)
}
