//! Seeded property tests: round trips, and parsers given damaged samples.

use polytwist::catalog::StateFormat;
use polytwist::{Puzzle, Report};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::program::puzzle;
use crate::readers;

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The sample lines for one parser.
fn lines(parser: &str) -> Vec<&'static str> {
    include_str!("samples/lines.txt")
        .lines()
        .filter_map(|line| line.strip_prefix(parser)?.strip_prefix(": "))
        .collect()
}

/// A sample with a few stretches replaced by stretches of itself, or by odd text.
fn damaged(samples: Vec<&'static str>) -> impl Strategy<Value = String> {
    let odd = select(vec![
        "",
        "",
        "0",
        "9",
        "-",
        "'",
        "’",
        "é",
        " ",
        "\n",
        "(",
        "]",
        ":",
        "+",
        "_",
        "?",
        "4294967295",
    ]);
    let edit = (any::<Index>(), 0..3usize, any::<Index>(), 0..3usize, odd);
    (select(samples), prop::collection::vec(edit, 1..4)).prop_map(|(sample, edits)| {
        let original: Vec<char> = sample.chars().collect();
        let mut text = original.clone();
        for (place, removed, source, copied, odd) in edits {
            let start = place.index(text.len() + 1);
            let copy = original.iter().copied().skip(source.index(original.len())).take(copied);
            text.splice(start..(start + removed).min(text.len()), copy.chain(odd.chars()));
        }
        text.into_iter().collect()
    })
}

/// An alg of the 4x4x4, with the moves that it stands for as (name, amount).
fn algs() -> impl Strategy<Value = (String, Vec<(&'static str, i32)>)> {
    let undone =
        |moves: &[(&'static str, i32)]| moves.iter().rev().map(|&(name, amount)| (name, -amount)).collect();
    let turn = (select(vec!["R", "U", "F", "L", "2R", "r", "Uw", "2-3f", "M", "x", "Dv"]), -5..6);
    turn.prop_map(|turn| (spelt(&[turn]), vec![turn])).prop_recursive(4, 24, 2, move |inner| {
        (inner.clone(), inner, 0..4).prop_map(move |((a, first), (b, second), form)| match form {
            0 => (format!("{a} {b}"), [first, second].concat()),
            1 => (format!("({a} {b})2'"), undone(&[first, second].concat().repeat(2))),
            2 => (format!("[{a}: {b}]"), [first.clone(), second, undone(&first)].concat()),
            _ => (
                format!("[{a}, {b}]"),
                [first.clone(), second.clone(), undone(&first), undone(&second)].concat(),
            ),
        })
    })
}

fn spelt(moves: &[(&str, i32)]) -> String {
    moves
        .iter()
        .map(|(name, amount)| format!("{name}{}{} ", amount.abs(), if *amount < 0 { "'" } else { "" }))
        .collect()
}

fn assorted() -> impl Strategy<Value = Puzzle> {
    let names = [
        "2x2x2",
        "3x3x3",
        "5x5x5",
        "skewb",
        "little chop",
        "master pyraminx",
        "FTO",
        "gigaminx",
        "icosamate",
    ];
    select(names.to_vec()).prop_map(puzzle)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn brackets_mean_their_moves_written_out((text, moves) in algs()) {
        let cube = puzzle("4x4x4");
        prop_assert_eq!(cube.after(&text).unwrap(), cube.after(&spelt(&moves)).unwrap());
        readers::alg(&text);
    }

    #[test]
    fn a_position_reads_back_from_each_of_its_forms(puzzle in assorted(), seed: u64) {
        let state = puzzle.random_position(seed, 0).unwrap();
        prop_assert_eq!(&puzzle.read_facelets(&puzzle.write_facelets(&state).unwrap()).unwrap(), &state);
        for format in [StateFormat::Ksolve, StateFormat::KPuzzle] {
            prop_assert_eq!(&puzzle.read_states(&puzzle.write_state(format, &state).unwrap()).unwrap().value[0], &state);
        }
        let goal = puzzle.goal(&Default::default()).unwrap();
        let report = Report::position(&puzzle, &puzzle.transform_to(&state).unwrap(), &goal).unwrap();
        let cycles: Vec<String> = serde_json::from_value(report.json()["cycles"].take()).unwrap();
        prop_assert_eq!(puzzle.read_cycles(&cycles.concat()).unwrap(), state);
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn damaged_descriptions(text in damaged(lines("description"))) {
        readers::description(&text);
    }

    #[test]
    fn damaged_algs(text in damaged(lines("alg"))) {
        readers::alg(&text);
    }

    #[test]
    fn damaged_definitions(text in damaged(vec![include_str!("samples/wheels.tws"), include_str!("samples/wheels.json")])) {
        readers::definition(&text);
    }

    #[test]
    fn damaged_positions(text in damaged(vec![include_str!("samples/wheels.scr"), include_str!("samples/wheels.pattern.json")])) {
        readers::position(&text);
    }

    #[test]
    fn damaged_facelets(text in damaged(lines("facelets"))) {
        readers::facelets(&text);
    }

    #[test]
    fn damaged_cycles(text in damaged(lines("cycles"))) {
        readers::cycles(&text);
    }

    #[test]
    fn damaged_lists_of_pieces(text in damaged(lines("pieces"))) {
        readers::pieces(&text);
    }
}
