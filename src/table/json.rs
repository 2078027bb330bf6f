//! JSON objects, one a line or in a list. Their keys are the columns.

use std::collections::HashMap;
use std::io::{self, BufRead, Read};
use std::ops::Range;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::source::{self, Reader, Text, Writer};
use super::{Cell, Editor, MAX_COLUMNS, Row, Rows, at_row, too_wide, unreadable};
use crate::Result;

pub struct Json {
    text: Text,
    /// Where the list's first object may start, in bytes of UTF-8. `None` if there is one object a line.
    pub(super) list: Option<u64>,
    /// In the order in which the file first has them.
    keys: Vec<String>,
}

impl Json {
    pub(super) fn new(text: Text, list: Option<u64>) -> Result<Self> {
        let mut order = HashMap::new();
        for object in Objects::new(&text, list)? {
            let object = object?;
            for member in object.members() {
                let next = order.len();
                order.entry(member.key).or_insert(next);
            }
            if order.len() > MAX_COLUMNS {
                return Err(too_wide(object.number));
            }
        }
        let mut keys = Vec::from_iter(order);
        keys.sort_by_key(|&(_, place)| place);
        Ok(Self { text, list, keys: keys.into_iter().map(|(key, _)| key).collect() })
    }

    pub(super) fn rows(&self) -> Result<Rows<'_>> {
        let rows = Objects::new(&self.text, self.list)?.map(|object| Ok(object?.row(&self.keys)));
        Ok(Box::new([Ok(Row::new(0, &self.keys))].into_iter().chain(rows)))
    }

    pub(super) fn write(&self, editor: Editor<'_>, output: &mut dyn io::Write) -> Result<()> {
        let mut writer = self.text.writer(false, output)?;
        copy(self.text.reader()?.into_inner().take(self.list.unwrap_or(0)), &mut writer)?;
        let added: HashMap<_, _> = editor(&Row::new(0, &self.keys))?.into_iter().collect();
        let key = |column: usize| self.keys.get(column).cloned().unwrap_or_else(|| added[&column].to_string());
        let mut objects = Objects::new(&self.text, self.list)?;
        for object in &mut objects {
            let object = object?;
            let edits = editor(&object.row(&self.keys))?;
            writer.write(&object.edited(edits.into_iter().map(|(column, cell)| (key(column), cell))))?;
        }
        copy(objects.space.as_slice().chain(objects.reader.into_inner()), &mut writer)
    }
}

fn copy(reader: impl Read, writer: &mut Writer<'_>) -> Result<()> {
    writer.write(&io::read_to_string(reader).map_err(unreadable)?)
}

struct Object {
    number: usize,
    /// As it was spelled, with the comma before it. Parsed and written again, numbers and order would change.
    text: String,
    values: Map<String, Value>,
}

struct Member {
    key: String,
    /// From the comma before its key to the end of its value, in the object's text.
    start: usize,
    value: Range<usize>,
}

