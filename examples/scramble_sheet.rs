//! A printable sheet of five scrambles, each with a picture of the position that it makes.
//!
//!     cargo run --release --example scramble_sheet -- megaminx 2027 > sheet.html

use std::error::Error;

use polytwist::render::{Artist, PictureOptions};
use polytwist::{Control, GoalOptions, Puzzle, SolveOptions, Solver};

const STYLE: &str = "body { font: 16px/1.5 sans-serif; max-width: 52em; margin: 2em auto }
td { border-top: 1px solid #999; padding: 0.6em } svg { width: 17em }";

fn main() -> Result<(), Box<dyn Error>> {
    let mut words = std::env::args().skip(1);
    let puzzle = Puzzle::new(&words.next().unwrap_or("skewb".into()))?;
    let seed = words.next().map_or(Ok(0), |seed| seed.parse())?;

    let solver = Solver::new(puzzle.problem(puzzle.goal(&GoalOptions::default())?), SolveOptions::default());
    let artist = Artist::new(&puzzle, &PictureOptions::default())?;
    println!("<!doctype html><meta charset=utf-8><style>{STYLE}</style>");
    println!("<h1>{}</h1><table>", puzzle.definition().name());
    for index in 0..5 {
        let scramble = solver.scramble(&puzzle.random_position(seed, index)?, &Control::default())?;
        // Drawn from the moves, so that it shows the puzzle held as it is when they have been made.
        let picture = artist.svg(puzzle.solved(), &puzzle.moves().alg(scramble.steps()))?;
        println!("<tr><td>{}</td><td><code>{scramble}</code></td><td>{picture}</td></tr>", index + 1);
    }
    println!("</table>");
    Ok(())
}
