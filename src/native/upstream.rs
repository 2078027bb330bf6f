//! The pinned upstream files, from huggingface.co or from a folder of the user's.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::Cache;
use super::files::failed;
use super::http::{self, Failure};
use crate::encoders::Encoder;
use crate::{ErrorCode, Result, Task};

/// Tries in a row that may bring no new bytes.
const TRIES: u32 = 3;

/// A model on huggingface.co.
#[derive(Deserialize)]
pub struct Upstream {
    repository: String,
    pub revision: String,
    pub weights: Pinned,
    pub tokenizer: Pinned,
}

#[derive(Deserialize)]
pub struct Pinned {
    name: String,
    bytes: u64,
    sha256: String,
}

impl Upstream {
    pub fn of(encoder: Encoder) -> Self {
        let all = serde_json::from_str(include_str!("../../models/sources.json"));
        let mut all: HashMap<&str, Self> = all.expect("sources.json is well-formed");
        all.remove(encoder.traits().upstream).expect("sources.json has each encoder")
    }

    /// The path of a checked copy of `file`, which is downloaded unless the cache names a weights folder.
    pub fn fetch(&self, file: &Pinned, cache: &Cache) -> Result<PathBuf> {
        let model = self.repository.rsplit('/').next().unwrap_or_default();
        let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
        let url = format!("{hub}/{}/resolve/{}/{}", self.repository, self.revision, file.name);
        if let Some(folder) = &cache.weights {
            let path = folder.join(model).join(&file.name);
            let cause = match file.matches(&path) {
                Ok(true) => return Ok(path),
                Ok(false) => "its checksum is not the pinned one".to_owned(),
                Err(cause) => cause.to_string(),
            };
            return Err(ErrorCode::BadModel.because(format!("{cause}; get it from {url}")).in_file(path.display()));
        }

        let folder = cache.folder.join("sources").join(&self.revision);
        let path = folder.join(&file.name);
        // A whole copy is of use even in a cache that cannot be written to.
        if file.matches(&path).unwrap_or(false) {
            return Ok(path);
        }
        fs::create_dir_all(&folder).map_err(failed("create", &folder))?;
        let mut copy = File::options().create(true).append(true).open(&path).map_err(failed("write", &path))?;
        copy.lock().map_err(failed("lock", &path))?;
        let label = format!("{model}/{}", file.name);
        let cannot_download = |cause: &dyn std::fmt::Display| {
            ErrorCode::Download.because(format!(
                "cannot download {url}: {cause}\n  Check the network and run the command again: it resumes. \
                 Or fetch the file elsewhere, save it as DIR/{label}, and pass --weights DIR."
            ))
        };
        // A copy from an earlier run may be damaged, so one failed check earns a fresh start.
        for _ in 0..2 {
            let download = Download { url: &url, label: &label, bytes: file.bytes, cache };
            download.resume(&mut copy).map_err(|cause| cannot_download(&cause).caused_by(cause))?;
            if file.matches(&path).map_err(failed("read", &path))? {
                return Ok(path);
            }
            copy.set_len(0).map_err(failed("write", &path))?;
        }
        Err(cannot_download(&"its checksum is not the pinned one"))
    }
}

impl Pinned {
    fn matches(&self, path: &Path) -> io::Result<bool> {
        let (mut hasher, mut file, mut buffer) = (Sha256::new(), File::open(path)?, vec![0; 1 << 20]);
        while let count @ 1.. = file.read(&mut buffer)? {
            hasher.update(&buffer[..count]);
        }
        Ok(String::from_iter(hasher.finalize().iter().map(|byte| format!("{byte:02x}"))) == self.sha256)
    }
}

/// One file from the hub.
struct Download<'a> {
    url: &'a str,
    label: &'a str,
    bytes: u64,
    cache: &'a Cache,
}

impl Download<'_> {
    /// Appends to `copy` until it is whole.
    fn resume(&self, copy: &mut File) -> std::result::Result<(), Failure> {
        let (mut failures, mut furthest) = (0, copy.metadata()?.len());
        while copy.metadata()?.len() < self.bytes {
            let outcome = self.append_rest(copy);
            let reached = copy.metadata()?.len();
            if reached > furthest {
                (failures, furthest) = (0, reached);
                continue;
            }
            failures += 1;
            let failure = outcome.err().unwrap_or_else(|| io::Error::other("the server sent too few bytes").into());
            self.wait(failure.wait(failures).filter(|_| failures < TRIES).ok_or(failure)?);
        }
        Ok(())
    }

    fn wait(&self, time: Duration) {
        let seconds = time.as_secs_f64().ceil() as u64;
        for second in 0..seconds {
            self.cache.report(Task::Wait, second, seconds);
            std::thread::sleep(Duration::from_secs(1));
        }
        self.cache.report(Task::Wait, seconds, seconds);
    }

    fn append_rest(&self, copy: &mut File) -> std::result::Result<(), Failure> {
        let minute = Some(Duration::from_secs(60));
        // ureq limits a whole body and not a pause in it, so a long download is a series of resumed ones.
        let client = http::client().timeout_recv_response(minute).timeout_recv_body(minute);
        let client = client.timeout_connect(Some(Duration::from_secs(15))).build().new_agent();
        let mut request = client.get(self.url).header("Range", format!("bytes={}-", copy.metadata()?.len()));
        if let Some(token) = std::env::var("HF_TOKEN").ok().filter(|token| !token.trim().is_empty()) {
            request = request.header("Authorization", format!("Bearer {}", token.trim()));
        }
        let response = http::accepted(request.call()?)?;
        if response.status() != ureq::http::StatusCode::PARTIAL_CONTENT {
            copy.set_len(0)?;
        }
        let mut done = copy.metadata()?.len();
        let mut body = response.into_body().into_reader().take(self.bytes - done);
        let mut buffer = vec![0; 1 << 16];
        loop {
            let count = body.read(&mut buffer)?;
            if count == 0 {
                return Ok(());
            }
            copy.write_all(&buffer[..count])?;
            done += count as u64;
            self.cache.report(Task::Download(self.label), done, self.bytes);
        }
    }
}
