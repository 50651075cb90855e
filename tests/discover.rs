//! `discover`, with each alg replayed from its text.

use polytwist::puzzle::MoveChoice;
use polytwist::search::{Discovery, Feat, discover};
use polytwist::{Control, Puzzle, PuzzleOptions};

fn found(puzzle: &Puzzle) -> Vec<Discovery> {
    discover(puzzle.definition(), puzzle.moves(), &Control::default())
}

/// Checks that each of `orbits` orbits has a pure 3-cycle that shows, and returns the longest.
fn longest_three_cycle(name: &str, orbits: usize) -> usize {
    let puzzle = Puzzle::new(name).unwrap();
    let cycles: Vec<Discovery> =
        found(&puzzle).into_iter().filter(|alg| alg.feat == Feat::ThreeCycle).collect();
    assert!(cycles.len() == orbits && cycles.is_sorted_by(|one, next| one.orbit < next.orbit), "{name}");
    for cycle in &cycles {
        let (orbit, alg) = (&puzzle.definition().orbits()[cycle.orbit], puzzle.alg(&cycle.alg).unwrap());
        let effect = puzzle.definition().effect(&alg).cycles();
        assert_eq!((effect.support().len(), cycle.pieces_moved), (3 * orbit.orientations(), 3));
        assert!(effect.iter().all(|points| points.len() == 3));
        assert!(effect.support().iter().all(|&point| orbit.points().contains(&(point as usize))));
        assert_ne!(&puzzle.after(&cycle.alg).unwrap(), puzzle.solved());
        assert_eq!(puzzle.definition().expand(&alg).unwrap().to_string().split(' ').count(), cycle.length);
    }
    cycles.iter().map(|cycle| cycle.length).max().unwrap()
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
    let feats: Vec<(Feat, usize)> = found(&cube).iter().map(|alg| (alg.feat, alg.pieces_moved)).collect();
    assert!(feats.contains(&(Feat::Twist, 2)) && feats.iter().all(|(feat, _)| *feat != Feat::ThreeCycle));
}
