//! From the orbits and moves that a file lists to a definition, with the checks that all formats share.

use rustc_hash::FxHashMap;

use crate::model::{AlgError, Axis, Definition, MoveSet, Notation, Orbit, Pattern, Piece, Turn};
use crate::perm::{Cycles, Permutation, Point};
use crate::text::{At, Located, Span, Suggestion, excerpt, is_blank, nearest};

/// The most points that a file may have: the sum, over its sets, of pieces times orientations.
pub(crate) const MAX_POINTS: usize = 1_000_000;
pub(crate) const MAX_ALIAS_LENGTH: usize = 1000;
const MAX_NAME_LENGTH: usize = 64;

/// Why a file gives no puzzle or no position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub enum FileError {
    #[error("{0}")]
    Json(String),
    #[error(transparent)]
    AlgTree(#[from] AlgError),
    #[error("`{0}` is not supported: polytwist reads only puzzles on which every move is always allowed")]
    Unsupported(String),
    #[error("`{0}` is not supported: it rules out some sequences of moves, and the solvers would use them")]
    LimitsSequences(String),
    #[error("`CPOS` is not supported: write the position as a `Scramble` block, which is not packed")]
    PackedPosition,
    #[error("a `RandomScramble` cannot be a goal")]
    RandomGoal,
    #[error("`?` leaves part of this position open, so it can be solved, or be a goal, and nothing else")]
    OpenPosition,
    #[error(
        "this use of `?` is not supported: in `{set}`, pieces that are identical, or whose places do not matter, must all have the same marks"
    )]
    UnevenMarks { set: String },
    #[error(
        "cubing.js and polytwist number this puzzle's slots differently, and this pattern could be either's; give the KPuzzle definition that it was made with as the puzzle"
    )]
    TwoNumberings,
    #[error("{0}; if this pattern is another program's, give that program's definition as the puzzle")]
    OtherNumbering(Box<FileError>),
    #[error(
        "the optimized puzzle cannot hold this position so that it reads back: it drops what the moves cannot change, and renumbers the rest"
    )]
    LostByOptimizing,
    #[error("GAP's notation has {0} here")]
    ExpectedInGap(&'static str),
    #[error("the point {0} occurs twice here")]
    RepeatedPoint(u32),
    #[error("`{0}` is not defined as cycles, such as `(1,2,3)(4,5)`")]
    NoGenerator(String),
    #[error("`{word}` is not a keyword here{nearest}")]
    UnknownKeyword { word: String, nearest: Suggestion },
    #[error("this line should read `{0}`")]
    Malformed(&'static str),
    #[error("`{0}` is not a whole number in the range allowed here")]
    BadNumber(String),
    #[error("this block has no `End`")]
    MissingEnd,
    #[error("`Set` lines come before the solved state and the moves")]
    LateSet,
    #[error("the file defines no {0}")]
    Missing(&'static str),
    #[error("`{0}` is defined twice")]
    Repeated(String),
    #[error("`{0}` cannot be a name: a name is one word of at most {MAX_NAME_LENGTH} characters")]
    BadName(String),
    #[error("`{0}` cannot be a name in a ksolve file; write KPuzzle JSON instead")]
    NoKsolveName(String),
    #[error("there is no set `{name}`{nearest}")]
    UnknownSet { name: String, nearest: Suggestion },
    #[error(
        "a set needs at least one piece and one orientation, and all sets together at most {MAX_POINTS} pieces times orientations"
    )]
    SetSize,
    #[error("`{set}` has {wanted} pieces, but this list has {found} entries")]
    WrongLength { set: String, wanted: usize, found: usize },
    #[error("a move lists each slot of `{set}` once, and this one does not")]
    NotPermutation { set: String },
    #[error(
        "`{set}` has {twists} orientations, so a twist is below {twists}, and an orientationMod divides it"
    )]
    BadTwist { set: String, twists: usize },
    #[error(
        "identical pieces of `{set}` must agree on whether their twist matters, here and in the solved state"
    )]
    TwistsDisagree { set: String },
    #[error("these are not the pieces that `{set}` has when solved, nor those of a goal")]
    OtherPieces { set: String },
    #[error("the move `{0}` must be made more than {max} times to do nothing, which is the limit", max = MoveSet::MAX_ORDER)]
    OrderTooHigh(String),
    #[error("a file may have at most {} moves", MoveSet::MAX_MOVES)]
    TooManyMoves,
    #[error("`{0}` is defined in terms of itself")]
    Circular(String),
    #[error("`{0}` stands for more than {MAX_ALIAS_LENGTH} moves, which is the limit")]
    AliasTooLong(String),
}

pub(crate) type Checked<T> = Result<T, Located<FileError>>;

/// Something from a file, and where it stands.
pub(crate) type Placed<T> = (T, Span);

/// What a move does to one orbit, indexed by destination.
pub(crate) struct OrbitMove {
    pub orbit: usize,
    pub sources: Placed<Vec<u32>>,
    pub twists: Option<Placed<Vec<u32>>>,
}

/// Declares one more orbit.
pub(crate) fn add_orbit(
    orbits: &mut Orbits,
    (name, span): Placed<&str>,
    slots: usize,
    twists: usize,
) -> Checked<()> {
    let first = orbits.list.last().map_or(0, |last| last.points().end);
    if !(1..=MAX_POINTS - first).contains(&slots.saturating_mul(twists)) {
        return Err(FileError::SetSize.at(span));
    }
    check_name(name, &span)?;
    if orbits.by_name.insert(name.into(), orbits.list.len()).is_some() {
        return Err(FileError::Repeated(name.into()).at(span));
    }
    orbits.list.push(Orbit { name: name.into(), slots, twists, first: first as Point, ..Orbit::default() });
    Ok(())
}

