//! Reading puzzles.

use super::lines::{TokenLines, Vectors};
use crate::format::derived::{self, Derived};
use crate::format::import::{self, Checked, FileError, OrbitMove, Orbits, Placed};
use crate::format::pattern::OrbitPattern;
use crate::model::{Definition, Dialect};
use crate::text::{At, Noted};

/// How the lines of twsearch read, each from its keyword on.
const FORMS: [&str; 9] = [
    "Name NAME",
    "Set NAME PIECES ORIENTATIONS",
    "Solved",
    "StartState",
    "Move NAME",
    "MoveTransformation NAME",
    "MoveAlias NAME MOVE",
    "MoveSequence NAME MOVES",
    "Illegal",
];
/// The keywords that only ksolve+ has.
const KSOLVE_PLUS_KEYWORDS: [&str; 7] =
    ["Ignore", "Block", "ForbiddenPairs", "ForbiddenGroups", "Multiplicators", "ParallelMoves", "MoveLimits"];

struct ListedMove<'a> {
    name: Placed<&'a str>,
    parts: Vec<OrbitMove>,
}

/// A line of moves of which none may follow another.
struct Forbidden<'a> {
    keyword: &'static str,
    moves: Placed<&'a str>,
}

/// What a file lists.
#[derive(Default)]
struct Contents<'a> {
    name: Option<&'a str>,
    orbits: Orbits,
    solved: Option<Vec<OrbitPattern>>,
    moves: Vec<ListedMove<'a>>,
    derived: Vec<Derived<'a>>,
    forbidden: Vec<Forbidden<'a>>,
    /// The keywords of ksolve+ that it has. None of them changes an answer.
    skipped: Vec<&'static str>,
}

/// Reads a `.tws` or `.def` file. `name` is used if the file has none.
///
/// A file is ksolve+'s if the caller says so, or if it has a keyword of that program's.
pub(crate) fn read_definition(text: &str, name: &str, is_ksolve_plus: bool) -> Checked<Noted<Definition>> {
    let Contents { name: own_name, mut orbits, solved, mut moves, derived, forbidden, skipped } =
        contents(text)?;
    if orbits.list.is_empty() || moves.is_empty() {
        return Err(FileError::Missing(if orbits.list.is_empty() { "`Set`" } else { "`Move`" })
            .at(text.len()..text.len()));
    }
    let is_ksolve_plus = is_ksolve_plus || !skipped.is_empty();
    let mut notes = Vec::new();
    if is_ksolve_plus && reduce_twists(&mut moves, &orbits) {
        notes.push("twists in moves are taken modulo the number of orientations, as in ksolve+".into());
    }
    for listed in solved.unwrap_or_default() {
        orbits.list[listed.orbit].home = listed.pieces;
    }
    let mut definition = import::still_puzzle(own_name.unwrap_or(name), orbits.list);
    for ListedMove { name, parts } in moves {
        let cycles = import::move_cycles(&definition.orbits, &parts)?;
        import::add_move(
            &mut definition,
            &name,
            cycles,
            !is_ksolve_plus && import::is_rotation_name(name.0),
        )?;
    }
    derived::add_derived(&mut definition, derived)?;
    for line in forbidden {
        check_forbidden(&definition, line)?;
    }
    for keyword in skipped {
        let reason = match keyword {
            "Ignore" => "as in ksolve+, only a `?` in a scramble makes a piece not matter",
            "ForbiddenPairs" | "ForbiddenGroups" => "no solution has two powers of one move in a row anyway",
            _ => "ksolve+ skips it in a definition too",
        };
        notes.push(format!("`{keyword}` is skipped: {reason}"));
    }
    Ok(Noted { value: definition, notes })
}

