//! `list` and `depths`.

use super::{Outcome, Session};
use crate::geometry::{CutKind, Shape};
use crate::report::{DepthsReport, ListReport};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  polytwist depths d f")]
pub struct DepthsArgs {
    /// t, c, o, d or i
    solid: Shape,
    /// f, v or e
    cut: CutKind,
}

pub fn list(session: &Session) -> Outcome {
    session.print(&ListReport::default())
}

pub fn depths(args: &DepthsArgs, session: &Session) -> Outcome {
    session.print(&DepthsReport::new(args.solid, args.cut)?)
}
