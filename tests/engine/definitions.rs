//! A definition means what it means to the program that it was written for.

use polytwist::catalog::ExportFormat;
use polytwist::{Puzzle, PuzzleOptions};

use crate::program::{done, puzzle, refused, run_with};

const DERIVED: &str = include_str!("samples/derived.json");
const PLAIN: &str = include_str!("samples/plain.json");
const RING: &str = include_str!("samples/ring.def");
const XYZ: &str = include_str!("samples/xyz.def");

pub(crate) fn sample(name: &str) -> String {
    format!("{}/tests/engine/samples/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[track_caller]
pub(crate) fn read(name: &str, text: &str) -> Puzzle {
    Puzzle::from_file_text(name, text, &PuzzleOptions::default()).unwrap()
}

/// Checks a file's count and moves, and that it has exactly one note with each of these phrases.
#[track_caller]
fn assert_reads(name: &str, text: &str, positions: &str, moves: &str, phrases: &[&str]) {
    let puzzle = read(name, text);
    assert_eq!(puzzle.sizes().positions.to_string(), positions);
    assert_eq!(puzzle.moves().orders().map(|(name, _)| name).collect::<Vec<_>>().join(" "), moves);
    assert_eq!(puzzle.notes().len(), phrases.len(), "{:?}", puzzle.notes());
    for (note, phrase) in puzzle.notes().iter().zip(phrases) {
        assert!(note.to_string().contains(phrase), "no `{phrase}` in: {note}");
    }
}

#[test]
fn derived_moves_are_moves_unless_they_are_rotations_or_add_nothing() {
    assert_reads("", DERIVED, "6", "A B", &["rotations are for algs only, not for solutions or counts: y"]);
    let more =
        r#""B":"[y: A]", "same":"B'", "C":"[y': A]", "back":"A'", "z":"y2", "round":"y y y A", "pin":".""#;
    let text = DERIVED.replace(r#""B":"[y: A]""#, more);
    assert_reads("", &text, "6", "A B C", &[": y", "same, back, z, round and pin"]);
    assert_eq!(
        read("", &text).after("same").unwrap().labels(),
        read("", DERIVED).after("y A y'").unwrap().labels()
    );
}

#[test]
fn a_cube_may_be_one_face_and_two_rotations() {
    let text = done(&["--kpuzzle", "2x2x2", "--moves", "U,x,y"]).out;
    let derived = r#"{"derivedMoves": {"z":"[x: y]", "F":"[x: U]", "R":"[z': U]"},"#;
    let text = text.replacen('{', derived, 1);
    assert_reads("", &text, "3674160", "U F R", &["y and x", ": z"]);
    assert_eq!(run_with(&["solve", "-", "--optimal", "R F2"], text).out, "F2 R'\n");
}

#[test]
fn json_is_read_as_cubing_js_reads_it() {
    let extra = PLAIN.replacen(r#""A": {"#, r#""A": {"OLD": {"permutation": [1, 0]}, "#, 1);
    assert_reads("", &extra, "6", "A B", &["skipped: OLD"]);
    let placeholder = PLAIN.replacen('{', r#"{"derivedMoves": {"A": "_"},"#, 1);
    assert_reads("", &placeholder, "6", "A B", &["skipped: A"]);
    assert_reads("", &format!(r#"{{"definition": {PLAIN}}}"#), "6", "A B", &[]);

    let twisting = |deltas: &str| {
        let text = PLAIN.replace(r#""numOrientations": 1"#, r#""numOrientations": 3"#);
        let text = text.replacen(r#"Delta": [0, 0, 0]"#, &format!(r#"Delta": {deltas}"#), 1);
        read("", &text).after("A B A").unwrap()
    };
    assert_eq!(twisting("[-1, 4, -3]"), twisting("[2, 1, 0]"));
    assert_ne!(twisting("[-1, 4, -3]"), twisting("[1, 1, 0]"));
    // A misspelt orbit is no extra one.
    run_with(&["-"], PLAIN.replacen(r#""A": {"P""#, r#""A": {"Q""#, 1)).assert_failed(2, &["no set `Q`"]);
}

#[test]
fn no_move_of_ksolve_plus_is_a_rotation() {
    assert_reads("xyz.def", XYZ, "24", "w x y", &[]);
    assert_reads(
        "xyz",
        &format!("{XYZ}ParallelMoves\nw y\nEnd\n"),
        "24",
        "w x y",
        &["`ParallelMoves` is skipped"],
    );
    assert_reads("xyz", XYZ, "2", "w", &["x and y"]);
    let run = done(&["solve", &sample("xyz.def"), "--optimal", "x y"]);
    assert_eq!((&*run.out, &*run.err), ("y x\n", ""));
    assert!(run_with(&["--ss", "-"], XYZ).err.starts_with("note: moves named as rotations"));
    assert_eq!(run_with(&["--ss", "-", "--rotations"], XYZ).err, "");
}

#[test]
fn blocks_that_change_no_answer_are_skipped_with_a_note() {
    for (keyword, body) in [
        ("Ignore", "P\n1 0 1"),
        ("Multiplicators", "A 2"),
        ("ParallelMoves", "A B"),
        ("MoveLimits", "A 1"),
        ("ForbiddenGroups", "A A'\nB"),
    ] {
        assert_reads(
            "",
            &format!("{RING}{keyword}\n{body}\nEnd\n"),
            "6",
            "A B",
            &[&format!("`{keyword}` is skipped")],
        );
    }
    for (block, phrase) in [
        ("ForbiddenPairs\nA B\nEnd", "`ForbiddenPairs` is not supported"),
        ("ForbiddenGroups\nA B\nEnd", "`ForbiddenGroups` is not supported"),
        ("Block\nP\n1 2\nEnd", "`Block` is not supported"),
        ("Illegal P 1 2", "`Illegal` is not supported"),
    ] {
        run_with(&["-"], format!("{RING}{block}\n")).assert_failed(2, &[phrase]);
    }
}

#[test]
fn vectors_may_break_anywhere_and_twists_wrap_round() {
    let with = |turn: &str| read("ring.def", &format!("Set P 4 3\nMove A\n{turn}\n"));
    let usual = with("P\n2 3 4 1\n1 2 0 0\nEnd").after("A").unwrap();
    for turn in [
        "P\n2 3\n4 1\n1\n2 0 0\nEnd",
        "P 2 3 4 1 1 2 0 0 End",
        "P\n2 3 4\n1 1 2\n0 0 End",
        "P\n2 3 4 1\n4 2 3 0\nEnd",
    ] {
        assert_eq!(with(turn).after("A").unwrap(), usual, "{turn}");
    }
    assert_reads("a.def", "Set P 2 1\nMove A\nP\n2 1\n1 0\nEnd", "2", "A", &["modulo"]);
}

#[test]
fn generators_in_gap_notation_are_a_puzzle() {
    assert_eq!(done(&["solve", &sample("ring.gap"), "--optimal", "A B"]).out, "B A\n");
    assert_reads("", include_str!("samples/ring.gap"), "6", "A B", &[]);
    assert_reads("", "a := (1,2);; b := ( 2, 3,\\\n 4 ); # no list", "24", "a b", &[]);
    assert_reads("", "G := Group((1,2,3,4,5), (1,2,3));\nSize(G);", "60", "A B", &["`Size`"]);
    assert_reads("", "A:=(1,2); B:=(3,4); Size(Group([B, (5,6,7)]));", "6", "B A", &["`A`"]);
    assert_reads("", "r:=(1,2,3); gens:=[r]; G:=Group(gens);", "3", "r", &[]);
    assert_reads(
        "",
        "M_M_R:=(1,2,3,4); M_M_S:=(1,2); Gen:=[M_M_R,M_M_S]; ip:=[[1,2],[3,4]];",
        "6",
        "R S",
        &[],
    );
    assert_reads("", "R:=(1,2,3,4); S:=(1,2); ip:=[[2]];", "4", "R S", &[]);
    // A cycle takes the piece at each point to the next.
    let ring = read("", "R:=(1,2,3);");
    assert_eq!(ring.read_states("Scramble s\nPOINTS\n3 1 2\nEnd").unwrap().value, [ring.after("R").unwrap()]);
    for (text, phrase) in [
        ("A:=(1,2)(2,3);", "point 2 occurs twice"),
        ("A:=(0,1);", "`0` is not a whole number"),
        ("A:=(1,2", "a comma or a closing bracket"),
        ("A:=(1,2)\nB:=(2,3);", "a semicolon"),
        ("A:=(1,2); B:=A^2; Gen:=[A,B];", "`B` is not defined as cycles"),
        ("n:=3;", "no generator"),
    ] {
        run_with(&["-"], text).assert_failed(2, &[phrase]);
    }
}

#[test]
fn our_gap_exports_read_back() {
    for name in ["2x2x2", "3x3x3", "4x4x4", "pyraminx", "helicopter", "FTO", "triangle"] {
        let built = puzzle(name);
        let again = read("", &built.export(ExportFormat::Gap, built.solved()).unwrap());
        assert_eq!(again.sizes().group_order, built.sizes().group_order, "{name}");
        assert_eq!(again.sizes().patterns, built.sizes().patterns, "{name}");
    }
    let text = done(&["--gap", "2x2x2", "--moves", "U,R"]).out;
    assert_eq!(run_with(&["solve", "-", "--optimal", "R U2 R"], text).out, "R' U2 R'\n");
}

#[test]
fn the_options_of_pg_are_understood() {
    let listed = done(&["--ksolve", "3x3x3", "--moves", "U,2R"]).out;
    for option in ["--allmoves", "--outerblockmoves"] {
        assert_eq!(done(&["--ksolve", "3x3x3", "--moves", "U,2R", option]).out, listed);
    }
    for option in ["--puzzleorientation", "--puzzleorientations"] {
        assert!(done(&["--ss", "2x2x2", option, "{}"]).err.contains("is skipped"));
        refused(&["--svg", "--3d", "2x2x2", option, "{}"], &["turn the puzzle with rotations"]);
    }
}
