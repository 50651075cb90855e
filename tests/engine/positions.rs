//! Positions as facelets and cycles, and what is said of impossible ones.

use crate::program::{done, json, puzzle, refused, run_with};

pub(crate) const SOLVED: &str = "UUUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";
pub(crate) const AFTER_R_U_F: &str = "UUUUUULLDFBBFRRFRRFFRFFRDDRRRUDDBDDBFFDLLDLLBLLLUBBUBB";

/// The solved cube with some facelets changed.
fn painted(changes: &[(usize, u8)]) -> String {
    let mut facelets = SOLVED.as_bytes().to_vec();
    changes.iter().for_each(|&(index, colour)| facelets[index] = colour);
    String::from_utf8(facelets).unwrap()
}

fn recoloured(facelets: &str, faces: &str, symbols: &[&str]) -> String {
    facelets.chars().map(|face| symbols[faces.find(face).unwrap()]).collect()
}

#[test]
fn any_six_symbols_and_any_spacing_will_do() {
    let cube = puzzle("3x3x3");
    let state = cube.after("R U F").unwrap();
    assert_eq!(cube.write_facelets(&state).unwrap(), AFTER_R_U_F);
    for symbols in [
        ["w", "r", "g", "y", "o", "b"],
        ["R", "U", "D", "F", "B", "L"],
        ["0", "1", "2", "3", "4", "5"],
        ["a", "A", "b", "B", "c", "C"],
        ["⬜", "🟥", "🟩", "🟨", "🟧", "🟦"],
        ["white ", "red\t", "green, ", "yellow\r\n", "orange ", "blue "],
    ] {
        let text = recoloured(AFTER_R_U_F, "URFDLB", &symbols);
        assert_eq!(cube.read_facelets(&text).unwrap(), state, "{text}");
        assert_eq!(cube.after(&text).unwrap(), state, "{text}");
    }
    let mixed = format!("{} \n{}", AFTER_R_U_F[..20].to_lowercase(), &AFTER_R_U_F[20..]);
    let listed = format!("{:?}", AFTER_R_U_F.chars().map(String::from).collect::<Vec<_>>());
    for text in [mixed, listed, format!("“{AFTER_R_U_F}”")] {
        assert_eq!(cube.after(&text).unwrap(), state, "{text}");
    }
}

#[test]
fn facelets_in_other_symbols_are_read_on_puzzles_without_fixed_centres() {
    for name in ["2x2x2", "4x4x4", "skewb", "pyraminx", "dino", "helicopter", "FTO", "pentultimate"] {
        let built = puzzle(name);
        let problem = built.problem(built.goal(&Default::default()).unwrap());
        for index in 0..5 {
            let facelets = built.write_facelets(&built.random_position(3, index).unwrap()).unwrap();
            let greek: String =
                facelets.chars().filter_map(|face| char::from_u32(face as u32 + 0x3c0)).collect();
            assert_eq!(
                problem.check(&built.read_facelets(&greek).unwrap(), &Default::default()),
                Ok(()),
                "{name}: {facelets}"
            );
        }
    }
}

#[test]
fn easy_positions_get_their_plain_solutions() {
    let solved = |args: &[&str]| done(&[&["solve"], args].concat()).out;
    assert_eq!(solved(&["3x3x3", "--facelets", SOLVED]), "\n");
    assert_eq!(solved(&["3x3x3", AFTER_R_U_F]), "F' U' R'\n");
    let one_slice = "UUULLLUUURURRURRURFFFFFFFFFDDDRRRDDDLDLLDLLDLBBBBBBBBB";
    assert_eq!(json(&["solve", "3x3x3", "--facelets", one_slice])["length"], 2);
    assert_eq!(solved(&["2x2x2", "R L'"]), "\n");
    assert_eq!(solved(&["4x4x4", "D"]), "D'\n");
}

