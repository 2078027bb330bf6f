//! Text as people save and type it.

use std::borrow::Cow;

/// Reads UTF-8, or the UTF-16 that a byte order mark announces. Fails with the line that is neither.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let unreadable = |line: &str| line.contains('\0') || (malformed && line.contains(char::REPLACEMENT_CHARACTER));
    match text.lines().position(unreadable) {
        Some(index) => Err(format!("line {} is not UTF-8 text; save the file as UTF-8", index + 1)),
        None => Ok(text),
    }
}

/// Trims, and turns each run of white space into one space.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A title as the encoders get it, or `None` if it is blank. They read only its start, so the rest is cut early.
pub fn title(text: &str) -> Option<String> {
    const MAX_CHARACTERS: usize = 1000;
    let start: String = text.trim_start().chars().take(MAX_CHARACTERS).collect();
    Some(single_spaced(&start)).filter(|title| !title.is_empty())
}
