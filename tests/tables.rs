//! Cached tables of the optimal search, and `tables`.
#![cfg(feature = "cli")]

mod support;

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use polytwist::search::{Query, Searcher};
use polytwist::table::{Cache, Resources};
use polytwist::{Control, GoalOptions, Metric, Puzzle};
use support::{Run, command, run};

/// Its search builds a table that is large enough to keep.
const SCRAMBLE: &str = "R U F2 D' L B2 R' U2 F D2 L' B U'";
const SOLVE: &str = "solve 3x3x3 -n 1 --cache-dir";

/// Solves with a cache that keeps even what was quick to build.
fn solve_and_keep(cache: &Path) -> String {
    let cube = Puzzle::new("3x3x3").unwrap();
    let resources =
        Resources { cache: Some(Cache::new(cache).with_patience(Duration::ZERO)), ..Resources::default() };
    let searcher =
        Searcher::new(cube.problem(cube.goal(&GoalOptions::default()).unwrap()), Metric::Half, resources);
    let mut search = searcher.hunt(&cube.after(SCRAMBLE).unwrap(), Query::default()).unwrap();
    search.finish(&Control::default()).unwrap();
    format!("{}\n", search.solutions()[0])
}

fn solve(cache: &Path) -> String {
    let run = run(SOLVE, &[cache.to_str().unwrap(), SCRAMBLE]);
    assert_eq!(run.status, 0, "{run:?}");
    run.out
}

fn tables(action: &str, cache: &Path) -> Run {
    run(&format!("tables {action} --json --cache-dir"), &[cache.to_str().unwrap()])
}

#[test]
fn the_cache_never_changes_an_answer() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, foreign) = (folder.path(), folder.path().join("notes.ptt"));
    fs::write(&foreign, "mine").unwrap();
    // A file in the folder's place cannot be written to, as a full or read-only disk cannot.
    let answer = solve_and_keep(&foreign);
    assert_eq!(answer.split(' ').count(), 13);

    assert_eq!(solve_and_keep(cache), answer);
    let listed = tables("verify", cache).json().remove(0);
    assert!(listed.as_array().unwrap().len() == 1 && listed[0]["intact"] == true);

    // All zeros would rule out every solution.
    let path = listed[0]["path"].as_str().unwrap();
    let mut bytes = fs::read(path).unwrap();
    bytes[48..].fill(0);
    fs::write(path, bytes).unwrap();
    tables("verify", cache).assert_refused(1, "1 damaged");
    // Two processes rebuild it at once.
    let spawn =
        |_| command(SOLVE, &[cache.to_str().unwrap(), SCRAMBLE]).stdout(Stdio::piped()).spawn().unwrap();
    for child in [0, 1].map(spawn) {
        assert_eq!(Run::from(child.wait_with_output().unwrap()).out, answer);
    }
    assert_eq!(tables("verify", cache).json()[0][0]["intact"], true);
    assert_eq!(solve(cache), answer);

    tables("clear", cache).json();
    assert_eq!(tables("list", cache).out, "[]\n");
    assert!(fs::read_dir(cache).unwrap().count() == 1 && fs::read(foreign).unwrap() == b"mine");
}
