//! The any-puzzle solver and its scrambles.

use std::time::Duration;

use assert_cmd::Command;
use polytwist::puzzle::MoveChoice;
use polytwist::{
    Activity, Cause, Control, DefinitionBuilder, GoalOptions, Metric, Puzzle, PuzzleOptions, SolveOptions,
    Solver, State,
};

fn at_once() -> SolveOptions {
    SolveOptions { time: Some(Duration::ZERO), ..SolveOptions::default() }
}

fn with_moves(name: &str, moves: MoveChoice) -> Puzzle {
    Puzzle::with_options(name, &PuzzleOptions { moves, ..PuzzleOptions::default() }).unwrap()
}

fn listed(list: &str) -> MoveChoice {
    MoveChoice { list: Some(list.into()), ..MoveChoice::default() }
}

/// The position after a solution's text, read back as a user's alg would be.
fn replay(puzzle: &Puzzle, state: &State, text: &str) -> State {
    state.after(&puzzle.alg(text).unwrap()).unwrap()
}

/// Solves two uniformly random positions, and returns the longer length.
fn solves_random_positions(puzzle: &Puzzle) -> usize {
    let (solver, goal) = (puzzle.solver(at_once()), puzzle.goal(&Default::default()).unwrap());
    let length = |index| {
        let state = puzzle.random_position(7, index).unwrap();
        let solution = solver.solve(&state, &Control::default()).unwrap();
        assert!(
            goal.is_met(&replay(puzzle, &state, &solution.to_string())).unwrap(),
            "{}",
            puzzle.definition().name()
        );
        solution.length()
    };
    length(0).max(length(1))
}

#[test]
fn the_first_answer_is_already_short() {
    let bounds = [
        ("4x4x4", 80),
        ("6x6x6", 280),
        ("8x8x8", 400),
        ("megaminx", 120),
        ("gigaminx", 600),
        ("FTO", 50),
        ("big chop", 1000),
    ];
    for (name, most) in bounds {
        let length = solves_random_positions(&Puzzle::new(name).unwrap());
        assert!(length <= most, "{name} took {length} moves");
    }
}

#[test]
fn every_kind_of_cut_is_solved() {
    for name in [
        "helicopter",
        "little chop",
        "mastermorphix",
        "professor pyraminx",
        "master skewb",
        "icosamate",
        "c f 0.4 v 1.2",
        "o e 0.9",
        "triangle",
    ] {
        solves_random_positions(&Puzzle::new(name).unwrap());
    }
}

#[test]
fn restricted_and_unusual_move_sets_are_solved() {
    for (name, list) in [
        ("megaminx", "U,R"),
        ("4x4x4", "U,r"),
        ("5x5x5", "U,D,R,L,F,B"),
        ("4x4x4", "U2,R2,F2,2U2,2R2"),
        ("3x3x3", "M,U,R"),
    ] {
        solves_random_positions(&with_moves(name, listed(list)));
    }
    solves_random_positions(&with_moves("6x6x6", MoveChoice { outer_blocks: true, ..MoveChoice::default() }));
    for name in ["3x3x3", "megaminx", "5x5x5"] {
        solves_random_positions(
            &Puzzle::with_options(name, &PuzzleOptions { orient_centers: true, ..PuzzleOptions::default() })
                .unwrap(),
        );
    }
}

#[test]
fn a_puzzle_with_no_geometry_and_a_large_orbit_is_solved() {
    // Loopover: each row and each column of a 9 by 9 torus slides.
    let mut builder =
        DefinitionBuilder::new("loopover").orbit("TILES", &(0..81).collect::<Vec<u32>>(), 1).unwrap();
    for line in 0..9 {
        let row: Vec<u32> =
            (0..81).map(|tile| if tile / 9 == line { line * 9 + (tile + 8) % 9 } else { tile }).collect();
        let column: Vec<u32> =
            (0..81).map(|tile| if tile % 9 == line { (tile + 72) % 81 } else { tile }).collect();
        builder = builder.turn(&format!("{line}H"), &[("TILES", &row, &[])]).unwrap();
        builder = builder.turn(&format!("{line}V"), &[("TILES", &column, &[])]).unwrap();
    }
    solves_random_positions(
        &Puzzle::from_definition(builder.build().unwrap(), &PuzzleOptions::default()).unwrap(),
    );
}

