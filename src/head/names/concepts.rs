//! What one text encoder makes of the concepts.

use crate::Result;
use crate::encoders::{Encoder, Vector, add, dot, unit};
use crate::format::{Weights, unusable};
use crate::head::Projection;

/// How many directions are damped.
pub const AXES: usize = 64;

/// Each concept's vector, in a space in which the wording of a title matters less than what it sells.
pub struct Concepts {
    pub whitening: Whitening,
    /// The mean of each concept's texts, whitened.
    pub centres: Projection,
    pub count: usize,
}

/// Damps the directions in which the texts of one concept differ: style, brand, colour, size.
pub struct Whitening {
    pub mean: Vector,
    /// At right angles, and each as long as the root of the share that it takes away.
    pub axes: Vec<Vector>,
}

impl Whitening {
    pub fn apply(&self, vector: &[f32]) -> Vector {
        let mut centred = vector.to_vec();
        add(&mut centred, -1.0, &self.mean);
        let mut damped = centred.clone();
        self.axes.iter().for_each(|axis| add(&mut damped, -dot(axis, &centred), axis));
        unit(damped)
    }
}

impl Concepts {
    pub fn load(mut weights: Weights, encoder: Encoder) -> Result<Self> {
        let width = encoder.width();
        let count = *weights.take_integers("count")?.first().ok_or_else(|| unusable("count"))? as usize;
        let axes = weights.take_rows("axes", AXES, width)?;
        let whitening = Whitening { mean: weights.take_floats("mean", width)?, axes };
        Ok(Self { whitening, centres: Projection::take(&mut weights, "centres", count, width)?, count })
    }
}
