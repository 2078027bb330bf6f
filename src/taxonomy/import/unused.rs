//! Columns that were not read, and whether the tree is the poorer for it.

use std::collections::HashSet;

use super::grid::Grid;
use super::layout::Layout;
use super::levels::{self, Heading};
use super::{parents, separators};
use crate::Result;
use crate::taxonomy::{Taxonomy, bad};
use crate::text::{folded, holds_any, is_among, key};

const PARENT_WORDS: &str = "parent ancestor belongsto übergeordnet eltern oberkategorie padre";
const DEPTHS: &str = "lft level depth categorylevel categorydepth lvl tier ebene";
const PATH_WORDS: &str = "path breadcrumb fullname completename hierarchy";
const CHILD_WORDS: &str = "child subcategories subcats descendant";
/// Parts of the names of levels, in columns that [`levels`] does not know.
const LEVEL_WORDS: &str = "level tier categor catégor kategor group grupp class famil department type sub ebene nive";
/// Parts of the names of columns that say nothing of a tree, even in "Class definition" or "Image path".
pub const PROSE_WORDS: &str = "description definition note comment image icon";
/// Parts of the names of other columns that describe a category, however many rows that takes.
pub const DETAIL_WORDS: &str =
    "example synonym keyword tag attribute propert filter option brand translation link meta product item sku title";

pub const HOW_TO_NEST: &str = "name the columns id, parent_id and name, or path, or level 1, level 2, …";

/// The names of the columns that are not `used`. Fails if one of them holds a part of the tree.
pub fn check(grid: &Grid, layout: &Layout, used: &[usize], taxonomy: &Taxonomy) -> Result<Vec<String>> {
    let reading = Reading { grid, layout, used, taxonomy, depth: taxonomy.depth() };
    let unused: Vec<_> = (0..grid.header.len()).filter(|column| !used.contains(column)).collect();
    if let Some((column, what)) = unused.iter().find_map(|&column| Some((column, reading.loss(column)?))) {
        let name = &grid.header[column];
        return Err(bad(format!("\"{name}\" seems to give {what}, and is not read; {HOW_TO_NEST}, or remove it")));
    }
    if reading.depth == 1 && layout.parent.is_none() && layout.id.is_some_and(|id| are_nested(&grid.distinct(id))) {
        return Err(bad(format!(
            "only its codes say which category lies in which, and they are not read; {HOW_TO_NEST}"
        )));
    }
    Ok(unused.into_iter().map(|column| grid.header[column].clone()).filter(|name| !name.is_empty()).collect())
}

struct Reading<'a> {
    grid: &'a Grid,
    layout: &'a Layout,
    used: &'a [usize],
    taxonomy: &'a Taxonomy,
    depth: usize,
}

impl Reading<'_> {
    /// What a column says that the tree does not.
    fn loss(&self, column: usize) -> Option<&'static str> {
        let (key, is_flat) = (key(&self.grid.header[column]), self.depth == 1);
        let says_something = |cell: &str| !parents::is_none(cell) && cell != "[]";
        if holds_any(&key, PROSE_WORDS) {
            None
        } else if holds_any(&key, PARENT_WORDS) || key == "pid" {
            let parents = self.grid.column(column).map(|cell| Some(cell).filter(|cell| says_something(cell)));
            (is_flat && parents.collect::<HashSet<_>>().len() > 1).then_some("each category's parent")
        } else if is_among(DEPTHS, &key) {
            (self.grid.distinct(column).len() > self.depth).then_some("each category's level but not its parent")
        } else if holds_any(&key, PATH_WORDS) {
            (self.path_lengths(column) > self.depth).then_some("paths with more levels than the other columns")
        } else if holds_any(&key, CHILD_WORDS) && is_flat {
            self.grid.column(column).any(says_something).then_some("each category's children")
        } else {
            self.is_lost_level(column, &key).then_some("a level of the tree")
        }
    }

    /// How many different lengths the paths in a column have.
    fn path_lengths(&self, column: usize) -> usize {
        let paths = self.grid.distinct(column);
        let separator = separators::all().find(|separator| paths.iter().any(|path| path.contains(separator)));
        let lengths = paths.iter().map(|path| separators::names(path, separator.unwrap_or(">")).len());
        lengths.collect::<HashSet<_>>().len()
    }

    fn is_lost_level(&self, column: usize, key: &str) -> bool {
        let (grid, values) = (self.grid, self.grid.distinct(column));
        if values.len() < 2 || values.iter().all(|value| value.parse::<f64>().is_ok()) {
            return false;
        }
        if let Some(level) = levels::of([key]).first() {
            let names: HashSet<_> = self.taxonomy.names().into_iter().map(folded).collect();
            let is_new = |value: &&&str| !value.contains('>') && !names.contains(&folded(value));
            let has_new_names = 2 * values.iter().filter(is_new).count() > values.len();
            let groups_rows = values.len() < grid.records.len();
            if (self.depth == 1 && (groups_rows || has_new_names)) || (level.heading == Heading::Clear && has_new_names)
            {
                return true;
            }
        }
        let names: Vec<_> = self.used.iter().copied().filter(|&used| Some(used) != self.layout.id).collect();
        // It tells rows apart that are one category to us, or stands among the levels and repeats none of them.
        let is_lower = || grid.combinations(&[&names[..], &[column]].concat()) > grid.combinations(&names);
        let is_upper = || {
            self.layout.levels.iter().any(|level| level.column > column)
                && self.layout.levels.iter().all(|level| grid.distinct(level.column).len() != values.len())
        };
        let is_id = ["id", "code", "slug", "url"].iter().any(|end| key.ends_with(end));
        let comes_next = names.iter().max().is_some_and(|last| last + 1 == column) && !holds_any(key, DETAIL_WORDS);
        let is_named_so = holds_any(key, LEVEL_WORDS);
        self.layout.parent.is_none()
            && !is_id
            && (((is_named_so || comes_next) && is_lower()) || (is_named_so && is_upper()))
    }
}

/// Whether most codes extend another, as `1.2` does `1`, and `52150000` does `52000000`.
fn are_nested(codes: &HashSet<&str>) -> bool {
    let numbers = || codes.iter().filter_map(|code| code.parse::<u64>().ok());
    let are_serial = numbers().max().zip(numbers().min()).is_some_and(|(max, min)| max - min < 20 * codes.len() as u64);
    let parent = |code: &str| match code.rsplit_once('.') {
        Some((parent, _)) => Some(parent.to_owned()),
        None if code.len() >= 6 && !are_serial && code.bytes().all(|byte| byte.is_ascii_digit()) => {
            Some(format!("{:0<1$}", &code[..code.trim_end_matches("00").len().checked_sub(2)?], code.len()))
        }
        None => None,
    };
    2 * codes.iter().filter(|code| parent(code).is_some_and(|parent| codes.contains(&*parent))).count() > codes.len()
}
