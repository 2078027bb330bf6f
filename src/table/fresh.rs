//! Tables that we write from nothing. No text in them runs as a formula.

use std::io::Write;

use rust_xlsxwriter::Workbook;

use super::{Cell, unwritable};
use crate::Result;

/// What makes a spreadsheet run a cell as a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

pub enum Fresh<'a> {
    Csv(Box<csv::Writer<&'a mut dyn Write>>),
    Xlsx { workbook: Box<Workbook>, rows: u32, output: &'a mut dyn Write },
}

impl<'a> Fresh<'a> {
    /// `for_excel` adds the byte order mark without which Excel garbles UTF-8.
    pub fn csv(for_excel: bool, output: &'a mut dyn Write) -> Result<Self> {
        output.write_all(if for_excel { "\u{feff}" } else { "" }.as_bytes()).map_err(unwritable)?;
        Ok(Self::Csv(csv::WriterBuilder::new().flexible(true).from_writer(output).into()))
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
                        Cell::Text(text) => sheet.write_string(*rows, column, text),
                        Cell::Number(number) => sheet.write_number(*rows, column, number),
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
