//! Teaching a model with labelled listings, once a host has encoded them.

mod balance;
mod features;
mod fit;
mod gram_weights;
mod lora;
mod loss;
mod network;
mod row;
mod search;
mod settings;
mod split;
mod validation;

use std::collections::HashSet;

use features::Features;
use fit::Problem;
pub use row::Example;
use row::Row;
use search::Search;
pub use settings::{Ablation, Settings};
use split::Fold;
use validation::Validation;

use crate::encoders::Encoder;
use crate::format::Weights;
use crate::head::Head;
use crate::pixels::Pixels;
use crate::{Error, ErrorCode, Progress, Result};

/// What training did.
#[derive(Clone, Debug)]
pub struct Training {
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

/// Rows to learn from, and those of them that are set aside for validation.
pub struct TrainingSet<'a> {
    settings: &'a Settings,
    rows: Vec<Row>,
    categories: usize,
    folds: Vec<Fold>,
    /// The validation rows, from names alone and before any encoder is tuned.
    names: Validation,
}

impl<'a> TrainingSet<'a> {
    /// `head` has the names that the examples need.
    pub fn new(head: &Head, examples: Vec<Example>, settings: &'a Settings) -> Result<Self> {
        let categories = head.taxonomy().categories().len();
        let rows = Row::all(examples, categories);
        let mut folds = split::folds(&rows, settings.seed);
        if settings.lora.is_some() {
            // The adapters must not see the rows that the head is then judged on.
            folds.truncate(1);
        }
        Ok(Self { names: Validation::new(head, &rows, &folds, &[], None)?, settings, rows, categories, folds })
    }

    /// Trains adapters on an encoder's unquantized `weights`. `pixels` gives the photo of the listing at an index.
    pub fn tune(
        &self,
        encoder: Encoder,
        weights: Weights,
        pixels: &dyn Fn(usize) -> Result<Pixels>,
        progress: Option<&Progress>,
    ) -> Result<lora::Tuning> {
        let seen = match self.folds.first() {
            Some(fold) => fold.training.iter().map(|&row| &self.rows[row]).collect(),
            None => self.rows.iter().collect(),
        };
        lora::tune(encoder, weights, seen, pixels, self.settings.seed, progress)
    }

    /// Takes the same examples, as a tuned encoder reads them.
    pub fn replace_examples(&mut self, examples: Vec<Example>) -> Result<()> {
        if examples.len() != self.rows.len() {
            return Err(ErrorCode::BadPhoto.because("photos changed while training ran; train again"));
        }
        self.rows = Row::all(examples, self.categories);
        Ok(())
    }

    /// The part that holds what was learned, or `None` if the labels teach nothing.
    pub fn fit(self, head: &Head, progress: Option<&Progress>) -> Result<(Option<Weights>, Training)> {
        let (start, Self { settings, rows, folds, names, .. }) = (std::time::Instant::now(), self);
        let problem = Problem { head, rows: &rows, features: Features::new(&rows), settings };
        let (learned, check) = Search { problem: &problem, folds: &folds, names, progress }.run()?;
        let labelled: HashSet<_> = rows.iter().map(|row| row.label).collect();
        let training = Training {
            rows: rows.len(),
            categories_without_rows: head.taxonomy().selectable().iter().filter(|it| !labelled.contains(it)).count(),
            troubles: Vec::new(),
            check,
            adapter_losses: Vec::new(),
            fitting: start.elapsed(),
        };
        Ok((learned.map(|learned| learned.to_weights()), training))
    }
}
