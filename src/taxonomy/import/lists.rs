//! Lists of paths whose separator has yet to be told.

use super::{levels, separators};
use crate::Result;
use crate::error::Unit;
use crate::taxonomy::{SEPARATOR, Taxonomy, bad, path_list};

pub fn read_text(text: &str) -> Result<Taxonomy> {
    let lines: Vec<_> = path_list::lines(text).collect();
    check_names(&Vec::from_iter(lines.iter().filter_map(|line| path_of(line))))?;
    path_list::check_indents(lines.iter().copied())?;
    read(lines.into_iter().map(str::trim).zip(1..), Unit::Line)
}

/// From trimmed lines with their numbers. Errors call each a `unit`.
pub fn read<'a>(lines: impl Iterator<Item = (&'a str, usize)>, unit: Unit) -> Result<Taxonomy> {
    let (lines, numbers): (Vec<_>, Vec<_>) = lines.unzip();
    let mut lines = with_arrows(&lines)?;
    // "Category > Subcategory" is a header.
    let is_header =
        |line: &&mut String| line.contains('>') && levels::of(line.split('>')).len() == line.split('>').count();
    if let Some(header) = lines.iter_mut().find(|line| path_of(line).is_some()).filter(is_header) {
        header.clear();
    }
    path_list::read_lines(lines.iter().map(String::as_str).zip(numbers), unit)
}

/// The same lines with `>` between their names. Comments and publishers' ids stay as they are.
pub fn with_arrows(lines: &[&str]) -> Result<Vec<String>> {
    let lines: Vec<_> = lines.iter().map(|line| line.replace("&gt;", ">")).collect();
    let paths: Vec<_> = lines.iter().filter_map(|line| path_of(line)).collect();
    check_names(&paths)?;
    let separator = separators::tell(&paths).map_err(|separator| {
        bad(format!(
            "many names hold \"{separator}\", which may or may not part levels; write paths as \"A > B\", or keep the \
             names whole in JSON: {{\"categories\": [{{\"name\": \"A{separator}B\"}}]}}"
        ))
    })?;
    let rewritten = |line: &String| match path_of(line) {
        Some(path) if separator != ">" => {
            line[..line.len() - path.len()].to_owned() + &separators::names(path, separator).join(SEPARATOR)
        }
        _ => line.clone(),
    };
    Ok(lines.iter().map(rewritten).collect())
}

/// The end of a line that is its path.
fn path_of(line: &str) -> Option<&str> {
    let line = line.trim_start();
    (!line.is_empty() && !path_list::is_comment(line)).then(|| path_list::split_id(line).map_or(line, |(_, path)| path))
}

/// Fails if lines are written in a language of their own, such as YAML, an outline, or Open Food Facts' blocks.
fn check_names(paths: &[&str]) -> Result<()> {
    let is_marked = |line: &str| {
        let is_key = |(key, _): (&str, &str)| key.chars().all(|c| c.is_ascii_lowercase() || "_-".contains(c));
        let has_key = line.split_once([':', '=']).is_some_and(is_key) && !line.contains("::") && !line.contains("://");
        let is_numbered =
            |(number, _): (&str, &str)| number.contains('.') && number.chars().all(|c| c.is_ascii_digit() || c == '.');
        let has_bullet = ["- ", "-- ", "— ", "* ", "<"].iter().any(|mark| line.starts_with(mark));
        has_key || has_bullet || line.trim_end().ends_with([':', ';']) || line.split_once(' ').is_some_and(is_numbered)
    };
    let marked: Vec<_> = paths.iter().filter(|line| is_marked(line)).collect();
    if marked.len() > 1 && 2 * marked.len() >= paths.len() {
        return Err(bad(format!(
            "its layout is not known: lines such as \"{:.60}\" have keys, numbers or marks, and are not names; \
             write one \"A > B > C\" path a line, or a table with id, parent_id and name",
            marked[0]
        )));
    }
    Ok(())
}
