//! Work ends when it is told to, within what it was given.
#![cfg(all(feature = "cli", unix))]

mod support;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use support::{Run, command, run, run_with_input};

const LONG: &str = "R U F2 D' L B2 R' U2 F D2 L' B U' R2 F' D L2";

/// A file in which each move sends the slots of one orbit round a cycle.
fn cycles_file(slots: usize, moves: &[Vec<usize>]) -> String {
    let line =
        |sources: &[usize]| Vec::from_iter(sources.iter().map(|slot| (slot + 1).to_string())).join(" ");
    let home = Vec::from_iter(0..slots);
    let mut text = format!("Set P {slots} 1\nSolved\nP\n{}\nEnd\n", line(&home));
    for (cycle, name) in moves.iter().zip(0u8..) {
        let mut sources = home.clone();
        cycle.iter().zip(cycle.iter().cycle().skip(1)).for_each(|(&from, &to)| sources[to] = from);
        let name = [b'A' + name / 20, b'A' + name % 20].map(char::from);
        text += &format!("Move M{}{}\nP\n{}\nEnd\n", name[0], name[1], line(&sources));
    }
    text
}

#[test]
fn one_long_ring_and_a_large_loopover_are_scrambled() {
    let ring = cycles_file(201, &[(0..201).collect(), vec![0, 1]]);
    let lines = (0..20)
        .flat_map(|line| [1, 20].map(|stride| (0..20).map(|at| line * 20 / stride + at * stride).collect()));
    for file in [ring, cycles_file(400, &Vec::from_iter(lines))] {
        assert!(
            run_with_input("scramble - --seed 1 --json", &[], &file).json()[0]["length"].as_u64() > Some(100)
        );
    }
}

#[test]
fn the_farthest_positions_of_a_small_group_with_many_moves_are_written_out() {
    let file = "Set A 4 6\nSet B 2 6\nSolved\nA\n1 2 3 4\nB\n1 2\nEnd\n\
        Move R\nA\n4 3 1 2\n2 3 3 5\nEnd\nMove U\nA\n1 2 4 3\n0 0 3 0\nB\n2 1\n3 0\nEnd\n";
    let table = run_with_input("distances - --json", &[], file).json().remove(0);
    let lengths =
        table["farthest"].as_array().unwrap().iter().map(|alg| alg.as_str().unwrap().split(' ').count());
    assert_eq!(Vec::from_iter(lengths), [12; 10]);
    assert_eq!(
        run("distances 2x2x2 --moves U --max-depth 99999999999999 --json", &[]).json()[0]["complete"],
        true
    );
}

#[test]
fn work_that_does_not_fit_is_refused_with_what_it_needs() {
    let scramble = run("scramble 7x7x7 --length 200 --seed 1", &[]).out;
    run("solve 7x7x7 --memory 1", &[&scramble]).assert_refused(1, "and 1 MiB is allowed");
    run("--svg 100x100x100 --memory 16", &[]).assert_refused(1, "needs at least");
    run("--png 3x3x3 --size 8192 --memory 100", &[]).assert_refused(1, "needs at least 257 MiB");
}

/// Runs the program after a shell's `ulimit`.
fn limited(limit: &str, arguments: &str) -> Run {
    let script = format!("ulimit {limit}; exec \"$0\" {arguments}");
    Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_polytwist")]).output().unwrap().into()
}

#[test]
#[cfg(target_os = "linux")]
fn the_default_memory_is_within_the_address_space() {
    let refused = limited("-v 400000", "distances 3x3x3 --max-depth 7 --no-cache --threads 1");
    refused.assert_refused(1, "MiB is allowed");
}

#[test]
fn a_table_past_the_limit_on_file_sizes_is_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let arguments =
        format!("cube -p --optimal --memory 60 --cache-dir '{}' < /dev/null", folder.path().display());
    limited("-f 100", &arguments).assert_refused(0, "could not be kept");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn sigterm_gives_the_best_answer_and_a_last_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("saved");
    let start = || {
        let mut command = command("solve 3x3x3 -n 999 --memory 50 --checkpoint", &[saved.to_str().unwrap()]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let mut child = start();
    // The answer to a first line shows that the program is ready for signals.
    std::io::Write::write_all(child.stdin.as_mut().unwrap(), format!("Q\n{LONG}\n").as_bytes()).unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    while std::fs::read_to_string(&saved).unwrap().contains("\"body\":{}") {
        std::thread::yield_now();
    }
    assert!(Command::new("kill").arg(child.id().to_string()).status().unwrap().success());
    let ended = Run::from(child.wait_with_output().unwrap());
    assert!(ended.status == 2 && ended.out.lines().count() == 1, "{ended:?}");
}

#[test]
fn a_list_that_ends_early_says_why() {
    run("solve 3x3x3 --moves R2,U2 -n 10000", &["R2 U2"]).assert_refused(1, "more than 2000 moves");
    run("solve 3x3x3 --moves U -n 5", &["U"]).assert_refused(0, "no more solutions");
}

#[test]
fn a_list_that_had_no_time_is_not_called_complete() {
    for many in ["--all", "-n 2", "--extra 2"] {
        assert_eq!(run(&format!("solve 2x2x2 {many} --time 0"), &["R U F2 R' U2 F R2 U' F"]).status, 1);
    }
}
