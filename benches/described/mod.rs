//! Puzzles with options, as the benchmarks' tables name them.

use polytwist::puzzle::PieceKind;
use polytwist::{Puzzle, PuzzleOptions};

/// A name or description, and then some options of the command line.
pub(crate) fn described(text: &str) -> Puzzle {
    let (mut words, mut options) = (text.split(" --"), PuzzleOptions::default());
    let name = words.next().unwrap();
    for option in words {
        match option {
            "outerblockmoves" => options.moves.outer_blocks = true,
            "noedges" => options.without.push(PieceKind::Edge),
            "nocenters" => options.without.push(PieceKind::Center),
            _ => panic!("the benchmarks do not take --{option}"),
        }
    }
    Puzzle::with_options(name, &options).unwrap()
}
