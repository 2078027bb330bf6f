//! The user's cache: downloads, quantized encoders and category vectors, each made once.

use std::fs;
use std::path::PathBuf;

use etcetera::BaseStrategy;

use super::checkpoint::CheckpointFile;
use super::files::{self, Shards};
use super::upstream::Upstream;
use crate::build::encoders::{Changes, Conversion, RECIPE};
use crate::encoders::Encoder;
use crate::format::{ModelFile, Weights};
use crate::script::Scripts;
use crate::{ErrorCode, Progress, Result, Task};

/// Where the parts of a model come from when there is no model folder yet.
#[derive(Clone)]
pub struct Cache {
    /// Holds everything that is downloaded or worked out. Deleting it only costs time.
    pub folder: PathBuf,
    /// A folder with the upstream files, to read instead of downloading them.
    pub weights: Option<PathBuf>,
    /// Hears about long jobs.
    pub progress: Option<Progress>,
}

impl Cache {
    /// The cache in `AISLEWISE_CACHE`, or else in the user's cache folder. Nothing is downloaded or written yet.
    pub fn new() -> Result<Self> {
        let folder = match std::env::var_os("AISLEWISE_CACHE") {
            Some(folder) => folder.into(),
            None => etcetera::choose_base_strategy()
                .map_err(|cause| ErrorCode::Io.because(format!("{cause}; set AISLEWISE_CACHE to a folder")))?
                .cache_dir()
                .join("aislewise"),
        };
        Ok(Self { folder, weights: None, progress: None })
    }

    /// What `make` does with an encoder's upstream weights, once `changes` are merged in. Nothing is cached.
    pub(crate) fn convert(
        &self,
        encoder: Encoder,
        changes: &Changes,
        make: impl FnOnce(Conversion<'_>) -> Result<Weights>,
    ) -> Result<Weights> {
        let on_block = |done: usize| self.report(Task::Quantize, done as u64, encoder.traits().config.layers as u64);
        make(Conversion { encoder, checkpoint: &CheckpointFile::open(encoder, self)?, changes, on_block: &on_block })
    }

    /// An encoder's weights as they ship, with the vocabulary of any further scripts that it can have.
    pub(crate) fn encoder_shards(&self, encoder: Encoder, scripts: &Scripts) -> Result<Shards> {
        let (scripts, unchanged) = (scripts_for(encoder, scripts), Changes::new());
        self.remember(&Self::encoder_key(encoder, &scripts), || {
            if scripts.is_empty() {
                return self.convert(encoder, &unchanged, |conversion| conversion.quantized());
            }
            let latin = self.encoder_shards(encoder, &Scripts::new())?.unpack()?;
            Ok(latin.joined(self.convert(encoder, &unchanged, |conversion| conversion.vocabulary(&scripts))?))
        })
    }

    /// Changes whenever the encoder's weights would.
    pub(super) fn encoder_key(encoder: Encoder, scripts: &Scripts) -> String {
        let scripts = String::from_iter(scripts_for(encoder, scripts).iter().map(|script| format!(" {script:?}")));
        format!("{encoder:?} {} {RECIPE}{scripts}", Upstream::of(encoder).revision)
    }

    /// What `make` gave for this key before. If that is missing or damaged, it is made again. A cache that cannot be
    /// written to only costs time.
    pub(super) fn remember(&self, key: &str, make: impl FnOnce() -> Result<Weights>) -> Result<Shards> {
        let folder = self.folder.join("parts").join(&blake3::hash(key.as_bytes()).to_hex()[..32]);
        let index = folder.join("files.json");
        let recall = || {
            let files: Vec<ModelFile> = serde_json::from_slice(&fs::read(&index).ok()?).ok()?;
            Shards::read(&folder, &files).ok()
        };
        if let Some(shards) = recall() {
            return Ok(shards);
        }
        // A second process waits for the first, and takes its result.
        let lock = fs::create_dir_all(&folder).and_then(|()| fs::File::create(folder.join("lock")));
        let _lock = lock.and_then(|file| file.lock().map(|()| file));
        if let Some(shards) = recall() {
            return Ok(shards);
        }
        let shards = Shards(make()?.pack());
        shards.write(&folder).and_then(|all| files::write(&index, serde_json::json!(all).to_string().as_bytes())).ok();
        Ok(shards)
    }

    pub(crate) fn report(&self, task: Task<'_>, done: u64, total: u64) {
        if let Some(progress) = &self.progress {
            progress(task, done, total);
        }
    }
}

/// None, for an encoder that has only its own vocabulary.
fn scripts_for(encoder: Encoder, scripts: &Scripts) -> Scripts {
    let has_further = encoder.traits().text.as_ref().is_some_and(|text| text.has_further_scripts);
    if has_further { scripts.clone() } else { Scripts::new() }
}
