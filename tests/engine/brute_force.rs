//! Counts, membership and random positions against a list of every pattern of a small puzzle.

use std::collections::{HashMap, HashSet};

use polytwist::perm::Transform;
use polytwist::puzzle::PieceKind;
use polytwist::{Control, GoalOptions, Puzzle, PuzzleOptions, State};

use crate::program::{json, puzzle, with_moves};

/// Everything that the generators make of `start`.
fn closure<T: Clone + Eq + std::hash::Hash>(
    start: T,
    generators: &[Transform],
    then: impl Fn(&T, &Transform) -> T,
) -> HashSet<T> {
    let (mut seen, mut pending) = (HashSet::from([start.clone()]), vec![start]);
    while let Some(item) = pending.pop() {
        pending
            .extend(generators.iter().map(|turn| then(&item, turn)).filter(|next| seen.insert(next.clone())));
    }
    seen
}

fn effects(puzzle: &Puzzle, algs: &str) -> Vec<Transform> {
    algs.split(',').map(|alg| puzzle.effect(&puzzle.alg(alg).unwrap()).unwrap()).collect()
}

fn patterns(puzzle: &Puzzle) -> HashSet<State> {
    closure(
        puzzle.solved().clone(),
        &effects(puzzle, puzzle.options().moves.list.as_ref().unwrap()),
        |state, turn| state.then(turn).unwrap(),
    )
}

fn centres_only(name: &str, list: &str) -> Puzzle {
    let options = with_moves(name, list).options().clone();
    Puzzle::with_options(
        name,
        &PuzzleOptions { without: vec![PieceKind::Corner, PieceKind::Edge], ..options },
    )
    .unwrap()
}

/// Small puzzles, most with identical pieces, each with two rotations that make all of them.
fn small_puzzles() -> Vec<(Puzzle, &'static str)> {
    vec![
        (with_moves("4x4x4", "2R2,2U2"), "x,y"),
        (with_moves("4x4x4", "r2,U2,R2"), "x,y"),
        (with_moves("4x4x4", "2R,2L,R2"), "x,y"),
        (centres_only("4x4x4", "2R,U"), "x,y"),
        (centres_only("4x4x4", "2R2,2L2,2U2,2D2,2F2,2B2"), "x,y"),
        (centres_only("5x5x5", "2R2,U2,M"), "x,y"),
        (with_moves("3x3x3", "M,E,S"), "x,y"),
        (with_moves("2x2x2", "R2,L2,U2,D2,F2,B2"), "x,y"),
        (with_moves("2x2x2", "R,L,U2"), "x,y"),
        (with_moves("little chop", "UF,DB,UB,DF"), "x,y"),
        (with_moves("little chop", "UF,UR,DL"), "x,y"),
        (with_moves("helicopter", "UF,UR,FR"), "x,y"),
        (with_moves("pyramorphix", "DF,RL,LF,RD,DL,FR"), "Fv,Dv"),
        (centres_only("FTO", "U,R"), "Uv,T"),
        (centres_only("professor pyraminx", "U,D,2D,F"), "Uv,Rv"),
    ]
}

#[test]
fn patterns_and_positions_agree_with_a_full_list() {
    for (puzzle, rotations) in small_puzzles() {
        let what = format!("{} {:?}", puzzle.definition().name(), puzzle.options().moves.list);
        let sizes = puzzle.sizes();
        assert!(sizes.patterns.bits() < 20.0, "{what} has {} patterns", sizes.patterns);
        let identity = puzzle.transform_to(puzzle.solved()).unwrap();
        let rotations = closure(identity, &effects(&puzzle, rotations), |one, next| one.then(next).unwrap());
        assert!([12, 24].contains(&rotations.len()), "{what}");
        let mut left = patterns(&puzzle);
        assert_eq!(sizes.patterns.to_string(), left.len().to_string(), "{what}");
        let mut positions = 0;
        for pattern in left.clone() {
            if left.contains(&pattern) {
                rotations.iter().for_each(|rotation| _ = left.remove(&pattern.then(rotation).unwrap()));
                positions += 1;
            }
        }
        assert_eq!(sizes.positions.to_string(), positions.to_string(), "{what}");
    }
}

#[test]
fn membership_agrees_with_a_full_list() {
    for (name, all, some) in [
        ("2x2x2", "R,U", "R2,U"),
        ("3x3x3", "R2,U2,F2", "R2,U2"),
        ("4x4x4", "r2,U2,R2", "r2,U2"),
        ("helicopter", "UF,UR,FR", "UF,UR"),
    ] {
        let (larger, smaller) = (with_moves(name, all), with_moves(name, some));
        let problem =
            smaller.problem(smaller.goal(&GoalOptions { fixed_frame: true, ..Default::default() }).unwrap());
        let members = patterns(&smaller);
        let others = patterns(&larger);
        assert!(others.len() > members.len());
        for state in others {
            assert_eq!(
                problem.check(&state, &Control::default()).is_ok(),
                members.contains(&state),
                "{name}: {state:?}"
            );
        }
    }
}

#[test]
fn random_positions_are_uniform() {
    // A group of its own kind, one with identical pieces, and one that takes every even permutation.
    for puzzle in
        [with_moves("triangle", "1,2,3"), with_moves("4x4x4", "r2,U2"), centres_only("skewb", "U,L,R,B")]
    {
        let mut counts: HashMap<State, f64> =
            patterns(&puzzle).into_iter().map(|state| (state, 0.0)).collect();
        let (cells, expected) = (counts.len() as f64, 40.0);
        for index in 0..(cells * expected) as u64 {
            *counts.get_mut(&puzzle.random_position(7, index).unwrap()).expect("it is reachable") += 1.0;
        }
        let chi_squared: f64 = counts.values().map(|count| (count - expected).powi(2) / expected).sum();
        let deviations = (chi_squared - (cells - 1.0)) / (2.0 * (cells - 1.0)).sqrt();
        assert!(cells > 10.0 && deviations.abs() < 3.5, "{chi_squared} for {cells} patterns");
    }
}

#[test]
fn random_cubes_are_reachable_and_evenly_twisted() {
    let cube = puzzle("3x3x3");
    let problem = cube.problem(cube.goal(&Default::default()).unwrap());
    // What the last corner's first sticker shows is decided by the laws, so a bias would show there.
    let mut counts = [0f64; 24];
    for index in 0..2400 {
        let state = cube.random_position(1, index).unwrap();
        problem.check(&state, &Control::default()).unwrap();
        counts[state.labels()[21] as usize] += 1.0;
    }
    // 49.7 is passed once in a thousand times with 23 degrees of freedom.
    assert!(counts.iter().map(|count| (count - 100.0).powi(2) / 100.0).sum::<f64>() < 49.7, "{counts:?}");
}

#[test]
fn a_seed_fixes_the_scrambled_start_of_an_export() {
    let start =
        |seed: &str| json(&["--kpuzzle", "FTO", "--scramble", "1", "--seed", seed])["defaultPattern"].take();
    assert_eq!(start("1"), start("1"));
    assert_ne!(start("1"), start("2"));
}
