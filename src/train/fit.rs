//! One head, fitted to some rows by stochastic gradient descent.
//!
//! Steps shrink from epoch to epoch, so their first size bounds how far the weights can get from zero, which is the
//! model from names alone. That size is the regularisation.

use burn::tensor::{Device, Tensor};
use rayon::prelude::*;

use super::balance::Balance;
use super::features::Features;
use super::gram_weights::GramWeights;
use super::loss::Loss;
use super::network::Network;
use super::{Row, Settings};
use crate::head::grams::Found;
use crate::head::learned::{Learned, gain};
use crate::head::levels::Slot;
use crate::head::{Head, HeadKind, InputSet, Scorer};
use crate::ops::{tensor, values};
use crate::{Input, Result};

const RATE_DECAY: f32 = 0.75;
/// For each input of a row that has several, the chance that the row is shown with only that one.
const ALONE: f32 = 0.3;
/// In `ttc` a parent is on many paths. At full gain it would learn far faster than its children.
const PARENT_GAIN: f32 = 0.6;

/// What all fits of one training run share.
pub struct Problem<'a> {
    /// Gives the name scores.
    pub head: &'a Head,
    pub rows: &'a [Row],
    pub features: Features,
    pub settings: &'a Settings,
}

pub struct Fit<'a> {
    problem: &'a Problem<'a>,
    /// Indices of the problem's rows, and their grams as the table knows them.
    rows: Vec<(usize, Found)>,
    scorer: Scorer,
    balance: Balance,
    /// Multiplies each output.
    gains: Vec<f32>,
    network: Network,
    grams: GramWeights,
    loss: Loss,
    rate: f32,
    epochs: usize,
    random: fastrand::Rng,
    device: Device,
}

impl<'a> Fit<'a> {
    pub fn new(problem: &'a Problem<'a>, rows: &[usize], rate: f32) -> Self {
        let (taxonomy, settings, device) = (problem.head.taxonomy(), problem.settings, Device::flex().autodiff());
        let mut scorer = Scorer::new(settings.kind, settings.temperature, taxonomy);
        let paths: Vec<_> = rows.iter().map(|&row| scorer.levels.path(problem.rows[row].label)).collect();
        scorer.outputs = paths.concat();
        scorer.outputs.sort_unstable();
        scorer.outputs.dedup();
        let balance = Balance::new(rows.iter().map(|&row| problem.rows[row].label), taxonomy.categories().len());
        scorer.name_trust = balance.name_trust();
        let output = |slot: &usize| scorer.outputs.partition_point(|output| output < slot) as u32;
        let outputs: Vec<Vec<_>> = paths.iter().map(|path| path.iter().map(output).collect()).collect();
        let grams = GramWeights::new(
            rows.iter().zip(&outputs).map(|(&row, outputs)| (&problem.rows[row].grams[..], &outputs[..])),
        );
        let is_parent = |Slot { category, ended, .. }| !ended && !taxonomy.categories()[category].leaf;
        let of_output = |&slot: &usize| {
            if scorer.kind == HeadKind::Ttc && is_parent(scorer.levels.slots[slot]) { PARENT_GAIN } else { 1.0 }
        };
        Self {
            problem,
            rows: rows.par_iter().map(|&row| (row, grams.table.find(&problem.rows[row].grams))).collect(),
            gains: scorer.outputs.iter().map(of_output).collect(),
            network: Network::new(problem.features.width(), &scorer, settings, &device),
            loss: Loss::new(&scorer, taxonomy, settings, &device),
            scorer,
            balance,
            grams,
            rate,
            epochs: 0,
            random: fastrand::Rng::with_seed(settings.seed),
            device,
        }
    }

    /// Goes through the rows once. `on_batch` hears how many rows each step took.
    pub fn epoch(&mut self, mut on_batch: impl FnMut(usize)) -> Result<()> {
        let mut order = Vec::from_iter(0..self.rows.len());
        self.random.shuffle(&mut order);
        let batches = order.chunks((order.len() / 16).clamp(8, 128));
        let count = batches.len() as f32;
        for (index, batch) in batches.enumerate() {
            let time = self.epochs as f32 + (index + 1) as f32 / count;
            // The first half epoch warms up.
            self.step(batch, self.rate * RATE_DECAY.powf(time) * (2.0 * time).min(1.0))?;
            on_batch(batch.len());
        }
        self.epochs += 1;
        Ok(())
    }

    /// The head as it stands, uncalibrated and counting in full for every listing.
    pub fn learned(&self) -> Learned<Vec<f32>> {
        let folded = self.network.forward(Tensor::eye(self.problem.features.width(), &self.device)) * self.gains();
        let (dense, bias) = self.problem.features.layers(&values(folded.transpose()));
        Learned {
            scorer: self.scorer.clone(),
            dense,
            bias,
            grams: self.grams.pruned(&self.gains),
            calibrations: Vec::new(),
            familiarity: None,
        }
    }

    fn step(&mut self, batch: &[usize], rate: f32) -> Result<()> {
        let Problem { head, rows, features, .. } = self.problem;
        let mut draw = |&at: &usize| {
            let (evidence, chance) = (&rows[self.rows[at].0].evidence, self.random.f32());
            let alone = evidence.entries.get((chance / ALONE) as usize);
            alone.map_or(evidence.inputs(), |entry| InputSet::of([entry.input]))
        };
        let shown: Vec<_> = batch.iter().map(|at| (&self.rows[*at], draw(at))).collect();

        let Self { scorer, balance, loss, grams: GramWeights { table, .. }, .. } = &*self;
        let outputs = scorer.outputs.len();
        let prepare = |&((row, grams), inputs): &(&(usize, _), InputSet)| {
            let evidence = rows[*row].evidence.only(inputs);
            let mut from_grams = vec![0.0; outputs];
            if inputs.contains(Input::Title) {
                table.add(grams, &mut from_grams);
            }
            let mut names = scorer.trusted(rows[*row].name_scores(head, &evidence)?);
            balance.handicap(&mut names, rows[*row].label);
            Ok([
                features.of(&evidence),
                from_grams,
                loss.names_input(head.taxonomy(), &names),
                vec![gain(features.channels(), inputs, &head.parameters)],
            ])
        };
        let prepared = shown.par_iter().map(prepare).collect::<Result<Vec<_>>>()?;
        let [x, from_grams, names, row_gains] =
            [0, 1, 2, 3].map(|part| Vec::from_iter(prepared.iter().map(|row| &row[part][..])).concat());
        let labels: Vec<_> = shown.iter().map(|((row, _), _)| rows[*row].label).collect();

        let from_grams = tensor(from_grams, outputs, &self.device).require_grad();
        let logits =
            (self.network.forward(tensor(x, features.width(), &self.device)) + from_grams.clone()) * self.gains();
        let mut gradients = self.loss.of(logits * tensor(row_gains, 1, &self.device), names, &labels).backward();
        let of_outputs = values(from_grams.grad_remove(&mut gradients).expect("the grams are part of the loss"));
        self.network.step(&mut gradients, rate);
        let titled =
            shown.iter().zip(of_outputs.chunks(outputs)).filter(|((_, inputs), _)| inputs.contains(Input::Title));
        let titled: Vec<_> = titled.map(|(((_, grams), _), gradient)| (grams, gradient)).collect();
        self.grams.step(&titled, rate * self.balance.gram_rate());
        Ok(())
    }

    fn gains(&self) -> Tensor<2> {
        tensor(self.gains.clone(), self.gains.len(), &self.device)
    }
}
