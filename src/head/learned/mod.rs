//! What training adds to a model: a logit for each category, from the listing's vectors and its title's grams.

mod familiarity;

pub use familiarity::Familiarity;
use serde::{Deserialize, Serialize};

use super::calibration::Calibration;
use super::gate::Experts;
use super::grams::{self, GramTable};
use super::projection::Projection;
use super::scorer::{HeadKind, Scorer};
use super::{Channel, Evidence, InputSet, Parameters, Scored};
use crate::encoders::Encoder;
use crate::format::{Weights, unusable};
use crate::{Input, Result, Taxonomy};

const BITS: f32 = 6.0;

/// What a listing's logits are multiplied by. A head that has learned from several inputs makes up for a missing one,
/// as the name scores do.
pub fn gain(channels: impl Iterator<Item = Channel>, inputs: InputSet, parameters: &Parameters) -> f32 {
    let input = |channel| if let Channel::Encoded(input, _) = channel { Some(input) } else { None };
    let learned = InputSet::of(channels.filter_map(input));
    if learned.count() > 1 && !inputs.includes(learned) { parameters.training.lone_input_gain } else { 1.0 }
}

/// A linear layer on one of a listing's vectors.
#[derive(Clone, Debug)]
pub struct Dense<M> {
    /// Which vector.
    pub channel: Channel,
    /// Taken off the vector first, so that a missing vector counts as an average one.
    pub mean: Vec<f32>,
    /// A row for each output.
    pub matrix: M,
}

/// A trained head. Its matrices are `f32` when it comes from training, and quantized once it is loaded.
#[derive(Clone, Debug)]
pub struct Learned<M = Projection> {
    /// What its outputs are, and what becomes of them.
    pub scorer: Scorer,
    /// One for each vector that training rows had.
    pub dense: Vec<Dense<M>>,
    /// One for each output.
    pub bias: Vec<f32>,
    /// The title's share of each output.
    pub grams: GramTable,
    /// In the order of [`InputSet::all`]; `None` where there were too few rows to tell.
    pub calibrations: Vec<Option<Calibration>>,
    /// Without it, the head counts in full for every listing.
    pub familiarity: Option<Familiarity>,
}

#[derive(Serialize, Deserialize)]
struct Description {
    kind: HeadKind,
    temperature: f32,
    /// Each vector's encoder, or `None` for the user's own features, and its width.
    vectors: Vec<(Option<Encoder>, usize)>,
    /// Each encoded vector's input. Where this is missing, it is the first input that the encoder can read.
    #[serde(default)]
    inputs: Vec<Input>,
    calibrations: Vec<Option<Calibration>>,
}

impl Learned<Vec<f32>> {
    /// Undoes [`Self::to_weights`], but for its rounding.
    pub fn from_weights(weights: Weights, taxonomy: &Taxonomy) -> Result<Self> {
        Self::read(weights, taxonomy, Projection::take_values)
    }

    /// The part of a model that holds it.
    pub fn to_weights(&self) -> Weights {
        let Scorer { kind, temperature, outputs, name_trust, .. } = &self.scorer;
        let encoded =
            |dense: &Dense<_>| if let Channel::Encoded(input, by) = dense.channel { Some((input, by)) } else { None };
        let description = Description {
            kind: *kind,
            temperature: *temperature,
            vectors: self.dense.iter().map(|dense| (encoded(dense).map(|(_, by)| by), dense.mean.len())).collect(),
            inputs: self.dense.iter().filter_map(encoded).map(|(input, _)| input).collect(),
            calibrations: self.calibrations.clone(),
        };
        let mut weights = Weights::default();
        weights.put_text("head", serde_json::to_string(&description).expect("a description is always JSON"));
        weights.put_integers("outputs", outputs.iter().map(|&slot| slot as i32).collect());
        weights.put_floats("name_trust", name_trust.clone());
        weights.put_floats("bias", self.bias.clone());
        for (index, Dense { mean, matrix, .. }) in self.dense.iter().enumerate() {
            weights.put_floats(&format!("mean.{index}"), mean.clone());
            Projection::put(&mut weights, &format!("dense.{index}"), matrix.chunks(mean.len()), mean.len(), BITS);
        }
        self.grams.put(&mut weights);
        self.familiarity.iter().for_each(|familiarity| familiarity.put(&mut weights));
        weights
    }
}

/// Takes a named matrix of so many rows and columns.
type Take<M> = fn(&mut Weights, &str, usize, usize) -> Result<M>;

