//! Choosing a move set: the default one, its variants, or a list of the user's.

use std::ops::Range;
use std::sync::Arc;

use super::notation::Family;
use super::words::Written;
use super::{AlgError, Definition, Dialect, Move, MoveSet, PieceKind, Turn};
use crate::perm::{Effects, Point};
use crate::text::{At, Located};

/// Which moves a puzzle has. The default is each slice but the middle one, named from the nearer end.
#[derive(Clone, Debug, Default)]
pub struct MoveChoice {
    /// Only these moves: `"U,R,F2"` or `"U R F2"`. Between commas, a move may be an alg.
    pub list: Option<String>,
    /// The middle slices too.
    pub middle_slices: bool,
    /// Outer blocks in place of inner slices.
    pub outer_blocks: bool,
    /// On a tetrahedron, every slice from the vertex but the face layer.
    pub from_vertices: bool,
    /// Rotations of the whole puzzle too.
    pub rotations: bool,
    /// Hold one piece of this kind still, by turning the rest of the puzzle instead.
    pub hold: Option<PieceKind>,
}

/// Why a move set cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub enum ChoiceError {
    #[error(transparent)]
    Move(#[from] AlgError),
    #[error("the list of moves is empty; write it as `U,R,F2`")]
    EmptyList,
    #[error(
        "each item of the list is one move or one alg; put commas between moves, or spaces within an alg"
    )]
    NotOneMove,
    #[error("an alg that is one move of the list may have at most {0} moves")]
    AlgTooLong(usize),
    #[error("this move must be made more than {} times to do nothing", MoveSet::MAX_ORDER)]
    OrderTooHigh,
    #[error("a puzzle may have at most {} moves", MoveSet::MAX_MOVES)]
    TooManyMoves,
    #[error("this puzzle has no {} to hold still", .0.noun())]
    NothingToHold(PieceKind),
    #[error("these moves leave no {} still", .0.noun())]
    AllHeldPiecesMove(PieceKind),
}

impl Definition {
    /// Selects moves. The place of an error is in `choice.list`.
    pub(crate) fn move_set(
        self: &Arc<Self>,
        choice: &MoveChoice,
        dialect: Dialect,
    ) -> Result<MoveSet, Located<ChoiceError>> {
        let whole_list = 0..choice.list.as_ref().map_or(0, String::len);
        let mut moves = match &choice.list {
            Some(list) => self.listed_moves(list, dialect)?,
            None => self.default_moves(choice, dialect).map_err(|error| error.at(0..0))?,
        };
        if let Some(kind) = choice.hold.filter(|_| choice.list.is_some()) {
            let slots = self.holdable(kind).map_err(|error| error.at(whole_list.clone()))?;
            if slots.iter().all(|slot| moves.iter().any(|turn| turn.cycles.support().contains(slot))) {
                return Err(ChoiceError::AllHeldPiecesMove(kind).at(whole_list));
            }
        }
        if choice.rotations {
            let rotations = (0..self.axes.len())
                .filter_map(|axis| self.rotation_move(axis, choice.list.as_ref().map(|_| &moves[..])));
            moves.extend(rotations.collect::<Vec<Move>>());
        }
        if moves.len() > MoveSet::MAX_MOVES {
            return Err(ChoiceError::TooManyMoves.at(whole_list));
        }
        moves.sort_by_key(|turn| {
            (turn.written.family.turns.first().map(|first| first.axis), turn.is_rotation)
        });
        Ok(MoveSet::new(self, moves))
    }

    fn default_moves(&self, choice: &MoveChoice, dialect: Dialect) -> Result<Vec<Move>, ChoiceError> {
        let held = choice.hold.map(|kind| self.piece_to_hold(kind)).transpose()?;
        let mut families: Vec<Family> = Vec::new();
        for (index, axis) in self.axes.iter().enumerate().filter(|(_, axis)| axis.is_cut) {
            if self.notation.grips.is_empty() {
                families.push(self.whole_family(index));
                continue;
            }
            let count = axis.slices.len();
            let held_slice =
                held.and_then(|point| axis.slices.iter().position(|slice| slice.support().contains(&point)));
            let held_slice =
                held_slice.or_else(|| held.and_then(|point| self.slice_of_spinning(index, point)));
            let mut blocks: Vec<(usize, Range<usize>)> = Vec::new();
            for (grip, slices) in self.default_blocks(index, choice) {
                let turned = self.turn_from(grip, slices.clone()).slices;
                match held_slice {
                    Some(slice) if turned.contains(&slice) => {
                        blocks.extend([(2 * index, 0..turned.start), (2 * index + 1, 0..count - turned.end)])
                    }
                    _ => blocks.push((grip, slices)),
                }
            }
            for (grip, slices) in blocks.into_iter().filter(|(_, slices)| !slices.is_empty()) {
                let family = self.family_in(dialect, grip, slices);
                if held.is_none() || !families.iter().any(|known| known.turns == family.turns) {
                    families.push(family);
                }
            }
        }
        let as_move = |family: Family| {
            self.new_move(family.name.clone(), Written { family: Arc::new(family), amount: 1 })
        };
        families.into_iter().map(|family| as_move(family).ok_or(ChoiceError::OrderTooHigh)).collect()
    }

