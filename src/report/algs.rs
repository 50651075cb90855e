//! A rewritten alg and its length.

use std::fmt;

use serde::Serialize;

use crate::puzzle::{Alg, Definition, Metric};

/// An alg, with its length in the usual metrics.
#[derive(Debug, Serialize)]
pub struct AlgReport {
    alg: String,
    length: u64,
    metrics: Metrics,
}

#[derive(Debug, Serialize)]
struct Metrics {
    htm: u64,
    qtm: u64,
    stm: u64,
    qstm: u64,
    etm: u64,
}

impl AlgReport {
    /// `length` counts any slice or block as one move, in `metric`. Rotations are free.
    pub fn new(definition: &Definition, alg: &Alg, metric: Metric) -> Self {
        let lengths = definition.lengths(alg);
        Self {
            alg: alg.to_string(),
            length: if metric == Metric::Half { lengths.block } else { lengths.block_steps },
            metrics: Metrics {
                htm: lengths.outer,
                qtm: lengths.outer_steps,
                stm: lengths.block,
                qstm: lengths.block_steps,
                etm: lengths.executed,
            },
        }
    }
}

impl fmt::Display for AlgReport {
    /// The lengths are a comment, so that the whole can be pasted as an alg.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Metrics { htm, qtm, stm, qstm, etm } = self.metrics;
        let bound = if etm.max(qtm) == u64::MAX { "at least " } else { "" };
        writeln!(formatter, "{}\n// {bound}{htm} HTM, {qtm} QTM, {stm} STM, {qstm} QSTM, {etm} ETM", self.alg)
    }
}
