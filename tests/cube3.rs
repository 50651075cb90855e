//! The 3x3x3 solvers, through the library.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use polytwist::control::{Control, Stop};
use polytwist::cube3::{Answer, Cube, Effort, FaceOrder, FaceletError, Solver, Turn, Unsolvable};
use polytwist::table::{Cache, Resources};
use polytwist::{Goal, Metric, Puzzle, SolveOptions};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

const SUPERFLIP: &str = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";
const SOLVED: &str = "UUUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";

static SOLVER: LazyLock<Solver> = LazyLock::new(|| Solver::new(Resources { memory: 128 << 20, cache: None }));

fn after(alg: &str) -> Cube {
    Cube::SOLVED.after(&Turn::parse_all(alg).unwrap())
}

fn random_cubes(seed: u64, count: usize) -> Vec<Cube> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    (0..count).map(|_| Cube::random(&mut rng)).collect()
}

fn walks(seed: u64, count: usize, length: usize) -> Vec<Cube> {
    let (mut rng, turns) = (ChaCha8Rng::seed_from_u64(seed), Turn::all().collect::<Vec<_>>());
    let mut walk = || (0..length).map(|_| turns[rng.next_u32() as usize % 18]).collect::<Vec<_>>();
    (0..count).map(|_| Cube::SOLVED.after(&walk())).collect()
}

fn replayed_length(cube: &Cube, answer: &Answer) -> usize {
    assert_eq!(cube.after(answer.turns.as_ref().unwrap()), Cube::SOLVED);
    answer.length().unwrap()
}

fn optimal_length(solver: &Solver, cube: &Cube, metric: Metric) -> usize {
    let answer = solver.solve_optimally(cube, metric, None, &Control::default());
    assert!(answer.is_optimal() && answer.stop.is_none());
    replayed_length(cube, &answer)
}

/// The positions within five turns, by a search that shares nothing with the solvers.
fn near_solved(metric: Metric) -> HashMap<Cube, usize> {
    let (mut distances, mut layer) = (HashMap::from([(Cube::SOLVED, 0)]), vec![Cube::SOLVED]);
    for distance in 1..=5 {
        let steps = || Turn::all().filter(|turn| turn.cost(metric) == 1);
        let next = layer.iter().flat_map(|cube| steps().map(|turn| cube.after(&[turn])));
        layer = next
            .filter(|&cube| !distances.contains_key(&cube) && distances.insert(cube, distance).is_none())
            .collect();
    }
    distances
}

#[test]
fn solvers_agree_with_meeting_in_the_middle() {
    for (metric, counts, walk) in [
        (Metric::Half, [1, 18, 243, 3240, 43239, 574_908], 10),
        (Metric::Quarter, [1, 12, 114, 1068, 10011, 93840], 7),
    ] {
        let near = near_solved(metric);
        assert_eq!([0, 1, 2, 3, 4, 5].map(|depth| near.values().filter(|&&at| at == depth).count()), counts);
        let mut checked = 0;
        for cube in (0..=walk).flat_map(|length| walks(length as u64, 2, length)) {
            let ways = near.par_iter().filter_map(|(first, cost)| Some(cost + near.get(&cube.then(first))?));
            let Some(distance) = ways.min() else { continue };
            assert_eq!(optimal_length(&SOLVER, &cube, metric), distance);
            if metric == Metric::Half {
                let answer = SOLVER.solve(&cube, Effort::default(), &Control::default());
                assert!(answer.is_optimal());
                assert_eq!(replayed_length(&cube, &answer), distance);
            }
            checked += 1;
        }
        assert!(checked > 10);
    }
}

#[test]
fn known_optimal_lengths() {
    let patterns = [
        ("U2 D2 F2 B2 L2 R2", 6, 12),
        ("U D' R L' F B' U D'", 8, 8),
        ("R2 U R U R' U' R' U' R' U R'", 9, 12),
    ];
    for (alg, half, quarter) in patterns {
        assert_eq!(optimal_length(&SOLVER, &after(alg), Metric::Half), half, "{alg}");
        assert_eq!(optimal_length(&SOLVER, &after(alg), Metric::Quarter), quarter, "{alg}");
    }
    // The T permutation and the cube in a cube.
    for (alg, half) in
        [("R U R' U' R' F R2 U' R' U' R U R' F'", 11), ("F L F U' R U F2 L2 U' L' B D' B' L2 U", 15)]
    {
        assert_eq!(optimal_length(&SOLVER, &after(alg), Metric::Half), half, "{alg}");
    }
}

