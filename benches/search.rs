//! Optimal search and distance tables beside twsearch, on its own sample files. See `docs/search.md`.
//!
//!     POLYTWIST_TWSEARCH=PROGRAM POLYTWIST_TWSEARCH_SAMPLES=FOLDER cargo bench --bench search -- [JOB...]
//!
//! A job is `FILE:COUNT:LENGTH`, for that many random scrambles of a sample file, or `distances:FILE:OMIT`.
//! `seed:N` repeats a run. Both programs start cold, with 2 threads and 2 GiB.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Instant, SystemTime};
use std::{env, fs};

use polytwist::{Puzzle, PuzzleOptions};
use serde_json::Value;

const JOBS: [&str; 11] = [
    "3x3x3:10:14",
    "megaminx:10:9",
    "4x4x4:5:10",
    "FTO:8:12",
    "pentultimate:5:9",
    "helicopter:4:17",
    "little_chop:5:17",
    "master_skewb:5:12",
    "big_chop:5:9",
    "distances:3x3x3:EDGE",
    "distances:dino:",
];

/// The output of a program, and the seconds that it took.
fn timed(command: &mut Command, input: &str) -> (String, f64) {
    let began = Instant::now();
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the program starts");
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{command:?} failed");
    (String::from_utf8_lossy(&output.stdout).into(), began.elapsed().as_secs_f64())
}

fn ours() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_polytwist"));
    command.args(["--no-cache", "--threads", "2", "--memory", "2048"]);
    command
}

fn theirs(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(["--nowrite", "-t", "2", "-M", "2048"]).env("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1");
    command
}

/// The number after `word` on each line that starts with `start`.
fn numbers(output: &str, start: &str, word: &str) -> Vec<u64> {
    let number = |line: &str| line.split(' ').skip_while(|found| *found != word).nth(1)?.parse().ok();
    output.lines().filter(|line| line.starts_with(start)).filter_map(number).collect()
}

fn optimal(program: &Path, samples: &Path, [name, count, length]: [&str; 3], seed: &str) -> (f64, f64) {
    // Only the files with rotations give twsearch its symmetry.
    let files = ["symm", "main"].map(|folder| samples.join(folder).join(name).with_extension("tws"));
    let file = files.iter().find(|file| file.exists()).expect("a sample file has this name");
    let (scrambles, _) =
        timed(ours().arg("scramble").arg(file).args(["-n", count, "--length", length, "--seed", seed]), "");
    let (answers, our_time) = timed(ours().arg("solve").arg(file).args(["--optimal", "--json"]), &scrambles);
    let (log, their_time) = timed(theirs(program).arg("-s").arg(file), &scrambles);

    let puzzle =
        Puzzle::from_file_text(name, &fs::read_to_string(file).unwrap(), &PuzzleOptions::default()).unwrap();
    let their_lengths = numbers(&log, "Found", "depth");
    assert!(
        their_lengths.len() == scrambles.lines().count() && their_lengths.len() == answers.lines().count()
    );
    for ((scramble, answer), their_length) in scrambles.lines().zip(answers.lines()).zip(their_lengths) {
        let answer: Value = serde_json::from_str(answer).unwrap();
        let (solution, length) = (answer["solution"].as_str().unwrap(), answer["length"].as_u64().unwrap());
        assert_eq!(&puzzle.after(&format!("{scramble} {solution}")).unwrap(), puzzle.solved());
        assert!(answer["optimal"] == true && length <= their_length, "twsearch beats {solution}");
        if length < their_length {
            println!("  twsearch gives {their_length} moves where {length} do: {scramble}");
        }
    }
    (our_time, their_time)
}

fn distances(program: &Path, samples: &Path, name: &str, omit: &str) -> (f64, f64) {
    let file = samples.join("main").join(name).with_extension("tws");
    let omit = ["--omit", omit].into_iter().filter(|_| !omit.is_empty());
    let (report, our_time) = timed(ours().arg("distances").arg(&file).arg("--json").args(omit.clone()), "");
    let (log, their_time) = timed(theirs(program).arg("-g").args(omit).arg(&file), "");
    let mut their_counts = numbers(&log, "Dist", "cnt");
    their_counts.retain(|&count| count > 0);
    assert_eq!(serde_json::from_str::<Value>(&report).unwrap()["counts"], Value::from(their_counts));
    (our_time, their_time)
}

fn main() {
    let paths =
        ["POLYTWIST_TWSEARCH", "POLYTWIST_TWSEARCH_SAMPLES"].map(|name| env::var_os(name).map(PathBuf::from));
    let [Some(program), Some(samples)] = paths else {
        return println!("skipped: set POLYTWIST_TWSEARCH and POLYTWIST_TWSEARCH_SAMPLES");
    };
    let mut jobs: Vec<String> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let given =
        jobs.iter().position(|job| job.starts_with("seed:")).map(|place| jobs.remove(place).split_off(5));
    let seed = given.unwrap_or_else(|| SystemTime::UNIX_EPOCH.elapsed().unwrap().subsec_nanos().to_string());
    if jobs.is_empty() {
        jobs = JOBS.map(String::from).into();
    }
    println!("seed {seed}");
    let mut logarithms = Vec::new();
    for job in &jobs {
        let (our_time, their_time) = match job.split(':').collect::<Vec<_>>()[..] {
            ["distances", name, omit] => distances(&program, &samples, name, omit),
            [name, count, length] => optimal(&program, &samples, [name, count, length], &seed),
            _ => panic!("`{job}` is no job"),
        };
        println!(
            "{job:28} polytwist {our_time:6.2} s   twsearch {their_time:6.2} s   {:5.1}x",
            their_time / our_time
        );
        logarithms.extend((!job.starts_with("distances")).then(|| (their_time / our_time).ln()));
    }
    if !logarithms.is_empty() {
        let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
        println!("geometric mean of the optimal searches: {mean:.1}x");
    }
}
