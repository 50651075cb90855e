//! A ksolve file as lines of tokens, and its blocks of vectors.

use std::iter::Peekable;

use nom::Parser;
use nom::bytes::complete::{take_till1, take_while};
use nom::character::complete::u32 as unsigned;
use nom::combinator::{all_consuming, verify};
use nom::multi::many0;
use nom::sequence::preceded;

use crate::format::import::{Checked, FileError, Orbits, Placed};
use crate::text::{At, Span, excerpt, is_blank, span_of};

/// The tokens of a line that has any.
pub type Line<'a> = Vec<&'a str>;

pub struct Lines<'a> {
    text: &'a str,
    rest: Peekable<Box<dyn Iterator<Item = Line<'a>> + 'a>>,
}

/// One set's part of a block.
pub struct Vectors<'a> {
    pub orbit: usize,
    pub labels: Line<'a>,
    pub twists: Option<Line<'a>>,
}

fn tokens(line: &str) -> Line<'_> {
    let token = verify(take_till1(is_blank), |token: &str| !token.starts_with('#'));
    let found: nom::IResult<&str, Line<'_>> = many0(preceded(take_while(is_blank), token)).parse(line);
    let mut tokens = found.map(|(_, tokens)| tokens).unwrap_or_default();
    // A comment may follow a number or `End` with no space.
    if let Some((index, (before, _))) =
        tokens.iter().enumerate().find_map(|(index, token)| Some((index, token.split_once('#')?)))
    {
        tokens.truncate(index);
        tokens.push(before);
    }
    tokens
}

pub fn is_keyword(token: &str, keyword: &str) -> bool {
    token.eq_ignore_ascii_case(keyword)
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        // Ctrl-Z ends a file that was saved under DOS.
        let lines = text.split(['\n', '\r', '\u{1a}']).map(tokens).filter(|line| !line.is_empty());
        Self { text, rest: (Box::new(lines) as Box<dyn Iterator<Item = _>>).peekable() }
    }

    pub fn next(&mut self) -> Option<Line<'a>> {
        self.rest.next()
    }

    pub fn span(&self, tokens: &[&str]) -> Span {
        span_of(tokens[0], self.text).start..span_of(tokens[tokens.len() - 1], self.text).end
    }

    pub fn placed(&self, tokens: &[&'a str]) -> Placed<&'a str> {
        (&self.text[self.span(tokens)], self.span(tokens))
    }

    /// Reads a number of at least `base`, and counts it from there.
    pub fn number(&self, token: &str, base: u32) -> Checked<u32> {
        let number = all_consuming(unsigned::<_, ()>)
            .parse(token)
            .ok()
            .and_then(|(_, number)| number.checked_sub(base));
        number.ok_or_else(|| FileError::BadNumber(excerpt(token)).at(self.span(&[token])))
    }

    pub fn list<T>(&self, line: &[&str], read: impl Fn(&str) -> Checked<T>) -> Checked<Placed<Vec<T>>> {
        Ok((line.iter().map(|token| read(token)).collect::<Checked<_>>()?, self.span(line)))
    }

    /// The next line of the block that `opening` opened, or `None` at its `End`.
    pub fn next_in_block(&mut self, opening: &[&str]) -> Checked<Option<Line<'a>>> {
        let line = self.next().ok_or_else(|| FileError::MissingEnd.at(self.span(opening)))?;
        Ok(Some(line).filter(|line| !matches!(line[..], [token] if is_keyword(token, "End"))))
    }

    /// Reads the sets of a block, and its `End`.
    pub fn block(&mut self, opening: &[&str], orbits: &Orbits) -> Checked<Vec<Vectors<'a>>> {
        let mut sets: Vec<Vectors<'a>> = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(line) = self.next_in_block(opening)? {
            let span = self.span(&line);
            if line.len() > 1 && !orbits.has(line[0]) && line[0].starts_with(char::is_alphabetic) {
                return Err(FileError::MissingEnd.at(self.span(opening)));
            }
            let [name] = line[..] else {
                return Err(FileError::Malformed("the name of a set, alone").at(span));
            };
            let orbit = orbits.find(name).map_err(|error| error.at(span.clone()))?;
            if !seen.insert(orbit) {
                return Err(FileError::Repeated(name.into()).at(span));
            }
            let labels = self
                .next_in_block(opening)?
                .ok_or_else(|| FileError::Missing("pieces for this set").at(span))?;
            let is_vector = |line: &Line<'_>| {
                line[0].starts_with(|symbol: char| symbol.is_ascii_digit() || "?-".contains(symbol))
                    && !(line.len() == 1 && orbits.has(line[0]))
            };
            sets.push(Vectors { orbit, labels, twists: self.rest.next_if(is_vector) });
        }
        Ok(sets)
    }
}
