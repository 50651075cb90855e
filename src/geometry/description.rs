//! Reading a line such as `c f 1/3`: a solid, then pairs of a cut and its depth.

use std::fmt;
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_while, take_while1};
use nom::character::complete::{digit0, digit1, one_of, satisfy};
use nom::combinator::{fail, not, opt, recognize, value};
use nom::multi::many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::solid::Solid;
use super::{MAX_CUTS, MAX_STICKERS};
use crate::text::{At, Located, Span, excerpt, is_blank, plain, span_of};

/// A Platonic solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)] // The names say it.
pub(crate) enum Shape {
    Tetrahedron,
    Cube,
    Octahedron,
    Dodecahedron,
    Icosahedron,
}

/// The direction that a cut faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)] // The names say it.
pub(crate) enum CutKind {
    Face,
    Vertex,
    Edge,
}

/// One plane, repeated under every rotation of the solid.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cut {
    /// The direction that it faces.
    pub kind: CutKind,
    /// Its distance from the centre, where a face is at 1.
    pub depth: f64,
    /// The number of decimals typed, if the depth was a plain number.
    pub(crate) decimals: Option<i32>,
    pub(crate) span: Span,
}

/// A solid and its cuts. It prints as it is read.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Description {
    /// The solid.
    pub shape: Shape,
    /// The cuts, as typed.
    pub cuts: Vec<Cut>,
}

/// Why a description gives no puzzle.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub enum DescriptionError {
    #[error("`{0}` is not a solid; the solids are t, c, o, d and i, as in `c f 0.333`")]
    UnknownSolid(String),
    #[error("`{0}` is not a cut; the cuts are f (face), v (vertex) and e (edge), each with one depth")]
    UnknownCut(String),
    #[error("`{0}` has no cuts; add a cut and its depth, as in `{0} f 0.5`")]
    NoCuts(char),
    #[error("the cut `{0}` needs a depth, as in `{0} 0.5`")]
    MissingDepth(char),
    #[error("`{0}` is not a depth; write a number or a formula, such as 0.333, 1/3 or 1/sqrt(3)")]
    BadDepth(String),
    #[error("a cut at {depth} misses the solid; the range for `{cut}` is above {low:.6} and below {high:.6}")]
    Misses { cut: String, depth: f64, low: f64, high: f64 },
    #[error("a puzzle may have at most {MAX_CUTS} cuts")]
    TooManyCuts,
    #[error("these cuts make more than {MAX_STICKERS} stickers, which is the limit")]
    TooManyStickers,
    #[error("these cuts make pieces too thin to tell apart; move a depth by 0.000001 or more")]
    TooThin,
}

impl Shape {
    /// All five.
    pub(crate) const ALL: [Self; 5] =
        [Self::Tetrahedron, Self::Cube, Self::Octahedron, Self::Dodecahedron, Self::Icosahedron];

    /// Its name, in lower case.
    pub(crate) fn name(self) -> &'static str {
        ["tetrahedron", "cube", "octahedron", "dodecahedron", "icosahedron"][self as usize]
    }

    /// Its letter in a description.
    pub(crate) fn letter(self) -> char {
        self.name().as_bytes()[0].into()
    }

    /// The depths at which a cut only touches the solid. Every cut lies between them.
    pub(crate) fn depth_range(self, kind: CutKind) -> (f64, f64) {
        Solid::of(self).reach(kind)
    }

    /// Says whether both ends of an axis are alike, so that a negative depth gives nothing new.
    pub(crate) fn has_like_ends(self, kind: CutKind) -> bool {
        self != Self::Tetrahedron || kind == CutKind::Edge
    }
}

impl CutKind {
    /// All three.
    pub(crate) const ALL: [Self; 3] = [Self::Face, Self::Vertex, Self::Edge];

    /// Its name, in lower case.
    pub(crate) fn name(self) -> &'static str {
        ["face", "vertex", "edge"][self as usize]
    }

    /// Its letter in a description.
    pub(crate) fn letter(self) -> char {
        self.name().as_bytes()[0].into()
    }
}

fn is_named(word: &str, name: &str) -> bool {
    word.eq_ignore_ascii_case(name) || word.eq_ignore_ascii_case(&name[..1])
}

impl FromStr for Shape {
    type Err = DescriptionError;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|shape| is_named(word, shape.name()))
            .ok_or_else(|| DescriptionError::UnknownSolid(excerpt(word)))
    }
}

impl FromStr for CutKind {
    type Err = DescriptionError;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|kind| is_named(word, kind.name()))
            .ok_or_else(|| DescriptionError::UnknownCut(excerpt(word)))
    }
}

impl Cut {
    /// A cut at exactly this depth.
    pub(crate) fn new(kind: CutKind, depth: f64) -> Self {
        Self { kind, depth, decimals: None, span: 0..0 }
    }
}

impl Description {
    pub(crate) fn span(&self) -> Span {
        0..self.cuts.last().map_or(0, |cut| cut.span.end)
    }
}

impl fmt::Display for Description {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.shape.letter())?;
        self.cuts.iter().try_for_each(|cut| write!(formatter, " {} {}", cut.kind.letter(), cut.depth))
    }
}

