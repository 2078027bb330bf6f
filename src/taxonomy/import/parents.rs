//! Categories that each name their parent, in any order, as in a database's table.

use std::collections::HashMap;

use crate::Result;
use crate::error::Unit;
use crate::taxonomy::{Category, Taxonomy, bad, whole};
use crate::text::{folded, is_among, key};

/// What PrestaShop and Magento call the root that their exports leave out, as `key`s.
const ROOTS: &str = "home accueil inicio início startseite defaultcategory";
const ROOT_IDS: [&str; 2] = ["1", "2"];
const PATH_SEPARATORS: [char; 2] = ['/', '>'];

pub struct Entry {
    pub category: Category,
    /// What its children call it, which is usually its id.
    pub reference: String,
    /// A reference, a path, or a name that only one category has.
    pub parent: String,
    /// Where it stands, for errors.
    pub number: usize,
}

pub fn build(mut entries: Vec<Entry>, unit: Unit) -> Result<Taxonomy> {
    let root = entries.len();
    let mut children = vec![Vec::new(); root + 1];
    for (index, parent) in parents(&entries, unit)?.into_iter().enumerate() {
        children[parent.unwrap_or(root)].push(index);
    }
    let (mut taxonomy, mut reached) = (Taxonomy::default(), vec![false; root]);
    let mut waiting: Vec<_> = children[root].iter().rev().map(|&index| (index, None)).collect();
    while let Some((index, parent)) = waiting.pop() {
        let category = Category { parent, ..std::mem::take(&mut entries[index].category) };
        let pushed = taxonomy.push(category).map_err(|error| error.at(unit, entries[index].number))?;
        reached[index] = true;
        waiting.extend(children[index].iter().rev().map(|&child| (child, Some(pushed))));
    }
    match entries.iter().zip(reached).find(|(_, reached)| !reached) {
        Some((Entry { category, number, .. }, _)) => {
            Err(bad(format!("the parents of \"{}\" go round in a cycle", category.name)).at(unit, *number))
        }
        None => Ok(taxonomy),
    }
}

/// Whether a parent's id is one of the ways to say that there is none.
pub fn is_none(parent: &str) -> bool {
    ["", "0", "-1", "null", "none", "false", "root", "\\N"].iter().any(|none| whole(parent).eq_ignore_ascii_case(none))
}

fn parents(entries: &[Entry], unit: Unit) -> Result<Vec<Option<usize>>> {
    let (mut by_reference, mut by_name, mut by_path) = (HashMap::new(), HashMap::new(), HashMap::new());
    let has_paths = entries.iter().any(|entry| entry.parent.contains(PATH_SEPARATORS));
    for (index, Entry { category, reference, parent, number }) in entries.iter().enumerate() {
        if let Some(first) = by_reference.insert(reference.as_str(), index).filter(|_| !reference.is_empty()) {
            let cause = format!("{unit} {} has the id \"{reference}\" too; give each its own", entries[first].number);
            return Err(bad(cause).at(unit, *number));
        }
        by_name.entry(folded(&category.name)).and_modify(|only| *only = None).or_insert(Some(index));
        if has_paths {
            by_path.insert([steps(parent), steps(&category.name)].concat(), index);
        }
    }
    let has_top = entries.iter().any(|entry| is_none(&entry.parent));
    let is_root = |parent: &str| is_among(ROOTS, &key(parent)) || (!has_top && ROOT_IDS.contains(&whole(parent)));
    let parent = |(index, Entry { parent, number, .. }): (usize, &Entry)| {
        let referred = by_reference.get(parent.as_str()).or_else(|| by_reference.get(whole(parent)));
        match (referred.filter(|_| !parent.is_empty()), by_name.get(&folded(parent))) {
            // eBay's top-level categories are their own parents.
            (Some(&found), _) => Ok(Some(found).filter(|&found| found != index)),
            (None, Some(&Some(found))) if found != index && parent.parse::<i64>().is_err() => Ok(Some(found)),
            _ if is_none(parent) => Ok(None),
            _ if let Some(&found) = by_path.get(&steps(parent)) => Ok(Some(found)),
            (None, Some(None)) => {
                Err(bad(format!("several categories are named \"{parent}\"; use ids")).at(unit, *number))
            }
            _ if is_root(parent) => Ok(None),
            _ => Err(bad(format!("its parent \"{parent}\" is not in the file")).at(unit, *number)),
        }
    };
    entries.iter().enumerate().map(parent).collect()
}

/// A path in a form in which its spellings are equal, whether or not a slash in a name is escaped.
fn steps(path: &str) -> Vec<String> {
    path.split(PATH_SEPARATORS).map(|name| folded(name.trim_end_matches('\\'))).filter(|it| !it.is_empty()).collect()
}
