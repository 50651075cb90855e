//! Giving the text of arguments and batches to the library's reader, and opening the files that it names.

use std::path::Path;

use crate::input::read_text;
use crate::{Failure, Session};
use polytwist::error::ReadError;
use polytwist::puzzle::{Alg, ReadOptions, Story, TextKind};
use polytwist::{Error, Puzzle, State};

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub puzzle: &'a Puzzle,
    pub session: &'a Session,
    options: ReadOptions,
}

/// What an argument gives.
pub(crate) enum Given<'a> {
    Story(Story),
    /// A `.scr` file or a KPuzzle pattern, which positions and goals read differently.
    StateFile(&'a Path),
}

impl<'a> Reader<'a> {
    pub(crate) fn new(puzzle: &'a Puzzle, session: &'a Session, fixed_frame: bool) -> Self {
        Self { puzzle, session, options: ReadOptions { fixed_frame, ..ReadOptions::default() } }
    }

    /// Takes the value of `--input`.
    pub(crate) fn expecting(self, kind: Option<&str>) -> Self {
        self.of_kind(kind.map(|kind| if kind == "alg" { TextKind::Alg } else { TextKind::Facelets }))
    }

    pub(crate) fn of_kind(mut self, kind: Option<TextKind>) -> Self {
        self.options.kind = kind;
        self
    }

    /// A line of a batch. It opens no file.
    pub(crate) fn line(&self, text: &str) -> Result<State, Failure> {
        Ok(self.session.noted(self.puzzle.read_position(text, &self.options)?))
    }

    pub(crate) fn argument<'t>(&self, text: &'t str) -> Result<Given<'t>, Failure> {
        let path = Path::new(text);
        let options = ReadOptions { file_exists: path.exists(), ..self.options };
        if let Some(story) = self.puzzle.read(text, &options)? {
            return Ok(Given::Story(self.session.noted(story)));
        }
        // A pipe can be read only once, and is left to the reader of state files.
        if path.exists() && !path.is_file() {
            return Ok(Given::StateFile(path));
        }
        let contents = read_text(path)?;
        let is_state_file = contents.trim_start().starts_with('{')
            || contents.lines().any(|line| line.split_whitespace().next() == Some("End"))
            || super::has_extension(path, &["scr", "json", "tws"]);
        if is_state_file {
            return Ok(Given::StateFile(path));
        }
        let story = self.puzzle.read_story(&contents, &self.options).map_err(Failure::in_file(path))?;
        Ok(Given::Story(self.session.noted(story)))
    }

    /// An argument where only moves will do.
    pub(crate) fn moves(&self, text: &str) -> Result<Alg, Failure> {
        Ok(self.story_of_moves(text)?.into_moves()?)
    }

    /// An alg that solves a case. A link's set-up makes the case, and is no part of that alg.
    pub(crate) fn case(&self, text: &str) -> Result<Alg, Failure> {
        Ok(Story { setup: Alg::default(), ..self.story_of_moves(text)? }.into_moves()?)
    }

    fn story_of_moves(&self, text: &str) -> Result<Story, Failure> {
        match self.argument(text)? {
            Given::Story(story) => Ok(story),
            Given::StateFile(_) => Err(Error::from(ReadError::NotMoves).into()),
        }
    }
}
