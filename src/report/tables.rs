//! The tables in a cache.

use std::fmt;

use serde::Serialize;

use super::{Report, write_table};
use crate::table::CachedTable;

#[derive(Serialize)]
struct TablesReport(Vec<TableRow>);

#[derive(Debug, Serialize)]
struct TableRow {
    kind: String,
    path: String,
    bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    intact: Option<bool>,
    #[serde(skip)]
    idle_days: u64,
}

impl Report {
    /// Cached tables. With `verify`, it reads every one and checks it.
    pub fn tables(tables: &[CachedTable], verify: bool) -> Self {
        let entry = |table: &CachedTable| TableRow {
            kind: table.kind().into(),
            path: table.path.display().to_string(),
            bytes: table.bytes,
            intact: verify.then(|| table.is_intact()),
            idle_days: table.used.elapsed().map_or(0, |idle| idle.as_secs() / 86_400),
        };
        let rows: Vec<TableRow> = tables.iter().map(entry).collect();
        let damaged = rows.iter().filter(|row| row.intact == Some(false)).count();
        let report = Self::of(TablesReport(rows));
        let why = format!("{damaged} damaged; a damaged table is never used, and is built again when needed");
        if damaged > 0 { report.falling_short(why) } else { report }
    }
}

impl fmt::Display for TablesReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |entry: &TableRow| {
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
        write_table(formatter, self.0.iter().map(row))
    }
}
