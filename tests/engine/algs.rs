//! Algs as people type and paste them, and their rewriting.

use std::collections::HashSet;

use polytwist::puzzle::Dialect;
use polytwist::{Puzzle, PuzzleOptions};

use crate::program::{done, json, puzzle, refused, with_moves};

/// Checks that each pair of algs has the same effect on every sticker.
#[track_caller]
fn assert_same_on(puzzle: &Puzzle, pairs: &[(&str, &str)]) {
    let effect = |text: &str| {
        puzzle.effect(&puzzle.alg(text).unwrap_or_else(|error| panic!("`{text}`: {error}"))).unwrap()
    };
    for (typed, plain) in pairs {
        assert!(effect(typed) == effect(plain), "`{typed}` is not `{plain}`");
        assert_eq!(effect(plain) == effect(""), plain.is_empty(), "`{plain}`");
    }
}

#[track_caller]
fn assert_same(name: &str, pairs: &[(&str, &str)]) {
    assert_same_on(&puzzle(name), pairs);
}

#[test]
fn look_alike_primes_are_primes() {
    for prime in ["’", "‘", "′", "ʼ", "´", "`", "＇"] {
        assert_same("3x3x3", &[(&format!("R{prime} U2{prime} (F D){prime}"), "R3 U2 D3 F3")]);
    }
}

#[test]
fn blanks_comments_and_pauses_separate_moves() {
    for gap in ["\t", "\r\n", "\u{a0}", "\u{200b}", "\u{3000}", " // F\n", "// F\r", "/* F\nD */", " . ", "."]
    {
        assert_same("4x4x4", &[(&format!("\u{feff}R{gap}2U{gap}"), "R 2U")]);
    }
}

#[test]
fn a_prime_and_a_count_come_in_either_order() {
    let undone = "R' F' U' R' F' U' R' F' U'";
    assert_same(
        "3x3x3",
        &[("(U F R)'3", undone), ("(U F R)3'", undone), ("R1 U3", "R U'"), ("R0", ""), ("R4001", "R")],
    );
    assert_same("3x3x3", &[("(R U)x3", "R U R U R U"), ("(R U)×2", "R U R U"), ("(R U)0", "")]);
    assert_same("megaminx", &[("F'2", "F F F"), ("F2'", "F F F")]);
}

#[test]
fn commutators_conjugates_and_inverse_sides() {
    assert_same(
        "3x3x3",
        &[
            ("[R,U][R,U]", "R U R' U' R U R' U'"),
            ("[R: [U, F]]", "R U F U' F' R'"),
            ("[R, U]'", "U R U' R'"),
            ("(R, U)", "R U R'"),
            ("^(R U) F", "F U' R'"),
            ("^(R) F ^(U) D", "F D U' R'"),
        ],
    );
}

#[test]
fn moves_run_together_are_split_where_one_reading_is_plain() {
    assert_same("3x3x3", &[("R2F2R'B'", "R2 F2 R' B'"), ("RUR'U'", "R U R' U'"), ("xRwM'", "x Rw M'")]);
    assert_same("megaminx", &[("R++D--U'", "R++ D-- U'")]);
    refused(&["apply", "6x6x6", "y3Rw"], &["`y 3Rw`", "`y3 Rw`"]);
    refused(&["apply", "4x4x4", "R2F"], &["`R 2F`", "`R2 F`"]);
    refused(&["apply", "4x4x4", "(R U)2F"], &["`)2 F`", "`) 2F`"]);
}

#[test]
fn a_bad_move_is_pointed_at_with_the_nearest_good_one() {
    refused(&["apply", "3x3x3", "R U 2'"], &["|     ^^\n", "`U2'`"]);
    refused(&["apply", "3x3x3", "R Fw 3"], &["|      ^\n", "`Fw3`"]);
    refused(&["apply", "3x3x3", "R Q"], &["|   ^\n", "no move `Q`", "did you mean"]);
    refused(&["apply", "3x3x3", "5R"], &["| ^^\n", "`3R`"]);
    refused(&["apply", "3x3x3", "U RW'"], &["did you mean `Rw'`"]);
    refused(&["apply", "3x3x3", "R2'2"], &["no move `R2'2`"]);
    refused(&["apply", "3x3x3", "R1234567890123456789"], &["too large"]);
    refused(&["apply", "3x3x3", "[R, U"], &["`[` is never closed"]);
    refused(&["apply", "3x3x3", "R /* U"], &["`/*` is never closed"]);
}

