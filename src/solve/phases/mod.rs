//! Learned phases: a chain of subgroups, a small network for each link, and one beam search through them all.
//!
//! `docs/solving.md` explains the method. A [`Course`](course::Course) solves with a guide, and a
//! [`School`](school::School) makes one.

mod atlas;
mod beam;
mod board;
mod bonds;
mod course;
mod features;
mod guide;
mod holds;
mod leg;
mod levels;
mod link;
mod method;
mod network;
mod phase;
mod places;
mod school;
mod setting;
mod signs;
mod step_set;
mod trail;
mod training;
mod trial;
mod variants;
mod views;
mod walks;

pub(crate) use method::{Guidance, NewGuide, PhaseMethod};

fn level_name(board: &board::Board, moves: &crate::model::MoveSet, level: step_set::StepSet) -> String {
    let least_power = |generator: usize| {
        let powers = board.steps[generator].powers;
        powers
            .members()
            .filter(|&step| board.steps[step].powers == powers)
            .map(|step| board.steps[step].step)
            .min()
    };
    let mut steps: Vec<_> = board.generators(level).into_iter().filter_map(least_power).collect();
    steps.sort_unstable();
    moves.write(&steps).replace(' ', ",")
}
