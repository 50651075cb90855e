//! Running another solver beside ours.

use std::env;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

/// Another solver, which is asked about one position at a time and reports its own time.
pub(crate) struct Peer {
    pub process: Child,
    output: Lines<BufReader<ChildStdout>>,
}

/// The path that an environment variable names, if it is set.
pub(crate) fn path(variable: &str) -> Option<PathBuf> {
    let Some(path) = env::var_os(variable).map(PathBuf::from) else {
        println!("  {variable} is not set: no comparison");
        return None;
    };
    Some(path.canonicalize().expect("the peer's path exists"))
}

impl Peer {
    pub(crate) fn spawn(command: &mut Command) -> Self {
        let mut process = command
            .env("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("the peer starts");
        let output = BufReader::new(process.stdout.take().unwrap()).lines();
        Self { process, output }
    }

    /// Sends a line, and reads lines until `parse` accepts one.
    pub(crate) fn ask<T>(&mut self, question: &str, parse: impl FnMut(String) -> Option<T>) -> T {
        writeln!(self.process.stdin.as_ref().unwrap(), "{question}").unwrap();
        self.output.by_ref().map(Result::unwrap).find_map(parse).expect("the peer answers")
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // rob-twophase does not exit at the end of its input.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