#[test]
fn a_solvers_note_of_the_length_is_ignored_unless_it_is_a_move_and_no_count() {
    for note in ["(21f)", "(17f*)", "(24q)", "(2 moves)", "(20h, 26q)"] {
        assert_same("3x3x3", &[(&format!("R U {note}"), "R U")]);
    }
    assert_same("5x5x5", &[("R (3f)", "R F 2F 3F")]);
    assert_same("triangle", &[("1 (2)", "1 2"), ("1 3 (2)", "1 3 2")]);
    assert_eq!(done(&["solve", "3x3x3", "D1 L2 (2f)"]).out, "L2 D'\n");
    assert_same("5x5x5", &[("R U D (3f)", "R U D"), ("R (1f)\nU D (2f) // done", "R U D")]);
    assert_same("megaminx", &[("R U (2f)", "R U"), ("R U (2f) R", "R U Fw R")]);
    assert!(notes("3x3x3", "D1 L2 (2f)").contains("`(2f)` is read as a count"));
}

#[test]
fn sign_needs_no_flag() {
    assert_same(
        "3x3x3",
        &[
            ("Rw", "R 2R"),
            ("r", "R M'"),
            ("2-3r", "2R L'"),
            ("M E S", "2L 2D 2F"),
            ("m e s", "2L 2D 2F"),
            ("x y z", "r L' u D' f B'"),
            ("Rv", "x"),
            ("3u", "y"),
            ("α U β F γ R δ U ε R ω", "M' U M F S' R S U E R E'"),
        ],
    );
    assert_same("4x4x4", &[("M", "2L 2R'"), ("3Rw", "R 2R 3R")]);
    for name in ["megaminx", "gigaminx", "FTO"] {
        assert_same(name, &[("Uw Rw", "U 2U R 2R")]);
    }
    for (name, rotation, by_grip) in [
        ("gigaminx", "y", "Uv"),
        ("pentultimate", "y", "U D'"),
        ("dino", "x", "Rv"),
        ("helicopter", "x", "Rv"),
        ("megaminx", "x2", "DR_Rv"),
        ("FTO", "T", "U_L_F_Rv"),
        ("skewb", "x F x'", "D"),
    ] {
        assert_same(name, &[(rotation, by_grip)]);
    }
}

#[test]
fn a_grip_is_named_by_its_faces_in_any_order() {
    assert_same("skewb", &[("URF", "F"), ("UFR", "F"), ("U_F_R", "F")]);
    assert_same("pyraminx", &[("FRL", "U"), ("LRF", "U")]);
    assert_same("megaminx", &[("UFRv", "U_F_Rv"), ("UFRv U UFRv'", "F")]);
    assert_same("megaminx + chopasaurus", &[("UFR", "U_F_R"), ("RUF", "U_F_R")]);
    assert_same("helicopter", &[("FU", "UF"), ("1FU", "UF"), ("3DB'", "UF"), ("3DB", "UF"), ("2FU", "2DB")]);
}

#[test]
fn competition_scrambles_keep_their_meaning() {
    assert_same("megaminx", &[("R++ D-- U'", "2-3L2' 2-3U2 U'"), ("R– D— R−−", "R-- D-- R--")]);
    for name in ["pyraminx", "t v 0.333333333333 v 1.666666666667", "t v 5/3 v 1/3", "t f -0.333 f -1.667"] {
        let moved = |alg: &str| json(&["apply", name, alg])["cycles"].as_array().unwrap().len();
        // A tip twists alone. The layer under it adds a corner and a cycle of edges.
        assert_eq!([moved("r"), moved("b'"), moved("U")], [1, 1, 3], "{name}");
    }
}

#[test]
fn the_old_notation_has_lower_case_for_the_inner_slice() {
    let options = PuzzleOptions { dialect: Dialect::Old, ..PuzzleOptions::default() };
    let old = |name: &str| Puzzle::with_options(name, &options).unwrap();
    assert_same_on(&old("4x4x4"), &[("r l2", "2R 2L2"), ("Rr'", "R' 2R'"), ("(Uu)2", "Uw2")]);
    assert_same_on(&old("3x3x3"), &[("r", "Rw")]);
}

#[test]
fn algs_are_rewritten() {
    for (name, alg, flag, rewritten) in [
        ("FTO", "R R", "--simplify", "R'"),
        ("4x4x4", "U 2R2 2R2", "--simplify", "U"),
        ("3x3x3", "R L R'", "--simplify", "L"),
        ("3x3x3", "F [R, L] F", "--simplify", "F2"),
        ("3x3x3", "[R, U]2'", "--expand", "U R U' R' U R U' R'"),
        ("3x3x3", "F [R: U2] M", "--invert", "M' [R: U2'] F'"),
        ("3x3x3", "R U2 Rw' M x y", "--mirror", "L' U2 Lw M x y'"),
        ("megaminx", "R BL2", "--mirror", "L' BR2'"),
    ] {
        assert_eq!(json(&["alg", name, alg, flag])["alg"], rewritten);
    }
}

