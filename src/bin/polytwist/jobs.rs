//! Running long work to its end, from and to a checkpoint.

use polytwist::Stop;
use polytwist::search::{Checkpoint, Job};

use crate::{Failure, Session};

/// Calls `between` after each step, and says why the job stopped early if it did.
pub(crate) fn drive<J: Job>(
    job: &mut J,
    mut checkpoint: Option<&mut Checkpoint>,
    session: &Session,
    mut between: impl FnMut(&J) -> Result<(), Failure>,
) -> Result<Option<Stop>, Failure> {
    if let Some(checkpoint) = &mut checkpoint
        && job.resume(checkpoint)?
        && !job.is_over()
    {
        session.note(format_args!("note: going on from the checkpoint, at depth {}", job.depth()));
    }
    loop {
        let stop = if job.is_over() { None } else { job.advance(session.control()).err() };
        let has_ended = stop.is_some() || job.is_over();
        if let Some(checkpoint) = checkpoint.as_mut().filter(|checkpoint| has_ended || checkpoint.is_due())
            && let Err(error) = job.save(checkpoint)
        {
            session.note(format_args!("warning: {error}"));
        }
        between(job)?;
        if has_ended {
            return Ok(stop);
        }
    }
}
