//! What kind of model it is: which encoders read a listing, and which parts it is made of.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use crate::encoders::Encoder;
use crate::format::{Manifest, ModelFile, Part};
use crate::head::Parameters;
use crate::head::names::TextNames;
use crate::listing::Modality;
use crate::script::Scripts;
use crate::{Input, Quality, Result};

/// Further photos add little, and each takes as long as the first.
pub const MOST_PHOTOS: usize = 8;

/// All that is known of a model before any of its parts is loaded.
#[derive(Clone)]
pub struct Blueprint {
    pub quality: Quality,
    /// Whether the language of its names or titles may still raise the quality.
    pub is_quality_open: bool,
    /// The scripts that it reads, beside Latin.
    pub scripts: Scripts,
    /// Whether its encoders are still to be made, and so can be given further scripts.
    pub is_vocabulary_open: bool,
    pub parameters: Arc<Parameters>,
    pub is_trained: bool,
    /// Whether it reads the user's own features, and not titles and photos.
    pub own_features: bool,
    /// What every answer has to say: that the names are not in a language which the quality reads.
    pub warning: Option<String>,
}

/// What a host has to encode for each listing.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    /// The quality that it is the plan of.
    pub quality: Quality,
    /// Each input that is text, and an encoder that has to read it.
    pub texts: Vec<(Input, Encoder)>,
    /// The encoder that reads photos.
    pub photo_encoder: Encoder,
    /// How many of a listing's photos count.
    pub most_photos: usize,
}

impl Blueprint {
    /// A model that is still to be made. With no `quality` it is compact, until a language calls for more.
    pub fn new(quality: Option<Quality>, parameters: Arc<Parameters>) -> Self {
        Self {
            quality: quality.unwrap_or(Quality::Compact),
            is_quality_open: quality.is_none(),
            scripts: Scripts::new(),
            is_vocabulary_open: true,
            parameters,
            is_trained: false,
            own_features: false,
            warning: None,
        }
    }

    /// The model in a folder. Fails if the manifest lacks one of its parts.
    pub fn of(manifest: &Manifest) -> Result<Self> {
        let parameters = serde_json::from_value(manifest.parameters.clone()).map_err(Manifest::damaged)?;
        let blueprint = Self {
            scripts: manifest.scripts.clone(),
            is_vocabulary_open: false,
            is_trained: manifest.own_features || manifest.parts.contains_key(&Part::Learned),
            own_features: manifest.own_features,
            ..Self::new(Some(manifest.quality), Arc::new(parameters))
        };
        match blueprint.parts().into_iter().find(|part| !manifest.parts.contains_key(part)) {
            Some(part) => Err(Manifest::damaged(format!("it lists no files for {part:?}"))),
            None => Ok(blueprint),
        }
    }

    /// The manifest of a folder that holds this model in these files.
    pub fn manifest(&self, parts: BTreeMap<Part, Vec<ModelFile>>) -> Manifest {
        // By way of text, so that 0.7 is written so, and not as the nearest `f64` to its `f32`.
        let parameters = serde_json::to_string(&*self.parameters).and_then(|json| serde_json::from_str(&json));
        Manifest {
            format: Manifest::FORMAT,
            quality: self.quality,
            own_features: self.own_features,
            scripts: self.scripts.clone(),
            parameters: parameters.expect("numbers are always JSON"),
            parts,
        }
    }

    /// Which texts and photos go through which encoder.
    pub fn plan(&self) -> Plan {
        let texts = Input::ALL.into_iter().filter(|input| input.modality() == Modality::Text);
        let encoders = self.quality.encoders(Modality::Text);
        Plan {
            quality: self.quality,
            texts: texts.flat_map(|input| encoders.iter().map(move |&encoder| (input, encoder))).collect(),
            photo_encoder: self.quality.encoders(Modality::Image)[0],
            most_photos: MOST_PHOTOS,
        }
    }

    /// Every part of its folder.
    pub fn parts(&self) -> Vec<Part> {
        let inputs = [Modality::Text, Modality::Image].into_iter().filter(|_| !self.own_features);
        let mut parts = vec![Part::Taxonomy];
        parts.extend(inputs.flat_map(|modality| self.parts_for(modality)));
        parts.extend(self.is_trained.then_some(Part::Learned));
        parts
    }

    /// The encoders and the names that inputs of one modality need.
    pub fn parts_for(&self, modality: Modality) -> Vec<Part> {
        let encoders = self.quality.encoders(modality).iter().map(|encoder| encoder.traits().part);
        encoders.chain(self.name_parts(modality)).collect()
    }

    /// The parts that inputs of one modality are compared with.
    pub(super) fn name_parts(&self, modality: Modality) -> Vec<Part> {
        match modality {
            Modality::Text => TextNames::parts(self.quality.name_encoder()).to_vec(),
            Modality::Image => vec![Part::PhotoNames],
        }
    }
}
