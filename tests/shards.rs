//! Shards, `merge` and checkpoints.
#![cfg(feature = "cli")]

mod support;

use std::fs;
use std::process::{Command, Stdio};

use support::{Run, command, run, run_with_input};

const DEEP: &str = "R U F2 D' L B2 R' U2 F D2 L'";

fn shards(options: &str, more: &[&str], input: &str, count: usize) -> Vec<String> {
    let shard = |index| run_with_input(&format!("{options} --shard {index}/{count}"), more, input);
    (1..=count).map(shard).inspect(|run| assert_eq!(run.status, 0, "{run:?}")).map(|run| run.out).collect()
}

fn merge(options: &str, shards: &[&String]) -> Run {
    run_with_input(&format!("merge {options} -"), &[], &shards.iter().copied().cloned().collect::<String>())
}

#[test]
fn merged_shards_print_what_the_whole_run_does() {
    let batch = "R U\nnonsense\nF2 D\n\nL B' U2 R\n";
    for (options, more, input) in [
        ("solve 3x3x3 --optimal", &[][..], batch),
        ("solve 3x3x3 --optimal", &[DEEP], ""),
        ("solve 3x3x3 --optimal", &[""], ""),
        ("solve 3x3x3 -n 7 --free U", &["R U' R U R U R U' R' U' R2"], ""),
        ("solve skewb --extra 1", &["R L' B D R' B' L D'"], ""),
    ] {
        let parts = shards(options, more, input, 3);
        for json in ["", "--json"] {
            let (whole, merged) = (
                run_with_input(&format!("{options} {json}"), more, input),
                merge(json, &[&parts[2], &parts[0], &parts[1]]),
            );
            assert_eq!((merged.status, merged.out), (whole.status, whole.out), "{options}");
        }
    }
}

#[test]
fn shards_really_split_the_solutions() {
    let counts = |shard: &String| shard.matches("\"solution\"").count();
    let parts = shards("solve 2x2x2 --moves U,R,F --extra 3", &["R U R' U R U2 R'"], "", 2);
    let all = merge("", &[&parts[0], &parts[1]]).out.lines().count();
    assert!(counts(&parts[0]) > 0 && counts(&parts[1]) > 0 && counts(&parts[0]) + counts(&parts[1]) == all);
}

#[test]
fn merge_refuses_what_does_not_belong_together() {
    let parts = shards("solve skewb --optimal", &["R L' B D"], "", 2);
    let (first, second) = (&parts[0], &parts[1]);
    merge("", &[first]).assert_refused(2, "missing 1 of 2 shards: 2");
    merge("", &[first, second, first]).assert_refused(2, "repeats shard 1/2");
    merge("", &[first, &shards("solve skewb --optimal", &["R L' B D"], "", 3)[1]])
        .assert_refused(2, "one of 3");
    for (options, alg) in [
        ("solve skewb --optimal", "R L' B"),
        ("solve skewb --all", "R L' B D"),
        ("solve skewb --optimal --fixed-frame", "R L' B D"),
    ] {
        merge("", &[first, &shards(options, &[alg], "", 2)[1]]).assert_refused(2, "differ");
    }
    let [one, other] = ["R\nL\n", "R\nB\n"].map(|input| shards("solve skewb --optimal", &[], input, 2));
    merge("", &[&one[0], &other[1]]).assert_refused(2, "differ");
    merge("", &[first, &second[..second.len() / 2].into()]).assert_refused(2, "cut short");
    merge("", &[first, &second.replace("\"depth\":", "\"depth\":1")]).assert_refused(2, "damaged");
    merge("", &[first, &second.replace("\"version\":1", "\"version\":2")]).assert_refused(2, "version 2");
    merge("", &[]).assert_refused(2, "empty");
    for bad in ["0/2", "3/2", "1", "a/b", "1/0"] {
        run("solve skewb --optimal R --shard", &[bad]).assert_refused(2, "I/N");
    }
}

#[test]
fn a_solution_is_not_called_optimal_while_a_shard_is_behind() {
    let options = "solve 2x2x2 --moves U,R,F --optimal";
    let [done, behind] = ["", "--max-length 3"]
        .map(|limit| shards(&format!("{options} {limit}"), &["R U R' U R U2 R'"], "", 2));
    let finder = usize::from(!done[0].contains("\"solution\""));
    let merged = merge("--json", &[&done[finder], &behind[1 - finder]]);
    merged.assert_refused(1, "not proven optimal");
    assert!(merged.out.contains("\"optimal\":false,\"lower_bound\":4"));
    merge("", &[&behind[0], &behind[1]]).assert_refused(1, "at least 4 moves");
}

#[test]
fn a_killed_search_goes_on_from_its_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved");
    let (options, more) = ("solve 3x3x3 --extra 1 --checkpoint", [file.to_str().unwrap(), DEEP]);
    let mut child = command(options, &more).stdout(Stdio::null()).spawn().unwrap();
    while !file.exists() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let whole = run("solve 3x3x3 --extra 1", &[DEEP]).out;
    assert_eq!(run(options, &more).out, whole);

    fs::remove_file(&file).unwrap();
    run(options, &[more[0], DEEP, "--max-length", "9"]).assert_refused(1, "at least 10");
    let resumed = run(options, &more);
    assert!(resumed.err.contains("at depth 10") && resumed.out == whole);
    run("solve 3x3x3 --metric quarter --checkpoint", &more).assert_refused(2, "another puzzle");
}

#[test]
fn a_file_that_is_no_checkpoint_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("thesis.tex");
    fs::write(&file, "years of work").unwrap();
    for options in ["solve skewb R --checkpoint", "distances skewb --checkpoint"] {
        run(options, &[file.to_str().unwrap()]).assert_refused(2, "not a polytwist checkpoint");
        run(options, &[folder.path().join("no/such/folder").to_str().unwrap()])
            .assert_refused(2, "cannot write");
    }
    assert_eq!(fs::read_to_string(&file).unwrap(), "years of work");
}

#[test]
fn the_gnu_parallel_example_runs() {
    if std::env::var_os("POLYTWIST_PEERS").is_none_or(|value| value != "1") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let example = |alg: &str| {
        let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/parallel.sh"));
        command.env("POLYTWIST", env!("CARGO_BIN_EXE_polytwist")).env("POLYTWIST_CACHE", folder.path());
        Run::from(
            command.arg(folder.path().join("parts")).args(["4", "3x3x3", "--optimal", alg]).output().unwrap(),
        )
    };
    let whole = run("solve 3x3x3 --optimal", &[DEEP]).out;
    assert_eq!(example(DEEP).out, whole);
    // As if that shard had been killed.
    fs::remove_file(folder.path().join("parts/3.json")).unwrap();
    assert_eq!(example(DEEP).out, whole);
    example("R U").assert_refused(2, "another job");
}