impl Object {
    fn row(&self, keys: &[String]) -> Row {
        let cell = |key| match self.values.get(key) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => text.clone(),
            Some(other) => other.to_string(),
        };
        Row::new(self.number, keys.iter().map(cell))
    }

    fn members(&self) -> impl Iterator<Item = Member> {
        let place = |rest: &str| self.text.len() - rest.len();
        let mut rest = self.text.find('{').map_or("", |start| &self.text[start..]);
        std::iter::from_fn(move || {
            let member = rest.strip_prefix(['{', ','])?;
            let (key, after_key) = first_value::<String>(member)?;
            let value = after_key.trim_start().strip_prefix(':')?.trim_start();
            let (serde::de::IgnoredAny, after) = first_value(value)?;
            rest = after.trim_start();
            Some(Member { key, start: place(member), value: place(value)..place(after) })
        })
    }

    /// Its text with some values replaced, and new members after the last.
    fn edited(&self, edits: impl Iterator<Item = (String, Cell)>) -> String {
        let (members, mut text) = (Vec::from_iter(self.members()), self.text.clone());
        let Some(last) = members.last() else { return text };
        let indent = &self.text[last.start..self.text.len() - self.text[last.start..].trim_start().len()];
        let (indent, colon) = if indent.contains('\n') { (indent, ": ") } else { ("", ":") };
        let (mut replaced, mut added) = (Vec::new(), String::new());
        for (key, cell) in edits {
            let value = match cell {
                Cell::Text(text) => Value::from(Some(text).filter(|text| !text.is_empty())),
                Cell::Number(number) => number.into(),
                Cell::List(items) => items.into(),
            };
            match members.iter().rfind(|member| member.key == key) {
                Some(member) => replaced.push((member.value.clone(), value)),
                None => added += &format!(",{indent}{}{colon}{value}", Value::from(key)),
            }
        }
        text.insert_str(last.value.end, &added);
        replaced.sort_by_key(|(place, _)| place.start);
        replaced.into_iter().rev().for_each(|(place, value)| text.replace_range(place, &value.to_string()));
        text
    }
}

fn first_value<T: serde::de::DeserializeOwned>(text: &str) -> Option<(T, &str)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    Some((values.next()?.ok()?, &text[values.byte_offset()..]))
}

struct Objects {
    reader: Reader,
    is_list: bool,
    number: usize,
    /// What has been read since the last object of a list.
    space: Vec<u8>,
}

impl Objects {
    fn new(text: &Text, list: Option<u64>) -> Result<Self> {
        let mut reader = text.reader()?;
        io::copy(&mut reader.get_mut().take(list.unwrap_or(0)), &mut io::sink()).map_err(unreadable)?;
        Ok(Self { reader, is_list: list.is_some(), number: 0, space: Vec::new() })
    }

    fn read_line(&mut self) -> Result<Option<Object>> {
        let (number, mut bytes) = (self.number, Vec::new());
        self.reader.read_until(b'\n', &mut bytes).map_err(unreadable)?;
        source::end_row(&self.reader, number)?;
        let text = source::as_text(&bytes, number)?.to_owned();
        let values = if text.trim().is_empty() { Ok(Map::new()) } else { serde_json::from_str(text.trim_end()) };
        let values = values.map_err(|cause| at_row(number, format!("each line must be one JSON object ({cause})")))?;
        Ok((!text.is_empty()).then_some(Object { number, text, values }))
    }

    fn read_item(&mut self) -> Result<Option<Object>> {
        let number = self.number;
        loop {
            match self.reader.fill_buf().map_err(unreadable)?.first() {
                Some(b']') => return Ok(None),
                Some(&byte) if byte == b',' || byte.is_ascii_whitespace() => self.space.push(byte),
                _ => break,
            }
            self.reader.consume(1);
        }
        let mut recorder = Recorder { reader: &mut self.reader, bytes: std::mem::take(&mut self.space) };
        let values = Map::deserialize(&mut serde_json::Deserializer::from_reader(&mut recorder));
        let bytes = recorder.bytes;
        source::end_row(&self.reader, number)?;
        let text = source::as_text(&bytes, number)?.to_owned();
        let values = values.map_err(|cause| at_row(number, format!("each item must be a JSON object ({cause})")))?;
        Ok(Some(Object { number, text, values }))
    }
}

impl Iterator for Objects {
    type Item = Result<Object>;

    fn next(&mut self) -> Option<Self::Item> {
        self.number += 1;
        source::start_row(&mut self.reader);
        if self.is_list { self.read_item() } else { self.read_line() }.transpose()
    }
}

/// Keeps what the parser reads, which is a byte at a time and never past the end of an object.
struct Recorder<'a> {
    reader: &'a mut Reader,
    bytes: Vec<u8>,
}

impl Read for Recorder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.bytes.extend(&buffer[..count]);
        Ok(count)
    }
}
