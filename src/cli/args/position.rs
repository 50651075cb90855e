//! The arguments that give a position or a goal.

use std::path::{Path, PathBuf};

use super::files::{add_goal_file, read_state_file};
use super::{alg_text, has_extension};
use crate::cli::{Failure, Session};
use crate::perm::Transform;
use crate::{GoalOptions, Puzzle, State};

/// Reads the text of arguments and batches.
pub struct Reader<'a> {
    puzzle: &'a Puzzle,
    session: &'a Session,
    kind: Option<&'a str>,
}

impl<'a> Reader<'a> {
    pub fn expecting(self, kind: Option<&'a str>) -> Self {
        Self { kind, ..self }
    }

    pub fn line(&self, text: &str) -> Result<State, Failure> {
        Ok(match self.kind {
            Some("alg") => self.puzzle.after(text),
            Some(_) => self.puzzle.read_facelets(text),
            None => self.puzzle.read_alg_or_facelets(text),
        }?)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Position")]
#[group(multiple = false)]
pub struct PositionArgs {
    /// The colour of every sticker, face by face and row by row, in any symbols
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    facelets: Option<String>,
    /// Cycles of pieces: "UF UR UB", or "(UF UR) (URF UBR) (DFR)+"
    #[arg(long, value_name = "CYCLES")]
    cycles: Option<String>,
    /// A .scr file or a KPuzzle pattern
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
}

impl PositionArgs {
    pub fn is_given(&self) -> bool {
        self.facelets.is_some() || self.cycles.is_some() || self.state.is_some()
    }

    /// The positions given, if any. A `.scr` file may hold several.
    pub fn read(&self, puzzle: &Puzzle, session: &Session) -> Result<Option<Vec<State>>, Failure> {
        Ok(match (&self.facelets, &self.cycles, &self.state) {
            (Some(text), ..) => Some(vec![puzzle.read_facelets(text)?]),
            (_, Some(text), _) => Some(vec![puzzle.read_cycles(text)?]),
            (.., Some(path)) => Some(read_state_file(puzzle, path, session)?),
            _ => None,
        })
    }

    /// The positions that these options and the words of an alg give, if any.
    pub fn with(&self, words: &[String], reader: &Reader<'_>) -> Result<Option<Vec<State>>, Failure> {
        let starts = self.read(reader.puzzle, reader.session)?;
        if words.is_empty() {
            return Ok(starts);
        }
        let text = alg_text(words)?;
        let Some(starts) = starts else { return Ok(Some(vec![reader.line(&text)?])) };
        let effect = reader.puzzle.definition().effect(&reader.puzzle.alg(&text)?);
        Ok(Some(starts.iter().map(|start| start.then(&effect)).collect()))
    }

    /// What takes the solved puzzle to the one position that these options and the words give.
    pub fn transform(&self, words: &[String], reader: &Reader<'_>) -> Result<Transform, Failure> {
        let Reader { puzzle, session, .. } = reader;
        let effect = puzzle.definition().effect(&puzzle.alg(&alg_text(words)?)?);
        Ok(puzzle.transform_to(&self.read_one(puzzle, session)?)?.then(&effect))
    }

    /// The one position given, or else the solved one.
    pub fn read_one(&self, puzzle: &Puzzle, session: &Session) -> Result<State, Failure> {
        match self.read(puzzle, session)?.as_deref() {
            None => Ok(puzzle.solved().clone()),
            Some([state]) => Ok(state.clone()),
            Some(states) => Err(Failure::Usage(format!(
                "this file holds {} positions, and this command starts from one",
                states.len()
            ))),
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Goal")]
pub struct GoalArgs {
    /// Only these pieces or orbits matter: DF,DR,DB,DL
    #[arg(long, value_name = "PIECES")]
    only: Vec<String>,
    /// These pieces or orbits do not matter
    #[arg(long, value_name = "PIECES")]
    ignore: Vec<String>,
    /// These need only their twist
    #[arg(long, value_name = "PIECES")]
    orient_only: Vec<String>,
    /// These need only their place
    #[arg(long, value_name = "PIECES")]
    permute_only: Vec<String>,
    /// Reach the position after this alg, or in this file; with several, any one will do
    #[arg(long, value_name = "ALG|FILE")]
    goal: Vec<String>,
    /// The puzzle must end in its starting orientation
    #[arg(long)]
    fixed_frame: bool,
}

impl GoalArgs {
    pub fn reader<'a>(&self, puzzle: &'a Puzzle, session: &'a Session) -> Reader<'a> {
        Reader { puzzle, session, kind: None }
    }

    pub fn is_given(&self) -> bool {
        let lists = [&self.only, &self.ignore, &self.orient_only, &self.permute_only, &self.goal];
        self.fixed_frame || lists.iter().any(|list| !list.is_empty())
    }

    pub fn options(&self, puzzle: &Puzzle, session: &Session) -> Result<GoalOptions, Failure> {
        let [only, ignore, orient_only, permute_only] =
            [&self.only, &self.ignore, &self.orient_only, &self.permute_only]
                .map(|lists| (!lists.is_empty()).then(|| lists.join(",")));
        let mut options = GoalOptions {
            only,
            ignore,
            orient_only,
            permute_only,
            fixed_frame: self.fixed_frame,
            ..GoalOptions::default()
        };
        for goal in &self.goal {
            let path = Path::new(goal);
            match puzzle.after(goal) {
                Err(_) if path.exists() || has_extension(goal, &["scr", "json", "tws"]) => {
                    add_goal_file(puzzle, &mut options, path, session)?
                }
                state => options.targets.push(state?),
            }
        }
        Ok(options)
    }
}
