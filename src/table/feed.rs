//! A Google Merchant feed, in RSS or Atom: a row for each item.

use quick_xml::events::Event;

use super::source::{self, Reader, Text};
use super::{Row, Rows, at_row, bad};
use crate::Result;

const COLUMNS: [&str; 5] = ["id", "title", "image_link", "google_product_category", "product_type"];

struct Items {
    xml: quick_xml::Reader<Reader>,
    depth: usize,
    number: usize,
}

impl Items {
    fn read(&mut self) -> Result<Option<Row>> {
        source::start_row(self.xml.get_mut());
        self.number += 1;
        let (mut buffer, mut text, mut item_depth) = (Vec::new(), String::new(), None);
        // Each with whether it is in Google's namespace, which beats RSS's and Atom's own `id` and `title`.
        let mut cells: [Option<(bool, String)>; COLUMNS.len()] = Default::default();
        loop {
            buffer.clear();
            let event = self.xml.read_event_into(&mut buffer);
            source::end_row(self.xml.get_ref(), self.number)?;
            match event.map_err(|cause| at_row(self.number, format!("the XML is malformed: {cause}")))? {
                Event::Start(tag) => {
                    let name = tag.local_name().into_inner();
                    if self.depth == 0 && !["rss", "feed", "RDF"].contains(&name) {
                        return Err(bad(format!(
                            "it starts with <{name}>, and a Google Merchant feed with <rss> or <feed>"
                        )));
                    }
                    self.depth += 1;
                    if item_depth.is_none() && ["item", "entry"].contains(&name) {
                        item_depth = Some(self.depth);
                    } else if item_depth == Some(self.depth - 1) {
                        text.clear();
                    }
                }
                Event::End(_) if item_depth == Some(self.depth) => {
                    self.depth -= 1;
                    return Ok(Some(Row::new(self.number, cells.map(|cell| cell.unwrap_or_default().1))));
                }
                Event::End(tag) => {
                    self.depth = self.depth.saturating_sub(1);
                    let (name, googles) = (tag.local_name().into_inner(), tag.name().prefix().is_some());
                    if item_depth == Some(self.depth)
                        && !text.trim().is_empty()
                        && let Some(column) = COLUMNS.iter().position(|column| column.eq_ignore_ascii_case(name))
                        && cells[column].as_ref().is_none_or(|(earlier, _)| googles && !earlier)
                    {
                        cells[column] = Some((googles, text.trim().into()));
                    }
                }
                Event::Text(part) => text += &part,
                Event::CData(part) => text += &part,
                Event::GeneralRef(name) => text += &html_escape::decode_html_entities(&format!("&{};", &*name)),
                Event::Eof if self.depth > 0 => return Err(at_row(self.number, "the feed is cut off")),
                Event::Eof => return Ok(None),
                _ => (),
            }
        }
    }
}

pub fn rows(text: &Text) -> Result<Rows<'static>> {
    let mut xml = quick_xml::Reader::from_reader(text.reader()?);
    xml.config_mut().allow_dangling_amp = true;
    let mut items = Items { xml, depth: 0, number: 0 };
    Ok(Box::new([Ok(Row::new(0, COLUMNS))].into_iter().chain(std::iter::from_fn(move || items.read().transpose()))))
}
