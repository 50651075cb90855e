//! Whatever polytwist prints, it reads back to the same thing.

use std::sync::LazyLock;

use polytwist::catalog::ExportFormat;
use polytwist::puzzle::ReadOptions;
use polytwist::{Metric, Puzzle, PuzzleOptions, Report};
use proptest::prelude::*;

use crate::program::{done, puzzle, with_moves};
use crate::properties::seeded;

const CLASH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/samples/clash.tws");

fn from_file(text: &str) -> Puzzle {
    Puzzle::from_file_text("sample", text, &PuzzleOptions::default()).unwrap()
}

/// A ring of seven beads for each name.
fn rings(names: &[&str]) -> Puzzle {
    let mut text = String::from("Name rings\n");
    for ring in 0..names.len() {
        text += &format!("Set RING{ring} 7 1\n");
    }
    text += "Solved\n";
    for ring in 0..names.len() {
        text += &format!("RING{ring}\n1 2 3 4 5 6 7\n");
    }
    text += "End\n";
    for (ring, name) in names.iter().enumerate() {
        text += &format!("Move {name}\nRING{ring}\n2 3 4 5 6 7 1\nEnd\n");
    }
    from_file(&text)
}

static PUZZLES: LazyLock<Vec<Puzzle>> = LazyLock::new(|| {
    let named = [
        "2x2x2",
        "3x3x3",
        "4x4x4",
        "skewb",
        "dino",
        "little chop",
        "helicopter",
        "pyraminx",
        "Jing pyraminx",
        "FTO",
        "megaminx",
        "icosamate",
        "triangle",
    ];
    let with_algs = with_moves("3x3x3", "R U R' U R U2 R',[R, U],U2,x");
    let mut puzzles = Vec::from(named.map(puzzle));
    puzzles.extend([
        from_file(&with_algs.export(ExportFormat::Ksolve, with_algs.solved()).unwrap()),
        with_algs,
        with_moves("6x6x6", "3f,R2,Uw'"),
        with_moves("megaminx", "R++,D--,x2,U2"),
        from_file(include_str!("samples/clash.tws")),
        from_file(include_str!("samples/wheels.tws")),
        rings(&["R", "R1", "R12", "R'", "R2'", "B++", "B--"]),
        rings(&["1", "2", "12", "1'", "a.b", "/", "F’", "2f", "x3"]),
    ]);
    puzzles
});

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn moves_and_positions_read_back(length in 0..30usize, seed: u64) {
        for puzzle in PUZZLES.iter() {
            let (definition, moves) = (puzzle.definition(), puzzle.moves());
            // Where all moves commute, only a few can follow one another.
            let steps = moves.random_steps(length, seed, 0).or_else(|_| moves.random_steps(length % 5, seed, 0)).or_else(|_| moves.random_steps(1, seed, 0)).unwrap();
            let (state, text) = (moves.after(puzzle.solved(), &steps), steps.to_string());
            let alg = puzzle.alg(&text).unwrap();
            let report = Report::alg(puzzle, &alg, Metric::Half).unwrap();
            for printed in [&text, &moves.alg(&steps).to_string(), &report.to_string()] {
                prop_assert_eq!(&puzzle.after(printed).unwrap(), &state, "{}: {}", definition.name(), printed);
            }
            prop_assert_eq!(&puzzle.after(&format!("{text} {}", alg.inverse())).unwrap(), puzzle.solved());
            prop_assert_eq!(&report.json()["length"], steps.len(), "{}: {}", definition.name(), text);
            if let Ok(facelets) = puzzle.write_facelets(&state) {
                let fixed = ReadOptions { fixed_frame: true, ..ReadOptions::default() };
                prop_assert_eq!(&puzzle.read_position(&facelets, &fixed).unwrap().value, &state);
            }
            let report = Report::position(puzzle, &puzzle.effect(&alg).unwrap(), &puzzle.goal(&Default::default()).unwrap()).unwrap();
            let cycles: Vec<String> = serde_json::from_value(report.json()["cycles"].take()).unwrap();
            prop_assert_eq!(&puzzle.read_cycles(&cycles.join(" ")).unwrap(), &state, "{:?}", cycles);
        }
    }
}

#[test]
fn scrambles_of_every_length_read_back_as_algs() {
    for puzzle in PUZZLES.iter().filter(|puzzle| puzzle.description().is_some()) {
        for (length, seed) in (1..60).flat_map(|length| (0..5).map(move |seed| (length, seed))) {
            let steps = puzzle.moves().random_steps(length, seed, 0).unwrap();
            let text = steps.to_string();
            assert_eq!(puzzle.after(&text), Ok(puzzle.moves().after(puzzle.solved(), &steps)), "{text}");
        }
    }
}

#[test]
fn a_files_moves_are_spelt_as_twsearch_spells_them_unless_that_is_another_move() {
    let built = rings(&["R1", "A", "A2", "1"]);
    let solver = built.optimal_solver(Default::default());
    let spelt = |index: usize, power: usize| {
        let undone = built.after(&format!("({}){power}'", ["R1", "A", "A2", "1"][index])).unwrap();
        solver.solve(&undone, &Default::default()).unwrap().solution.unwrap().to_string()
    };
    assert_eq!([spelt(0, 6), spelt(0, 2), spelt(1, 3), spelt(3, 6)], ["R1'", "R12", "A3", "1'"]);
    assert_eq!([spelt(1, 2), spelt(1, 5), spelt(3, 2)], ["(A)2", "(A)2'", "(1)2"]);
    assert_eq!(done(&["solve", CLASH, "--optimal", "A A"]).out, "(A)2\n");
}

#[test]
fn brackets_that_we_print_are_not_taken_for_a_count_or_a_repeat() {
    let cube = puzzle("6x6x6");
    for text in ["(3f') R U D", "x3' (R U)"] {
        let undone = cube.alg(text).unwrap().inverse();
        assert_eq!(&cube.after(&format!("{text}\n{undone}")).unwrap(), cube.solved());
        assert_eq!(cube.after(&undone.to_string()).unwrap(), cube.solved().after(&undone).unwrap());
    }
    let scramble = "3f' R U R";
    let found =
        done(&["solve", "6x6x6", "--nocenters", "--noedges", "--moves", "R,U", "--free", "3f", scramble]).out;
    assert_eq!(found, "R' U' R' (3f1)\n");
    assert_eq!(cube.after(&found).unwrap(), cube.after("R' U' R' 3f").unwrap());
}
