//! `tables`.

use super::{Exit, Failure, Session};
use polytwist::Report;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct TablesArgs {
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

pub(crate) fn run(args: &TablesArgs, session: &Session) -> Exit {
    let cache =
        session.cache().ok_or_else(|| Failure::Usage("there is no cache folder; give --cache-dir".into()))?;
    let (folder, clears) = (cache.folder().display(), args.clear || args.action == "clear");
    let tables = if clears { cache.clear() } else { cache.tables() };
    let verb = if clears { "clear" } else { "read" };
    let tables = tables.map_err(|error| Failure::Usage(format!("cannot {verb} `{folder}`: {error}")))?;
    let status = session.print(&Report::tables(&tables, args.verify || args.action == "verify"))?;
    let mebibytes = tables.iter().map(|table| table.bytes).sum::<u64>().div_ceil(1 << 20);
    let (place, plural) =
        (if clears { "deleted from" } else { "in" }, if tables.len() == 1 { "" } else { "s" });
    session.note(format_args!("{} table{plural}, {mebibytes} MiB, {place} {folder}", tables.len()));
    Ok(status)
}
