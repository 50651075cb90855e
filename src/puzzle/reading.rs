//! The one place that decides what a piece of text is: an alg, facelets, a net, a list of pieces, a link or a file.

use std::path::Path;

use super::tally::Tally;
use super::{Alg, Puzzle, State};
use crate::error::{Cause, Error};
use crate::format::link::{self, AlgLink};
use crate::format::reid;
use crate::text::{Located, Noted, ReadError, excerpt, is_blank, is_line_break};

/// With one of these, a word names a file even where it could be moves and a pause.
const EXTENSIONS: [&str; 5] = ["json", "scr", "tws", "def", "txt"];

/// What the caller knows about some text.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    /// Settles any doubt between an alg and facelets.
    pub kind: Option<TextKind>,
    /// Face letters and colour initials mean their own faces, even where the centres have moved.
    pub fixed_frame: bool,
    /// There is a file of this name. It is meant if the text is nothing else.
    pub file_exists: bool,
}

/// The kinds of text that can look alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    /// Moves, or a link that holds them.
    Alg,
    /// Facelets, a net or a list of pieces.
    Facelets,
}

/// A position and the moves that follow it.
#[derive(Clone, Debug, Default)]
pub struct Story {
    /// The position that stickers or pieces give, if any.
    pub start: Option<State>,
    /// The set-up of a link.
    pub setup: Alg,
    /// The moves after that.
    pub alg: Alg,
}

impl Story {
    fn at(start: State) -> Noted<Self> {
        Noted::plain(Self { start: Some(start), ..Self::default() })
    }

    fn of_alg(alg: Alg) -> Self {
        Self { alg, ..Self::default() }
    }

    /// The position at its end.
    pub fn end(&self, puzzle: &Puzzle) -> Result<State, Error> {
        self.start.as_ref().unwrap_or(puzzle.solved()).after(&self.setup)?.after(&self.alg)
    }

    /// The set-up and the alg together, unless it starts from a position of its own.
    pub fn into_moves(self) -> Result<Alg, Error> {
        match self.start {
            Some(_) => Err(ReadError::NotMoves.into()),
            None => self.setup.then(self.alg),
        }
    }
}

fn refusal(text: &str, cause: ReadError) -> Error {
    Error::in_text(text)(Located { cause, span: 0..text.len() })
}

