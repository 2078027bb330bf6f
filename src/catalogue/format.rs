//! What kind of file a catalogue's result is.

use std::path::Path;

use super::Catalogue;
use crate::table::{Fresh, Table};
use crate::{ErrorCode, Result};

/// What kind of file a result is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The catalogue's own file, with cells changed.
    Same,
    /// The cells' text, with commas.
    Csv,
    /// The cells' text, with tabs.
    Tsv,
    /// A new XLSX file with the cells' text.
    Xlsx,
}

impl Catalogue {
    /// That of a result in [`Format::Same`].
    pub fn extension(&self) -> &'static str {
        self.table.extension().unwrap_or(if matches!(self.table, Table::Sheet(_)) { "xlsx" } else { "csv" })
    }

    /// The format that a result with this extension should have. Fails if the catalogue cannot be written so.
    pub fn format_for(&self, extension: &str) -> Result<Format> {
        // Some programs call a file with tabs .csv, and want it back as it was.
        let is_named_csv = Path::new(&self.name).extension().is_some_and(|own| own.eq_ignore_ascii_case("csv"));
        let format = match (extension.to_lowercase().as_str(), self.extension()) {
            (wanted, own) if wanted == own => Format::Same,
            ("json", "jsonl") => Format::Same,
            ("csv", "tsv") if is_named_csv => Format::Same,
            ("csv", _) => Format::Csv,
            ("tsv", _) => Format::Tsv,
            ("txt", _) if matches!(self.table, Table::Feed(_)) => Format::Tsv,
            ("xlsx", own) if own != "xlsm" => Format::Xlsx,
            (other @ ("xls" | "xlsx" | "xlsm" | "xml" | "json" | "jsonl" | "gz"), own) => {
                let cause = format!("the result cannot be a .{other} file; name a .{own} file");
                return Err(ErrorCode::BadOption.because(cause));
            }
            _ => Format::Same,
        };
        if self.needs_new_workbook(format) {
            let check = || self.table.rows()?.try_for_each(|row| Fresh::check_fits_xlsx(&row?, &self.header));
            check().map_err(|error| error.in_file(&self.name))?;
        }
        Ok(format)
    }

    /// Whether a result is an XLSX file that is written from nothing.
    pub(super) fn needs_new_workbook(&self, format: Format) -> bool {
        let is_xls = self.table.extension().is_none() && self.extension() == "xlsx";
        format == Format::Xlsx || (format == Format::Same && is_xls)
    }
}
