//! Answering a stream of jobs on several threads, in input order, each as soon as it can be.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::session::{lock, write_out};
use super::{Exit, Failure, Status};
use polytwist::Control;

/// The answers that wait for earlier ones.
struct Printer {
    next: usize,
    waiting: BTreeMap<usize, String>,
    outcome: Exit,
}

/// Prints the text that `answer` gives for each job, and returns the worst status.
pub(crate) fn run<J: Send + 'static>(
    jobs: impl Iterator<Item = J> + Send + 'static,
    workers: usize,
    control: &Control,
    answer: impl Fn(usize, J) -> (String, Status) + Sync,
) -> Exit {
    // The reader is left behind, so that Ctrl-C or a closed pipe need not wait for more input.
    let (sender, receiver) = mpsc::sync_channel(256);
    thread::spawn(move || jobs.enumerate().try_for_each(|job| sender.send(job)));
    let receiver = Mutex::new(receiver);
    let printer = Mutex::new(Printer { next: 0, waiting: BTreeMap::new(), outcome: Ok(Status::Done) });
    // The lines after a fault must keep their places.
    let fault = |_| ("error: polytwist met a fault of its own\n".into(), Status::NoAnswer);
    let work = || loop {
        let job = lock(&receiver).recv_timeout(Duration::from_millis(50));
        let (index, (text, status)) = match (job, control.check()) {
            (Err(RecvTimeoutError::Disconnected), _) => return true,
            (_, Err(_)) => return false,
            (Err(RecvTimeoutError::Timeout), _) => continue,
            (Ok((index, job)), _) => {
                (index, catch_unwind(AssertUnwindSafe(|| answer(index, job))).unwrap_or_else(fault))
            }
        };
        let Printer { next, waiting, outcome } = &mut *lock(&printer);
        waiting.insert(index, text);
        let ready: String = std::iter::from_fn(|| waiting.remove(next).inspect(|_| *next += 1)).collect();
        if let Ok(worst) = *outcome {
            *outcome =
                write_out(ready.as_bytes()).map(|_| worst.max(status)).inspect_err(|_| control.cancel());
        }
    };
    let is_whole = thread::scope(|scope| {
        let others: Vec<_> = (1..workers).map(|_| scope.spawn(work)).collect();
        others.into_iter().fold(work(), |is_whole, other| other.join().unwrap_or(false) && is_whole)
    });
    let worst = std::mem::replace(&mut lock(&printer).outcome, Ok(Status::Done))?;
    Ok(if is_whole {
        worst
    } else {
        worst.max(Failure::NoAnswer("stopped before the end of the batch".into()).tell())
    })
}