impl<M> Learned<M> {
    fn read(mut weights: Weights, taxonomy: &Taxonomy, take: Take<M>) -> Result<Self> {
        let Description { kind, temperature, vectors, inputs, calibrations } =
            serde_json::from_str(&weights.take_text("head")?).map_err(|_| unusable("head"))?;
        let outputs = weights.take_integers("outputs")?.into_iter().map(|slot| slot as usize).collect();
        let name_trust = weights.take_floats("name_trust", taxonomy.categories().len())?;
        let scorer = Scorer { outputs, name_trust, ..Scorer::new(kind, temperature, taxonomy) };
        if scorer.outputs.iter().any(|&slot| slot >= scorer.levels.slots.len()) {
            return Err(unusable("outputs"));
        }
        let count = scorer.outputs.len();
        let dense = vectors.into_iter().enumerate().map(|(index, (encoder, width))| {
            let usual = |by: Encoder| Input::ALL.into_iter().find(|input| input.modality() == by.modality());
            let encoded = |by| Some(Channel::Encoded(inputs.get(index).copied().or_else(|| usual(by))?, by));
            let channel = encoder.and_then(encoded).unwrap_or(Channel::Own);
            let mean = weights.take_floats(&format!("mean.{index}"), width)?;
            Ok(Dense { channel, mean, matrix: take(&mut weights, &format!("dense.{index}"), count, width)? })
        });
        let dense = dense.collect::<Result<_>>()?;
        let (bias, grams) = (weights.take_floats("bias", count)?, GramTable::take(&mut weights, count)?);
        let familiarity = Familiarity::take(&mut weights, taxonomy.categories().len())?;
        Ok(Self { scorer, dense, bias, grams, calibrations, familiarity })
    }
}

impl Learned {
    /// Loads what [`Learned::to_weights`] made for this taxonomy.
    pub fn load(weights: Weights, taxonomy: &Taxonomy) -> Result<Self> {
        Self::read(weights, taxonomy, Projection::take)
    }

    /// The length of the user's own features, if those are what it reads.
    pub fn features_width(&self) -> Option<usize> {
        self.dense.iter().find(|dense| dense.channel == Channel::Own).map(|dense| dense.mean.len())
    }

    /// Adds what was learned to a listing's name scores, as far as the listing is like the training rows.
    pub fn score(
        &self,
        taxonomy: &Taxonomy,
        parameters: &Parameters,
        evidence: &Evidence,
        names: &[f32],
    ) -> Result<Scored> {
        let grams = evidence.text(Input::Title).map(grams::of).unwrap_or_default();
        let found = self.grams.find(&grams);
        let scores = self.scorer.score(taxonomy, &self.outputs(parameters, evidence, &found)?, names.to_vec());
        let calibration = evidence.inputs().index().and_then(|index| *self.calibrations.get(index)?);
        let totals = scores.totals(taxonomy);
        let totals = calibration.map(|calibration| calibration.apply(&totals)).unwrap_or(totals);

        let known_grams = |category: usize| {
            let output = self.scorer.outputs.binary_search(&self.scorer.levels.lowest(category));
            output.map_or(0, |output| self.grams.count_with(&found, output)) as f32 / grams.len().max(1) as f32
        };
        let experts = Experts { taught: &totals, plain: names };
        let weight =
            self.familiarity.as_ref().map_or(1.0, |it| it.weight(&parameters.training, evidence, experts, known_grams));
        let by_level = scores.by_level.map(|taught| {
            Experts { taught: &taught, plain: &self.scorer.priors(taxonomy, names) }.mixed_log_probabilities(weight)
        });
        let plain = parameters.names.confident;
        let trained = calibration.map_or(plain, |calibration| calibration.confident);
        Ok(Scored {
            totals: experts.mixed(weight),
            by_level,
            confident_from: weight * trained + (1.0 - weight) * plain,
            is_calibrated: calibration.is_some() && weight > 0.5,
        })
    }

    /// The logit of each output.
    fn outputs(&self, parameters: &Parameters, evidence: &Evidence, grams: &grams::Found) -> Result<Vec<f32>> {
        let mut outputs = self.bias.clone();
        for Dense { channel, mean, matrix } in &self.dense {
            let Some(vector) = evidence.vector(*channel) else { continue };
            let centred: Vec<_> = vector.iter().zip(mean).map(|(value, mean)| value - mean).collect();
            outputs.iter_mut().zip(matrix.apply(&centred)?).for_each(|(output, product)| *output += product);
        }
        self.grams.add(grams, &mut outputs);
        let gain = gain(self.dense.iter().map(|dense| dense.channel), evidence.inputs(), parameters);
        outputs.iter_mut().for_each(|output| *output *= gain);
        Ok(outputs)
    }
}
