//! Reading generators in GAP's cycle notation as a puzzle.

mod pieces;
mod script;

use super::import::{self, Checked};
use crate::model::Definition;
use crate::perm::Cycles;
use crate::text::{Noted, sentence_list};
use pieces::InferredPieces;
use script::Script;
pub(crate) use script::is_gap;

/// Reads the generators of `Gen` or of a `Group`, or else every permutation that is given a name.
pub(crate) fn read_definition(text: &str, name: &str) -> Checked<Noted<Definition>> {
    let Script { generators, classes, skipped } = Script::read(text)?;
    let InferredPieces { orbits, points } = InferredPieces::new(&generators, &classes)?;
    let mut definition = import::still_puzzle(name, orbits.list);
    for generator in generators {
        let mut cycles = Cycles::default();
        for cycle in generator.cycles.iter() {
            cycles.push(cycle.iter().map(|&point| points[point as usize]));
        }
        import::add_move(&mut definition, &(&generator.name, generator.span), cycles, false)?;
    }
    let mut notes = Vec::new();
    if !skipped.is_empty() {
        notes.push(format!("statements that give no generator are skipped: {}", sentence_list(skipped)));
    }
    Ok(Noted { value: definition, notes })
}
