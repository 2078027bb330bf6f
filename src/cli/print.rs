//! Results as people read them.

use std::path::Path;

use crate::model::{Manifest, Part};
use crate::{Answer, Model, Scores, Taxonomy};

pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("results are always JSON")
}

pub fn answer(answer: &Answer) -> String {
    let paths =
        answer.suggestions.iter().map(|path| format!("{}  {}", percent(path.probability.into()), path.path_text()));
    let confident = answer.confident.as_ref().map_or("none".into(), |path| path.path_text());
    paths.chain([format!("Confident: {confident}")]).collect::<Vec<_>>().join("\n")
}

pub fn scores(scores: &Scores) -> String {
    let overall = [
        ("Exact match", scores.exact_match),
        ("In the top 3", scores.top3),
        ("Hierarchical F1", scores.hierarchical_f1),
        ("Consistency", scores.consistency),
        ("Calibration error", scores.calibration_error),
        ("Given a confident path", scores.confident_share),
    ];
    let overall = overall.into_iter().chain(scores.confident_accuracy.map(|fraction| ("  of which right", fraction)));
    let levels =
        scores.level_accuracy.iter().zip(1..).map(|(&fraction, level)| (format!("Right at level {level}"), fraction));
    let lines = overall.map(|(name, fraction)| (name.to_owned(), fraction)).chain(levels);
    lines.fold(format!("{:24}{:6}", "Labelled rows", scores.rows), |text, (name, fraction)| {
        format!("{text}\n{name:24}{}", percent(fraction))
    })
}

pub fn counts(taxonomy: &Taxonomy) -> String {
    let leaves = taxonomy.categories().iter().filter(|category| category.leaf).count();
    format!("{} categories, {leaves} leaves, {} levels", taxonomy.categories().len(), taxonomy.depth())
}

pub fn built(model: &Model, manifest: &Manifest, folder: &Path) -> String {
    let megabytes = |for_photos: bool| {
        let titles = model.quality().title_encoders().iter().flat_map(|encoder| [encoder.weights(), encoder.names()]);
        let titles: Vec<_> = titles.chain([Part::Taxonomy]).collect();
        let parts = manifest.parts.iter().filter(|(part, _)| titles.contains(part) != for_photos);
        parts.flat_map(|(_, files)| files).map(|file| file.bytes as f64 / 1e6).sum::<f64>()
    };
    format!(
        "Wrote a {} model to {}: {}\nA page downloads {:.1} MB of it for titles, and {:.1} MB more for photos",
        format!("{:?}", model.quality()).to_lowercase(),
        folder.display(),
        counts(model.taxonomy()),
        megabytes(false),
        megabytes(true),
    )
}

fn percent(fraction: f64) -> String {
    format!("{:5.1}%", 100.0 * fraction)
}
