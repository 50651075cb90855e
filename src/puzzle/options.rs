//! The options that make a variant of a puzzle.

use crate::model::{Dialect, MoveChoice, PieceKind};

/// Which moves and pieces a puzzle has, and how its text is read. The default changes nothing.
#[derive(Clone, Debug, Default)]
pub struct PuzzleOptions {
    /// The moves.
    pub moves: MoveChoice,
    /// Kinds of piece to leave out.
    pub without: Vec<PieceKind>,
    /// Orbits to leave out, by name, separated by commas.
    pub omit: Option<String>,
    /// Pieces have no twist.
    pub no_orientation: bool,
    /// A piece in the exact middle of a face shows how it is turned.
    pub orient_centers: bool,
    /// Kinds of piece to draw grey. The puzzle is unchanged.
    pub gray: Vec<PieceKind>,
    /// Exports drop still slots, split orbits into their connected parts, and drop implied twists.
    pub optimize: bool,
    /// A rounded depth is taken as typed, not as the critical depth that it is near.
    pub exact_depths: bool,
    /// What lower case means in algs for big cubes.
    pub dialect: Dialect,
    /// The faces of a facelet string, such as `ULFRBD`. Sticker numbers follow it.
    pub face_order: Option<String>,
}
