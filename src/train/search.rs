//! Choosing the step size and the epochs on validation rows, then fitting to all rows.

use super::Check;
use super::fit::{Fit, Problem};
use super::split::Fold;
use super::validation::Validation;
use crate::head::learned::{Familiarity, Learned};
use crate::head::{Channel, InputSet};
use crate::{Progress, Result, Task};

const FIRST_RATE: f32 = 1.0;
/// Between one step size and the next that is tried.
const RATE_FACTOR: f32 = 2.5;
const MOST_TRIALS: usize = 4;
const MOST_EPOCHS: usize = 10;
/// An epoch or a larger step size has to lower the validation loss by this share to be worth another.
const WORTHWHILE: f32 = 0.003;
/// For a catalogue too small to validate on: little enough that the names still lead.
const CAUTIOUS: (f32, usize) = (0.5, 4);

struct Trial {
    rate: f32,
    epochs: usize,
    loss: f32,
    /// One for each fold.
    heads: Vec<Learned>,
}

/// A head before it is quantized.
type Fitted = Learned<Vec<f32>>;

pub struct Search<'a> {
    pub problem: &'a Problem<'a>,
    pub folds: &'a [Fold],
    /// The validation rows, from names alone.
    pub names: Validation,
    pub progress: Option<&'a Progress>,
}

impl Search<'_> {
    /// The calibrated head, or `None` if the labels teach nothing; and how that did on the validation rows, if any.
    pub fn run(&self) -> Result<(Option<Fitted>, Option<Check>)> {
        if self.folds.is_empty() {
            return Ok((Some(self.fit_to_all(CAUTIOUS.0, CAUTIOUS.1)?), None));
        }
        let mut best = self.best_trial()?;
        if self.has_names() && (self.names.loss() < best.loss || self.names.is_guesswork(best.loss)) {
            return Ok((None, Some(self.check(&self.names))));
        }
        // More rows mean more steps. Smaller ones keep the scores at the size that is calibrated.
        let share = self.folds[0].training.len() as f32 / self.problem.rows.len() as f32;
        let mut learned = self.fit_to_all(best.rate * share, best.epochs)?;
        for inputs in InputSet::all() {
            learned
                .calibrations
                .push(self.validate(&best.heads, Some(inputs))?.calibration(self.problem.head.taxonomy()));
        }
        // What is reported is the head as it will answer.
        for (head, fold) in best.heads.iter_mut().zip(self.folds) {
            (head.calibrations, head.familiarity) = (learned.calibrations.clone(), self.familiarity(&fold.training));
        }
        Ok((Some(learned), Some(self.check(&self.validate(&best.heads, None)?))))
    }

    /// Walks to larger or to smaller step sizes while they pay.
    fn best_trial(&self) -> Result<Trial> {
        let mut best = self.trial(FIRST_RATE)?;
        let mut factor = RATE_FACTOR;
        for number in 1..MOST_TRIALS {
            let next = self.trial(best.rate * factor)?;
            let gain = 1.0 - next.loss / best.loss;
            if gain > 0.0 {
                best = next;
            }
            if number == 1 && gain <= 0.0 {
                factor = factor.recip();
            } else if gain < 3.0 * WORTHWHILE {
                break;
            }
        }
        Ok(best)
    }

    /// Fits each fold, an epoch at a time, until the validation loss stops falling.
    fn trial(&self, rate: f32) -> Result<Trial> {
        let mut fits: Vec<_> = self.folds.iter().map(|fold| Fit::new(self.problem, &fold.training, rate)).collect();
        let total = MOST_EPOCHS * self.folds.iter().map(|fold| fold.training.len()).sum::<usize>();
        let mut advance = self.reporter(Task::Tune, total);
        let mut best = Trial { rate, epochs: 0, loss: f32::INFINITY, heads: Vec::new() };
        for epochs in 1..=MOST_EPOCHS {
            fits.iter_mut().try_for_each(|fit| fit.epoch(&mut advance))?;
            // Judged as it would ship: pruned and quantized.
            let shipped = |fit: &Fit| Learned::load(fit.learned().to_weights(), self.problem.head.taxonomy());
            let heads = fits.iter().map(shipped).collect::<Result<Vec<_>>>()?;
            let loss = self.validate(&heads, None)?.loss();
            // Early steps are large, and their noise is no reason to stop.
            let stalled = epochs >= 4 && loss > best.loss * (1.0 - WORTHWHILE);
            if loss < best.loss {
                best = Trial { rate, epochs, loss, heads };
            }
            if stalled {
                break;
            }
        }
        advance(total);
        Ok(best)
    }

    fn fit_to_all(&self, rate: f32, epochs: usize) -> Result<Fitted> {
        let all = Vec::from_iter(0..self.problem.rows.len());
        let mut fit = Fit::new(self.problem, &all, rate);
        let mut advance = self.reporter(Task::Train, epochs * all.len());
        (0..epochs).try_for_each(|_| fit.epoch(&mut advance))?;
        Ok(Learned { familiarity: self.familiarity(&all), ..fit.learned() })
    }

    /// Whether there are name scores to fall back on. The user's own features have none.
    fn has_names(&self) -> bool {
        self.problem.features.channels().all(|channel| channel != Channel::Own)
    }

    fn familiarity(&self, rows: &[usize]) -> Option<Familiarity> {
        let labelled = rows.iter().map(|&row| (&self.problem.rows[row].evidence, self.problem.rows[row].label));
        self.has_names().then(|| Familiarity::new(labelled, self.problem.head.taxonomy().categories().len()))
    }

    fn validate(&self, heads: &[Learned], inputs: Option<InputSet>) -> Result<Validation> {
        Validation::new(self.problem.head, self.problem.rows, self.folds, heads, inputs)
    }

    fn check(&self, validation: &Validation) -> Check {
        Check {
            rows: validation.len(),
            exact_match: validation.accuracy(1),
            top3: validation.accuracy(3),
            exact_match_from_names: self.names.accuracy(1),
        }
    }

    fn reporter(&self, task: Task<'static>, total: usize) -> impl FnMut(usize) {
        let mut done = 0;
        move |rows| {
            if let Some(progress) = self.progress.filter(|_| done < total) {
                done = total.min(done + rows);
                progress(task, done as u64, total as u64);
            }
        }
    }
}
