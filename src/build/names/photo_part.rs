//! The part that photos are compared with: each category's vector in the photo encoder's space.

use super::NameVectors;
use super::links::Links;
use crate::Result;
use crate::encoders::{Encoder, Vector, add, sum, unit};
use crate::format::Weights;
use crate::head::{Parameters, Projection};

const BITS: f32 = 5.0;
/// A tree with more categories takes fewer bits. That saves 30% of its download, and costs about 0.3 points.
const LARGE_TREE: usize = 2048;
const LARGE_TREE_BITS: f32 = 3.5;
/// Logarithms of breadths are rounded to multiples of one over this, so that they compress well.
const BREADTH_STEPS: f32 = 16.0;

/// From the names as [`Encoder::FOR_PHOTO_NAMES`] has read them.
pub fn photo_part(reader: &NameVectors, parameters: &Parameters) -> Result<Weights> {
    let links = Links::new(std::slice::from_ref(reader), parameters)?;
    let offsets = reader.rest.clone().take_rows("offsets", reader.concepts.count, Encoder::Photo.width())?;
    let centre = |mut offset: Vector| {
        add(&mut offset, 1.0, &reader.concepts.whitening.mean);
        unit(offset)
    };
    let centres: Vec<_> = offsets.into_iter().map(centre).collect();
    let blended = |(category, name): (usize, &Vector)| {
        let mut vector = unit(name.clone());
        links.blend_into(&mut vector, category, parameters.build.photo_concepts, &centres);
        Some(vector)
    };
    let log_breadth = links.breadth.iter().map(|breadth| (breadth.ln() * BREADTH_STEPS).round() / BREADTH_STEPS);
    Ok(to_weights(reader.names.iter().enumerate().map(blended).collect(), log_breadth.collect()))
}

/// From the vectors that have been made so far. The other categories count as average ones.
pub fn partial_photo_part(names: &[Option<Vector>]) -> Weights {
    to_weights(names.to_vec(), vec![0.0; names.len()])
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
    let bits = if offsets.len() > LARGE_TREE { LARGE_TREE_BITS } else { BITS };
    Projection::put(&mut weights, "names", offsets.iter().map(Vec::as_slice), width, bits);
    weights.put_floats("mean", mean);
    weights.put_floats("breadth", log_breadth);
    weights
}
