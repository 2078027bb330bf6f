//! Teaching a model with labelled listings.

mod balance;
mod features;
mod fit;
mod gram_weights;
mod lora;
mod loss;
mod network;
mod search;
mod split;
mod validation;

use std::collections::HashSet;

use features::Features;
use search::Search;
use validation::Validation;

use crate::encoders::Encoder;
use crate::head::{Evidence, HeadKind, grams};
use crate::format::Part;
use crate::{Cache, Classifier, Error, ErrorCode, Listing, Model, Result, Task};

/// How to train. The defaults need no changing for a good result.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Which head.
    pub kind: HeadKind,
    /// Each level's weight in a per-level head's loss, from the top down. Levels past the end get 1.
    pub level_weights: Vec<f32>,
    /// Divides a per-level head's logits.
    pub temperature: f32,
    /// Leaves out half of `dhc`.
    pub ablation: Option<Ablation>,
    /// An encoder to tune with low-rank adapters first: small text or photo.
    pub lora: Option<Encoder>,
    /// The same rows and seed give the same model.
    pub seed: u64,
}

/// The half of `dhc` that remains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Ablation {
    /// Levels share embeddings, but may disagree freely.
    EmbeddingOnly,
    /// Levels are punished for disagreeing, but share nothing.
    LossOnly,
}

impl Default for Settings {
    fn default() -> Self {
        Self { kind: HeadKind::Ttc, level_weights: Vec::new(), temperature: 1.0, ablation: None, lora: None, seed: 0 }
    }
}

impl Settings {
    fn check(&self) -> Result<()> {
        let in_range = |value: &f32| (0.01..=100.0).contains(value);
        let problem = if !in_range(&self.temperature) || !self.level_weights.iter().all(in_range) {
            "the temperature and the level weights must be between 0.01 and 100"
        } else if self.kind == HeadKind::Ttc && (self.temperature != 1.0 || !self.level_weights.is_empty()) {
            "ttc has one softmax over whole paths; a temperature and level weights are for the other heads"
        } else if self.ablation.is_some() && self.kind != HeadKind::Dhc {
            "an ablation is only for the dhc head"
        } else if self.lora == Some(Encoder::LargeText) {
            "only small text and the photo encoder can be tuned"
        } else {
            return Ok(());
        };
        Err(ErrorCode::BadOption.because(problem))
    }

    fn disagreement_weight(&self) -> f32 {
        if self.kind == HeadKind::Dhc && self.ablation != Some(Ablation::EmbeddingOnly) { 1.0 } else { 0.0 }
    }
}

/// What training did.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The rows that were learned from.
    pub rows: usize,
    /// The selectable categories that no row is labelled with.
    pub categories_without_rows: usize,
    /// The index of each listing that had nothing to read, or a photo that could not be read, and why.
    pub troubles: Vec<(usize, Error)>,
    /// `None` if there were too few rows to set some aside.
    pub check: Option<Check>,
    /// The adapters' mean loss in each epoch, if an encoder was tuned.
    pub adapter_losses: Vec<f32>,
    /// The time spent fitting the head, once everything was encoded.
    pub fitting: std::time::Duration,
}

/// Scores on the rows that were set aside, before the final fit to all rows.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    /// How many rows.
    pub rows: usize,
    /// The share whose first path was right.
    pub exact_match: f64,
    /// The share with a right path among the first three.
    pub top3: f64,
    /// The share whose first path was right without any training.
    pub exact_match_from_names: f64,
}

struct Row {
    /// Its index among the caller's listings.
    listing: usize,
    evidence: Evidence,
    grams: Vec<u32>,
    label: usize,
}

/// Trains a model from names on listings and their labels, which index its taxonomy. Labelled parents become selectable.
///
/// If the labels teach nothing, the model stays one from names alone, and [`Model::is_trained`] is false.
pub fn train(
    mut model: Model,
    listings: &[Listing],
    labels: &[usize],
    settings: &Settings,
    cache: &Cache,
) -> Result<(Model, Summary)> {
    settings.check()?;
    crate::eval::check_labels(model.taxonomy(), listings.len(), labels.chunks(1))?;
    model.prepare_for_training(labels, listings.iter().any(|listing| listing.features.is_some()))?;
    let mut classifier = Classifier::new(model).remembering(cache);
    let (mut rows, troubles) = read(&mut classifier, listings, labels, cache)?;
    let mut folds = split::folds(&rows, settings.seed);

    if settings.lora.is_some() {
        // The adapters must not see the rows that the head is then judged on.
        folds.truncate(1);
    }
    let names = Validation::new(classifier.head(), &rows, &folds, &[], None)?;

    let mut adapter_losses = Vec::new();
    if let Some(encoder) = settings.lora {
        let seen = folds.first().map_or_else(|| Vec::from_iter(0..rows.len()), |fold| fold.training.clone());
        let seen = seen.into_iter().map(|row| (&rows[row], &listings[rows[row].listing])).collect();
        let tuning = lora::tune(encoder, seen, settings.seed, cache)?;
        adapter_losses = tuning.losses;
        let mut model = classifier.into_model();
        model.replace(encoder.weights(), &tuning.weights);
        classifier = Classifier::new(model).remembering(cache);
        let count = rows.len();
        rows = read(&mut classifier, listings, labels, cache)?.0;
        if rows.len() != count {
            return Err(ErrorCode::BadPhoto.because("photos changed while training ran; train again"));
        }
    }

    let start = std::time::Instant::now();
    let task = fit::Task { head: classifier.head(), rows: &rows, features: Features::new(&rows), settings };
    let (learned, check) = Search { task: &task, folds: &folds, names, progress: cache.progress.as_ref() }.run()?;
    let labelled: HashSet<_> = rows.iter().map(|row| row.label).collect();
    let categories_without_rows =
        classifier.head().taxonomy().selectable().iter().filter(|it| !labelled.contains(it)).count();
    let summary = Summary {
        rows: rows.len(),
        categories_without_rows,
        troubles,
        check,
        adapter_losses,
        fitting: start.elapsed(),
    };
    let mut model = classifier.into_model();
    match learned {
        Some(learned) => model.replace(Part::Head, &learned.to_weights()),
        None => model.forget_training(),
    }
    Ok((model, summary))
}

type Troubles = Vec<(usize, Error)>;

fn read(
    classifier: &mut Classifier,
    listings: &[Listing],
    labels: &[usize],
    cache: &Cache,
) -> Result<(Vec<Row>, Troubles)> {
    let report = |done| cache.report(Task::Encode, done as u64, listings.len() as u64);
    let (mut rows, mut troubles) = (Vec::new(), Vec::new());
    let all = classifier.read_all(listings, report, |_, evidence| evidence)?;
    for (listing, (evidence, &label)) in all.into_iter().zip(labels).enumerate() {
        troubles.extend(evidence.trouble().map(|error| (listing, error)));
        if evidence.inputs().is_some() {
            rows.push(Row {
                listing,
                grams: evidence.title.as_deref().map(grams::of).unwrap_or_default(),
                evidence,
                label,
            });
        }
    }
    if rows.is_empty() {
        return Err(ErrorCode::BadCatalogue.because("no labelled row has a title or a photo that can be read"));
    }
    Ok((rows, troubles))
}
