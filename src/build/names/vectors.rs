//! One encoder's view of a taxonomy and of the concepts, which the links are worked out from.

use crate::Result;
use crate::encoders::{Encoder, Vector};
use crate::format::{PartSupply, Weights};
use crate::head::Projection;
use crate::head::names::Concepts;

/// One encoder's vectors for a taxonomy's selectable categories, with what it knows of the concepts.
pub struct NameVectors {
    pub(super) encoder: Encoder,
    pub(super) names: Vec<Vector>,
    pub(super) whitened: Vec<Vector>,
    pub(super) concepts: Concepts,
    /// Each concept's whitened vector.
    pub(super) centres: Vec<Vector>,
    /// Each concept's path and synonyms, which are closer to a category's name than its examples are.
    pub(super) labels: Projection,
    /// For each concept, the further rows of `labels` that hold its group and its department.
    pub(super) families: Vec<usize>,
    /// What is left of the part that held those.
    pub(super) rest: Weights,
}

impl NameVectors {
    /// `names` are what [`texts::combine`](super::texts::combine) gave.
    pub fn new(encoder: Encoder, names: Vec<Vector>, parts: PartSupply) -> Result<Self> {
        let (mut weights, mut rest) = (parts(encoder.text().concepts)?, parts(encoder.text().labels)?);
        let concepts = Concepts::load(weights.clone(), encoder)?;
        let families: Vec<_> = rest.take_integers("families")?.into_iter().map(|row| row as usize).collect();
        let label_count = families.iter().max().map_or(0, |last| last + 1);
        Ok(Self {
            whitened: names.iter().map(|name| concepts.whitening.apply(name)).collect(),
            centres: weights.take_rows("centres", concepts.count, encoder.width())?,
            labels: Projection::take(&mut rest, "labels", label_count, encoder.width())?,
            families,
            encoder,
            names,
            concepts,
            rest,
        })
    }
}
