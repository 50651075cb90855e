//! Work in steps, and the file from which a killed run of it goes on: an envelope, and perhaps raw bytes after it.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::envelope::{Envelope, digest};
use crate::error::{Cause, Error};
use crate::runtime::{Control, Instant, Stop};
use crate::table::replace_file;

/// Between two saves there is at least this much work, and ten times what a save takes.
const SAVE_INTERVAL: Duration = Duration::from_millis(500);
const OTHER_WORK: &str = "is the checkpoint of another puzzle, goal, metric, command or shard";

/// Long work that goes in steps, between which it can be saved.
pub trait Job {
    /// Works to the end of the present depth, or for a few seconds. What it has found stays if it is stopped.
    fn advance(&mut self, control: &Control) -> Result<(), Stop>;

    /// Says whether there is nothing more to do.
    fn is_over(&self) -> bool;

    /// Every lesser depth is done.
    fn depth(&self) -> usize;

    /// Goes on from a checkpoint. Says whether it held anything for this job; one of other work is refused.
    fn resume(&mut self, checkpoint: &mut Checkpoint) -> Result<bool, Error>;

    /// Replaces the checkpoint's file in one step, so that it is always whole.
    fn save(&mut self, checkpoint: &mut Checkpoint) -> Result<(), Error>;

    /// Works until it is over.
    fn finish(&mut self, control: &Control) -> Result<(), Stop> {
        while !self.is_over() {
            self.advance(control)?;
        }
        Ok(())
    }
}

/// A file that keeps the progress of one kind of [`Job`]. `docs/clusters.md` describes it.
#[derive(Debug)]
pub struct Checkpoint {
    path: PathBuf,
    subject: String,
    job: String,
    /// The version that was read, or last written.
    pub(super) version: u32,
    body: Value,
    /// The file as it was opened, at the bytes after its envelope.
    pub(super) rest: Option<BufReader<File>>,
    due: Instant,
}

impl Checkpoint {
    /// A file that is damaged, is for other work or is no checkpoint is refused, and left as it is.
    pub(super) fn open(path: &Path, subject: String, detail: &str) -> Result<Self, Error> {
        let job = digest(format!("{subject}{detail}").as_bytes());
        let mut checkpoint = Self {
            path: path.into(),
            subject,
            job,
            version: 1,
            body: Value::Null,
            rest: None,
            due: Instant::now() + SAVE_INTERVAL,
        };
        checkpoint.read().map_err(|why| checkpoint.refusal(why))?;
        Ok(checkpoint)
    }

    fn read(&mut self) -> Result<(), String> {
        let unreadable = |error: io::Error| format!("cannot be read: {error}");
        match std::fs::metadata(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            Ok(metadata) if !metadata.is_file() => return Err("is not a plain file".into()),
            Ok(metadata) if metadata.len() == 0 => return Ok(()),
            _ => {}
        }
        let mut reader = BufReader::new(File::open(&self.path).map_err(unreadable)?);
        let mark = encoding_rs::Encoding::for_bom(reader.fill_buf().map_err(unreadable)?);
        reader.consume(mark.map_or(0, |(_, length)| length));
        let envelope = Envelope::deserialize(&mut serde_json::Deserializer::from_reader(&mut reader));
        let envelope = envelope.map_err(|_| "is not a polytwist checkpoint")?;
        (self.body, self.version) = (envelope.open("checkpoint")?, envelope.version);
        if envelope.job != self.job {
            return Err(OTHER_WORK.into());
        }
        reader.skip_until(b'\n').map_err(unreadable)?;
        self.rest = Some(reader);
        Ok(())
    }

    /// Says whether enough work has been done since the last save to be worth another.
    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    pub(super) fn refusal(&self, why: impl Display) -> Error {
        let path = self.path.display();
        Cause::Stored(format!("`{path}` {why}; it was left alone, so delete it or name another file")).into()
    }

    pub(super) fn check_subject(&self, subject: &str) -> Result<(), Error> {
        if subject == self.subject { Ok(()) } else { Err(self.refusal(OTHER_WORK)) }
    }

    fn parsed<T: DeserializeOwned>(&self, value: &Value) -> Result<Option<T>, Error> {
        Option::deserialize(value).map_err(|error| self.refusal(format_args!("is damaged: {error}")))
    }

    pub(super) fn body<T: DeserializeOwned>(&self) -> Result<Option<T>, Error> {
        self.parsed(&self.body)
    }

    pub(super) fn entry<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        self.parsed(&self.body[key])
    }

    pub(super) fn write_entry(&mut self, key: String, entry: &impl Serialize) -> Result<(), Error> {
        let mut body = self.body.take();
        body[key] = serde_json::to_value(entry).expect("bodies have string keys");
        self.write(self.version, body, &[])
    }

    pub(super) fn write(&mut self, version: u32, body: impl Serialize, bytes: &[u8]) -> Result<(), Error> {
        (self.version, self.rest) = (version, None);
        self.body = serde_json::to_value(body).expect("bodies have string keys");
        let (began, line) = (Instant::now(), Envelope::seal("checkpoint", version, &self.job, &self.body));
        let written = replace_file(&self.path, |file| {
            file.write_all(line.as_bytes()).and_then(|()| file.write_all(bytes))
        });
        self.due = Instant::now() + SAVE_INTERVAL.max(10 * began.elapsed());
        let path = self.path.display();
        written
            .map_err(|error| Cause::Stored(format!("cannot write the checkpoint `{path}`: {error}")).into())
    }
}
