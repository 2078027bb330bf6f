//! Makes the concepts from the built-in taxonomy. A page gets them ready-made.

use std::collections::BTreeMap;

use nalgebra::DMatrix;

use super::texts;
use crate::Taxonomy;
use crate::encoders::{Encoder, Vector, add, sum, unit};
use crate::format::Weights;
use crate::head::Projection;
use crate::head::names::{AXES, Whitening};

/// From the vectors of [`texts::of`] the `pool` of concepts: the part that texts are read with, and
/// the one that only a build needs.
pub fn concept_parts(encoder: Encoder, pool: &Taxonomy, vectors: &[Vec<Vector>], shrinkage: f32) -> [Weights; 2] {
    let width = encoder.width();
    let average = |vectors: &[Vector]| {
        Vec::from_iter(sum(vectors.iter().map(Vec::as_slice), width).iter().map(|sum| sum / vectors.len() as f32))
    };
    // A bare name may mean many things, so a concept does without it.
    let groups: Vec<_> = vectors.iter().map(|group| &group[1..]).collect();
    let centres: Vec<_> = groups.iter().map(|group| average(group)).collect();
    let whitening = Whitening { mean: average(&centres), axes: damped_axes(&groups, &centres, shrinkage) };
    let label = |(group, category): (&&[Vector], usize)| {
        let synonyms = &group[1..][..texts::with_synonym_count(encoder, pool, category).1];
        whitening.apply(&average(&[group[0].clone(), average(synonyms)]))
    };
    let mut labels: Vec<_> = groups.iter().zip(pool.selectable()).map(label).collect();
    // Below them, each concept's group and department, as the mean of its concepts' labels.
    let mut families = BTreeMap::<_, Vec<_>>::new();
    let above: Vec<_> = pool.selectable().into_iter().map(|at| pool.path(at)).map(|path| [path[1], path[0]]).collect();
    for (label, above) in labels.iter().zip(&above) {
        above.iter().for_each(|family| families.entry(*family).or_default().push(label.clone()));
    }
    let row_of = |family: &usize| (centres.len() + families.range(..family).count()) as i32;
    let family_rows = above.as_flattened().iter().map(row_of).collect();
    labels.extend(families.values().map(|labels| unit(average(labels))));
    let whitened: Vec<_> = centres.iter().map(|centre| whitening.apply(centre)).collect();

    let [mut for_titles, mut for_builds] = [Weights::default(), Weights::default()];
    let put = |weights: &mut Weights, name, rows: &[Vector], bits| {
        Projection::put(weights, name, rows.iter().map(Vec::as_slice), width, bits);
    };
    for_titles.put_integers("count", vec![centres.len() as i32]);
    for_titles.put_floats("mean", whitening.mean.clone());
    put(&mut for_titles, "axes", &whitening.axes, 6.0);
    put(&mut for_titles, "centres", &whitened, 4.0);
    for_builds.put_integers("families", family_rows);
    put(&mut for_builds, "labels", &labels, 5.0);
    if encoder == Encoder::FOR_PHOTO_NAMES {
        let mut offsets = centres;
        offsets.iter_mut().for_each(|centre| add(centre, -1.0, &whitening.mean));
        put(&mut for_builds, "offsets", &offsets, 4.0);
    }
    [for_titles, for_builds]
}

/// The main directions in which each group's vectors stray from its centre.
fn damped_axes(groups: &[&[Vector]], centres: &[Vector], shrinkage: f32) -> Vec<Vector> {
    let strays = groups.iter().zip(centres).flat_map(|(group, centre)| {
        group.iter().flat_map(move |vector| vector.iter().zip(centre).map(|(value, centre)| value - centre))
    });
    let strays = DMatrix::from_iterator(centres[0].len(), groups.iter().map(|group| group.len()).sum(), strays);
    let eigen = (&strays * strays.transpose()).symmetric_eigen();
    let mut order = Vec::from_iter(0..eigen.eigenvalues.len());
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let gain = |axis: usize| (1.0 + eigen.eigenvalues[axis] / eigen.eigenvalues.mean() / shrinkage).sqrt().recip();
    let scaled = |&axis: &usize| eigen.eigenvectors.column(axis) * (1.0 - gain(axis) / gain(order[AXES])).sqrt();
    order[..AXES].iter().map(|axis| scaled(axis).as_slice().to_vec()).collect()
}
