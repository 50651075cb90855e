//! From a description to a solution.

use polytwist::{Control, Puzzle, SolveOptions};

fn main() -> Result<(), polytwist::Error> {
    let puzzle = Puzzle::new("d f 0.7")?;
    println!("{} positions", puzzle.sizes().positions);
    let position = puzzle.after("R U2 F' BL")?;
    let solution = puzzle.solver(SolveOptions::default()).solve(&position, &Control::default())?;
    println!("{solution}");
    assert_eq!(solution.length(), 4);
    Ok(())
}