#[test]
fn rewritten_algs_read_back_in_the_old_notation() {
    for alg in ["Rr U r", "Lw l"] {
        let effect = |alg: &str| json(&["apply", "4x4x4", "--notation", "old", alg])["permutation"].take();
        let mirrored = |alg: &str| done(&["alg", "4x4x4", "--notation", "old", "--mirror", alg]).out;
        assert_eq!(effect(&mirrored(&mirrored(alg))), effect(alg), "{alg}");
    }
    assert_eq!(json(&["4x4x4", "--notation", "old", "--outerblockmoves"])["moves"][1], "Fw");
}

#[test]
fn lengths_follow_the_usual_metrics() {
    let metrics = &json(&["alg", "3x3x3", "x (R2 M)2 U'"])["metrics"];
    assert_eq!(*metrics, serde_json::json!({ "htm": 7, "qtm": 9, "stm": 5, "qstm": 7, "etm": 6 }));
}

#[test]
fn huge_repeats_are_taken_as_powers() {
    // `R U` has order 105.
    assert_same("3x3x3", &[("(R U)1000000000", "(R U)55"), ("((((R U)9999)9999)9999)9999", "(R U)81")]);
}

fn notes(name: &str, alg: &str) -> String {
    done(&["alg", name, alg]).err
}

#[track_caller]
fn assert_read_as(name: &str, pairs: &[(&str, &str)]) {
    let built = puzzle(name);
    for (typed, printed) in pairs {
        assert_eq!(built.alg(typed).unwrap().to_string(), *printed, "{name}: {typed}");
    }
}

#[test]
fn a_word_that_is_split_gets_a_note() {
    assert_eq!(notes("3x3x3", "Rs"), "note: read `Rs` as `R s`\n");
    assert_eq!(notes("megaminx", "R UF' D RU"), "note: read `UF'` as `U F'` and `RU` as `R U`\n");
    assert_eq!(notes("3x3x3", "RUR'U'"), "");
    assert_eq!(done(&["alg", "3x3x3", "Rs", "-q"]).err, "");
}

#[test]
fn a_move_in_the_wrong_case_is_refused() {
    refused(&["solve", "megaminx", "bR"], &["no move `bR`", "did you mean `BR`"]);
    refused(&["solve", "megaminx", "U Fl2'"], &["did you mean `FL2'`"]);
    refused(&["solve", "FTO", "Bl"], &["did you mean `BL`"]);
    refused(&["solve", "skewb", "uL"], &["did you mean `UL`"]);
}

#[test]
fn a_repeat_may_follow_a_space() {
    assert_read_as(
        "3x3x3",
        &[
            ("(R U) x3", "(R U)3"),
            ("[R, U]' x4 F", "[R, U]4' F"),
            ("(R U) ×2", "(R U)2"),
            ("(R U) x2", "(R U) x2"),
            ("(R U) x", "(R U) x"),
            ("R U x3", "R U x3"),
            ("(R U)\nx3", "(R U) . x3"),
        ],
    );
    assert_read_as("pyraminx", &[("(R U) x2", "(R U)2")]);
    for name in ["3x3x3", "megaminx"] {
        assert!(notes(name, "(R U) x2").contains("read as a rotation"));
    }
}

#[test]
fn lower_case_in_square_brackets_is_a_rotation() {
    assert_read_as("3x3x3", &[("[r]", "x"), ("[l] [u2] [b']", "x' y2 z"), ("(r)", "(r)"), ("[R]", "(R)")]);
    assert_read_as("skewb", &[("[r] [u']", "x y'")]);
    assert_same("megaminx", &[("[u]", "y"), ("[br']", "BRv'")]);
    assert_same("pyraminx", &[("[u]", "y")]);
}

#[test]
fn lower_case_that_would_turn_the_whole_puzzle_is_not_taken_silently() {
    refused(&["alg", "skewb", "r"], &["rotation `Rv`", "corner `R`"]);
    refused(&["alg", "Jing pyraminx", "U b'"], &["rotation `Bv'`", "corner `B'`"]);
    assert!(notes("2x2x2", "r").contains("the rotation `x`"));
    assert_same("skewb", &[("Rw", "Rv")]);
}

#[test]
fn a_capital_with_its_lower_case_is_two_slices() {
    assert_read_as("4x4x4", &[("Rr", "Rw"), ("Uu2 (Ll)'", "Uw2 (Lw)'")]);
    assert_read_as("7x7x7", &[("Ff'", "Fw'"), ("RR uu", "R R u u")]);
    assert!(notes("4x4x4", "r2 U2 r2 Uu2 r2 u2").contains("in the old notation, `r` is `2R`"));
}

