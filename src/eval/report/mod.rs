//! One self-contained HTML page about one model, or several, for a catalogue manager.

mod charts;
mod tables;

use charts::Series;
use maud::{DOCTYPE, Html, html};

use super::scores::precision_curve;
use super::{Outcome, Scores};
use crate::Taxonomy;

/// A model, and how it did.
pub struct Entry {
    pub name: String,
    pub taxonomy: Taxonomy,
    /// The row number and title that go with each outcome.
    pub rows: Vec<(usize, String)>,
    /// All the labels of each of those rows.
    pub labels: Vec<Vec<usize>>,
    pub outcomes: Vec<Outcome>,
    pub scores: Scores,
}

/// What a measure is called, and where it is in the scores.
type Measure = (&'static str, fn(&Scores) -> f64);

const MEASURES: [Measure; 6] = [
    ("Whole path right", |scores| scores.exact_match),
    ("Top 3", |scores| scores.top3),
    ("Hierarchical F1", |scores| scores.hierarchical_f1),
    ("Consistency", |scores| scores.consistency),
    ("Accepted at 90%", |scores| scores.coverage_at_90),
    ("Accepted at 95%", |scores| scores.coverage_at_95),
];

/// The page. `entries` is not empty.
pub fn render(catalogue: &str, entries: &[Entry]) -> String {
    let depth = entries.iter().map(|entry| entry.scores.level_accuracy.len()).max().unwrap_or(0);
    let levels: Vec<_> = (1..=depth).map(|level| format!("Level {level}")).collect();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Category report: " (catalogue) }
                style { (Html::from_already_escaped_const(include_str!("style.css"))) }
            }
            body {
                h1 { "How well categories are suggested" }
                p.lead { "Checked against the " (entries[0].scores.rows) " labelled rows of " b { (catalogue) } ". "
                    "Rows that a model was trained on flatter it." }
                (tables::summary(entries))
                @if entries.len() > 1 { (comparison(entries)) }
                .pair {
                    (section("Accuracy at each level", "Of the rows whose category is that deep, how many are right there.",
                        charts::bars(&levels, &series(entries, |entry| entry.scores.level_accuracy.clone()))))
                    (section("What can go through unchecked", "Accept the surest suggestions first: the more you accept, the fewer are right.",
                        charts::curves(&series(entries, |entry| precision_curve(&entry.outcomes)))))
                }
                @for entry in entries {
                    @if entries.len() > 1 { h2.model { (entry.name) } }
                    (section("Most confused pairs", "Categories that overlap may need clearer names, or merging.", tables::confusions(entry)))
                    (section("Weakest categories", "Those with three rows or more. More labelled rows help most here.", tables::weakest(entry)))
                    (section("Rows that are probably mislabelled", "The model is confident of another category.", tables::disputed(entry)))
                }
            }
        }
    };
    page.into_string()
}

fn comparison(entries: &[Entry]) -> Html {
    let names = MEASURES.map(|(name, _)| name.to_owned());
    let measures = series(entries, |entry| MEASURES.map(|(_, of)| of(&entry.scores)).to_vec());
    let points = series(entries, |entry| (entry.scores.exact_match, entry.scores.consistency));
    html! {
        .pair {
            (section("Side by side", "Higher is better.", charts::bars(&names, &measures)))
            (section("At a glance", "The same measures, from 0% at the centre to 100% at the rim.", charts::spider(&names, &measures)))
            (section("Consistency against accuracy", "A consistent answer is a real path of the tree.", charts::points(&points)))
            (section(&format!("Gains over {}", entries[0].name), "In percentage points.", tables::gains(entries)))
        }
    }
}

fn series<T>(entries: &[Entry], of: impl Fn(&Entry) -> T) -> Vec<Series<'_, T>> {
    entries.iter().map(|entry| Series { name: &entry.name, data: of(entry) }).collect()
}

fn section(title: &str, explanation: &str, content: Html) -> Html {
    html! { section { h2 { (title) } p { (explanation) } (content) } }
}

fn percent(fraction: f64) -> String {
    format!("{:.1}%", 100.0 * fraction)
}
