//! The one error of the top-level calls: a typed cause, and the place in the user's text.

use std::fmt;

pub use crate::alg::SyntaxError;
pub use crate::format::{FileError, PositionError};
pub use crate::geometry::DescriptionError;
pub use crate::model::{AlgError, ChoiceError, NameError};
pub use crate::perm::OtherPuzzle;
use crate::runtime::Stop;
use crate::solve::{Goal, SolveError};
pub use crate::structure::Unreachable;
use crate::text::{Located, Span};
pub use crate::text::{ReadError, Suggestion};

/// Why a call gave no result. It prints as a sentence for the user.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<(Cause, Option<Place>)>);

/// What went wrong.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub enum Cause {
    #[error("there is no puzzle named `{name}`{nearest}")]
    UnknownPuzzle { name: String, nearest: Suggestion },
    #[error("a cube has from 2 to {most} layers, the same number each way")]
    CubeSize { most: usize },
    #[error(transparent)]
    Description(#[from] DescriptionError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Alg(#[from] AlgError),
    #[error(transparent)]
    Moves(#[from] ChoiceError),
    #[error(transparent)]
    Name(#[from] NameError),
    #[error(transparent)]
    Position(#[from] PositionError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Picture(#[from] PictureError),
    #[error("only a puzzle built from cuts has {0}; this one is defined by its permutations")]
    NeedsCuts(&'static str),
    #[error("these options leave no piece")]
    NothingLeft,
    #[error(
        "this takes pieces from one orbit to another, as a rotation can; add the rotations to the moves to merge those orbits"
    )]
    MixesOrbits,
    #[error("a ksolve file cannot say that a twist is known only in part; write KPuzzle JSON instead")]
    PartialTwist,
    #[error("these goal files hide different pieces; give them one at a time")]
    MasksDiffer,
    #[error(
        "together these free moves can do more than {} different things; free one face, opposite faces or rotations",
        Goal::MAX_FREE_TURNS
    )]
    TooManyFreeTurns,
    #[error(
        "counting these positions would need about {needed} of memory, and {allowed} is allowed; count to a smaller depth with --max-depth, or raise --memory"
    )]
    TooManyPositions { needed: String, allowed: String },
    #[error(
        "the puzzle's selected moves cannot make `{0}`, so it is in no subgroup of theirs; select more moves"
    )]
    NotASubgroup(String),
    #[error("a subgroup is a goal by itself; it goes with no other position and no list of pieces")]
    SubgroupAndMore,
    #[error("this subgroup has laws that its pieces do not show, so its distances cannot be counted")]
    HiddenLaws,
    #[error("these moves all commute, so more than {0} of them would cancel")]
    AllCommute(usize),
    #[error("no solution found{}: every solution has at least {lower_bound} moves", stop.map_or(String::new(), |stop| format!(" ({stop})")))]
    NoSolution { lower_bound: usize, stop: Option<Stop> },
    /// A checkpoint or a shard cannot be used.
    #[error("{0}")]
    Stored(String),
    #[error(transparent)]
    OtherPuzzle(#[from] OtherPuzzle),
    #[error(transparent)]
    Unreachable(#[from] Unreachable),
    #[error(transparent)]
    Stopped(#[from] Stop),
}

/// Why a picture cannot be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub enum PictureError {
    #[error("`{0}` is no colour set; write `colorblind`, or faces and colours as in `U=yellow,F=#0a0`")]
    BadColourSet(String),
    #[error("this puzzle has no face `{name}`; its faces are {faces}")]
    UnknownFace { name: String, faces: String },
    #[error("`{0}` is no colour; write a CSS name such as `orange`, or `#ff8000`")]
    BadColour(String),
    #[error("this is no SVG picture: {0}")]
    BadSvg(String),
    #[error("this picture has no sticker of the puzzle; give each an id such as `{0}-l0-o0`")]
    NoStickers(String),
    #[error("`{id}` is no sticker: the slots of {orbit} are numbered from 0 to {last}")]
    NoSuchSlot { id: String, orbit: String, last: usize },
    #[error("a picture cannot show a subgroup; name pieces instead")]
    Subgroup,
    #[error("a picture of your own has only its one view")]
    OneView,
    #[error("{what} may have at most {most} {unit}")]
    TooLarge { what: &'static str, most: usize, unit: &'static str },
}

/// A place in some text of the user's.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// The lines that hold it, cut short if they are very long.
    pub excerpt: String,
    /// The place within `excerpt`.
    pub span: Span,
    /// The number of the excerpt's first line, from 1.
    pub line: usize,
    /// The byte of the whole text at which the excerpt starts.
    pub offset: usize,
}

impl Place {
    fn new(text: &str, span: Span) -> Self {
        const AROUND: usize = 100;
        let start = text.floor_char_boundary(span.start);
        let end = text.floor_char_boundary(span.end.clamp(start, start + 4 * AROUND));
        let from = text.ceil_char_boundary(start.saturating_sub(AROUND));
        let from = text[from..start].rfind(['\n', '\r']).map_or(from, |index| from + index + 1);
        let to = text.floor_char_boundary(end + AROUND);
        let to = text[end..to].find(['\n', '\r']).map_or(to, |index| end + index);
        let breaks = |symbol: char| text[..from].matches(symbol).count();
        Self {
            excerpt: text[from..to].into(),
            span: start - from..end - from,
            line: 1 + breaks('\n').max(breaks('\r')),
            offset: from,
        }
    }
}

impl Error {
    /// A fault at a place in `text`.
    pub(crate) fn in_text<E: Into<Cause>>(text: &str) -> impl Fn(Located<E>) -> Self {
        move |error| Self(Box::new((error.cause.into(), Some(Place::new(text, error.span)))))
    }

    /// What went wrong.
    pub fn cause(&self) -> &Cause {
        &self.0.0
    }

    /// Where, if the fault is in text that the caller passed.
    pub fn place(&self) -> Option<&Place> {
        self.0.1.as_ref()
    }

    /// False if the input was sound but has no answer, or none was found in time.
    pub fn is_bad_input(&self) -> bool {
        !matches!(
            self.cause(),
            Cause::Unreachable(_)
                | Cause::Stopped(_)
                | Cause::TooManyPositions { .. }
                | Cause::NoSolution { .. }
                | Cause::AllCommute(_)
        )
    }
}

impl From<SolveError> for Cause {
    fn from(error: SolveError) -> Self {
        match error {
            SolveError::Unreachable(why) => why.into(),
            SolveError::Stopped(stop) => stop.into(),
        }
    }
}

impl<E: Into<Cause>> From<E> for Error {
    fn from(cause: E) -> Self {
        Self(Box::new((cause.into(), None)))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause().fmt(formatter)
    }
}

impl std::error::Error for Error {}
