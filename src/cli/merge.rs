//! `merge`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::input::read_text;
use super::optimal::{no_solution, warn_of_missing};
use super::session::write_out;
use super::shard::{Line, Search, ShardFile, Work};
use super::stored::Envelope;
use super::{Failure, Outcome, Session, Status};
use crate::report::{ErrorReport, SolutionReport};
use crate::search::Shard;

const EXAMPLES: &str = "\
Example:
  for i in 1 2 3; do polytwist solve fto --shard $i/3 < scrambles.txt > part$i.json; done
  polytwist merge part*.json";

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The output of every shard, in any order; one file may hold several, and `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

fn refusal(path: &Path, why: impl std::fmt::Display) -> Failure {
    Failure::Usage(format!("`{}` {why}", path.display()))
}

/// The work of every shard, in order.
fn read(files: &[PathBuf]) -> Result<Vec<Work>, Failure> {
    let mut first: Option<(&Path, String, usize)> = None;
    let mut shards: BTreeMap<usize, (&Path, Work)> = BTreeMap::new();
    for path in files {
        let text = read_text(path)?;
        if text.trim().is_empty() {
            return Err(refusal(path, "is empty, as a killed shard leaves it; run that shard again"));
        }
        for envelope in serde_json::Deserializer::from_str(&text).into_iter::<Envelope>() {
            let envelope = envelope.map_err(|error| match error.is_eof() {
                true => refusal(path, "is cut short; run that shard again"),
                false => refusal(path, format_args!("is not the output of `solve --shard`: {error}")),
            })?;
            let ShardFile { shard, of, work } = envelope.open("shard").map_err(|why| refusal(path, why))?;
            Shard::new(shard, of).map_err(|_| refusal(path, "names a shard that cannot be"))?;
            let (model, job, count) = first.get_or_insert((path, envelope.job.clone(), of));
            let model = model.display();
            if *job != envelope.job {
                return Err(refusal(
                    path,
                    format_args!("and `{model}` differ in their puzzle, positions or options"),
                ));
            }
            if *count != of {
                return Err(refusal(
                    path,
                    format_args!("is one of {of} shards, but `{model}` is one of {count}"),
                ));
            }
            if let Some((twin, _)) = shards.insert(shard, (path, work)) {
                return Err(refusal(
                    path,
                    format_args!("repeats shard {shard}/{of}, which `{}` holds", twin.display()),
                ));
            }
        }
    }
    let count = first.map_or(0, |(.., count)| count);
    let missing: Vec<String> = (1..=count)
        .filter(|shard| !shards.contains_key(shard))
        .take(10)
        .map(|shard| shard.to_string())
        .collect();
    if !missing.is_empty() {
        let (absent, list) = (count - shards.len(), missing.join(", "));
        let more = if absent > missing.len() { ", ..." } else { "" };
        return Err(Failure::Usage(format!("missing {absent} of {count} shards: {list}{more}")));
    }
    Ok(shards.into_values().map(|(_, work)| work).collect())
}

fn join_batch(lines: usize, shards: &[Vec<Line>], session: &Session) -> Outcome {
    let line = |index: usize| {
        let (shard, of) = (index % shards.len(), shards.len());
        let stopped =
            || Failure::Usage(format!("shard {}/{of} was stopped before its end; run it again", shard + 1));
        shards[shard].get(index / of).ok_or_else(stopped)
    };
    let lines: Vec<&Line> = (0..lines).map(line).collect::<Result<_, _>>()?;
    let text = |line: &&Line| if session.json { format!("{}\n", line.json) } else { line.text.clone() };
    write_out(lines.iter().map(text).collect::<String>().as_bytes())?;
    Ok(lines.iter().map(|line| line.status).max().unwrap_or(Status::Done))
}

fn join_search(shards: &[Search], session: &Session) -> Outcome {
    let Search { count, extra, .. } = shards[0];
    let depth = shards.iter().filter_map(|shard| shard.depth).min().unwrap_or(usize::MAX);
    let mut found: Vec<_> = shards.iter().flat_map(|shard| &shard.solutions).collect();
    found.sort_by_key(|found| (found.length, found.task));
    let Some(shortest) = found.first().map(|first| first.length) else {
        let failure = no_solution(depth);
        return if session.json {
            session.print(&ErrorReport::new(&failure)).map(|_| failure.tell())
        } else {
            Err(failure)
        };
    };
    let last = shortest.saturating_add(extra.unwrap_or(usize::MAX));
    found.retain(|found| found.length <= last);
    found.truncate(count.unwrap_or(usize::MAX));
    for found in &found {
        let is_optimal = found.length == shortest && shortest <= depth;
        let report = SolutionReport::new(found.solution.clone(), found.length, is_optimal);
        session.print(&if depth < shortest { report.at_least(depth) } else { report })?;
    }
    let is_full = count == Some(found.len()) && found.iter().all(|found| found.length <= depth);
    if is_full || depth > last || depth == usize::MAX {
        return Ok(Status::Done);
    }
    Ok(warn_of_missing(shortest, depth, session))
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let (mut total, mut batches, mut searches) = (0, Vec::new(), Vec::new());
    for work in read(&args.files)? {
        match work {
            Work::Batch { lines, answers } => {
                total = total.max(lines);
                batches.push(answers);
            }
            Work::Search(search) => searches.push(search),
        }
    }
    match (batches.is_empty(), searches.is_empty()) {
        (false, true) => join_batch(total, &batches, session),
        (true, false) => join_search(&searches, session),
        _ => Err(Failure::Usage("some of these shards are of a batch, and some of one search".into())),
    }
}
