//! Trees in CSV files and spreadsheets, with a header or without.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::grid::{Grid, MAX_CELLS, Record};
use super::layout::Layout;
use super::levels::{Heading, Level};
use super::unused::HOW_TO_NEST;
use super::{Import, lists};
use crate::Result;
use crate::error::Unit;
use crate::table::{HEADER_ROWS, Row, Source, Table, unguarded};
use crate::taxonomy::{Taxonomy, bad, path_list};
use crate::text::{is_among, key};

/// Words in headings that we do not know, which the names of categories hardly have.
const HEADING_WORDS: &str = "category categories subcategory kategorie catégorie categoría categoria категория taxonomy \
                             level ebene nivel niveau livello parent path pfad id";

/// Whether text is a table although its name does not say so: it has a header, or cells in most lines.
pub fn is_table(text: &str) -> bool {
    let lines = path_list::lines(text).filter(|line| !line.trim().is_empty() && !path_list::is_comment(line));
    let lines: Vec<_> = lines.take(3 * HEADER_ROWS).collect();
    let rows: Vec<_> = lines.iter().map(|line| Row::new(0, line.split([',', ';', '|']))).collect();
    let has_cells = |line: &&&str| !line.contains(['>', ':', '(']) && line.replace(", ", "").contains([',', ';']);
    // In a flat list, a later "Title" or "Label" is a category.
    let is_header = |(at, layout): (usize, Layout)| at == 0 || layout.columns() > 1 || text.contains('>');
    header(&rows).is_some_and(is_header) || 2 * lines.iter().filter(has_cells).count() > lines.len().max(2)
}

pub fn read(bytes: &[u8]) -> Result<Import> {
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
    let (layout, header, body) = match header(&rows) {
        Some((at, layout)) => {
            rows[at + 1..].iter().try_for_each(|row| table.check_width(row, &rows[at]))?;
            (layout, rows[at].cells.iter().map(|name| name.trim().into()).collect(), &rows[at + 1..])
        }
        None if rows.iter().all(|row| row.width() == 1) => {
            check_first_row(&rows)?;
            path_list::check_indents(rows.iter().map(|row| &row.cells[0]))?;
            let lines = rows.iter().map(|row| (unguarded(row.cells[0].trim()), row.number));
            return lists::read(lines, Unit::Row).map(Import::from);
        }
        None => without_header(&rows).map(|(layout, body)| (layout, Vec::new(), body))?,
    };
    let record = |row: &Row| Record::new(row.number, row.cells.iter().take(row.width()).map(|it| unguarded(it.trim())));
    let import = layout.read(&Grid { header, records: body.iter().map(record).collect(), unit: Unit::Row })?;
    if let Some(names) = layout.name.filter(|_| import.taxonomy.depth() == 1 && layout.parent.is_none()) {
        path_list::check_indents(body.iter().filter_map(|row| row.cells.get(names)))?;
    }
    Ok(import)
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

    let body = &rows[start..];
    check_first_row(body)?;

    let mut tops = HashMap::<_, usize>::new();
    body.iter().for_each(|row| *tops.entry(levels.first().and_then(|&top| row.text(top))).or_default() += 1);
    let lone_tops = tops.values().filter(|&&rows| rows == 1).count();
    // A header in words that we do not know would become a category: the only one at the top that does not repeat.
    let stands_out = id.is_none() && rows.len() > 4 && rows[0].width() == width && !tops.contains_key(&None);
    let stands_out = stands_out && tops[&rows[0].text(levels[0])] == 1 && lone_tops == 1;
    if ids.len() > 1 || levels.len() > Taxonomy::MAX_DEPTH || stands_out {
        return Err(bad(format!("its columns are not known; {HOW_TO_NEST}")));
    }
    if levels.len() > 1 && body.len() > 3 && 10 * lone_tops > 9 * body.len() {
        return Err(bad(format!(
            "it has no header, and its rows share no parents, so its columns are not levels. Levels that only codes or \
             notes give are not read; {HOW_TO_NEST}"
        )));
    }
    let layout = match levels[..] {
        [path] => Layout { id, path: Some(path), ..Layout::default() },
        _ => {
            let levels = levels.into_iter().map(|column| Level { column, id: None, heading: Heading::Clear });
            Layout { id, levels: levels.collect(), ..Layout::default() }
        }
    };
    Ok((layout, body))
}

/// Fails if the first of the rows that are to be categories reads like a header, and the others do not.
fn check_first_row(rows: &[Row]) -> Result<()> {
    let is_heading = |cell: &str| {
        let mut words = cell.split(|c: char| !c.is_alphanumeric());
        !cell.contains('>') && words.any(|word| is_among(HEADING_WORDS, &key(word)))
    };
    let heading = |row: &Row| row.cells.iter().find(|cell| is_heading(cell)).map(str::to_owned);
    match rows {
        [first, second, ..] if !path_list::is_comment(&first.cells[0]) && heading(second).is_none() => {
            let Some(heading) = heading(first) else { return Ok(()) };
            let cause = format!("\"{heading:.60}\" seems to be a heading, but is not a known one; {HOW_TO_NEST}");
            Err(bad(cause).at(Unit::Row, first.number))
        }
        _ => Ok(()),
    }
}

fn is_number(cell: &str) -> bool {
    cell.trim().parse::<u64>().is_ok()
}