impl FromStr for Description {
    type Err = Located<DescriptionError>;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (word, mut rest) = letters(text);
        let shape: Shape = word.parse().map_err(|error: DescriptionError| error.at(span_of(word, text)))?;
        let mut cuts = Vec::new();
        while !skip_separators(rest).is_empty() {
            let (word, after) = letters(rest);
            let kind: CutKind =
                word.parse().map_err(|error: DescriptionError| error.at(span_of(word, text)))?;
            let start = after.trim_start_matches(is_blank);
            if start.is_empty() || token(start).parse::<CutKind>().is_ok() {
                return Err(DescriptionError::MissingDepth(kind.letter()).at(span_of(word, text)));
            }
            let ends_well = |after: &str| {
                after.is_empty() || (skip_separators(after).len() < after.len() && !after.starts_with(",0"))
            };
            let Some((after, depth)) =
                sum(start, 0).ok().filter(|(after, depth)| depth.is_finite() && ends_well(after))
            else {
                return Err(DescriptionError::BadDepth(excerpt(token(start))).at(span_of(token(start), text)));
            };
            let typed = &start[..start.len() - after.len()];
            if cuts.len() == MAX_CUTS {
                return Err(DescriptionError::TooManyCuts.at(span_of(typed, text)));
            }
            cuts.push(Cut { kind, depth, decimals: decimals(typed), span: span_of(typed, text) });
            rest = after;
        }
        if cuts.is_empty() {
            Err(DescriptionError::NoCuts(shape.letter()).at(span_of(word, text)))
        } else {
            Ok(Self { shape, cuts })
        }
    }
}

fn skip_separators(text: &str) -> &str {
    text.trim_start_matches(|symbol| {
        is_blank(symbol) || matches!(symbol, ',' | ';' | '"' | '“' | '”') || plain(symbol) == '\''
    })
}

fn token(text: &str) -> &str {
    text.split(is_blank).next().unwrap_or(text)
}

/// The next word and what follows it. A word with no letters is taken whole, to be named in an error.
fn letters(text: &str) -> (&str, &str) {
    let text = skip_separators(text);
    let length = text.find(|symbol: char| !symbol.is_alphabetic()).unwrap_or(text.len());
    text.split_at(if length == 0 { token(text).len() } else { length })
}

fn decimals(typed: &str) -> Option<i32> {
    let typed = typed.trim_start_matches(|symbol| matches!(plain(symbol), '+' | '-'));
    number(typed).ok().filter(|(rest, _)| rest.is_empty())?;
    let (digits, exponent) = typed.split_once(['e', 'E']).unwrap_or((typed, "0"));
    let fraction = digits.split_once(['.', ',']).map_or(0, |(_, fraction)| fraction.len().min(99));
    Some(fraction as i32 - i32::from(exponent.parse::<i16>().ok()?))
}

fn number(input: &str) -> IResult<&str, f64> {
    let digits = alt((recognize((digit0, one_of(".,"), digit1)), recognize((digit1, opt(tag("."))))));
    let exponent = (one_of("eE"), opt(one_of("+-")), digit1);
    recognize((digits, opt(exponent))).map_res(|text: &str| text.replace(',', ".").parse()).parse(input)
}

fn operator<'a>(
    symbols: &'static str,
) -> impl Parser<&'a str, Output = char, Error = nom::error::Error<&'a str>> {
    preceded(take_while(is_blank), satisfy(move |symbol| symbols.contains(plain(symbol)))).map(plain)
}

fn product(input: &str, nesting: usize) -> IResult<&str, f64> {
    let factor = |input| factor(input, nesting);
    let multiply =
        |left: f64, (symbol, right): (char, f64)| if symbol == '*' { left * right } else { left / right };
    (factor, many0((operator("*/⁄"), factor)))
        .map(|(first, rest)| rest.into_iter().fold(first, multiply))
        .parse(input)
}

fn sum(input: &str, nesting: usize) -> IResult<&str, f64> {
    let term = |input| product(input, nesting);
    let add =
        |left: f64, (symbol, right): (char, f64)| if symbol == '+' { left + right } else { left - right };
    // In `v 1 -2` a cut's letter was left out: it is no difference.
    let sign = preceded(
        not((take_while1(is_blank), satisfy(|symbol| matches!(plain(symbol), '+' | '-')), number)),
        operator("+-"),
    );
    (term, many0((sign, term))).map(|(first, rest)| rest.into_iter().fold(first, add)).parse(input)
}

fn factor(input: &str, nesting: usize) -> IResult<&str, f64> {
    if nesting > 32 {
        return fail().parse(input);
    }
    let inner = |input| factor(input, nesting + 1);
    alt((
        number,
        delimited(operator("("), |input| sum(input, nesting + 1), operator(")")),
        preceded(alt((tag_no_case("sqrt"), tag("√"))), inner).map(f64::sqrt),
        (operator("+-"), inner).map(|(sign, size)| if sign == '-' { -size } else { size }),
        value((1.0 + 5f64.sqrt()) / 2.0, alt((tag_no_case("phi"), tag("φ")))),
        value(1.0 / 2.0, tag("½")),
        value(1.0 / 3.0, tag("⅓")),
        value(2.0 / 3.0, tag("⅔")),
    ))
    .parse(input.trim_start_matches(is_blank))
}
