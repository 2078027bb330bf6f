//! The two layouts that every build reads, and telling them from the rest.

use std::borrow::Cow;

use serde_json::Value;

use super::fields::{NAMES, PATHS};
use super::{Taxonomy, bad, json, path_list};
use crate::Result;
use crate::text::{self, is_among, key};

/// Characters with which text may hold a tree in another way than with `>`.
const MARKS: [char; 12] = ['/', '|', '›', '»', ':', ',', ';', '<', '=', '*', '—', '\\'];

impl Taxonomy {
    /// Reads any layout, or without the `formats` feature any that is not [a table](Self::is_table).
    /// Errors start with `file_name`.
    pub fn parse(bytes: &[u8], file_name: &str) -> Result<Self> {
        #[cfg(feature = "formats")]
        return super::Import::parse(bytes, file_name).map(|import| import.taxonomy);
        #[cfg(not(feature = "formats"))]
        {
            let other = || bad("it is in another layout; turn it into JSON with `aislewise taxonomy`");
            let plain = check_size(bytes).and_then(|()| Plain::of(bytes, file_name)?.ok_or_else(other));
            plain.and_then(Plain::read).and_then(Self::checked).map_err(|error| error.in_file(file_name))
        }
    }

    /// Whether it takes the `formats` feature to read a file: all but our own JSON and lists of `A > B` paths, in
    /// Unicode.
    pub fn is_table(bytes: &[u8], file_name: &str) -> bool {
        text::is_gzip(bytes) || encoding_rs::UTF_8.decode(bytes).2 || matches!(Plain::of(bytes, file_name), Ok(None))
    }
}

pub(super) fn check_size(bytes: &[u8]) -> Result<()> {
    if bytes.len() > Taxonomy::MAX_BYTES {
        return Err(bad(format!("it is larger than the limit of {} MiB", Taxonomy::MAX_BYTES >> 20)));
    }
    Ok(())
}

pub(super) enum Plain<'a> {
    OwnJson(Value),
    Paths(Cow<'a, str>),
}

impl<'a> Plain<'a> {
    /// `None` if the file is, or may be, in another layout.
    pub fn of(bytes: &'a [u8], file_name: &str) -> Result<Option<Self>> {
        if has_cells(bytes, file_name) {
            return Ok(None);
        }
        let text = text::decode(bytes).map_err(bad)?;
        if is_json(&text, file_name) {
            return Ok(Some(json::parse(&text)?).filter(json::is_own).map(Self::OwnJson));
        }
        if text.trim_start().starts_with('<') {
            return Err(bad("this is HTML or XML; a taxonomy is JSON, a table, or a list of paths"));
        }
        Ok(is_path_list(&text).then_some(Self::Paths(text)))
    }

    pub fn read(self) -> Result<Taxonomy> {
        match self {
            Self::OwnJson(document) => json::read_own(document),
            Self::Paths(text) => path_list::read(&text),
        }
    }
}

/// Whether a file is a spreadsheet, is named as CSV, or has tabs.
pub(super) fn has_cells(bytes: &[u8], file_name: &str) -> bool {
    let (start, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(4096)]);
    let is_named_so = [".csv", ".tsv"].iter().any(|end| file_name.to_lowercase().ends_with(end));
    let has_tabs = start.lines().take(20).any(|line| line.trim_end().contains('\t'));
    text::is_workbook(bytes) || (!start.trim_start().starts_with(['{', '[', '<']) && (is_named_so || has_tabs))
}

pub(super) fn is_json(text: &str, file_name: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(['{', '[']) || (text.starts_with(['/', '`']) && file_name.ends_with(".json"))
}

/// Any text would pass for a list of top-level names, so a header or many marks rule it out.
fn is_path_list(text: &str) -> bool {
    let lines = path_list::lines(text).map(str::trim).filter(|line| !line.is_empty() && !path_list::is_comment(line));
    let count = |holds: fn(&str) -> bool| lines.clone().filter(|line| holds(line)).count();
    let (all, paths) = (count(|_| true), count(|line| line.contains('>')));
    let other_arrows = count(|line| line.contains(">>") || line.contains("->"));
    let marked = count(|line| {
        line.contains(MARKS) || line.starts_with('-') || line.split(' ').next().is_some_and(|word| word.contains('.'))
    });
    let is_heading = |cell: &str| [NAMES, PATHS].iter().any(|names| is_among(names, &key(cell)));
    let is_header = |line: &str| match line.rsplit_once('>') {
        Some((_, last)) => key(last).starts_with("level") || key(last).contains("category"),
        None => line.split([',', ';']).any(is_heading),
    };
    let has_header = lines.clone().take(20).any(is_header);
    !has_header && 2 * other_arrows <= paths && (4 * marked < all || marked <= 10 * paths)
}
