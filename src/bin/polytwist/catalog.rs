//! `list` and `depths`.

use super::{Exit, Session};
use polytwist::Report;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  polytwist depths d f")]
pub(crate) struct DepthsArgs {
    /// t, c, o, d or i
    solid: String,
    /// f, v or e
    cut: String,
}

pub(crate) fn list(session: &Session) -> Exit {
    session.print(&Report::catalog())
}

pub(crate) fn depths(args: &DepthsArgs, session: &Session) -> Exit {
    session.print(&Report::depths(&args.solid, &args.cut)?)
}
