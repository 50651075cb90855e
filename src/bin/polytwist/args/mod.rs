//! The groups of arguments that several commands take.

mod files;
mod position;
mod puzzle;
mod reader;

use std::path::Path;
use std::time::Duration;

pub(crate) use position::{GoalArgs, PositionArgs};
pub(crate) use puzzle::{PUZZLE_HELP, PuzzleArgs};
pub(crate) use reader::Reader;

use super::Failure;
use super::input::read_text;
use polytwist::Metric;

pub(crate) fn has_extension(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    path.as_ref()
        .extension()
        .is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

#[derive(clap::Args)]
pub(crate) struct MetricArgs {
    /// half: any amount of one move counts 1; quarter: each step does
    #[arg(long, value_parser = ["half", "quarter"], default_value = "half")]
    metric: String,
}

impl MetricArgs {
    pub(crate) fn get(&self) -> Metric {
        if self.metric == "quarter" { Metric::Quarter } else { Metric::Half }
    }
}

#[derive(clap::Args)]
pub(crate) struct SeedArgs {
    /// The same random positions every time: any number or word
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<String>,
}

impl SeedArgs {
    pub(crate) fn get(&self) -> Result<u64, Failure> {
        use rand::TryRng;
        match &self.seed {
            Some(seed) => Ok(seed.parse().unwrap_or_else(|_| xxhash_rust::xxh3::xxh3_64(seed.as_bytes()))),
            None => rand::rngs::SysRng
                .try_next_u64()
                .map_err(|error| Failure::NoAnswer(format!("the system gives no random numbers: {error}"))),
        }
    }
}

pub(crate) fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim_end_matches('s').replace(',', ".").parse().ok();
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or_else(|| "write a number of seconds, such as 0.5".into())
}

/// An alg given as one or more words, or on standard input for `-`.
pub(crate) fn alg_text(words: &[String]) -> Result<String, Failure> {
    if words == ["-"] { read_text(Path::new("-")) } else { Ok(words.join(" ")) }
}
