//! Finding the lists of objects in a JSON document, without holding it in memory.

use std::io::Read;

use super::source::Text;
use super::{bad, unreadable};
use crate::Result;
use crate::text::{is_among, key};

const USUAL_KEYS: &str = "products items listings data results records rows entries";
const MAX_LISTS: usize = 16;
const MAX_KEY_BYTES: usize = 64;

/// The places where the rows may start: just inside a list, or `None` for one object a line.
pub fn candidates(text: &Text) -> Result<Vec<Option<u64>>> {
    let mut bytes = text.reader()?.into_inner().bytes().zip(1_u64..);
    let mut next = || bytes.next().map(|(byte, place)| byte.map(|byte| (byte, place))).transpose().map_err(unreadable);
    let (mut objects, mut lists, mut last_key) = (0_usize, 0_usize, Vec::new());
    let (mut found, mut opened, mut is_list, mut lines) = (Vec::new(), None, false, 0);
    while let Some((byte, place)) = next()? {
        match byte {
            b'\n' if objects > 0 => lines += 1,
            b'{' => objects += 1,
            b'}' => objects = objects.saturating_sub(1),
            b'[' => lists += 1,
            b']' => lists = lists.saturating_sub(1),
            b'"' => {
                last_key.clear();
                while let Some((byte, _)) = next()?.filter(|&(byte, _)| byte != b'"') {
                    last_key.extend((last_key.len() < MAX_KEY_BYTES).then_some(byte));
                    if byte == b'\\' {
                        next()?;
                    }
                }
            }
            _ => (),
        }
        if byte.is_ascii_whitespace() {
            continue;
        }
        is_list |= byte == b'[' && objects == 0;
        if let Some(start) = opened.take().filter(|_| found.len() < MAX_LISTS) {
            let is_usual = is_list || is_among(USUAL_KEYS, &key(&String::from_utf8_lossy(&last_key)));
            found.extend((byte == b'{' || is_usual && byte == b']').then_some((start, is_usual)));
        }
        opened = (byte == b'[' && lists == 1).then_some(place);
        if objects + lists == 0 {
            break;
        }
    }
    let is_alone = std::iter::from_fn(|| next().ok().flatten()).all(|(byte, _)| byte.is_ascii_whitespace());
    let is_whole = objects + lists == 0;
    if (is_list || !found.is_empty()) && !is_whole {
        return Err(bad("the JSON is cut off, or a bracket or a quote in it is never closed"));
    } else if is_list && !is_alone {
        return Err(bad("more follows its list; keep one list of products in a file, or one product a line"));
    }
    // A single line of JSON Lines may have lists too, of variants or images.
    let has_usual = found.iter().any(|&(_, is_usual)| is_usual);
    found.retain(|&(_, is_usual)| is_alone && is_usual == has_usual);
    let may_be_lines = found.is_empty() || (!has_usual && lines == 0);
    Ok(may_be_lines.then_some(None).into_iter().chain(found.into_iter().map(|(start, _)| Some(start))).collect())
}
