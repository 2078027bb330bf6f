//! The report's tables.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use maud::{Html, html};

use super::{Entry, MEASURES, percent};
use crate::eval::Outcome;
use crate::eval::scores::Tally;

const LISTED: usize = 12;
const DISPUTED_LISTED: usize = 30;

pub fn summary(entries: &[Entry]) -> Html {
    let headings = ["Model"].into_iter().chain(MEASURES.map(|(name, _)| name)).chain(["Calibration error"]);
    let row = |Entry { name, scores, .. }: &Entry| {
        let figures = MEASURES.map(|(_, of)| of(scores)).into_iter().chain([scores.calibration_error]).map(percent);
        [name.clone()].into_iter().chain(figures).collect()
    };
    html! {
        section.summary {
            (table(&Vec::from_iter(headings), entries.iter().map(row)))
            p { b { "Hierarchical F1" } " gives credit for the right part of a path. "
                b { "Accepted at 90%" } " is the share of rows that can go through unchecked with nine in ten right. "
                b { "Calibration error" } " is how far the stated probabilities are from the truth; lower is better." }
        }
    }
}

/// A heat map.
pub fn gains(entries: &[Entry]) -> Html {
    html! {
        .scroll { table.gains {
            tr { th {} @for entry in &entries[1..] { th { (entry.name) } } }
            @for (name, of) in MEASURES {
                tr { th { (name) } @for entry in &entries[1..] {
                    @let gain = 100.0 * (of(&entry.scores) - of(&entries[0].scores));
                    @let colour = if gain < 0.0 { "213 94 0" } else { "0 114 178" };
                    td style=(format!("background: rgb({colour} / {:.2})", (gain.abs() / 25.0).min(1.0).sqrt() * 0.55)) { (format!("{gain:+.1}")) }
                } }
            }
        } }
    }
}

pub fn confusions(Entry { taxonomy, outcomes, .. }: &Entry) -> Html {
    let mut counts = BTreeMap::<_, usize>::new();
    for Outcome { label, path, .. } in outcomes {
        if let Some(&suggested) = path.last().filter(|&suggested| suggested != label) {
            *counts.entry((*label, suggested)).or_default() += 1;
        }
    }
    let mut pairs = Vec::from_iter(counts);
    pairs.sort_by_key(|&(_, count)| Reverse(count));
    let row = |((label, suggested), count): (_, usize)| {
        vec![taxonomy.path_text(label), taxonomy.path_text(suggested), count.to_string()]
    };
    table(&["Labelled", "Suggested", "Rows"], pairs.into_iter().take(LISTED).map(row))
}

pub fn weakest(Entry { taxonomy, outcomes, .. }: &Entry) -> Html {
    let mut tallies = BTreeMap::<_, Tally>::new();
    for Outcome { label, path, .. } in outcomes {
        tallies.entry(*label).or_default().count(path.last() == Some(label));
    }
    let mut weak = Vec::from_iter(tallies.into_iter().filter(|(_, Tally(right, rows))| *rows >= 3 && right < rows));
    // As if each had two more rows, one of them right: 0 of 20 is then worse than 0 of 3.
    let hopeful = |Tally(right, rows)| Tally(right + 1, rows + 2).fraction();
    weak.sort_by(|a, b| hopeful(a.1).total_cmp(&hopeful(b.1)));
    let row =
        |(label, tally): (_, Tally)| vec![taxonomy.path_text(label), tally.1.to_string(), percent(tally.fraction())];
    table(&["Category", "Rows", "Right"], weak.into_iter().take(LISTED).map(row))
}

pub fn disputed(Entry { taxonomy, outcomes, rows, labels, .. }: &Entry) -> Html {
    let disputes = outcomes.iter().zip(rows).zip(labels).filter_map(|((outcome, row), labels)| {
        let sure = outcome.answer.as_ref().ok()?.confident.as_ref()?;
        taxonomy.contradicts(sure.category(), labels).then(|| (row, labels[0], sure))
    });
    let mut disputes = Vec::from_iter(disputes);
    disputes.sort_by(|a, b| b.2.probability.total_cmp(&a.2.probability));
    let listed = disputes.iter().take(DISPUTED_LISTED).map(|((line, title), label, sure)| {
        vec![
            line.to_string(),
            title.clone(),
            taxonomy.path_text(*label),
            sure.path_text(),
            percent(sure.probability.into()),
        ]
    });
    html! {
        (table(&["Row", "Title", "Labelled", "Suggested", "Probability"], listed))
        @if disputes.len() > DISPUTED_LISTED { p { "These are the surest of " (disputes.len()) "." } }
    }
}

fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Html {
    let rows: Vec<_> = rows.collect();
    html! {
        @if rows.is_empty() { p { b { "None." } } } @else {
            .scroll { table {
                tr { @for heading in headings { th { (heading) } } }
                @for row in rows { tr { @for cell in row { td { (cell) } } } }
            } }
        }
    }
}
