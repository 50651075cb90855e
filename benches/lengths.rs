//! The length and time of solutions, beside the counting lower bound. See `docs/performance.md`.
//!
//!     cargo bench --bench lengths -- [targets|guided|catalogue|PUZZLE [SECONDS [COUNT]]]

mod described;

use std::env;
use std::time::{Duration, Instant, SystemTime};

use described::described;
use polytwist::catalog::puzzle_names;
use polytwist::table::{Cache, Resources};
use polytwist::{Control, Metric, Report, SolveOptions};

/// A puzzle, the seconds for each position, and the number of positions.
const GUIDED: [(&str, f64, u64); 7] = [
    ("4x4x4", 1.0, 30),
    ("4x4x4 --outerblockmoves", 1.0, 30),
    ("5x5x5", 2.0, 20),
    ("5x5x5 --outerblockmoves", 2.0, 20),
    ("megaminx", 2.0, 40),
    ("megaminx --noedges --nocenters", 1.0, 30),
    ("FTO", 1.0, 40),
];
const UNGUIDED: [(&str, f64, u64); 7] = [
    ("7x7x7", 5.0, 2),
    ("10x10x10", 10.0, 1),
    ("40x40x40", 60.0, 1),
    ("gigaminx", 5.0, 2),
    ("yottaminx", 60.0, 1),
    ("master pyraminx", 1.0, 6),
    ("big chop", 10.0, 2),
];

fn main() {
    let arguments: Vec<String> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let number = |at: usize, usual: f64| {
        arguments.get(at).map_or(usual, |text| text.parse().expect("SECONDS and COUNT are numbers"))
    };
    let jobs: Vec<(&str, f64, u64)> = match arguments.first().map(String::as_str) {
        None | Some("targets") => [GUIDED, UNGUIDED].concat(),
        Some("guided") => GUIDED.into(),
        Some("catalogue") => {
            puzzle_names().map(|name| (name, number(1, 1.0), number(2, 1.0) as u64)).collect()
        }
        Some(name) => vec![(name, number(1, 1.0), number(2, 10.0) as u64)],
    };
    let seed = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    println!(
        "Seed {seed}\n\n| Puzzle | `--time` | Positions | Mean length | Lower bound | Ratio | Seconds each | Preparation |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let mut ratios: Vec<(f64, &str)> =
        jobs.iter().map(|&(name, seconds, count)| (measure(name, seconds, count, seed), name)).collect();
    ratios.sort_by(|one, other| other.0.total_cmp(&one.0));
    println!("\nWorst ratios: {:.1?}", &ratios[..ratios.len().min(5)]);
}

/// Prints one row, and returns the ratio of the mean length to the lower bound.
fn measure(name: &str, seconds: f64, count: u64, seed: u64) -> f64 {
    let (puzzle, control) = (described(name), Control::default());
    let resources =
        Resources { cache: env::var_os("POLYTWIST_CACHE").map(Cache::new), ..Resources::default() };
    let time = Some(Duration::from_secs_f64(seconds));
    let solver = puzzle.solver(SolveOptions { time, resources, ..SolveOptions::default() });
    let started = Instant::now();
    solver.prepare(&control).unwrap();
    let prepared = started.elapsed();
    let length =
        |index| solver.solve(&puzzle.random_position(seed, index).unwrap(), &control).unwrap().length();
    let mean = (0..count).map(length).sum::<usize>() as f64 / count as f64;
    let each = (started.elapsed() - prepared).as_secs_f64() / count as f64;
    // Shorter sequences are too few to reach most positions.
    let branching =
        Report::canon(&puzzle, Metric::Half, Some(0), &control).unwrap().json()["branching_factor"]
            .as_f64()
            .unwrap();
    let bound = (puzzle.sizes().positions.bits() / branching.max(2.0).log2()).floor().max(1.0);
    let (ratio, prepared) = (mean / bound, prepared.as_secs_f64());
    println!(
        "| {name} | {seconds} | {count} | **{mean:.1}** | {bound} | {ratio:.1} | {each:.1} | {prepared:.1} s |"
    );
    ratio
}
