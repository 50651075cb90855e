//! A puzzle of one's own, from permutations in code.

use super::import::{self, FileError, OrbitMove, Orbits};
use super::pattern::OrbitPattern;
use crate::model::Definition;
use crate::perm::Cycles;

/// Collects orbits and moves as a KPuzzle file lists them, and checks them in the same way.
///
/// ```
/// use polytwist::{DefinitionBuilder, Puzzle};
///
/// let definition = DefinitionBuilder::new("ring")
///     .orbit("BEADS", &[0, 1, 2, 3], 1)?
///     .turn("R", &[("BEADS", &[3, 0, 1, 2], &[])])?
///     .turn("S", &[("BEADS", &[1, 0, 2, 3], &[])])?
///     .build()?;
/// let puzzle = Puzzle::from_definition(definition, &Default::default())?;
/// assert_eq!(puzzle.sizes().positions.to_string(), "24");
/// # Ok::<(), polytwist::Error>(())
/// ```
pub struct DefinitionBuilder {
    name: String,
    orbits: Orbits,
    moves: Vec<(String, Cycles)>,
}

impl DefinitionBuilder {
    /// Starts a puzzle with no pieces.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), orbits: Orbits::default(), moves: Vec::new() }
    }

    /// Adds an orbit, given the piece in each slot when solved. Equal numbers are identical pieces.
    pub fn orbit(mut self, name: &str, solved: &[u32], orientations: usize) -> Result<Self, FileError> {
        import::add_orbit(&mut self.orbits, (name, 0..0), solved.len(), orientations)
            .map_err(|error| error.cause)?;
        let index = self.orbits.list.len() - 1;
        self.orbits.list[index].home =
            OrbitPattern::new(&self.orbits.list, index, (solved.into(), 0..0), None)
                .map_err(|error| error.cause)?
                .pieces;
        Ok(self)
    }

    /// Adds a move. For each orbit that it changes: the orbit's name; for each slot, the slot (from 0)
    /// whose piece arrives there; and for each slot the twist that this piece gains, or nothing.
    pub fn turn(mut self, name: &str, changes: &[(&str, &[u32], &[u32])]) -> Result<Self, FileError> {
        let mut parts: Vec<OrbitMove> = Vec::new();
        for &(name, sources, twists) in changes {
            let orbit = self.orbits.find(name)?;
            if parts.iter().any(|part| part.orbit == orbit) {
                return Err(FileError::Repeated(name.into()));
            }
            parts.push(OrbitMove {
                orbit,
                sources: (sources.into(), 0..0),
                twists: (!twists.is_empty()).then(|| (twists.into(), 0..0)),
            });
        }
        self.moves.push((
            name.into(),
            import::move_cycles(&self.orbits.list, &parts).map_err(|error| error.cause)?,
        ));
        Ok(self)
    }

    /// The finished definition.
    pub fn build(self) -> Result<Definition, FileError> {
        let mut definition = import::still_puzzle(&self.name, self.orbits.list);
        for (name, cycles) in self.moves {
            import::add_move(&mut definition, &(&name, 0..0), cycles, import::is_rotation_name(&name))
                .map_err(|error| error.cause)?;
        }
        if definition.axes.is_empty() { Err(FileError::Missing("move")) } else { Ok(definition) }
    }
}
