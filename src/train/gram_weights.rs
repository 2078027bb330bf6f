//! The grams' weights while they are learned.
//!
//! They are far too sparse for a tensor, so they take the logits' gradient from autodiff and go the last step by hand.

use std::collections::HashMap;

use rayon::prelude::*;

use crate::head::grams::{Found, GramTable};

/// A gram gets no weight for an output that has less than one in this many of its rows. That bounds the work for
/// common grams.
const RAREST_SHARE: u32 = 100;
/// The entries that a model keeps: about 2 MB.
const KEPT_ENTRIES: usize = 600_000;

pub struct GramWeights {
    pub table: GramTable,
    /// For each gram, the rows that have it.
    row_counts: Vec<u32>,
    /// For each gram, its squared inverse document frequency, with a mean of one. Steps are multiplied by it.
    rarities: Vec<f32>,
}

impl GramWeights {
    /// Zero weights for what these rows have: each is a title's grams, and the outputs along its label's path.
    pub fn new<'a>(rows: impl Iterator<Item = (&'a [u32], &'a [u32])>) -> Self {
        let (mut counts, mut pairs, mut total) = (HashMap::<u32, u32>::new(), Vec::new(), 0.0_f32);
        for (grams, outputs) in rows {
            total += 1.0;
            for &gram in grams {
                *counts.entry(gram).or_default() += 1;
                pairs.extend(outputs.iter().map(|&output| (gram, output)));
            }
        }
        pairs.par_sort_unstable();
        let common =
            pairs.chunk_by(|a, b| a == b).filter(|same| same.len() as u32 * RAREST_SHARE >= counts[&same[0].0]);
        let table = GramTable::new(common.map(|same| (same[0].0, same[0].1, 0.0)));
        let row_counts: Vec<_> = table.grams().iter().map(|gram| counts[gram]).collect();
        let rarity = |&count: &u32| (((1.0 + total) / (1.0 + count as f32)).ln() + 1.0).powi(2);
        let uses: f64 = row_counts.iter().map(|&count| f64::from(count)).sum();
        let mean = row_counts.iter().map(|count| f64::from(rarity(count) * *count as f32)).sum::<f64>() / uses;
        let rarities = row_counts.iter().map(|count| rarity(count) / mean as f32).collect();
        Self { table, row_counts, rarities }
    }

    /// Moves each row's grams against the gradient of its outputs.
    pub fn step(&mut self, rows: &[(&Found, &[f32])], rate: f32) {
        self.table.runs_mut(4 * rayon::current_num_threads()).into_par_iter().for_each(|mut run| {
            for ((known, share), gradient) in rows {
                for &index in known {
                    for (output, weight) in run.entries(index as usize) {
                        *weight -= rate * share * self.rarities[index as usize] * gradient[*output as usize];
                    }
                }
            }
        });
    }

    /// The entries that move the training rows' logits most, each times its output's gain.
    pub fn pruned(&self, gains: &[f32]) -> GramTable {
        let all = self.table.grams().iter().enumerate().flat_map(|(index, &gram)| {
            self.table.entries(index).iter().map(move |&(output, weight)| {
                let weight = weight * gains[output as usize];
                (weight * weight * self.row_counts[index] as f32, (gram, output, weight))
            })
        });
        let mut effects: Vec<_> = all.clone().map(|(effect, _)| effect).collect();
        let dropped = effects.len().checked_sub(KEPT_ENTRIES + 1);
        let floor = dropped.map_or(0.0, |dropped| *effects.select_nth_unstable_by(dropped, f32::total_cmp).1);
        GramTable::new(all.filter(|(effect, _)| *effect > floor).map(|(_, entry)| entry))
    }
}
