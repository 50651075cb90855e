//! Puzzles, counts, algs, positions and files, from the library and from the command line.
#![cfg(feature = "cli")]

mod algs;
mod batches;
mod brute_force;
mod catalog;
mod counts;
mod definitions;
mod descriptions;
mod files;
mod goals;
mod limits;
mod options;
mod patterns;
mod positions;
mod program;
mod properties;
mod read_back;
#[allow(unreachable_pub)] // It is the library of the fuzzer too.
mod readers;
mod reading;
#[path = "../support/mod.rs"]
mod support;
