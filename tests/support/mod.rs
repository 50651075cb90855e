//! Running the program as a user does.
#![allow(dead_code)] // Each test file uses only some of it.

use std::process::{Command, Output};

use serde_json::Value;

/// What a run printed, and how it ended.
#[derive(Debug)]
pub(crate) struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), out, err }
    }
}

impl Run {
    /// Each line of a run that exited with 0, as JSON.
    pub(crate) fn json(&self) -> Vec<Value> {
        assert_eq!(self.status, 0, "{self:?}");
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub(crate) fn assert_refused(&self, status: i32, words: &str) {
        assert!(self.status == status && self.err.contains(words), "{self:?}");
    }
}

/// The program with `options`, split at spaces, and then `more`. It has a cache only if it is given one.
pub(crate) fn command(options: &str, more: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_polytwist"));
    command.args(options.split_whitespace()).args(more);
    if !options.contains("--cache-dir") {
        command.arg("--no-cache");
    }
    command
}

pub(crate) fn run_with_input(options: &str, more: &[&str], input: &str) -> Run {
    assert_cmd::Command::from_std(command(options, more)).write_stdin(input).output().unwrap().into()
}

pub(crate) fn run(options: &str, more: &[&str]) -> Run {
    run_with_input(options, more, "")
}
