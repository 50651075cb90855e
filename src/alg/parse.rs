//! SiGN text to a tree of words. Only the puzzle can split a word such as `RUR'` into moves.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_until, take_while1};
use nom::character::complete::satisfy;
use nom::combinator::{not, opt, recognize};
use nom::multi::{many0_count, many1_count};
use nom::{IResult, Parser};
use nom_locate::LocatedSpan;

use super::{Brackets, Group, Node, Tree};
use crate::text::{At, Located, Span, is_blank, plain};

/// The deepest nesting of brackets that is read.
const MAX_NESTING: usize = 100;

/// A fault in the brackets, comments or numbers of an alg.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub enum SyntaxError {
    #[error("this `{0}` is never closed")]
    Unclosed(&'static str),
    #[error("this `{0}` closes no bracket of its kind")]
    Unopened(char),
    #[error("`{0}` stands once inside brackets, as in `[A, B]` or `[A: B]`; put spaces between moves")]
    StraySeparator(char),
    #[error("`^` marks moves on the inverse, as in `^(R U)`, and stands outside other brackets")]
    StrayCaret,
    #[error("brackets are nested more than {MAX_NESTING} deep")]
    TooDeep,
    #[error("this number is too large; the limit is 18 digits")]
    NumberTooLarge,
}

/// Text with no blank or bracket in it: one move, or several run together.
#[derive(Clone, Debug, PartialEq)]
pub struct Word<'a> {
    pub text: &'a str,
    pub start: usize,
    /// The digits of a repeat that touch the word, and so might have been meant as its prefix.
    pub lead: &'a str,
}

impl Word<'_> {
    pub fn span(&self) -> Span {
        self.start..self.start + self.text.len()
    }
}

/// An alg as typed.
#[derive(Debug)]
pub struct Syntax<'a> {
    pub normal: Tree<Word<'a>>,
    /// The groups marked `^`, in order. Their inverse follows the normal moves.
    pub on_inverse: Tree<Word<'a>>,
}

type Input<'a> = LocatedSpan<&'a str>;
type Parsed<'a, T> = Result<(Input<'a>, T), Located<SyntaxError>>;

pub fn parse(text: &str) -> Result<Syntax<'_>, Located<SyntaxError>> {
    let mut on_inverse = Tree::default();
    let (rest, normal) = sequence(Input::new(text), 0, &mut on_inverse)?;
    match next_symbol(rest) {
        None => Ok(Syntax { normal, on_inverse }),
        Some((_, symbol, span)) => Err(stray(symbol).at(span)),
    }
}

fn stray(symbol: char) -> SyntaxError {
    if matches!(symbol, ',' | ':') {
        SyntaxError::StraySeparator(symbol)
    } else {
        SyntaxError::Unopened(symbol)
    }
}

/// Reads nodes up to a closing bracket, a separator or the end.
fn sequence<'a>(
    mut input: Input<'a>,
    depth: usize,
    on_inverse: &mut Tree<Word<'a>>,
) -> Parsed<'a, Tree<Word<'a>>> {
    let mut nodes = Vec::new();
    let mut lead = "";
    loop {
        if let Ok((rest, _)) = many1_count(filler).parse(input) {
            (input, lead) = (rest, "");
        }
        if input.starts_with("/*") {
            return Err(SyntaxError::Unclosed("/*").at(input.location_offset()..input.location_offset() + 2));
        }
        if let Ok((rest, found)) = word(input) {
            nodes.push(Node::Move(Word { text: found.fragment(), start: found.location_offset(), lead }));
            input = rest;
            continue;
        }
        let (side, opening) = match next_symbol(input) {
            Some((_, '(' | '[', _)) => (None, input),
            Some((rest, '^', _)) if depth == 0 && matches!(next_symbol(rest), Some((_, '(' | '[', _))) => {
                (Some(()), rest)
            }
            Some((_, '^', span)) => return Err(SyntaxError::StrayCaret.at(span)),
            _ => return Ok((input, Tree(nodes))),
        };
        let (rest, found) = group(opening, depth + 1, on_inverse)?;
        let typed = &opening.fragment()[..opening.len() - rest.len()];
        lead = &typed[typed.trim_end_matches(|symbol: char| symbol.is_ascii_digit()).len()..];
        side.map_or(&mut nodes, |()| &mut on_inverse.0).push(Node::Group(Box::new(found)));
        input = rest;
    }
}

