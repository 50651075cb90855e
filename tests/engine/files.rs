//! ksolve and KPuzzle files. The samples all describe one puzzle, and the position after its move `A`.

use std::fs;

use polytwist::catalog::ExportFormat;
use polytwist::{Puzzle, PuzzleOptions};

use crate::program::{done, json, puzzle, refused, run_with};

const KSOLVE: &str = include_str!("samples/wheels.tws");
const KPUZZLE: &str = include_str!("samples/wheels.json");
const SCRAMBLES: &str = include_str!("samples/wheels.scr");
const PATTERN: &str = include_str!("samples/wheels.pattern.json");
const KSOLVE_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/samples/wheels.tws");

fn read(text: &str) -> Puzzle {
    Puzzle::from_file_text("sample", text, &PuzzleOptions::default()).unwrap()
}

/// The same text with other line ends, blanks and encodings.
pub(crate) fn as_editors_save(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let texts =
        [text.replace('\n', "\r"), text.replace('\n', " \t\n").replace(" 1", "\t1"), text.trim().into()];
    let utf16 =
        [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| windows.encode_utf16().flat_map(bytes).collect());
    texts.into_iter().chain([windows]).map(String::into_bytes).chain(utf16).collect()
}

#[test]
fn both_formats_give_the_same_puzzle() {
    let [ksolve, kpuzzle] = [KSOLVE, KPUZZLE].map(read);
    let written = ksolve.export(ExportFormat::KPuzzle, ksolve.solved()).unwrap();
    assert_eq!(written, kpuzzle.export(ExportFormat::KPuzzle, kpuzzle.solved()).unwrap());
    for puzzle in [ksolve, kpuzzle] {
        assert_eq!(puzzle.moves().orders().len(), 2);
        assert_eq!(puzzle.after("both2' left").unwrap(), puzzle.after("B' A' B'").unwrap());
    }
}

#[test]
fn every_form_of_a_position_is_read() {
    let puzzle = read(KSOLVE);
    let state = puzzle.after("A").unwrap();
    assert_eq!(puzzle.read_states(SCRAMBLES).unwrap().value, vec![state.clone(); 3]);
    assert_eq!(puzzle.read_states(PATTERN).unwrap().value, [state]);
}

#[test]
fn a_move_sequence_is_a_move_of_its_own() {
    let puzzle = read(&format!("MoveSequence C A both # a comment\n{KSOLVE}"));
    assert_eq!(puzzle.moves().orders().len(), 3);
    assert_eq!(puzzle.after("C").unwrap(), puzzle.after("A A B").unwrap());
}

#[test]
fn files_may_come_from_any_editor() {
    let exported = done(&["--ksolve", KSOLVE_PATH]).out;
    for bytes in [KSOLVE, KPUZZLE].into_iter().flat_map(as_editors_save) {
        assert_eq!(run_with(&["--ksolve", "-"], bytes).out, exported);
    }
    for (text, solutions) in [(SCRAMBLES, "A'\nA'\nA'\n"), (PATTERN, "A'\n")] {
        for bytes in as_editors_save(text) {
            assert_eq!(run_with(&["solve", KSOLVE_PATH, "--state", "-"], bytes).out, solutions);
        }
    }
}

#[test]
fn exports_read_back_as_the_same_puzzle() {
    for name in ["3x3x3", "4x4x4", "pyraminx", "helicopter", "FTO", "megaminx", "triangle"] {
        let built = puzzle(name);
        for format in [ExportFormat::Ksolve, ExportFormat::KPuzzle] {
            let text = built.export(format, &built.random_position(1, 0).unwrap()).unwrap();
            let again = read(&text);
            assert_eq!(again.sizes().patterns, built.sizes().patterns, "{name}");
            assert_eq!(again.export(format, again.solved()).unwrap(), text, "{name}");
        }
    }
}

#[test]
fn no_name_spoils_a_ksolve_file() {
    let exported = |right: &str, odd: &str| run_with(&["--ksolve", "-q", "-"], KPUZZLE.replace(right, odd));
    assert!(exported("wheels", "").out.starts_with("Name puzzle\n"));
    assert!(exported("wheels", "two\\nlines").out.starts_with("Name two_lines\n"));
    exported("PEGS", "End").assert_failed(2, &["`End` cannot be a name in a ksolve file"]);
    exported("PEGS", "#2").assert_failed(2, &["`#2` cannot be a name in a ksolve file"]);
}

#[test]
fn a_puzzle_from_a_file_has_no_facelets() {
    refused(&["solve", KSOLVE_PATH, "--facelets", "UUU"], &["built from cuts"]);
}

#[test]
fn a_slip_in_a_file_is_pointed_at() {
    for (text, right, wrong, phrases) in [
        (KSOLVE, "2 3 1 4 5", "1 1 3 4 5", ["each slot of `BEADS` once", "17 |"]),
        (KSOLVE, "2 3 1 4 5", "2 3 1 4", ["has 4 entries", "17 |"]),
        (KSOLVE, "1 2 0 0 0", "1 3 0 0 0", ["a twist is below 3", "18 |"]),
        (KSOLVE, "? ? 0 0", "? 0 0 0", ["identical pieces", "12 |"]),
        (KSOLVE, "Move A", "Moev A", ["did you mean `Move`", "15 |"]),
        (KSOLVE, "left A", "left left", ["`left`", "31 |"]),
        (KPUZZLE, "\"left\": \"A\"", "\"left\": \"both\"", ["in terms of itself", "21 |"]),
        (KPUZZLE, "\"numPieces\": 4", "\"numPieces\": -4", ["-4", "5 |"]),
        (KPUZZLE, "orientationDelta\": [2", "orientation\": [2", ["`orientationDelta`", "13 |"]),
    ] {
        run_with(&["-"], text.replacen(right, wrong, 1)).assert_failed(2, &phrases);
    }
    refused(&["absent.tws"], &["cannot read `absent.tws`"]);
}

#[test]
fn a_saved_position_is_read_again_and_no_other_file_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["position.scr", "position.json"] {
        let path = folder.path().join(name);
        let path = path.to_str().unwrap();
        done(&["apply", "4x4x4", "r U", "--save", path]);
        done(&["apply", "4x4x4", "F", "--state", path, "--save", path]);
        assert_eq!(
            json(&["apply", "4x4x4", "--state", path])["facelets"],
            json(&["apply", "4x4x4", "r U F"])["facelets"]
        );
        for other in [KSOLVE, "Slack 2\nScrambleAlg mine\nR U\nEnd\n"] {
            fs::write(path, other).unwrap();
            refused(&["apply", "4x4x4", "R", "--save", path], &["left as it is"]);
            assert_eq!(fs::read_to_string(path).unwrap(), other);
        }
    }
}
