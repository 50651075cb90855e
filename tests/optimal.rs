//! The optimal search, against plain breadth-first search and published figures.

use std::collections::{BTreeSet, HashMap};

use polytwist::perm::Transform;
use polytwist::puzzle::{MoveChoice, PieceKind};
use polytwist::search::{Query, Searcher};
use polytwist::table::Resources;
use polytwist::{Control, GoalOptions, Metric, Puzzle, PuzzleOptions, SolveOptions, State, Stop};

fn puzzle(name: &str, moves: &str, without: &[PieceKind]) -> Puzzle {
    let moves = MoveChoice { list: (!moves.is_empty()).then(|| moves.into()), ..MoveChoice::default() };
    Puzzle::with_options(name, &PuzzleOptions { moves, without: without.into(), ..Default::default() })
        .unwrap()
}

fn searcher(puzzle: &Puzzle, goal: &GoalOptions, metric: Metric) -> Searcher {
    Searcher::new(puzzle.problem(puzzle.goal(goal).unwrap()), metric, Resources::default())
}

fn length(searcher: &Searcher, state: &State) -> usize {
    let mut search = searcher.hunt(state, Query::default()).unwrap();
    search.finish(&Control::default()).unwrap();
    assert!(search.solutions()[0].is_optimal());
    search.solutions()[0].length()
}

/// The text and the effect of every step that counts 1 in `metric`.
fn steps(puzzle: &Puzzle, metric: Metric) -> Vec<(String, Transform)> {
    let mut steps = Vec::new();
    for (name, order) in puzzle.moves().orders() {
        for power in (1..order).filter(|&power| metric == Metric::Half || power == 1 || power + 1 == order) {
            let alg = puzzle.alg(&format!("({name}){power}")).unwrap().simplify().unwrap();
            steps.push((alg.to_string(), puzzle.effect(&alg).unwrap()));
        }
    }
    steps
}

fn solutions(searcher: &Searcher, state: &State, query: Query) -> Vec<String> {
    let mut hunt = searcher.hunt(state, query).unwrap();
    hunt.finish(&Control::default()).unwrap();
    hunt.solutions().iter().map(ToString::to_string).collect()
}

/// Every position that the moves reach, as the goal sees it, with its distance from the goal.
fn distances(puzzle: &Puzzle, options: &GoalOptions, metric: Metric) -> Vec<(State, usize)> {
    let (goal, steps) = (puzzle.goal(options).unwrap(), steps(puzzle, metric));
    let spread = |seeds: Vec<State>| {
        let mut found: Vec<(State, usize)> = seeds.into_iter().map(|seed| (seed, 0)).collect();
        let mut known: HashMap<State, usize> = found.iter().cloned().collect();
        for next in 0.. {
            let Some((state, distance)) = found.get(next).cloned() else { break };
            for child in steps.iter().map(|(_, step)| state.then(step).unwrap()) {
                known.entry(child.clone()).or_insert_with(|| {
                    found.push((child, distance + 1));
                    distance + 1
                });
            }
        }
        found
    };
    let all = spread(vec![goal.masked(puzzle.solved()).unwrap()]).into_iter().map(|(state, _)| state);
    spread(all.filter(|state| goal.is_met(state).unwrap()).collect())
}

