//! The envelope of the files that users keep: shards and checkpoints. `docs/clusters.md` describes it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_128;

/// The latest version of any kind. A kind's is raised when its body changes, or the numbering of a search's tasks does.
const LATEST: u32 = 2;

#[derive(Serialize, Deserialize)]
pub(crate) struct Envelope {
    format: String,
    pub version: u32,
    /// Equal for files of the same work.
    pub job: String,
    checksum: String,
    body: Value,
}

pub(crate) fn digest(bytes: &[u8]) -> String {
    format!("{:032x}", xxh3_128(bytes))
}

/// It is taken of the values and not of the text, so that line ends and spacing may change.
fn checksum(job: &str, body: &Value) -> String {
    let mut body = body.clone();
    body.sort_all_objects();
    digest(format!("{job}{body}").as_bytes())
}

impl Envelope {
    /// One line of JSON. `kind` is `shard` or `checkpoint`.
    pub(crate) fn seal(kind: &str, version: u32, job: &str, body: &Value) -> String {
        let (format, checksum) = (format!("polytwist-{kind}"), checksum(job, body));
        let envelope = Self { format, version, job: job.into(), checksum, body: body.clone() };
        serde_json::to_string(&envelope).expect("envelopes have string keys") + "\n"
    }

    /// The body. The error finishes a sentence that starts with the file's name.
    pub(crate) fn open<T: DeserializeOwned>(&self, kind: &str) -> Result<T, String> {
        if self.format != format!("polytwist-{kind}") {
            return Err(format!("is not a polytwist {kind}"));
        }
        let latest = if kind == "shard" { 1 } else { LATEST };
        if !(1..=latest).contains(&self.version) {
            return Err(format!(
                "has version {} of the format, and this polytwist reads up to version {latest}",
                self.version
            ));
        }
        let body =
            T::deserialize(&self.body).ok().filter(|_| self.checksum == checksum(&self.job, &self.body));
        body.ok_or_else(|| "is damaged: it does not match its checksum".into())
    }
}