#[test]
fn the_spellings_of_other_sheets_are_read() {
    assert_read_as(
        "3x3x3",
        &[
            ("Fi R- Rwi U2i R–", "F' R' Rw' U2' R'"),
            ("RiUi", "R' U'"),
            ("F, D2", "F D2"),
            ("F,D2,R,", "F D2 R"),
            ("[F/R]", "F R F2 R' F"),
            ("[S: U'/M D]", "[S: U' M D U2' D' M' U']"),
            ("D: [R, U]", "[D: [R, U]]"),
            ("[D: R, U]", "[D: [R, U]]"),
            ("F\nD: [R, U] // corners\nB", "F [D: [R, U]] B"),
        ],
    );
    assert_read_as("megaminx", &[("BRi U-", "BR' U'")]);
    assert!(notes("3x3x3", "R U R', D").contains("a commutator is written"));
    refused(&["alg", "megaminx", "D-"], &["no move `D-`"]);
    refused(&["alg", "3x3x3", "D: R, U"], &["`,` stands once inside brackets"]);
    refused(&["alg", "3x3x3", "[F U/R]"], &["`/` stands in square brackets"]);
    refused(&["alg", "3x3x3", &format!("[{}U]", "R:".repeat(5000))], &["nested"]);
}

#[test]
fn the_mirror_needs_no_pieces() {
    assert_eq!(json(&["alg", "6x6x6", "R", "--mirror", "--omit", "CENTERS3"])["alg"], "L'");
    assert_eq!(json(&["alg", "7x7x7", "2R u", "--mirror", "--omit", "CENTERS3"])["alg"], "2L' u'");
}

#[test]
fn an_alg_between_commas_is_one_move() {
    let sune = "R U R' U R U2 R'";
    let list = format!("{sune},U");
    assert_eq!(with_moves("3x3x3", &list).moves().orders().len(), 2);
    let cube = puzzle("3x3x3");
    let effects = [sune, "U"].map(|alg| cube.effect(&cube.alg(alg).unwrap()).unwrap());
    let (mut reached, mut pending) = (HashSet::new(), vec![cube.solved().clone()]);
    while let Some(state) = pending.pop() {
        if reached.insert(state.clone()) {
            pending.extend(effects.iter().map(|effect| state.then(effect).unwrap()));
        }
    }
    assert_eq!(json(&["--ss", "3x3x3", "--moves", &list])["group_order"], reached.len().to_string());
    let solved = json(&["solve", "3x3x3", "--optimal", "--moves", &list, &format!("{sune} U")]);
    assert_eq!((&solved["solution"], &solved["length"]), (&format!("U' ({sune})'").into(), &2.into()));
    for (list, names) in [("U R", "U R"), ("[R, U] F", "F [R,U]"), ("(R)2, U ,", "U R2"), ("R U,", "(R.U)")] {
        let built = with_moves("3x3x3", list);
        assert_eq!(built.moves().orders().map(|(name, _)| name).collect::<Vec<_>>().join(" "), names);
    }
    assert_eq!(done(&["solve", "3x3x3", "--free", "U D',", "U D'"]).out, "((U D')')\n");
    refused(&["3x3x3", "--moves", "U,R Q"], &["no move `Q`", "|     ^\n"]);
    refused(&["3x3x3", "--moves", "U,(R U)99999"], &["at most 10000"]);
}

#[test]
fn alg_and_solve_count_alike() {
    for (name, moves, metric, scramble, length) in [
        ("3x3x3", "R2,U2", "quarter", "R2 U2", 2),
        ("3x3x3", "R,U2", "quarter", "R2 U2", 3),
        ("megaminx", "R2,U", "quarter", "R", 2),
        ("3x3x3", "R U R' U R U2 R',U", "half", "(R U R' U R U2 R')2 U", 2),
        ("3x3x3", "R U R' U R U2 R',U", "quarter", "(R U R' U R U2 R')2 U", 3),
    ] {
        let options = ["--moves", moves, "--metric", metric];
        let solved = json(&[&["solve", name, "--optimal", scramble], &options[..]].concat());
        let measured = json(&[&["alg", name, solved["solution"].as_str().unwrap()], &options[..]].concat());
        assert_eq!([&solved["length"], &measured["length"]], [length; 2], "{name}: {moves}");
    }
    let printed = done(&["alg", "3x3x3", "R2", "--moves", "R2,U2", "--metric", "quarter"]).out;
    assert_eq!(printed, "R2\n// 1 HTM, 2 QTM, 1 STM, 2 QSTM, 1 ETM; 1 in the selected moves\n");
}
