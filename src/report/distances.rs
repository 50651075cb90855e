//! The number of positions at each distance.

use std::fmt;

use serde::Serialize;

use super::Report;
use crate::runtime::Control;
use crate::search::Distances;

const BAR_WIDTH: u64 = 40;

#[derive(Serialize)]
struct DistancesReport {
    counts: Vec<u64>,
    complete: bool,
    farthest: Vec<String>,
}

impl Report {
    /// A distance table as far as it has come, with a bar chart and some of the farthest positions.
    pub fn distances(distances: Distances, control: &Control) -> Self {
        let (counts, complete) = (distances.counts().to_vec(), distances.is_complete());
        Self::of(DistancesReport { counts, complete, farthest: distances.into_farthest(control) })
    }
}

fn bar(count: u64, most: u64) -> String {
    let eighths = (u128::from(count) * u128::from(8 * BAR_WIDTH)).div_ceil(most.max(1).into()) as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

impl fmt::Display for DistancesReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (total, most) = (self.counts.iter().sum::<u64>(), self.counts.iter().copied().max().unwrap_or(0));
        let width = total.to_string().len().max("positions".len());
        writeln!(formatter, "distance  {:>width$}", "positions")?;
        for (distance, &count) in self.counts.iter().enumerate() {
            writeln!(formatter, "{distance:>8}  {count:>width$}  {}", bar(count, most))?;
        }
        if !self.complete {
            return writeln!(formatter, "{:>8}  {total:>width$}", "so far");
        }
        let moves: f64 =
            self.counts.iter().enumerate().map(|(distance, &count)| distance as f64 * count as f64).sum();
        writeln!(formatter, "{:>8}  {total:>width$}  mean distance {:.3}", "total", moves / total as f64)?;
        if let [_, .., last] = self.counts[..]
            && !self.farthest.is_empty()
        {
            let which = if self.farthest.len() as u64 == last {
                "The".into()
            } else {
                format!("{} of the {last}", self.farthest.len())
            };
            writeln!(formatter, "\n{which} farthest, made from the goal by:")?;
            self.farthest.iter().try_for_each(|alg| writeln!(formatter, "  {alg}"))?;
        }
        Ok(())
    }
}
