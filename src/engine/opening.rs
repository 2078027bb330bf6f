//! Opening a model as the JavaScript API's `load` names one, and saving it again.

use serde::{Deserialize, Serialize};

use super::{Blueprint, Engine};
use crate::format::{Manifest, ModelFile, Part};
use crate::{Corrections, ErrorCode, Quality, Result, Taxonomy};

/// How a model's folder is to be used.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    /// What errors call the folder's manifest.
    pub place: String,
    /// Whether the folder is the package's own, which has the parts of both qualities.
    pub is_package: bool,
    /// For the package's folder. With none it is compact, unless a raw taxonomy's language calls for more.
    pub quality: Option<Quality>,
    /// Saved corrections, as JSON.
    pub corrections: Option<String>,
}

/// A model's folder, to be written.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Saved<B> {
    /// The text of its manifest.
    pub manifest: String,
    /// The files that were made here, by name.
    pub made: Vec<(String, B)>,
    /// The parts whose files are to be copied from the folder that the model was opened from.
    pub copied: Vec<Part>,
}

impl Engine {
    /// An engine for the model in a folder, or for a `raw` taxonomy with that model's encoders.
    pub fn open(manifest: &Manifest, opening: Opening, raw: Option<Taxonomy>) -> Result<Self> {
        let mut blueprint = Blueprint::of(manifest).map_err(|error| error.in_file(&opening.place))?;
        if blueprint.own_features {
            return Err(ErrorCode::BadModel
                .because("it was trained on other features than titles and photos")
                .in_file(opening.place));
        }
        if opening.is_package {
            (blueprint.quality, blueprint.is_quality_open) =
                (opening.quality.unwrap_or(Quality::Compact), opening.quality.is_none());
        }
        let mut engine = match raw {
            Some(taxonomy) => Self::for_raw_taxonomy(blueprint, taxonomy)?,
            None => Self::new(blueprint, None),
        };
        if let Some(json) = opening.corrections {
            engine.restore(Corrections::parse(json.as_bytes())?);
        }
        Ok(engine)
    }

    /// The folder of this model, which was opened from `source`. It must need nothing more for photos.
    pub fn save(&self, source: &Manifest) -> Saved<Vec<u8>> {
        let own = [Part::Taxonomy, Part::Words, Part::PhotoNames, self.blueprint.quality.name_encoder().text().names];
        let (mut made, mut copied) = (Vec::new(), Vec::new());
        let mut files_of = |part: Part| match self.given.get(&part).filter(|_| self.keeps_parts && own.contains(&part))
        {
            Some(weights) => {
                let contents = weights.pack();
                let files: Vec<_> = contents.iter().map(|content| ModelFile::of(content)).collect();
                made.extend(files.iter().map(|file| file.name.clone()).zip(contents));
                files
            }
            None => {
                copied.push(part);
                source.parts.get(&part).cloned().unwrap_or_default()
            }
        };
        let manifest =
            self.blueprint.manifest(self.blueprint.parts().into_iter().map(|part| (part, files_of(part))).collect());
        Saved { manifest: manifest.to_json(), made, copied }
    }
}
