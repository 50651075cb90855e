//! The file format of a cached table: a header, then the bytes.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128};

use super::Table;

/// The last character is the version of this format.
const MAGIC: &[u8; 16] = b"polytwist-table1";
const HEADER_LEN: usize = 48;
const EXTENSION: &str = "ptt";
const CHECKSUM_CHUNK: usize = 4 << 20;

/// Names a table by its kind and by everything that its bytes depend on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    kind: String,
    fingerprint: u128,
}

impl Key {
    /// `kind` is lower-case words joined by hyphens. Raise `version` whenever the table's meaning changes.
    pub fn new(kind: &str, version: u32, inputs: &[u8]) -> Self {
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

pub(super) fn write(file: &mut File, key: &Key, bytes: &[u8]) -> io::Result<()> {
    file.write_all(&key.header(bytes.len() as u64, checksum(bytes, 0)))?;
    file.write_all(bytes)?;
    file.sync_all()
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
pub(super) fn read(path: &Path, key: &Key) -> Option<Table> {
    let (mut file, header, len) = open(path).ok()?;
    // All but the checksum first, so that a wrong file costs no memory.
    if header[..HEADER_LEN - 8] != key.header(len, 0)[..HEADER_LEN - 8] {
        return None;
    }
    let mut table = Table::zeroed(len.try_into().ok()?).ok()?;
    file.read_exact(&mut table).ok()?;
    (header[..] == key.header(len, checksum(&table, 0))).then_some(table)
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
