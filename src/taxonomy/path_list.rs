//! Text with one `A > B > C` path a line, in any order, as Google and Shopify publish their trees.

use std::collections::HashMap;

use super::{Category, Taxonomy, bad, too_deep};
use crate::Result;
use crate::text::single_spaced;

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

pub fn read(text: &str) -> Result<Taxonomy> {
    let lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim).zip(1..);
    let (comments, paths): (Vec<_>, Vec<_>) =
        lines.filter(|(line, _)| !line.is_empty()).partition(|(line, _)| is_comment(line));
    // "0 - 3 months" is a name, unless most lines start that way.
    let has_ids = paths.iter().filter(|(line, _)| split_id(line).is_some()).count() * 2 > paths.len();

    let entry = |(text, line)| match split_id(text) {
        Some((id, path)) if has_ids => Ok((id, path, line)),
        None if has_ids => Err(bad(format!("line {line}: it has no id, though other lines do"))),
        _ => Ok(("", text, line)),
    };
    let version = comments.first().and_then(|(comment, _)| version_in(comment));
    Ok(Taxonomy { version, ..build(paths.into_iter().map(entry).collect::<Result<Vec<_>>>()?)? })
}

/// From ids, which may be empty, with their paths and the lines that they stand on.
pub fn build<'a>(entries: impl IntoIterator<Item = (&'a str, &'a str, usize)>) -> Result<Taxonomy> {
    let mut drafts = vec![Draft::default()];
    let mut by_parent_and_name = HashMap::new();
    for (id, path, line) in entries {
        let mut parent = 0;
        let mut names = path.split('>').zip(1..).peekable();
        while let Some((name, depth)) = names.next() {
            if depth > Taxonomy::MAX_DEPTH {
                return Err(too_deep().at(format!("line {line}")));
            }
            let last = names.peek().is_none();
            let fresh = drafts.len();
            let mut node = *by_parent_and_name.entry((parent, single_spaced(name).to_lowercase())).or_insert(fresh);
            // The same path under a second id is a category of its own.
            if node == fresh || (last && drafts[node].has_own_line && drafts[node].id != id) {
                node = fresh;
                drafts.push(Draft { name, line, ..Draft::default() });
                drafts[parent].children.push(node);
            }
            if last {
                (drafts[node].id, drafts[node].has_own_line) = (id, true);
            }
            parent = node;
        }
        if drafts.len() > Taxonomy::MAX_CATEGORIES + 1 {
            break; // Enough for `push` to refuse.
        }
    }

    let mut taxonomy = Taxonomy::default();
    push_children(&mut taxonomy, &drafts, 0, None)?;
    Ok(taxonomy)
}

fn push_children(taxonomy: &mut Taxonomy, drafts: &[Draft], draft: usize, parent: Option<usize>) -> Result<()> {
    for &child in &drafts[draft].children {
        let Draft { name, id, line, has_own_line, .. } = drafts[child];
        let category =
            Category { id: id.into(), name: name.into(), selectable: has_own_line, parent, ..Category::default() };
        let index = taxonomy.push(category).map_err(|error| error.at(format!("line {line}")))?;
        push_children(taxonomy, drafts, child, Some(index))?;
    }
    Ok(())
}

/// `#1 Sellers` is a name.
fn is_comment(line: &str) -> bool {
    line.strip_prefix('#').is_some_and(|rest| !rest.starts_with(|first: char| first.is_ascii_digit()))
}

/// Google writes `12 - path`, and Shopify `gid://… : path`.
fn split_id(line: &str) -> Option<(&str, &str)> {
    let google = line.split_once(" - ").filter(|(id, _)| id.trim_end().bytes().all(|byte| byte.is_ascii_digit()));
    let shopify = line.split_once(" : ").filter(|(id, _)| id.starts_with("gid://"));
    google.or(shopify).map(|(id, path)| (id.trim_end(), path))
}

/// Both publishers end their first comment with a dated version.
fn version_in(comment: &str) -> Option<String> {
    let (_, version) = comment.rsplit_once(": ")?;
    version.starts_with(|first: char| first.is_ascii_digit()).then(|| version.to_owned())
}
