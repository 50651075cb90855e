//! The 3x3x3 solvers, through the library.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use polytwist::puzzle::MoveChoice;
use polytwist::table::{Cache, Resources};
use polytwist::{Control, CubeProtocol, Metric, Outcome, Puzzle, PuzzleOptions, SolveOptions, State, Stop};
use rayon::prelude::*;

const SUPERFLIP: &str = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";

static CUBE: LazyLock<Puzzle> = LazyLock::new(|| {
    Puzzle::with_options("3x3x3", &PuzzleOptions { face_order: Some("ULFRBD".into()), ..Default::default() })
        .unwrap()
});
static SHORT: LazyLock<CubeProtocol> = LazyLock::new(|| CubeProtocol::new(options(Metric::Half, 128), false));
static OPTIMAL: LazyLock<[CubeProtocol; 2]> = LazyLock::new(|| {
    [Metric::Half, Metric::Quarter].map(|metric| CubeProtocol::new(options(metric, 128), true))
});

fn options(metric: Metric, mebibytes: usize) -> SolveOptions {
    SolveOptions {
        metric,
        resources: Resources { memory: mebibytes << 20, cache: None },
        ..Default::default()
    }
}

fn after(alg: &str) -> State {
    CUBE.after(alg).unwrap()
}

fn inverse(cube: &State) -> State {
    CUBE.solved().then(&CUBE.transform_to(cube).unwrap().inverse()).unwrap()
}

fn random_cubes(seed: u64, count: u64) -> Vec<State> {
    (0..count).map(|index| CUBE.random_position(seed, index).unwrap()).collect()
}

fn walks(seed: u64, count: u64, length: usize) -> Vec<State> {
    (0..count)
        .map(|index| after(&CUBE.moves().random_steps(length, seed, index).unwrap().to_string()))
        .collect()
}

fn ask(solver: &CubeProtocol, cube: &State, control: &Control) -> Outcome<String> {
    solver.reply(&CUBE.write_facelets(cube).unwrap(), (0, 0), control)
}

/// The solution is replayed by the general engine, which shares nothing with the solvers.
fn replayed_length(cube: &State, outcome: &Outcome<String>, metric: Metric) -> usize {
    let text = outcome.solution.as_ref().unwrap();
    assert_eq!(&cube.after(&CUBE.alg(text).unwrap()).unwrap(), CUBE.solved());
    text.split_whitespace().count() + if metric == Metric::Quarter { text.matches('2').count() } else { 0 }
}

fn short_length(solver: &CubeProtocol, cube: &State) -> usize {
    let outcome = ask(solver, cube, &Control::default());
    assert_eq!(outcome.stop, None);
    replayed_length(cube, &outcome, Metric::Half)
}

fn optimal_length(solver: &CubeProtocol, cube: &State, metric: Metric) -> usize {
    let outcome = ask(solver, cube, &Control::default());
    assert_eq!((replayed_length(cube, &outcome, metric), outcome.stop), (outcome.lower_bound, None));
    outcome.lower_bound
}

fn distance(cube: &State, metric: Metric) -> usize {
    optimal_length(&OPTIMAL[usize::from(metric == Metric::Quarter)], cube, metric)
}

type Stickers = [u8; 54];

fn stickers(cube: &State) -> Stickers {
    let transform = CUBE.transform_to(cube).unwrap();
    std::array::from_fn(|point| transform.sources()[point] as u8)
}

fn then(first: &Stickers, next: &Stickers) -> Stickers {
    next.map(|source| first[usize::from(source)])
}

/// The positions within five turns.
fn near_solved(metric: Metric) -> HashMap<Stickers, usize> {
    let amounts = if metric == Metric::Half { &["", "'", "2"][..] } else { &["", "'"] };
    let turns = "UDFBLR".chars().flat_map(|face| amounts.iter().map(move |amount| format!("{face}{amount}")));
    let turns: Vec<Stickers> = turns.map(|turn| stickers(&after(&turn))).collect();
    let mut layer = vec![stickers(CUBE.solved())];
    let mut distances = HashMap::from([(layer[0], 0)]);
    for distance in 1..=5 {
        let next = layer.iter().flat_map(|cube| turns.iter().map(|turn| then(cube, turn)));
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
            let start = stickers(&cube);
            let ways =
                near.par_iter().filter_map(|(first, cost)| Some(cost + near.get(&then(&start, first))?));
            let Some(shortest) = ways.min() else { continue };
            assert_eq!(distance(&cube, metric), shortest);
            assert!(metric != Metric::Half || optimal_length(&SHORT, &cube, metric) == shortest);
            checked += 1;
        }
        assert!(checked > 10);
    }
}

