//! The user's cache: downloads, quantized encoders and category vectors, each made once.

use std::fs;
use std::path::PathBuf;

use etcetera::BaseStrategy;

use super::convert::{Changes, RECIPE, convert};
use super::files::{self, Shards};
use super::sources::Source;
use crate::encoders::Encoder;
use crate::language::Scripts;
use crate::format::{ModelFile, Weights};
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
    /// The cache in `AISLEWISE_CACHE`, or else in the user's cache folder.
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

    /// An encoder's weights as they ship.
    pub fn quantized(&self, encoder: Encoder) -> Result<Weights> {
        self.encoder_shards(encoder, &Scripts::new())?.unpack()
    }

    /// An encoder's weights in `f32`, for comparisons.
    pub fn unquantized(&self, encoder: Encoder) -> Result<Weights> {
        convert(encoder, false, &Changes::new(), &Scripts::new(), self)
    }

    /// An encoder's weights with changes merged in, quantized as those that ship.
    pub fn changed(&self, encoder: Encoder, changes: &Changes) -> Result<Weights> {
        convert(encoder, true, changes, &Scripts::new(), self)
    }

    pub(super) fn encoder_shards(&self, encoder: Encoder, scripts: &Scripts) -> Result<Shards> {
        self.remember(&Self::encoder_key(encoder, scripts), || convert(encoder, true, &Changes::new(), scripts, self))
    }

    /// Changes whenever the encoder's weights would. Only large text's depend on the scripts.
    pub(super) fn encoder_key(encoder: Encoder, scripts: &Scripts) -> String {
        let scripts = scripts.iter().filter(|_| encoder == Encoder::LargeText).map(|script| format!(" {script:?}"));
        format!("{encoder:?} {} {RECIPE}{}", Source::of(encoder).revision, String::from_iter(scripts))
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
