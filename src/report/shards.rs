//! What each shard of some work prints, and joining those into what the whole would have printed.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::solution::{SolutionLine, what_is_open};
use super::{Body, Report, Status};
use crate::error::{Cause, Error};
use crate::puzzle::OptimalSolver;
use crate::search::envelope::{Envelope, digest};
use crate::search::{Job, Query, Search, Shard};

#[derive(Serialize, Deserialize)]
struct ShardFile {
    shard: usize,
    of: usize,
    #[serde(flatten)]
    work: ShardWork,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum ShardWork {
    /// The answers to this shard's lines, of `lines` in the whole batch. There are fewer if it was stopped.
    Batch {
        lines: usize,
        answers: Vec<StoredReport>,
    },
    Search(SearchShard),
}

#[derive(Clone, Serialize, Deserialize)]
struct StoredReport {
    text: String,
    json: Value,
    status: Status,
}

#[derive(Serialize, Deserialize)]
struct SearchShard {
    count: Option<usize>,
    extra: Option<usize>,
    /// This shard has tried all its sequences that are shorter. `None` if it has tried them all.
    depth: Option<usize>,
    solutions: Vec<StoredSolution>,
}

#[derive(Serialize, Deserialize)]
struct StoredSolution {
    length: usize,
    task: usize,
    solution: String,
}

/// A report whose text and JSON are already made.
struct Finished(String, Value);

impl Body for Finished {
    fn json(&self) -> Value {
        self.1.clone()
    }
}

impl fmt::Display for Finished {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

fn sealed(job: &str, shard: Shard, work: ShardWork, is_whole: bool) -> Report {
    let body = serde_json::to_value(ShardFile { shard: shard.index(), of: shard.count(), work });
    let text = Envelope::seal("shard", 1, job, &body.expect("bodies have string keys"));
    let json = serde_json::from_str(&text).expect("an envelope is JSON");
    Report {
        status: if is_whole { Status::Done } else { Status::NoAnswer },
        ..Report::of(Finished(text, json))
    }
}

fn refusal(why: String) -> Error {
    Cause::Stored(why).into()
}

impl Report {
    /// What one shard of a search found and proved, for [`Report::merged`].
    pub fn search_shard(search: &Search) -> Self {
        let deepening = &search.deepening;
        let solutions = (search.solutions().iter().zip(&deepening.cursor.found)).map(|(solution, found)| {
            StoredSolution { length: solution.length(), task: found.task, solution: solution.to_string() }
        });
        let (Query { count, extra, shard, .. }, depth) =
            (deepening.query, (!deepening.is_exhausted()).then(|| search.depth()));
        let work = ShardWork::Search(SearchShard { count, extra, depth, solutions: solutions.collect() });
        sealed(&search.job(), shard, work, search.is_over())
    }

    /// Names a batch's problem, query and any other `settings`, for [`Report::batch_shard`].
    pub fn batch_job(solver: &OptimalSolver, query: Query, settings: &str) -> Result<String, Error> {
        Ok(digest(format!("{} {settings}", solver.subject(query)?).as_bytes()))
    }

    /// One shard's answers to a batch of `lines`, for [`Report::merged`]. Shards merge only if they agree in `job`.
    pub fn batch_shard(job: &str, shard: Shard, lines: usize, answers: &[Self]) -> Self {
        // A bad line is for the merge to report: a scheduler would take it for a shard to run again.
        let is_whole = answers.len() == (0..lines).filter(|&line| shard.has(line)).count();
        let stored = |report: &Self| StoredReport {
            text: report.to_string(),
            json: report.json(),
            status: report.status,
        };
        let work = ShardWork::Batch { lines, answers: answers.iter().map(stored).collect() };
        sealed(&digest(job.as_bytes()), shard, work, is_whole)
    }