#[test]
fn lengths_equal_breadth_first_distances() {
    use PieceKind::{Center, Corner, Edge};
    let list = |pieces: &str| Some(pieces.to_owned());
    let only = |pieces| GoalOptions { only: list(pieces), ..Default::default() };
    let (whole, fixed) = (GoalOptions::default(), GoalOptions { fixed_frame: true, ..Default::default() });
    let oriented = |pieces| GoalOptions { orient_only: list(pieces), ..only(pieces) };
    let pocket = puzzle("2x2x2", "U,R", &[]);
    let targets = ["R U R' U'", "U2 R2"].map(|alg| pocket.after(alg).unwrap()).into();
    let cases = [
        (puzzle("2x2x2", "U,R", &[]), whole.clone()),
        (pocket, GoalOptions { targets, ..Default::default() }),
        (puzzle("2x2x2", "", &[]), GoalOptions { permute_only: list("CORNERS"), ..Default::default() }),
        (puzzle("2x2x2", "U2,D2,R2,L2,F2,B2", &[]), whole.clone()),
        (puzzle("3x3x3", "", &[]), only("DF,DR,DB")),
        (puzzle("3x3x3", "", &[]), only("DFR,FR")),
        (puzzle("3x3x3", "", &[]), oriented("EDGES")),
        (puzzle("3x3x3", "", &[]), oriented("CORNERS")),
        (puzzle("3x3x3", "M,U", &[Corner]), whole.clone()),
        (puzzle("3x3x3", "U,R2", &[Edge]), fixed.clone()),
        (puzzle("4x4x4", "", &[Corner, Edge]), only("U1")),
        (puzzle("4x4x4", "2R,U2,D2", &[Corner, Edge]), whole.clone()),
        (puzzle("skewb", "", &[Corner]), whole.clone()),
        (puzzle("skewb", "", &[Corner]), fixed.clone()),
        (puzzle("tetraminx", "", &[Corner, Center]), whole.clone()),
        (puzzle("megaminx", "", &[Edge]), only("U_F_L,U_R_F")),
        (puzzle("helicopter", "", &[Center]), only("UFR,UBL,DFL")),
        (puzzle("fto", "", &[Center, Edge]), fixed),
    ];
    for (index, (puzzle, goal)) in cases.iter().enumerate() {
        for metric in [Metric::Half, Metric::Quarter] {
            let (all, searcher) = (distances(puzzle, goal, metric), searcher(puzzle, goal, metric));
            // So many searches that the later ones use symmetry, and the farthest positions among them.
            for (state, distance) in all.iter().rev().step_by(all.len().div_ceil(1500)) {
                assert_eq!(length(&searcher, state), *distance, "case {index}, {metric:?}");
            }
        }
    }
}

#[test]
fn symmetry_does_not_hide_the_shortest_curvy_copter_solution() {
    let copter = Puzzle::new("curvy copter").unwrap();
    let state = copter.after("BR DF FL UB UL UF BL FR UR DB UF DF UL UR DB").unwrap();
    assert_eq!(length(&searcher(&copter, &GoalOptions::default(), Metric::Half), &state), 13);
}

#[test]
fn one_half_of_each_deep_cut_is_enough() {
    for (name, scramble) in [
        ("2x2x2", "L B2 D' R U2 B' L2 D"),
        ("pentultimate", "U F2 BL' D L2"),
        ("little chop", "UF DR BL UB FR DB"),
    ] {
        let puzzle = Puzzle::new(name).unwrap();
        let (searcher, state) =
            (searcher(&puzzle, &GoalOptions::default(), Metric::Half), puzzle.after(scramble).unwrap());
        let (one, all) =
            (solutions(&searcher, &state, Query::default()), solutions(&searcher, &state, Query::all(0)));
        assert!(all.len() > 1 && all.contains(&one[0]), "{name}");
        assert!(name != "2x2x2" || !one[0].contains(['L', 'B', 'D']));
    }
}

#[test]
fn known_algs_of_the_cube_have_their_published_lengths() {
    let cube = Puzzle::new("3x3x3").unwrap();
    let searcher = searcher(&cube, &GoalOptions::default(), Metric::Half);
    let known = [
        ("R U R' U R U2 R'", 7),
        ("R U' R U R U R U' R' U' R2", 9),
        ("M2 E2 S2", 6),
        ("R U R' U' R' F R2 U' R' U' R U R' F'", 11),
    ];
    for (alg, shortest) in known {
        assert_eq!(length(&searcher, &cube.after(alg).unwrap()), shortest, "{alg}");
    }
}

#[test]
fn all_solutions_are_those_that_brute_force_finds() {
    let cube = puzzle("3x3x3", "U,R", &[]);
    let options = GoalOptions { only: Some("CORNERS".into()), ..Default::default() };
    let (goal, state) = (cube.goal(&options).unwrap(), cube.after("R U2 R' U' R U' R'").unwrap());
    let steps = steps(&cube, Metric::Half);
    let (mut level, mut expected) = (vec![(Vec::<&str>::new(), state.clone())], BTreeSet::new());
    for _ in 0..10 {
        let mut next = Vec::new();
        for (word, state) in &level {
            let others =
                steps.iter().filter(|(name, _)| word.last().is_none_or(|last| last[..1] != name[..1]));
            next.extend(
                others.map(|(name, step)| ([&word[..], &[name]].concat(), state.then(step).unwrap())),
            );
        }
        level = next;
        expected.extend(
            level.iter().filter(|(_, state)| goal.is_met(state).unwrap()).map(|(word, _)| word.join(" ")),
        );
    }
    let query = Query { give_up_past: Some(10), ..Query::all(99) };
    let found = solutions(&searcher(&cube, &options, Metric::Half), &state, query);
    assert!(expected.contains("R U R' U R U2 R'") && found.len() == expected.len());
    assert_eq!(BTreeSet::from_iter(found), expected);
}

