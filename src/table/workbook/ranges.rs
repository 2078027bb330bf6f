//! Widens a sheet's table or filter to take in new columns. Excel sorts only what lies inside one, so cells beside it
//! would be parted from their rows.

use std::collections::HashSet;
use std::io::{BufRead, Write};

use quick_xml::events::{BytesStart, BytesText, Event};
use rust_xlsxwriter::utility::{column_name_to_number, column_number_to_name};

use super::damaged;
use super::package::{Package, attribute, is, set_attribute};
use crate::table::{Cell, Edits, MAX_COLUMNS, Row, bad, too_wide, unwritable};
use crate::{Error, Result};

/// The column of an address such as `C7` or `$C$7`, from 0.
pub fn column_of(address: &str) -> Option<usize> {
    let letters = address.replace(|c: char| !c.is_ascii_uppercase(), "");
    (1..=3).contains(&letters.len()).then(|| column_name_to_number(&letters).into())
}

/// A block of cells. Rows count from 1, and columns from 0.
#[derive(Clone, Copy)]
struct Range {
    top: usize,
    bottom: usize,
    right: usize,
}

impl Range {
    /// From `A1:C7`.
    fn parse(text: &str) -> Option<Self> {
        let (first, last) = text.split_once(':').unwrap_or((text, text));
        let row = |address: &str| address.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().ok();
        Some(Self { top: row(first)?, bottom: row(last)?, right: column_of(last)? })
    }
}

/// The columns that a header row is given.
pub struct Widening {
    /// The header's row.
    row: usize,
    /// Its last column afterwards.
    right: usize,
}

/// What Excel calls a table: a range with named columns, described in a part of its own.
pub struct WiderTable {
    pub path: String,
    /// The names of the columns that it gains.
    added: Vec<String>,
    columns: usize,
    last_id: usize,
}

impl Widening {
    /// `None` if the header has no edits.
    pub fn of(header: &Row, edits: &Edits) -> Result<Option<Self>> {
        match edits.last() {
            Some(&(right, _)) if right >= MAX_COLUMNS => Err(too_wide(header.number)),
            last => Ok(last.map(|&(right, _)| Self { row: header.number, right })),
        }
    }

