//! `discover`, with each alg replayed from its text.

use polytwist::puzzle::MoveChoice;
use polytwist::{Control, Puzzle, PuzzleOptions, Report};
use serde_json::Value;

fn found(puzzle: &Puzzle) -> Vec<Value> {
    serde_json::from_value(Report::discoveries(puzzle, &Control::default()).unwrap().json()).unwrap()
}

/// Checks that each of `orbits` orbits has a pure 3-cycle that shows, and returns the longest.
fn longest_three_cycle(name: &str, orbits: usize) -> u64 {
    let puzzle = Puzzle::new(name).unwrap();
    let cycles: Vec<Value> = found(&puzzle).into_iter().filter(|alg| alg["kind"] == "3-cycle").collect();
    assert!(
        cycles.len() == orbits && cycles.windows(2).all(|pair| pair[0]["orbit"] != pair[1]["orbit"]),
        "{name}"
    );
    let orbit_of: Vec<(&str, usize)> = (puzzle.definition().orbit_sizes())
        .flat_map(|(name, pieces, twists)| std::iter::repeat_n((name, twists), pieces * twists))
        .collect();
    for cycle in &cycles {
        let alg = puzzle.alg(cycle["alg"].as_str().unwrap()).unwrap();
        let effect = puzzle.effect(&alg).unwrap();
        let moved =
            Vec::from_iter(effect.sources().iter().zip(0..).filter(|(source, point)| *source != point));
        let (orbit, twists) = orbit_of[moved[0].1 as usize];
        assert!(cycle["orbit"] == orbit && cycle["pieces_moved"] == 3 && moved.len() == 3 * twists);
        assert!(moved.iter().all(|(_, point)| orbit_of[*point as usize].0 == orbit));
        assert_eq!(effect.then(&effect).unwrap(), effect.inverse());
        assert_ne!(&puzzle.solved().after(&alg).unwrap(), puzzle.solved());
        assert_eq!(cycle["length"], alg.moves());
    }
    cycles.iter().filter_map(|cycle| cycle["length"].as_u64()).max().unwrap()
}

#[test]
fn the_4x4x4_gets_its_eight_move_commutators() {
    assert_eq!(longest_three_cycle("4x4x4", 3), 8);
}

#[test]
fn the_fto_gets_a_pure_three_cycle_for_every_orbit() {
    longest_three_cycle("fto", 4);
}

#[test]
#[ignore = "some seconds for each puzzle"]
fn large_puzzles_get_a_pure_three_cycle_for_every_orbit() {
    longest_three_cycle("megaminx", 2);
    longest_three_cycle("big chop", 2);
}

#[test]
fn two_faces_twist_corners_but_cannot_cycle_three() {
    let moves = MoveChoice { list: Some("U,R".into()), ..MoveChoice::default() };
    let cube = Puzzle::with_options("2x2x2", &PuzzleOptions { moves, ..Default::default() }).unwrap();
    let algs = found(&cube);
    assert!(algs.iter().any(|alg| alg["kind"] == "twist" && alg["pieces_moved"] == 2));
    assert!(algs.iter().all(|alg| alg["kind"] != "3-cycle"));
}
