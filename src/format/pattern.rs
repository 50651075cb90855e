//! The pieces that a file lists for each orbit, and the position that they make.

use rustc_hash::FxHashMap;

use super::import::{Checked, FileError, Placed, bad_twist, check_length};
use super::mask::{PieceClasses, own_pieces};
use super::open::{self, Marks};
use crate::model::{Definition, Orbit, Pattern, Piece};
use crate::text::{At, Located, Note, Span};

/// A position as a file gives it.
pub(crate) enum FilePattern {
    /// The orbits that are listed. The others are solved.
    Pieces(Vec<OrbitPattern>),
    /// The position after an alg.
    Pattern(Pattern),
}

pub(crate) struct OrbitPattern {
    pub orbit: usize,
    pub pieces: Vec<Piece>,
    /// Whether the file says how far the twists matter.
    pub has_moduli: bool,
    /// For each slot, its `?` marks. Empty if the orbit has none.
    pub marks: Vec<Marks>,
    pub span: Span,
}

/// What a pattern means, as a start or as a goal.
pub(crate) struct Reading {
    pub state: Pattern,
    /// The solved state with what the file leaves open hidden, if anything is.
    pub mask: Option<Pattern>,
    /// The numbers that a goal gives to the pieces.
    pub classes: PieceClasses,
    /// Whether some orbit lists other pieces than its own.
    pub is_relabelled: bool,
    pub notes: Vec<Note>,
}

impl OrbitPattern {
    /// Checks the lists of one orbit. A modulus of 0 means that the twist is known in full.
    pub(crate) fn new(
        orbits: &[Orbit],
        index: usize,
        labels: Placed<Vec<u32>>,
        twists: Option<Placed<Vec<(u32, u32)>>>,
    ) -> Checked<Self> {
        let orbit = &orbits[index];
        check_length(orbit, &labels)?;
        let twists = twists.unwrap_or_else(|| (vec![(0, 0); orbit.slots], labels.1.clone()));
        check_length(orbit, &twists)?;
        let mut moduli = FxHashMap::default();
        let piece = |(&label, &(twist, modulus)): (&u32, &(u32, u32))| {
            let modulus = if modulus == 0 { orbit.twists as u32 } else { modulus };
            if twist as usize >= orbit.twists || !(orbit.twists as u32).is_multiple_of(modulus) {
                Err(bad_twist(orbit, &twists.1))
            } else if *moduli.entry(label).or_insert(modulus) != modulus {
                Err(FileError::TwistsDisagree { set: orbit.name.clone() }.at(twists.1.clone()))
            } else {
                Ok(Piece { label, twist: twist % modulus, modulus })
            }
        };
        let pieces = labels.0.iter().zip(&twists.0).map(piece).collect::<Checked<_>>()?;
        Ok(Self {
            orbit: index,
            pieces,
            has_moduli: twists.0.iter().any(|(_, modulus)| *modulus > 0),
            marks: Vec::new(),
            span: labels.1,
        })
    }

    pub(crate) fn labels(&self) -> Vec<u32> {
        labels_of(&self.pieces)
    }

    pub(crate) fn other_pieces(&self, orbit: &Orbit) -> Located<FileError> {
        FileError::OtherPieces { set: orbit.name.clone() }.at(self.span.clone())
    }
}

pub(crate) fn labels_of(pieces: &[Piece]) -> Vec<u32> {
    pieces.iter().map(|piece| piece.label).collect()
}

/// Says whether two lists differ at most in their order.
pub(crate) fn is_rearranged(one: &[u32], other: &[u32]) -> bool {
    let (mut one, mut other) = (one.to_vec(), other.to_vec());
    one.sort_unstable();
    other.sort_unstable();
    one == other
}

/// Puts `pieces`, which must be those of the orbit, into `state`.
pub(crate) fn place(definition: &Definition, orbit: &Orbit, pieces: &[Piece], state: &mut Pattern) {
    let labels = definition.labels_by_look(orbit);
    for (slot, piece) in pieces.iter().enumerate() {
        let known = Piece { modulus: labels[&(piece.label, 0)].1, ..*piece };
        for twist in 0..orbit.twists {
            state.labels_mut()[orbit.point(slot, twist) as usize] = labels[&known.look(twist)].0;
        }
    }
}

impl Reading {
    pub(crate) fn of(state: Pattern) -> Self {
        Self { state, mask: None, classes: PieceClasses::default(), is_relabelled: false, notes: Vec::new() }
    }
}

impl FilePattern {
    /// The pattern as a position to start from. It has the puzzle's own pieces, or those of `goal`.
    pub(crate) fn start(&self, definition: &Definition, goal: &PieceClasses) -> Checked<Reading> {
        let listed = match self {
            Self::Pattern(state) => return Ok(Reading::of(state.clone())),
            Self::Pieces(listed) => listed,
        };
        let mut reading = Reading::of(definition.solved.clone());
        let mut open = PieceClasses::default();
        for pattern in listed {
            let orbit = &definition.orbits[pattern.orbit];
            let home = definition.home_pieces(orbit);
            let in_goal = goal.of_orbit(definition, pattern.orbit);
            let mut pieces = pattern.pieces.clone();
            if !is_rearranged(&pattern.labels(), &labels_of(&home)) {
                let lifted = in_goal.and_then(|classes| own_pieces(&pieces, classes, &home));
                pieces = lifted.ok_or_else(|| pattern.other_pieces(orbit))?;
                reading.is_relabelled = true;
            }
            let needed: FxHashMap<u32, u32> = home
                .iter()
                .zip(in_goal.unwrap_or(&home))
                .map(|(piece, seen)| (piece.label, seen.modulus))
                .collect();
            if pieces.iter().any(|piece| !piece.modulus.is_multiple_of(needed[&piece.label])) {
                return Err(FileError::TwistsDisagree { set: orbit.name.clone() }.at(pattern.span.clone()));
            }
            place(definition, orbit, &pieces, &mut reading.state);
            if let Some(classes) = open::classes_of_start(pattern, &pieces, &home, orbit, &mut reading.notes)?
            {
                open.insert(definition, pattern.orbit, classes);
            }
        }
        reading.mask = open.mask(definition);
        Ok(reading)
    }
}
