//! A column's different values, and what they tell of its spelling.

use std::collections::{BTreeSet, HashSet};

use super::dialect::Notation;
use super::spelling::Spelling;
use super::{Catalogue, CategoryColumn, Columns, bad};
use crate::Result;
use crate::taxonomy::SEPARATOR;
use crate::taxonomy::import::separators::{self, split};
use crate::text::folded;

const LIST_SEPARATORS: [&str; 4] = ["|", ";", ",", "\n"];
/// Far more than it takes to tell a spelling, and a bound on the memory.
const MAX_VALUES: usize = 2000;
const MAX_VALUE_BYTES: usize = 4000;

pub struct Sample<'a> {
    notation: &'static Notation,
    given: &'a Columns,
    /// The parts of products that have a category.
    pub values: BTreeSet<Vec<String>>,
    /// Whether cells hold JSON lists.
    pub has_json_lists: bool,
}

impl Catalogue {
    pub(super) fn sample(&self, column: &CategoryColumn) -> Result<Sample<'_>> {
        let mut sample =
            Sample { notation: column.notation, given: &self.given, values: BTreeSet::new(), has_json_lists: false };
        let Some(&first) = column.columns.first() else { return Ok(sample) };
        for row in self.body()? {
            let row = row?;
            let (parts, cell) = (column.parts(&row), row.text(first).unwrap_or_default());
            sample.has_json_lists |= cell == "[]" || cell.starts_with("[\"");
            let is_fit = !parts.is_empty() && parts.iter().map(String::len).sum::<usize>() <= MAX_VALUE_BYTES;
            if is_fit && !sample.values.contains(&parts) && self.grouping.leads(&row) {
                sample.values.insert(parts);
            }
            if sample.values.len() == MAX_VALUES {
                break;
            }
        }
        Ok(sample)
    }
}

impl Sample<'_> {
    /// Every spelling that the values allow, the plainest first.
    pub fn spellings(&self) -> Vec<Spelling> {
        let plainest = self.spelling(">", None, self.notation.path.is_none());
        if self.notation.path.is_some() {
            return vec![plainest];
        }
        let occurs = |separator: &&str| self.values.iter().flatten().any(|part| part.contains(separator));
        let paths: Vec<_> = [">"].into_iter().chain(separators::all().filter(|it| *it != ">").filter(occurs)).collect();
        let lists: Vec<_> = [None].into_iter().chain(LIST_SEPARATORS.into_iter().filter(occurs).map(Some)).collect();
        let has_parts = self.values.iter().any(|parts| parts.len() > 1);
        let mut spellings = Vec::new();
        for are_levels in [true].into_iter().chain(has_parts.then_some(false)) {
            for &list in &lists {
                let others = paths.iter().filter(|&&path| Some(path) != list);
                spellings.extend(others.map(|path| self.spelling(path, list, are_levels)));
            }
        }
        spellings
    }

    /// The spelling, from the values alone. Fails if there might be two.
    pub fn tell(&self) -> Result<Spelling> {
        if self.notation.path.is_some() {
            return Ok(self.spelling(">", None, false));
        }
        let are_levels = !self.values.iter().filter(|parts| parts.len() > 1).flatten().any(|part| part.contains('>'));
        let unsplit = self.spelling(">", None, are_levels);
        let texts: Vec<_> = self.values.iter().flat_map(|parts| unsplit.texts(parts)).collect();
        let list = if self.given.list_separator.is_some() { None } else { tell_list(&texts)? };
        let listed = self.spelling(">", list, are_levels);
        let items: Vec<_> = self.values.iter().flat_map(|parts| listed.items(parts)).collect();
        match separators::tell(&Vec::from_iter(items.iter().map(String::as_str))) {
            Err(separator) if self.given.path_separator.is_none() => Err(bad(format!(
                "many categories hold \"{separator}\", which may or may not part levels; pass --path-separator \
                 \"{separator}\" if it does, and --path-separator \">\" if not"
            ))),
            path => Ok(self.spelling(path.unwrap_or(">"), list, are_levels)),
        }
    }

    /// With these separators, unless the user or the notation has others.
    fn spelling(&self, path: &str, list: Option<&str>, parts_are_levels: bool) -> Spelling {
        let has = |text: String| self.values.iter().flatten().any(|part| part.contains(&text));
        let path = self.given.path_separator.as_deref().or(self.notation.path).unwrap_or(path).trim();
        let list = self.given.list_separator.as_deref().or(self.notation.list).or(list).filter(|&list| list != "none");
        let spelling = Spelling {
            notation: self.notation,
            path: match path {
                ">" => SEPARATOR.into(),
                _ if self.notation.path.is_none() && has(format!(" {path} ")) => format!(" {path} "),
                _ => path.into(),
            },
            list: list.map(String::from),
            has_backslashes: self.notation.path.is_none()
                && list.into_iter().chain([path]).any(|it| has(format!("\\{it}"))),
            parts_are_levels,
            root: None,
        };
        Spelling { root: self.root(&spelling), ..spelling }
    }

    fn root(&self, spelling: &Spelling) -> Option<String> {
        let Notation { roots, needs_root, .. } = *self.notation;
        let usual = roots.first()?;
        // What follows a comma and a space may be the rest of a name.
        let items = self.values.iter().flat_map(|parts| spelling.items(parts)).filter(|item| !item.starts_with(' '));
        let paths = items.map(|item| spelling.names(&item)).filter(|names| names.len() > 1);
        let firsts: BTreeSet<_> = paths.map(|mut names| names.swap_remove(0)).collect();
        match firsts.iter().find(|first| roots.iter().any(|root| folded(root) == folded(first))) {
            Some(root) => Some(root.clone()),
            None if needs_root && firsts.len() < 2 => Some(firsts.into_iter().next().unwrap_or(usual.to_string())),
            None => None,
        }
    }
}

