//! SiGN text to a tree of words. Only the puzzle can split a word such as `RUR'` into moves.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_until, take_while1};
use nom::character::complete::satisfy;
use nom::combinator::{opt, recognize};
use nom::{IResult, Parser};
use nom_locate::LocatedSpan;

use super::{Brackets, Group, Node, Tree};
use crate::text::{At, Located, Span, is_blank, is_line_break, plain};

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
    #[error("`/` stands in square brackets, between one move and some plain moves, as in `[F/R]`")]
    StraySlash,
    #[error("`^` marks moves on the inverse, as in `^(R U)`, and stands outside other brackets")]
    StrayCaret,
    #[error("brackets are nested more than {MAX_NESTING} deep")]
    TooDeep,
    #[error("this number is too large; the limit is 18 digits")]
    NumberTooLarge,
}

/// Text with no blank or bracket in it: one move, or several run together.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TypedWord<'a> {
    pub text: &'a str,
    pub start: usize,
    /// The digits of a repeat that touch the word, and so might have been meant as its prefix.
    pub lead: &'a str,
    /// How often it is made. Only `[A/B]` makes this other than 1.
    pub times: i64,
}

impl<'a> TypedWord<'a> {
    pub(crate) fn new(text: &'a str, start: usize) -> Self {
        Self { text, start, lead: "", times: 1 }
    }

    pub(crate) fn span(&self) -> Span {
        self.start..self.start + self.text.len()
    }
}

/// An alg as typed.
#[derive(Debug)]
pub(crate) struct Syntax<'a> {
    pub normal: Tree<TypedWord<'a>>,
    /// The groups marked `^`, in order. Their inverse follows the normal moves.
    pub on_inverse: Tree<TypedWord<'a>>,
    /// The number of commas outside brackets, which only separate moves.
    pub commas: usize,
}

type Input<'a> = LocatedSpan<&'a str>;
type Parsed<'a, T> = Result<(Input<'a>, T), Located<SyntaxError>>;

/// The characters that end a word.
const PUNCTUATION: &str = "()[],:^./#";

/// Says whether a name that a file gives would be cut up, unless [`parse`] is told of it.
pub(crate) fn has_punctuation(name: &str) -> bool {
    name.contains(|symbol| PUNCTUATION.contains(plain(symbol)))
}

/// `odd_names` are the puzzle's names that have punctuation in them.
pub(crate) fn parse<'a>(text: &'a str, odd_names: &[&str]) -> Result<Syntax<'a>, Located<SyntaxError>> {
    let mut grammar = Grammar { odd_names, on_inverse: Tree::default(), commas: 0 };
    let (mut input, mut normal) = (Input::new(text), Tree::default());
    loop {
        let (rest, line) = grammar.line(input)?;
        normal.0.extend(line.0);
        match next_symbol(rest) {
            None => return Ok(Syntax { normal, on_inverse: grammar.on_inverse, commas: grammar.commas }),
            Some((rest, symbol, _)) if is_line_break(symbol) => input = rest,
            Some((_, symbol, span)) => return Err(stray(symbol).at(span)),
        }
    }
}

fn stray(symbol: char) -> SyntaxError {
    match symbol {
        ',' | ':' => SyntaxError::StraySeparator(symbol),
        '/' => SyntaxError::StraySlash,
        _ => SyntaxError::Unopened(symbol),
    }
}

struct Grammar<'a, 'n> {
    odd_names: &'n [&'n str],
    on_inverse: Tree<TypedWord<'a>>,
    commas: usize,
}

