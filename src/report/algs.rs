//! A rewritten alg and its length.

use std::fmt;

use serde::Serialize;

use super::Report;
use crate::error::Error;
use crate::model::Metric;
use crate::puzzle::{Alg, Puzzle};

#[derive(Serialize)]
struct AlgReport {
    alg: String,
    length: u64,
    metrics: Metrics,
    /// Whether `length` is what STM or QSTM gives.
    #[serde(skip)]
    is_customary: bool,
}

#[derive(Debug, Serialize)]
struct Metrics {
    htm: u64,
    qtm: u64,
    stm: u64,
    qstm: u64,
    etm: u64,
}

impl Report {
    /// An alg, with its length in the usual metrics, and as a solution's is counted: in the selected moves, in `metric`.
    pub fn alg(puzzle: &Puzzle, alg: &Alg, metric: Metric) -> Result<Self, Error> {
        let alg = alg.tree_in(puzzle.definition())?;
        let lengths = puzzle.definition().lengths(alg);
        let length = puzzle.moves().measure(alg, metric);
        Ok(Self::of(AlgReport {
            alg: alg.to_string(),
            length,
            is_customary: length == if metric == Metric::Half { lengths.block } else { lengths.block_steps },
            metrics: Metrics {
                htm: lengths.outer,
                qtm: lengths.outer_steps,
                stm: lengths.block,
                qstm: lengths.block_steps,
                etm: lengths.executed,
            },
        }))
    }
}

impl fmt::Display for AlgReport {
    /// The lengths are a comment, so that the whole can be pasted as an alg.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Metrics { htm, qtm, stm, qstm, etm } = self.metrics;
        let bound = if etm.max(qtm) == u64::MAX { "at least " } else { "" };
        write!(formatter, "{}\n// {bound}{htm} HTM, {qtm} QTM, {stm} STM, {qstm} QSTM, {etm} ETM", self.alg)?;
        if !self.is_customary {
            write!(formatter, "; {} in the selected moves", self.length)?;
        }
        writeln!(formatter)
    }
}
