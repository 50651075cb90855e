//! A board with its symmetries and holds: all that the method knows of a puzzle.

use std::sync::Arc;

use fearless_simd::Level;

use super::board::{Board, BoardSymmetry};
use super::holds::Holds;
use super::link::Link;
use super::step_set::StepSet;
use crate::runtime::{Control, Stop};
use crate::solve::Problem;

#[derive(Debug)]
pub(super) struct Setting {
    pub board: Arc<Board>,
    /// Those that take holds to holds. The first does nothing.
    pub symmetries: Vec<BoardSymmetry>,
    pub holds: Holds,
    pub simd: Level,
}

impl Setting {
    pub(super) fn new(board: Arc<Board>, problem: &Problem, control: &Control) -> Result<Self, Stop> {
        let (holds, mut symmetries) = (Holds::new(&board, problem, control)?, board.symmetries(control)?);
        symmetries.retain(|symmetry| holds.are_kept_by(symmetry));
        Ok(Self { board, symmetries, holds, simd: Level::new() })
    }

    /// The level as each symmetry makes it.
    pub(super) fn images(&self, level: StepSet) -> impl Iterator<Item = StepSet> {
        self.symmetries.iter().map(move |symmetry| symmetry.image_of_set(level))
    }

    /// The same for all links that symmetries exchange.
    pub(super) fn least_image(&self, link: Link) -> Link {
        self.symmetries.iter().map(|symmetry| link.image(symmetry)).fold(link, Link::min)
    }
}
