//! A table in the cache, for results that are slow to work out again: vectors, and the answers of a run.
//!
//! It only saves time. Where it cannot be opened, read or written, nothing is found in it and nothing fails.

use std::fs;
use std::path::{Path, PathBuf};

use redb::{ConcurrencyMode, Database, DatabaseError, ReadableDatabase, ReadableTable, StorageError, TableDefinition};

const TABLE: TableDefinition<&[u8], &[u8]> = TableDefinition::new("memo");
/// Of the file, so much is held in memory.
const MEMORY_BYTES: usize = 4 << 20;

/// Keys and values in one file, which several processes may use at once.
pub struct Memo {
    path: PathBuf,
    database: Option<Database>,
}

impl Memo {
    /// The vectors that the encoder with this fingerprint has made, under the digests of their texts or photos.
    pub fn of_vectors(cache_folder: &Path, fingerprint: &str) -> Self {
        Self::open(cache_folder.join("vectors").join(fingerprint).with_extension("redb"))
    }

    /// A file that is damaged is started afresh.
    pub fn open(path: PathBuf) -> Self {
        let open = || {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            let mut builder = Database::builder();
            builder.set_concurrency_mode(ConcurrencyMode::MultiWriter).set_cache_size(MEMORY_BYTES);
            builder.set_check_integrity_on_open(true).create(&path)
        };
        let is_damage = |cause: &DatabaseError| match cause {
            DatabaseError::Storage(StorageError::Io(cause)) => cause.kind() == std::io::ErrorKind::InvalidData,
            cause => matches!(cause, DatabaseError::Storage(StorageError::Corrupted(_))),
        };
        let database = match open() {
            Err(cause) if is_damage(&cause) && fs::remove_file(&path).is_ok() => open(),
            opened => opened,
        };
        Self { database: database.ok(), path }
    }

    /// The value of each key, as numbers of the type `T`.
    pub fn get_all<T: bytemuck::Pod>(&self, keys: &[impl AsRef<[u8]>]) -> Vec<Option<Vec<T>>> {
        let table = self.database.as_ref().and_then(|it| it.begin_read().ok()?.open_table(TABLE).ok());
        let get = |key: &[u8]| Some(bytemuck::pod_collect_to_vec(table.as_ref()?.get(key).ok()??.value()));
        keys.iter().map(|key| get(key.as_ref())).collect()
    }

    /// Stores all the pairs, or none.
    pub fn put_all<T: bytemuck::Pod>(&self, pairs: impl IntoIterator<Item = (impl AsRef<[u8]>, impl AsRef<[T]>)>) {
        let mut pairs = pairs.into_iter().peekable();
        let Some(database) = self.database.as_ref().filter(|_| pairs.peek().is_some()) else { return };
        let mut write = || -> Result<(), redb::Error> {
            let transaction = database.begin_write()?;
            let mut table = transaction.open_table(TABLE)?;
            pairs.try_for_each(|(key, value)| {
                table.insert(key.as_ref(), bytemuck::cast_slice(value.as_ref())).map(drop)
            })?;
            drop(table);
            Ok(transaction.commit()?)
        };
        write().ok();
    }

    /// How many keys it has.
    pub fn count(&self) -> u64 {
        let count =
            |it: &Database| redb::ReadableTableMetadata::len(&it.begin_read().ok()?.open_table(TABLE).ok()?).ok();
        self.database.as_ref().and_then(count).unwrap_or(0)
    }

    /// Deletes its file.
    pub fn remove(self) {
        drop(self.database);
        fs::remove_file(self.path).ok();
    }
}
