//! The puzzles that the page has asked for lately, kept with their solvers.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::ApiError;
use crate::error::{Error, PictureError};
use crate::model::PieceKind;
use crate::puzzle::{Puzzle, PuzzleOptions, Solver};
use crate::render::{Artist, PictureOptions};
use crate::runtime::lock;
use crate::solve::{Goal, Problem, SolveOptions};
use crate::table::Resources;

const KEPT: usize = 4;
/// A 100x100x100 has this many.
const MAX_STICKERS: usize = 60_000;
const KINDS: [(Switch, PieceKind); 3] = [
    (Switch::Corners, PieceKind::Corner),
    (Switch::Edges, PieceKind::Edge),
    (Switch::Centers, PieceKind::Center),
];

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Switch {
    Corners,
    Edges,
    Centers,
    BlockMoves,
    Optimize,
    AllMoves,
    NoOrientation,
    VertexMoves,
}

/// A name or a description, and the switches that are on.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Choice {
    puzzle: String,
    switches: Vec<Switch>,
}

#[derive(Debug)]
pub(crate) struct OpenPuzzle {
    choice: Choice,
    pub puzzle: Puzzle,
    pub look: PictureOptions,
    pub problem: Arc<Problem>,
    pub options: SolveOptions,
    solver: Mutex<Option<Arc<Solver>>>,
}

#[derive(Debug)]
pub(crate) struct PuzzleCache {
    /// The puzzle of the command line. Its options hold whenever the page names it.
    opening: Arc<OpenPuzzle>,
    /// The latest last.
    recent: Mutex<Vec<Arc<OpenPuzzle>>>,
}

/// The switches that are each one flag of the options.
fn flags(options: &mut PuzzleOptions) -> [(Switch, &mut bool); 5] {
    [
        (Switch::BlockMoves, &mut options.moves.outer_blocks),
        (Switch::Optimize, &mut options.optimize),
        (Switch::AllMoves, &mut options.moves.middle_slices),
        (Switch::NoOrientation, &mut options.no_orientation),
        (Switch::VertexMoves, &mut options.moves.from_vertices),
    ]
}

impl Choice {
    fn of(puzzle: &Puzzle) -> Self {
        let mut options = puzzle.options().clone();
        let kinds = KINDS.iter().filter(|(_, kind)| !options.without.contains(kind));
        let mut switches: Vec<Switch> = kinds.map(|(switch, _)| *switch).collect();
        switches.extend(flags(&mut options).into_iter().filter(|(_, flag)| **flag).map(|(switch, _)| switch));
        Self { puzzle: puzzle.definition().name().into(), switches }
    }

    /// A puzzle with no cuts has no kinds of piece and no slices, so those switches leave it alone.
    fn applied_to(&self, mut options: PuzzleOptions, has_cuts: bool) -> PuzzleOptions {
        let is_on = |switch: &Switch| self.switches.contains(switch);
        let dropped = KINDS.iter().filter(|(switch, _)| has_cuts && !is_on(switch));
        options.without = dropped.map(|(_, kind)| *kind).collect();
        for (switch, flag) in flags(&mut options) {
            *flag =
                is_on(&switch) && (has_cuts || matches!(switch, Switch::Optimize | Switch::NoOrientation));
        }
        options
    }
}

impl OpenPuzzle {
    fn new(
        choice: Choice,
        puzzle: Puzzle,
        look: PictureOptions,
        options: SolveOptions,
    ) -> Result<Self, Error> {
        if puzzle.full.points() > MAX_STICKERS {
            let what = "a puzzle in the explorer";
            return Err(PictureError::TooLarge { what, most: MAX_STICKERS, unit: "stickers" }.into());
        }
        let problem = puzzle.problem(Goal::solved(puzzle.moves().definition()));
        Ok(Self { choice, puzzle, look, problem, options, solver: Mutex::default() })
    }

    pub(crate) fn solver(&self) -> Arc<Solver> {
        let make = || Arc::new(Solver::new(self.problem.clone(), self.options.clone()));
        lock(&self.solver).get_or_insert_with(make).clone()
    }
}

impl PuzzleCache {
    pub(crate) fn new(puzzle: Puzzle, look: PictureOptions, resources: Resources) -> Result<Self, Error> {
        let options = SolveOptions { resources, ..SolveOptions::default() };
        let opening = OpenPuzzle::new(Choice::of(&puzzle), puzzle, look, options)?;
        // Bad colours are better refused now than on the page.
        Artist::new(&opening.puzzle, &opening.look)?;
        Ok(Self { opening: Arc::new(opening), recent: Mutex::default() })
    }

    pub(crate) fn opening(&self) -> &Choice {
        &self.opening.choice
    }

    pub(crate) fn get(&self, choice: &Choice) -> Result<Arc<OpenPuzzle>, ApiError> {
        let known =
            lock(&self.recent).iter().chain([&self.opening]).find(|entry| entry.choice == *choice).cloned();
        let entry = known.map_or_else(|| self.build(choice).map(Arc::new), Ok)?;
        let mut recent = lock(&self.recent);
        recent.retain(|other| other.choice != *choice);
        recent.push(entry.clone());
        let excess = recent.len().saturating_sub(KEPT);
        recent.drain(..excess);
        Ok(entry)
    }

    /// Like [`PuzzleCache::get`], and the other puzzles' solvers give their memory back.
    pub(crate) fn get_for_work(&self, choice: &Choice) -> Result<Arc<OpenPuzzle>, ApiError> {
        for other in lock(&self.recent).iter().chain([&self.opening]).filter(|other| other.choice != *choice)
        {
            lock(&other.solver).take();
        }
        self.get(choice)
    }

    fn build(&self, choice: &Choice) -> Result<OpenPuzzle, Error> {
        let OpenPuzzle { puzzle: first, look, options, .. } = &*self.opening;
        let is_opening = choice.puzzle == self.opening.choice.puzzle;
        let base = if is_opening {
            first.options().clone()
        } else {
            PuzzleOptions { exact_depths: first.options().exact_depths, ..PuzzleOptions::default() }
        };
        let named =
            |has_cuts| Puzzle::with_options(&choice.puzzle, &choice.applied_to(base.clone(), has_cuts));
        let puzzle = match first.model() {
            None if is_opening => {
                Puzzle::from_definition((*first.full).clone(), &choice.applied_to(base, false))
            }
            _ => named(true).or_else(|error| match error.cause() {
                crate::error::Cause::NeedsCuts(_) => named(false),
                _ => Err(error),
            }),
        }?;
        // Colours of faces carry over to the same solid, and the ready set to any puzzle.
        let is_same_solid =
            puzzle.model().map(|model| model.shape()) == first.model().map(|model| model.shape());
        let colors = look.colors.clone().filter(|colors| is_same_solid || !colors.contains(['=', ':']));
        let look =
            if is_opening { look.clone() } else { PictureOptions { colors, ..PictureOptions::default() } };
        OpenPuzzle::new(choice.clone(), puzzle, look, options.clone())
    }
}
