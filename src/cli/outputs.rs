//! Keeps a command from writing over what it reads.

use std::path::{Path, PathBuf};

use same_file::Handle;
use walkdir::WalkDir;

use crate::format::{Manifest, ModelFile};
use crate::{ErrorCode, Result};

/// What a command would replace. Paths are compared by the file that they lead to, however they are spelled.
#[derive(Default)]
pub struct Outputs(Vec<(PathBuf, Handle)>);

impl Outputs {
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self(paths.into_iter().filter_map(|path| Some((path.as_ref().into(), handle(path.as_ref())?))).collect())
    }

    /// Fails if an output is one of these inputs, or one of the weights in an input that is a folder.
    pub fn spare(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        for input in inputs.into_iter().filter(|_| !self.0.is_empty()) {
            let found = WalkDir::new(input).max_depth(2).into_iter().flatten();
            let mut read =
                found.filter(|entry| entry.depth() == 0 || holds_weights(&entry.file_name().to_string_lossy()));
            let output = |input: Handle| self.0.iter().find(|(_, output)| *output == input);
            if let Some((path, _)) = read.find_map(|entry| output(handle(entry.path())?)) {
                let cause = "this command reads it, and would write over it; name another output";
                return Err(ErrorCode::BadOption.because(cause).in_file(path.display()));
            }
        }
        Ok(())
    }
}

/// Whether two outputs are one file, even if it is not there yet.
pub fn are_same(a: &Path, b: &Path) -> bool {
    let place = |path: &Path| {
        let path = std::path::absolute(crate::native::files::destination(path).ok()?).ok()?;
        Some((handle(path.parent()?)?, path.file_name()?.to_owned()))
    };
    place(a).is_some_and(|a| place(b) == Some(a))
}

/// Opening a pipe would wait for a writer, or take its content.
fn handle(path: &Path) -> Option<Handle> {
    (path.is_file() || path.is_dir()).then(|| Handle::from_path(path).ok())?
}

fn holds_weights(name: &str) -> bool {
    ModelFile::is_name(name) || [Manifest::FILE_NAME, "model.safetensors", "tokenizer.json"].contains(&name)
}
