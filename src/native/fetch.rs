//! Photos from the web. The cache keeps each as the encoder sees it, which is a fraction of its size.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::files;
use super::http::{self, Failure};
use crate::pixels::Pixels;
use crate::{ErrorCode, Photo, Result};

const MAX_BYTES: u64 = 32 << 20;
const TRIES: u32 = 3;
const CONNECTIONS: usize = 8;
/// After this many photos in a row that used up their tries, a host is given up: each would cost minutes.
const MOST_FAILURES: usize = 16;

pub struct Fetcher {
    folder: PathBuf,
    agent: ureq::Agent,
    threads: rayon::ThreadPool,
    hosts: Mutex<HashMap<String, Host>>,
}

/// What the connections to one host share.
#[derive(Clone, Copy, Default)]
struct Host {
    /// The photos in a row that it was too busy or too slow to give.
    failures: usize,
    /// Until when it has asked to be left alone.
    busy_until: Option<Instant>,
}

impl Fetcher {
    pub fn new(cache_folder: &Path) -> Result<Self> {
        let client = http::client().timeout_connect(Some(Duration::from_secs(10)));
        let agent = client.timeout_global(Some(Duration::from_secs(30))).build().new_agent();
        let threads = rayon::ThreadPoolBuilder::new().num_threads(CONNECTIONS).build();
        let threads = threads.map_err(|cause| ErrorCode::Io.because(cause))?;
        Ok(Self { folder: cache_folder.join("photos"), agent, threads, hosts: Mutex::default() })
    }

    /// A photo for each URL.
    pub fn fetch(&self, urls: &[&str]) -> Vec<Photo> {
        let photo =
            |url: &&str| self.photo(url).unwrap_or_else(|error| Photo::Missing(error.in_file(format!("{url:.300}"))));
        self.threads.install(|| urls.par_iter().map(photo).collect())
    }

    /// One that the cache cannot take stays in memory.
    fn photo(&self, url: &str) -> Result<Photo> {
        let path = self.folder.join(format!("{}.png", &blake3::hash(url.as_bytes()).to_hex()[..32]));
        if path.exists() {
            return Ok(Photo::File(path));
        }
        let cannot = |cause| ErrorCode::BadPhoto.because(format!("cannot download it: {cause}"));
        let png = Pixels::decode(&self.download(&url.replace(' ', "%20")).map_err(cannot)?)?.to_png();
        let is_kept = fs::create_dir_all(&self.folder).is_ok() && files::write(&path, &png).is_ok();
        Ok(if is_kept { Photo::File(path) } else { Photo::Bytes(png) })
    }

    fn download(&self, url: &str) -> std::result::Result<Vec<u8>, String> {
        let mut failures = 0;
        loop {
            let host = self.host(url, |_| ());
            if host.failures >= MOST_FAILURES {
                return Err("its host does not answer, or is always busy".into());
            }
            if let Some(wait) = host.busy_until.and_then(|until| until.checked_duration_since(Instant::now())) {
                std::thread::sleep(wait);
                continue;
            }
            let failure = match self.get(url) {
                Ok(bytes) => {
                    self.host(url, |host| host.failures = 0);
                    return Ok(bytes);
                }
                Err(Failure::Broken(ureq::Error::BodyExceedsLimit(_))) => {
                    return Err(format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20));
                }
                Err(failure) => failure,
            };
            failures += 1;
            let (wait, was_asked) = (failure.wait(failures), matches!(failure, Failure::Refused { wait: Some(_), .. }));
            if wait.is_none() || failures == TRIES {
                // A photo that is merely missing shows that its host works.
                self.host(url, |host| host.failures = if wait.is_some() || was_asked { host.failures + 1 } else { 0 });
                return Err(failure.to_string());
            } else if was_asked {
                self.host(url, |host| host.busy_until = host.busy_until.max(wait.map(|wait| Instant::now() + wait)));
            } else {
                std::thread::sleep(wait.unwrap_or_default());
            }
        }
    }

    fn get(&self, url: &str) -> std::result::Result<Vec<u8>, Failure> {
        Ok(http::accepted(self.agent.get(url).call()?)?.body_mut().with_config().limit(MAX_BYTES).read_to_vec()?)
    }

    /// Changes what is known of a URL's host, and returns that.
    fn host(&self, url: &str, change: impl FnOnce(&mut Host)) -> Host {
        let mut hosts = self.hosts.lock().unwrap_or_else(PoisonError::into_inner);
        let host = hosts.entry(url.split('/').nth(2).unwrap_or_default().into()).or_default();
        change(host);
        *host
    }
}
