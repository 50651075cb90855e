//! The position at one place in an alg, and the turn that led to it.

use serde::{Deserialize, Serialize};

use super::ApiError;
use super::puzzle_cache::OpenPuzzle;
use super::scene::in_space;
use crate::model::{Pattern, Played};
use crate::perm::Point;
use crate::puzzle::{Puzzle, ReadOptions, State, Story};
use crate::render::{Slab, origins};
use crate::text::{Noted, ReadError};

/// A longer alg plays as one step.
const MAX_MOVES: usize = 200_000;
/// The most moves times stickers that one request may cost.
const MAX_WORK: u64 = 10_000_000_000;

/// What the page's boxes hold: painted stickers, if any, then a set-up, then the alg.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Position {
    stickers: String,
    setup: String,
    alg: String,
}

#[derive(Serialize)]
pub(crate) struct Frame {
    /// For each point, the home of the sticker that is there.
    origins: Vec<Point>,
    facelets: Option<String>,
    solved: bool,
    /// The moves made so far, and in all.
    at: usize,
    length: usize,
    /// The move that led here.
    last: Option<FrameTurn>,
    /// The text of the alg, if moves were appended.
    alg: Option<String>,
    /// If a box cannot be read, the rest is of the solved puzzle.
    fault: Option<ApiError>,
    notes: Notes,
}

/// How doubtful parts of each box were read.
#[derive(Default, Serialize)]
struct Notes {
    setup: Vec<String>,
    alg: Vec<String>,
}

#[derive(Serialize)]
struct FrameTurn {
    name: String,
    slabs: Vec<FrameSlab>,
}

#[derive(Serialize)]
struct FrameSlab {
    direction: [f32; 3],
    top: Option<f64>,
    bottom: Option<f64>,
    angle: f64,
    ends: Vec<Vec<[f32; 3]>>,
}

fn affordable_moves(puzzle: &Puzzle) -> usize {
    usize::try_from(MAX_WORK / puzzle.full.points() as u64).unwrap_or(usize::MAX)
}

fn read_box(puzzle: &Puzzle, text: &str) -> Result<Noted<Story>, ApiError> {
    let most = affordable_moves(puzzle).saturating_mul(2);
    if text.len() > most {
        return Err(ApiError::new(format!(
            "on this puzzle, the explorer takes algs of up to {most} characters"
        )));
    }
    Ok(puzzle.read_story(text, &ReadOptions::default())?)
}

impl Position {
    /// The boxes as one story, in which only the alg box's own moves are left to play.
    fn read(&self, puzzle: &Puzzle) -> Result<(Story, Notes), ApiError> {
        let painted = match &*self.stickers {
            "" => None,
            stickers => Some(puzzle.read_facelets(stickers).map_err(ApiError::in_field("stickers"))?),
        };
        let setup = read_box(puzzle, &self.setup).map_err(ApiError::in_field("setup"))?;
        let alg = read_box(puzzle, &self.alg).map_err(ApiError::in_field("alg"))?;
        let not_moves = |field| ApiError::in_field(field)(crate::error::Error::from(ReadError::NotMoves));
        if painted.is_some() && setup.value.start.is_some() {
            return Err(not_moves("setup"));
        }
        // Moves made by hand and solutions are added to the alg box, and could not follow facelets.
        if alg.value.start.is_some() {
            return Err(not_moves("alg"));
        }
        let notes = Notes { setup: setup.notes, alg: alg.notes };
        let (first, next) = (setup.value, alg.value);
        let setup = first.setup.then(first.alg)?.then(next.setup)?;
        Ok((Story { start: painted.or(first.start), setup, alg: next.alg }, notes))
    }

    /// The position at the end of the alg.
    pub(crate) fn end(&self, puzzle: &Puzzle) -> Result<State, ApiError> {
        Ok(self.read(puzzle)?.0.end(puzzle)?)
    }
}

impl Frame {
    pub(crate) fn new(
        entry: &OpenPuzzle,
        mut position: Position,
        at: Option<usize>,
        more: Option<&str>,
    ) -> Result<Self, ApiError> {
        let (puzzle, definition) = (&entry.puzzle, &entry.puzzle.full);
        let mut read = position.read(puzzle);
        let mut last = None;
        let more = more.filter(|_| read.is_ok());
        if let Some(more) = more {
            // The turn shown is the one made, even if the text merges it away.
            last =
                read_box(puzzle, more)?.value.into_moves()?.tree.played(1).and_then(|mut moves| moves.pop());
            position.alg = definition.append(&position.alg, more, puzzle.options().dialect);
            read = position.read(puzzle);
        }
        let ((Story { start, setup, alg }, notes), fault) = match read {
            Ok(parts) => (parts, None),
            Err(fault) => (Default::default(), Some(fault)),
        };
        let mut origins = origins(puzzle, start.as_ref().unwrap_or(puzzle.solved()), &setup)?;
        let moves = alg.tree.played(MAX_MOVES.min(affordable_moves(puzzle)));
        let length = moves.as_ref().map_or(1, Vec::len);
        let at = at.unwrap_or(length).min(length);
        match moves {
            Some(moves) => {
                moves[..at].iter().for_each(|played| played.apply(definition, &mut origins));
                last = last.or_else(|| moves[..at].last().cloned());
            }
            None if at > 0 => origins = definition.effect(&alg.tree).applied_to(&origins),
            None => {}
        }
        let state = Pattern::from_labels(
            origins.iter().map(|&home| definition.solved().labels()[home as usize]).collect(),
        );
        Ok(Self {
            facelets: puzzle.model().map(|_| puzzle.write_full_facelets(&state)).transpose()?,
            solved: puzzle.reduced(state).and_then(|state| entry.problem.goal().is_met(&state)) == Ok(true),
            origins,
            at,
            length,
            last: last.map(|played| FrameTurn::new(puzzle, &played)),
            alg: more.map(|_| position.alg),
            fault,
            notes,
        })
    }
}

impl FrameTurn {
    fn new(puzzle: &Puzzle, played: &Played) -> Self {
        let mut slabs = Vec::new();
        if let Some((model, turn)) = puzzle.model().zip(played.turn(&puzzle.full)) {
            slabs.extend(Slab::of_turn(model, &turn).into_iter().map(|(slab, _)| FrameSlab {
                direction: in_space(&slab.direction),
                ends: slab.ends(model).iter().map(|end| end.iter().map(in_space).collect()).collect(),
                top: slab.top,
                bottom: slab.bottom,
                angle: slab.angle,
            }));
        }
        Self { name: played.to_string(), slabs }
    }
}
