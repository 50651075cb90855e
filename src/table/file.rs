//! The file format of a cached table: a header, then the bytes.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use crate::runtime::parallel::*;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128};

use super::Table;
use crate::runtime::{Control, Stop};

/// The last character is the version of this format.
const MAGIC: &[u8; 16] = b"polytwist-table1";
const HEADER_LEN: usize = 48;
const EXTENSION: &str = "ptt";
const CHECKSUM_CHUNK: usize = 4 << 20;
/// Between two looks at whether to stop, this much is read or written.
const STRIDE: usize = 16 * CHECKSUM_CHUNK;
const PARTIAL_PREFIXES: [&str; 2] = [".polytwist-partial-", ".polytwist-checkpoint-"];

/// Names a table by its kind and by everything that its bytes depend on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Key {
    kind: String,
    fingerprint: u128,
}

impl Key {
    /// `kind` is lower-case words joined by hyphens. Raise `version` whenever the table's meaning changes.
    pub(crate) fn new(kind: &str, version: u32, inputs: &[u8]) -> Self {
        // Tables hold native integers, so the byte order is one of the inputs.
        let parts = [kind.as_bytes(), &version.to_ne_bytes(), inputs];
        Self { kind: kind.to_owned(), fingerprint: xxh3_128(&parts.concat()) }
    }

    pub(super) fn kind(&self) -> &str {
        &self.kind
    }

    pub(super) fn file_name(&self) -> String {
        format!("polytwist-{}-{:032x}.{EXTENSION}", self.kind, self.fingerprint)
    }

    pub(super) fn from_file_name(name: &str) -> Option<Self> {
        let stem = name.strip_prefix("polytwist-")?.strip_suffix(EXTENSION)?.strip_suffix('.')?;
        let (kind, digits) = stem.rsplit_once('-')?;
        let key = Self { kind: kind.to_owned(), fingerprint: u128::from_str_radix(digits, 16).ok()? };
        (key.file_name() == name).then_some(key)
    }

    fn header(&self, len: u64, checksum: u64) -> Vec<u8> {
        [&MAGIC[..], &self.fingerprint.to_le_bytes(), &len.to_le_bytes(), &checksum.to_le_bytes()].concat()
    }
}

/// Sums the chunks' hashes, so that threads can share the work and a reader can stream it.
fn checksum(bytes: &[u8], first_chunk: usize) -> u64 {
    let hash = |(index, chunk): (usize, &[u8])| xxh3_64_with_seed(chunk, (first_chunk + index) as u64);
    bytes.par_chunks(CHECKSUM_CHUNK).enumerate().map(hash).reduce(|| 0, u64::wrapping_add)
}

/// Replaces a file in one step, so that it is always whole.
pub(crate) fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    // A link is followed, and the new file is beside the old: a rename is atomic only within one file system.
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    remove_abandoned(folder);
    let mut partial = tempfile::Builder::new()
        .prefix(PARTIAL_PREFIXES[0])
        .make_in(folder, |path| File::create_new(path))?;
    let is_locked = partial.as_file().lock().is_ok();
    write(partial.as_file_mut())?;
    partial.as_file().sync_all()?;
    let file = partial.persist(&path)?;
    if is_locked { file.unlock() } else { Ok(()) }
}

/// Deletes what killed writers left in a folder. A live writer locks its file before it writes to it.
pub(super) fn remove_abandoned(folder: &Path) {
    let is_abandoned = |path: &Path| -> Option<bool> {
        // Over NFS, only a handle that may write can take the lock.
        let file = File::options().write(true).open(path).ok()?;
        let metadata = file.metadata().ok()?;
        let is_older = |seconds| {
            metadata.modified().ok().and_then(|time| time.elapsed().ok()) > Some(Duration::from_secs(seconds))
        };
        Some(match file.try_lock() {
            Ok(()) => metadata.len() > 0 || is_older(60),
            Err(fs::TryLockError::WouldBlock) => false,
            // Where the file system has no locks, age alone tells.
            Err(fs::TryLockError::Error(_)) => is_older(3600),
        })
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_partial = PARTIAL_PREFIXES.iter().any(|prefix| name.to_string_lossy().starts_with(prefix));
        if is_partial && is_abandoned(&entry.path()) == Some(true) {
            // Another process may have been quicker.
            let _ = fs::remove_file(entry.path());
        }
    }
}

pub(super) fn write(path: &Path, key: &Key, bytes: &[u8], control: &Control) -> io::Result<()> {
    replace_file(path, |file| {
        file.write_all(&key.header(bytes.len() as u64, checksum(bytes, 0)))?;
        for stride in bytes.chunks(STRIDE) {
            control.check().map_err(io::Error::other)?;
            // A single flush at the end could not be stopped.
            file.write_all(stride).and_then(|()| file.sync_data())?;
        }
        Ok(())
    })
}

/// Returns the file placed after its header, the header, and the length of the rest.
fn open(path: &Path) -> io::Result<(File, [u8; HEADER_LEN], u64)> {
    let mut file = File::open(path)?;
    let mut header = [0; HEADER_LEN];
    file.read_exact(&mut header)?;
    let len = file.metadata()?.len().saturating_sub(HEADER_LEN as u64);
    Ok((file, header, len))
}

/// Returns the table, if the file is whole and is the one that `key` names.
pub(super) fn read(path: &Path, key: &Key, control: &Control) -> Result<Option<Table>, Stop> {
    let Ok((mut file, header, len)) = open(path) else { return Ok(None) };
    // All but the checksum first, so that a wrong file costs no memory.
    if header[..HEADER_LEN - 8] != key.header(len, 0)[..HEADER_LEN - 8] {
        return Ok(None);
    }
    let (mut table, mut sum) = (Table::zeroed(len.try_into().unwrap_or(usize::MAX), control)?, 0u64);
    for (index, stride) in table.chunks_mut(STRIDE).enumerate() {
        control.check()?;
        if file.read_exact(stride).is_err() {
            return Ok(None);
        }
        sum = sum.wrapping_add(checksum(stride, index * (STRIDE / CHECKSUM_CHUNK)));
    }
    Ok((header[..] == key.header(len, sum)).then_some(table))
}

/// Checks a file as `read` does, in little memory.
pub(super) fn is_intact(path: &Path, key: &Key) -> io::Result<bool> {
    let (mut file, header, len) = open(path)?;
    let (mut sum, mut chunk) = (0u64, Vec::new());
    for index in 0..len.div_ceil(CHECKSUM_CHUNK as u64) {
        chunk.clear();
        (&mut file).take(CHECKSUM_CHUNK as u64).read_to_end(&mut chunk)?;
        sum = sum.wrapping_add(checksum(&chunk, index as usize));
    }
    Ok(header[..] == key.header(len, sum))
}
