//! Makes the parts that come from a taxonomy's names, out of the vectors that a host brings.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::build::names::{self, NameVectors, texts};
use crate::encoders::{Encoder, Vector};
use crate::format::{Part, PartSupply, Weights, unusable};
use crate::head::Parameters;
use crate::{Result, Taxonomy};

/// A taxonomy, and the vectors that have arrived for its rows: one for each selectable category.
#[derive(Clone)]
pub struct NameMaker {
    taxonomy: Taxonomy,
    parameters: Arc<Parameters>,
    rows: BTreeMap<Encoder, Vec<Option<Vector>>>,
}

impl NameMaker {
    pub fn new(taxonomy: Taxonomy, parameters: Arc<Parameters>) -> Self {
        Self { taxonomy, parameters, rows: BTreeMap::new() }
    }

    /// The encoders that have to read the names for a part, or `None` if the part does not come from them.
    ///
    /// Where it is `at_hand`, the encoder for photos' names improves the links of any other. A tree's own examples say
    /// as much.
    pub fn readers(&self, part: Part, at_hand: bool) -> Option<Vec<Encoder>> {
        let helper = Encoder::FOR_PHOTO_NAMES;
        let own = Encoder::ALL.into_iter().find(|it| it.traits().text.as_ref().is_some_and(|text| text.names == part));
        match (part, own) {
            (Part::Words, _) => Some(Vec::new()),
            (Part::PhotoNames, _) => Some(vec![helper]),
            (_, Some(own)) if own != helper && at_hand && !names::has_examples(&self.taxonomy) => {
                Some(vec![own, helper])
            }
            (_, own) => own.map(|own| vec![own]),
        }
    }

    /// Changes whenever the same encoders would give other vectors or parts.
    pub fn key(&self) -> String {
        let numbers = serde_json::json!([self.parameters.names.small_tree, self.parameters.build]);
        blake3::hash(format!("{} {numbers} {}", names::RECIPE, self.taxonomy.to_json()).as_bytes()).to_string()
    }

    /// The texts of each row.
    pub fn texts(&self, encoder: Encoder) -> Vec<Vec<String>> {
        texts::of(encoder, &self.taxonomy)
    }

    /// A row's vector, from those of its texts.
    pub fn combine(&self, vectors: &[impl AsRef<[f32]>]) -> Vector {
        texts::combine(vectors, &self.parameters.build.texts)
    }

    /// Takes what [`Self::combine`] gave for some rows.
    pub fn add(&mut self, encoder: Encoder, vectors: impl IntoIterator<Item = (usize, Vector)>) -> Result<()> {
        let rows = self.rows.entry(encoder).or_insert_with(|| vec![None; self.taxonomy.selectable().len()]);
        for (row, vector) in vectors {
            let place = rows.get_mut(row).filter(|_| vector.len() == encoder.width());
            *place.ok_or_else(|| unusable("names"))? = Some(vector);
        }
        Ok(())
    }

    /// The vectors that have arrived from an encoder, if any have.
    pub fn rows(&self, encoder: Encoder) -> Option<&[Option<Vector>]> {
        self.rows.get(&encoder).map(Vec::as_slice)
    }

    pub fn has_all(&self, encoder: Encoder) -> bool {
        self.rows(encoder).is_some_and(|rows| rows.iter().all(Option::is_some))
    }

    /// Makes a part, once its [`Self::readers`] have read every row. `shared` gives their concepts and labels.
    pub fn make(&self, part: Part, readers: &[Encoder], shared: PartSupply) -> Result<Weights> {
        let read = |&encoder: &Encoder| {
            let rows = self.rows(encoder).and_then(|rows| rows.iter().cloned().collect());
            NameVectors::new(encoder, rows.ok_or_else(|| unusable("names"))?, shared)
        };
        let readers = readers.iter().map(read).collect::<Result<Vec<_>>>()?;
        match part {
            Part::Words => Ok(names::word_part(&self.taxonomy, &self.parameters.build.words)),
            Part::PhotoNames => names::photo_part(&readers[0], &self.parameters),
            _ => names::text_part(&self.taxonomy, &readers, &self.parameters),
        }
    }
}
