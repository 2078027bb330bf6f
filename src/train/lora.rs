//! The TTC paper's first stage: low-rank adapters tune an encoder to a catalogue's categories.

use std::collections::BTreeMap;

use burn::module::{Module, Param};
use burn::nn::{Dropout, DropoutConfig};
use burn::optim::{AdamWConfig, GradientsParams};
use burn::tensor::activation::log_softmax;
use burn::tensor::{Device, Distribution, Tensor, read_sync};

use super::Row;
use super::loss::indices;
use crate::build::encoders::{Changes, layer_tensors};
use crate::encoders::{Encoder, PhotoEncoder, TextEncoder, sum, unit};
use crate::format::Weights;
use crate::listing::Modality;
use crate::ops::{Attention, Fused, LayerNorm, Matrix, Ops, Plain, tensor, values};
use crate::pixels::Pixels;
use crate::{ErrorCode, Progress, Result, Task};

const RANK: usize = 8;
const ALPHA: f32 = 16.0;
const DROPOUT: f64 = 0.1;
const MOST_ROWS_IN_A_CATEGORY: usize = 1000;
const EPOCHS: usize = 2;
const RATE: f64 = 1e-3;
/// Turns cosines into logits.
const SHARPNESS: f32 = 20.0;

/// The plain form, with a trainable low-rank change to each frozen linear layer.
#[derive(Module, Debug)]
struct Adapted;

#[derive(Module, Debug)]
struct Adapter {
    frozen: <Plain as Ops>::Linear,
    down: Param<Tensor<2>>,
    up: Param<Tensor<2>>,
    dropout: Dropout,
}

impl Ops for Adapted {
    type Linear = Adapter;

    fn load_linear(weights: Matrix, bias: Vec<f32>, device: &Device) -> Adapter {
        let (inputs, outputs) = (weights.width(), bias.len());
        let bound = (inputs as f64).sqrt().recip();
        Adapter {
            frozen: Plain::load_linear(weights, bias, device),
            down: Param::from_tensor(Tensor::random([inputs, RANK], Distribution::Uniform(-bound, bound), device)),
            up: Param::from_tensor(Tensor::zeros([RANK, outputs], device)),
            dropout: DropoutConfig::new(DROPOUT).init(),
        }
    }

    fn linear(layer: &Adapter, x: Tensor<2>, fused: Fused<'_>) -> Tensor<2> {
        Plain::fuse(x, fused, |x| {
            let change = (layer.dropout.forward(x.clone()).matmul(layer.down.val()) * (ALPHA / RANK as f32))
                .matmul(layer.up.val());
            Plain::linear(&layer.frozen, x, Fused::default()) + change
        })
    }

    fn attention(qkv: Tensor<2>, shape: Attention) -> Tensor<2> {
        Plain::attention(qkv, shape)
    }

    fn layer_norm(norm: &LayerNorm, x: Tensor<2>) -> Tensor<2> {
        Plain::layer_norm(norm, x)
    }
}

/// What the adapters add to an encoder's layers, and the mean loss of each epoch.
pub struct Tuning {
    pub changes: Changes,
    pub losses: Vec<f32>,
}

/// Tunes an encoder, given unquantized, on rows. `pixels` gives the photo of the listing at an index.
pub fn tune(
    encoder: Encoder,
    weights: Weights,
    rows: Vec<&Row>,
    pixels: &dyn Fn(usize) -> Result<Pixels>,
    seed: u64,
    progress: Option<&Progress>,
) -> Result<Tuning> {
    let (device, mut random) = (Device::flex().autodiff(), fastrand::Rng::with_seed(seed));
    device.seed(seed);
    let (examples, centres) = balanced_sample(encoder, rows, &mut random);
    if examples.is_empty() {
        return Err(ErrorCode::BadOption.because("no training row has what --lora would tune an encoder on"));
    }
    let trainer = Trainer { centres: tensor(centres, encoder.width(), &device), random, progress };
    let (changes, losses) = if encoder.modality() == Modality::Image {
        let photo = PhotoEncoder::<Adapted>::load(weights, &device)?;
        let batches = examples.chunks(2).map(<[_]>::to_vec).collect();
        trainer.run(photo, batches, |photo, batch| {
            let forward = |example: &Sample| read_sync(photo.forward(&pixels(example.listing)?, None));
            Ok(Tensor::cat(batch.iter().map(forward).collect::<Result<_>>()?, 0))
        })?
    } else {
        let text = TextEncoder::<Adapted>::load(encoder, weights, &device)?;
        let mut by_length = BTreeMap::<_, Vec<_>>::new();
        for example in examples {
            by_length.entry(text.tokenizer().ids(example.title)?.len()).or_default().push(example);
        }
        let batches = by_length.values().flat_map(|group| group.chunks(32)).map(<[_]>::to_vec).collect();
        trainer.run(text, batches, |text, batch| {
            let ids = batch.iter().map(|example| text.tokenizer().ids(example.title)).collect::<Result<Vec<_>>>()?;
            let tokens = read_sync(text.forward(&ids, None))?.reshape([batch.len(), ids[0].len(), encoder.width()]);
            Ok(tokens.mean_dim(1).squeeze_dim(1))
        })?
    };
    Ok(Tuning { changes, losses })
}

