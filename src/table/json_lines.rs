//! One JSON object a line. Its keys are the columns.

use std::collections::HashMap;
use std::io::BufRead;

use serde_json::{Map, Value};

use super::source::{self, Text, Writer};
use super::{Cell, Editor, MAX_COLUMNS, Row, Rows, at_row, too_wide, unreadable};
use crate::Result;

struct Line {
    number: usize,
    text: String,
    members: Map<String, Value>,
}

impl Line {
    fn row(&self, keys: &[String]) -> Row {
        let cell = |key| match self.members.get(key) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => text.clone(),
            Some(other) => other.to_string(),
        };
        Row::new(self.number, keys.iter().map(cell))
    }

    /// Each member's key, and its text as it was spelled. Parsed and written again, numbers and order would change.
    fn spelled(&self) -> Vec<(String, &str)> {
        let mut rest = self.text.trim_start();
        let members = std::iter::from_fn(|| {
            let member = rest.strip_prefix(['{', ','])?;
            let (key, after_key) = first_value::<String>(member)?;
            let (_, after) = first_value::<Value>(after_key.trim_start().strip_prefix(':')?)?;
            rest = after.trim_start();
            Some((key, &member[..member.len() - after.len()]))
        });
        members.collect()
    }
}

fn first_value<T: serde::de::DeserializeOwned>(text: &str) -> Option<(T, &str)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    Some((values.next()?.ok()?, &text[values.byte_offset()..]))
}

fn lines(text: &Text) -> Result<impl Iterator<Item = Result<Line>> + use<>> {
    let mut reader = text.reader()?;
    let mut read = move |number| {
        let mut bytes = Vec::new();
        source::start_row(&mut reader);
        reader.read_until(b'\n', &mut bytes).map_err(unreadable)?;
        source::end_row(&reader, number)?;
        let text = source::as_text(&bytes, number)?.to_owned();
        let members = if text.trim().is_empty() { Ok(Map::new()) } else { serde_json::from_str(text.trim_end()) };
        let members =
            members.map_err(|cause| at_row(number, format!("each line must be one JSON object ({cause})")))?;
        Ok((!text.is_empty()).then_some(Line { number, text, members }))
    };
    Ok((1..).map_while(move |number| read(number).transpose()))
}

/// Every key, in the order in which the file first has them.
pub fn keys(text: &Text) -> Result<Vec<String>> {
    let mut order = HashMap::new();
    for line in lines(text)? {
        let line = line?;
        for (key, _) in line.spelled() {
            let next = order.len();
            order.entry(key).or_insert(next);
        }
        if order.len() > MAX_COLUMNS {
            return Err(too_wide(line.number));
        }
    }
    let mut keys = Vec::from_iter(order);
    keys.sort_by_key(|&(_, place)| place);
    Ok(keys.into_iter().map(|(key, _)| key).collect())
}

pub fn rows<'a>(text: &Text, keys: &'a [String]) -> Result<Rows<'a>> {
    Ok(Box::new([Ok(Row::new(0, keys))].into_iter().chain(lines(text)?.map(|line| Ok(line?.row(keys))))))
}

pub(super) fn write(text: &Text, keys: &[String], editor: Editor<'_>, mut writer: Writer<'_>) -> Result<()> {
    let added: HashMap<_, _> = editor(&Row::new(0, keys))?.into_iter().collect();
    for line in lines(text)? {
        let line = line?;
        let edits = editor(&line.row(keys))?;
        if edits.is_empty() || line.members.is_empty() {
            writer.write(&line.text)?;
            continue;
        }
        let mut members: Vec<_> = line.spelled().into_iter().map(|(key, text)| (key, text.to_owned())).collect();
        for (column, cell) in edits {
            let key = keys.get(column).cloned().unwrap_or_else(|| added[&column].to_string());
            let value = match cell {
                Cell::Text(text) => Value::from(Some(text).filter(|text| !text.is_empty())),
                Cell::Number(number) => number.into(),
            };
            let member = format!("{}:{value}", Value::from(key.as_str()));
            match members.iter().rposition(|(other, _)| *other == key) {
                Some(at) => members[at].1 = member,
                None => members.push((key, member)),
            }
        }
        let members: Vec<_> = members.into_iter().map(|(_, text)| text).collect();
        writer.write(&format!("{{{}}}{}", members.join(","), &line.text[line.text.trim_end().len()..]))?;
    }
    Ok(())
}
