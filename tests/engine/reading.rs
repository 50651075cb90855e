//! Telling algs, facelets, nets, lists of pieces, links and files apart.

use polytwist::puzzle::ReadOptions;

use crate::positions::{AFTER_R_U_F, SOLVED};
use crate::program::{done, json, puzzle, refused, run_with};

const REID: &str = "UF UR UB UL DF DR DB DL FR FL BR BL UFR URB UBL ULF DRF DFL DLB DBR";
const REID_AFTER_R: &str = "UF FR UB UL DF BR DB DL DR FL UR BL FDR FRU UBL ULF BRD DFL DLB BUR";
const NET_FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/samples/net.txt");

fn solution(args: &[&str]) -> String {
    done(&[&["solve"], args].concat()).out.trim_end().into()
}

fn facelets(name: &str, alg: &str) -> String {
    let built = puzzle(name);
    built.write_facelets(&built.after(alg).unwrap()).unwrap()
}

#[test]
fn facelets_are_facelets_wherever_they_are_given() {
    assert_eq!(solution(&["3x3x3", "R", "--goal", SOLVED]), "R'");
    assert_eq!(solution(&["megaminx", "R", "--goal", &facelets("megaminx", "R U")]), "U");
    assert_eq!(json(&["apply", "3x3x3", AFTER_R_U_F])["facelets"], AFTER_R_U_F);
    assert_eq!(done(&["3x3x3", "--alg", AFTER_R_U_F]).out, done(&["3x3x3", "--alg", "R U F"]).out);
    let game = run_with(&["play", "3x3x3"], format!("{AFTER_R_U_F}\nF' U' R'\n"));
    assert!(game.out.contains("Solved in 3 moves"), "{}", game.out);
    for args in [&["alg", "3x3x3"][..], &["3x3x3", "--case"], &["solve", "3x3x3", "--cycles", "UF UR UB"]] {
        refused(&[args, &[SOLVED]].concat(), &["here moves are needed"]);
    }
    refused(&["solve", "3x3x3", &SOLVED[9..]], &["54 facelets, but 45"]);
    refused(&["solve", "2x2x2", SOLVED], &["24 facelets, but 54"]);
}

#[test]
fn an_alg_with_as_many_symbols_as_facelets_is_an_alg() {
    let alg = "R U' F2 D R U' F2 D R U' F2 D R U' F2 D";
    let found = solution(&["2x2x2", alg]);
    assert_eq!(json(&["apply", "2x2x2", &format!("{alg} {found}")])["solved"], true);
    let scrambles = done(&["scramble", "helicopter", "--length", "25", "--seed", "1", "-n", "3"]).out;
    let solved = run_with(&["solve", "helicopter", "--time", "0"], scrambles.clone());
    assert_eq!((solved.status, solved.out.lines().count()), (0, 3), "{}", solved.out);
    for (scramble, found) in scrambles.lines().zip(solved.out.lines()) {
        assert_eq!(json(&["apply", "helicopter", scramble, found])["solved"], true);
    }
    refused(&["solve", "2x2x2", "R U F D L B R U F D L B R U F D L B R U F D L Q"], &["no move `Q`"]);
}

#[test]
fn two_real_readings_are_both_shown() {
    let cube = puzzle("2x2x2");
    let written = |index| cube.write_facelets(&cube.random_position(1, index).unwrap()).unwrap();
    let has_no_double = |text: &String| text.as_bytes().windows(2).all(|pair| pair[0] != pair[1]);
    let stickers = (0..).map(written).find(has_no_double).unwrap();
    let spaced = stickers.chars().map(String::from).collect::<Vec<_>>().join(" ");
    refused(&["apply", "2x2x2", &spaced], &[&format!("alg `({spaced})`"), &format!("facelets `{stickers}`")]);
    assert_eq!(json(&["apply", "2x2x2", "--facelets", &spaced])["facelets"], stickers);
    assert_eq!(json(&["alg", "2x2x2", &format!("({spaced})")])["length"], 24);
    let solved: String = SOLVED.chars().flat_map(|face| [face, ' ']).collect();
    assert_eq!(solution(&["3x3x3", &solved]), "");
}

