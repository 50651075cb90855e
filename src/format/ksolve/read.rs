//! Reading puzzles and positions.

use super::lines::{Lines, Vectors, is_keyword};
use crate::format::import::{self, Checked, Derived, FileError, OrbitMove, Orbits};
use crate::format::pattern::{OrbitPattern, Pattern};
use crate::perm::Cycles;
use crate::puzzle::{Definition, Dialect};
use crate::text::{At, Located, excerpt, nearest};

const DEFINITION_KEYWORDS: [&str; 8] =
    ["Name", "Set", "Solved", "StartState", "Move", "MoveTransformation", "MoveAlias", "MoveSequence"];
const POSITION_KEYWORDS: [&str; 5] = ["Scramble", "ScrambleState", "StartState", "ScrambleAlg", "Solved"];
const UNSUPPORTED: [&str; 14] = [
    "Illegal",
    "Ignore",
    "Block",
    "ForbiddenPairs",
    "ForbiddenGroups",
    "Multiplicators",
    "ParallelMoves",
    "RandomScramble",
    "MaxDepth",
    "Slack",
    "QTM",
    "HTM",
    "MoveLimits",
    "CPOS",
];

/// The keyword that starts a line, in its usual spelling.
fn keyword(lines: &Lines<'_>, word: &str, known: &[&'static str]) -> Checked<&'static str> {
    let find = |keywords: &[&'static str]| keywords.iter().copied().find(|keyword| is_keyword(word, keyword));
    find(known).ok_or_else(|| {
        let unknown = || FileError::UnknownKeyword { word: excerpt(word), nearest: nearest(word, known) };
        find(&UNSUPPORTED)
            .map_or_else(unknown, |keyword| FileError::Unsupported(keyword.into()))
            .at(lines.span(&[word]))
    })
}

/// Reads a `.tws` or `.def` file. `name` is used if the file has none.
pub fn read_definition<'a>(text: &'a str, mut name: &'a str) -> Result<Definition, Located<FileError>> {
    let mut lines = Lines::new(text);
    let mut orbits = Orbits::default();
    let (mut solved, mut moves, mut derived) = (None, Vec::new(), Vec::new());
    while let Some(line) = lines.next() {
        let span = lines.span(&line);
        match (keyword(&lines, line[0], &DEFINITION_KEYWORDS)?, &line[1..]) {
            ("Name", words @ [_, ..]) => name = lines.placed(words).0,
            ("Set", _) if solved.is_some() || !moves.is_empty() => return Err(FileError::LateSet.at(span)),
            ("Set", [set, slots, twists]) => {
                // A count too large for a number is refused as too large a set.
                let count = |token: &str| {
                    lines
                        .number(token, 0)
                        .or_else(|error| token.parse::<u128>().map(|_| u32::MAX).map_err(|_| error))
                };
                import::add_orbit(&mut orbits, (set, span), count(slots)? as usize, count(twists)? as usize)?;
            }
            ("Solved" | "StartState", _) if solved.is_some() => {
                return Err(FileError::Repeated("Solved".into()).at(span));
            }
            (kind @ ("Solved" | "StartState"), []) => {
                solved = Some(pattern(&mut lines, &line, &orbits, u32::from(kind == "Solved"))?)
            }
            (kind @ ("Move" | "MoveTransformation"), [_]) => {
                moves.push((lines.placed(&line[1..]), turn(&mut lines, &line, &orbits, kind == "Move")?))
            }
            (kind @ ("MoveAlias" | "MoveSequence"), [_, _, ..]) => {
                derived.push(Derived {
                    name: lines.placed(&line[1..2]),
                    alg: lines.placed(&line[2..]),
                    is_generator: kind == "MoveSequence",
                });
            }
            (kind, _) => {
                let forms = [
                    "Name NAME",
                    "Set NAME PIECES ORIENTATIONS",
                    "Solved",
                    "StartState",
                    "Move NAME",
                    "MoveTransformation NAME",
                    "MoveAlias NAME MOVE",
                    "MoveSequence NAME MOVES",
                ];
                return Err(FileError::Malformed(
                    forms.into_iter().find(|form| form.starts_with(kind)).unwrap_or(kind),
                )
                .at(span));
            }
        }
    }
    if orbits.list.is_empty() || moves.is_empty() {
        return Err(FileError::Missing(if orbits.list.is_empty() { "`Set`" } else { "`Move`" })
            .at(text.len()..text.len()));
    }
    for listed in solved.unwrap_or_default() {
        orbits.list[listed.orbit].home = listed.pieces;
    }
    let mut definition = import::still_puzzle(name, orbits.list);
    moves.into_iter().try_for_each(|(name, cycles)| import::add_move(&mut definition, &name, cycles))?;
    import::add_derived(&mut definition, derived)?;
    Ok(definition)
}

