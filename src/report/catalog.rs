//! The named puzzles.

use std::fmt;

use serde::Serialize;

use super::{Report, write_table};
use crate::catalog::named::named_puzzles;

#[derive(Serialize)]
struct CatalogReport(Vec<CatalogRow>);

#[derive(Serialize)]
struct CatalogRow {
    name: &'static str,
    description: &'static str,
}

impl Report {
    /// The named puzzles.
    pub fn catalog() -> Self {
        let rows = named_puzzles()
            .iter()
            .map(|entry| CatalogRow { name: entry.name, description: entry.description });
        Self::of(CatalogReport(rows.collect()))
    }
}

impl fmt::Display for CatalogReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_table(formatter, self.0.iter().map(|row| [row.name.into(), row.description.into()]))
    }
}
