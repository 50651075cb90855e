//! The browser explorer. Its page draws and takes input; all else goes through [`Explorer::reply`].

mod actions;
mod cuts;
mod frame;
mod jobs;
mod refusal;
mod scene;
#[cfg(feature = "cli")]
pub(crate) mod server;
mod shelf;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::catalog::{Puzzle, named_puzzles};
use crate::render::PictureOptions;
use crate::report::Summary;
use crate::table::Resources;
use actions::Action;
use frame::Position;
use jobs::Jobs;
use refusal::Refusal;
use shelf::{Choice, Shelf};

/// Answers the explorer's page. It opens no file and no socket, and several threads may share it.
#[derive(Debug)]
pub struct Explorer {
    shelf: Shelf,
    jobs: Jobs,
}

/// What the page may ask. A `job` is a name of its choosing, under which to follow or cancel long work.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
enum Request {
    /// The named puzzles, and what to show first.
    Opening,
    Scene {
        choice: Choice,
    },
    Details {
        choice: Choice,
    },
    /// The description after a change to its cuts.
    Recut {
        choice: Choice,
        change: cuts::Change,
    },
    /// The position after `at` moves of the alg, or at its end, perhaps with more moves appended.
    Frame {
        choice: Choice,
        position: Position,
        at: Option<usize>,
        append: Option<String>,
    },
    /// Whether painted stickers are a position that can be solved.
    Check {
        choice: Choice,
        stickers: String,
    },
    Solve {
        choice: Choice,
        position: Position,
        optimal: bool,
        job: String,
    },
    Action {
        choice: Choice,
        position: Position,
        action: Action,
        job: String,
    },
    Progress {
        job: String,
    },
    Cancel {
        job: String,
    },
}

fn to_json(reply: impl Serialize) -> String {
    serde_json::to_string(&reply).expect("replies have string keys")
}

impl Explorer {
    /// An explorer that opens with `puzzle`. The page can name no other puzzle from a file.
    pub fn new(puzzle: Puzzle, look: PictureOptions, resources: Resources) -> Result<Self, crate::Error> {
        Ok(Self { shelf: Shelf::new(puzzle, look, resources)?, jobs: Jobs::default() })
    }

    /// Answers one request. Both are JSON, and a refusal is an object with the key `error`.
    ///
    /// A request to solve returns when it is done, or when another request cancels it.
    pub fn reply(&self, request: &str) -> String {
        let request = serde_json::from_str(request).map_err(Refusal::new);
        request
            .and_then(|request| self.answer(request))
            .unwrap_or_else(|error| to_json(json!({ "error": error })))
    }

    fn answer(&self, request: Request) -> Result<String, Refusal> {
        let shelf = &self.shelf;
        Ok(match request {
            Request::Opening => {
                let names: Vec<_> = named_puzzles().iter().map(|entry| entry.name).collect();
                to_json(json!({ "names": names, "choice": shelf.opening() }))
            }
            Request::Scene { choice } => to_json(scene::Scene::new(&*shelf.get(&choice)?)?),
            Request::Details { choice } => to_json(Summary::new(&shelf.get(&choice)?.puzzle)),
            Request::Recut { choice, change } => to_json(change.made_to(&shelf.get(&choice)?.puzzle)?),
            Request::Frame { choice, position, at, append } => {
                to_json(frame::Frame::new(&*shelf.get(&choice)?, position, at, append.as_deref())?)
            }
            Request::Check { choice, stickers } => {
                let entry = shelf.get(&choice)?;
                let state = entry.puzzle.read_facelets(&stickers)?;
                to_json(entry.problem.check(&state).map_err(crate::Error::from)?)
            }
            Request::Solve { choice, position, optimal, job } => to_json(
                self.jobs.run(job, |control| actions::solve(shelf, &choice, &position, optimal, control))?,
            ),
            Request::Action { choice, position, action, job } => {
                to_json(self.jobs.run(job, |control| action.run(&*shelf.get(&choice)?, &position, control))?)
            }
            Request::Progress { job } => to_json(self.jobs.progress(&job)),
            Request::Cancel { job } => to_json(self.jobs.cancel(&job)),
        })
    }
}
