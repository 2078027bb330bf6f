//! Text as people save and type it.

use icu_normalizer::DecomposingNormalizerBorrowed;
use std::borrow::Cow;

/// Reads UTF-8, the UTF-16 that a byte order mark announces, or with `formats` an older encoding. Fails with the line
/// that is none of those.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    #[cfg(feature = "formats")]
    let encoding = encoding_of(bytes).map_err(|cause| cause.to_string())?;
    #[cfg(not(feature = "formats"))]
    let encoding = encoding_rs::UTF_8;
    let (text, _, malformed) = encoding.decode(bytes);
    let unreadable = |line: &str| line.contains('\0') || (malformed && line.contains(char::REPLACEMENT_CHARACTER));
    match text.lines().position(unreadable) {
        Some(index) => Err(format!("line {} is not UTF-8 text; save the file as UTF-8", index + 1)),
        None => Ok(text),
    }
}

/// The encoding of text that has no byte order mark.
#[cfg(feature = "formats")]
pub fn encoding_of(mut reader: impl std::io::Read) -> std::io::Result<&'static encoding_rs::Encoding> {
    let (mut detector, mut buffer) = (chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny), [0; 8192]);
    loop {
        let count = reader.read(&mut buffer)?;
        detector.feed(&buffer[..count], count == 0);
        if count == 0 {
            return Ok(detector.guess(None, chardetng::Utf8Detection::Allow));
        }
    }
}

/// Whether a file starts as XLSX or XLS does.
pub fn is_workbook(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"\xd0\xcf\x11\xe0")
}

/// Whether a file starts as gzip does.
pub fn is_gzip(start: &[u8]) -> bool {
    start.starts_with(b"\x1f\x8b")
}

/// What a gzip file holds, unless that is more than `limit` bytes.
#[cfg(feature = "formats")]
pub fn gunzip(file: &[u8], limit: usize) -> Result<Vec<u8>, String> {
    use std::io::Read;

    let mut bytes = Vec::new();
    match flate2::read::MultiGzDecoder::new(file).take(limit as u64 + 1).read_to_end(&mut bytes) {
        Ok(size) if size > limit => Err(format!("unpacked, it is larger than the limit of {} MiB", limit >> 20)),
        Ok(_) => Ok(bytes),
        Err(cause) => Err(format!("it cannot be unpacked ({cause}); download it again")),
    }
}

/// A column's or a key's name without case or punctuation, so that `Parent ID` is `parent_id`.
pub fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a [`key`] is one of `names`, which spaces separate.
pub fn is_among(names: &str, key: &str) -> bool {
    names.split(' ').any(|name| name == key)
}

/// Whether a [`key`] has one of `words` in it, which spaces separate.
pub fn holds_any(key: &str, words: &str) -> bool {
    words.split(' ').any(|word| key.contains(word))
}

/// A count with its noun.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Names in quotes, as many and as much of each as a message can hold.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names = names.into_iter().map(str::trim).filter(|name| !name.is_empty()).take(60);
    names.map(|name| format!("\"{name:.60}\"")).collect::<Vec<_>>().join(", ")
}

/// Trims, and turns each run of white space into one space.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A name in a form in which its spellings are equal: in any case and spacing, and with its accents
/// apart or not. macOS keeps them apart in folders' names.
pub fn folded(name: &str) -> String {
    DecomposingNormalizerBorrowed::new_nfd().normalize(&single_spaced(name).to_lowercase()).into_owned()
}

/// A title as the encoders get it, or `None` if it is blank. They read only its start, so the rest is cut early.
pub fn title(text: &str) -> Option<String> {
    const MAX_CHARACTERS: usize = 1000;
    let start: String = text.trim_start().chars().take(MAX_CHARACTERS).collect();
    Some(single_spaced(&start)).filter(|title| !title.is_empty())
}
