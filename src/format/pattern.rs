//! The pieces that a file lists for each orbit, as a position or as a goal.

use rustc_hash::FxHashMap;

use super::import::{Checked, FileError, Placed, bad_twist, check_length};
use crate::puzzle::{Definition, Orbit, Piece, State};
use crate::text::{At, Span};

/// A position as a file gives it.
pub enum Pattern {
    /// The orbits that are listed. The others are solved.
    Pieces(Vec<OrbitPattern>),
    /// The position after an alg.
    State(State),
}

pub struct OrbitPattern {
    pub orbit: usize,
    pub pieces: Vec<Piece>,
    /// Whether the file says of any piece that its twist matters less than fully.
    pub has_moduli: bool,
    pub span: Span,
}

impl OrbitPattern {
    /// Checks the lists of one orbit. A modulus of 0 means that the twist is known in full.
    pub fn new(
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
            span: labels.1,
        })
    }

    fn has_same_pieces(&self, home: &[Piece]) -> bool {
        let sorted = |pieces: &[Piece]| {
            let mut labels: Vec<u32> = pieces.iter().map(|piece| piece.label).collect();
            labels.sort_unstable();
            labels
        };
        sorted(&self.pieces) == sorted(home)
    }

    /// Puts its pieces, which must be those of the orbit, into `state`.
    fn place(&self, definition: &Definition, state: &mut State) {
        let orbit = &definition.orbits[self.orbit];
        let labels = definition.labels_by_look(orbit);
        for (slot, piece) in self.pieces.iter().enumerate() {
            let known = Piece { modulus: labels[&(piece.label, 0)].1, ..*piece };
            for twist in 0..orbit.twists {
                state.labels_mut()[orbit.point(slot, twist) as usize] = labels[&known.look(twist)].0;
            }
        }
    }
}

impl Pattern {
    /// The position, which must have the puzzle's own pieces.
    pub fn state(&self, definition: &Definition) -> Checked<State> {
        let listed = match self {
            Self::State(state) => return Ok(state.clone()),
            Self::Pieces(listed) => listed,
        };
        let mut state = definition.solved.clone();
        for pattern in listed {
            let orbit = &definition.orbits[pattern.orbit];
            let home = definition.home_pieces(orbit);
            if !pattern.has_same_pieces(&home) {
                return Err(FileError::OtherPieces { set: orbit.name.clone() }.at(pattern.span.clone()));
            }
            let moduli: FxHashMap<u32, u32> = home.iter().map(|piece| (piece.label, piece.modulus)).collect();
            if pattern.pieces.iter().any(|piece| !piece.modulus.is_multiple_of(moduli[&piece.label])) {
                return Err(FileError::TwistsDisagree { set: orbit.name.clone() }.at(pattern.span.clone()));
            }
            pattern.place(definition, &mut state);
        }
        Ok(state)
    }

    /// The position to reach, and the solved state with what the file leaves open hidden, if anything is.
    ///
    /// An orbit that lists other pieces than its own is a mask: pieces whose home slots share a number
    /// count as identical. A mask with no moduli marks the twists that do not matter with a twist.
    pub fn goal(&self, definition: &Definition) -> (State, Option<State>) {
        let listed = match self {
            Self::State(state) => return (state.clone(), None),
            Self::Pieces(listed) => listed,
        };
        let mut target = definition.solved.clone();
        let mut looks: Vec<(Option<usize>, (u32, u32))> =
            target.labels().iter().map(|&label| (None, (label, 0))).collect();
        for pattern in listed {
            let orbit = &definition.orbits[pattern.orbit];
            let mut home = definition.home_pieces(orbit);
            if pattern.has_same_pieces(&home) {
                pattern.place(definition, &mut target);
                let moduli: FxHashMap<u32, u32> =
                    pattern.pieces.iter().map(|piece| (piece.label, piece.modulus)).collect();
                if home.iter().all(|piece| moduli[&piece.label].is_multiple_of(piece.modulus)) {
                    continue;
                }
                home.iter_mut()
                    .for_each(|piece| piece.modulus = num_integer::gcd(piece.modulus, moduli[&piece.label]));
            } else {
                // Identical pieces cannot be told apart, so the first of them speaks for all.
                let mut masks = FxHashMap::default();
                for (piece, listed) in home.iter_mut().zip(&pattern.pieces) {
                    let modulus = if listed.twist > 0 && !pattern.has_moduli {
                        1
                    } else {
                        num_integer::gcd(listed.modulus, piece.modulus)
                    };
                    (piece.label, piece.modulus) =
                        *masks.entry(piece.label).or_insert((listed.label, modulus));
                }
            }
            for (slot, piece) in home.iter().enumerate() {
                for twist in 0..orbit.twists {
                    let (label, sticker) = piece.look(twist);
                    looks[orbit.point(slot, twist) as usize] =
                        (Some(pattern.orbit), (label, sticker * orbit.twists as u32 + piece.modulus - 1));
                }
            }
        }
        (target, Some(State::from_keys(looks)).filter(|mask| *mask != definition.solved))
    }
}
