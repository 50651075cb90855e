//! A twisty-puzzle engine.

pub mod control;
pub mod table;
