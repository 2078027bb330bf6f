//! The photo and the categories in a cell, which may hold JSON.

use serde_json::Value;

use super::dialect::Dialect;
use super::product::is_url;
use crate::taxonomy::SEPARATOR;
use crate::taxonomy::import::separators::split;
use crate::text::{is_among, key};

/// HEIC and AVIF cannot be decoded, but they are photos, and get a note that says so.
const PHOTO_EXTENSIONS: &str = "jpg jpeg jfif png webp gif bmp tif tiff heic heif avif";
const PHOTO_SEPARATORS: [&str; 5] = [",", ";", "|", "\n", " "];

/// The items of a JSON list, or else the cell alone. An object stands for its value under the first of `keys`.
fn items(cell: &str, keys: &[&str]) -> Vec<String> {
    fn text(value: &Value, keys: &[&str]) -> String {
        match value {
            Value::String(text) => text.trim().into(),
            Value::Array(names) => Vec::from_iter(names.iter().map(|name| text(name, keys))).join(SEPARATOR),
            Value::Object(_) if let Some(inner) = keys.iter().find_map(|&key| value.get(key)) => text(inner, keys),
            Value::Null => String::new(),
            other => other.to_string(),
        }
    }
    match cell.starts_with(['[', '{']).then(|| serde_json::from_str(cell)) {
        Some(Ok(Value::Array(list))) => list.iter().map(|item| text(item, keys)).collect(),
        Some(Ok(object)) => vec![text(&object, keys)],
        _ => vec![cell.into()],
    }
}

/// The names or paths in a cell of categories.
pub fn category_parts(cell: &str) -> impl Iterator<Item = String> {
    let parts = items(cell, &["path", "fullName", "full_name", "name", "title", "label", "id"]).into_iter();
    parts.map(|part| html_escape::decode_html_entities(&part).into())
}

/// The path or URL of the first photo that a cell lists.
pub fn first_photo(cell: &str, dialect: &Dialect) -> Option<String> {
    let mut photo = items(cell, &["src", "url", "path"]).into_iter().next()?;
    for separator in PHOTO_SEPARATORS {
        if photo.contains(separator) {
            // Paths and URLs may hold these too, so a photo ends only at an extension, or where a URL starts.
            let pieces = split(&photo, separator);
            let ends_here = |&next: &usize| has_extension(&pieces[next - 1], separator) || is_url(pieces[next].trim());
            photo = pieces[..(1..pieces.len()).find(ends_here).unwrap_or(pieces.len())].join(separator).trim().into();
        }
    }
    if dialect.has_entities {
        photo = html_escape::decode_html_entities(&photo).into();
    }
    match dialect.photo_base {
        _ if photo.is_empty() || dialect.no_photo.split_whitespace().any(|word| word == key(&photo)) => None,
        Some(base) if !is_url(&photo) => Some(base.to_owned() + photo.trim_start_matches('/')),
        _ => Some(photo),
    }
}

fn has_extension(photo: &str, separator: &str) -> bool {
    separator != " " && photo.trim_end().rsplit_once('.').is_some_and(|(_, extension)| is_photo_extension(extension))
}

pub fn is_photo_extension(extension: &str) -> bool {
    is_among(PHOTO_EXTENSIONS, &extension.to_lowercase())
}
