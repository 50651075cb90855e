//! Learned phases: the guides that ship, and `prepare`.
//!
//! Lengths are judged on scrambles, whose search counts its work and so is the same on any machine.

mod support;

use std::fs;

use serde_json::Value;
use support::run;

const KILOMINX: &str = "megaminx --noedges --nocenters";

fn length(report: &Value) -> u64 {
    report["length"].as_u64().unwrap()
}

fn scrambles(options: &str, more: &[&str]) -> Vec<Value> {
    run(&format!("scramble --json -n 4 --seed 1 {options}"), more).json()
}

fn mean_length(reports: &[Value]) -> f64 {
    reports.iter().map(length).sum::<u64>() as f64 / reports.len() as f64
}

/// Solves a scramble, and replays the answer in another run of the program.
fn solve(puzzle: &str, options: &str, scramble: &str) -> u64 {
    let answer = run(&format!("solve --json {puzzle} {options}"), &[scramble]).json().remove(0);
    let both = format!("{scramble} {}", answer["solution"].as_str().unwrap());
    assert_eq!(run(&format!("apply --json {puzzle}"), &[&both]).json()[0]["solved"], true);
    length(&answer)
}

fn random_moves(puzzle: &str) -> String {
    run(&format!("scramble --length 500 --seed 1 {puzzle}"), &[]).out.trim().into()
}

#[test]
fn the_guides_that_ship_give_short_scrambles() {
    for (puzzle, most) in [
        ("megaminx", 76.0),
        (KILOMINX, 25.0),
        ("FTO", 29.0),
        ("4x4x4", 48.0),
        ("4x4x4 --outerblockmoves", 49.0),
    ] {
        let mean = mean_length(&scrambles(puzzle, &[]));
        assert!(mean <= most, "{puzzle}: {mean}");
    }
}

#[test]
#[ignore = "builds large tables; .ci/run runs it"]
fn the_guides_of_the_5x5x5_give_short_scrambles() {
    for puzzle in ["5x5x5", "5x5x5 --outerblockmoves"] {
        let mean = mean_length(&scrambles(puzzle, &[]));
        assert!(mean <= 80.0, "{puzzle}: {mean}");
    }
}

#[test]
fn a_seed_gives_the_same_scramble_on_every_machine() {
    assert_eq!(
        scrambles("FTO", &[])[0]["scramble"],
        "L' R' D' R B BL R B L' R' B' BL' D' L BL D L BL' B' BL' D' B' BR' F' L' D F' BR'"
    );
    assert_eq!(
        scrambles("4x4x4", &[])[0]["scramble"],
        "F L2 B2 L2 U2 D F2 D B R' F' R2 U' R2 D2 F2 U' 2F2 2L2 D' B' 2B2 U2 2R2 2U2 B 2F2 2R2 D R B2 F2 2B 2D F' 2F' L' 2B 2D2 L B' D2"
    );
}

#[test]
fn a_guide_is_found_by_structure_and_not_by_name() {
    assert!(mean_length(&scrambles("", &["c f 0.5 f 0"])) <= 48.0);
    let folder = tempfile::tempdir().unwrap();
    for (export, name, most) in
        [("--ksolve 4x4x4", "cube.tws", 48.0), ("--kpuzzle megaminx", "minx.json", 76.0)]
    {
        let path = folder.path().join(name);
        fs::write(&path, run(export, &[]).out).unwrap();
        let mean = mean_length(&scrambles("", &[path.to_str().unwrap()]));
        assert!(mean <= most, "{name}: {mean}");
    }
}

#[test]
fn a_guide_keeps_to_a_fixed_frame() {
    for (puzzle, most) in [("4x4x4", 70), ("4x4x4 --outerblockmoves", 70), (KILOMINX, 40), ("FTO", 40)] {
        let fixed = format!("{puzzle} --fixed-frame");
        assert!(solve(&fixed, &format!("--max-length {most} --time 100"), &random_moves(puzzle)) <= most);
    }
}

#[test]
fn a_parity_case_gets_a_short_answer() {
    for case in ["2R2 B2 U2 2L U2 2R' U2 2R U2 F2 2R F2 2L' B2 2R2", "2R2 U2 2R2 Uw2 2R2 Uw2"] {
        assert!(solve("4x4x4", "--max-length 24 --time 100", case) < 25);
    }
}

#[test]
fn prepare_trains_a_guide_that_solve_then_uses() {
    let folder = tempfile::tempdir().unwrap();
    let puzzle = "megaminx --noedges --moves U,F,L,BL,BR,R";
    let cached = format!("{puzzle} --cache-dir {}", folder.path().display());
    let scramble = random_moves(puzzle);
    let is_advised =
        || run(&format!("solve {cached} --time 0"), &[&scramble]).err.contains("polytwist prepare");
    assert!(is_advised());
    // A busy machine needs longer to learn as much.
    let gained = [15, 40, 160].into_iter().find_map(|seconds| {
        let report = run(&format!("prepare --json {cached} --time {seconds}"), &[]).json().remove(0);
        assert!(report["mean_length"].as_f64() <= report["mean_length_before"].as_f64());
        Some(report).filter(|report| report["mean_length"] != report["mean_length_before"])
    });
    assert_eq!(gained.unwrap()["chain"][0], "U,F,L,BL,BR,R");
    assert!(!is_advised());
    assert!(solve(&cached, "--max-length 20 --time 100", &scramble) <= 20);

    let with_cache = run(&format!("scramble --seed 1 {cached}"), &[]).out;
    assert_eq!(with_cache, run(&format!("scramble --seed 1 {puzzle}"), &[]).out);
}

#[test]
fn prepare_says_when_nothing_can_be_gained() {
    let folder = tempfile::tempdir().unwrap();
    for puzzle in ["skewb", "3x3x3", "7x7x7"] {
        let done = run(&format!("prepare {puzzle} --time 5 --cache-dir {}", folder.path().display()), &[]);
        assert!(done.status == 0 && done.out.starts_with("Nothing was gained"), "{done:?}");
    }
    run("prepare megaminx", &[]).assert_refused(2, "no cache folder");
}
