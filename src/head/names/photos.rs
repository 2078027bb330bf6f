//! Name scores from a photo, which large text's vectors can be compared with.

use super::links::{Links, Reading};
use super::{Mix, add};
use crate::Result;
use crate::encoders::{Encoder, Vector, dot, sum, unit};
use crate::head::projection::Projection;
use crate::format::Weights;
use crate::taxonomy::Taxonomy;

/// A larger tree takes 3.5 bits a value, and not 5. That saves 30% of its download, and costs about 0.3 points.
const LARGE_TREE: usize = 2048;
const CONCEPTS_SHARE: f32 = 0.15;
/// The cosine that nearly all right answers reach.
const LEAST_FIT: f32 = 0.095;

/// What photos are compared with: a row for each selectable category.
pub struct PhotoNames {
    /// The rows are stored without it, which saves each value a bit.
    mean: Vector,
    offsets: Projection,
    log_breadth: Vec<f32>,
    /// Which categories have been read, until all have.
    pub(in crate::head) read: Option<Vec<bool>>,
}

impl PhotoNames {
    /// The part of a model that holds them, from large text's reading.
    pub fn build(reading: &Reading) -> Result<Weights> {
        let links = Links::new(&[reading])?;
        let offsets = reading.rest.clone().take_rows("offsets", reading.concepts.count, Encoder::Photo.width())?;
        let centre = |mut offset: Vector| {
            add(&mut offset, 1.0, &reading.concepts.whitening.mean);
            unit(offset)
        };
        let centres: Vec<_> = offsets.into_iter().map(centre).collect();
        let blended = |(category, name): (usize, &Vector)| {
            let mut vector = unit(name.clone());
            links.blend_into(&mut vector, category, CONCEPTS_SHARE, &centres);
            Some(vector)
        };
        let log_breadth = links.breadth.iter().map(|breadth| (breadth.ln() * 16.0).round() / 16.0).collect();
        Ok(to_weights(reading.names.iter().enumerate().map(blended).collect(), log_breadth))
    }

    /// Loads what [`Self::build`] made for this taxonomy.
    pub fn load(weights: Weights, taxonomy: &Taxonomy) -> Result<Self> {
        Self::take(weights, taxonomy.selectable().len())
    }

    /// From the vectors that large text has made so far. The other categories count as average ones.
    pub fn so_far(names: &[Option<Vector>]) -> Result<Self> {
        let some = Self::take(to_weights(names.to_vec(), vec![0.0; names.len()]), names.len())?;
        Ok(Self { read: Some(names.iter().map(Option::is_some).collect()), ..some })
    }

    /// Adds the photo's scores, and returns which categories it resembles at all.
    pub(in crate::head) fn add_scores(&self, photo: &[f32], mix: Mix, scores: &mut [f32]) -> Result<Vec<bool>> {
        let (offsets, to_mean) = (self.offsets.apply(photo)?, dot(photo, &self.mean));
        add(scores, mix.photo, &offsets);
        add(scores, mix.breadth, &self.log_breadth);
        Ok(offsets.iter().map(|offset| to_mean + offset >= LEAST_FIT).collect())
    }

    fn take(mut weights: Weights, count: usize) -> Result<Self> {
        let width = Encoder::Photo.width();
        Ok(Self {
            mean: weights.take_floats("mean", width)?,
            offsets: Projection::take(&mut weights, "names", count, width)?,
            log_breadth: weights.take_floats("breadth", count)?,
            read: None,
        })
    }
}

fn to_weights(names: Vec<Option<Vector>>, log_breadth: Vec<f32>) -> Weights {
    let width = Encoder::Photo.width();
    let names: Vec<_> = names.into_iter().map(|name| name.map(unit)).collect();
    let mut mean = vec![0.0; width];
    let count = names.iter().flatten().count().max(1) as f32;
    add(&mut mean, count.recip(), &sum(names.iter().flatten().map(Vec::as_slice), width));
    let offset = |name: Option<Vector>| {
        let mut offset = name.unwrap_or_else(|| mean.clone());
        add(&mut offset, -1.0, &mean);
        offset
    };
    let offsets: Vec<_> = names.into_iter().map(offset).collect();
    let mut weights = Weights::default();
    let bits = if offsets.len() > LARGE_TREE { 3.5 } else { 5.0 };
    Projection::put(&mut weights, "names", offsets.iter().map(Vec::as_slice), width, bits);
    weights.put_floats("mean", mean);
    weights.put_floats("breadth", log_breadth);
    weights
}