fn group<'a>(input: Input<'a>, depth: usize, on_inverse: &mut Tree<Word<'a>>) -> Parsed<'a, Group<Word<'a>>> {
    let (rest, opener, opened) = next_symbol(input).expect("the caller saw a bracket");
    if depth > MAX_NESTING {
        return Err(SyntaxError::TooDeep.at(opened));
    }
    let (mut rest, first) = sequence(rest, depth, on_inverse)?;
    let (mut brackets, mut second) = (Brackets::Plain, Tree::default());
    if let Some((after, separator @ (',' | ':'), _)) = next_symbol(rest) {
        // A pair in parentheses is a conjugate, as the 2018 Twizzle help has it.
        brackets = if (opener, separator) == ('[', ',') { Brackets::Commutator } else { Brackets::Conjugate };
        (rest, second) = sequence(after, depth, on_inverse)?;
    }
    let (open, close) = if opener == '(' { ("(", ')') } else { ("[", ']') };
    let rest = match next_symbol(rest) {
        Some((rest, symbol, _)) if symbol == close => rest,
        Some((_, symbol, span)) => return Err(stray(symbol).at(span)),
        None => return Err(SyntaxError::Unclosed(open).at(opened)),
    };
    let (end, typed) = repeat(rest).unwrap_or((rest, Input::new("")));
    let count: String = typed.chars().map(plain).filter(|symbol| !matches!(symbol, 'x' | '*')).collect();
    let too_large = || SyntaxError::NumberTooLarge.at(rest.location_offset()..end.location_offset());
    let repeat = read_amount(&count).ok_or_else(too_large)?;
    Ok((end, Group { brackets, first, second, repeat, span: opened.start..end.location_offset() }))
}

/// Reads plain digits with at most one prime before or after them.
pub fn read_amount(text: &str) -> Option<i64> {
    let unprimed = text.strip_suffix('\'').or_else(|| text.strip_prefix('\''));
    let digits = unprimed.unwrap_or(text);
    let is_number = digits.len() <= 18 && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(1) * if unprimed.is_some() { -1 } else { 1 })
}

fn repeat(input: Input<'_>) -> IResult<Input<'_>, Input<'_>> {
    let prime = || one_of("'");
    let count = || (opt(one_of("x*")), take_while1(|symbol| plain(symbol).is_ascii_digit()));
    alt((recognize((count(), opt(prime()))), recognize((prime(), opt(count()))))).parse(input)
}

/// Blanks, a pause or a comment.
fn filler(input: Input<'_>) -> IResult<Input<'_>, Input<'_>> {
    alt((
        take_while1(|symbol| is_blank(symbol) || symbol == '.'),
        recognize((
            alt((tag("//"), tag("#"))),
            take_till(|symbol| matches!(symbol, '\n' | '\r' | '\u{2028}')),
        )),
        recognize((tag("/*"), take_until("*/"), tag("*/"))),
    ))
    .parse(input)
}

fn word(input: Input<'_>) -> IResult<Input<'_>, Input<'_>> {
    let letters = || take_while1(|symbol| !is_blank(symbol) && !"()[],:^./#".contains(plain(symbol)));
    let slash = || recognize((one_of("/"), not(one_of("/*"))));
    recognize((alt((letters(), slash())), many0_count(alt((letters(), slash()))))).parse(input)
}

fn one_of<'a>(
    symbols: &'static str,
) -> impl Parser<Input<'a>, Output = char, Error = nom::error::Error<Input<'a>>> {
    satisfy(move |symbol| symbols.contains(plain(symbol)))
}

fn next_symbol(input: Input<'_>) -> Option<(Input<'_>, char, Span)> {
    let (rest, symbol) = nom::character::complete::anychar::<_, ()>(input).ok()?;
    Some((rest, plain(symbol), input.location_offset()..rest.location_offset()))
}
