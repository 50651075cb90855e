//! A ksolve file as lines of tokens, and its blocks of vectors.

use nom::Parser;
use nom::bytes::complete::{take_till1, take_while};
use nom::character::complete::u32 as unsigned;
use nom::combinator::{all_consuming, verify};
use nom::multi::many0;
use nom::sequence::preceded;

use crate::format::import::{Checked, FileError, Orbits, Placed};
use crate::text::{At, Span, excerpt, is_blank, nearest, span_of};

/// The tokens of a line that has any.
pub(crate) type Tokens<'a> = Vec<&'a str>;

pub(crate) struct TokenLines<'a> {
    text: &'a str,
    rest: Box<dyn Iterator<Item = Tokens<'a>> + 'a>,
    /// Lines that were read too early, the next one last.
    held: Vec<Tokens<'a>>,
}

/// One set's part of a block.
pub(crate) struct Vectors<'a> {
    pub orbit: usize,
    pub labels: Tokens<'a>,
    pub twists: Option<Tokens<'a>>,
}

fn tokens(line: &str) -> Tokens<'_> {
    let token = verify(take_till1(is_blank), |token: &str| !token.starts_with('#'));
    let found: nom::IResult<&str, Tokens<'_>> = many0(preceded(take_while(is_blank), token)).parse(line);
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

pub(crate) fn is_keyword(token: &str, keyword: &str) -> bool {
    token.eq_ignore_ascii_case(keyword)
}

impl<'a> TokenLines<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        // Ctrl-Z ends a file that was saved under DOS.
        let lines = text.split(['\n', '\r', '\u{1a}']).map(tokens).filter(|line| !line.is_empty());
        Self { text, rest: Box::new(lines), held: Vec::new() }
    }

    pub(crate) fn next(&mut self) -> Option<Tokens<'a>> {
        self.held.pop().or_else(|| self.rest.next())
    }

    pub(crate) fn span(&self, tokens: &[&str]) -> Span {
        span_of(tokens[0], self.text).start..span_of(tokens[tokens.len() - 1], self.text).end
    }

    pub(crate) fn placed(&self, tokens: &[&'a str]) -> Placed<&'a str> {
        (&self.text[self.span(tokens)], self.span(tokens))
    }

    /// Reads a number of at least `base`, and counts it from there.
    pub(crate) fn number(&self, token: &str, base: u32) -> Checked<u32> {
        let number = all_consuming(unsigned::<_, ()>)
            .parse(token)
            .ok()
            .and_then(|(_, number)| number.checked_sub(base));
        number.ok_or_else(|| FileError::BadNumber(excerpt(token)).at(self.span(&[token])))
    }

    pub(crate) fn list<T>(
        &self,
        line: &[&str],
        read: impl Fn(&str) -> Checked<T>,
    ) -> Checked<Placed<Vec<T>>> {
        Ok((line.iter().map(|token| read(token)).collect::<Checked<_>>()?, self.span(line)))
    }

    /// The keyword that starts a line, in its usual spelling.
    pub(crate) fn keyword(&self, line: &[&str], known: &[&'static str]) -> Checked<&'static str> {
        let word = line[0];
        known.iter().copied().find(|keyword| is_keyword(word, keyword)).ok_or_else(|| {
            FileError::UnknownKeyword { word: excerpt(word), nearest: nearest(word, known) }
                .at(self.span(&[word]))
        })
    }

    /// The next line of the block that `opening` opened, or `None` at its `End`.
    pub(crate) fn next_in_block(&mut self, opening: &[&str]) -> Checked<Option<Tokens<'a>>> {
        let mut line = self.next().ok_or_else(|| FileError::MissingEnd.at(self.span(opening)))?;
        if is_keyword(line[line.len() - 1], "End") {
            if line.len() == 1 {
                return Ok(None);
            }
            self.held.push(line.split_off(line.len() - 1));
        }
        Ok(Some(line))
    }

    /// The lines of a block, up to its `End`.
    pub(crate) fn lines_in_block(&mut self, opening: &[&str]) -> Checked<Vec<Tokens<'a>>> {
        std::iter::from_fn(|| self.next_in_block(opening).transpose()).collect()
    }

    /// Reads the sets of a block, and its `End`.
    pub(crate) fn block(&mut self, opening: &[&str], orbits: &Orbits) -> Checked<Vec<Vectors<'a>>> {
        let mut sets: Vec<Vectors<'a>> = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(mut line) = self.next_in_block(opening)? {
            let (name, span) = (line[0], self.span(&line));
            if line.len() > 1 && !orbits.has(name) {
                return Err(match name.starts_with(char::is_alphabetic) {
                    true => FileError::MissingEnd.at(self.span(opening)),
                    false => FileError::Malformed("the name of a set, alone").at(span),
                });
            }
            let orbit = orbits.find(name).map_err(|error| error.at(span.clone()))?;
            if !seen.insert(orbit) {
                return Err(FileError::Repeated(name.into()).at(span));
            }
            let first = match line.len() {
                1 => self
                    .next_in_block(opening)?
                    .ok_or_else(|| FileError::Missing("pieces for this set").at(span))?,
                _ => line.split_off(1),
            };
            sets.push(self.vectors(first, orbit, opening, orbits)?);
        }
        Ok(sets)
    }

    /// Reads the vectors of one set, from their `first` line on. ksolve+ lets lines break anywhere.
    fn vectors(
        &mut self,
        first: Tokens<'a>,
        orbit: usize,
        opening: &[&str],
        orbits: &Orbits,
    ) -> Checked<Vectors<'a>> {
        let (slots, first_length) = (orbits.list[orbit].slots, first.len());
        let mut labels = first;
        while let Some(line) = self.next() {
            let is_vector =
                line[0].starts_with(|symbol: char| symbol.is_ascii_digit() || "?-".contains(symbol));
            let is_set = line.len() == 1 && orbits.has(line[0]);
            self.held.push(line);
            if is_set || !is_vector {
                break;
            }
            labels.extend(self.next_in_block(opening)?.unwrap_or_default());
        }
        // If the count is wrong, the first line is the likeliest end of the first vector.
        let is_whole = labels.len() == slots || labels.len() == 2 * slots;
        let twists = labels.split_off(if is_whole { slots } else { first_length });
        Ok(Vectors { orbit, labels, twists: Some(twists).filter(|twists| !twists.is_empty()) })
    }
}
