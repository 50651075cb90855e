//! Reading scramble files: positions, and ksolve+'s directives for solving them.

use super::lines::{TokenLines, Vectors};
use crate::format::import::{Checked, FileError, Orbits, check_length};
use crate::format::open::{self, Marks};
use crate::format::pattern::{FilePattern, OrbitPattern};
use crate::model::{Definition, Dialect, Metric};
use crate::text::{At, Span, excerpt};

const KEYWORDS: [&str; 12] = [
    "Scramble",
    "ScrambleState",
    "StartState",
    "ScrambleAlg",
    "Solved",
    "RandomScramble",
    "MaxDepth",
    "Slack",
    "QTM",
    "HTM",
    "MoveLimits",
    "CPOS",
];

/// The name of a scramble that lists the sets of an optimized export.
pub(crate) const OPTIMIZED_NAME: &str = "polytwist-optimized";

/// How a scramble file wants a position solved. Each holds from its line on, until it is given again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Directives {
    /// `QTM` or `HTM`.
    pub metric: Option<Metric>,
    /// `Slack`: every solution is wanted that has up to this many moves more than the shortest.
    pub slack: Option<usize>,
    /// `MaxDepth`: no longer solution is wanted.
    pub max_depth: Option<usize>,
}

/// One position of a file.
pub(crate) struct Entry {
    /// `None` asks for a random position.
    pub pattern: Option<FilePattern>,
    pub directives: Directives,
    pub span: Span,
}

/// Says whether the file was written for an optimized export.
pub(crate) fn is_optimized(text: &str) -> bool {
    TokenLines::new(text).next().is_some_and(|line| line == ["Scramble", OPTIMIZED_NAME])
}

/// Reads every position of a scramble file.
pub(crate) fn read_scrambles(text: &str, definition: &Definition, dialect: Dialect) -> Checked<Vec<Entry>> {
    let (mut lines, orbits) = (TokenLines::new(text), Orbits::of(definition));
    let (mut entries, mut directives) = (Vec::new(), Directives::default());
    while let Some(line) = lines.next() {
        let span = lines.span(&line);
        let keyword = lines.keyword(&line, &KEYWORDS)?;
        let mut add = |pattern| entries.push(Entry { pattern, directives, span: span.clone() });
        match (keyword, &line[1..]) {
            ("Slack", [number]) => directives.slack = Some(length(&lines, number)?),
            ("MaxDepth", [number]) => directives.max_depth = Some(length(&lines, number)?),
            ("QTM", []) => directives.metric = Some(Metric::Quarter),
            ("HTM", []) => directives.metric = Some(Metric::Half),
            ("Slack", _) => return Err(FileError::Malformed("Slack MOVES").at(span)),
            ("MaxDepth", _) => return Err(FileError::Malformed("MaxDepth MOVES").at(span)),
            ("QTM" | "HTM", _) => return Err(FileError::Malformed(keyword).at(span)),
            ("CPOS", _) => return Err(FileError::PackedPosition.at(span)),
            ("MoveLimits", rest) => {
                // An empty block lifts the limits.
                if !rest.is_empty() || lines.next_in_block(&line)?.is_some() {
                    return Err(FileError::LimitsSequences(keyword.into()).at(span));
                }
            }
            ("RandomScramble", _) => {
                if lines.next_in_block(&line)?.is_some() {
                    return Err(FileError::MissingEnd.at(span));
                }
                add(None);
            }
            ("ScrambleAlg", _) => {
                let end = lines.lines_in_block(&line)?.last().map_or(span.end, |moves| lines.span(moves).end);
                let alg = definition
                    .read_alg(&text[span.end..end], dialect)
                    .map_err(|error| error.within(span.end))?;
                add(Some(FilePattern::Pattern(definition.solved.then(&definition.effect(&alg)))));
            }
            _ => {
                let base = u32::from(matches!(keyword, "Scramble" | "Solved"));
                let mut listed = Vec::new();
                for vectors in lines.block(&line, &orbits)? {
                    listed.push(orbit_pattern(&lines, vectors, definition, base)?);
                }
                add(Some(FilePattern::Pieces(listed)));
            }
        }
    }
    if entries.is_empty() {
        Err(FileError::Missing("position").at(text.len()..text.len()))
    } else {
        Ok(entries)
    }
}

fn length(lines: &TokenLines<'_>, token: &str) -> Checked<usize> {
    let length = u16::try_from(lines.number(token, 0)?);
    length.map(usize::from).map_err(|_| FileError::BadNumber(excerpt(token)).at(lines.span(&[token])))
}

/// Reads one set of a position, whose labels count from `base`. An entry is a number, `?`, or both: `?2`.
fn orbit_pattern(
    lines: &TokenLines<'_>,
    vectors: Vectors<'_>,
    definition: &Definition,
    base: u32,
) -> Checked<OrbitPattern> {
    let orbit = &definition.orbits[vectors.orbit];
    let number = |token: &str, base: u32| match token {
        "?" => Ok(None),
        _ => lines.number(token.strip_prefix('?').unwrap_or(token), base).map(Some),
    };
    let named = lines.list(&vectors.labels, |token| number(token, base))?;
    check_length(orbit, &named)?;
    let labels = open::fill_in(&named.0, definition, orbit)
        .ok_or_else(|| FileError::OtherPieces { set: orbit.name.clone() }.at(named.1.clone()))?;
    let twist = |token: &str| Ok((number(token, 0)?.unwrap_or(0), 0));
    let twists = vectors.twists.as_ref().map(|line| lines.list(line, twist)).transpose()?;
    let mut pattern = OrbitPattern::new(&definition.orbits, vectors.orbit, (labels, named.1), twists)?;
    let marks = (0..orbit.slots).map(|slot| Marks {
        place: vectors.labels[slot].starts_with('?'),
        is_unnamed: named.0[slot].is_none(),
        twist: vectors.twists.as_ref().is_some_and(|twists| twists[slot].starts_with('?')),
    });
    if marks.clone().any(|marks| marks.place || marks.twist) {
        pattern.marks = marks.collect();
    }
    Ok(pattern)
}
