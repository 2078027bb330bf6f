//! Telling a file's layout.

use super::layout::Layout;
use super::{Taxonomy, bad, json, path_list};
use crate::{Result, text};

impl Taxonomy {
    /// Reads any layout, or without the `formats` feature any that is not [a table](Self::is_table).
    /// Errors start with `file_name`.
    pub fn parse(bytes: &[u8], file_name: &str) -> Result<Self> {
        let parse = || {
            if bytes.len() > Self::MAX_BYTES {
                return Err(bad(format!("it is larger than the limit of {} MiB", Self::MAX_BYTES >> 20)));
            }
            #[cfg(feature = "formats")]
            if text::is_gzip(bytes) {
                let unpacked = text::gunzip(bytes, Self::MAX_BYTES).map_err(bad)?;
                return read_layout(&unpacked, file_name.trim_end_matches(".gz"));
            }
            read_layout(bytes, file_name)
        };
        parse().and_then(Self::checked).map_err(|error| error.in_file(file_name))
    }

    /// Whether it takes the `formats` feature to read a file: a spreadsheet, CSV, gzip, or text that is not Unicode.
    pub fn is_table(bytes: &[u8], file_name: &str) -> bool {
        has_cells(bytes, file_name) || text::is_gzip(bytes) || encoding_rs::UTF_8.decode(bytes).2
    }
}

fn read_layout(bytes: &[u8], file_name: &str) -> Result<Taxonomy> {
    if has_cells(bytes, file_name) {
        #[cfg(feature = "formats")]
        return super::tables::read(bytes).map_err(|error| error.with_code(crate::ErrorCode::BadTaxonomy));
        #[cfg(not(feature = "formats"))]
        return Err(bad("it is a table; turn it into JSON with `aislewise taxonomy`"));
    }
    let text = text::decode(bytes).map_err(bad)?;
    match text.trim_start().chars().next() {
        Some('{' | '[') => json::read(&text),
        Some('/' | '`') if file_name.ends_with(".json") => json::read(&text),
        Some('<') => Err(bad("this is HTML or XML; a taxonomy is JSON, a table, or a list of paths")),
        _ => path_list::read(&text),
    }
}

/// A table's rows would pass for a list of top-level names.
fn has_cells(bytes: &[u8], file_name: &str) -> bool {
    let (start, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(4096)]);
    let is_header = |line| Layout::of(str::split(line, [',', ';'])).is_some_and(|layout| layout.columns() > 1);
    let is_named_so = [".csv", ".tsv"].iter().any(|end| file_name.to_lowercase().ends_with(end));
    let is_row = |line| str::trim_end(line).contains('\t') || is_header(line);
    text::is_workbook(bytes)
        || (!start.trim_start().starts_with(['{', '[', '<']) && (is_named_so || start.lines().take(20).any(is_row)))
}
