//! Choosing the step size and the epochs on validation rows, then fitting to all rows.

use super::fit::{Fit, Task};
use super::split::Fold;
use super::validation::Validation;
use super::{Check, Row};
use crate::head::Inputs;
use crate::head::learned::Learned;
use crate::{Progress, Result};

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

pub struct Search<'a> {
    pub task: &'a Task<'a>,
    pub folds: &'a [Fold],
    pub progress: Option<&'a Progress>,
}

impl Search<'_> {
    /// The calibrated head, and how it did on validation rows if there were any.
    pub fn run(&self) -> Result<(Learned<Vec<f32>>, Option<Check>)> {
        if self.folds.is_empty() {
            return Ok((self.fit_to_all(CAUTIOUS.0, CAUTIOUS.1)?, None));
        }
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
        let (trained, names) = (self.validate(&best.heads, None)?, self.validate(&[], None)?);
        let check = Check {
            rows: trained.len(),
            exact_match: trained.accuracy(1),
            top3: trained.accuracy(3),
            exact_match_from_names: names.accuracy(1),
        };
        // Labels that teach nothing must not spoil what the names give.
        if names.loss() < best.loss {
            best = Trial { epochs: 0, heads: Vec::new(), ..best };
        }
        // More rows mean more steps. Smaller ones keep the scores at the size that is calibrated.
        let share = self.folds[0].training.len() as f32 / self.task.rows.len() as f32;
        let mut learned = self.fit_to_all(best.rate * share, best.epochs)?;
        for inputs in Inputs::ALL {
            learned.calibrations[inputs as usize] =
                self.validate(&best.heads, Some(inputs))?.calibration(self.task.head.taxonomy());
        }
        Ok((learned, Some(check)))
    }

    /// Fits each fold, an epoch at a time, until the validation loss stops falling.
    fn trial(&self, rate: f32) -> Result<Trial> {
        let mut fits: Vec<_> = self.folds.iter().map(|fold| Fit::new(self.task, &fold.training, rate)).collect();
        let total = MOST_EPOCHS * self.folds.iter().map(|fold| fold.training.len()).sum::<usize>();
        let mut advance = self.reporter(crate::Task::Tune, total);
        let mut best = Trial { rate, epochs: 0, loss: f32::INFINITY, heads: Vec::new() };
        for epochs in 1..=MOST_EPOCHS {
            fits.iter_mut().try_for_each(|fit| fit.epoch(&mut advance))?;
            // Judged as it would ship: pruned and quantized.
            let shipped = |fit: &Fit| Learned::load(fit.learned().to_weights(), self.task.head.taxonomy());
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

    fn fit_to_all(&self, rate: f32, epochs: usize) -> Result<Learned<Vec<f32>>> {
        let mut fit = Fit::new(self.task, &Vec::from_iter(0..self.task.rows.len()), rate);
        let mut advance = self.reporter(crate::Task::Train, epochs * self.task.rows.len());
        (0..epochs).try_for_each(|_| fit.epoch(&mut advance))?;
        Ok(fit.learned())
    }

    /// With no `heads`, from names alone.
    fn validate(&self, heads: &[Learned], inputs: Option<Inputs>) -> Result<Validation> {
        let mut validation = Validation::default();
        for (index, fold) in self.folds.iter().enumerate() {
            let rows: Vec<&Row> = fold.validation.iter().map(|&row| &self.task.rows[row]).collect();
            validation.add(self.task.head, heads.get(index), &rows, inputs)?;
        }
        Ok(validation)
    }

    fn reporter(&self, task: crate::Task<'static>, total: usize) -> impl FnMut(usize) {
        let mut done = 0;
        move |rows| {
            if let Some(progress) = self.progress.filter(|_| done < total) {
                done = total.min(done + rows);
                progress(task, done as u64, total as u64);
            }
        }
    }
}
