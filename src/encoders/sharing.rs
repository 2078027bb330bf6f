//! One input on several cores that share no memory, as a page's workers do (tensor parallelism).
//!
//! Each member of a team holds some of every block's heads, and the same share of its perceptron. The output of half a
//! block is then a sum with a term from each member. The *lead* also holds all that is not in a block. It sends each
//! half's input to its *helpers*, works out its own term meanwhile, and adds theirs in a fixed order.

use std::pin::Pin;

use burn::tensor::Device;
use serde::{Deserialize, Serialize};

use super::Encoder;
use super::transformer::{Block, Loader};
use crate::format::{Weights, unusable};
use crate::ops::{PANEL, RUN, Tuned, tensor, values};
use crate::{ErrorCode, Result};

/// One member's place in a team. The lead's is the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Share {
    /// From 0.
    pub index: usize,
    /// The size of the team.
    pub count: usize,
}

/// Half of a block, for a team to run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The block's number. A pooling block comes last.
    pub(super) block: usize,
    /// `None` for the perceptron.
    pub(super) attention: Option<Sequences>,
    /// Whether the half reads its input through its layer norm.
    pub(super) is_normed: bool,
}

/// What attention has to know of its input.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Sequences {
    pub count: usize,
    /// Whether only each one's last token is answered.
    pub last_only: bool,
}

/// What each helper's [`Helper::term`] gave, in the order of their shares.
pub type Terms<'a> = Pin<Box<dyn Future<Output = Result<Vec<Vec<f32>>>> + 'a>>;

/// The lead's way to its helpers.
pub trait Team {
    /// Starts them on a job at once, without waiting to be polled.
    fn start(&self, job: Job, input: &[f32]) -> Terms<'_>;
}

impl Share {
    /// That of an encoder which runs alone.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Whether it is the lead's.
    pub fn leads(self) -> bool {
        self.index == 0
    }

    /// Cuts some or all of an encoder's quantized arrays down to this share, so that the rest is never kept.
    pub fn cut(self, encoder: Encoder, weights: &mut Weights) -> Result<()> {
        if self == Self::WHOLE {
            return Ok(());
        }
        // A share has whole runs of rotated inputs.
        if self.index >= self.count || !encoder.width().is_multiple_of(self.count * RUN) {
            return Err(ErrorCode::BadOption.because(format!("{encoder:?} has no {self:?}")));
        }
        weights.retain(|name| self.leads() || ["config", "blocks.", "pooling."].iter().any(|it| name.starts_with(it)));
        weights.keep_slices(self.index, self.count, |name| match name.rsplit('.').collect::<Vec<_>>()[..] {
            // Outputs are shared: of the queries, the keys and the values, or of the hidden layer.
            ["qkv", ..] | ["scales" | "bias", "qkv", ..] => Some(3),
            ["mlp_in", ..] | ["scales" | "bias", "mlp_in", ..] => Some(1),
            // Inputs are shared, and each panel of rows stores its own.
            ["attention_out" | "mlp_out", ..] => Some(encoder.width() / PANEL),
            _ => None,
        });
        Ok(())
    }
}

/// A share of an encoder's blocks, and nothing else.
pub struct Helper {
    blocks: Vec<Block<Tuned>>,
    width: usize,
}

impl Helper {
    /// From weights that have been [cut](Share::cut).
    pub fn load(encoder: Encoder, weights: Weights, share: Share) -> Result<Self> {
        let device = Device::flex();
        let mut loader = Loader::new(weights, share, &device)?;
        let mut blocks = loader.blocks()?;
        if encoder.traits().text.is_none() {
            blocks.push(loader.pooling()?);
        }
        Ok(Self { blocks, width: loader.config.width })
    }

    /// Its term of a job's output.
    pub fn term(&self, job: Job, input: Vec<f32>) -> Result<Vec<f32>> {
        let block = self.blocks.get(job.block).ok_or_else(|| unusable("blocks"))?;
        let (rows, received) = block.term(job, tensor(input, self.width, &Device::flex()), None);
        let mut term = values(rows);
        term.extend(received.into_iter().flatten());
        Ok(term)
    }
}
