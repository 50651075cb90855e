//! The 3x3x3 solvers beside rob-twophase and vcube, on the same cubes. See `docs/cube3.md`.
//!
//!     cargo bench --bench cube3 -- [JOB [COUNT [SEED]]]

mod peers;

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Instant, SystemTime};
use std::{env, fs};

use peers::Peer;
use polytwist::table::{Cache, Resources};
use polytwist::{Control, CubeProtocol, Puzzle, PuzzleOptions, SolveOptions, State};
use rayon::prelude::*;

/// The size of rob-twophase's table.
const TWO_PHASE_MEMORY: usize = 676_000_000;
/// The size of vcube's table 112, and 17 MiB more for our two-phase tables.
const OPTIMAL_MEMORY: usize = 2500 << 20;

/// Each job, with the number of cubes that it takes by default.
const JOBS: [(&str, usize); 6] = [
    ("20-moves", 10_000),
    ("19-moves", 500),
    ("optimal-17", 25),
    ("optimal-random", 10),
    ("threads", 8),
    ("tables", 0),
];

static CUBE: LazyLock<Puzzle> = LazyLock::new(|| Puzzle::new("3x3x3").unwrap());

/// A position, and its facelets in the order of the line protocol.
struct Cube {
    state: State,
    line: String,
}

fn main() {
    let order = PuzzleOptions { face_order: Some("ULFRBD".into()), ..PuzzleOptions::default() };
    let writer = Puzzle::with_options("3x3x3", &order).unwrap();
    let arguments: Vec<String> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let number =
        |at: usize| arguments.get(at).map(|text| text.parse::<usize>().expect("COUNT and SEED are numbers"));
    let seed = number(2).unwrap_or_else(|| SystemTime::UNIX_EPOCH.elapsed().unwrap().subsec_nanos() as usize);
    for (job, count) in JOBS.into_iter().filter(|(job, _)| arguments.first().is_none_or(|name| name == job)) {
        let draw = |index: usize| {
            let (seed, index) = (seed as u64, index as u64);
            let state = match job {
                "optimal-17" => {
                    CUBE.moves().after(CUBE.solved(), &CUBE.moves().random_steps(17, seed, index).unwrap())
                }
                _ => CUBE.random_position(seed, index).unwrap(),
            };
            Cube { line: writer.write_facelets(&state).unwrap(), state }
        };
        let cubes: Vec<Cube> = (0..number(1).unwrap_or(count)).map(draw).collect();
        println!("{job}: {} cubes, seed {seed}", cubes.len());
        match job {
            "20-moves" => two_phase(&cubes, 20),
            "19-moves" => two_phase(&cubes, 19),
            "threads" => threads(&cubes),
            "tables" => tables(),
            _ => optimal(&cubes),
        }
    }
}

/// With all the tables that fit. It is optimal unless some length is `good_enough`.
fn solver(memory: usize, good_enough: Option<usize>, cache: Option<Cache>) -> CubeProtocol {
    let options =
        SolveOptions { good_enough, resources: Resources { memory, cache }, ..SolveOptions::default() };
    let solver = CubeProtocol::new(options, good_enough.is_none());
    solver.prepare(true, &Control::default()).unwrap();
    solver
}

fn cache() -> Option<Cache> {
    Some(Cache::new(env::var_os("POLYTWIST_CACHE").unwrap_or(env!("CARGO_TARGET_TMPDIR").into())))
}

fn solve(solver: &CubeProtocol, cube: &Cube) -> String {
    let outcome = solver.reply(&cube.line, (0, 0), &Control::default());
    outcome.solution.filter(|_| outcome.stop.is_none()).unwrap()
}

/// The lengths of some solutions, each replayed, and the time that they took.
struct Run {
    lengths: Vec<usize>,
    seconds: f64,
}

impl Run {
    fn new(name: &str, cubes: &[Cube], solutions: Vec<String>, seconds: f64) -> Self {
        assert_eq!(cubes.len(), solutions.len());
        assert!(
            cubes.iter().zip(&solutions).all(|(cube, text)| cube
                .state
                .after(&CUBE.alg(text).unwrap())
                .as_ref()
                == Ok(CUBE.solved()))
        );
        let lengths: Vec<usize> = solutions.iter().map(|text| text.split_whitespace().count()).collect();
        let (count, moves) = (cubes.len() as f64, lengths.iter().sum::<usize>() as f64);
        println!("  {name:<28} {:>10.3} ms a cube, {:.2} moves", 1e3 * seconds / count, moves / count);
        Self { lengths, seconds }
    }