/// What stands between the categories of a cell, if anything does. Names hold commas too, so it counts only if what
/// follows it starts as other paths do.
fn tell_list(texts: &[String]) -> Result<Option<&'static str>> {
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    for list in LIST_SEPARATORS {
        let cells: Vec<_> = texts.iter().map(|text| split(text, list)).collect();
        let path = separators::tell(&Vec::from_iter(cells.iter().flatten().map(String::as_str))).unwrap_or(">");
        let top = |path_text: &str| folded(&split(path_text, path)[0]);
        let lists: Vec<Vec<_>> =
            cells.iter().filter(|cell| cell.len() > 1).map(|cell| cell.iter().map(|it| top(it)).collect()).collect();
        // A top-level name is known if a cell starts with it, or if it stands both first and later in lists.
        let mut known: HashSet<_> = texts.iter().map(|text| top(text)).collect();
        let firsts: HashSet<_> = lists.iter().map(|tops| &tops[0]).collect();
        known.extend(lists.iter().flat_map(|tops| &tops[1..]).filter(|top| firsts.contains(top)).cloned());

        let count = |holds: &dyn Fn(&[String]) -> bool| lists.iter().filter(|tops| holds(tops)).count();
        let wholly_known = count(&|tops| tops.iter().all(|top| known.contains(top)));
        let partly_known = count(&|tops| tops[1..].iter().any(|top| known.contains(top)));
        let repeats_top = count(&|tops| tops[1..].contains(&tops[0]));
        let has_two_paths = |cell: &Vec<String>| cell.iter().filter(|item| item.contains(path)).count() > 1;
        let is_escaped = texts.iter().any(|text| text.contains(&format!("\\{list}")));
        let is_flat = !texts.iter().any(|text| text.contains(path));
        let is_plain = is_escaped || (list != "," && cells.iter().any(has_two_paths));
        if is_plain || (2 * wholly_known >= lists.len() && (wholly_known > 1 || repeats_top > 0)) {
            return Ok(Some(list));
        }
        let may_part_levels = separators::all().any(|separator| separator == list);
        let are_most = is_flat && !may_part_levels && lists.len() > 1 && 2 * lists.len() > texts.len();
        if are_most || (partly_known > 0 && 4 * partly_known >= lists.len()) {
            return Err(bad(format!(
                "its categories hold {list:?}, which may or may not part those of one product; pass --list-separator \
                 {list:?} if it does, and --list-separator none if not"
            )));
        }
    }
    Ok(None)
}