fn check_name(name: &str, span: &Span) -> Checked<()> {
    let is_bad = name.is_empty()
        || name.chars().count() > MAX_NAME_LENGTH
        || name.contains(|symbol: char| is_blank(symbol) || symbol.is_control());
    if is_bad {
        Err(FileError::BadName(excerpt(name).escape_debug().to_string()).at(span.clone()))
    } else {
        Ok(())
    }
}

/// Orbits, and the way to them from their names.
#[derive(Default)]
pub(crate) struct Orbits {
    pub list: Vec<Orbit>,
    by_name: FxHashMap<String, usize>,
}

impl Orbits {
    pub(crate) fn of(definition: &Definition) -> Self {
        let by_name = definition.orbits.iter().map(|orbit| orbit.name.clone()).zip(0..).collect();
        Self { list: definition.orbits.clone(), by_name }
    }

    pub(crate) fn find(&self, name: &str) -> Result<usize, FileError> {
        let unknown = || FileError::UnknownSet {
            name: excerpt(name),
            nearest: nearest(name, self.list.iter().map(Orbit::name)),
        };
        self.by_name.get(name).copied().ok_or_else(unknown)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }
}

pub(crate) fn check_length<T>(orbit: &Orbit, (list, span): &Placed<Vec<T>>) -> Checked<()> {
    let error = || {
        FileError::WrongLength { set: orbit.name.clone(), wanted: orbit.slots, found: list.len() }
            .at(span.clone())
    };
    if list.len() == orbit.slots { Ok(()) } else { Err(error()) }
}

pub(crate) fn bad_twist(orbit: &Orbit, span: &Span) -> Located<FileError> {
    FileError::BadTwist { set: orbit.name.clone(), twists: orbit.twists }.at(span.clone())
}

/// A puzzle with these orbits and no moves. Each orbit's `home` is its solved pieces, or empty.
pub(crate) fn still_puzzle(name: &str, orbits: Vec<Orbit>) -> Definition {
    let looks = orbits.iter().enumerate().flat_map(|(index, orbit)| {
        orbit.points().map(move |point| {
            let (slot, twist) = orbit.split(point as Point);
            (
                index,
                orbit.home.get(slot).map_or((slot as u32, twist as u32), |piece: &Piece| piece.look(twist)),
            )
        })
    });
    let solved = Pattern::from_keys(looks);
    // The name is printed, and written to files of which each line has a meaning.
    let name = name.replace(char::is_control, " ");
    Definition {
        fingerprint: Default::default(),
        name: if name.chars().all(is_blank) { "puzzle".into() } else { name },
        orbits,
        solved,
        axes: Vec::new(),
        notation: Notation::default(),
        rotations: Vec::new(),
        mirror: None,
    }
}

/// The cycles of a move, from what it does to each orbit that it lists.
pub(crate) fn move_cycles(orbits: &[Orbit], parts: &[OrbitMove]) -> Checked<Cycles> {
    let mut cycles = Cycles::default();
    for OrbitMove { orbit, sources, twists } in parts {
        let orbit = &orbits[*orbit];
        check_length(orbit, sources)?;
        if let Some(twists) = twists {
            check_length(orbit, twists)?;
            if twists.0.iter().any(|&twist| twist as usize >= orbit.twists) {
                return Err(bad_twist(orbit, &twists.1));
            }
        }
        let size = orbit.twists as u32;
        let points = sources.0.iter().enumerate().flat_map(|(slot, &source)| {
            let turn = twists.as_ref().map_or(0, |twists| twists.0[slot]);
            (0..size)
                .map(move |twist| source.saturating_mul(size).saturating_add((twist + size - turn) % size))
        });
        let local = Permutation::new(points.collect())
            .ok_or_else(|| FileError::NotPermutation { set: orbit.name.clone() }.at(sources.1.clone()))?;
        local.cycles().iter().for_each(|cycle| cycles.push(cycle.iter().map(|point| orbit.first + point)));
    }
    Ok(cycles)
}

/// `x`, `y` and `z`, and capitals with a final `v`, turn the whole puzzle.
pub(crate) fn is_rotation_name(name: &str) -> bool {
    let is_grip =
        |grip: &str| !grip.is_empty() && grip.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    matches!(name.trim_end_matches(['2', '\'']), "x" | "y" | "z")
        || name.strip_suffix('v').is_some_and(is_grip)
}

pub(crate) fn add_name(
    definition: &mut Definition,
    (name, span): &Placed<&str>,
    turns: Vec<Turn>,
) -> Checked<()> {
    check_name(name, span)?;
    if definition.notation.fixed.len() == MoveSet::MAX_MOVES {
        return Err(FileError::TooManyMoves.at(span.clone()));
    }
    match definition.notation.fixed.insert((*name).into(), turns) {
        Some(_) => Err(FileError::Repeated((*name).into()).at(span.clone())),
        None => Ok(()),
    }
}

/// Adds a move. Solvers leave out one that `is_rotation`, unless they are asked for it.
pub(crate) fn add_move(
    definition: &mut Definition,
    name: &Placed<&str>,
    cycles: Cycles,
    is_rotation: bool,
) -> Checked<()> {
    add_name(definition, name, vec![Turn { axis: definition.axes.len(), slices: 0..1, amount: 1 }])?;
    let order = cycles
        .order_within(MoveSet::MAX_ORDER)
        .ok_or_else(|| FileError::OrderTooHigh(name.0.into()).at(name.1.clone()))?;
    definition.axes.push(Axis { slices: vec![cycles], order, whole: name.0.into(), is_cut: !is_rotation });
    Ok(())
}
