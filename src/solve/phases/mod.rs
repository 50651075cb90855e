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
mod learner;
mod leg;
mod levels;
mod link;
mod method;
mod network;
mod phase;
mod places;
mod purse;
mod school;
mod setting;
mod signs;
mod sorts;
mod step_set;
#[cfg(test)]
mod tests;
mod trail;
mod training;
mod trial;
mod variants;
mod views;
mod walks;

pub(crate) use method::{Guidance, NewGuide, PhaseMethod};
