//! The browser explorer. Its page draws and takes input; all else goes through [`Explorer::reply`].

mod actions;
mod api_error;
mod cuts;
mod frame;
mod jobs;
mod puzzle_cache;
mod scene;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::catalog::puzzle_names;
use crate::puzzle::Puzzle;
use crate::render::PictureOptions;
use crate::report::Report;
use crate::runtime::Control;
use crate::table::Resources;
use actions::Button;
use api_error::ApiError;
use frame::Position;
use jobs::Jobs;
use puzzle_cache::{Choice, PuzzleCache};

/// Answers the explorer's page. It opens no file and no socket, and several threads may share it.
#[derive(Debug)]
pub struct Explorer {
    puzzles: PuzzleCache,
    jobs: Jobs,
    /// All its work shares this one's memory.
    control: Control,
}

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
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
        action: Button,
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
    /// The name and the text of each file of the page, which posts its requests to `/api`.
    pub const PAGE: &[(&str, &str)] = files!(
        "index.html" "style.css" "icon.svg" "actions.js" "address.js" "api.js" "cuts.js" "details.js" "dom.js"
        "flat-view.js" "geometry.js" "jobs.js" "main.js" "painting.js" "player.js" "pointer.js" "solid-view.js"
        "stage.js" "view.js"
    );

    /// An explorer that opens with `puzzle`. The page can name no other puzzle from a file.
    pub fn new(
        puzzle: Puzzle,
        look: PictureOptions,
        resources: Resources,
    ) -> Result<Self, crate::error::Error> {
        let control = Control::default().with_memory_limit(resources.memory);
        Ok(Self { puzzles: PuzzleCache::new(puzzle, look, resources)?, jobs: Jobs::default(), control })
    }

    /// Answers one request. Both are JSON, and a refusal is an object with the key `error`.
    ///
    /// A request to solve returns when it is done, or when another request cancels it.
    pub fn reply(&self, request: &str) -> String {
        let request = serde_json::from_str(request).map_err(ApiError::new);
        request
            .and_then(|request| self.answer(request))
            .unwrap_or_else(|error| to_json(json!({ "error": error })))
    }

    fn answer(&self, request: Request) -> Result<String, ApiError> {
        let Self { puzzles, jobs, control } = self;
        Ok(match request {
            Request::Opening => {
                to_json(json!({ "names": Vec::from_iter(puzzle_names()), "choice": puzzles.opening() }))
            }
            Request::Scene { choice } => to_json(scene::Scene::new(&*puzzles.get(&choice)?)?),
            Request::Details { choice } => {
                to_json(Report::summary(&puzzles.get(&choice)?.puzzle, control)?.json())
            }
            Request::Recut { choice, change } => to_json(change.made_to(&puzzles.get(&choice)?.puzzle)?),
            Request::Frame { choice, position, at, append } => {
                to_json(frame::Frame::new(&*puzzles.get(&choice)?, position, at, append.as_deref())?)
            }
            Request::Check { choice, stickers } => {
                let entry = puzzles.get(&choice)?;
                let state = entry.puzzle.read_facelets(&stickers)?;
                to_json(entry.problem.check(&state, control)?)
            }
            Request::Solve { choice, position, optimal, job } => {
                to_json(jobs.run(job, control, |control| {
                    actions::solve(&*puzzles.get_for_work(&choice)?, &position, optimal, control)
                })?)
            }
            Request::Action { choice, position, action, job } => {
                to_json(jobs.run(job, control, |control| {
                    action.run(&*puzzles.get_for_work(&choice)?, &position, control)
                })?)
            }
            Request::Progress { job } => to_json(jobs.progress(&job)),
            Request::Cancel { job } => to_json(jobs.cancel(&job)),
        })
    }
}