/// Reads every position of a `.scr` file.
pub fn read_positions(
    text: &str,
    definition: &Definition,
    dialect: Dialect,
) -> Result<Vec<Pattern>, Located<FileError>> {
    let (mut lines, orbits) = (Lines::new(text), Orbits::of(definition));
    let mut positions = Vec::new();
    while let Some(line) = lines.next() {
        let kind = keyword(&lines, line[0], &POSITION_KEYWORDS)?;
        if kind != "ScrambleAlg" {
            let base = u32::from(matches!(kind, "Scramble" | "Solved"));
            positions.push(Pattern::Pieces(pattern(&mut lines, &line, &orbits, base)?));
            continue;
        }
        let start = lines.span(&line).end;
        let mut end = start;
        while let Some(moves) = lines.next_in_block(&line)? {
            end = lines.span(&moves).end;
        }
        let alg = definition.read_alg(&text[start..end], dialect).map_err(|error| error.within(start))?;
        positions.push(Pattern::State(definition.solved.then(&definition.effect(&alg))));
    }
    if positions.is_empty() {
        Err(FileError::Missing("position").at(text.len()..text.len()))
    } else {
        Ok(positions)
    }
}

/// Reads a block of pieces whose labels count from `base`.
fn pattern(
    lines: &mut Lines<'_>,
    opening: &[&str],
    orbits: &Orbits,
    base: u32,
) -> Checked<Vec<OrbitPattern>> {
    let sets = lines.block(opening, orbits)?;
    let unknown = |token: &str| FileError::Unsupported(excerpt(token)).at(lines.span(&[token]));
    let label =
        |token: &str| if token.starts_with('?') { Err(unknown(token)) } else { lines.number(token, base) };
    let twist = |token: &str| match token {
        "?" => Ok((0, 1)),
        _ if token.starts_with('?') => Err(unknown(token)),
        _ => Ok((lines.number(token, 0)?, 0)),
    };
    let read = |Vectors { orbit, labels, twists }| {
        OrbitPattern::new(
            &orbits.list,
            orbit,
            lines.list(&labels, label)?,
            twists.map(|line| lines.list(&line, twist)).transpose()?,
        )
    };
    sets.into_iter().map(read).collect()
}

/// Reads the block of a move. A plain `Move` counts slots from 1 and lists twists by source.
fn turn(lines: &mut Lines<'_>, opening: &[&str], orbits: &Orbits, is_plain: bool) -> Checked<Cycles> {
    let mut parts = Vec::new();
    for Vectors { orbit, labels, twists } in lines.block(opening, orbits)? {
        let sources = lines.list(&labels, |token| lines.number(token, is_plain.into()))?;
        let mut twists = twists.map(|line| lines.list(&line, |token| lines.number(token, 0))).transpose()?;
        if let Some((twists, _)) =
            twists.as_mut().filter(|(twists, _)| is_plain && twists.len() == sources.0.len())
        {
            *twists =
                sources.0.iter().map(|&source| twists.get(source as usize).copied().unwrap_or(0)).collect();
        }
        parts.push(OrbitMove { orbit, sources, twists });
    }
    import::move_cycles(&orbits.list, &parts)
}
