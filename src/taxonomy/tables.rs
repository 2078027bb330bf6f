//! Trees in CSV files and spreadsheets, with a header or without.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::layout::Layout;
use super::{Taxonomy, bad, path_list};
use crate::Result;
use crate::error::Unit;
use crate::table::{HEADER_ROWS, Row, Source, Table, unguarded};
use crate::text::key;

/// Enough for the largest tree with a column for each of a dozen levels.
const MAX_CELLS: usize = 8_000_000;

pub fn read(bytes: &[u8]) -> Result<Taxonomy> {
    let table = Table::open(Source::of(bytes), fit)?;
    let (mut rows, mut cells) = (Vec::new(), 0);
    for row in table.rows()? {
        let row = row?;
        cells += row.width();
        rows.extend((row.width() > 0).then_some(row));
        if rows.len() > Taxonomy::MAX_CATEGORIES + HEADER_ROWS || cells > MAX_CELLS {
            return Err(bad(format!("there are more than {} rows or {MAX_CELLS} cells", Taxonomy::MAX_CATEGORIES)));
        }
    }
    let (layout, body) = match header(&rows) {
        Some((at, layout)) => {
            rows[at + 1..].iter().try_for_each(|row| table.check_width(row, &rows[at]))?;
            let is_depth = |name| ["level", "depth", "categorylevel"].contains(&key(name).as_str());
            let has_paths = || rows.iter().any(|row| row.cells.as_slice().contains('>'));
            if layout.parent.is_none()
                && layout.levels.len() == 1
                && rows[at].cells.iter().any(is_depth)
                && !has_paths()
            {
                return Err(bad("it gives each category's level but not its parent; add a \"parent_id\" column"));
            }
            (layout, &rows[at + 1..])
        }
        None if rows.iter().all(|row| row.width() == 1) => {
            return path_list::read_lines(
                rows.iter().map(|row| (unguarded(row.cells[0].trim()), row.number)),
                Unit::Row,
            );
        }
        None => without_header(&rows)?,
    };
    let cells = |row: &Row| row.cells.iter().take(row.width()).map(|cell| unguarded(cell.trim()).into()).collect();
    layout.build(&Vec::from_iter(body.iter().map(|row| (row.number, cells(row)))), Unit::Row)
}

/// A header counts most. After that, a separator should split many rows, but never a path.
fn fit(rows: &[Row]) -> impl Ord + use<> {
    let header = header(rows).map(|(at, layout)| {
        (layout.columns(), Reverse(rows[at..].iter().filter(|row| row.width() > rows[at].cells.len()).count()))
    });
    let texts = |row: &Row| row.cells.iter().filter(|cell| !cell.trim().is_empty() && !is_number(cell)).count();
    let cut = rows.iter().filter(|row| row.cells.as_slice().contains('>') && texts(row) > 1).count();
    let split = rows.iter().filter(|row| row.cells.len() > 1).count();
    (header, split.saturating_sub(4 * cut), Reverse(cut))
}

/// A row with one known name is a header only if nothing but one-cell titles is above it: it may be a category.
fn header(rows: &[Row]) -> Option<(usize, Layout)> {
    let known = rows.iter().take(HEADER_ROWS).enumerate().filter_map(|(at, row)| Some((at, Layout::of(&row.cells)?)));
    let is_title = |row: &Row| row.width() == 1 && !row.cells[0].contains('>');
    let likely = known.filter(|(at, layout)| layout.columns() > 1 || (*at < 4 && rows[..*at].iter().all(is_title)));
    likely.min_by_key(|(_, layout)| Reverse(layout.columns()))
}

/// As in Google's spreadsheet: perhaps a column of ids, then a column for each level.
fn without_header(rows: &[Row]) -> Result<(Layout, &[Row])> {
    let width = rows.iter().map(Row::width).max().unwrap_or(0);
    let holds_ids =
        |&at: &usize| 2 * rows.iter().filter(|row| row.text(at).is_some_and(is_number)).count() > rows.len();
    let used = (0..width).filter(|&column| rows.iter().any(|row| row.text(column).is_some()));
    let (ids, levels): (Vec<_>, Vec<_>) = used.partition(holds_ids);
    let id = ids.first().copied();
    let start = id.and_then(|id| rows.iter().position(|row| row.text(id).is_some_and(is_number))).unwrap_or(0);

    // A header in words that we do not know would become a category: the only one at the top that does not repeat.
    let mut tops = HashMap::<_, usize>::new();
    rows.iter().for_each(|row| *tops.entry(row.text(0)).or_default() += 1);
    let stands_out = rows.len() > 10 && rows[0].width() == width && !tops.contains_key(&None);
    let stands_out = stands_out && tops[&rows[0].text(0)] == 1 && tops.values().filter(|&&rows| rows == 1).count() == 1;
    if ids.len() > 1 || levels.len() > Taxonomy::MAX_DEPTH || (id.is_none() && stands_out) {
        return Err(bad(
            "its columns are not known; name them id, parent_id and name, or path, or level 1, level 2, …",
        ));
    }
    Ok((Layout { id, parent: None, levels: levels.into_iter().map(|column| (column, None)).collect() }, &rows[start..]))
}

fn is_number(cell: &str) -> bool {
    cell.trim().parse::<u64>().is_ok()
}
