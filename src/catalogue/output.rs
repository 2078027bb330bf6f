//! The classified catalogue: every cell as it was, and our columns after them.

use super::{Catalogue, Dialect, Row};
use crate::{Answer, Result, Suggestion};

const OUR_COLUMNS: [&str; 5] =
    ["suggested_category", "suggested_id", "confidence", "confident_category", "suggestion_note"];
/// What makes a spreadsheet run a cell as a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

impl Catalogue {
    /// The file with an answer on each row. Our columns from an earlier run are replaced.
    pub fn with_answers(&self, answers: &[Result<Answer>]) -> Vec<u8> {
        let Dialect { separator, byte_order_mark, crlf } = self.dialect;
        let terminator = if crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let start = Vec::from(if byte_order_mark { "\u{feff}" } else { "" });
        let mut writer =
            csv::WriterBuilder::new().delimiter(separator).terminator(terminator).flexible(true).from_writer(start);

        let is_theirs = |&column: &usize| !OUR_COLUMNS.contains(&self.header.cells[column].trim());
        let theirs: Vec<_> = (0..self.header.cells.len()).filter(is_theirs).collect();
        let mut write = |row: &Row, columns: &[usize], ours: &[String]| {
            let cells = columns.iter().map(|&column| row.cells.get(column).unwrap_or_default());
            writer.write_record(cells.chain(ours.iter().map(String::as_str))).expect("memory takes any record");
        };
        for row in &self.above_header {
            write(row, &Vec::from_iter(0..row.cells.len()), &[]);
        }
        write(&self.header, &theirs, &OUR_COLUMNS.map(Into::into));
        for (row, answer) in self.rows.iter().zip(answers) {
            write(row, &theirs, &our_cells(answer).map(guarded));
        }
        writer.into_inner().expect("memory takes any record")
    }
}

fn our_cells(answer: &Result<Answer>) -> [String; OUR_COLUMNS.len()] {
    match answer {
        Ok(Answer { suggestions, confident, warnings, .. }) => [
            suggestions[0].path_text(),
            suggestions[0].id.clone(),
            format!("{:.3}", suggestions[0].probability),
            confident.as_ref().map(Suggestion::path_text).unwrap_or_default(),
            warnings.join("; "),
        ],
        Err(error) => [String::new(), String::new(), String::new(), String::new(), error.to_string()],
    }
}

/// Spreadsheets take a cell that starts with an apostrophe as text.
fn guarded(cell: String) -> String {
    if cell.starts_with(FORMULA_STARTS) { format!("'{cell}") } else { cell }
}

pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(cell)
}
