//! Each head's loss, in burn. [`Scorer`] is the same arithmetic for one listing, with no gradients.

use burn::tensor::activation::log_softmax;
use burn::tensor::{Device, Int, Tensor, TensorData};

use super::Settings;
use crate::head::levels::IMPOSSIBLE;
use crate::head::{HeadKind, Scorer};
use crate::ops::tensor;
use crate::taxonomy::Taxonomy;

/// The index tensors that lead from a head's outputs to its softmaxes.
pub struct Loss {
    scorer: Scorer,
    level_weights: Vec<f32>,
    disagreement_weight: f32,
    /// The categories at which paths end, in the order of `ttc`'s softmax.
    endings: Vec<usize>,
    /// The lowest slot of each of those paths.
    lowest: Tensor<1, Int>,
    /// For each level, each slot's output. One past the last output stands for none.
    picks: Vec<Tensor<1, Int>>,
    /// For each level, where each slot's parent is on the level above.
    parents: Vec<Tensor<1, Int>>,
    device: Device,
}

impl Loss {
    pub fn new(scorer: &Scorer, taxonomy: &Taxonomy, settings: &Settings, device: &Device) -> Self {
        let (levels, endings, none) = (&scorer.levels, taxonomy.selectable(), scorer.outputs.len());
        let output = |slot: usize| scorer.outputs.binary_search(&slot).unwrap_or(none);
        let parents = |level: usize| {
            let above = levels.ranges[level.saturating_sub(1)].start;
            indices(
                levels.slots[levels.ranges[level].clone()].iter().map(|slot| slot.parent.unwrap_or(0) - above),
                device,
            )
        };
        Self {
            lowest: indices(endings.iter().map(|&ending| levels.lowest(ending)), device),
            picks: levels.ranges.iter().map(|slots| indices(slots.clone().map(output), device)).collect(),
            parents: (0..levels.ranges.len()).map(parents).collect(),
            scorer: scorer.clone(),
            level_weights: settings.level_weights.clone(),
            disagreement_weight: settings.disagreement_weight(),
            endings,
            device: device.clone(),
        }
    }

    /// A row's name scores, in the form that [`Self::of`] takes them.
    pub fn names_input(&self, taxonomy: &Taxonomy, names: &[f32]) -> Vec<f32> {
        match self.scorer.kind {
            HeadKind::Ttc => self.endings.iter().map(|&ending| names[ending].max(IMPOSSIBLE)).collect(),
            _ => self.scorer.priors(taxonomy, names),
        }
    }

    /// The sum over a batch's rows.
    pub fn of(&self, outputs: Tensor<2>, names: Vec<f32>, labels: &[usize]) -> Tensor<1> {
        let width = names.len() / labels.len();
        let names = tensor(names, width, &self.device);
        let outputs = Tensor::cat(vec![outputs, Tensor::zeros([labels.len(), 1], &self.device)], 1);
        let picked = self.picks.iter().map(|picks| outputs.clone().select(1, picks.clone()));
        if self.scorer.kind == HeadKind::Ttc {
            let places = labels.iter().map(|label| self.endings.partition_point(|ending| ending < label));
            let mut along: Vec<Tensor<2>> = Vec::new();
            for (own, parents) in picked.zip(&self.parents) {
                along.push(along.last().map_or(own.clone(), |above| above.clone().select(1, parents.clone()) + own));
            }
            return self.surprise(log_softmax(Tensor::cat(along, 1).select(1, self.lowest.clone()) + names, 1), places);
        }

        let paths: Vec<_> = labels.iter().map(|&label| self.scorer.levels.path(label)).collect();
        let mut loss = Tensor::zeros([1], &self.device);
        let mut above: Option<Tensor<2>> = None;
        for (level, (mut logits, slots)) in picked.zip(&self.scorer.levels.ranges).enumerate() {
            let of_parent = above.map(|above| above.exp().select(1, self.parents[level].clone()));
            if let (HeadKind::TtcPublished, Some(mask)) = (self.scorer.kind, &of_parent) {
                logits = logits * mask.clone();
            }
            let own =
                log_softmax(logits / self.scorer.temperature + names.clone().narrow(1, slots.start, slots.len()), 1);
            let weight = self.level_weights.get(level).copied().unwrap_or(1.0);
            loss = loss + self.surprise(own.clone(), paths.iter().map(|path| path[level] - slots.start)) * weight;
            if let Some(of_parent) = of_parent.filter(|_| self.disagreement_weight > 0.0) {
                // The chance that draws from the two levels are not parent and child. The paper's indicator of the
                // same event has no gradient.
                let agreement = (own.clone().exp() * of_parent).sum();
                loss = loss + (-agreement + labels.len() as f32) * self.disagreement_weight;
            }
            above = Some(own);
        }
        loss
    }

    fn surprise(&self, log_probabilities: Tensor<2>, places: impl Iterator<Item = usize>) -> Tensor<1> {
        -log_probabilities.gather(1, indices(places, &self.device).unsqueeze_dim(1)).sum()
    }
}

pub fn indices(values: impl Iterator<Item = usize>, device: &Device) -> Tensor<1, Int> {
    let values: Vec<_> = values.map(|value| value as i32).collect();
    let shape = [values.len()];
    Tensor::from_data(TensorData::new(values, shape), device)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encoders::noise;

    /// What is trained has to be what later answers.
    #[test]
    fn each_loss_is_the_surprise_under_the_head_that_ships() {
        let taxonomy = Taxonomy::parse(b"A\nB\nB > C\nB > D > E\nB > D > F\nG > H", "tree").unwrap();
        let (device, label) = (Device::flex(), 2);
        let mut names = vec![f32::NEG_INFINITY; taxonomy.categories().len()];
        taxonomy.selectable().into_iter().zip(noise(1, 9, 2.0)).for_each(|(category, score)| names[category] = score);
        for kind in [HeadKind::Ttc, HeadKind::TtcPublished, HeadKind::Flat, HeadKind::Dhc] {
            let mut scorer = Scorer::new(kind, 0.7, &taxonomy);
            scorer.outputs = (1..scorer.levels.slots.len()).collect();
            let outputs = noise(2, scorer.outputs.len(), 3.0);
            let scores = scorer.score(&taxonomy, &outputs, names.clone());
            let mut expected = match &scores.by_level {
                Some(by_level) => -scorer.levels.path(label).into_iter().map(|slot| by_level[slot]).sum::<f32>(),
                None => -scores.distribution(&taxonomy).ending[label].ln(),
            };
            if let (HeadKind::Dhc, Some(by_level)) = (kind, &scores.by_level) {
                let slots = scorer.levels.slots.iter().zip(by_level);
                expected +=
                    2.0 - slots.filter_map(|(slot, own)| Some((own + by_level[slot.parent?]).exp())).sum::<f32>();
            }
            let loss = Loss::new(&scorer, &taxonomy, &Settings { kind, ..Settings::default() }, &device);
            let outputs = tensor(outputs, scorer.outputs.len(), &device);
            let actual: f32 = loss.of(outputs, loss.names_input(&taxonomy, &names), &[label]).into_scalar();
            assert!((actual - expected).abs() < 1e-4, "{kind:?}: {actual} against {expected}");
        }
    }
}
