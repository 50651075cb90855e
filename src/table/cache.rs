//! A folder of tables that many processes may share.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use super::{Key, Table, file};
use crate::runtime::{Control, Instant, Stop};

/// When a table that was built is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    Always,
    IfSlow,
}

/// What the cache holds under `key`, if `read` takes it; or else what `build` makes, stored as `write` gives it.
///
/// It does parallel work.
pub(crate) fn load_or_build<T>(
    (cache, key, keep): (Option<&Cache>, &Key, Keep),
    control: &Control,
    read: impl FnOnce(Table) -> Option<T>,
    write: impl FnOnce(&T) -> Cow<'_, [u8]>,
    build: impl FnOnce() -> Result<T, Stop>,
) -> Result<T, Stop> {
    let Some(cache) = cache else { return build() };
    if let Some(value) = cache.load(key, control)?.and_then(read) {
        return Ok(value);
    }
    let (is_damaged, began) = (cache.has(key), Instant::now());
    let value = build()?;
    if keep == Keep::Always || is_damaged || began.elapsed() >= cache.patience {
        cache.keep(key, &write(&value), control);
    }
    Ok(value)
}

impl Table {
    /// Loads the table that `key` names, or fills `len` zero bytes and stores them.
    pub(crate) fn load_or_fill(
        cache: Option<&Cache>,
        key: &Key,
        len: usize,
        control: &Control,
        fill: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<Self, Stop> {
        let build = || {
            let mut table = Self::zeroed(len, control)?;
            fill(&mut table).map(|()| table)
        };
        let read = |table: Self| Some(table).filter(|table| table.len() == len);
        load_or_build((cache, key, Keep::Always), control, read, |table| Cow::Borrowed(&table[..]), build)
    }
}

/// A folder in which tables are kept between runs. Files of others in it are never touched.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    limit: u64,
    patience: Duration,
    failure: Arc<OnceLock<String>>,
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
        Self {
            folder: folder.into(),
            limit: Self::DEFAULT_LIMIT,
            patience: Duration::from_secs(2),
            failure: Arc::default(),
        }
    }

    /// Sets the size limit in bytes. One table that alone is larger is kept beside the others.
    #[must_use]
    pub fn with_limit(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    /// Sets how long a table must take to build to be kept. The default is two seconds.
    #[must_use]
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Why a table could not be stored, if that has happened to this cache or a clone. It costs only time.
    pub fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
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
        file::remove_abandoned(&self.folder);
        let tables = self.tables()?;
        tables.iter().try_for_each(|table| fs::remove_file(&table.path))?;
        Ok(tables)
    }

    /// Says whether a file for `key` is there, without checking it.
    pub(crate) fn has(&self, key: &Key) -> bool {
        self.folder.join(key.file_name()).is_file()
    }

    /// Returns the table, unless it is missing or damaged.
    pub(crate) fn load(&self, key: &Key, control: &Control) -> Result<Option<Table>, Stop> {
        let path = self.folder.join(key.file_name());
        let table = file::read(&path, key, control)?;
        // The time only orders eviction, and a read-only cache cannot record it. Windows wants a handle that may write.
        let _ = File::options().write(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        Ok(table)
    }

    /// Stores a table, or else notes the [`failure`](Self::failure).
    pub(crate) fn keep(&self, key: &Key, bytes: &[u8], control: &Control) {
        if let Err(error) = self.store(key, bytes, control)
            && control.check().is_ok()
        {
            self.failure.get_or_init(|| error.to_string());
        }
    }

    /// Writes a table so that its file is complete or absent.
    pub(crate) fn store(&self, key: &Key, bytes: &[u8], control: &Control) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut room = self.limit.checked_sub(bytes.len() as u64);
        // A table that is past the limit by itself gives way only to another such.
        let is_huge = room.is_none();
        for table in self.tables()?.into_iter().filter(|table| is_huge || table.bytes <= self.limit) {
            room = room.and_then(|room| room.checked_sub(table.bytes));
            if room.is_none() {
                // Another process may have evicted it first.
                let _ = fs::remove_file(&table.path);
            }
        }
        file::write(&self.folder.join(key.file_name()), key, bytes, control)
    }

    fn entries(&self) -> io::Result<Vec<fs::DirEntry>> {
        match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            entries => entries?.collect(),
        }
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
        cache.store(&key, &bytes, &Control::default()).unwrap();
        assert_eq!(cache.load(&key, &Control::default()).unwrap().unwrap()[..], bytes[..]);
        assert!(cache.load(&Key::new("test", 2, b"inputs"), &Control::default()).unwrap().is_none());
        let table = cache.tables().unwrap().remove(0);
        assert!(table.is_intact());

        let whole = fs::read(&table.path).unwrap();
        let flipped = |at: usize| [&whole[..at], &[whole[at] ^ 1], &whole[at + 1..]].concat();
        for damaged in [vec![], whole[..5000].to_vec(), flipped(15), flipped(20), flipped(8_500_000)] {
            fs::write(&table.path, damaged).unwrap();
            assert!(cache.load(&key, &Control::default()).unwrap().is_none());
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
            cache.store(&Key::new("test", version, b""), &[7; 1000], &Control::default()).unwrap();
        }
        assert!(cache.has(&Key::new("test", 3, b"")));
        assert_eq!(cache.clear().unwrap().len(), 2);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert!(foreign.exists());

        let (huge, note) = (Key::new("huge", 1, b""), Key::new("note", 1, b""));
        cache.store(&huge, &[7; 3000], &Control::default()).unwrap();
        cache.store(&note, &[7; 4], &Control::default()).unwrap();
        assert!(cache.has(&huge) && cache.has(&note));
    }
}
