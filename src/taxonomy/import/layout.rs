//! What the columns of a table, or the keys of flat JSON, say about a tree.

use std::collections::HashSet;

use super::grid::{Grid, Record};
use super::levels::{self, Heading, Level};
use super::parents::{self, Entry};
use super::{Import, lists, separators, unused};
use crate::Result;
use crate::taxonomy::fields::{IDS, NAMES, PATHS};
use crate::taxonomy::{Category, Taxonomy, bad, path_list};
use crate::text::{folded, key};

pub const PARENTS: &str =
    "parentid parentcategoryid categoryparentid parentcode parentkey parent parentcategory parentname";
const OTHER_PATHS: &str = "nodepath browsepath taxonomypath pathname completename hierarchy";
/// What a parent may be named by, besides an id or a name.
const REFERENCES: &str = "key code slug handle urlkey externalid";

/// The columns that a header offers. Which of them are read also depends on what they hold.
#[derive(Default)]
pub struct Layout {
    pub id: Option<usize>,
    pub name: Option<usize>,
    pub path: Option<usize>,
    pub parent: Option<usize>,
    /// None, or at least two.
    pub levels: Vec<Level>,
}

/// A tree, and the columns that it was read from.
type Built = (Taxonomy, Vec<usize>);

impl Layout {
    /// `None` unless this is a header.
    pub fn of<'a>(header: impl IntoIterator<Item = &'a str> + Clone) -> Option<Self> {
        let keys: Vec<_> = header.clone().into_iter().map(key).collect();
        let (mut id, path) = (find(&keys, IDS), find(&keys, PATHS).or_else(|| find(&keys, OTHER_PATHS)));
        let name = find(&keys, NAMES).or_else(|| translated_name(header.clone()));
        let mut levels = Some(levels::of(header)).filter(|levels| levels.len() > 1).unwrap_or_default();
        let other_parent = keys.iter().position(|key| key.starts_with("parent") || key.ends_with("parent"));
        let parent = find(&keys, PARENTS).or(other_parent.filter(|_| levels.is_empty() && path.is_none()));
        let parent = parent.filter(|_| name.is_some());
        if parent.is_some() {
            levels.clear();
        } else if levels.iter().any(|level| level.id.is_some() && level.id != id) {
            id = id.filter(|_| levels.iter().all(|level| level.id != id));
        } else {
            // With no other level's id beside it, "category id" is that of the whole row.
            levels.iter_mut().for_each(|level| level.id = None);
        }
        (name.or(path).is_some() || !levels.is_empty()).then_some(Self { id, name, path, parent, levels })
    }

    /// How many columns it knows.
    pub fn columns(&self) -> usize {
        self.levels.len().max(1) + self.id.iter().chain(&self.parent).count()
    }

    pub fn read(&self, grid: &Grid) -> Result<Import> {
        let levels = self.levels_in(grid);
        let filled = |column: &usize| grid.column(*column).any(|cell| !cell.is_empty());
        let (taxonomy, mut used) = match (self.name, self.parent, self.path.filter(filled)) {
            (Some(name), Some(parent), _) => self.by_parents(grid, name, parent)?,
            _ if levels.len() > 1 => self.by_levels(grid, &levels)?,
            (Some(name), _, Some(path)) => self.by_name_and_path(grid, name, path)?,
            (name, _, path) => {
                let column = path.or(name).or(levels.first().map(|level| level.column));
                self.by_paths(grid, column.ok_or_else(|| bad("it names no category"))?)?
            }
        };
        used.extend(self.id);
        let left_out = unused::check(grid, self, &used, &taxonomy)?;
        Ok(Import { taxonomy, left_out })
    }

    /// The levels whose cells bear their heading out.
    fn levels_in(&self, grid: &Grid) -> Vec<Level> {
        let holds_paths = |level: &Level| grid.mostly(|record| record.cell(level.column).contains('>'));
        if let Some(paths) = self.levels.iter().find(|level| holds_paths(level)).filter(|_| !grid.header.is_empty()) {
            return vec![*paths];
        }
        let columns: Vec<_> = self.levels.iter().map(|level| level.column).collect();
        // A type such as "physical" only describes its row.
        let is_level = |level: &Level| {
            level.heading != Heading::Type
                || grid.combinations(&columns) > grid.combinations(&columns[..columns.len() - 1])
                || 3 * grid.distinct(level.column).len() > 2 * grid.records.len()
        };
        self.levels.iter().copied().filter(is_level).collect()
    }

    fn by_parents(&self, grid: &Grid, name: usize, parent: usize) -> Result<Built> {
        let keys: Vec<_> = grid.header.iter().map(|name| key(name)).collect();
        // "Parent key" refers to "Key", whatever else looks like an id.
        let namesake = find(&keys, keys[parent].trim_start_matches("parent")).filter(|&at| at != name && at != parent);
        let others = REFERENCES.split(' ').filter_map(|reference| find(&keys, reference));
        let found = |&column: &usize| grid.distinct(column).intersection(&grid.distinct(parent)).count();
        let referred = namesake.into_iter().chain(self.id).chain(others).rev().max_by_key(found);
        let referred = referred.filter(|column| found(column) > 0).or(self.id);
        let id = self.id.filter(|&id| grid.distinct(id).len() == grid.records.len()).or(referred);
        let entry = |record| entry(record, id, name, record.cell(referred), record.cell(parent));
        let taxonomy = parents::build(grid.records.iter().map(entry).collect(), grid.unit)?;
        Ok((taxonomy, [name, parent].into_iter().chain(referred).collect()))
    }

    fn by_levels(&self, grid: &Grid, levels: &[Level]) -> Result<Built> {
        let (mut paths, mut above) = (Vec::new(), Vec::new());
        for record in &grid.records {
            let mut steps: Vec<_> = levels.iter().map(|it| (record.cell(it.id), record.cell(it.column))).collect();
            let last = steps.iter().rposition(|(_, name)| !name.is_empty());
            let last = last.ok_or_else(|| bad("it names no category").at(grid.unit, record.number))?;
            steps.truncate(last + 1);
            // Cells on the left are blank where they are merged, or would only repeat the row above.
            steps.iter_mut().take_while(|(_, name)| name.is_empty()).zip(&above).for_each(|(step, same)| *step = *same);
            above.clone_from(&steps);
            if !record.cell(self.id).is_empty() {
                steps[last].0 = record.cell(self.id);
            }
            paths.push((steps, record.number));
        }
        let used = levels.iter().flat_map(|level| level.id.into_iter().chain([level.column]));
        Ok((path_list::build(paths, grid.unit)?, used.collect()))
    }

    /// Beside a name, a path may be the category's own, its parent's, or one of ids or slugs.
    fn by_name_and_path(&self, grid: &Grid, name: usize, path: usize) -> Result<Built> {
        let holding = |separator| grid.column(path).filter(|cell| cell.contains(separator)).count();
        let separator = separators::all().find(|&separator| holding(separator) > 0).unwrap_or("/");
        let steps = |record: &Record| separators::names(record.cell(path), separator);
        let names: HashSet<_> = grid.column(name).map(folded).collect();
        let ends_in_own_name = |record: &Record| folded(record.cell(path)).ends_with(&folded(record.cell(name)));
        let ends_in_other_name = |record: &Record| {
            !ends_in_own_name(record) && steps(record).last().is_none_or(|last| names.contains(&folded(last)))
        };
        let repeats = !grid.mostly(ends_in_own_name) && grid.distinct(path).len() < grid.records.len();
        if grid.mostly(ends_in_other_name) || repeats {
            return self.by_parents(grid, name, path);
        }
        let listed: HashSet<_> = grid.records.iter().map(steps).collect();
        let top = listed.iter().map(Vec::len).min().unwrap_or(0);
        let lacks_parents = listed.iter().any(|steps| steps.len() > top && !listed.contains(&steps[..steps.len() - 1]));
        // A URL such as `/shop/shoes` is no path of names.
        let has_names = grid.mostly(|record| record.cell(path).ends_with(record.cell(name)));
        let is_all_leaves = has_names && top > 1 && listed.iter().all(|steps| steps.len() == top);
        if separator.contains('>') || lacks_parents || is_all_leaves {
            return self.by_paths(grid, path);
        }
        let entry = |record| {
            let steps = steps(record);
            let parent = if steps.len() > top { &steps[..steps.len() - 1] } else { &[] };
            entry(record, self.id, name, &steps.join(separator), &parent.join(separator))
        };
        Ok((parents::build(grid.records.iter().map(entry).collect(), grid.unit)?, vec![name, path]))
    }

    fn by_paths(&self, grid: &Grid, column: usize) -> Result<Built> {
        if let Some(blank) = grid.records.iter().find(|record| record.cell(column).is_empty()) {
            return Err(bad("it names no category").at(grid.unit, blank.number));
        }
        let paths = lists::with_arrows(&Vec::from_iter(grid.column(column)))?;
        let records = grid.records.iter().zip(&paths);
        let paths = records.map(|(record, path)| (path_list::steps(record.cell(self.id), path), record.number));
        Ok((path_list::build(paths, grid.unit)?, vec![column]))
    }
}

fn entry(record: &Record, id: Option<usize>, name: usize, reference: &str, parent: &str) -> Entry {
    let details = record.details.as_deref().cloned().unwrap_or_default();
    let category = Category { id: record.cell(id).into(), name: record.cell(name).into(), ..details };
    Entry { category, reference: reference.into(), parent: parent.into(), number: record.number }
}

/// The column with the first of these names.
fn find(keys: &[String], names: &str) -> Option<usize> {
    names.split(' ').find_map(|name| keys.iter().position(|key| !key.is_empty() && key == name))
}

/// Of columns such as `label-de_DE` and `name (en)`, the English one, or else the first.
fn translated_name<'a>(header: impl IntoIterator<Item = &'a str>) -> Option<usize> {
    let is_english = |heading: &str| {
        let words: Vec<_> = heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let [noun, locale @ ..] = &words[..] else { return None };
        let is_locale = (1..=2).contains(&locale.len()) && locale.iter().all(|part| part.len() == 2);
        (is_locale && ["name", "label", "title"].contains(&&*key(noun))).then(|| key(locale[0]) == "en")
    };
    let translated =
        header.into_iter().enumerate().filter_map(|(column, heading)| Some((!is_english(heading)?, column)));
    translated.min().map(|(_, column)| column)
}