#[test]
fn reids_list_is_a_position() {
    assert_eq!(solution(&["3x3x3", REID]), "");
    assert_eq!(solution(&["3x3x3", REID_AFTER_R]), "R'");
    assert_eq!(solution(&["3x3x3", &format!("{REID_AFTER_R} U L F R B D")]), "R'");
    assert_eq!(solution(&["3x3x3", "--goal", REID_AFTER_R, "U"]), "U' R");
    assert_eq!(puzzle("2x2x2").after(&REID_AFTER_R[36..]).unwrap(), puzzle("2x2x2").after("R").unwrap());
    run_with(&["solve", "3x3x3", &REID.replacen("UF", "FU", 1)], "").assert_failed(1, &["flipped edge"]);
    refused(&["solve", "3x3x3", &REID[3..]], &["20 names, but 19"]);
    refused(&["solve", "3x3x3", &REID.replace("UFR", "URF")], &["mirror order"]);
    refused(&["solve", "3x3x3", &REID.replace("DB ", "RU ")], &["at UR and DB are the same piece"]);
    refused(&["solve", "4x4x4", REID], &["does not name all the pieces"]);
}

/// A cube's facelets as a cross, with `bar` between faces and `rule` under each band.
fn net(facelets: &str, size: usize, bar: &str, rule: &str) -> String {
    let mut text = String::new();
    for band in [&[0][..], &[4, 2, 1, 5], &[3]] {
        for row in 0..size {
            text += &" ".repeat(if band.len() == 1 { size } else { 0 });
            for face in band {
                text += &format!("{bar}{}", &facelets[(face * size + row) * size..][..size]);
            }
            text += "\n";
        }
        text += rule;
    }
    text
}

#[test]
fn a_net_is_read_as_it_lies() {
    let solved = std::fs::read_to_string(NET_FILE).unwrap();
    for args in [&["--facelets", &solved][..], &[&solved], &["--facelets", NET_FILE], &[NET_FILE]] {
        assert_eq!(solution(&[&["3x3x3"], args].concat()), "");
    }
    for (size, alg) in [(2, "R U F"), (3, "R U F B2 L"), (5, "R 2U F 2L'")] {
        let name = format!("{size}x{size}x{size}");
        let (cube, stickers) = (puzzle(&name), facelets(&name, alg));
        for text in [net(&stickers, size, "", ""), net(&stickers, size, " | ", "+---+---+\n")] {
            assert_eq!(cube.after(&text).unwrap(), cube.after(alg).unwrap(), "{text}");
        }
    }
    let batch = run_with(&["solve", "3x3x3"], solved);
    assert!(batch.status == 2 && batch.out.contains("one row of a net"), "{}", batch.out);
}

/// Facelets typed as `--labels` shows the stickers: each face in rows of numbers, counted from 1.
fn by_eye(facelets: &str, faces: &[&[&[usize]]], gap: &str) -> String {
    let mut text = String::new();
    for (stickers, rows) in facelets.as_bytes().chunks(facelets.len() / faces.len()).zip(faces) {
        for row in *rows {
            text.extend(row.iter().map(|number| char::from(stickers[number - 1])));
            text += gap;
        }
    }
    text
}

#[test]
fn faces_on_several_lines_are_read_by_their_rows() {
    let (up, down): (&[&[usize]], &[&[usize]]) =
        (&[&[1], &[3, 2, 4], &[7, 5, 8, 6, 9]], &[&[1, 4, 2, 5, 3], &[6, 8, 7], &[9]]);
    let pyraminx = vec![up, down, down, down];
    let (up, down): (&[&[usize]], &[&[usize]]) =
        (&[&[1], &[4, 2, 3, 5], &[7, 6, 8], &[9, 10, 11]], &[&[1, 2, 3], &[4, 6, 5], &[7, 9, 10, 8], &[11]]);
    let megaminx = vec![up, down, up, down, down, up, up, up, down, up, down, down];
    for (name, faces) in [("pyraminx", pyraminx), ("megaminx", megaminx)] {
        let built = puzzle(name);
        let state = built.random_position(5, 0).unwrap();
        let stickers = built.write_facelets(&state).unwrap();
        assert_eq!(built.after(&by_eye(&stickers, &faces, "\n")).unwrap(), state, "{name}");
        refused(&["solve", name, "--facelets", &by_eye(&stickers, &faces, " ")], &["rows that the eye sees"]);
        for width in [3, stickers.len() / faces.len(), 20] {
            let lines: Vec<_> = stickers.as_bytes().chunks(width).map(String::from_utf8_lossy).collect();
            assert_eq!(built.after(&lines.join("\n")).unwrap(), state, "{name} in lines of {width}");
        }
    }
}

