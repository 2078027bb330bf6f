//! The part that texts are compared with: each category's vector, and each concept's links.

use super::NameVectors;
use super::links::Links;
use crate::encoders::{Vector, unit};
use crate::format::Weights;
use crate::head::names::{LINKS, Link};
use crate::head::{Parameters, Projection};
use crate::{Result, Taxonomy};

/// A text's cosine has a small weight, so its noise hardly shows.
const BITS: f32 = 2.5;

/// For texts that the first of `readers` encodes. Any others only improve the links.
pub fn text_part(taxonomy: &Taxonomy, readers: &[NameVectors], parameters: &Parameters) -> Result<Weights> {
    let (own, links, build) = (&readers[0], Links::new(readers, parameters)?, &parameters.build);
    let blended = |(category, name): (usize, &Vector)| {
        let mut vector = name.clone();
        links.blend_into(&mut vector, category, 1.0, &own.centres);
        unit(vector)
    };
    let vectors: Vec<_> = own.whitened.iter().enumerate().map(blended).collect();
    let packed = |own: &Vec<Link>| Vec::from_iter(own.iter().map(|link| link.pack()).chain([0; LINKS]).take(LINKS));
    let least_fit = |breadth: &f32| {
        let in_small_tree = breadth.powf(build.small_tree_fit_exponent).min(build.small_tree_least_fit);
        if vectors.len() <= parameters.names.small_tree { in_small_tree } else { build.least_fit }
    };
    let mut weights = Weights::default();
    Projection::put(&mut weights, "names", vectors.iter().map(Vec::as_slice), own.encoder.width(), BITS);
    weights.put_numbers("links", &Vec::from_iter(links.of_concepts.iter().flat_map(packed)));
    weights.put_floats("least_fits", links.breadth.iter().map(least_fit).collect());
    weights.put_floats("trust", vec![if has_examples(taxonomy) { build.with_examples } else { 1.0 }]);
    Ok(weights)
}

/// Whether most of the selectable categories have example titles.
pub fn has_examples(taxonomy: &Taxonomy) -> bool {
    let selectable = taxonomy.categories().iter().filter(|category| category.selectable);
    2 * selectable.clone().filter(|category| !category.examples.is_empty()).count() > selectable.count()
}
