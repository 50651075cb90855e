//! What a `--shard` run prints for `merge`, and one shard of a batch.

use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::session::write_out;
use super::solve::{Answer, Job};
use super::stored::{Envelope, digest};
use super::{Outcome, Session, Status, batch};
use crate::catalog::Scramble;
use crate::format::Directives;
use crate::search::Shard;
use crate::{Metric, State};

#[derive(Serialize, Deserialize)]
pub struct ShardFile {
    pub shard: usize,
    pub of: usize,
    #[serde(flatten)]
    pub work: Work,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Work {
    /// The answers to this shard's lines, of `lines` in the whole batch. There are fewer if it was stopped.
    Batch {
        lines: usize,
        answers: Vec<Line>,
    },
    Search(Search),
}

#[derive(Serialize, Deserialize)]
pub struct Line {
    pub text: String,
    pub json: Value,
    pub status: Status,
}

#[derive(Serialize, Deserialize)]
pub struct Search {
    pub count: Option<usize>,
    pub extra: Option<usize>,
    /// This shard has tried all its sequences that are shorter. `None` if it has tried them all.
    pub depth: Option<usize>,
    pub solutions: Vec<Found>,
}

#[derive(Serialize, Deserialize)]
pub struct Found {
    pub length: usize,
    pub task: usize,
    pub solution: String,
}

pub fn print(job: &str, shard: Shard, work: Work) -> Outcome {
    let file = ShardFile { shard: shard.index(), of: shard.count(), work };
    write_out(Envelope::seal("shard", job, &file).as_bytes())
}

/// What a file asks of a position's solution, as text. It is empty for a plain position.
fn wishes(scramble: &Scramble) -> String {
    let Directives { metric, slack, max_depth } = scramble.directives;
    if scramble.mask.is_none() && scramble.directives == Directives::default() {
        return String::new();
    }
    let is_quarter = metric.map(|metric| metric == Metric::Quarter);
    format!(" {:?} {is_quarter:?} {slack:?} {max_depth:?}", scramble.mask.as_ref().map(State::labels))
}

/// Answers this shard's share of `jobs`. Every shard reads the whole batch, so that `merge` can tell that it was the same.
pub fn run_batch(
    jobs: Vec<Job>,
    settings: &str,
    shard: Shard,
    workers: usize,
    session: &Session,
    answer: impl Fn(Job) -> (Answer, Status) + Sync,
) -> Outcome {
    let describe = |job: &Job| match job {
        Job::Scramble(scramble) => format!("{:?}{}\n", scramble.state.labels(), wishes(scramble)),
        Job::Line(line) => format!("{}\n", line.as_deref().unwrap_or_default().trim()),
    };
    let (lines, input) = (jobs.len(), jobs.iter().map(describe).collect::<String>());
    let own = jobs.into_iter().enumerate().filter(move |(index, _)| shard.has(*index)).map(|(_, job)| job);
    let answers = Mutex::new(Vec::new());
    batch::run(own, workers, session.control(), |index, job| {
        let (answer, status) = answer(job);
        let json = serde_json::to_value(&answer).expect("reports have string keys");
        // An answer that Ctrl-C cut short is not the batch's.
        if session.control().check().is_ok() {
            let line = Line { text: answer.to_string(), json, status };
            answers.lock().unwrap_or_else(PoisonError::into_inner).push((index, line));
        }
        (String::new(), status)
    })?;
    let mut answers = answers.into_inner().unwrap_or_else(PoisonError::into_inner);
    answers.sort_by_key(|(index, _)| *index);
    let unbroken = answers.into_iter().enumerate().take_while(|(place, (index, _))| place == index);
    let answers = unbroken.map(|(_, (_, line))| line).collect();
    print(&digest((input + settings).as_bytes()), shard, Work::Batch { lines, answers })?;
    // A bad line is for `merge` to report: a scheduler would take it for a shard to run again.
    Ok(if session.control().check().is_ok() { Status::Done } else { Status::NoAnswer })
}
