//! Short algs that move few pieces.

use std::fmt;

use serde::Serialize;

use super::write_table;
use crate::format::cycles;
use crate::puzzle::Definition;
use crate::search::{Discovery, Feat};

/// An alg that moves more cycles than this shows only their number.
const MOST_CYCLES_SHOWN: usize = 4;

/// The algs found for each orbit.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct DiscoveryReport(Vec<Entry>);

#[derive(Debug, Serialize)]
struct Entry {
    orbit: String,
    kind: &'static str,
    alg: String,
    length: usize,
    pieces_moved: usize,
    cycles: Vec<String>,
}

impl DiscoveryReport {
    /// Names the orbits and pieces of what was found for `definition`.
    pub fn new(definition: &Definition, found: &[Discovery]) -> Self {
        let entry = |found: &Discovery| {
            let orbit = &definition.orbits()[found.orbit];
            let kind = match found.feat {
                Feat::ThreeCycle => "3-cycle",
                Feat::Twist if orbit.orientations() == 2 => "flip",
                Feat::Twist => "twist",
                Feat::Swap => "swap",
                Feat::Fewest => "other",
            };
            Entry {
                orbit: orbit.name().into(),
                kind,
                alg: found.alg.clone(),
                length: found.length,
                pieces_moved: found.pieces_moved,
                cycles: cycles::write(definition, &found.effect),
            }
        };
        Self(found.iter().map(entry).collect())
    }
}

impl fmt::Display for DiscoveryReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |entry: &Entry| {
            let is_brief = entry.cycles.len() <= MOST_CYCLES_SHOWN;
            let effect =
                if is_brief { entry.cycles.join(" ") } else { format!("{} pieces", entry.pieces_moved) };
            [
                entry.orbit.clone(),
                entry.kind.into(),
                format!("{:>5}", entry.length),
                effect,
                entry.alg.clone(),
            ]
        };
        let header = ["orbit", "kind", "moves", "effect", "alg"].map(String::from);
        write_table(formatter, &std::iter::once(header).chain(self.0.iter().map(row)).collect::<Vec<_>>())
    }
}
