//! `tables`.

use super::{Failure, Outcome, Session, Status};
use crate::report::TablesReport;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// What to do with them
    #[arg(value_parser = ["list", "verify", "clear"], default_value = "list", conflicts_with_all = ["verify", "clear"])]
    action: String,
    /// The same as `tables verify`: read each table and check its version and checksum
    #[arg(long)]
    verify: bool,
    /// The same as `tables clear`: delete the tables, and no other file
    #[arg(long, conflicts_with = "verify")]
    clear: bool,
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let cache =
        session.cache().ok_or_else(|| Failure::Usage("there is no cache folder; give --cache-dir".into()))?;
    let (folder, clears) = (cache.folder().display(), args.clear || args.action == "clear");
    let tables = if clears { cache.clear() } else { cache.tables() };
    let verb = if clears { "clear" } else { "read" };
    let tables = tables.map_err(|error| Failure::Usage(format!("cannot {verb} `{folder}`: {error}")))?;
    let report = TablesReport::new(&tables, args.verify || args.action == "verify");
    session.print(&report)?;
    let mebibytes = tables.iter().map(|table| table.bytes).sum::<u64>().div_ceil(1 << 20);
    let (place, plural) =
        (if clears { "deleted from" } else { "in" }, if tables.len() == 1 { "" } else { "s" });
    session.note(format_args!("{} table{plural}, {mebibytes} MiB, {place} {folder}", tables.len()));
    match report.damaged() {
        0 => Ok(Status::Done),
        count => Err(Failure::NoAnswer(format!(
            "{count} damaged; a damaged table is never used, and is built again when needed"
        ))),
    }
}
