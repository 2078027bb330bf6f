//! A row's vectors, side by side as the network reads them.

use std::collections::BTreeSet;

use super::Row;
use crate::encoders::{dot, sum};
use crate::head::learned::Dense;
use crate::head::{Channel, Evidence};

/// The constant feature that carries the bias. It is in every row, so it is small, or its steps would overshoot.
const BIAS_FEATURE: f32 = 0.17;

/// Vectors from one encoder all point much the same way. Each is centred, and scaled to a length of about one.
pub struct Features(Vec<Block>);

struct Block {
    channel: Channel,
    mean: Vec<f32>,
    scale: f32,
}

impl Features {
    pub fn new(rows: &[Row]) -> Self {
        let block = |channel| {
            let vectors: Vec<_> =
                rows.iter().filter_map(|row| Some(row.evidence.vector(channel)?.as_slice())).collect();
            let count = vectors.len() as f32;
            let mean =
                Vec::from_iter(sum(vectors.iter().copied(), vectors.first()?.len()).iter().map(|sum| sum / count));
            let squares =
                |vector: &&[f32]| vector.iter().zip(&mean).map(|(value, mean)| (value - mean).powi(2)).sum::<f32>();
            // A few rows that are nearly equal must not blow up the rest of the world.
            let spread = (vectors.iter().map(squares).sum::<f32>() + 0.5 * dot(&mean, &mean)) / count;
            Some(Block { channel, scale: spread.sqrt().max(1e-12).recip(), mean })
        };
        let channels = BTreeSet::from_iter(rows.iter().flat_map(|row| row.evidence.channels()));
        Self(channels.into_iter().filter_map(block).collect())
    }

    pub fn channels(&self) -> impl Iterator<Item = Channel> + Clone {
        self.0.iter().map(|block| block.channel)
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|block| block.mean.len()).sum::<usize>() + 1
    }

    /// A missing vector is all zeros.
    pub fn of(&self, evidence: &Evidence) -> Vec<f32> {
        let mut features = Vec::with_capacity(self.width());
        for Block { channel, mean, scale } in &self.0 {
            let vector = evidence.vector(*channel).unwrap_or(mean);
            features.extend(vector.iter().zip(mean).map(|(value, mean)| (value - mean) * scale));
        }
        features.push(BIAS_FEATURE);
        features
    }

    /// Splits a matrix with a row of these features' weights for each output into layers on raw vectors, and a bias.
    pub fn layers(&self, matrix: &[f32]) -> (Vec<Dense<Vec<f32>>>, Vec<f32>) {
        let (rows, mut start) = (matrix.chunks(self.width()), 0);
        let layer = |Block { channel, mean, scale }: &Block| {
            let columns = start..start + mean.len();
            start = columns.end;
            let matrix = rows.clone().flat_map(|row| &row[columns.clone()]).map(|weight| weight * scale).collect();
            Dense { channel: *channel, mean: mean.clone(), matrix }
        };
        (self.0.iter().map(layer).collect(), rows.clone().map(|row| row[row.len() - 1] * BIAS_FEATURE).collect())
    }
}