#[test]
fn a_cube_and_its_inverse_are_equally_far_whatever_the_table() {
    let least = Solver::new(Resources { memory: 0, cache: None });
    let most = Solver::new(Resources { memory: 256 << 20, cache: None });
    most.prepare_optimal(Metric::Half, &Control::default()).unwrap();
    walks(14, 12, 16).par_iter().for_each(|cube| {
        assert_eq!(
            optimal_length(&least, cube, Metric::Half),
            optimal_length(&most, &cube.inverse(), Metric::Half)
        );
    });
}

#[test]
fn quarter_turn_lengths_agree_between_tables() {
    let least = Solver::new(Resources { memory: 0, cache: None });
    let most = Solver::new(Resources { memory: 128 << 20, cache: None });
    most.prepare_optimal(Metric::Quarter, &Control::default()).unwrap();
    for cube in walks(15, 12, 13) {
        let length = optimal_length(&least, &cube, Metric::Quarter);
        assert_eq!(length, optimal_length(&most, &cube.inverse(), Metric::Quarter));
        let half = optimal_length(&SOLVER, &cube, Metric::Half);
        assert!((half..=2 * half).contains(&length));
    }
}

#[test]
fn a_scramble_is_the_same_text_on_every_machine() {
    let scramble = SOLVER.scramble(&random_cubes(9, 1)[0], &Control::default()).unwrap();
    assert_eq!(Turn::join(&scramble), "L2 D2 R' U2 L D2 R2 B2 R' U2 F' L' R2 F2 U' F2 L' R B L2");
}

#[test]
fn any_cube_gets_at_most_twenty_moves() {
    let special = [
        after(SUPERFLIP),
        after("R2 U F2 D' L2 U2 B2 D R2 U' F2 D2 L2 U B2 D' R2 U"),
        after("R2 U2 F2 L2 D2 B2 R2 F2 U2 L2 B2 D2 F2 R2 U2"),
    ];
    for cube in random_cubes(1, 500).iter().chain(&special) {
        let answer = SOLVER.solve(cube, Effort::default(), &Control::default());
        assert!(replayed_length(cube, &answer) <= 20);
        assert!(answer.stop.is_none());
    }
}

#[test]
fn the_large_tables_solve_and_survive_a_useless_cache() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    let solver = Solver::new(Resources { memory: 700 << 20, cache: Some(Cache::new(not_a_folder.path())) });
    solver.prepare(&Control::default()).unwrap();
    let effort = Effort { max_length: Some(19), ..Effort::default() };
    for cube in random_cubes(2, 50) {
        assert!(replayed_length(&cube, &solver.solve(&cube, effort, &Control::default())) <= 19);
        let scramble = solver.scramble(&cube, &Control::default()).unwrap();
        assert_eq!(Cube::SOLVED.after(&scramble), cube);
        assert_eq!(scramble, SOLVER.scramble(&cube, &Control::default()).unwrap());
    }
    for cube in walks(3, 50, 10) {
        let length = replayed_length(&cube, &solver.solve(&cube, Effort::default(), &Control::default()));
        assert_eq!(length, optimal_length(&SOLVER, &cube, Metric::Half));
    }
}

#[test]
fn limits_that_cannot_be_met_still_give_an_answer() {
    let (cube, control) = (random_cubes(4, 1)[0], Control::default());
    let no_time = SOLVER.solve(&cube, Effort { time: Some(Duration::ZERO), ..Effort::default() }, &control);
    assert!(replayed_length(&cube, &no_time) <= 20);
    assert_eq!(no_time.stop, Some(Stop::OutOfTime));
    let too_short = SOLVER.solve(&cube, Effort { max_length: Some(14), ..Effort::default() }, &control);
    assert!(replayed_length(&cube, &too_short) <= 20 && too_short.lower_bound == 15);
}

#[test]
fn a_length_in_quarter_turns_can_be_asked_for() {
    let effort = Effort { metric: Metric::Quarter, max_length: Some(25), time: None };
    for cube in random_cubes(7, 10) {
        let turns = SOLVER.solve(&cube, effort, &Control::default()).turns.unwrap();
        assert_eq!(cube.after(&turns), Cube::SOLVED);
        assert!(turns.iter().map(|turn| 2 - turn.quarters() % 2).sum::<usize>() <= 25);
    }
}

#[test]
fn the_general_solver_hands_a_3x3x3_to_these() {
    let puzzle = Puzzle::new("c f 1/3").unwrap();
    let problem = puzzle.problem(Goal::solved(puzzle.definition()));
    let (solver, control) = (polytwist::Solver::new(problem, SolveOptions::default()), Control::default());
    for index in 0..20 {
        let state = puzzle.random_position(8, index).unwrap();
        let (solution, scramble) =
            (solver.solve(&state, &control).unwrap(), solver.scramble(&state, &control).unwrap());
        assert!(solution.length() <= 20 && scramble.length() <= 20 && !solution.is_optimal());
        assert_eq!(puzzle.after(&scramble.to_string()).unwrap(), state);
        assert_eq!(after(&format!("{scramble} {solution}")), Cube::SOLVED);
    }
}

