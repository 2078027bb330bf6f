//! Changes cells inside an XLSX file. A file written afresh would lose its formats, formulas and other sheets.

use std::collections::BTreeMap;
use std::io::{BufRead, BufWriter, Write};

use quick_xml::events::Event;
use rust_xlsxwriter::utility::column_number_to_name;

use super::damaged;
use super::package::{Package, Rewrite, WORKBOOK, attribute, is, set_attribute};
use super::ranges::{Widening, column_of};
use crate::Result;
use crate::table::{Cell, Editor, MAX_COLUMNS, Row, too_wide, unwritable};

/// Copies a workbook, with edits to one of its sheets. A table or a filter under `header` grows with it.
pub fn write(
    file: &[u8],
    sheet: &str,
    header: &Row,
    rows: &[Row],
    editor: Editor<'_>,
    output: &mut dyn Write,
) -> Result<()> {
    let mut package = Package::open(file)?;
    let (place, path) = package.sheet(sheet)?;
    let mut header_edits = editor(header)?;
    let widening = Widening::of(header, &header_edits)?;

    let mut rewrites = BTreeMap::<String, Rewrite<'_>>::new();
    if let Some(widening) = &widening {
        if let Some(table) = widening.table(&mut package, &path, header, &mut header_edits)? {
            rewrites.insert(table.path.clone(), Box::new(move |old, new| widening.rewrite_table(&table, old, new)));
        }
        rewrites.insert(WORKBOOK.into(), Box::new(move |old, new| widening.rewrite_names(place, old, new)));
    }
    let mut editor = move |row: &Row| if row.number == header.number { Ok(header_edits.clone()) } else { editor(row) };
    let widening = widening.as_ref();
    rewrites.insert(path, Box::new(move |old, new| edit_sheet(old, rows, &mut editor, widening, new)));
    package.copy(rewrites, output)
}

fn edit_sheet(
    sheet: &mut dyn BufRead,
    rows: &[Row],
    editor: Editor<'_>,
    widening: Option<&Widening>,
    output: &mut dyn Write,
) -> Result<()> {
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
            Event::Empty(tag) if is(tag, "dimension") => continue,
            Event::Start(tag) | Event::Empty(tag) if is(tag, "row") => {
                number = attribute(tag, "r").and_then(|number| number.parse().ok()).unwrap_or(number + 1);
                prefix = tag.name().into_inner().trim_end_matches("row").into();
                next_column = 0;
                let row = rows.next_if(|row| row.number == number);
                edits = row.map(&mut *editor).transpose()?.unwrap_or_default().into_iter().peekable();
                set_attribute(tag, "spans", None);
            }
            Event::Start(tag) | Event::Empty(tag) if is(tag, "c") => {
                let column = attribute(tag, "r").and_then(|address| column_of(&address)).unwrap_or(next_column);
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
            Event::Start(tag) | Event::Empty(tag) => widening.iter().for_each(|widening| widening.widen(tag)),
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
        Cell::Text(_) | Cell::List(_) => {
            let text = cell.to_string();
            let text = quick_xml::escape::escape(text.replace(char::is_control, " "));
            write!(output, r#"{start} t="inlineStr"><{p}is><{p}t>{text}</{p}t></{p}is></{p}c>"#)
        }
    };
    written.map_err(unwritable)
}
