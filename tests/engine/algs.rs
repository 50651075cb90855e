//! Algs as people type and paste them, and their rewriting.

use polytwist::puzzle::Dialect;
use polytwist::{Puzzle, PuzzleOptions};

use crate::program::{done, json, puzzle, refused};

/// Checks that each pair of algs has the same effect on every sticker.
#[track_caller]
fn assert_same_on(puzzle: &Puzzle, pairs: &[(&str, &str)]) {
    let effect = |text: &str| {
        puzzle.definition().effect(&puzzle.alg(text).unwrap_or_else(|error| panic!("`{text}`: {error}")))
    };
    for (typed, plain) in pairs {
        assert!(effect(typed) == effect(plain), "`{typed}` is not `{plain}`");
        assert_eq!(effect(plain).is_identity(), plain.is_empty(), "`{plain}`");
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
fn a_solvers_note_of_the_length_is_ignored_unless_it_is_a_move() {
    for note in ["(21f)", "(17f*)", "(24q)", "(2 moves)", "(20h, 26q)"] {
        assert_same("3x3x3", &[(&format!("R U {note}"), "R U")]);
    }
    assert_same("5x5x5", &[("R (3f)", "R F 2F 3F")]);
    assert_same("triangle", &[("1 (2)", "1 2")]);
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
