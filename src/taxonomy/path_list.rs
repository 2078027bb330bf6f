//! Text with one `A > B > C` path a line, in any order, as Google and Shopify publish their trees.

use std::collections::HashMap;

use super::{Category, Taxonomy, bad, too_deep};
use crate::Result;
use crate::error::Unit;
use crate::text::folded;

/// Lines may repeat, so there can be more of them than categories.
const MAX_LINES: usize = 10 * Taxonomy::MAX_CATEGORIES;

/// A category, before the tree is put in depth-first order.
#[derive(Default)]
struct Draft<'a> {
    name: &'a str,
    id: &'a str,
    /// The line that first mentions it.
    line: usize,
    has_own_line: bool,
    children: Vec<usize>,
}

/// A category along a path: its id, which may be empty, and its name.
pub type Step<'a> = (&'a str, &'a str);

pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().flat_map(|line| line.split('\r'))
}

pub fn read(text: &str) -> Result<Taxonomy> {
    check_indents(lines(text))?;
    read_lines(lines(text).map(str::trim).zip(1..), Unit::Line)
}

/// Fails if spaces in front of names are all that gives their levels.
pub fn check_indents<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> Result<()> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let indents = lines.clone().filter(|line| !line.trim().is_empty()).map(indent);
    if indents.clone().max() > indents.min().map(|least| least + 1) && !lines.clone().any(|line| line.contains('>')) {
        return Err(bad("levels that are indented with spaces are not read; use tabs, or \"A > B > C\" paths"));
    }
    Ok(())
}

/// From trimmed lines with their numbers. Errors call each a `unit`.
pub fn read_lines<'a>(lines: impl Iterator<Item = (&'a str, usize)>, unit: Unit) -> Result<Taxonomy> {
    let lines = lines.filter(|(line, _)| !line.is_empty());
    let lines: Vec<_> = lines.take(MAX_LINES + 1).collect();
    if lines.len() > MAX_LINES {
        return Err(bad(format!("there are more than {MAX_LINES} {unit}s")));
    }
    let (comments, paths): (Vec<_>, Vec<_>) = lines.into_iter().partition(|(line, _)| is_comment(line));
    // "0 - 3 months" is a name, unless most lines start that way.
    let has_ids = paths.iter().filter(|(line, _)| split_id(line).is_some()).count() * 2 > paths.len();

    let entry = |(text, line)| match split_id(text) {
        Some((id, path)) if has_ids => Ok((id, path, line)),
        None if has_ids => Err(bad("it has no id, though others do").at(unit, line)),
        _ => Ok(("", text, line)),
    };
    let version = comments.first().and_then(|(comment, _)| version_in(comment));
    let is_googles = comments.first().is_some_and(|(comment, _)| comment.contains("Google_Product_Taxonomy"));
    let entries = paths.into_iter().map(entry).collect::<Result<Vec<_>>>()?;
    let taxonomy = build(entries.into_iter().map(|(id, path, line)| (steps(id, path), line)), unit)?;
    Ok(Taxonomy { name: is_googles.then(|| Taxonomy::GOOGLE.into()), version, ..taxonomy })
}

/// The steps of a path whose last category has this `id`, cut off just past the limit.
pub fn steps<'a>(id: &'a str, path: &'a str) -> Vec<Step<'a>> {
    let mut steps: Vec<_> = path.splitn(Taxonomy::MAX_DEPTH + 1, '>').map(|name| ("", name)).collect();
    steps.last_mut().expect("any text has a first part").0 = id;
    steps
}

/// From paths, each with the number of the `unit` that it stands on.
pub fn build<'a>(paths: impl IntoIterator<Item = (Vec<Step<'a>>, usize)>, unit: Unit) -> Result<Taxonomy> {
    let mut drafts = vec![Draft::default()];
    let mut by_parent_and_name = HashMap::new();
    for (steps, line) in paths {
        let mut parent = 0;
        let mut names = steps.into_iter().zip(1..).peekable();
        while let Some(((id, name), depth)) = names.next() {
            if depth > Taxonomy::MAX_DEPTH {
                return Err(too_deep().at(unit, line));
            }
            let last = names.peek().is_none();
            let fresh = drafts.len();
            let mut node = *by_parent_and_name.entry((parent, folded(name))).or_insert(fresh);
            // The same path under a second id is a category of its own.
            if node == fresh || (last && drafts[node].has_own_line && drafts[node].id != id) {
                node = fresh;
                drafts.push(Draft { name, line, ..Draft::default() });
                drafts[parent].children.push(node);
            }
            drafts[node].has_own_line |= last;
            if drafts[node].id.is_empty() {
                drafts[node].id = id;
            }
            parent = node;
        }
        if drafts.len() > Taxonomy::MAX_CATEGORIES + 1 {
            break; // Enough for `push` to refuse.
        }
    }

    let mut taxonomy = Taxonomy::default();
    push_children(&mut taxonomy, &drafts, 0, None, unit)?;
    Ok(taxonomy)
}

fn push_children(
    taxonomy: &mut Taxonomy,
    drafts: &[Draft],
    draft: usize,
    parent: Option<usize>,
    unit: Unit,
) -> Result<()> {
    for &child in &drafts[draft].children {
        let Draft { name, id, line, has_own_line, .. } = drafts[child];
        let category =
            Category { id: id.into(), name: name.into(), selectable: has_own_line, parent, ..Category::default() };
        let index = taxonomy.push(category).map_err(|error| error.at(unit, line))?;
        push_children(taxonomy, drafts, child, Some(index), unit)?;
    }
    Ok(())
}

/// `#1 Sellers` is a name.
pub fn is_comment(line: &str) -> bool {
    line.strip_prefix('#').is_some_and(|rest| !rest.starts_with(|first: char| first.is_ascii_digit()))
}

/// Google writes `12 - path`, and Shopify `gid://… : path`.
pub fn split_id(line: &str) -> Option<(&str, &str)> {
    let google = line.split_once(" - ").filter(|(id, _)| id.trim_end().bytes().all(|byte| byte.is_ascii_digit()));
    let shopify = line.split_once(" : ").filter(|(id, _)| id.starts_with("gid://"));
    google.or(shopify).map(|(id, path)| (id.trim_end(), path))
}

/// Both publishers end their first comment with a dated version.
fn version_in(comment: &str) -> Option<String> {
    let (_, version) = comment.rsplit_once(": ")?;
    version.starts_with(|first: char| first.is_ascii_digit()).then(|| version.to_owned())
}
