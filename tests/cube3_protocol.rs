//! `polytwist cube`, as a user of the Twentyseven solver runs it.
#![cfg(feature = "cli")]

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

const CHECKERBOARD: &str = "qwqwqwqwq erererere tytytytyt rerererer ytytytyty wqwqwqwqw";
const DOTS: &str = "BBBBUBBBB UUUULUUUU RRRRFRRRR DDDDRDDDD LLLLBLLLL FFFFDFFFF";

fn command(folder: &Path, options: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_polytwist"));
    command.arg("cube").arg("-d").arg(folder).args(options);
    command
}

/// The lines of a run that exits with 0.
fn replies_in(folder: &Path, options: &[&str], input: &str) -> Vec<String> {
    let run = assert_cmd::Command::from_std(command(folder, options)).write_stdin(input).assert().success();
    String::from_utf8_lossy(&run.get_output().stdout).lines().map(String::from).collect()
}

fn replies(options: &[&str], input: &str) -> Vec<String> {
    replies_in(tempfile::tempdir().unwrap().path(), options, input)
}

fn sorted_moves(solution: &str) -> Vec<&str> {
    let mut moves: Vec<&str> = solution.split(' ').collect();
    moves.sort_unstable();
    moves
}

#[test]
fn each_line_gets_its_reply_until_quit() {
    let impossible = CHECKERBOARD.replacen("erererere", "erqrerere", 1);
    let dotted = CHECKERBOARD.replace('q', ".");
    let lines = [
        CHECKERBOARD,
        &impossible,
        ".udddlrrrbfffuddd",
        ". U D3 l R' Bf'UD'",
        ".RQ",
        "UUU",
        "",
        &dotted,
        "quit",
        "random",
    ];
    let replies = replies(&[], &lines.join("\r\n"));
    assert_eq!(sorted_moves(&replies[0]), ["B2", "D2", "F2", "L2", "R2", "U2"]);
    let expected = [
        r#"Facelets [6,18,11] ("qtq") do not match any regular cubie."#,
        DOTS,
        DOTS,
        "Expected a face turn of U, L, F, R, B or D, but found 'Q'.",
        "Expected 54 facelets, but found 3.",
        "",
        &replies[0],
    ];
    assert_eq!(replies[1..], expected);
}

#[test]
fn a_script_can_converse_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut child =
        command(folder.path(), &["--strict"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut ask = |line: &str| {
        writeln!(input, "{line}").unwrap();
        output.next().unwrap().unwrap()
    };
    let cubes = [ask("random"), ask("random")];
    assert_ne!(cubes[0], cubes[1]);
    for cube in cubes {
        let solution = ask(&cube);
        assert!(solution.split(' ').count() <= 20);
        let undone: String = solution.split(' ').rev().map(|turn| turn.repeat(3)).collect();
        assert_eq!(ask(&format!(".{undone}")), cube);
    }
    // With its input still open.
    writeln!(input, "quit").unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_seed_gives_the_same_cubes_on_any_number_of_threads() {
    let run = |threads| replies(&["--seed", "1", "--threads", threads], &"random\n".repeat(20));
    assert_eq!(run("1"), run("3"));
}

#[test]
fn tables_are_built_ahead_beside_other_files_and_used_later() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("notes"), "mine").unwrap();
    assert!(replies_in(folder.path(), &["-p", "--optimal", "--memory", "64"], "").is_empty());
    let cube = &replies(&[], ".R U R' F' R U R' U' R' F R2 U' R' U'")[0];
    let solution = &replies_in(folder.path(), &["--strict", "--optimal"], cube)[0];
    assert_eq!(solution.split(' ').count(), 10);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_eq!(std::fs::read_to_string(folder.path().join("notes")).unwrap(), "mine");
}
