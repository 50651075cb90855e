//! The tables in a cache.

use std::fmt;

use serde::Serialize;

use super::write_table;
use crate::table::CachedTable;

/// Cached tables, most recently used first.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct TablesReport(Vec<Entry>);

#[derive(Debug, Serialize)]
struct Entry {
    kind: String,
    path: String,
    bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    intact: Option<bool>,
    #[serde(skip)]
    idle_days: u64,
}

impl TablesReport {
    /// With `verify`, it reads every table and checks it.
    pub fn new(tables: &[CachedTable], verify: bool) -> Self {
        let entry = |table: &CachedTable| Entry {
            kind: table.kind().into(),
            path: table.path.display().to_string(),
            bytes: table.bytes,
            intact: verify.then(|| table.is_intact()),
            idle_days: table.used.elapsed().map_or(0, |idle| idle.as_secs() / 86_400),
        };
        Self(tables.iter().map(entry).collect())
    }

    /// The number of tables that failed their check.
    pub fn damaged(&self) -> usize {
        self.0.iter().filter(|entry| entry.intact == Some(false)).count()
    }
}

impl fmt::Display for TablesReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |entry: &Entry| {
            let state = match (entry.intact, entry.idle_days) {
                (Some(true), _) => "intact".into(),
                (Some(false), _) => "DAMAGED".into(),
                (None, 0) => "used today".into(),
                (None, days) => format!("used {days} d ago"),
            };
            [
                entry.kind.clone(),
                format!("{:>8.1} MiB", entry.bytes as f64 / f64::from(1 << 20)),
                state,
                entry.path.clone(),
            ]
        };
        write_table(formatter, &self.0.iter().map(row).collect::<Vec<_>>())
    }
}