    /// What the work would have given without shards, from the name and text of each file that holds some.
    pub fn merged(files: &[(String, String)]) -> Result<Vec<Self>, Error> {
        let (mut total, mut batches, mut searches) = (0, Vec::new(), Vec::new());
        for work in read_shards(files)? {
            match work {
                ShardWork::Batch { lines, answers } => {
                    total = total.max(lines);
                    batches.push(answers);
                }
                ShardWork::Search(search) => searches.push(search),
            }
        }
        match (batches.is_empty(), searches.is_empty()) {
            (false, true) => join_batch(total, &batches),
            (true, false) => join_search(&searches),
            _ => Err(refusal("some of these shards are of a batch, and some of one search".into())),
        }
    }
}

/// The work of every shard, in order.
fn read_shards(files: &[(String, String)]) -> Result<Vec<ShardWork>, Error> {
    let mut first: Option<(&str, String, usize)> = None;
    let mut shards: BTreeMap<usize, (&str, ShardWork)> = BTreeMap::new();
    for (name, text) in files {
        let refused = |why: String| refusal(format!("`{name}` {why}"));
        if text.trim().is_empty() {
            return Err(refused("is empty, as a killed shard leaves it; run that shard again".into()));
        }
        for envelope in serde_json::Deserializer::from_str(text).into_iter::<Envelope>() {
            let envelope = envelope.map_err(|error| match error.is_eof() {
                true => refused("is cut short; run that shard again".into()),
                false => refused(format!("is not the output of a shard: {error}")),
            })?;
            let ShardFile { shard, of, work } = envelope.open("shard").map_err(refused)?;
            Shard::new(shard, of).ok_or_else(|| refused("names a shard that cannot be".into()))?;
            let (model, job, count) = first.get_or_insert((name, envelope.job.clone(), of));
            if *job != envelope.job {
                return Err(refused(format!("and `{model}` differ in their puzzle, positions or options")));
            }
            if *count != of {
                return Err(refused(format!("is one of {of} shards, but `{model}` is one of {count}")));
            }
            if let Some((twin, _)) = shards.insert(shard, (name, work)) {
                return Err(refused(format!("repeats shard {shard}/{of}, which `{twin}` holds")));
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
        return Err(refusal(format!("missing {absent} of {count} shards: {list}{more}")));
    }
    Ok(shards.into_values().map(|(_, work)| work).collect())
}

fn join_batch(lines: usize, shards: &[Vec<StoredReport>]) -> Result<Vec<Report>, Error> {
    let line = |index: usize| {
        let (shard, of) = (index % shards.len(), shards.len());
        let stopped =
            || refusal(format!("shard {}/{of} was stopped before its end; run it again", shard + 1));
        let StoredReport { text, json, status } = shards[shard].get(index / of).ok_or_else(stopped)?.clone();
        Ok(Report { status, ..Report::of(Finished(text, json)) })
    };
    (0..lines).map(line).collect()
}

/// A solution is optimal only if every shard has tried all shorter sequences.
fn join_search(shards: &[SearchShard]) -> Result<Vec<Report>, Error> {
    let SearchShard { count, extra, .. } = shards[0];
    let depth = shards.iter().filter_map(|shard| shard.depth).min().unwrap_or(usize::MAX);
    let mut found: Vec<_> = shards.iter().flat_map(|shard| &shard.solutions).collect();
    found.sort_by_key(|found| (found.length, found.task));
    let shortest = found.first().ok_or(Cause::NoSolution { lower_bound: depth, stop: None })?.length;
    let last = shortest.saturating_add(extra.unwrap_or(usize::MAX));
    found.retain(|found| found.length <= last);
    found.truncate(count.unwrap_or(usize::MAX));
    let report = |StoredSolution { length, solution, .. }: &StoredSolution| {
        let (optimal, lower_bound) =
            (*length == shortest && shortest <= depth, (depth < shortest).then_some(depth));
        Report::of(SolutionLine {
            solution: solution.clone(),
            length: *length,
            optimal,
            lower_bound,
            solutions: Vec::new(),
        })
    };
    let mut reports: Vec<Report> = found.iter().copied().map(report).collect();
    let is_full = count == Some(found.len()) && found.iter().all(|found| found.length <= depth);
    if !is_full
        && depth <= last
        && depth != usize::MAX
        && let Some(report) = reports.pop()
    {
        reports.push(report.falling_short(what_is_open(shortest, depth)));
    }
    Ok(reports)
}