    /// The table that has to grow, if there is one. Each of its columns needs a name, which goes into `edits`.
    pub fn table(
        &self,
        package: &mut Package<'_>,
        sheet: &str,
        header: &Row,
        edits: &mut Edits,
    ) -> Result<Option<WiderTable>> {
        let mut tables = Vec::new();
        for path in package.related(sheet, |link| attribute(link, "Type").is_some_and(|it| it.ends_with("/table")))? {
            let tags = package.tags(&path)?;
            let range = tags.first().and_then(|table| Range::parse(&attribute(table, "ref")?));
            tables.push((range.ok_or_else(|| damaged(format!("{path} has no range")))?, tags, path));
        }
        // A table may leave its header to the row above it.
        let has_header = |tags: &[BytesStart<'_>]| attribute(&tags[0], "headerRowCount").as_deref() != Some("0");
        let starts_here =
            tables.iter().filter(|(range, tags, _)| range.top == self.row + usize::from(!has_header(tags)));
        let leftmost = starts_here.min_by_key(|(range, ..)| range.right);
        let Some((range, tags, path)) = leftmost.filter(|(range, ..)| range.right < self.right) else {
            return Ok(None);
        };

        let is_in_the_way =
            |other: &Range| other.right > range.right && other.top <= range.bottom && other.bottom >= range.top;
        if tables.iter().any(|(other, ..)| is_in_the_way(other)) {
            return Err(cannot_widen("another table is beside it"));
        } else if attribute(&tags[0], "tableType").is_some_and(|kind| kind != "worksheet") {
            return Err(cannot_widen("it is filled by a query"));
        }
        let columns: Vec<_> = tags.iter().filter(|tag| is(tag, "tableColumn")).collect();
        let names = columns.iter().filter_map(|column| attribute(column, "name"));
        let added = self.name_columns(range.right + 1, names, header, edits)?;
        let last_id = columns.iter().filter_map(|column| attribute(column, "id")?.parse::<u32>().ok()).max();
        Ok(Some(WiderTable {
            path: path.clone(),
            added,
            columns: columns.len(),
            last_id: last_id.unwrap_or(0) as usize,
        }))
    }

    /// Excel wants each column's name to be text, to equal its header cell, and to differ from the others.
    fn name_columns(
        &self,
        first: usize,
        taken: impl Iterator<Item = String>,
        header: &Row,
        edits: &mut Edits,
    ) -> Result<Vec<String>> {
        let mut taken: HashSet<_> = taken.map(|name| name.to_lowercase()).collect();
        let ours = edits.split_off(edits.partition_point(|&(column, _)| column < first));
        let name = |column: usize| {
            let letters = column_number_to_name(column as u16);
            let name = match ours.iter().find(|(other, _)| *other == column) {
                Some((_, cell)) => cell.to_string(),
                None => header.text(column).map_or(format!("Column {letters}"), |it| it.replace(char::is_control, " ")),
            };
            if header.formulas.contains(&column) || !taken.insert(name.to_lowercase()) {
                return Err(cannot_widen(&format!("column {letters} beside it needs a plain name of its own")));
            }
            edits.push((column, Cell::Text(name.clone())));
            Ok(name)
        };
        (first..=self.right).map(name).collect()
    }

    /// Widens the range of a table, a filter or a sort, if it holds the header or the row below.
    pub fn widen(&self, tag: &mut BytesStart<'_>) {
        if ["table", "autoFilter", "sortState"].iter().any(|name| is(tag, name))
            && let Some(wider) = attribute(tag, "ref").and_then(|range| self.wider(&range))
        {
            set_attribute(tag, "ref", Some(&wider));
        }
    }

    /// Copies a table's part, with its new range and columns.
    pub fn rewrite_table(&self, table: &WiderTable, part: &mut dyn BufRead, output: &mut dyn Write) -> Result<()> {
        copy_xml(part, output, |event, writer| {
            match event {
                Event::Start(tag) if is(tag, "tableColumns") => {
                    set_attribute(tag, "count", Some(&(table.columns + table.added.len()).to_string()));
                }
                Event::Start(tag) | Event::Empty(tag) => self.widen(tag),
                Event::End(tag) if tag.local_name().into_inner() == "tableColumns" => {
                    let element = tag.name().into_inner().trim_end_matches('s');
                    for (name, id) in table.added.iter().zip(table.last_id + 1..) {
                        let attributes = [("id", &*id.to_string()), ("name", name.as_str())];
                        writer.create_element(element).with_attributes(attributes).write_empty().map_err(unwritable)?;
                    }
                }
                _ => (),
            }
            Ok(())
        })
    }

    /// Copies the workbook's part, which states each sheet's filter again, as a hidden name.
    pub fn rewrite_names(&self, sheet: usize, part: &mut dyn BufRead, output: &mut dyn Write) -> Result<()> {
        let mut is_filter = false;
        copy_xml(part, output, |event, _| {
            match event {
                Event::Start(tag) => {
                    is_filter = attribute(tag, "name").as_deref() == Some("_xlnm._FilterDatabase")
                        && attribute(tag, "localSheetId") == Some(sheet.to_string());
                }
                Event::Text(text) if is_filter => {
                    let wider =
                        text.rsplit_once('!').and_then(|(name, range)| Some(format!("{name}!{}", self.wider(range)?)));
                    wider.into_iter().for_each(|wider| *text = BytesText::from_escaped(wider));
                }
                Event::End(_) => is_filter = false,
                _ => (),
            }
            Ok(())
        })
    }

    /// The same range up to the new last column, or `None` if it is to stay as it is.
    fn wider(&self, text: &str) -> Option<String> {
        let Range { top, bottom, right } = Range::parse(text)?;
        let (first, pin) = (text.split(':').next()?, if text.contains('$') { "$" } else { "" });
        let grows = top <= self.row + 1 && bottom >= self.row && right < self.right;
        grows.then(|| format!("{first}:{pin}{}{pin}{bottom}", column_number_to_name(self.right as u16)))
    }
}

/// `change` may alter each event, and write others ahead of it.
fn copy_xml(
    part: &mut dyn BufRead,
    output: &mut dyn Write,
    mut change: impl FnMut(&mut Event<'_>, &mut quick_xml::Writer<&mut dyn Write>) -> Result<()>,
) -> Result<()> {
    let (mut xml, mut writer) = (quick_xml::Reader::from_reader(part), quick_xml::Writer::new(output));
    loop {
        match xml.read_event_into(&mut Vec::new()).map_err(damaged)? {
            Event::Eof => return Ok(()),
            mut event => {
                change(&mut event, &mut writer).and_then(|()| writer.write_event(event).map_err(unwritable))?
            }
        }
    }
}

fn cannot_widen(cause: &str) -> Error {
    bad(format!(
        "its table cannot take in the new columns, because {cause}; convert the table to a range, or name a .csv file \
         as the result"
    ))
}
