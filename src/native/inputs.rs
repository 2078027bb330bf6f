//! People's files on a disk: a taxonomy, corrections, and a catalogue, which may be a folder of photos.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::{DirEntry, WalkDir};

use super::files::{self, failed};
use crate::catalogue::{Catalogue, Columns, is_photo_extension, labelled_csv};
use crate::table::{Row, Source, Table};
use crate::taxonomy::SEPARATOR;
use crate::{Corrections, ErrorCode, Result, Taxonomy};

const MAX_CORRECTIONS_BYTES: usize = 256 << 20;

impl Taxonomy {
    /// Reads a file of any layout that [`Self::parse`] takes.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read(path, Self::MAX_BYTES)?, &path.display().to_string())
    }
}

impl Corrections {
    /// Reads a file that holds what [`Self::to_json`] gave.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read(path, MAX_CORRECTIONS_BYTES)?).map_err(|error| error.in_file(path.display()))
    }

    /// The same as a catalogue that `aislewise train` takes.
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        labelled_csv(self.corrections.iter().cloned().map(|it| [it.title, it.photo.unwrap_or_default(), it.category]))
    }
}

impl Catalogue {
    /// Reads a file of any kind that [`Self::parse`] takes, or a folder of photos.
    pub fn read(path: &Path, columns: &Columns) -> Result<Self> {
        let (name, metadata) = (path.display().to_string(), fs::metadata(path).map_err(failed("read", path))?);
        if metadata.is_dir() {
            Self::new(Table::Listed(photos_in(path)?), &name, columns).map_err(|error| error.in_file(&name))
        } else if metadata.is_file() {
            let (path, stamp) = (path.to_owned(), files::stamp(path).map_err(failed("read", path))?);
            let open = move || Ok(Unchanged { file: File::open(&path)?, path: path.clone(), stamp });
            Self::open(Source::new(open), &name, columns)
        } else {
            // A pipe can be read only once.
            Self::parse(&files::read(path, Self::MAX_BYTES)?, &name, columns)
        }
    }
}

/// A file that can be read only while it stays as it was. A catalogue is read several times, and rows from two
/// versions must not be mixed.
struct Unchanged {
    file: File,
    path: PathBuf,
    stamp: (u64, SystemTime),
}

impl Read for Unchanged {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        if files::stamp(&self.path)? != self.stamp {
            return Err(io::Error::other("it changed during the run; run the command again"));
        }
        Ok(count)
    }
}

fn photos_in(folder: &Path) -> Result<Vec<Row>> {
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut rows = vec![Row::new(1, ["photo", "category"])];
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(|cause| ErrorCode::Io.because(cause))?;
        let (path, extension) = (entry.path(), entry.path().extension().unwrap_or_default());
        if entry.file_type().is_file() && is_photo_extension(&extension.to_string_lossy()) {
            let above = path.parent().and_then(|parent| parent.strip_prefix(folder).ok()).unwrap_or(Path::new(""));
            let category = above.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join(SEPARATOR);
            rows.push(Row::new(rows.len() + 1, [&*path.to_string_lossy(), &category]));
        }
    }
    if rows.len() == 1 {
        return Err(ErrorCode::BadCatalogue.because("the folder holds no photos").in_file(folder.display()));
    }
    Ok(rows)
}
