//! Reading with errors that name the file, and writing whole or not at all.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use atomic_write_file::AtomicWriteFile;
use rayon::prelude::*;

use crate::format::{ModelFile, Weights};
use crate::{Error, ErrorCode, Result};

/// For `map_err`: "cannot `verb` `path`: cause".
pub fn failed<'a>(verb: &'a str, path: &'a Path) -> impl Fn(io::Error) -> Error + 'a {
    move |cause| {
        let error = ErrorCode::Io.because(format!("cannot {verb} {}: {cause}", path.display()));
        error.naming(path.display()).caused_by(cause)
    }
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

/// A file that has no name until it is whole, so that even a killed run leaves nothing behind.
#[cfg(feature = "cli")]
pub struct WholeFile<'a> {
    path: &'a Path,
    draft: io::BufWriter<fs::File>,
}

#[cfg(feature = "cli")]
impl<'a> WholeFile<'a> {
    pub fn create(path: &'a Path) -> Result<Self> {
        let draft = destination(path).and_then(|path| tempfile::tempfile_in(folder_of(&path)));
        Ok(Self { path, draft: io::BufWriter::new(draft.map_err(failed("write", path))?) })
    }

    pub fn writer(&mut self) -> &mut dyn io::Write {
        &mut self.draft
    }

    pub fn finish(mut self) -> Result<()> {
        io::Seek::rewind(&mut self.draft).map_err(failed("write", self.path))?;
        replace(self.path, self.draft.get_ref())
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes)
}

fn replace(path: &Path, mut content: impl Read) -> Result<()> {
    let mut write = || {
        let mut draft = AtomicWriteFile::open(destination(path)?)?;
        io::copy(&mut content, draft.as_file_mut())?;
        draft.commit()
    };
    write().map_err(failed("write", path))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that writing to `path` replaces or creates. A symbolic link stays, and its target is written.
pub fn destination(path: &Path) -> io::Result<PathBuf> {
    match fs::metadata(path) {
        Ok(replaced) if !replaced.is_file() => Err(io::Error::other("it is not a plain file")),
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
        _ => fs::read_link(path).map_or(Ok(path.into()), |target| destination(&folder_of(path).join(target))),
    }
}

/// A file's size and time of change, which differ once it has been written to.
pub fn stamp(path: &Path) -> io::Result<(u64, SystemTime)> {
    fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?)))
}

/// Changes whenever the content of any of the files does.
pub fn fingerprint<'a>(files: impl IntoIterator<Item = &'a ModelFile>) -> String {
    ModelFile::of(String::from_iter(files.into_iter().map(|file| file.name.as_str())).as_bytes()).name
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
            Err(ErrorCode::BadModel.because(format!("{cause}; copy or build the model again")).in_file(path.display()))
        };
        files.par_iter().map(read).collect::<Result<_>>().map(Self)
    }

    /// Leaves a file alone that is there already.
    pub fn write(&self, folder: &Path) -> Result<Vec<ModelFile>> {
        fs::create_dir_all(folder).map_err(failed("create", folder))?;
        let write = |content: &Vec<u8>| {
            let file = ModelFile::of(content);
            let path = folder.join(&file.name);
            if !fs::read(&path).is_ok_and(|there| there == *content) {
                write(&path, content)?;
            }
            Ok(file)
        };
        self.0.iter().map(write).collect()
    }

    pub fn fingerprint(&self) -> String {
        fingerprint(&self.0.par_iter().map(|content| ModelFile::of(content)).collect::<Vec<_>>())
    }

    pub fn unpack(self) -> Result<Weights> {
        Ok(self.unpack_taking(|_| Ok(None::<()>))?.1)
    }

    /// Lets `take` make something of one file's arrays while the other files are unpacked.
    pub fn unpack_taking<T: Send>(
        self,
        take: impl Fn(&mut Weights) -> Result<Option<T>> + Sync,
    ) -> Result<(Option<T>, Weights)> {
        let unpack =
            |shard: Vec<u8>| Weights::unpack(&shard).and_then(|mut weights| Ok((take(&mut weights)?, weights)));
        let join = |(taken, weights): (Option<T>, Weights), (other, more)| Ok((taken.or(other), weights.joined(more)));
        self.0.into_par_iter().map(unpack).try_reduce(Default::default, join)
    }
}
