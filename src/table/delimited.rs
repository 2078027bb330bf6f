//! CSV and its kin. Each cell's own spelling is kept, so that writing it back changes no byte.

use std::io::BufRead;

use csv::StringRecord;
use csv_core::ReadFieldResult;

use super::fresh::guarded;
use super::source::{self, Reader, Text, Writer};
use super::{Editor, MAX_COLUMNS, Row, Rows, at_row, too_wide, unreadable};
use crate::Result;

const UNCLOSED: &str = "a quote opens here and is never closed";

struct Record {
    row: Row,
    /// The cells with their quotes.
    spelled: StringRecord,
    line_end: String,
}

struct Records {
    reader: Reader,
    parser: csv_core::Reader,
    separator: char,
    number: usize,
}

impl Records {
    fn new(text: &Text, separator: u8) -> Result<Self> {
        Ok(Self {
            reader: text.reader()?,
            parser: csv_core::ReaderBuilder::new().delimiter(separator).build(),
            separator: separator.into(),
            number: 0,
        })
    }

    fn read(&mut self) -> Result<Option<Record>> {
        source::start_row(&mut self.reader);
        let Some(first) = self.peek()? else { return Ok(None) };
        self.number += 1;
        let (mut row, mut spelled) = (Row { number: self.number, ..Row::default() }, StringRecord::new());
        // The parser would skip an empty line, which is a row to a spreadsheet.
        let end = if b"\r\n".contains(&first) {
            self.reader.consume(1);
            Some(first)
        } else {
            self.read_cells(&mut row.cells, &mut spelled)?
        };
        if (0..row.cells.len()).any(|column| holds_rows(&row.cells, column, self.separator)) {
            return Err(at_row(self.number, UNCLOSED));
        }
        let mut line_end = String::from_iter(end.map(char::from));
        if end == Some(b'\r') && self.peek()? == Some(b'\n') {
            self.reader.consume(1);
            line_end.push('\n');
        }
        Ok(Some(Record { row, spelled, line_end }))
    }

    /// Returns the byte that ended the row, if the file did not.
    fn read_cells(&mut self, cells: &mut StringRecord, spelled: &mut StringRecord) -> Result<Option<u8>> {
        let (mut cell, mut spelling, mut buffer) = (Vec::new(), Vec::new(), [0; 256]);
        loop {
            let input = self.reader.fill_buf().map_err(unreadable)?;
            let (result, read, written) = self.parser.read_field(input, &mut buffer);
            spelling.extend(&input[..read]);
            cell.extend(&buffer[..written]);
            self.reader.consume(read);
            source::end_row(&self.reader, self.number)?;
            let record_end = match result {
                ReadFieldResult::Field { record_end } => record_end,
                ReadFieldResult::End => return Ok(None),
                _ => continue,
            };
            let end = if read > 0 { spelling.pop() } else { None };
            let text = source::as_text(&spelling, self.number)?;
            if has_unclosed_quote(text) {
                return Err(at_row(self.number, UNCLOSED));
            }
            if cells.len() == MAX_COLUMNS {
                return Err(too_wide(self.number));
            }
            spelled.push_field(text);
            cells.push_field(source::as_text(&cell, self.number)?);
            if record_end {
                return Ok(end);
            }
            cell.clear();
            spelling.clear();
        }
    }

    fn peek(&mut self) -> Result<Option<u8>> {
        Ok(self.reader.fill_buf().map_err(unreadable)?.first().copied())
    }
}

/// The parser lets such a cell swallow the rows up to the next quote, such as an inch mark.
fn has_unclosed_quote(spelling: &str) -> bool {
    let Some(rest) = spelling.strip_prefix('"') else { return false };
    let rest = rest.replace("\"\"", "");
    rest.split_once('"').is_none_or(|(quoted, after)| quoted.contains(['\r', '\n']) && !after.trim().is_empty())
}

/// Whether a cell has swallowed rows up to a quote that happens to end a cell of the same column, as an inch mark does.
/// Text can hold a few commas by chance, but hardly a tab.
fn holds_rows(cells: &StringRecord, column: usize, separator: char) -> bool {
    const COMMAS_BY_CHANCE: usize = 3;
    let cell = &cells[column];
    if !cell.contains('\n') {
        return false;
    }
    let counts: Vec<_> = cell.split('\n').map(|line| line.matches(separator).count()).collect();
    let [first, between @ .., last] = &counts[..] else { return false };
    let fits = column + first + 1 == cells.len() && *last == column && between.iter().all(|it| it + 1 == cells.len());
    let (count, ends_in_digit) = (counts.iter().sum::<usize>(), cell.ends_with(|c: char| c.is_ascii_digit()));
    fits && if separator == '\t' {
        count > usize::from(!ends_in_digit)
    } else {
        ends_in_digit && count > COMMAS_BY_CHANCE
    }
}

pub fn rows(text: &Text, separator: u8) -> Result<Rows<'static>> {
    let mut records = Records::new(text, separator)?;
    Ok(Box::new(std::iter::from_fn(move || records.read().map(|record| Some(record?.row)).transpose())))
}

/// Writes a file whose separator is `from` with the separator `to`.
pub(super) fn write(text: &Text, from: u8, to: u8, editor: Editor<'_>, mut writer: Writer<'_>) -> Result<()> {
    let mut records = Records::new(text, from)?;
    while let Some(Record { row, spelled, line_end }) = records.read()? {
        let mut cells: Vec<_> = if from == to {
            spelled.iter().map(str::to_owned).collect()
        } else {
            row.cells.iter().map(|cell| quoted(cell.into())).collect()
        };
        for (column, cell) in editor(&row)? {
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = quoted(guarded(cell.to_string()));
        }
        writer.write(&(cells.join(char::from(to).encode_utf8(&mut [0; 4])) + &line_end))?;
    }
    Ok(())
}

/// Around every separator, since a spreadsheet may split at another one than the file's.
fn quoted(text: String) -> String {
    if text.contains([',', ';', '\t', '|', '"', '\r', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}
