//! What users stored with a release keeps its meaning. `files/make` says how each file was written.
#![cfg(feature = "cli")]

#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use support::{Run, run, run_with_input};

const DEEP: &str = "R U F2 D' L B2 R' U2 F D2 L'";
const SUNE: &str = "R U R' U R U2 R'";

fn path(name: &str) -> String {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/stored/files").join(name).display().to_string()
}

fn rows(name: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(path(name)).unwrap();
    text.lines().map(|line| line.split('\t').map(String::from).collect()).collect()
}

/// Runs a command on a copy of a stored checkpoint, and checks that it prints what a fresh run does.
#[track_caller]
fn resumed(name: &str, options: &str, more: &[&str], input: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join(name);
    fs::copy(path(name), &copy).unwrap();
    let resumed = run_with_input(options, &[more, &["--checkpoint", copy.to_str().unwrap()]].concat(), input);
    let fresh = run_with_input(options, more, input);
    let counts = |run: &Run| {
        run.out.lines().map(|line| line.split("\"farthest\"").next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!((resumed.status, counts(&resumed)), (0, counts(&fresh)), "{name}: {}", resumed.err);
    resumed
}

#[test]
fn checkpoints_go_on_from_where_they_stopped() {
    let batch = "R L' B D R' B' L\nB D' L R B' D L'\n";
    let sune_and_turn = format!("{SUNE} U");
    for (name, options, more, input, depth) in [
        ("search", "solve 3x3x3 --optimal", &[DEEP][..], "", 10),
        ("several", "solve 2x2x2 --moves U,R,F --extra 3", &[SUNE], "", 9),
        ("cross", "solve 3x3x3 --all --only DF,DR,DB,DL", &[DEEP], "", 4),
        ("cross", "solve 3x3x3 --all --only DF,DR,DB,DL --fixed-frame", &[DEEP], "", 4),
        ("layer", "solve 2x2x2 --all --only DFR,DLF,DBL,DRB --fixed-frame", &[DEEP], "", 4),
        ("free", "solve 3x3x3 -n 3 --free U", &[&sune_and_turn], "", 7),
        ("batch", "solve skewb --optimal", &[], batch, 5),
        ("distances", "distances 2x2x2 --moves U,R --json", &[], "", 10),
        ("cross-distances", "distances 3x3x3 --only DF,DR,DB,DL --json", &[], "", 6),
    ] {
        let run = resumed(&format!("{name}.checkpoint"), options, more, input);
        assert!(run.err.contains(&format!("at depth {depth}")), "{name}: {}", run.err);
    }
    let files = [path("../../engine/samples/wheels.tws"), path("../../engine/samples/wheels.pattern.json")];
    let run = resumed("file.checkpoint", "solve --optimal", &[&files[0], "--state", &files[1]], "");
    assert_eq!(run.out, "A'\n");
}

#[test]
fn shards_merge_with_each_other_and_with_new_ones() {
    for (name, options, more, input) in [
        ("search", "solve 3x3x3 --optimal", &[DEEP][..], ""),
        ("several", "solve 2x2x2 --moves U,R,F --extra 2", &[SUNE], ""),
        ("batch", "solve 3x3x3 --optimal", &[], "R U\nF2 D\n\nL B' U2 R\n"),
    ] {
        let [first, second] = [1, 2].map(|shard| path(&format!("{name}-{shard}.shard")));
        let whole = run_with_input(options, more, input).out;
        assert_eq!(run("merge", &[&first, &second]).out, whole, "{name}");
        let new = run_with_input(&format!("{options} --shard 2/2"), more, input).out;
        assert_eq!(run_with_input("merge", &[&first, "-"], &new).out, whole, "{name}");
    }
}

#[test]
fn saved_positions_and_facelets_are_the_positions_that_they_were() {
    for row in rows("facelets.tsv") {
        let [puzzle, alg, facelets] = &row[..] else { panic!("{row:?}") };
        let files = ["json", "scr"].map(|extension| path(&format!("{puzzle}.{extension}")));
        let ways =
            [&[&**alg][..], &["--facelets", facelets], &["--state", &files[0]], &["--state", &files[1]]];
        for way in ways {
            assert_eq!(
                run(&format!("apply {puzzle} --json"), way).json()[0]["facelets"],
                **facelets,
                "{way:?}"
            );
        }
    }
}

#[test]
fn explorer_addresses_show_what_they_showed() {
    let opening = polytwist::Puzzle::new("3x3x3").unwrap();
    let explorer = polytwist::web::Explorer::new(opening, Default::default(), Default::default()).unwrap();
    for row in rows("addresses.tsv") {
        let mut fields = json!({ "corners": "1", "edges": "1", "centers": "1" });
        for (key, value) in form_urlencoded::parse(&row[0].as_bytes()[1..]) {
            fields[&*key] = value.into();
        }
        let switches =
            ["corners", "edges", "centers", "blockmoves"].into_iter().filter(|name| fields[name] == "1");
        let choice = json!({ "puzzle": fields["puzzle"], "switches": switches.collect::<Vec<_>>() });
        let request = json!({ "ask": "frame", "choice": choice, "position": fields });
        let frame: Value = serde_json::from_str(&explorer.reply(&request.to_string())).unwrap();
        assert_eq!((&frame["fault"], &frame["facelets"]), (&Value::Null, &json!(row[1])), "{}", row[0]);
    }
}
