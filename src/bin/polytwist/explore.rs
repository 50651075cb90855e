//! `explore`.

use super::args::{PUZZLE_HELP, PuzzleArgs};
use super::picture::LookArgs;
use super::server::Server;
use super::session::write_out;
use super::{Exit, Failure, Session};
use polytwist::web::Explorer;

/// The same port each time keeps bookmarks alive.
const USUAL_PORT: u16 = 8327;
/// A click should not set the machine to fill half its memory.
const USUAL_MEMORY: usize = 1 << 30;

#[derive(clap::Args)]
#[group(skip)]
#[command(
    after_help = "Examples:\n  polytwist explore\n  polytwist explore \"d f 0.447\"\n  polytwist explore my.tws --picture my.svg"
)]
pub(crate) struct ExploreArgs {
    #[arg(help = PUZZLE_HELP, default_value = "3x3x3", allow_negative_numbers = true)]
    puzzle: Vec<String>,
    /// The port on 127.0.0.1; 0 is any that is free [default: 8327, or else any]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    look: LookArgs,
    #[command(flatten)]
    options: PuzzleArgs,
}

pub(crate) fn run(args: &ExploreArgs, session: &Session) -> Exit {
    let puzzle = args.options.load(&args.puzzle.join(" "), session)?;
    let look = args.look.options(&puzzle, session)?;
    let mut resources = session.resources().clone();
    if session.memory.is_none() {
        resources.memory = resources.memory.min(USUAL_MEMORY);
    }
    let explorer = Explorer::new(puzzle, look, resources)?;
    let server = match args.port {
        Some(port) => Server::bind(port),
        None => Server::bind(USUAL_PORT).or_else(|_| Server::bind(0)),
    };
    let server = server.map_err(|error| Failure::Usage(format!("cannot listen on that port: {error}")))?;
    let address = server.address();
    let line =
        if session.json { serde_json::json!({ "address": address }).to_string() } else { address.clone() };
    write_out(format!("{line}\n").as_bytes())?;
    session.note("The explorer is at that address, for this machine only. Ctrl-C ends it.");
    if !args.no_open && open::that_detached(&address).is_err() {
        session.note("note: no browser could be started; open the address in yours");
    }
    Err(Failure::NoAnswer(format!("the explorer can no longer listen: {}", server.run(explorer))))
}
