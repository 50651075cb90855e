//! A puzzle of one's own, from permutations: two rings of eight beads that cross at two of them.

use polytwist::catalog::ExportFormat;
use polytwist::{Control, DefinitionBuilder, Puzzle, PuzzleOptions, SolveOptions};

/// For each of 14 slots, the slot whose bead arrives there when `ring` turns one step.
fn turn(ring: [u32; 8]) -> Vec<u32> {
    let mut sources: Vec<u32> = (0..14).collect();
    for (index, &slot) in ring.iter().enumerate() {
        sources[ring[(index + 1) % ring.len()] as usize] = slot;
    }
    sources
}

fn main() -> Result<(), polytwist::Error> {
    // Beads with the same number are identical.
    let definition = DefinitionBuilder::new("rings")
        .orbit("BEADS", &[0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 3], 1)?
        .turn("L", &[("BEADS", &turn([0, 1, 2, 3, 4, 5, 6, 7]), &[])])?
        .turn("R", &[("BEADS", &turn([5, 8, 9, 10, 11, 12, 7, 13]), &[])])?
        .build()?;
    let puzzle = Puzzle::from_definition(definition, &PuzzleOptions::default())?;
    println!("{} positions", puzzle.sizes().positions);

    let position = puzzle.random_position(2027, 0)?;
    let control = Control::default().with_progress(|progress| eprintln!("{}", progress.task));
    let solution = puzzle.solver(SolveOptions::default()).solve(&position, &control)?;
    println!("{solution} ({})", if solution.is_optimal() { "optimal" } else { "not proven optimal" });
    assert_eq!(puzzle.moves().after(&position, solution.steps()), *puzzle.solved());

    print!("{}", puzzle.export(ExportFormat::Ksolve, puzzle.solved())?);
    Ok(())
}
