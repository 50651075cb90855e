//! Short algs that move few pieces.

use std::fmt;

use serde::Serialize;

use super::{Report, write_table};
use crate::error::Error;
use crate::format::cycles;
use crate::puzzle::Puzzle;
use crate::runtime::Control;
use crate::search::discover::{AlgKind, Discovery, discover};

/// An alg that moves more cycles than this shows only their number.
const MOST_CYCLES_SHOWN: usize = 4;

#[derive(Serialize)]
struct DiscoveryReport(Vec<DiscoveryRow>);

#[derive(Debug, Serialize)]
struct DiscoveryRow {
    orbit: String,
    kind: &'static str,
    alg: String,
    length: usize,
    pieces_moved: usize,
    cycles: Vec<String>,
}

impl Report {
    /// Finds short algs that move few pieces, for each orbit. If it is stopped, those that it has.
    pub fn discoveries(puzzle: &Puzzle, control: &Control) -> Result<Self, Error> {
        let (definition, moves) = (puzzle.definition(), puzzle.moves());
        let row = |found: Discovery| {
            let orbit = &definition.orbits[found.orbit];
            let kind = match found.kind {
                AlgKind::ThreeCycle => "3-cycle",
                AlgKind::Twist if orbit.twists == 2 => "flip",
                AlgKind::Twist => "twist",
                AlgKind::Swap => "swap",
                AlgKind::Fewest => "other",
            };
            let cycles = cycles::write(definition, &definition.effect(&moves.tree(&found.steps)));
            let Discovery { alg, steps, pieces_moved, .. } = found;
            DiscoveryRow { orbit: orbit.name.clone(), kind, alg, length: steps.len(), pieces_moved, cycles }
        };
        let found = discover(moves, puzzle.structure(control)?, control)?;
        let (is_empty, report) =
            (found.is_empty(), Self::of(DiscoveryReport(found.into_iter().map(row).collect())));
        Ok(match control.check() {
            Err(stop) => report.falling_short(format_args!("{stop}: there may be shorter algs")),
            Ok(()) if is_empty => report.falling_short("these moves change nothing that shows"),
            Ok(()) => report,
        })
    }
}

impl fmt::Display for DiscoveryReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |entry: &DiscoveryRow| {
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
        write_table(formatter, [header].into_iter().chain(self.0.iter().map(row)))
    }
}
