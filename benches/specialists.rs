//! Learned phases beside the solvers that were built for one puzzle, on one thread. See `docs/performance.md`.
//!
//!     cargo bench --bench specialists -- [PART_OF_NAME [COUNT]]

mod described;
mod peers;

use std::env;
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

use described::described;
use peers::Peer;
use polytwist::{Control, Puzzle, SolveOptions, State};

/// For each line, prints `= SECONDS MOVES`: a scramble that csTimer found by solving a random position.
const CSTIMER: &str = "
const cstimer = require(process.env.POLYTWIST_CSTIMER);
require('readline').createInterface({ input: process.stdin }).on('line', () => {
  const began = performance.now();
  const moves = cstimer.getScramble(process.argv[1]);
  console.log(`= ${(performance.now() - began) / 1000} ${moves}`);
});";

/// A peer answers this share of its positions beforehand, so that its tables are built and its code compiled.
const WARM_UP: f64 = 0.15;

enum Specialist {
    /// With its name for the scrambles.
    CsTimer(&'static str),
    /// With the variable that names its folder of classes, and its driver in `benches/peers`.
    Java(&'static str, &'static str),
}

/// A puzzle, its peer, the number of positions, and the share of the peer's time that we are given.
const CONTESTS: [(&str, Specialist, u64, f64); 5] = [
    ("megaminx", Specialist::CsTimer("mgmso"), 30, 0.05),
    ("megaminx --noedges --nocenters", Specialist::CsTimer("klmso"), 300, 0.22),
    ("FTO", Specialist::CsTimer("ftoso"), 150, 0.45),
    ("4x4x4 --outerblockmoves", Specialist::Java("POLYTWIST_TPR", "Tpr"), 150, 0.45),
    ("5x5x5 --outerblockmoves", Specialist::Java("POLYTWIST_CUBE555", "Cube555"), 60, 0.49),
];

/// A position, with the peer's length and time.
struct Bout {
    position: State,
    length: usize,
    seconds: f64,
}

fn main() {
    let arguments: Vec<String> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let seed = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    println!(
        "Seed {seed}\n\n| Puzzle | Positions | Peer's length | Its time | Our length | Our time | Ratio |"
    );
    println!("|---|---|---|---|---|---|---|");
    for (name, specialist, count, share) in CONTESTS {
        if arguments.first().is_some_and(|asked| !name.contains(asked)) {
            continue;
        }
        let Some(mut peer) = specialist.start() else { continue };
        let count = arguments.get(1).map_or(count, |text| text.parse().expect("COUNT is a number"));
        let (puzzle, warm_up) = (described(name), (WARM_UP * count as f64).ceil() as u64);
        let mut bout =
            |index| specialist.solve(&mut peer, &puzzle, puzzle.random_position(seed, index).unwrap());
        let bouts: Vec<Bout> = (0..warm_up + count).map(&mut bout).collect();
        drop(peer);
        compare(name, &puzzle, &bouts[warm_up as usize..], share);
    }
}

impl Specialist {
    fn start(&self) -> Option<Peer> {
        Some(match *self {
            Self::CsTimer(scrambles) => {
                let folder = peers::path("POLYTWIST_CSTIMER")?;
                Peer::spawn(
                    Command::new("node").args(["-e", CSTIMER, scrambles]).env("POLYTWIST_CSTIMER", folder),
                )
            }
            Self::Java(variable, driver) => {
                let driver = format!("{}/benches/peers/{driver}.java", env!("CARGO_MANIFEST_DIR"));
                let arguments =
                    ["-XX:+UseTransparentHugePages", "-cp", ".:twophase.jar:lib/twophase.jar", &driver];
                Peer::spawn(Command::new("java").args(arguments).current_dir(peers::path(variable)?))
            }
        })
    }

    /// csTimer takes no position, so its own stands in for this one.
    fn solve(&self, peer: &mut Peer, puzzle: &Puzzle, position: State) -> Bout {
        let (seconds, moves) = peer.ask(&puzzle.write_facelets(&position).unwrap(), |line| {
            let (seconds, moves) = line.strip_prefix("= ")?.split_once(' ')?;
            Some((seconds.parse().ok()?, moves.to_owned()))
        });
        let position = match self {
            Self::CsTimer(_) => {
                let renamed = moves.replace("DR", "FR").replace("DL", "FL").replace("DB", "D");
                puzzle.after(&renamed).unwrap()
            }
            Self::Java(..) => {
                let end = position.after(&puzzle.alg(&moves).unwrap()).unwrap();
                assert!(puzzle.goal(&Default::default()).unwrap().is_met(&end).unwrap(), "{moves}");
                position
            }
        };
        Bout { position, length: moves.split_whitespace().count(), seconds }
    }
}

/// Prints one row, for which we have `share` of the peer's mean time.
fn compare(name: &str, puzzle: &Puzzle, bouts: &[Bout], share: f64) {
    let (count, control) = (bouts.len() as f64, Control::default());
    let their_seconds = bouts.iter().map(|bout| bout.seconds).sum::<f64>() / count;
    let their_length = bouts.iter().map(|bout| bout.length).sum::<usize>() as f64 / count;
    let time = Some(Duration::from_secs_f64(share * their_seconds));
    let solver = puzzle.solver(SolveOptions { time, ..SolveOptions::default() });
    solver.prepare(&control).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let began = Instant::now();
    let length = |bout: &Bout| solver.solve(&bout.position, &control).unwrap().length();
    let length = pool.install(|| bouts.iter().map(length).sum::<usize>()) as f64 / count;
    let seconds = began.elapsed().as_secs_f64() / count;
    println!(
        "| {name} | {count} | {their_length:.1} | {:.1} ms | **{length:.1}** | {:.1} ms | **{:.1}x** |",
        1e3 * their_seconds,
        1e3 * seconds,
        their_seconds / seconds
    );
}
