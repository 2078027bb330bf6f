//! Results as people read them.

use std::path::Path;

use crate::eval::report::Entry;
use crate::format::{Manifest, Part};
use crate::listing::Modality;
use crate::{Answer, Check, ErrorCode, Model, Scores, Training};

pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("results are always JSON")
}

pub fn answer(answer: &Answer) -> String {
    let paths =
        answer.suggestions.iter().map(|path| format!("{}  {}", percent(path.probability.into()), path.path_text()));
    let confident = answer.confident.as_ref().map_or("none".into(), |path| path.path_text());
    paths.chain([format!("Confident: {confident}")]).collect::<Vec<_>>().join("\n")
}

/// One model's scores as they are, or several under `models`.
pub fn scores_json(entries: &[Entry]) -> String {
    #[derive(serde::Serialize)]
    struct Named<'a> {
        model: &'a str,
        #[serde(flatten)]
        scores: &'a Scores,
    }
    let named = entries.iter().map(|entry| Named { model: &entry.name, scores: &entry.scores });
    match entries {
        [only] => json(&only.scores),
        _ => json(&std::collections::BTreeMap::from([("models", Vec::from_iter(named))])),
    }
}

pub fn scores(entries: &[Entry]) -> String {
    let named = entries.iter().map(|entry| format!("{}\n{}", entry.name, table(&entry.scores)));
    named.collect::<Vec<_>>().join("\n\n")
}

fn table(scores: &Scores) -> String {
    let overall = [
        ("Exact match", scores.exact_match),
        ("In the top 3", scores.top3),
        ("Hierarchical precision", scores.hierarchical_precision),
        ("Hierarchical recall", scores.hierarchical_recall),
        ("Hierarchical F1", scores.hierarchical_f1),
        ("Consistency", scores.consistency),
        ("Calibration error", scores.calibration_error),
        ("Accepted at 90% right", scores.coverage_at_90),
        ("Accepted at 95% right", scores.coverage_at_95),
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

pub fn trained(model: &Model, summary: &Training, unlabelled: usize) -> String {
    let Training { rows, categories_without_rows, troubles, check, adapter_losses, fitting } = summary;
    let photos = troubles.iter().filter(|(_, error)| error.code() == ErrorCode::BadPhoto).count();
    let mut lines = vec![format!("Fitted {rows} rows in {:.1} s", fitting.as_secs_f64())];
    let left_out = [
        ("Rows with no category", unlabelled),
        ("Rows with no title and no photo", troubles.len() - photos),
        ("Photos that could not be read", photos),
    ];
    lines.extend(left_out.iter().filter(|(_, count)| *count > 0).map(|(what, count)| format!("{what}: {count}")));
    if *categories_without_rows > 0 {
        let all = model.taxonomy().selectable().len();
        lines.push(format!("Categories with no rows: {categories_without_rows} of {all}; their names speak for them"));
    }
    lines.extend(
        adapter_losses.iter().zip(1..).map(|(loss, epoch)| format!("The adapters' loss in epoch {epoch}: {loss:.3}")),
    );
    lines.push(match *check {
        Some(Check { rows, exact_match, top3, exact_match_from_names }) => {
            let [first, top3, names] =
                [exact_match, top3, exact_match_from_names].map(|share| percent(share).trim().to_owned());
            format!("On {rows} rows that were set aside: {first} right ({names} from names alone), {top3} in the top 3")
        }
        None => "There are too few rows to set some aside and measure it; the names still lead".into(),
    });
    if !model.is_trained() {
        lines.push("The labels taught nothing that holds for other rows, so the model answers from names alone".into());
    }
    lines.join("\n")
}

pub fn built(model: &Model, manifest: &Manifest, folder: &Path) -> String {
    if manifest.own_features {
        return format!("Wrote a head for your own features to {}", folder.display());
    }
    let megabytes = |for_photos: bool| {
        let titles = [model.blueprint().parts_for(Modality::Text), vec![Part::Taxonomy, Part::Learned]].concat();
        let parts = manifest.parts.iter().filter(|(part, _)| titles.contains(part) != for_photos);
        parts.flat_map(|(_, files)| files).map(|file| file.bytes as f64 / 1e6).sum::<f64>()
    };
    format!(
        "Wrote a {} model to {}: {}\nA page downloads {:.1} MB of it for titles, and {:.1} MB more for photos",
        format!("{:?}", model.quality()).to_lowercase(),
        folder.display(),
        model.taxonomy().counts(),
        megabytes(false),
        megabytes(true),
    )
}

fn percent(fraction: f64) -> String {
    format!("{:5.1}%", 100.0 * fraction)
}