#[test]
fn a_link_gives_its_setup_and_its_alg() {
    for (name, link, alg) in [
        ("3x3x3", "https://alpha.twizzle.net/edit/?setup-alg=R+U%27&alg=F2+%2F%2F+a%0AD", "R U' F2 D"),
        ("3x3x3", "https://alg.cubing.net/?setup=R_U-&alg=%5BF,_D-%5D&title=x", "R U' [F, D']"),
        ("3x3x3", "alg.cubing.net/?alg=R_U F", "R U F"),
        ("3x3x3", "https://alpha.twizzle.net/edit/?alg=R&setup-alg=U&setup-anchor=end", "U"),
        ("4x4x4", "https://alg.cubing.net/?puzzle=4x4x4&alg=2%26%2345%3B3r-", "2-3r'"),
        ("d f 0.7", "https://alpha.twizzle.net/explore/?puzzle=megaminx&alg=R%2B%2B+BL", "R++ BL"),
        ("3x3x3", &format!("http://127.0.0.1:8327/#puzzle=3x3x3&stickers={AFTER_R_U_F}&alg=D"), "R U F D"),
    ] {
        assert_eq!(json(&["apply", name, link])["facelets"], facelets(name, alg), "{link}");
    }
    refused(&["solve", "3x3x3", "https://alg.cubing.net/?puzzle=4x4x4&alg=R"], &["another puzzle: `4x4x4`"]);
    refused(&["solve", "3x3x3", "https://alpha.twizzle.net/edit/"], &["holds no alg"]);
    refused(&["solve", "3x3x3", "https://alg.cubing.net/?alg=R_Q"], &["no move `Q`", "R Q"]);
}

#[test]
fn the_library_names_files_and_the_command_line_opens_them() {
    let cube = puzzle("3x3x3");
    let is_file = |text: &str, file_exists: bool| {
        let read = cube.read(text, &ReadOptions { file_exists, ..ReadOptions::default() });
        read.is_ok_and(|read| read.is_none())
    };
    assert!(is_file("R.def", false) && is_file("my cube.json", false) && is_file("cube", true));
    assert!(!is_file("R", true) && !is_file("cube", false) && !is_file("R // from cube.json", false));
    let folder = tempfile::tempdir().unwrap();
    for name in ["saved.json", "saved"] {
        let path = folder.path().join(name);
        let path = path.to_str().unwrap();
        done(&["apply", "3x3x3", "R", "--save", path]);
        assert_eq!([solution(&["3x3x3", path]), solution(&["3x3x3", "", "--goal", path])], ["R'", "R"]);
    }
    refused(&["solve", "3x3x3", "missing.scr"], &["cannot read `missing.scr`"]);
    assert!(run_with(&["solve", "3x3x3"], NET_FILE).out.contains("name of a file"));
}

#[test]
fn in_a_fixed_frame_facelets_are_not_recoloured_by_the_centres() {
    let stickers = facelets("3x3x3", "M U");
    let initials: String =
        stickers.chars().map(|face| b"wrgyob"["URFDLB".find(face).unwrap()] as char).collect();
    for text in [&stickers, &initials] {
        let found = solution(&["3x3x3", "--allmoves", "--fixed-frame", "--facelets", text]);
        assert_eq!(facelets("3x3x3", &found), facelets("3x3x3", "U' M'"));
        assert_eq!(found.split(' ').count(), 2);
    }
    for (name, alg) in [("5x5x5", "3R U"), ("megaminx", "2F U")] {
        let (built, fixed) = (puzzle(name), ReadOptions { fixed_frame: true, ..ReadOptions::default() });
        assert_eq!(
            built.read_position(&facelets(name, alg), &fixed).unwrap().value,
            built.after(alg).unwrap()
        );
    }
}

#[test]
fn printed_cycles_are_not_split_into_moves() {
    for (name, alg) in [("3x3x3", "R"), ("3x3x3", "R U F2 D"), ("megaminx", "R U")] {
        let cycles: Vec<String> =
            serde_json::from_value(json(&["apply", name, alg])["cycles"].take()).unwrap();
        assert_eq!(json(&["apply", name, &cycles.join(" ")])["facelets"], facelets(name, alg));
    }
    assert_eq!(facelets("3x3x3", "(RU)"), facelets("3x3x3", "R U"));
    assert_eq!(facelets("helicopter", "(UF UR)"), facelets("helicopter", "UF UR"));
}