fn contents(text: &str) -> Checked<Contents<'_>> {
    let first_word = |form: &'static str| form.split(' ').next().unwrap_or(form);
    let keywords: Vec<&str> = FORMS.into_iter().map(first_word).chain(KSOLVE_PLUS_KEYWORDS).collect();
    let mut lines = TokenLines::new(text);
    let mut file = Contents::default();
    while let Some(line) = lines.next() {
        let span = lines.span(&line);
        let keyword = lines.keyword(&line, &keywords)?;
        if KSOLVE_PLUS_KEYWORDS.contains(&keyword) && !file.skipped.contains(&keyword) {
            file.skipped.push(keyword);
        }
        match (keyword, &line[1..]) {
            ("Name", []) => {}
            ("Name", words) => file.name = Some(lines.placed(words).0),
            ("Set", _) if file.solved.is_some() || !file.moves.is_empty() => {
                return Err(FileError::LateSet.at(span));
            }
            ("Set", [set, slots, twists]) => {
                // A count too large for a number is refused as too large a set.
                let count = |token: &str| {
                    lines
                        .number(token, 0)
                        .or_else(|error| token.parse::<u128>().map(|_| u32::MAX).map_err(|_| error))
                };
                import::add_orbit(
                    &mut file.orbits,
                    (set, span),
                    count(slots)? as usize,
                    count(twists)? as usize,
                )?;
            }
            ("Solved" | "StartState", _) if file.solved.is_some() => {
                return Err(FileError::Repeated("Solved".into()).at(span));
            }
            ("Solved" | "StartState", []) => {
                file.solved = Some(solved(&mut lines, &line, &file.orbits, u32::from(keyword == "Solved"))?)
            }
            ("Move" | "MoveTransformation", [_]) => {
                let parts = turn(&mut lines, &line, &file.orbits, keyword == "Move")?;
                file.moves.push(ListedMove { name: lines.placed(&line[1..]), parts });
            }
            ("MoveAlias" | "MoveSequence", [_, _, ..]) => file.derived.push(Derived {
                name: lines.placed(&line[1..2]),
                alg: lines.placed(&line[2..]),
                is_generator: keyword == "MoveSequence",
            }),
            ("Illegal" | "Block", _) => {
                return Err(FileError::Unsupported(keyword.into()).at(lines.span(&line[..1])));
            }
            ("Ignore", []) => _ = lines.block(&line, &file.orbits)?,
            ("Multiplicators" | "ParallelMoves" | "MoveLimits", rest) => {
                if !matches!(rest, [.., "End"]) {
                    lines.lines_in_block(&line)?;
                }
            }
            ("ForbiddenPairs" | "ForbiddenGroups", []) => {
                for moves in lines.lines_in_block(&line)? {
                    file.forbidden.push(Forbidden { keyword, moves: lines.placed(&moves) });
                }
            }
            _ => {
                let form = FORMS.into_iter().find(|form| first_word(form) == keyword);
                return Err(FileError::Malformed(form.unwrap_or(keyword)).at(span));
            }
        }
    }
    Ok(file)
}

/// Says whether any twist was too large.
fn reduce_twists(moves: &mut [ListedMove<'_>], orbits: &Orbits) -> bool {
    let mut is_changed = false;
    for part in moves.iter_mut().flat_map(|turn| &mut turn.parts) {
        let modulus = orbits.list[part.orbit].twists as u32;
        for twist in part.twists.iter_mut().flat_map(|(twists, _)| twists) {
            is_changed |= *twist >= modulus;
            *twist %= modulus;
        }
    }
    is_changed
}

/// Refuses a line that forbids more than the solvers avoid anyway.
fn check_forbidden(definition: &Definition, Forbidden { keyword, moves }: Forbidden<'_>) -> Checked<()> {
    let (text, span) = moves;
    let alg = definition.read_alg(text, Dialect::Sign).map_err(|error| error.within(span.start))?;
    match definition.turns_of(&alg, import::MAX_ALIAS_LENGTH) {
        Some(turns) if turns.iter().all(|turn| turn.axis == turns[0].axis) => Ok(()),
        _ => Err(FileError::LimitsSequences(keyword.into()).at(span)),
    }
}

/// Reads the block of the solved state, whose labels count from `base`.
fn solved(
    lines: &mut TokenLines<'_>,
    opening: &[&str],
    orbits: &Orbits,
    base: u32,
) -> Checked<Vec<OrbitPattern>> {
    let mut listed = Vec::new();
    for Vectors { orbit, labels, twists } in lines.block(opening, orbits)? {
        let twist = |token: &str| if token == "?" { Ok((0, 1)) } else { Ok((lines.number(token, 0)?, 0)) };
        let labels = lines.list(&labels, |token| lines.number(token, base))?;
        let twists = twists.map(|line| lines.list(&line, twist)).transpose()?;
        listed.push(OrbitPattern::new(&orbits.list, orbit, labels, twists)?);
    }
    Ok(listed)
}

/// Reads the block of a move. A plain `Move` counts slots from 1 and lists twists by source.
fn turn(
    lines: &mut TokenLines<'_>,
    opening: &[&str],
    orbits: &Orbits,
    is_plain: bool,
) -> Checked<Vec<OrbitMove>> {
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
    Ok(parts)
}
