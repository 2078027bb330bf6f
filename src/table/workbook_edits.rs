//! Changes cells inside an XLSX file. A file written afresh would lose its formats, formulas and other sheets.

use std::io::{BufRead, BufReader, BufWriter, Cursor, Write};

use quick_xml::events::{BytesStart, Event};
use rust_xlsxwriter::utility::{column_name_to_number, column_number_to_name};
use zip::ZipArchive;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::workbook::damaged;
use super::{Cell, Editor, MAX_COLUMNS, Row, too_wide, unwritable};
use crate::Result;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub fn write(file: &[u8], sheet: &str, rows: &[Row], editor: Editor<'_>, output: &mut dyn Write) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(file)).map_err(damaged)?;
    let id = look_up(&mut archive, "xl/workbook.xml", ("name", sheet), "id")?;
    let target = look_up(&mut archive, "xl/_rels/workbook.xml.rels", ("Id", &id), "Target")?;
    let path = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), Into::into);
    let edited = archive.index_for_name(&path).ok_or_else(|| damaged(format!("{path} is missing")))?;

    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        if index == edited {
            copy.start_file(&path, SimpleFileOptions::default()).map_err(unwritable)?;
            edit_sheet(BufReader::new(archive.by_index(index).map_err(damaged)?), rows, editor, &mut copy)?;
        } else {
            copy.raw_copy_file(archive.by_index_raw(index).map_err(damaged)?).map_err(unwritable)?;
        }
    }
    output.write_all(copy.finish().map_err(unwritable)?.get_ref()).map_err(unwritable)
}

/// The `wanted` attribute of the element whose `key` has this `value`.
fn look_up(archive: &mut Archive<'_>, part: &str, (key, value): (&str, &str), wanted: &str) -> Result<String> {
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(archive.by_name(part).map_err(damaged)?));
    loop {
        match xml.read_event_into(&mut Vec::new()).map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) if attribute(&tag, key).as_deref() == Some(value) => {
                return attribute(&tag, wanted).ok_or_else(|| damaged(format!("\"{value}\" has no {wanted}")));
            }
            Event::Eof => return Err(damaged(format!("{part} lacks \"{value}\""))),
            _ => (),
        }
    }
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|attribute| attribute.key.local_name().into_inner() == name)?;
    Some(quick_xml::escape::unescape(&found.value).ok()?.into())
}

fn edit_sheet(sheet: impl BufRead, rows: &[Row], editor: Editor<'_>, output: impl Write) -> Result<()> {
    let (mut xml, mut writer) = (quick_xml::Reader::from_reader(sheet), quick_xml::Writer::new(BufWriter::new(output)));
    let (mut rows, mut edits) = (rows.iter().peekable(), Vec::new().into_iter().peekable());
    let (mut buffer, mut prefix, mut number, mut next_column) = (Vec::new(), String::new(), 0, 0);
    loop {
        buffer.clear();
        let mut event = xml.read_event_into(&mut buffer).map_err(damaged)?;
        let has_content = matches!(event, Event::Start(_));
        match &mut event {
            Event::Eof if rows.peek().is_some() => return Err(damaged("its rows are out of order")),
            Event::Eof => return writer.into_inner().flush().map_err(unwritable),
            // This and a row's `spans` are optional hints at the sheet's width, which would now be wrong.
            Event::Empty(tag) if tag.local_name().into_inner() == "dimension" => continue,
            Event::Start(tag) | Event::Empty(tag) if tag.local_name().into_inner() == "row" => {
                number = attribute(tag, "r").and_then(|number| number.parse().ok()).unwrap_or(number + 1);
                prefix = tag.name().into_inner().trim_end_matches("row").into();
                next_column = 0;
                let row = rows.next_if(|row| row.number == number);
                edits = row.map(&mut *editor).transpose()?.unwrap_or_default().into_iter().peekable();
                let whole = tag.to_owned();
                let kept = whole.attributes().flatten().filter(|attribute| attribute.key.into_inner() != "spans");
                tag.clear_attributes().extend_attributes(kept);
            }
            Event::Start(tag) | Event::Empty(tag) if tag.local_name().into_inner() == "c" => {
                let letters = attribute(tag, "r").map(|at| at.replace(|c: char| !c.is_ascii_uppercase(), ""));
                let letters = letters.filter(|letters| (1..=3).contains(&letters.len()));
                let column = letters.map_or(next_column, |letters| column_name_to_number(&letters).into());
                next_column = column + 1;
                let mut replaced = false;
                while let Some((at, cell)) = edits.next_if(|(at, _)| *at <= column) {
                    replaced = at == column;
                    let style = attribute(tag, "s").filter(|_| replaced).and_then(|style| style.parse().ok());
                    put(writer.get_mut(), &prefix, (number, at), style, &cell)?;
                }
                if replaced {
                    if has_content {
                        xml.read_to_end_into(tag.name(), &mut Vec::new()).map_err(damaged)?;
                    }
                    continue;
                }
            }
            Event::End(tag) if tag.local_name().into_inner() == "row" => {
                edits.try_for_each(|(at, cell)| put(writer.get_mut(), &prefix, (number, at), None, &cell))?;
            }
            _ => (),
        }
        writer.write_event(event).map_err(unwritable)?;
    }
}

/// Text goes in as an inline string, which is never run as a formula.
fn put(output: &mut impl Write, p: &str, (row, column): (usize, usize), style: Option<u32>, cell: &Cell) -> Result<()> {
    if column >= MAX_COLUMNS {
        return Err(too_wide(row));
    }
    let style = style.map(|style| format!(r#" s="{style}""#)).unwrap_or_default();
    let start = format!(r#"<{p}c r="{}{row}"{style}"#, column_number_to_name(column as u16));
    let written = match cell {
        Cell::Number(number) => write!(output, "{start}><{p}v>{number}</{p}v></{p}c>"),
        Cell::Text(text) if text.is_empty() => write!(output, "{start}/>"),
        Cell::Text(text) => {
            let text = quick_xml::escape::escape(text.replace(char::is_control, " "));
            write!(output, r#"{start} t="inlineStr"><{p}is><{p}t>{text}</{p}t></{p}is></{p}c>"#)
        }
    };
    written.map_err(unwritable)
}
