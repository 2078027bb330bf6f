//! What the columns of a table, or the keys of flat JSON, say about a tree.

use super::parents::{self, Entry};
use super::{Category, Taxonomy, bad, path_list};
use crate::Result;
use crate::error::Unit;
use crate::text::{is_among, key};

// The usual names as `key`s, the likeliest first.
pub const IDS: &str = "id categoryid catid termid nodeid taxonomyid entityid gid code categorycode key";
pub const NAMES: &str = "name categoryname catname nodename title label displayname text category kategorie";
pub const PARENTS: &str =
    "parentid parentcategoryid categoryparentid parentcode parentkey parent parentcategory parentname";
pub const PATHS: &str = "path fullpath categorypath fullname breadcrumb breadcrumbs categories productcategory";
const LEVELS: &str =
    "department division segment section family aisle class brick group category maincategory topcategory";
const NUMBERED_LEVELS: &str = "level l lvl tier cat category categorylevel subcategory ebene";

/// Which columns hold what.
pub struct Layout {
    pub id: Option<usize>,
    pub parent: Option<usize>,
    /// One column of names or of whole paths, or one for each level. Each may have a column of ids.
    pub levels: Vec<(usize, Option<usize>)>,
}

impl Layout {
    /// `None` unless this is a header.
    pub fn of<'a>(header: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let keys: Vec<_> = header.into_iter().map(key).collect();
        let find = |names: &str| names.split(' ').find_map(|name| keys.iter().position(|key| key == name));
        let (mut id, mut parent) = (find(IDS), find(PARENTS));
        let level = |(column, key): (usize, &String)| {
            let base = key.trim_end_matches("name").trim_end_matches("title");
            Some((level_order(base)?, (column, find(&format!("{base}id {base}code")))))
        };
        let mut levels: Vec<_> = keys.iter().enumerate().filter_map(level).collect();
        levels.sort();
        let mut levels: Vec<_> = levels.into_iter().map(|(_, columns)| columns).collect();
        if levels.len() < 2 || parent.is_some() {
            let (name, path) = (find(NAMES), find(PATHS));
            parent = parent.filter(|_| name.is_some());
            levels = vec![(if parent.is_some() { name } else { path.or(name) }?, None)];
        } else if levels.iter().any(|(_, own)| own.is_some() && *own != id) {
            id = id.filter(|_| levels.iter().all(|(_, own)| *own != id));
        } else {
            // With no other level's id beside it, "category id" is that of the whole row.
            levels.iter_mut().for_each(|(_, own)| *own = None);
        }
        Some(Self { id, parent, levels })
    }

    /// How many columns it knows.
    pub fn columns(&self) -> usize {
        self.levels.len() + self.id.iter().chain(&self.parent).count()
    }

    /// From rows of trimmed cells, each with its number. Errors call a row a `unit`.
    pub fn build(&self, rows: &[(usize, Vec<String>)], unit: Unit) -> Result<Taxonomy> {
        fn cell(cells: &[String], column: Option<usize>) -> &str {
            column.and_then(|column| cells.get(column)).map_or("", String::as_str)
        }
        let first = self.levels.first().map(|&(column, _)| column);
        if self.parent.is_some() {
            let entry = |(number, cells): &(usize, Vec<String>)| {
                let [id, name, parent] = [self.id, first, self.parent].map(|column| cell(cells, column).to_owned());
                Entry { category: Category { id, name, ..Category::default() }, parent, number: *number }
            };
            return parents::build(rows.iter().map(entry).collect(), unit);
        }
        let (mut paths, mut above) = (Vec::new(), Vec::new());
        for (number, cells) in rows {
            let mut steps: Vec<_> = match self.levels.len() {
                1 => path_list::steps("", cell(cells, first)),
                _ => self.levels.iter().map(|&(name, id)| (cell(cells, id), cell(cells, Some(name)))).collect(),
            };
            let last = steps.iter().rposition(|(_, name)| !name.is_empty());
            let last = last.ok_or_else(|| bad("it names no category").at(unit, *number))?;
            steps.truncate(last + 1);
            // Cells on the left are blank where they are merged, or would only repeat the row above.
            steps.iter_mut().take_while(|(_, name)| name.is_empty()).zip(&above).for_each(|(step, same)| *step = *same);
            above.clone_from(&steps);
            if !cell(cells, self.id).is_empty() {
                steps[last].0 = cell(cells, self.id);
            }
            paths.push((steps, *number));
        }
        path_list::build(paths, unit)
    }
}

/// Sorts the columns of levels from the top down. `None` if this is no such column's name.
fn level_order(key: &str) -> Option<(usize, u32)> {
    let word = key.trim_end_matches(|c: char| c.is_ascii_digit());
    let subs = (word.len() - word.trim_start_matches("sub").len()) / "sub".len();
    match key[word.len()..].parse() {
        Ok(number) => is_among(NUMBERED_LEVELS, word).then_some((subs, number)),
        Err(_) => is_among(LEVELS, word.trim_start_matches("sub")).then_some((subs, 0)),
    }
}
