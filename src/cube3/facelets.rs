//! The cube as 54 coloured facelets.

use super::cube::{Cube, KINDS, Unsolvable};
use super::turn::Face::{self, B, F, L, R, U};

/// Why some facelets are not a cube that can be solved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FaceletError {
    /// There are not 54 symbols.
    #[error("Expected 54 facelets, but found {0}.")]
    WrongCount(usize),
    /// Two centres have one colour.
    #[error("The six centres must have six different colours.")]
    SameCentres,
    /// The colours in a slot are not those of any piece.
    #[error("Facelets {} ({colours:?}) do not match any regular cubie.", list(.facelets))]
    NoSuchPiece {
        /// The slot's facelets, counted from 0.
        facelets: Vec<usize>,
        /// Their symbols.
        colours: String,
    },
    /// A piece is in two slots.
    #[error("Facelets {} ({colours:?}) repeat another cubie.", list(.facelets))]
    RepeatedPiece {
        /// The second slot's facelets, counted from 0.
        facelets: Vec<usize>,
        /// Their symbols.
        colours: String,
    },
    /// The pieces are all there, but no turns bring them home.
    #[error("This cube cannot be solved: {0}.")]
    Unsolvable(#[from] Unsolvable),
}

fn list(facelets: &[usize]) -> String {
    format!("{facelets:?}").replace(' ', "")
}

/// The order in which a text lists the faces. Each face goes row by row, as it lies in the cross-shaped net.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaceOrder {
    /// The order of Kociemba's solver and most others.
    Urfdlb,
    /// The order in which the net is read, and that of Twentyseven.
    Ulfrbd,
}

impl FaceOrder {
    fn faces(self) -> [Face; 6] {
        match self {
            Self::Urfdlb => Face::ALL,
            Self::Ulfrbd => [U, L, F, R, B, Face::D],
        }
    }

    /// The number of the facelet that `slot` has on `face`.
    fn facelet(self, slot: &[Face], face: Face) -> usize {
        let (top, left) = [(B, L), (U, F), (U, L), (F, L), (U, B), (U, R)][face as usize];
        let line = |first: Face| {
            1 + usize::from(slot.contains(&first.opposite())) - usize::from(slot.contains(&first))
        };
        9 * self.faces().iter().take_while(|&&other| other != face).count() + 3 * line(top) + line(left)
    }
}

impl Cube {
    /// Reads 54 facelets of any six symbols. White space is ignored, and the centres say which face is which.
    pub fn from_facelets(text: &str, order: FaceOrder) -> Result<Self, FaceletError> {
        let symbols: Vec<char> = text.chars().filter(|symbol| !symbol.is_whitespace()).collect();
        if symbols.len() != 54 {
            return Err(FaceletError::WrongCount(symbols.len()));
        }
        let centres = Face::ALL.map(|face| symbols[order.facelet(&[], face)]);
        if (1..6).any(|face| centres[..face].contains(&centres[face])) {
            return Err(FaceletError::SameCentres);
        }
        let (mut cube, mut repeated) = (Self::SOLVED, None);
        for kind in KINDS {
            for (slot, faces) in kind.slots.iter().enumerate() {
                let facelets: Vec<_> = faces.iter().map(|&face| order.facelet(faces, face)).collect();
                let colours = facelets.iter().map(|&facelet| symbols[facelet]).collect();
                let fits = |&(piece, twist): &(usize, usize)| {
                    let shown = facelets.iter().cycle().skip(twist);
                    kind.slots[piece]
                        .iter()
                        .zip(shown)
                        .all(|(&face, &at)| centres[face as usize] == symbols[at])
                };
                let mut contents =
                    kind.range().flat_map(|piece| (0..kind.sides()).map(move |twist| (piece, twist)));
                let Some(content) = contents.find(fits) else {
                    return Err(FaceletError::NoSuchPiece { facelets, colours });
                };
                if (0..slot).any(|earlier| cube.get(kind, earlier).0 == content.0) {
                    repeated.get_or_insert(FaceletError::RepeatedPiece { facelets, colours });
                }
                cube.set(kind, slot, content);
            }
        }
        repeated.map_or(Ok(()), Err)?;
        cube.check()?;
        Ok(cube)
    }

    /// Writes the 54 facelets as face letters, with no spaces.
    pub fn facelets(&self, order: FaceOrder) -> String {
        let mut colours: Vec<Face> = order.faces().into_iter().flat_map(|face| [face; 9]).collect();
        for kind in KINDS {
            for (slot, faces) in kind.slots.iter().enumerate() {
                let (piece, twist) = self.get(kind, slot);
                for (&colour, &face) in kind.slots[piece].iter().zip(faces.iter().cycle().skip(twist)) {
                    colours[order.facelet(faces, face)] = colour;
                }
            }
        }
        colours.into_iter().map(Face::letter).collect()
    }
}
