//! Reading with errors that name the file, and writing whole or not at all.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use rayon::prelude::*;

use crate::model::{ModelFile, Weights};
use crate::{Error, ErrorCode, Result};

/// For `map_err`: "cannot `verb` `path`: cause".
pub fn failed<'a>(verb: &'a str, path: &'a Path) -> impl Fn(io::Error) -> Error + 'a {
    move |cause| ErrorCode::Io.because(format!("cannot {verb} {}: {cause}", path.display()))
}

/// Reads a file, unless it is longer than `limit` bytes.
pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let read = || {
        let file = fs::File::open(path)?;
        let mut bytes = Vec::new();
        let size = file.metadata()?.len();
        // Pipes and devices have no size to go by.
        if size > limit as u64 || file.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
            return Err(io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20)));
        }
        Ok(bytes)
    };
    read().map_err(failed("read", path))
}

/// A file that appears under its name only once it is whole. Dropped before that, it leaves nothing behind.
pub struct WholeFile<'a> {
    path: &'a Path,
    temporary: tempfile::NamedTempFile,
}

impl<'a> WholeFile<'a> {
    pub fn create(path: &'a Path) -> Result<Self> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let create = || {
            // Not tempfile's own private mode: a web server has to be able to read a model.
            let temporary = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
            if let Ok(replaced) = fs::metadata(path) {
                if !replaced.is_file() {
                    return Err(io::Error::other("it is not a plain file"));
                }
                temporary.as_file().set_permissions(replaced.permissions())?;
            }
            Ok(temporary)
        };
        Ok(Self { path, temporary: create().map_err(failed("write", path))? })
    }

    pub fn finish(mut self, bytes: &[u8]) -> Result<()> {
        let written = self.temporary.write_all(bytes).and_then(|()| self.temporary.as_file().sync_all());
        written.and_then(|()| Ok(self.temporary.persist(self.path).map(drop)?)).map_err(failed("write", self.path))
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    WholeFile::create(path)?.finish(bytes)
}

/// The checked content of one part's files.
#[derive(Clone)]
pub struct Shards(pub Vec<Vec<u8>>);

impl Shards {
    pub fn read(folder: &Path, files: &[ModelFile]) -> Result<Self> {
        let read = |file: &ModelFile| {
            let path = folder.join(&file.name);
            let cause = match fs::read(&path) {
                Ok(content) if ModelFile::of(&content) == *file => return Ok(content),
                Ok(_) => "the content does not match its checksum".to_owned(),
                Err(cause) => cause.to_string(),
            };
            Err(ErrorCode::BadModel.because(format!("{}: {cause}; copy or build the model again", path.display())))
        };
        files.par_iter().map(read).collect::<Result<_>>().map(Self)
    }

    pub fn write(&self, folder: &Path) -> Result<Vec<ModelFile>> {
        fs::create_dir_all(folder).map_err(failed("create", folder))?;
        let write = |content: &Vec<u8>| {
            let file = ModelFile::of(content);
            write(&folder.join(&file.name), content).map(|()| file)
        };
        self.0.iter().map(write).collect()
    }

    pub fn fingerprint(&self) -> String {
        let names: String = self.0.par_iter().map(|content| ModelFile::of(content).name).collect();
        ModelFile::of(names.as_bytes()).name
    }

    pub fn unpack(self) -> Result<Weights> {
        let parts: Result<Vec<_>> = self.0.into_par_iter().map(|shard| Weights::unpack(&shard)).collect();
        Ok(parts?.into_iter().fold(Weights::default(), Weights::joined))
    }
}