#[derive(Clone)]
struct Sample<'a> {
    title: &'a str,
    listing: usize,
    class: usize,
}

/// The shuffled examples, and each class's mean vector from the untuned encoder.
fn balanced_sample<'a>(
    encoder: Encoder,
    mut rows: Vec<&'a Row>,
    random: &mut fastrand::Rng,
) -> (Vec<Sample<'a>>, Vec<f32>) {
    random.shuffle(&mut rows);
    let mut by_label = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        if let Some((entry, vector)) = row.evidence.entries.iter().find_map(|it| Some((it, it.vector(encoder)?))) {
            by_label.entry(row.label).or_default().push((
                entry.text.as_deref().unwrap_or_default(),
                row.listing,
                vector,
            ));
        }
    }
    let (mut examples, mut centres) = (Vec::new(), Vec::new());
    for (class, mut members) in by_label.into_values().enumerate() {
        members.truncate(MOST_ROWS_IN_A_CATEGORY);
        centres.extend(unit(sum(members.iter().map(|member| member.2.as_slice()), encoder.width())));
        examples.extend(members.into_iter().map(|(title, listing, _)| Sample { title, listing, class }));
    }
    random.shuffle(&mut examples);
    (examples, centres)
}

struct Trainer<'a> {
    /// Where the classifier on top starts, so that the first gradients already mean something.
    centres: Tensor<2>,
    random: fastrand::Rng,
    progress: Option<&'a Progress>,
}

impl Trainer<'_> {
    fn run<'a, M: Module>(
        mut self,
        encoder: M,
        mut batches: Vec<Vec<Sample<'a>>>,
        forward: impl Fn(&M, &[Sample<'a>]) -> Result<Tensor<2>>,
    ) -> Result<(Changes, Vec<f32>)> {
        let mut model = (encoder, Param::from_tensor(self.centres));
        let mut optimizer = AdamWConfig::new().with_weight_decay(0.01).init();
        let (examples, steps) = (batches.iter().map(Vec::len).sum::<usize>(), EPOCHS * batches.len());
        let mut losses = vec![0.0; EPOCHS];
        for step in 0..steps {
            if step % batches.len() == 0 {
                self.random.shuffle(&mut batches);
            }
            let batch = &batches[step % batches.len()];
            let vectors = forward(&model.0, batch)?;
            let cosines = (vectors.clone() / vectors.square().sum_dim(1).sqrt()).matmul(model.1.val().transpose());
            let classes = indices(batch.iter().map(|example| example.class), &cosines.device()).unsqueeze_dim(1);
            let loss = -log_softmax(cosines * SHARPNESS, 1).gather(1, classes).sum_dim(0);
            losses[step / batches.len()] += values(loss.clone())[0] / examples as f32;
            let gradients = GradientsParams::from_grads(loss.backward(), &model);
            let time = (step as f64 + 0.5) / steps as f64;
            model = optimizer.step(RATE * (10.0 * time).min(1.0 - time), model, gradients);
            self.progress.inspect(|progress| progress(Task::Adapt, step as u64 + 1, steps as u64));
        }
        // A layer's only parameters are its adapter's `down` and `up`.
        let change = |[(layer, down), (_, up)]: &[(String, Tensor<2>); 2]| {
            (layer.clone(), values(down.clone().matmul(up.clone()).transpose() * (ALPHA / RANK as f32)))
        };
        Ok((layer_tensors(&model.0).as_chunks().0.iter().map(change).collect(), losses))
    }
}
