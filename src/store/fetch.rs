//! Photos from the web. The cache keeps each as the encoder sees it, which is a fraction of its size.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rayon::prelude::*;
use ureq::tls::{RootCerts, TlsConfig};

use super::files::{self, failed};
use crate::encoders::Pixels;
use crate::{ErrorCode, Photo, Result};

const MAX_BYTES: u64 = 32 << 20;
const TRIES: u32 = 3;
const CONNECTIONS: usize = 8;
/// After this many photos in a row with no answer, a host is given up: each would cost minutes of time-outs.
const MOST_SILENCES: usize = 16;

pub struct Fetcher {
    folder: PathBuf,
    agent: ureq::Agent,
    threads: rayon::ThreadPool,
    silences: Mutex<HashMap<String, usize>>,
}

impl Fetcher {
    pub fn new(cache_folder: &Path) -> Result<Self> {
        let folder = cache_folder.join("photos");
        fs::create_dir_all(&folder).map_err(failed("create", &folder))?;
        let config = ureq::Agent::config_builder()
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .timeout_connect(Some(Duration::from_secs(10)))
            .timeout_global(Some(Duration::from_secs(30)));
        let threads = rayon::ThreadPoolBuilder::new().num_threads(CONNECTIONS).build();
        let threads = threads.map_err(|cause| ErrorCode::Io.because(cause))?;
        Ok(Self { folder, agent: config.build().into(), threads, silences: Mutex::default() })
    }

    /// A photo for each URL. Only trouble with the cache is an error.
    pub fn fetch(&self, urls: &[&str]) -> Result<Vec<Photo>> {
        self.threads.install(|| urls.par_iter().map(|url| self.photo(url)).collect())
    }

    fn photo(&self, url: &str) -> Result<Photo> {
        let path = self.folder.join(format!("{}.png", &blake3::hash(url.as_bytes()).to_hex()[..32]));
        if !path.exists() {
            match self.download(&url.replace(' ', "%20")).and_then(|bytes| Pixels::decode(&bytes)) {
                Ok(pixels) => files::write(&path, &pixels.to_png())?,
                Err(error) => return Ok(Photo::Missing(error.at(format!("{url:.300}")))),
            }
        }
        Ok(Photo::File(path))
    }

    fn download(&self, url: &str) -> Result<Vec<u8>> {
        let host = url.split('/').nth(2).unwrap_or_default();
        let silences = || self.silences.lock().unwrap_or_else(PoisonError::into_inner);
        let cannot =
            |cause: &dyn std::fmt::Display| ErrorCode::BadPhoto.because(format!("cannot download it: {cause}"));
        if silences().get(host).is_some_and(|&count| count >= MOST_SILENCES) {
            return Err(cannot(&"its host does not answer"));
        }
        let is_silence =
            |cause: &_| matches!(cause, ureq::Error::Timeout(_) | ureq::Error::Io(_) | ureq::Error::HostNotFound);
        let get = || self.agent.get(url).call()?.body_mut().with_config().limit(MAX_BYTES).read_to_vec();
        let mut outcome = get();
        for retry in 1..TRIES {
            if outcome.as_ref().is_err_and(|it| is_silence(it) || matches!(it, ureq::Error::StatusCode(429 | 500..))) {
                std::thread::sleep(Duration::from_millis(500 * u64::from(retry).pow(2)));
                outcome = get();
            }
        }
        let is_silent = outcome.as_ref().is_err_and(is_silence);
        silences().entry(host.into()).and_modify(|count| *count = if is_silent { *count + 1 } else { 0 }).or_default();
        outcome.map_err(|cause| match cause {
            ureq::Error::BodyExceedsLimit(_) => {
                cannot(&format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20))
            }
            cause => cannot(&cause),
        })
    }
}