#[test]
fn a_cancelled_search_keeps_its_best_solution_and_its_proof() {
    let (cube, switch) = (after(SUPERFLIP), Control::default());
    let control = switch.clone().with_progress(move |progress| {
        if progress.task == "Searching 15 moves" {
            switch.cancel();
        }
    });
    let answer = SOLVER.solve_optimally(&cube, Metric::Half, None, &control);
    assert!(replayed_length(&cube, &answer) >= 20);
    assert_eq!((answer.lower_bound, answer.stop), (15, Some(Stop::Cancelled)));
}

#[test]
fn a_cached_table_is_used_and_a_damaged_one_is_rebuilt() {
    static HAS_BUILT: AtomicBool = AtomicBool::new(false);
    let control = Control::default().with_progress(|progress| {
        HAS_BUILT.fetch_or(progress.task.contains("optimal"), Ordering::Relaxed);
    });
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path());
    let builds = || {
        let solver = Solver::new(Resources { memory: 56 << 20, cache: Some(cache.clone()) });
        solver.prepare_optimal(Metric::Quarter, &control).unwrap();
        assert_eq!(optimal_length(&solver, &after("R2 L2 U2 D2 F2 B2"), Metric::Quarter), 12);
        HAS_BUILT.swap(false, Ordering::Relaxed)
    };
    assert_eq!([builds(), builds()], [true, false]);
    let path = cache.tables().unwrap().remove(0).path;
    let mut bytes = std::fs::read(&path).unwrap();
    bytes[1000..2000].fill(0x55);
    std::fs::write(&path, bytes).unwrap();
    assert!(builds());
}

#[test]
fn facelets_follow_the_usual_net() {
    let facelets = "UUUUUULLDFBBFRRFRRFFRFFRDDRRRUDDBDDBFFDLLDLLBLLLUBBUBB";
    assert_eq!(after("R U F").facelets(FaceOrder::Urfdlb), facelets);
    for cube in random_cubes(5, 50) {
        for order in [FaceOrder::Urfdlb, FaceOrder::Ulfrbd] {
            assert_eq!(Cube::from_facelets(&cube.facelets(order), order), Ok(cube));
        }
    }
}

#[test]
fn impossible_facelets_are_refused_with_the_reason() {
    let with = |changes: &[(usize, char)]| {
        let mut symbols: Vec<char> = SOLVED.chars().collect();
        changes.iter().for_each(|&(at, symbol)| symbols[at] = symbol);
        Cube::from_facelets(&String::from_iter(symbols), FaceOrder::Urfdlb).unwrap_err()
    };
    assert_eq!(with(&[(8, 'F'), (9, 'U'), (20, 'R')]), Unsolvable::TwistedCorner.into());
    assert_eq!(with(&[(7, 'F'), (19, 'U')]), Unsolvable::FlippedEdge.into());
    assert_eq!(with(&[(10, 'F'), (19, 'R')]), Unsolvable::SwappedPieces.into());
    assert_eq!(with(&[(4, 'F')]), FaceletError::SameCentres);
    assert_eq!(with(&[(4, ' ')]), FaceletError::WrongCount(53));
    assert_eq!(with(&[(19, 'D')]), FaceletError::NoSuchPiece { facelets: vec![7, 19], colours: "UD".into() });
    assert_eq!(
        with(&[(10, 'F')]),
        FaceletError::RepeatedPiece { facelets: vec![5, 10], colours: "UF".into() }
    );
}

#[test]
fn random_cubes_show_each_colour_equally_often_on_each_facelet() {
    let mut counts = HashMap::new();
    for cube in random_cubes(6, 6000) {
        for place in cube.facelets(FaceOrder::Urfdlb).char_indices().filter(|(at, _)| at % 9 != 4) {
            *counts.entry(place).or_insert(0) += 1;
        }
    }
    assert_eq!(counts.len(), 48 * 6);
    // Five standard deviations.
    assert!(counts.values().all(|count| (855..=1145).contains(count)));
}

#[test]
#[ignore = "needs 2.5 GiB and a few minutes"]
fn the_superflip_takes_twenty_moves() {
    let solver = Solver::new(Resources { memory: 2500 << 20, cache: None });
    assert_eq!(optimal_length(&solver, &after(SUPERFLIP), Metric::Half), 20);
}