impl Puzzle {
    /// Decides what some text is, and reads it. Text with two real readings is refused.
    ///
    /// `None` if it is the name of a file, which the caller may open.
    pub fn read(&self, text: &str, options: &ReadOptions) -> Result<Option<Noted<Story>>, Error> {
        let story = match link::read(text).filter(|_| options.kind != Some(TextKind::Facelets)) {
            Some((link, rest)) => self.read_link(&link, rest, options),
            None => {
                let extension = Path::new(text).extension().filter(|_| !text.contains(is_line_break));
                let is_named = extension
                    .is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)));
                let story = self.read_typed(text, options);
                let is_file = match &story {
                    Ok(_) => is_named && !text.contains(is_blank),
                    Err(_) => is_named || options.file_exists,
                };
                if is_file {
                    return Ok(None);
                }
                story
            }
        };
        story.map(Some)
    }

    /// Like [`Puzzle::read`], where no file can be opened.
    pub fn read_story(&self, text: &str, options: &ReadOptions) -> Result<Noted<Story>, Error> {
        self.read(text, options)?.ok_or_else(|| refusal(text, ReadError::NamesFile))
    }

    /// The position that an alg, facelets, a net, a list of pieces or a link gives.
    pub fn read_position(&self, text: &str, options: &ReadOptions) -> Result<Noted<State>, Error> {
        let Noted { value: story, notes } = self.read_story(text, options)?;
        Ok(Noted { value: story.end(self)?, notes })
    }

    fn read_as_alg(&self, text: &str) -> Result<Noted<Alg>, Error> {
        let typed =
            self.definition.read_typed_alg(text, self.options.dialect).map_err(Error::in_text(text))?;
        Ok(typed.alg.map(|tree| Alg::new(&self.definition, tree)))
    }

    fn read_as_pieces(&self, text: &str) -> Result<Noted<Story>, Error> {
        let transform = reid::read(&self.full, text).map_err(Error::in_text(text))?;
        self.reduced(self.full.solved().then(&transform)).map(Story::at)
    }

    /// Cycles in brackets, as we print them. `(RU)` moves no piece, and is left to be an alg.
    fn read_as_cycles(&self, text: &str) -> Option<Noted<Story>> {
        if !text.trim_start().starts_with('(') {
            return None;
        }
        let mut story = Story::at(self.read_cycles(text).ok().filter(|state| state != self.solved())?);
        story.notes.push("this is read as cycles of pieces; in an alg, put spaces between the moves".into());
        Some(story)
    }

    /// Text that is no link.
    fn read_typed(&self, text: &str, options: &ReadOptions) -> Result<Noted<Story>, Error> {
        match (options.kind, self.model()) {
            (Some(TextKind::Facelets), _) => match self.read_facelets_in_frame(text, options.fixed_frame) {
                Err(_) if reid::resembles(&self.full, text) => self.read_as_pieces(text),
                facelets => facelets.map(Story::at),
            },
            (Some(TextKind::Alg), _) | (None, None) => Ok(self.read_as_alg(text)?.map(Story::of_alg)),
            (None, Some(model)) => self.decide(text, &Tally::new(text, model), options.fixed_frame),
        }
    }

    /// Chooses between an alg, facelets and a list of pieces. A faulty one gets the error of its own kind.
    fn decide(&self, text: &str, tally: &Tally<'_>, fixed_frame: bool) -> Result<Noted<Story>, Error> {
        let alg = self.definition.read_typed_alg(text, self.options.dialect).map_err(Error::in_text(text));
        let story_of = |tree| Story::of_alg(Alg::new(&self.definition, tree));
        let is_split = alg.as_ref().is_ok_and(|typed| typed.has_split);
        // Every word is one move, as in all that we print.
        let is_spaced_alg = alg.is_ok() && !is_split && !tally.is_spaced_colours();
        let has_right_colours = tally.has_room() && self.layout()?.split(text).is_ok();
        let facelets = || self.read_facelets_in_frame(text, fixed_frame);

        if has_right_colours {
            match facelets() {
                Ok(state) if !is_spaced_alg || tally.has_comment_sign() => return Ok(Story::at(state)),
                Ok(_) if tally.has_word_for_each_sticker() => {
                    let (alg, facelets) = (excerpt(text.trim()), excerpt(&text.replace(is_blank, "")));
                    return Err(refusal(text, ReadError::AlgOrFacelets { alg, facelets }));
                }
                Err(error)
                    if is_spaced_alg && tally.has_word_for_each_sticker() && tally.has_only_letters() =>
                {
                    let mut story = alg?.alg.map(story_of);
                    story.notes.push(format!("this is read as an alg; as facelets, {error}"));
                    return Ok(story);
                }
                _ => {}
            }
        }
        if !is_spaced_alg && let Some(story) = self.read_as_cycles(text) {
            return Ok(story);
        }
        if !is_spaced_alg && reid::resembles(&self.full, text) {
            return self.read_as_pieces(text);
        }
        if is_split && tally.is_row_of_net() {
            return Err(refusal(text, ReadError::RowOfNet));
        }
        let is_faulty_facelets = match &alg {
            _ if tally.is_spaced_colours() => true,
            Ok(_) if has_right_colours && tally.has_comment_sign() => true,
            Ok(_) => is_split && (tally.is_run_of_faces() || (has_right_colours && tally.has_only_letters())),
            Err(_) => {
                (has_right_colours || tally.is_run_of_faces() || tally.is_run_of_colours())
                    && !self.is_mostly_moves(text)
            }
        };
        if is_faulty_facelets { facelets().map(Story::at) } else { Ok(alg?.alg.map(story_of)) }
    }

    /// Says whether three in four of the first words are one move each.
    fn is_mostly_moves(&self, text: &str) -> bool {
        let words: Vec<&str> = text.split(is_blank).filter(|word| !word.is_empty()).take(64).collect();
        let is_move = |word: &&&str| {
            let typed = self.definition.read_typed_alg(word, self.options.dialect);
            typed.is_ok_and(|typed| !typed.has_split && !typed.alg.value.is_empty())
        };
        4 * words.iter().filter(is_move).count() >= 3 * words.len()
    }

    /// `rest` is what follows the link, and is taken as further moves.
    fn read_link(&self, link: &AlgLink, rest: &str, options: &ReadOptions) -> Result<Noted<Story>, Error> {
        if [&link.stickers, &link.setup, &link.alg].iter().all(|field| field.is_empty()) {
            return Err(ReadError::EmptyLink.into());
        }
        if let Some(name) = link.puzzle.as_ref().filter(|name| self.is_other_than(name)) {
            return Err(ReadError::OtherPuzzle(excerpt(name)).into());
        }
        let start = match &*link.stickers {
            "" => None,
            stickers => Some(self.read_facelets_in_frame(stickers, options.fixed_frame)?),
        };
        let (setup, alg, rest) =
            (self.read_as_alg(&link.setup)?, self.read_as_alg(&link.alg)?, self.read_as_alg(rest)?);
        let mut notes = [setup.notes, alg.notes, rest.notes].concat();
        let mut setup = setup.value;
        if link.is_anchored_at_end {
            setup = setup.then(alg.value.inverse())?;
            notes
                .push("this link's alg ends at its set-up, so it starts from the case that it solves".into());
        }
        Ok(Noted { value: Story { start, setup, alg: alg.value.then(rest.value)? }, notes })
    }

    /// Says whether a name is known to be that of a different puzzle. A file could be any.
    fn is_other_than(&self, name: &str) -> bool {
        let Some(ours) = self.model().filter(|_| name != self.definition.name()) else { return false };
        let slices = |puzzle: &Self| puzzle.full.axes.iter().map(|axis| axis.slices.len()).sum::<usize>();
        match Self::new(name) {
            Ok(named) => named.model().is_none_or(|theirs| {
                (theirs.shape(), theirs.stickers(), slices(&named))
                    != (ours.shape(), ours.stickers(), slices(self))
            }),
            Err(error) => matches!(error.cause(), Cause::CubeSize { .. }),
        }
    }
}
