//! Tables that are worth keeping on disk.

use crate::control::Stop;
use crate::table::{Cache, Key, Table};

/// Loads the table that `key` names, or fills `len` zero bytes and tries to store them.
pub(super) fn load_or_build(
    cache: Option<&Cache>,
    key: &Key,
    len: usize,
    fill: impl FnOnce(&mut [u8]) -> Result<(), Stop>,
) -> Result<Table, Stop> {
    if let Some(table) = cache.and_then(|cache| cache.load(key)).filter(|table| table.len() == len) {
        return Ok(table);
    }
    let mut table = Table::zeroed(len)?;
    fill(&mut table)?;
    if let Some(cache) = cache {
        // A full or read-only cache only means that the next run builds the table again.
        let _ = cache.store(key, &table);
    }
    Ok(table)
}