    fn ours(
        name: &str,
        cubes: &[Cube],
        threads: usize,
        solve_all: impl FnOnce() -> Vec<String> + Send,
    ) -> Self {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let start = Instant::now();
        let answers = pool.install(solve_all);
        let seconds = start.elapsed().as_secs_f64();
        Self::new(name, cubes, answers, seconds)
    }

    fn compare(&self, baseline: &Self) {
        println!("  {:<28} {:>10.2}", "ratio", baseline.seconds / self.seconds);
    }
}

impl Peer {
    fn start(variable: &str, arguments: &[&str]) -> Option<Self> {
        let program = peers::path(variable)?;
        let mut command = Command::new(&program);
        command.args(arguments).current_dir(program.parent().unwrap_or(Path::new(".")));
        Some(Self::spawn(&mut command))
    }

    fn run(
        mut self,
        name: &str,
        cubes: &[Cube],
        mut solve: impl FnMut(&mut Self, &Cube) -> (String, f64),
    ) -> Run {
        let (texts, seconds): (Vec<String>, Vec<f64>) =
            cubes.iter().map(|cube| solve(&mut self, cube)).unzip();
        let memory =
            fs::read_to_string(format!("/proc/{}/smaps_rollup", self.process.id())).unwrap_or_default();
        if let Some(size) = memory.lines().find_map(|line| line.strip_prefix("AnonHugePages:")) {
            println!("  {name} has {} in huge pages", size.trim());
        }
        Run::new(name, cubes, texts, seconds.iter().sum())
    }
}

fn two_phase(cubes: &[Cube], max_length: usize) {
    let ours = |name, memory| {
        let solver = solver(memory, Some(max_length), cache());
        Run::ours(name, cubes, 1, || cubes.iter().map(|cube| solve(&solver, cube)).collect())
    };
    let (small, large) =
        (ours("polytwist, small tables", 0), ours("polytwist, large tables", TWO_PHASE_MEMORY));
    let arguments = ["-t", "1", "-m", "600000", "-l", &max_length.to_string()];
    let peer = Peer::start("POLYTWIST_ROB_TWOPHASE", &arguments).map(|peer| {
        peer.run("rob-twophase", cubes, |peer, cube| {
            let mut milliseconds: Option<f64> = None;
            peer.ask(&format!("solve {}", CUBE.write_facelets(&cube.state).unwrap()), |line| {
                milliseconds = milliseconds.or_else(|| line.strip_suffix("ms")?.parse().ok());
                Some((line.split_once('(')?.0.to_owned(), milliseconds? / 1e3))
            })
        })
    });
    for run in [&small, &large].into_iter().chain(&peer) {
        assert!(run.lengths.iter().all(|&length| length <= max_length));
    }
    peer.inspect(|peer| large.compare(peer));
}

fn optimal(cubes: &[Cube]) {
    let solver = solver(OPTIMAL_MEMORY, None, cache());
    let ours = Run::ours("polytwist", cubes, 1, || cubes.iter().map(|cube| solve(&solver, cube)).collect());
    let Some(peer) = Peer::start("POLYTWIST_VCUBE", &["--coord=112", "--workers=1"]) else { return };
    let scrambler = CUBE.solver(SolveOptions::default());
    let peer = peer.run("vcube", cubes, |peer, cube| {
        peer.ask(&scrambler.scramble(&cube.state, &Control::default()).unwrap().to_string(), |line| {
            let fields: Vec<&str> = line.splitn(4, ' ').collect();
            Some((fields.get(3)?.to_string(), fields[1].parse().ok()?))
        })
    });
    assert_eq!(ours.lengths, peer.lengths);
    ours.compare(&peer);
}

fn threads(cubes: &[Cube]) {
    let solver = solver(OPTIMAL_MEMORY, None, cache());
    let in_turn = || cubes.iter().map(|cube| solve(&solver, cube)).collect();
    let one = Run::ours("one thread", cubes, 1, in_turn);
    Run::ours("two threads on each cube", cubes, 2, in_turn).compare(&one);
    let together = || cubes.par_iter().map(|cube| solve(&solver, cube)).collect();
    Run::ours("two threads across the batch", cubes, 2, together).compare(&one);
}

fn tables() {
    for (name, memory) in
        [("small two-phase", 0), ("large two-phase", TWO_PHASE_MEMORY), ("optimal", OPTIMAL_MEMORY)]
    {
        let start = Instant::now();
        let _solver = solver(memory, (memory != OPTIMAL_MEMORY).then_some(20), None);
        println!("  {name:<28} {:>10.2} s to build, on all threads", start.elapsed().as_secs_f64());
    }
}
