//! What stands between the names of a path, told from all the paths of a file or a column together.

use std::collections::{HashMap, HashSet};

use crate::text::folded;

/// Names seldom hold a `>`, so one path with an arrow settles it.
const ARROWS: [&str; 3] = [">>", "->", ">"];
/// Names often hold these.
const OTHERS: [&str; 6] = ["/", "|", "›", "»", "::", "\\"];

pub fn all() -> impl Iterator<Item = &'static str> {
    ARROWS.into_iter().chain(OTHERS)
}

/// The paths' separator, which is `>` if they have none. Fails with one that may as well be a part of the names.
pub fn tell(paths: &[&str]) -> Result<&'static str, &'static str> {
    let holding = |separator| paths.iter().filter(|path| path.contains(separator)).count();
    if let Some(arrow) = ARROWS.into_iter().find(|&arrow| 2 * holding(arrow) > holding(">")) {
        return Ok(arrow);
    }
    let separator = OTHERS.into_iter().rev().max_by_key(|&separator| holding(separator)).expect("there are some");
    let paths: HashSet<Vec<_>> =
        paths.iter().map(|path| names(path, separator).iter().map(|name| folded(name)).collect()).collect();
    let long: Vec<_> = paths.iter().filter(|names| names.len() > 1).collect();
    if long.len() < 2 || 4 * long.len() < paths.len() {
        return Ok(">");
    }
    let mut tops = HashMap::<_, usize>::new();
    paths.iter().for_each(|names| *tops.entry(names.first()).or_default() += 1);
    let share_a_top = long.iter().filter(|names| tops[&names.first()] > 1).count();
    let have_their_parent = long.iter().all(|names| paths.contains(&names[..names.len() - 1]));
    let are_most = 2 * long.len() > paths.len();
    if have_their_parent || (are_most && 3 * share_a_top >= long.len()) {
        Ok(separator)
    } else if are_most || 2 * share_a_top > long.len() {
        Err(separator)
    } else {
        Ok(">")
    }
}

/// A path's names, trimmed. Slashes may also stand at its ends, as in a URL.
pub fn names(path: &str, separator: &str) -> Vec<String> {
    let names = split(path, separator).into_iter().map(|name| name.trim().to_owned());
    names.filter(|name| separator != "/" || !name.is_empty()).collect()
}

/// Splits text, except where a backslash stands before the separator.
pub fn split(text: &str, separator: &str) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    for part in text.split(separator) {
        match parts.last_mut() {
            Some(last) if last.ends_with('\\') => last.replace_range(last.len() - 1.., &[separator, part].concat()),
            _ => parts.push(part.into()),
        }
    }
    parts
}
