//! Exports and counts beside cubing.js and twsearch, and every command on small and large inputs.
//! See `docs/performance.md`.
//!
//!     cargo bench --bench engine -- [exports|counts|commands]

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use polytwist::Puzzle;
use polytwist::catalog::{ExportFormat, puzzle_names};

const OURS: &str = env!("CARGO_BIN_EXE_polytwist");

/// Prints the median milliseconds of building and exporting a puzzle, after warming up.
const WARM_CALL: &str = "
const pg = await import(`${process.env.POLYTWIST_CUBING}/dist/lib/cubing/puzzle-geometry/index.js`);
const times = [];
for (const start = performance.now(); times.length < 8 || performance.now() - start < 1500; ) {
  const before = performance.now();
  pg.getPuzzleGeometryByName(process.argv[1]).writeksolve();
  times.push(performance.now() - before);
}
const warm = times.slice(times.length / 2).sort((a, b) => a - b);
console.log(warm[warm.length >> 1]);";

fn main() {
    let asked = env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let jobs: [(&str, fn()); 3] = [("exports", exports), ("counts", counts), ("commands", commands)];
    jobs.iter()
        .filter(|(name, _)| asked.as_ref().is_none_or(|asked| asked == name))
        .for_each(|(_, job)| job());
}

/// The median milliseconds of as many runs as fit in half a second.
fn milliseconds(mut job: impl FnMut()) -> f64 {
    let (started, mut times) = (Instant::now(), Vec::new());
    while times.is_empty() || started.elapsed() < Duration::from_millis(500) {
        let before = Instant::now();
        job();
        times.push(before.elapsed());
    }
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

fn output(program: &str, arguments: &[&str], input: &str) -> String {
    let mut command = Command::new(program);
    let mut child = command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("the program starts");
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{program} {arguments:?} failed");
    String::from_utf8(output.stdout).unwrap()
}

fn process(program: &str, arguments: &[&str]) -> f64 {
    milliseconds(|| drop(output(program, arguments, "")))
}

fn beside(ours: f64, peer: Option<f64>) -> String {
    peer.map_or(format!("{ours:.2} ms | "), |peer| {
        format!("{ours:.2} ms | {peer:.1} ms, **{:.0}x**", peer / ours)
    })
}

fn exports() {
    let cubing = env::var("POLYTWIST_CUBING").ok();
    println!(
        "| `--ksolve` | Process | cubing.js | Library call | cubing.js, warmed up |\n|---|---|---|---|---|"
    );
    for name in ["3x3x3", "big chop", "yottaminx", "40x40x40", "100x100x100", "200x200x200"] {
        let peer = cubing.as_ref().filter(|_| puzzle_names().any(|known| known == name));
        let whole = peer.map(|folder| {
            process("node", &[&format!("{folder}/dist/bin/puzzle-geometry-bin.js"), "--ksolve", name])
        });
        let warm = peer.map(|_| {
            output("node", &["--input-type=module", "-e", WARM_CALL, name], "").trim().parse().unwrap()
        });
        let call = milliseconds(|| {
            let puzzle = Puzzle::new(name).unwrap();
            std::hint::black_box(puzzle.export(ExportFormat::Ksolve, puzzle.solved()).unwrap());
        });
        println!(
            "| {name} | {} | {} |",
            beside(process(OURS, &["--ksolve", name]), whole),
            beside(call, warm)
        );
    }
}

fn counts() {
    let (twsearch, folder) = (env::var("POLYTWIST_TWSEARCH").ok(), tempfile::tempdir().unwrap());
    println!("\n| `--ss` | Process | twsearch `--schreiersims` |\n|---|---|---|");
    for (name, has_peer) in [("7x7x7", true), ("gigaminx", true), ("10x10x10", true), ("100x100x100", false)]
    {
        let peer = twsearch.as_ref().filter(|_| has_peer).map(|twsearch| {
            // twsearch counts only puzzles whose pieces are all distinct.
            let (text, file) =
                (output(OURS, &["--ksolve", "--optimize", name], ""), folder.path().join("puzzle.tws"));
            let (solved, moves) = (text.find("\nSolved\n").unwrap(), text.find("\nMove ").unwrap());
            fs::write(&file, format!("{}\nSolved\nEnd\n{}", &text[..solved], &text[moves..])).unwrap();
            process(twsearch, &["--nowrite", "--schreiersims", file.to_str().unwrap()])
        });
        println!("| {name} | {} |", beside(process(OURS, &["--ss", name]), peer));
    }
    let all = milliseconds(|| puzzle_names().for_each(|name| drop(output(OURS, &["--ss", name], ""))));
    println!("| every named puzzle, one process each | {} |", beside(all, None));
}

fn commands() {
    const PUZZLES: [&str; 4] = ["skewb", "i f 0.7 v 0.9", "17x17x17", "100x100x100"];
    println!("\n| Command, in ms | {} |\n|---|---|---|---|---|", PUZZLES.join(" | "));
    let algs = PUZZLES.map(|name| output(OURS, &["scramble", name, "--length", "100000"], ""));
    let rows: [&[&str]; 10] = [
        &["PUZZLE"],
        &["--ss", "-v", "PUZZLE"],
        &["--canon", "PUZZLE"],
        &["--gap", "--scramble", "1", "PUZZLE"],
        &["--svg", "PUZZLE"],
        &["--svg", "--3d", "PUZZLE"],
        &["scramble", "PUZZLE", "--length", "100000"],
        &["apply", "PUZZLE", "-"],
        &["alg", "PUZZLE", "--simplify", "-"],
        &["solve", "PUZZLE", "--time", "0", "-"],
    ];
    for row in rows {
        let cell = |(name, alg): (&&str, &String)| {
            let arguments: Vec<&str> = row
                .iter()
                .map(|&word| if word == "PUZZLE" { name } else { word })
                .chain(["--no-cache"])
                .collect();
            format!(
                "{:.0}",
                milliseconds(|| drop(output(OURS, &arguments, if row.contains(&"-") { alg } else { "" })))
            )
        };
        println!(
            "| `{}` | {} |",
            row.join(" "),
            PUZZLES.iter().zip(&algs).map(cell).collect::<Vec<_>>().join(" | ")
        );
    }
}