#[test]
fn a_flipped_edge_pair_is_a_position_of_the_4x4x4() {
    let mut facelets: Vec<u8> = "URFDLB".bytes().flat_map(|face| [face; 16]).collect();
    facelets.swap(13, 33);
    facelets.swap(14, 34);
    let facelets = String::from_utf8(facelets).unwrap();
    let solution = done(&["solve", "4x4x4", "--time", "0", "--facelets", &facelets]).out;
    assert_ne!(solution.trim(), "");
    assert_eq!(json(&["apply", "4x4x4", "--facelets", &facelets, &solution])["solved"], true);
}

#[test]
fn an_impossible_cube_is_diagnosed_in_a_persons_words() {
    for (changes, status, words) in [
        (&[(8, b'F'), (9, b'U'), (20, b'R')][..], 1, "one twisted corner (URF)"),
        (&[(7, b'F'), (19, b'U')], 1, "one flipped edge (UF)"),
        (&[(19, b'R'), (10, b'F')], 1, "two swapped edges (UF and UR)"),
        (&[(9, b'U')], 2, "10 stickers of one colour"),
        (&[(19, b'D'), (28, b'F')], 2, "the edge at UF has two opposite colours"),
        (&[(9, b'F'), (20, b'R')], 2, "the corner at URF has its colours"),
        (&[(0, b'?')], 2, "`?`"),
    ] {
        run_with(&["solve", "3x3x3", "--facelets", &painted(changes)], "").assert_failed(status, &[words]);
    }
}

#[test]
fn another_face_order_is_recognised() {
    let facelets = json(&["apply", "3x3x3", "R U F", "--face-order", "ULFRBD"])["facelets"].take();
    let args = ["solve", "3x3x3", "--facelets", facelets.as_str().unwrap()];
    refused(&args, &["would be valid in the order ULFRBD"]);
    assert_eq!(done(&[&args[..], &["--face-order", "ulfrbd"]].concat()).out, "F' U' R'\n");
    refused(&["apply", "3x3x3", "--face-order", "ULFRBB"], &["each of the faces once"]);
}

#[test]
fn a_position_outside_the_group_has_no_answer() {
    for (args, words) in [
        (&["3x3x3", "--moves", "R,U", "F"][..], "cannot be reached with these moves"),
        (&["3x3x3", "--moves", "R,U", "--cycles", "URF UBR ULB"], "cannot be reached with these moves"),
        (&["megaminx", "--cycles", "U_F U_R"], "even parity"),
        (&["2x2x2", "--cycles", "URF+"], "corner twists sum to 0 mod 3"),
    ] {
        run_with(&[&["solve"], args].concat(), "").assert_failed(1, &[words]);
    }
}

#[test]
fn apply_prints_cycles_of_pieces_and_of_stickers() {
    let printed = done(&["apply", "3x3x3", "R'", "--face-order", "LFRBUD"]).out;
    assert!(
        printed.contains("(12 48 34 39)(15 51 31 42)(18 54 28 45)(19 25 27 21)(20 22 26 24)"),
        "{printed}"
    );
    assert!(printed.contains("(URF FRD DRB BRU) (UR FR DR BR)"), "{printed}");
    assert_eq!(json(&["apply", "3x3x3", "R U2 D' B D'"])["order"], "1260");
}

#[test]
fn cycles_name_pieces() {
    let cube = puzzle("3x3x3");
    let state = cube.after("R2 U' F B' R2 F' B U' R2").unwrap();
    for text in ["UF UR UB", "(uf, ur, ub)", "UF → UR → UB", "UF->UR->UB", "(FU RU BU)"] {
        assert_eq!(cube.read_cycles(text).unwrap(), state, "{text}");
    }
    refused(&["apply", "3x3x3", "--cycles", "UF URF"], &["different kinds"]);
    refused(&["apply", "3x3x3", "--cycles", "(UF UR) (UF UB)"], &["two places"]);
    refused(&["apply", "3x3x3", "--cycles", "UF UD"], &["`UD`"]);
}
