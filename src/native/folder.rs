//! Replacing the model in a folder that is being served, and that another build may be writing to.

use std::fs;
use std::path::{Path, PathBuf};

use super::files::{self, Shards};
use crate::format::{Manifest, ModelFile, Part};
use crate::{ErrorCode, Result};

const MAX_MANIFEST_BYTES: usize = 1 << 20;

pub fn read_manifest(folder: &Path) -> Result<Manifest> {
    let path = folder.join(Manifest::FILE_NAME);
    let json = files::read(&path, MAX_MANIFEST_BYTES)
        .map_err(|error| error.with_code(ErrorCode::BadModel).advise("name a folder that `aislewise build` wrote"))?;
    Manifest::parse(&json).map_err(|error| error.in_file(path.display()))
}

/// The manifest that [`publish`] would replace. Fails if it is not a model's, as in a web app's `public` folder.
pub fn replaced_manifest(folder: &Path) -> Result<Option<Manifest>> {
    if folder.is_file() {
        return Err(ErrorCode::Io.because("it is a file; name a folder").in_file(folder.display()));
    }
    let lost = |error: crate::Error| error.context("this folder's manifest would be lost; choose another folder");
    folder.join(Manifest::FILE_NAME).exists().then(|| read_manifest(folder).map_err(lost)).transpose()
}

/// Writes the parts and then a manifest that lists them, which it returns.
///
/// The replaced model's files stay, since an open page may yet ask for them. Older ones, and whatever a killed build
/// has left, are removed.
pub fn publish(folder: &Path, mut manifest: Manifest, parts: &[(Part, Shards)]) -> Result<Manifest> {
    let mut unused = unused_files(folder, replaced_manifest(folder)?.as_ref());
    loop {
        for (part, shards) in parts {
            manifest.parts.insert(*part, shards.write(folder)?);
        }
        files::write(&folder.join(Manifest::FILE_NAME), manifest.to_json().as_bytes())?;
        for path in unused.drain(..).filter(|path| !manifest.files().any(|file| path.ends_with(&file.name))) {
            // A leftover file does no harm.
            fs::remove_file(path).ok();
        }
        // Another build may have needed a file that we removed, or removed one of ours. Each build ends on this check,
        // so the last to change the folder leaves it whole. Node has no lock that it could share with us.
        if read_manifest(folder)?.files().all(|file| folder.join(&file.name).exists()) {
            return Ok(manifest);
        }
    }
}

/// Drafts, and the files of models other than the one `in_use`.
fn unused_files(folder: &Path, in_use: Option<&Manifest>) -> Vec<PathBuf> {
    let is_unused = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_in_use = in_use.into_iter().flat_map(Manifest::files).any(|file| file.name == name);
        // Bundlers name files by hashes too, but only ours are named by this one.
        let is_ours = || fs::read(entry.path()).is_ok_and(|content| ModelFile::of(&content).name == name);
        ModelFile::is_draft_name(&name) || (ModelFile::is_name(&name) && !is_in_use && is_ours())
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter(is_unused).map(|entry| entry.path()).collect()
}
