//! A folder of tables that many processes may share.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::{Key, Table, file};

const PARTIAL_PREFIX: &str = ".polytwist-partial-";

/// A folder in which tables are kept between runs. Files of others in it are never touched.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    limit: u64,
    patience: Duration,
}

/// One table in a [`Cache`].
#[derive(Clone, Debug)]
pub struct CachedTable {
    key: Key,
    /// The file.
    pub path: PathBuf,
    /// The size of the file.
    pub bytes: u64,
    /// When the table was last written or loaded.
    pub used: SystemTime,
}

impl CachedTable {
    /// What the table is for.
    pub fn kind(&self) -> &str {
        self.key.kind()
    }

    /// Reads the whole file and checks its version, length and checksum.
    pub fn is_intact(&self) -> bool {
        file::is_intact(&self.path, &self.key).unwrap_or(false)
    }
}

impl Cache {
    /// The size past which the least recently used tables are deleted, unless another is set.
    pub const DEFAULT_LIMIT: u64 = 16 << 30;

    /// Uses `folder`, which is created when the first table is stored.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), limit: Self::DEFAULT_LIMIT, patience: Duration::from_secs(5) }
    }

    /// Sets the size limit in bytes. The newest table is kept even if it alone is larger.
    #[must_use]
    pub fn with_limit(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    /// Sets how long a table of the optimal search must take to build to be kept. The default is five seconds.
    #[must_use]
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    pub(crate) fn patience(&self) -> Duration {
        self.patience
    }

    /// The folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The tables, most recently used first.
    pub fn tables(&self) -> io::Result<Vec<CachedTable>> {
        let describe = |entry: fs::DirEntry| {
            let key = Key::from_file_name(entry.file_name().to_str()?)?;
            let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
            Some(CachedTable {
                key,
                path: entry.path(),
                bytes: metadata.len(),
                used: metadata.modified().ok()?,
            })
        };
        let mut tables: Vec<_> = self.entries()?.into_iter().filter_map(describe).collect();
        tables.sort_by_key(|table| std::cmp::Reverse(table.used));
        Ok(tables)
    }

    /// Deletes every table, and returns what they were.
    pub fn clear(&self) -> io::Result<Vec<CachedTable>> {
        self.remove_abandoned()?;
        let tables = self.tables()?;
        tables.iter().try_for_each(|table| fs::remove_file(&table.path))?;
        Ok(tables)
    }

    /// Says whether a file for `key` is there, without checking it.
    pub(crate) fn has(&self, key: &Key) -> bool {
        self.folder.join(key.file_name()).is_file()
    }

    /// Returns the table, unless it is missing or damaged.
    pub(crate) fn load(&self, key: &Key) -> Option<Table> {
        let path = self.folder.join(key.file_name());
        let table = file::read(&path, key)?;
        // The time only orders eviction, and a read-only cache cannot record it.
        let _ = File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(table)
    }

    /// Writes a table so that its file is complete or absent.
    pub(crate) fn store(&self, key: &Key, bytes: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        self.remove_abandoned()?;
        let mut room = self.limit.checked_sub(bytes.len() as u64);
        for table in self.tables()? {
            room = room.and_then(|room| room.checked_sub(table.bytes));
            if room.is_none() {
                // Another process may have evicted it first.
                let _ = fs::remove_file(&table.path);
            }
        }
        // In the same folder as the target: a rename is atomic only within one file system.
        let mut partial = tempfile::Builder::new()
            .prefix(PARTIAL_PREFIX)
            .make_in(&self.folder, |path| File::create_new(path))?;
        // Where the file system has no locks, the file's age alone protects it.
        let _ = partial.as_file().lock();
        file::write(partial.as_file_mut(), key, bytes)?;
        partial.persist(self.folder.join(key.file_name()))?;
        Ok(())
    }

    fn entries(&self) -> io::Result<Vec<fs::DirEntry>> {
        match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            entries => entries?.collect(),
        }
    }

    /// Deletes what killed writers left: a live writer holds a lock on its file.
    fn remove_abandoned(&self) -> io::Result<()> {
        let is_abandoned = |path: &Path| -> Option<bool> {
            let file = File::open(path).ok()?;
            let age = file.metadata().ok()?.modified().ok()?.elapsed().ok()?;
            Some(age > Duration::from_secs(60) && file.try_lock().is_ok())
        };
        for entry in self.entries()? {
            let is_partial = entry.file_name().to_string_lossy().starts_with(PARTIAL_PREFIX);
            if is_partial && is_abandoned(&entry.path()) == Some(true) {
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_table_is_never_loaded() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, key) = (Cache::new(folder.path()), Key::new("test", 1, b"inputs"));
        let bytes: Vec<u8> = (0..9_000_000u32).map(|value| (value % 251) as u8).collect();
        cache.store(&key, &bytes).unwrap();
        assert_eq!(cache.load(&key).unwrap()[..], bytes[..]);
        assert!(cache.load(&Key::new("test", 2, b"inputs")).is_none());
        let table = cache.tables().unwrap().remove(0);
        assert!(table.is_intact());

        let whole = fs::read(&table.path).unwrap();
        let flipped = |at: usize| [&whole[..at], &[whole[at] ^ 1], &whole[at + 1..]].concat();
        for damaged in [vec![], whole[..5000].to_vec(), flipped(15), flipped(20), flipped(8_500_000)] {
            fs::write(&table.path, damaged).unwrap();
            assert!(cache.load(&key).is_none());
            assert!(!table.is_intact());
        }
    }

    #[test]
    fn eviction_and_clearing_spare_other_files() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path()).with_limit(2500);
        let foreign = folder.path().join("polytwist-notes.ptt");
        fs::write(&foreign, [0; 9000]).unwrap();
        for version in 0..4 {
            cache.store(&Key::new("test", version, b""), &[7; 1000]).unwrap();
        }
        assert!(cache.has(&Key::new("test", 3, b"")));
        assert_eq!(cache.clear().unwrap().len(), 2);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert!(foreign.exists());
    }
}