    /// The grip and the slices, counted from it, of each default move of an axis.
    fn default_blocks(&self, axis: usize, choice: &MoveChoice) -> Vec<(usize, Range<usize>)> {
        let count = self.axes[axis].slices.len();
        let corners = [0, 1].map(|side| self.notation.grips[2 * axis + side].faces.count_ones());
        let vertex =
            (choice.from_vertices && corners[0] != corners[1]).then(|| usize::from(corners[1] > corners[0]));
        let block = |slice: usize| {
            let depths = [slice, count - 1 - slice];
            let is_wanted = match vertex {
                Some(vertex) => depths[1 - vertex] > 0,
                None => choice.middle_slices || depths[0] != depths[1],
            };
            let side = vertex.filter(|_| choice.outer_blocks).unwrap_or(usize::from(depths[1] < depths[0]));
            is_wanted.then(|| {
                (2 * axis + side, if choice.outer_blocks { 0 } else { depths[side] }..depths[side] + 1)
            })
        };
        (0..count).filter_map(block).collect()
    }

    /// The slice of a centre that sits on the axis, where no cycle shows it.
    fn slice_of_spinning(&self, axis: usize, point: Point) -> Option<usize> {
        let face = 1 << self.face_of(point)?;
        let side = [0, 1].into_iter().find(|side| self.notation.grips[2 * axis + side].faces == face)?;
        Some(side * (self.axes[axis].slices.len() - 1))
    }

    /// The first point of each piece of a kind, smaller orbits first: a middle edge before a wing.
    fn holdable(&self, kind: PieceKind) -> Result<Vec<Point>, ChoiceError> {
        let mut orbits: Vec<_> = self.orbits.iter().filter(|orbit| orbit.kind() == Some(kind)).collect();
        orbits.sort_by_key(|orbit| orbit.slots);
        let slots: Vec<Point> =
            orbits.iter().flat_map(|orbit| (0..orbit.slots).map(|slot| orbit.point(slot, 0))).collect();
        if slots.is_empty() { Err(ChoiceError::NothingToHold(kind)) } else { Ok(slots) }
    }

    /// The piece that leaves most of U, R and F as they are.
    fn piece_to_hold(&self, kind: PieceKind) -> Result<Point, ChoiceError> {
        let slots = self.holdable(kind)?;
        let usual = ["U", "R", "F"].map(|name| self.read_family(name, Dialect::Sign).ok());
        let is_disturbed = |family: &&Family, point: Point| {
            let Turn { axis, slices, .. } = &family.turns[0];
            self.axes[*axis].slices[slices.clone()].iter().any(|slice| slice.support().contains(&point))
                || self.slice_of_spinning(*axis, point).is_some_and(|slice| slices.contains(&slice))
        };
        let first_orbit = &slots[..self.orbit_of(slots[0]).slots];
        let disturbances =
            |point: &Point| usual.iter().flatten().filter(|family| is_disturbed(family, *point)).count();
        Ok(first_orbit.iter().copied().min_by_key(disturbances).unwrap_or(slots[0]))
    }

    /// One step of all slices of an axis.
    pub(super) fn whole_family(&self, axis: usize) -> Family {
        self.read_family(&self.axes[axis].whole, Dialect::Sign).ok().expect("an axis's own name is a move")
    }

    /// The least rotation about an axis that maps the moves of `kept`, if given, to one another.
    fn rotation_move(&self, axis: usize, kept: Option<&[Move]>) -> Option<Move> {
        let whole = Turn { axis, slices: 0..self.axes[axis].slices.len(), amount: 1 };
        if whole.slices.is_empty() || !self.is_rotation(&whole) {
            return None;
        }
        let family = Arc::new(self.whole_family(axis));
        let kept = kept.unwrap_or_default();
        let effects = Effects::of(kept.iter().map(Move::cycles));
        let rotation = |amount: i64| {
            let written = Written { family: family.clone(), amount };
            self.new_move(written.to_string(), written)
        };
        let preserves = |rotation: &Move| {
            let image = rotation.cycles.to_permutation(self.points());
            kept.iter().all(|turn| effects.has_rotated(&turn.cycles, &image))
        };
        let found = (1..self.axes[axis].order.max(2) as i64)
            .filter_map(rotation)
            .find(|rotation| kept.is_empty() || preserves(rotation));
        found.filter(|rotation| kept.iter().all(|turn| turn.name != rotation.name))
    }
}
