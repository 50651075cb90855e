//! The file from which a killed run goes on: an envelope, and for `distances` raw bytes after it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Failure;
use super::stored::Envelope;

pub struct Checkpoint {
    path: PathBuf,
    job: String,
}

impl Checkpoint {
    pub fn new(path: &Path, job: String) -> Self {
        Self { path: path.into(), job }
    }

    /// A complaint about the file, which is then left as it is.
    pub fn refusal(&self, why: impl std::fmt::Display) -> Failure {
        Failure::Usage(format!(
            "`{}` {why}; it was left alone, so delete it or name another file",
            self.path.display()
        ))
    }

    /// The body and a reader at the bytes after it, or `None` if the file is missing or empty.
    pub fn load<T: DeserializeOwned>(&self) -> Result<Option<(T, BufReader<File>)>, Failure> {
        let unreadable = |error: io::Error| self.refusal(format_args!("cannot be read: {error}"));
        match std::fs::metadata(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Ok(metadata) if !metadata.is_file() => return Err(self.refusal("is not a plain file")),
            Ok(metadata) if metadata.len() == 0 => return Ok(None),
            _ => {}
        }
        let mut reader = BufReader::new(File::open(&self.path).map_err(unreadable)?);
        let mark = encoding_rs::Encoding::for_bom(reader.fill_buf().map_err(unreadable)?);
        reader.consume(mark.map_or(0, |(_, length)| length));
        let envelope = Envelope::deserialize(&mut serde_json::Deserializer::from_reader(&mut reader));
        let envelope = envelope.map_err(|_| self.refusal("is not a polytwist checkpoint"))?;
        let body = envelope.open("checkpoint").map_err(|why| self.refusal(why))?;
        if envelope.job != self.job {
            return Err(self.refusal("is the checkpoint of another puzzle, goal, metric, command or shard"));
        }
        reader.skip_until(b'\n').map_err(unreadable)?;
        Ok(Some((body, reader)))
    }

    /// Replaces the file in one step, so that it is always whole. Call `load` first: that refuses a stranger's file.
    pub fn save(&self, body: &impl Serialize, bytes: &[u8]) -> Result<(), Failure> {
        let write = || {
            // A link is followed, and the new file is beside the old: a rename is atomic only there.
            let path = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
            let folder =
                path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            let mut file = tempfile::Builder::new()
                .prefix(".polytwist-checkpoint-")
                .make_in(folder, |path| File::create_new(path))?;
            file.write_all(Envelope::seal("checkpoint", &self.job, body).as_bytes())?;
            file.write_all(bytes)?;
            file.as_file().sync_all()?;
            io::Result::Ok(file.persist(&path).map(drop)?)
        };
        write().map_err(|error| {
            Failure::Usage(format!("cannot write the checkpoint `{}`: {error}", self.path.display()))
        })
    }
}
