//! What training a guide gained.

use std::fmt;

use serde::Serialize;

use super::Report;
use crate::solve::Training;

#[derive(Serialize)]
struct TrainingReport {
    chain: Vec<String>,
    mean_length: f64,
    mean_length_before: f64,
    seconds_each: f64,
}

impl Report {
    /// The chain that is now in use, and the lengths of solutions with it and before.
    pub fn training(training: &Training) -> Self {
        let rounded = |length: f64| (length * 10.0).round() / 10.0;
        Self::of(TrainingReport {
            chain: training.chain.clone(),
            mean_length: rounded(training.mean_length),
            mean_length_before: rounded(training.mean_length_before),
            seconds_each: training.time_each.as_millis() as f64 / 1000.0,
        })
    }
}

impl fmt::Display for TrainingReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { chain, mean_length, mean_length_before, seconds_each } = self;
        if mean_length < mean_length_before {
            write!(
                formatter,
                "Solutions now take {mean_length:.1} moves, down from {mean_length_before:.1}"
            )?;
        } else {
            write!(formatter, "Nothing was gained: solutions still take {mean_length:.1} moves")?;
        }
        writeln!(formatter, " (the mean of some random positions, with {seconds_each} s for each).")?;
        for (number, level) in (1..).zip(chain).filter(|(_, level)| !level.is_empty()) {
            writeln!(formatter, "Phase {number}: {level}")?;
        }
        Ok(())
    }
}
