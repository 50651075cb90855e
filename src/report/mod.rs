//! What the front ends show. Each report serialises as its JSON and prints as its text for people.

mod algs;
mod catalog;
mod discoveries;
mod distances;
mod position;
mod sizes;
mod solution;
mod summary;
mod tables;

pub use algs::AlgReport;
pub use catalog::{DepthsReport, ListReport};
pub use discoveries::DiscoveryReport;
pub use distances::DistancesReport;
pub use position::PositionReport;
#[cfg(feature = "cli")]
pub(crate) use position::slot_signs;
pub use sizes::{CanonReport, SizesReport};
pub use solution::{ErrorReport, SolutionReport};
pub use summary::Summary;
pub use tables::TablesReport;

use std::fmt;

/// Writes rows with their columns aligned. The last column is not padded.
pub(crate) fn write_table<const N: usize>(
    formatter: &mut fmt::Formatter<'_>,
    rows: &[[String; N]],
) -> fmt::Result {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    for row in rows {
        let padded = row
            .iter()
            .zip(widths)
            .take(N - 1)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.chars().count())));
        writeln!(formatter, "{}", (padded.collect::<String>() + &row[N - 1]).trim_end())?;
    }
    Ok(())
}

/// Decimal digits as people say them: "4.33e19".
pub(crate) fn roughly(digits: &str) -> String {
    let leading: f64 = format!("0.{}", &digits[..digits.len().min(17)]).parse().unwrap_or(0.0);
    let (mantissa, exponent) =
        if leading >= 0.9995 { (1.0, digits.len()) } else { (leading * 10.0, digits.len() - 1) };
    format!("{mantissa:.2}e{exponent}")
}
