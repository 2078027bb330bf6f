//! Categories that each name their parent, in any order, as in a database's table.

use std::collections::HashMap;

use super::{Category, Taxonomy, bad, whole};
use crate::Result;
use crate::error::Unit;
use crate::text::folded;

pub struct Entry {
    pub category: Category,
    /// An id, or a name that only one category has.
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
    ["", "0", "-1", "null", "none", "root", "\\N"].iter().any(|none| whole(parent).eq_ignore_ascii_case(none))
}

fn parents(entries: &[Entry], unit: Unit) -> Result<Vec<Option<usize>>> {
    let (mut by_id, mut by_name) = (HashMap::new(), HashMap::new());
    for (index, Entry { category: Category { id, name, .. }, number, .. }) in entries.iter().enumerate() {
        if let Some(first) = by_id.insert(id.as_str(), index).filter(|_| !id.is_empty()) {
            return Err(bad(format!("{unit} {} has the id \"{id}\" too; give each its own", entries[first].number))
                .at(unit, *number));
        }
        by_name.entry(folded(name)).and_modify(|only| *only = None).or_insert(Some(index));
    }
    let parent = |(index, Entry { parent, number, .. }): (usize, &Entry)| {
        match (
            by_id.get(parent.as_str()).or_else(|| by_id.get(whole(parent))).filter(|_| !parent.is_empty()),
            by_name.get(&folded(parent)),
        ) {
            // eBay's top-level categories are their own parents.
            (Some(&found), _) => Ok(Some(found).filter(|&found| found != index)),
            (None, Some(&Some(found))) if found != index && parent.parse::<i64>().is_err() => Ok(Some(found)),
            _ if is_none(parent) => Ok(None),
            (None, Some(None)) => {
                Err(bad(format!("several categories are named \"{parent}\"; use ids")).at(unit, *number))
            }
            _ => Err(bad(format!("its parent \"{parent}\" is not in the file")).at(unit, *number)),
        }
    };
    entries.iter().enumerate().map(parent).collect()
}