#[test]
fn known_optimal_lengths() {
    for (alg, half, quarter) in
        [("U2 D2 F2 B2 L2 R2", 6, 12), ("U D' R L' F B' U D'", 8, 8), ("R2 U R U R' U' R' U' R' U R'", 9, 12)]
    {
        assert_eq!(
            [Metric::Half, Metric::Quarter].map(|metric| distance(&after(alg), metric)),
            [half, quarter],
            "{alg}"
        );
    }
    // The T permutation and the cube in a cube.
    for (alg, half) in
        [("R U R' U' R' F R2 U' R' U' R U R' F'", 11), ("F L F U' R U F2 L2 U' L' B D' B' L2 U", 15)]
    {
        assert_eq!(distance(&after(alg), Metric::Half), half, "{alg}");
    }
}

#[test]
fn a_cube_and_its_inverse_are_equally_far_whatever_the_table() {
    for (metric, mebibytes, length) in [(Metric::Half, 256, 15), (Metric::Quarter, 128, 12)] {
        let [least, most] =
            [0, mebibytes].map(|mebibytes| CubeProtocol::new(options(metric, mebibytes), true));
        most.prepare(true, &Control::default()).unwrap();
        walks(14, 12, length).par_iter().for_each(|cube| {
            let length = optimal_length(&least, cube, metric);
            assert_eq!(length, optimal_length(&most, &inverse(cube), metric));
            assert!(
                metric == Metric::Half
                    || (length.div_ceil(2)..=length).contains(&distance(cube, Metric::Half))
            );
        });
    }
}

#[test]
fn a_scramble_is_the_same_text_on_every_machine() {
    let text = "L2 D2 R' U2 L D2 R2 B2 R' U2 F' R2 L' F2 U' F2 R L' B L2";
    let scramble = CUBE.solver(SolveOptions::default()).scramble(&after(text), &Control::default()).unwrap();
    assert_eq!(scramble.to_string(), text);
}

#[test]
fn any_cube_gets_at_most_twenty_moves() {
    let special = [
        SUPERFLIP,
        "R2 U F2 D' L2 U2 B2 D R2 U' F2 D2 L2 U B2 D' R2 U",
        "R2 U2 F2 L2 D2 B2 R2 F2 U2 L2 B2 D2 F2 R2 U2",
    ];
    assert!(
        random_cubes(1, 500).iter().chain(&special.map(after)).all(|cube| short_length(&SHORT, cube) <= 20)
    );
}

#[test]
fn the_large_tables_solve_and_survive_a_useless_cache() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    let cache = Cache::new(not_a_folder.path());
    let resources = Resources { memory: 700 << 20, cache: Some(cache.clone()) };
    let solver =
        CubeProtocol::new(SolveOptions { good_enough: Some(19), resources, ..Default::default() }, false);
    solver.prepare(true, &Control::default()).unwrap();
    assert!(cache.failure().is_some());
    assert!(random_cubes(2, 50).iter().all(|cube| short_length(&solver, cube) <= 19));
    assert!(walks(3, 50, 10).iter().all(|cube| short_length(&solver, cube) == distance(cube, Metric::Half)));
}

#[test]
fn limits_that_cannot_be_met_still_give_an_answer() {
    let (cube, control) = (&random_cubes(4, 1)[0], Control::default());
    let with = |options| ask(&CubeProtocol::new(options, false), cube, &control);
    let no_time = with(SolveOptions { time: Some(Duration::ZERO), ..options(Metric::Half, 128) });
    assert!(replayed_length(cube, &no_time, Metric::Half) <= 20 && no_time.stop == Some(Stop::OutOfTime));
    let too_short = with(SolveOptions { good_enough: Some(14), ..options(Metric::Half, 128) });
    assert!(replayed_length(cube, &too_short, Metric::Half) <= 20 && too_short.lower_bound == 15);
}

#[test]
fn a_length_in_quarter_turns_can_be_asked_for() {
    let solver =
        CubeProtocol::new(SolveOptions { good_enough: Some(25), ..options(Metric::Quarter, 128) }, false);
    for cube in random_cubes(7, 10) {
        assert!(replayed_length(&cube, &ask(&solver, &cube, &Control::default()), Metric::Quarter) <= 25);
    }
}