#[test]
fn answers_depend_on_no_memory_or_thread_count() {
    let cube = Puzzle::new("3x3x3").unwrap();
    let state = cube.after("R U' R U R U R U' R' U' R2").unwrap();
    let with = |memory: usize, threads: usize| {
        let problem = cube.problem(cube.goal(&GoalOptions::default()).unwrap());
        let searcher = Searcher::new(problem, Metric::Half, Resources { memory, cache: None });
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| solutions(&searcher, &state, Query { count: Some(12), ..Query::default() }))
    };
    assert_eq!(with(1 << 30, 1).len(), 12);
    assert_eq!(with(1 << 30, 1), with(100_000, 3));
}

#[test]
fn limits_give_a_lower_bound() {
    let puzzle = Puzzle::new("megaminx").unwrap();
    let solver = puzzle.optimal_solver(SolveOptions { give_up_past: Some(7), ..SolveOptions::default() });
    let (state, control) = (puzzle.random_position(1, 0).unwrap(), Control::default());
    let ending =
        || solver.solve(&state, &control).map(|end| (end.solution.is_some(), end.lower_bound, end.stop));
    assert_eq!(ending(), Ok((false, 8, None)));
    control.cancel();
    assert!(matches!(ending(), Ok((false, _, Some(Stop::Cancelled)))));
}

#[test]
fn a_search_for_many_ends_when_no_sequence_is_left() {
    let cube = puzzle("3x3x3", "U,D", &[]);
    let many = Query { count: Some(9), ..Query::default() };
    let searcher = searcher(&cube, &GoalOptions { fixed_frame: true, ..Default::default() }, Metric::Quarter);
    assert_eq!(solutions(&searcher, &cube.after("U2 D").unwrap(), many).len(), 1);
}

#[cfg(feature = "cli")]
mod support;

#[cfg(feature = "cli")]
mod command_line {
    use super::support::{run, run_with_input};

    const T_PERM: &str = "R U R' U' R' F R2 U' R' U' R U R' F'";

    #[test]
    fn free_turns_cost_nothing_and_every_alg_replays() {
        let found = run("solve 3x3x3 --all --free U --json", &[T_PERM]).json();
        assert!(found.len() > 1);
        for line in found {
            assert!(line["length"] == 10 && line["optimal"] == true);
            let whole = format!("{T_PERM} {}", line["solution"].as_str().unwrap());
            assert_eq!(run("apply 3x3x3 --json", &[&whole]).json()[0]["solved"], true);
        }
        assert_eq!(run("solve 3x3x3 --moves R,F --free U", &["U R U2"]).out, "(U2) R' (U')\n");
        run("solve 3x3x3 --free U,R R", &[]).assert_refused(2, "free moves");
    }

    #[test]
    fn only_the_shortest_are_called_optimal() {
        let found = run("solve 2x2x2 --moves U,R,F --extra 2 --json", &["R U R' U R U2 R'"]).json();
        assert!(found.iter().any(|line| line["length"] == 9));
        assert!(found.iter().all(|line| line["optimal"] == (line["length"] == 7)));
    }

    #[test]
    fn an_unreachable_position_is_refused_at_once() {
        run("solve 3x3x3 --optimal --moves U,R F", &[]).assert_refused(1, "cannot be reached");
        run("solve megaminx --optimal --max-length 2", &["R U F"]).assert_refused(1, "at least 3 moves");
    }

    #[test]
    fn running_out_of_time_gives_an_answer_that_is_not_called_optimal() {
        let scramble = run("scramble fto --length 60 --seed 1", &[]).out;
        let run = run("solve fto --optimal --time 3 --json", &[&scramble]);
        run.assert_refused(1, "not proven optimal");
        let line: serde_json::Value = serde_json::from_str(&run.out).unwrap();
        assert!(line["optimal"] == false && line["lower_bound"].as_u64() < line["length"].as_u64());
    }

    #[test]
    fn a_batch_has_one_line_for_each_position() {
        let run = run_with_input("solve 3x3x3 --all", &[], "(R2 U2)3\nQ\nR\n");
        let lines: Vec<&str> = run.out.lines().collect();
        assert_eq!((run.status, lines.len(), lines[2]), (2, 3, "R'"));
        assert!(lines[0].split("; ").any(|alg| alg == "R2 U2 R2 U2 R2 U2") && lines[1].starts_with("error"));
    }
}
