//! Name scores from a photo.

use crate::encoders::{Encoder, Vector, add, dot};
use crate::format::Weights;
use crate::head::Projection;
use crate::head::parameters::InputWeights;
use crate::{Result, Taxonomy};

/// What photos are compared with: a row for each selectable category.
pub struct PhotoNames {
    /// The rows are stored without it, which saves each value a bit.
    mean: Vector,
    offsets: Projection,
    /// For each category, the logarithm of how many concepts belong in it.
    log_breadth: Vec<f32>,
    /// Which rows have been read, until all have.
    read: Option<Vec<bool>>,
}

impl PhotoNames {
    /// Loads the part that was built for this taxonomy. If only some of its rows have been `read`, that says which.
    pub fn load(mut weights: Weights, taxonomy: &Taxonomy, read: Option<Vec<bool>>) -> Result<Self> {
        let (count, width) = (taxonomy.selectable().len(), Encoder::Photo.width());
        Ok(Self {
            mean: weights.take_floats("mean", width)?,
            offsets: Projection::take(&mut weights, "names", count, width)?,
            log_breadth: weights.take_floats("breadth", count)?,
            read,
        })
    }

    /// `None` once all have been.
    pub fn rows_read(&self) -> Option<&[bool]> {
        self.read.as_deref()
    }

    /// The mean adds the same to every score, so it is left out.
    pub(in crate::head) fn add_scores(&self, photo: &[f32], weights: InputWeights, scores: &mut [f32]) -> Result<()> {
        add(scores, weights.cosine, &self.offsets.apply(photo)?);
        add(scores, weights.breadth, &self.log_breadth);
        Ok(())
    }

    /// A photo's cosine with each row.
    pub(in crate::head) fn cosines(&self, photo: &[f32]) -> Result<Vec<f32>> {
        let to_mean = dot(photo, &self.mean);
        Ok(self.offsets.apply(photo)?.into_iter().map(|offset| to_mean + offset).collect())
    }
}
