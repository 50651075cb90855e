//! The arguments that give a position or a goal.

use std::path::PathBuf;

use super::alg_text;
use super::files::{add_goal_file, read_scramble_file, read_state_file};
use super::reader::{Given, Reader};
use crate::{Failure, Session};
use polytwist::perm::Transform;
use polytwist::puzzle::{Scramble, Story, TextKind};
use polytwist::{GoalOptions, Puzzle, State};

#[derive(clap::Args)]
#[command(next_help_heading = "Position")]
#[group(multiple = false)]
pub(crate) struct PositionArgs {
    /// The colour of every sticker, face by face and row by row or as a net, in any symbols; or a file of them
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
    pub(crate) fn is_given(&self) -> bool {
        self.facelets.is_some() || self.cycles.is_some() || self.state.is_some()
    }

    /// The positions given, if any. A `.scr` file may hold several.
    fn read(&self, reader: &Reader<'_>) -> Result<Option<Vec<State>>, Failure> {
        let Reader { puzzle, session, .. } = *reader;
        Ok(match (&self.facelets, &self.cycles, &self.state) {
            (Some(text), ..) => Some(match reader.of_kind(Some(TextKind::Facelets)).argument(text)? {
                Given::Story(story) => vec![story.end(puzzle)?],
                Given::StateFile(path) => read_state_file(puzzle, path, session)?,
            }),
            (_, Some(text), _) => Some(vec![puzzle.read_cycles(text)?]),
            (.., Some(path)) => Some(read_state_file(puzzle, path, session)?),
            _ => None,
        })
    }

    /// A story for each position that these options or the text give; one with no start if they give none.
    fn stories(&self, text: &str, reader: &Reader<'_>) -> Result<Vec<Story>, Failure> {
        let (starts, rest) = match self.read(reader)? {
            Some(starts) => (starts, Story { alg: reader.of_kind(None).moves(text)?, ..Story::default() }),
            None => match reader.argument(text)? {
                Given::Story(story) => return Ok(vec![story]),
                Given::StateFile(path) => {
                    (read_state_file(reader.puzzle, path, reader.session)?, Story::default())
                }
            },
        };
        Ok(starts.into_iter().map(|start| Story { start: Some(start), ..rest.clone() }).collect())
    }

    /// The one position that these options or the text give, if any, and the moves after it.
    pub(crate) fn story(&self, text: &str, reader: &Reader<'_>) -> Result<Story, Failure> {
        let mut stories = self.stories(text, reader)?;
        match stories.len() {
            1 => Ok(stories.remove(0)),
            count => Err(Failure::Usage(format!(
                "this file holds {count} positions, and this command starts from one"
            ))),
        }
    }

    /// The positions to solve that these options and the words of an alg give. `seed` decides random ones.
    pub(crate) fn scrambles(
        &self,
        words: &[String],
        reader: &Reader<'_>,
        goal: &GoalOptions,
        seed: u64,
    ) -> Result<Vec<Scramble>, Failure> {
        let Reader { puzzle, session, .. } = *reader;
        let text = alg_text(words)?;
        let mut scrambles = match &self.state {
            Some(path) => read_scramble_file(puzzle, path, goal, seed, session)?,
            None => self.read(reader)?.into_iter().flatten().map(Scramble::from).collect(),
        };
        if words.is_empty() {
            return Ok(scrambles);
        }
        if !self.is_given() {
            return match reader.argument(&text)? {
                Given::Story(story) => Ok(vec![story.end(puzzle)?.into()]),
                Given::StateFile(path) => read_scramble_file(puzzle, path, goal, seed, session),
            };
        }
        let effect = puzzle.effect(&reader.of_kind(None).moves(&text)?)?;
        for scramble in &mut scrambles {
            scramble.state = scramble.state.then(&effect)?;
        }
        Ok(scrambles)
    }

    /// What takes the solved puzzle to the one position that these options and the words give.
    pub(crate) fn transform(&self, words: &[String], reader: &Reader<'_>) -> Result<Transform, Failure> {
        let (puzzle, Story { start, setup, alg }) = (reader.puzzle, self.story(&alg_text(words)?, reader)?);
        let start = puzzle.transform_to(start.as_ref().unwrap_or(puzzle.solved()))?;
        Ok(start.then(&puzzle.effect(&setup.then(alg)?)?).map_err(polytwist::Error::from)?)
    }

    /// The one position given, or else the solved one.
    pub(crate) fn read_one(&self, puzzle: &Puzzle, session: &Session) -> Result<State, Failure> {
        Ok(self.story("", &Reader::new(puzzle, session, false))?.end(puzzle)?)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Goal")]
pub(crate) struct GoalArgs {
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
    /// Reach the position after this alg, or in these facelets or this file; with several, any one will do
    #[arg(long, value_name = "ALG|FILE")]
    goal: Vec<String>,
    /// Reach any position that these moves can solve: U,D,R2,L2,F2,B2
    #[arg(long, value_name = "MOVES")]
    subgroup: Option<String>,
    /// The puzzle must end in its starting orientation
    #[arg(long)]
    fixed_frame: bool,
}

impl GoalArgs {
    pub(crate) fn reader<'a>(&self, puzzle: &'a Puzzle, session: &'a Session) -> Reader<'a> {
        Reader::new(puzzle, session, self.fixed_frame)
    }

    pub(crate) fn is_given(&self) -> bool {
        let lists = [&self.only, &self.ignore, &self.orient_only, &self.permute_only, &self.goal];
        self.fixed_frame || self.subgroup.is_some() || lists.iter().any(|list| !list.is_empty())
    }

    pub(crate) fn options(&self, puzzle: &Puzzle, session: &Session) -> Result<GoalOptions, Failure> {
        let [only, ignore, orient_only, permute_only] =
            [&self.only, &self.ignore, &self.orient_only, &self.permute_only]
                .map(|lists| (!lists.is_empty()).then(|| lists.join(",")));
        let mut options = GoalOptions {
            only,
            ignore,
            orient_only,
            permute_only,
            subgroup: self.subgroup.clone(),
            fixed_frame: self.fixed_frame,
            ..GoalOptions::default()
        };
        for goal in &self.goal {
            match self.reader(puzzle, session).argument(goal)? {
                Given::Story(story) => options.targets.push(story.end(puzzle)?),
                Given::StateFile(path) => add_goal_file(puzzle, &mut options, path, session)?,
            }
        }
        Ok(options)
    }
}