impl<'a> Grammar<'a, '_> {
    /// One line outside brackets: moves with commas between them, or the conjugate `A: B`.
    fn line(&mut self, input: Input<'a>) -> Parsed<'a, Tree<TypedWord<'a>>> {
        let (mut rest, mut first) = self.sequence(input, 0)?;
        if let Some((after, ':', colon)) = next_symbol(rest) {
            let (rest, second) = self.sequence(after, 0)?;
            if first.0.is_empty() || second.0.is_empty() {
                return Err(stray(':').at(colon));
            }
            let span = input.location_offset()..rest.location_offset();
            let group = Group { brackets: Brackets::Conjugate, first, second, repeat: 1, span };
            return Ok((rest, Tree(vec![Node::Group(Box::new(group))])));
        }
        while let Some((after, ',', _)) = next_symbol(rest) {
            let (end, more) = self.sequence(after, 0)?;
            first.0.extend(more.0);
            self.commas += 1;
            rest = end;
        }
        Ok((rest, first))
    }

    /// Reads nodes up to a closing bracket, a separator or the end; outside brackets, the end of the line.
    fn sequence(&mut self, mut input: Input<'a>, depth: usize) -> Parsed<'a, Tree<TypedWord<'a>>> {
        let mut nodes = Vec::new();
        let mut lead = "";
        loop {
            if let Some((rest, found)) = self.word(input) {
                nodes.push(Node::Move(TypedWord {
                    lead,
                    ..TypedWord::new(found.fragment(), found.location_offset())
                }));
                (input, lead) = (rest, "");
                continue;
            }
            if let Ok((rest, _)) = filler(input, depth > 0) {
                (input, lead) = (rest, "");
                continue;
            }
            if input.starts_with("/*") {
                let start = input.location_offset();
                return Err(SyntaxError::Unclosed("/*").at(start..start + 2));
            }
            let (is_on_inverse, opening) = match next_symbol(input) {
                Some((_, '(' | '[', _)) => (false, input),
                Some((rest, '^', _))
                    if depth == 0 && matches!(next_symbol(rest), Some((_, '(' | '[', _))) =>
                {
                    (true, rest)
                }
                Some((_, '^', span)) => return Err(SyntaxError::StrayCaret.at(span)),
                _ => return Ok((input, Tree(nodes))),
            };
            let (rest, found) = self.group(opening, depth + 1)?;
            let typed = &opening.fragment()[..opening.len() - rest.len()];
            lead = &typed[typed.trim_end_matches(|symbol: char| symbol.is_ascii_digit()).len()..];
            let side = if is_on_inverse { &mut self.on_inverse.0 } else { &mut nodes };
            let is_slashed =
                matches!(found.first.0.iter().rev().nth(1), Some(Node::Move(word)) if word.times < 0);
            if is_slashed && found.brackets == Brackets::Plain && found.repeat == 1 {
                side.extend(found.first.0);
            } else {
                side.push(Node::Group(Box::new(found)));
            }
            input = rest;
        }
    }

    fn group(&mut self, input: Input<'a>, depth: usize) -> Parsed<'a, Group<TypedWord<'a>>> {
        let (rest, opener, opened) = next_symbol(input).expect("the caller saw a bracket");
        let (rest, contents) = self.contents(rest, opener, opened.clone(), depth)?;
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
        Ok((end, Group { repeat, span: opened.start..end.location_offset(), ..contents }))
    }

    /// What stands inside brackets, or after the colon in square ones. `opened` is the place of that sign.
    fn contents(
        &mut self,
        input: Input<'a>,
        opener: char,
        opened: Span,
        depth: usize,
    ) -> Parsed<'a, Group<TypedWord<'a>>> {
        if depth > MAX_NESTING {
            return Err(SyntaxError::TooDeep.at(opened));
        }
        let (mut rest, mut first) = self.sequence(input, depth)?;
        let (mut brackets, mut second) = (Brackets::Plain, Tree::default());
        match (opener, next_symbol(rest)) {
            ('[', Some((after, ',', _))) => {
                brackets = Brackets::Commutator;
                (rest, second) = self.sequence(after, depth)?;
            }
            ('[', Some((after, ':', colon))) => {
                let (end, inner) = self.contents(after, opener, colon, depth + 1)?;
                let is_plain = inner.brackets == Brackets::Plain;
                second = if is_plain { inner.first } else { Tree(vec![Node::Group(Box::new(inner))]) };
                (rest, brackets) = (end, Brackets::Conjugate);
            }
            ('[', Some((after, '/', slash))) => {
                let (end, setup) = self.sequence(after, depth)?;
                first = slashed(&first, &setup).ok_or_else(|| SyntaxError::StraySlash.at(slash))?;
                rest = end;
            }
            // A pair in parentheses is a conjugate, as the 2018 Twizzle help has it.
            (_, Some((after, ',' | ':', _))) => {
                brackets = Brackets::Conjugate;
                (rest, second) = self.sequence(after, depth)?;
            }
            _ => {}
        }
        Ok((rest, Group { brackets, first, second, repeat: 1, span: opened.start..rest.location_offset() }))
    }

    fn word(&self, input: Input<'a>) -> Option<(Input<'a>, Input<'a>)> {
        let mut length = 0;
        while let Some(symbol) = input.fragment()[length..].chars().next() {
            let rest = &input.fragment()[length..];
            let is_comment = rest.starts_with("//") || rest.starts_with("/*");
            let names = self.odd_names.iter().filter(|name| !is_comment && rest.starts_with(**name));
            match names.map(|name| name.len()).max() {
                Some(name) => length += name,
                None if is_blank(symbol) || PUNCTUATION.contains(plain(symbol)) => break,
                None => length += symbol.len_utf8(),
            }
        }
        (length > 0).then(|| nom::Input::take_split(&input, length))
    }
}

/// `[A/B]` is `A B A2 B' A`. `None` unless `A` is one word and `B` is words.
fn slashed<'a>(turn: &Tree<TypedWord<'a>>, setup: &Tree<TypedWord<'a>>) -> Option<Tree<TypedWord<'a>>> {
    let made = |node: &Node<TypedWord<'a>>, times: i64| match node {
        Node::Move(word) if word.times == 1 => Some(Node::Move(TypedWord { times, ..word.clone() })),
        _ => None,
    };
    let ([turn], [_, ..]) = (&turn.0[..], &setup.0[..]) else { return None };
    let mut nodes = vec![made(turn, 1)];
    nodes.extend(setup.0.iter().map(|node| made(node, 1)));
    nodes.push(made(turn, 2));
    nodes.extend(setup.0.iter().rev().map(|node| made(node, -1)));
    nodes.push(made(turn, 1));
    nodes.into_iter().collect::<Option<_>>().map(Tree)
}

/// Reads plain digits with at most one prime before or after them.
pub(crate) fn read_amount(text: &str) -> Option<i64> {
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
fn filler(input: Input<'_>, crosses_lines: bool) -> IResult<Input<'_>, Input<'_>> {
    alt((
        take_while1(|symbol| is_blank(symbol) && (crosses_lines || !is_line_break(symbol))),
        tag("."),
        recognize((alt((tag("//"), tag("#"))), take_till(is_line_break))),
        recognize((tag("/*"), take_until("*/"), tag("*/"))),
    ))
    .parse(input)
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