#[test]
fn the_general_solver_hands_a_3x3x3_to_these() {
    let puzzle = Puzzle::new("c f 1/3").unwrap();
    let (solver, control) = (puzzle.solver(SolveOptions::default()), Control::default());
    for index in 0..20 {
        let state = puzzle.random_position(8, index).unwrap();
        let (solution, scramble) =
            (solver.solve(&state, &control).unwrap(), solver.scramble(&state, &control).unwrap());
        assert!(solution.length() <= 20 && scramble.length() <= 20 && !solution.is_optimal());
        assert_eq!(puzzle.after(&scramble.to_string()).unwrap(), state);
        assert_eq!(&after(&format!("{scramble} {solution}")), CUBE.solved());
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
    let outcome = ask(&OPTIMAL[0], &cube, &control);
    assert!(replayed_length(&cube, &outcome, Metric::Half) >= 20);
    assert_eq!((outcome.lower_bound, outcome.stop), (15, Some(Stop::Cancelled)));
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
        let resources = Resources { memory: 56 << 20, cache: Some(cache.clone()) };
        let solver = CubeProtocol::new(SolveOptions { resources, ..options(Metric::Quarter, 0) }, true);
        solver.prepare(true, &control).unwrap();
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

fn reply(line: &str, index: u64) -> String {
    SHORT.reply(line, (6, index), &Control::default()).solution.unwrap()
}

#[test]
fn facelets_are_those_of_the_general_engine() {
    for alg in (0..50).map(|index| CUBE.moves().random_steps(30, 5, index).unwrap().to_string()) {
        assert_eq!(reply(&format!(".{alg}"), 0).replace(' ', ""), CUBE.write_facelets(&after(&alg)).unwrap());
    }
}

#[test]
fn impossible_facelets_are_refused_with_the_reason() {
    for (changes, words) in [
        (&[(8, 'F'), (27, 'U'), (20, 'R')][..], "twisted"),
        (&[(7, 'F'), (19, 'U')], "flipped"),
        (&[(28, 'F'), (19, 'R')], "swapped"),
        (&[(4, 'F')], "six different colours"),
        (&[(4, ' ')], "found 53"),
        (&[(19, 'D')], "[7,19] (\"UD\") do not match"),
        (&[(28, 'F')], "(\"UF\") repeat"),
    ] {
        let mut symbols: Vec<char> = CUBE.write_facelets(CUBE.solved()).unwrap().chars().collect();
        changes.iter().for_each(|&(at, symbol)| symbols[at] = symbol);
        let refusal = reply(&String::from_iter(symbols), 0);
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn random_cubes_show_each_colour_equally_often_on_each_facelet() {
    let mut counts = HashMap::new();
    for facelets in (0..6000).map(|index| reply("random", index).replace(' ', "")) {
        for place in facelets.char_indices().filter(|(at, _)| at % 9 != 4) {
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
    let solver = CubeProtocol::new(options(Metric::Half, 2500), true);
    assert_eq!(optimal_length(&solver, &after(SUPERFLIP), Metric::Half), 20);
}

#[test]
fn any_five_faces_give_a_short_solution_even_of_the_superflip() {
    let control = Control::default();
    for (list, missing) in [("U,R,F,D,L", 'B'), ("B',R,F,D',L,M", 'U'), ("U,F,D,L,B,R2", ' ')] {
        let moves = MoveChoice { list: Some(list.into()), ..MoveChoice::default() };
        let robot = Puzzle::with_options("3x3x3", &PuzzleOptions { moves, ..Default::default() }).unwrap();
        let solver = robot.solver(SolveOptions { time: Some(Duration::ZERO), ..options(Metric::Half, 128) });
        for cube in random_cubes(10, 20).iter().chain([&after(SUPERFLIP), &after("B"), &after("U R")]) {
            let solution = solver.solve(cube, &control).unwrap();
            assert!(
                solution.length() <= if *cube == after(SUPERFLIP) { 26 } else { 23 }
                    && (missing == ' ' || !solution.to_string().contains(missing))
            );
            let end = cube.after(&CUBE.alg(&solution.to_string()).unwrap()).unwrap();
            assert_eq!(CUBE.goal(&Default::default()).unwrap().is_met(&end), Ok(true), "{list}");
        }
        assert_eq!(solver.solve(&after("F D2 L"), &control).unwrap().length(), 3);
    }
}
