//! Running the program, and building puzzles as its options would.

use polytwist::{Puzzle, PuzzleOptions};
use serde_json::Value;

use crate::support::{Run, command};

pub(crate) fn run_with(args: &[&str], input: impl Into<Vec<u8>>) -> Run {
    assert_cmd::Command::from_std(command("", args)).write_stdin(input).output().unwrap().into()
}

/// A run that must succeed.
#[track_caller]
pub(crate) fn done(args: &[&str]) -> Run {
    let run = run_with(args, "");
    assert_eq!(run.status, 0, "{args:?}: {}", run.err);
    run
}

#[track_caller]
pub(crate) fn json(args: &[&str]) -> Value {
    serde_json::from_str(&done(&[args, &["--json"]].concat()).out).unwrap()
}

impl Run {
    /// Checks that it printed no result, and a message with all these phrases.
    #[track_caller]
    pub(crate) fn assert_failed(&self, status: i32, phrases: &[&str]) {
        assert_eq!((self.status, &*self.out), (status, ""), "{}", self.err);
        for phrase in phrases {
            assert!(self.err.contains(phrase), "no `{phrase}` in: {}", self.err);
        }
    }
}

/// Checks that the arguments are refused as bad input.
#[track_caller]
pub(crate) fn refused(args: &[&str], phrases: &[&str]) {
    run_with(args, "").assert_failed(2, phrases);
}

#[track_caller]
pub(crate) fn puzzle(name: &str) -> Puzzle {
    Puzzle::new(name).unwrap()
}

#[track_caller]
pub(crate) fn with_moves(name: &str, list: &str) -> Puzzle {
    let mut options = PuzzleOptions::default();
    options.moves.list = Some(list.into());
    Puzzle::with_options(name, &options).unwrap()
}

/// One key of what `--json` prints for a command line in which `_` stands for a space within a word.
#[track_caller]
pub(crate) fn key(line: &str, key: &str) -> Value {
    let words: Vec<String> = line.split(' ').map(|word| word.replace('_', " ")).collect();
    json(&words.iter().map(String::as_str).collect::<Vec<_>>())[key].take()
}
