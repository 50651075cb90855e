//! A search of one's own: the ways to insert a cube's front right pair that leave the last layer's edges oriented,
//! ranked by a taste in finger tricks.
//!
//!     cargo run --release --example custom_search

use polytwist::puzzle::MoveChoice;
use polytwist::search::{Query, Searcher};
use polytwist::table::Resources;
use polytwist::{Control, Error, GoalOptions, Metric, Puzzle, PuzzleOptions};

/// Half turns and turns of the front face are slow.
fn effort(alg: &str) -> usize {
    alg.split(' ')
        .map(|word| 2 + usize::from(word.contains('2')) + 2 * usize::from(word.starts_with('F')))
        .sum()
}

fn main() -> Result<(), Error> {
    let moves = MoveChoice { list: Some("R,U,F".into()), ..MoveChoice::default() };
    let cube = Puzzle::with_options("3x3x3", &PuzzleOptions { moves, ..PuzzleOptions::default() })?;
    let goal = cube.goal(&GoalOptions {
        ignore: Some("UFR,UFL,UBL,UBR".into()),
        orient_only: Some("UF,UR,UB,UL".into()),
        free: Some("U".into()),
        ..GoalOptions::default()
    })?;
    let searcher = Searcher::new(cube.problem(goal), Metric::Half, Resources::default());

    // The searcher keeps its tables from one case to the next.
    for case in ["F R' F' R", "R U R' F R U R' U' F'"] {
        let mut hunt = searcher.hunt(&cube.after(case)?, Query::all(4))?;
        hunt.finish(&Control::default())?;
        let mut algs: Vec<String> = hunt.solutions().iter().map(ToString::to_string).collect();
        algs.sort_by_key(|alg| effort(alg));
        println!("after {case}: {} algs, of which the easiest are", algs.len());
        algs.iter().take(3).for_each(|alg| println!("  {alg}"));
    }
    Ok(())
}
