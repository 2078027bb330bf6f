//! An XLSX file as the zip archive of XML parts that it is.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Cursor, Write};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::damaged;
use crate::Result;
use crate::table::unwritable;

pub const WORKBOOK: &str = "xl/workbook.xml";

/// Reads a part, and writes its new content.
pub type Rewrite<'a> = Box<dyn FnMut(&mut dyn BufRead, &mut dyn Write) -> Result<()> + 'a>;

pub struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Package<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self> {
        ZipArchive::new(Cursor::new(file)).map(Self).map_err(damaged)
    }

    pub fn has_macros(&mut self) -> Result<bool> {
        let is_macro_type = |tag| attribute(tag, "ContentType").is_some_and(|it| it.contains("macroEnabled.main"));
        Ok(self.tags("[Content_Types].xml")?.iter().any(is_macro_type))
    }

    /// A sheet's place among the workbook's sheets, and the path of its part.
    pub fn sheet(&mut self, name: &str) -> Result<(usize, String)> {
        let (tags, missing) = (self.tags(WORKBOOK)?, || damaged(format!("the sheet \"{name}\" is missing")));
        let mut sheets = tags.iter().filter(|tag| is(tag, "sheet")).enumerate();
        let (place, sheet) =
            sheets.find(|(_, it)| attribute(it, "name").as_deref() == Some(name)).ok_or_else(missing)?;
        let path = self.related(WORKBOOK, |link| attribute(link, "Id") == attribute(sheet, "id"))?.pop();
        Ok((place, path.filter(|path| self.0.index_for_name(path).is_some()).ok_or_else(missing)?))
    }

    /// The paths of the parts that `part` links to, for the links that are `wanted`.
    pub fn related(&mut self, part: &str, wanted: impl Fn(&BytesStart<'_>) -> bool) -> Result<Vec<String>> {
        let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
        let links = self.tags(&format!("{folder}/_rels/{name}.rels"))?;
        let targets = links.iter().filter(|link| wanted(link)).filter_map(|link| attribute(link, "Target"));
        Ok(targets.map(|target| resolved(folder, &target)).collect())
    }

    /// The opening tags of a small part, in order. A part that is missing has none.
    pub fn tags(&mut self, part: &str) -> Result<Vec<BytesStart<'static>>> {
        let Some(index) = self.0.index_for_name(part) else { return Ok(Vec::new()) };
        let mut xml = quick_xml::Reader::from_reader(BufReader::new(self.0.by_index(index).map_err(damaged)?));
        let mut tags = Vec::new();
        loop {
            match xml.read_event_into(&mut Vec::new()).map_err(damaged)? {
                Event::Start(tag) | Event::Empty(tag) => tags.push(tag.into_owned()),
                Event::Eof => return Ok(tags),
                _ => (),
            }
        }
    }

    /// The same file with some parts rewritten. The others keep their bytes.
    pub fn copy(mut self, mut rewrites: BTreeMap<String, Rewrite<'_>>, output: &mut dyn Write) -> Result<()> {
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        let changed = rewrites.iter_mut().filter_map(|it| Some((self.0.index_for_name(it.0)?, it)));
        let mut changed = BTreeMap::from_iter(changed);
        for index in 0..self.0.len() {
            if let Some((path, rewrite)) = changed.remove(&index) {
                copy.start_file(path, SimpleFileOptions::default()).map_err(unwritable)?;
                rewrite(&mut BufReader::new(self.0.by_index(index).map_err(damaged)?), &mut copy)?;
            } else {
                copy.raw_copy_file(self.0.by_index_raw(index).map_err(damaged)?).map_err(unwritable)?;
            }
        }
        output.write_all(copy.finish().map_err(unwritable)?.get_ref()).map_err(unwritable)
    }
}

/// A link's target as a path from the archive's root.
fn resolved(folder: &str, target: &str) -> String {
    let mut steps = if target.starts_with('/') { Vec::new() } else { Vec::from_iter(folder.split('/')) };
    for step in target.split('/').filter(|step| !["", "."].contains(step)) {
        if step == ".." {
            steps.pop();
        } else {
            steps.push(step);
        }
    }
    steps.join("/")
}

/// Whether an element has this name, in any namespace.
pub fn is(tag: &BytesStart<'_>, name: &str) -> bool {
    tag.local_name().into_inner() == name
}

pub fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|attribute| attribute.key.local_name().into_inner() == name)?;
    Some(quick_xml::escape::unescape(&found.value).ok()?.into())
}

/// Sets an attribute, or with `None` removes it.
pub fn set_attribute(tag: &mut BytesStart<'_>, name: &str, value: Option<&str>) {
    let whole = tag.to_owned();
    let others = whole.attributes().flatten().filter(|attribute| attribute.key.into_inner() != name);
    tag.clear_attributes().extend_attributes(others).extend_attributes(value.map(|value| (name, value)));
}