#[test]
fn a_position_near_solved_gets_its_few_moves() {
    for (name, alg) in
        [("5x5x5", "R 2U' F2 2L"), ("megaminx", "R U2 F' BL"), ("FTO", "R U' BL F"), ("4x4x4", "D")]
    {
        let puzzle = Puzzle::new(name).unwrap();
        let solution =
            puzzle.solver(at_once()).solve(&puzzle.after(alg).unwrap(), &Control::default()).unwrap();
        assert_eq!((solution.length(), solution.is_optimal()), (alg.split(' ').count(), true), "{name}");
    }
}

#[test]
fn partial_goals_and_the_quarter_metric_are_kept_to() {
    let puzzle = Puzzle::new("megaminx").unwrap();
    let goal = puzzle.goal(&GoalOptions { only: Some("EDGES".into()), ..GoalOptions::default() }).unwrap();
    let state = puzzle.random_position(1, 0).unwrap();
    let options = SolveOptions { metric: Metric::Quarter, ..at_once() };
    let solution =
        Solver::new(puzzle.problem(goal.clone()), options).solve(&state, &Control::default()).unwrap();
    let end = replay(&puzzle, &state, &solution.to_string());
    assert!(goal.is_met(&end).unwrap() && end != *puzzle.solved());
    assert_eq!(solution.length(), solution.steps().len() + solution.to_string().matches('2').count());
}

#[test]
fn an_unreachable_position_is_refused_and_a_cancelled_search_stops() {
    let puzzle = with_moves("megaminx", listed("U,R"));
    let error = puzzle.solver(at_once()).solve(&puzzle.after("F").unwrap(), &Control::default()).unwrap_err();
    assert!(matches!(error.cause(), Cause::Unreachable(_)));

    for name in ["6x6x6", "megaminx"] {
        let puzzle = Puzzle::new(name).unwrap();
        let (state, control) = (puzzle.random_position(1, 0).unwrap(), Control::default());
        let switch = control.clone();
        let control = control.with_progress(move |progress| {
            if progress.activity == Activity::Improving {
                switch.cancel()
            }
        });
        let forever = SolveOptions { time: Some(Duration::from_secs(100_000)), ..SolveOptions::default() };
        let best_so_far = puzzle.solver(forever).solve(&state, &control).unwrap();
        let end = replay(&puzzle, &state, &best_so_far.to_string());
        assert!(puzzle.goal(&Default::default()).unwrap().is_met(&end).unwrap());
    }
}

#[test]
fn a_good_enough_length_ends_the_search_at_the_first_answer_that_short() {
    let puzzle = Puzzle::new("4x4x4").unwrap();
    let options = SolveOptions {
        time: Some(Duration::from_secs(100_000)),
        good_enough: Some(72),
        ..SolveOptions::default()
    };
    assert!(
        puzzle
            .solver(options)
            .solve(&puzzle.random_position(3, 0).unwrap(), &Control::default())
            .unwrap()
            .length()
            <= 72
    );
}

fn scrambles(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_polytwist"))
        .args(["scramble", "--no-cache"])
        .args(arguments)
        .assert()
        .success();
    String::from_utf8(output.get_output().stdout.clone()).unwrap()
}

#[test]
fn a_seeded_scramble_makes_its_random_position_on_any_number_of_threads() {
    for name in ["skewb", "FTO", "4x4x4"] {
        let text = scrambles(&[name, "-n", "3", "--seed", "5", "--threads", "1"]);
        assert_eq!(text, scrambles(&[name, "-n", "3", "--seed", "5", "--threads", "3", "--memory", "100"]));
        let puzzle = Puzzle::new(name).unwrap();
        let made: Vec<State> = text.lines().map(|line| puzzle.after(line).unwrap()).collect();
        assert_eq!(made, [0, 1, 2].map(|index| puzzle.random_position(5, index).unwrap()));
    }
}

#[test]
fn random_moves_do_not_cancel() {
    for name in ["2x2x2", "6x6x6", "megaminx", "pyraminx"] {
        let (puzzle, text) = (Puzzle::new(name).unwrap(), scrambles(&[name, "--length", "300"]));
        assert_eq!(puzzle.alg(&text).unwrap().simplify().unwrap().moves(), 300, "{name}");
    }
}
