//! The cube as 54 coloured facelets.

use super::cube::{Cube, KINDS, Unsolvable};
use super::turn::CubeFace::{self, B, F, L, R, U};

/// Why some facelets are not a cube that can be solved. Facelets are counted from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum FaceletError {
    #[error("Expected 54 facelets, but found {0}.")]
    WrongCount(usize),
    #[error("The six centres must have six different colours.")]
    SameCentres,
    #[error("Facelets {} ({colours:?}) do not match any regular cubie.", list(.facelets))]
    NoSuchPiece { facelets: Vec<usize>, colours: String },
    #[error("Facelets {} ({colours:?}) repeat another cubie.", list(.facelets))]
    RepeatedPiece { facelets: Vec<usize>, colours: String },
    #[error("This cube cannot be solved: {0}.")]
    Unsolvable(#[from] Unsolvable),
}

fn list(facelets: &[usize]) -> String {
    format!("{facelets:?}").replace(' ', "")
}

/// The order of Twentyseven's faces. Each goes row by row, as it lies in the cross-shaped net.
const FACES: [CubeFace; 6] = [U, L, F, R, B, CubeFace::D];

/// The number of the facelet that `slot` has on `face`.
fn facelet(slot: &[CubeFace], face: CubeFace) -> usize {
    let (top, left) = [(B, L), (U, F), (U, L), (F, L), (U, B), (U, R)][face as usize];
    let line = |first: CubeFace| {
        1 + usize::from(slot.contains(&first.opposite())) - usize::from(slot.contains(&first))
    };
    9 * FACES.iter().take_while(|&&other| other != face).count() + 3 * line(top) + line(left)
}

impl Cube {
    /// Reads 54 facelets of any six symbols. White space is ignored, and the centres say which face is which.
    pub(crate) fn from_facelets(text: &str) -> Result<Self, FaceletError> {
        let symbols: Vec<char> = text.chars().filter(|symbol| !symbol.is_whitespace()).collect();
        if symbols.len() != 54 {
            return Err(FaceletError::WrongCount(symbols.len()));
        }
        let centres = CubeFace::ALL.map(|face| symbols[facelet(&[], face)]);
        if (1..6).any(|face| centres[..face].contains(&centres[face])) {
            return Err(FaceletError::SameCentres);
        }
        let (mut cube, mut repeated) = (Self::SOLVED, None);
        for kind in KINDS {
            for (slot, faces) in kind.slots.iter().enumerate() {
                let facelets: Vec<_> = faces.iter().map(|&face| facelet(faces, face)).collect();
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
    pub(crate) fn facelets(&self) -> String {
        let mut colours: Vec<CubeFace> = FACES.into_iter().flat_map(|face| [face; 9]).collect();
        for kind in KINDS {
            for (slot, faces) in kind.slots.iter().enumerate() {
                let (piece, twist) = self.get(kind, slot);
                for (&colour, &face) in kind.slots[piece].iter().zip(faces.iter().cycle().skip(twist)) {
                    colours[facelet(faces, face)] = colour;
                }
            }
        }
        colours.into_iter().map(CubeFace::letter).collect()
    }
}
