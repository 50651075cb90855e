//! Positions as the colours of their stickers, face by face and row by row.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::colours::{Colouring, Sighting};
use super::rows::Rows;
use crate::model::{Definition, Dialect, MoveChoice, MoveSet, NameError, Pattern};
use crate::perm::Point;
use crate::text::{At, Located, Span, is_blank, is_line_break, list_items, sentence_list};

/// Why facelets or cycles give no position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub enum PositionError {
    #[error(transparent)]
    Name(#[from] NameError),
    #[error("this puzzle has {wanted} facelets, but {found} are given")]
    WrongCount { wanted: usize, found: usize },
    #[error("this puzzle has {wanted} colours, but the facelets show {found}: {symbols}")]
    WrongColours { wanted: usize, found: usize, symbols: String },
    #[error(
        "there are {most} stickers of one colour (`{common}`) and {fewest} of another (`{rare}`); each colour has {wanted}"
    )]
    Unbalanced { common: String, most: usize, rare: String, fewest: usize, wanted: usize },
    #[error("two centres have the same colour (`{0}`)")]
    SameCentres(String),
    #[error("the {kind} at {slot} has two opposite colours ({colours}), which no piece has")]
    OppositeColours { kind: &'static str, slot: String, colours: String },
    #[error("the {kind} at {slot} has the same colour twice ({colours})")]
    RepeatedColour { kind: &'static str, slot: String, colours: String },
    #[error(
        "the {kind} at {slot} has its colours ({colours}) in mirror order; two of its stickers are swapped"
    )]
    MirroredPiece { kind: &'static str, slot: String, colours: String },
    #[error("the {kind} at {slot} has colours ({colours}) that no piece has together")]
    NoSuchPiece { kind: &'static str, slot: String, colours: String },
    #[error("the {kind}s at {one} and {other} are the same piece ({colours})")]
    SamePiece { kind: &'static str, one: String, other: String, colours: String },
    #[error(
        "these facelets are no position with the faces in the order {typed}, but would be valid in the order {valid}; give that as the face order"
    )]
    OtherFaceOrder { typed: String, valid: String },
    #[error(
        "these facelets are no position in the order of the sticker numbers, but would be valid in the rows that the eye sees; put each row on a line of its own"
    )]
    OtherRowOrder,
    #[error("this looks like Reid's list of pieces, which does not name all the pieces of this puzzle")]
    NoPieceList,
    #[error("a list of this puzzle's pieces has {wanted} names, but {found} are given")]
    WrongPieceCount { wanted: usize, found: usize },
    #[error("a face order names each of the faces once: {0}")]
    BadFaceOrder(String),
    #[error("facelets do not show how a centre is turned; give an alg, cycles or a state file")]
    OrientedCentres,
    #[error("this `(` is never closed")]
    Unclosed,
    #[error("the twist after a cycle is `+`, `-` or a signed number, as in `(URF)+`")]
    BadSign,
    #[error("`{one}` and `{other}` are different kinds of piece, so one cannot take the other's place")]
    DifferentKinds { one: String, other: String },
    #[error("`{0}` is in two places of the cycles")]
    NamedTwice(String),
}

/// How one puzzle's stickers are written.
#[derive(Clone, Debug)]
pub(crate) struct Facelets {
    /// For each face, the points of its stickers in reading order.
    by_face: Vec<Vec<Point>>,
    letters: Vec<char>,
    colouring: Colouring,
    /// For each face, a piece that no default move takes away, if all faces have one.
    centres: Option<Vec<Point>>,
    pub rows: Rows,
}

/// Facelets split into colours, which are not yet known as faces.
pub(crate) struct Typed<'a> {
    text: &'a str,
    /// The colour and place of each facelet.
    stickers: Vec<(u8, Span)>,
    symbols: Vec<String>,
}

impl Typed<'_> {
    /// The number of facelets on each line that has any.
    pub(crate) fn line_lengths(&self) -> Vec<usize> {
        let share_line = |(_, one): &(u8, Span), (_, next): &(u8, Span)| {
            !self.text[one.end..next.start].contains(is_line_break)
        };
        self.stickers.chunk_by(share_line).map(<[_]>::len).collect()
    }
}

/// The usual colours of a cube, by their initials.
const INITIALS: [(&str, &str); 6] = [("W", "U"), ("G", "F"), ("R", "R"), ("B", "B"), ("O", "L"), ("Y", "D")];

pub(crate) fn is_separator(symbol: char) -> bool {
    is_blank(symbol) || matches!(symbol, ',' | ';' | '/' | '|' | '"' | '“' | '”' | '[' | ']' | '\u{fe0f}')
}

/// A separator, or part of the lines drawn round the faces of a net.
pub(crate) fn is_separator_or_border(symbol: char) -> bool {
    is_separator(symbol) || matches!(symbol, '+' | '-' | '─'..='╿')
}

impl Facelets {
    pub(crate) fn new(
        definition: &Arc<Definition>,
        by_face: Vec<Vec<Point>>,
        letters: Vec<char>,
        rows: Rows,
    ) -> Self {
        let mut is_moved = vec![false; definition.points()];
        for turn in definition.move_set(&MoveChoice::default(), Dialect::Sign).iter().flat_map(MoveSet::iter)
        {
            turn.cycles().support().iter().for_each(|&point| is_moved[point as usize] = true);
        }
        let centres = by_face
            .iter()
            .map(|points| points.iter().copied().find(|&point| !is_moved[point as usize]))
            .collect();
        Self { by_face, letters, colouring: Colouring::new(definition), centres, rows }
    }

    /// Reads face names, run together or apart.
    pub(crate) fn read_face_order(
        &self,
        definition: &Definition,
        text: &str,
    ) -> Result<Vec<u8>, PositionError> {
        let capitals = list_items(text).collect::<Vec<_>>().join("_").to_ascii_uppercase();
        let by_letter = capitals
            .chars()
            .filter(|&symbol| symbol != '_')
            .map(|symbol| self.letters.iter().position(|&letter| letter == symbol).map(|face| face as u8));
        let is_whole = |faces: &Vec<u8>| {
            faces.len() == self.letters.len() && (0..faces.len() as u8).all(|face| faces.contains(&face))
        };
        let by_name = || definition.notation.face_lists(&capitals).into_iter().find(is_whole);
        by_letter
            .collect::<Option<Vec<u8>>>()
            .filter(is_whole)
            .or_else(by_name)
            .ok_or_else(|| PositionError::BadFaceOrder(definition.faces().join(" ")))
    }

    /// The point of each facelet.
    pub(crate) fn points(&self, order: &[u8]) -> Vec<Point> {
        order.iter().flat_map(|&face| &self.by_face[usize::from(face)]).copied().collect()
    }

    pub(crate) fn letters(&self, faces: impl IntoIterator<Item = usize>) -> String {
        faces.into_iter().map(|face| self.letters[face]).collect()
    }

    pub(crate) fn write(&self, definition: &Definition, state: &Pattern, order: &[u8]) -> String {
        self.letters(
            self.points(order).iter().filter_map(|&point| definition.face_of(state.labels()[point as usize])),
        )
    }

    fn count(&self) -> usize {
        self.by_face.len() * self.by_face[0].len()
    }

    /// Splits text into as many facelets of as many colours as the puzzle has.
    pub(crate) fn split<'a>(&self, text: &'a str) -> Result<Typed<'a>, Located<PositionError>> {
        let whole = 0..text.len();
        let words =
            |gap: fn(char) -> bool| text.split(gap).filter(|word| !word.is_empty()).collect::<Vec<&str>>();
        let symbols = |gap: fn(char) -> bool| text.matches(move |symbol| !gap(symbol)).collect::<Vec<&str>>();
        // A comma, a slash or a border separates, unless it is needed as a colour.
        let ways: [&dyn Fn() -> Vec<&'a str>; 5] = [
            &|| words(is_separator),
            &|| symbols(is_blank),
            &|| symbols(is_separator),
            &|| words(is_separator_or_border),
            &|| symbols(is_separator_or_border),
        ];
        let fitting = ways.iter().map(|way| way()).find(|parts| parts.len() == self.count());
        let is_drawn = text.trim().contains(is_line_break) && text.contains("--");
        let parts =
            fitting.unwrap_or_else(|| symbols(if is_drawn { is_separator_or_border } else { is_separator }));
        if parts.len() != self.count() {
            return Err(PositionError::WrongCount { wanted: self.count(), found: parts.len() }.at(whole));
        }
        let faces = self.by_face.len();
        let colours = |fold: bool| {
            let mut known: FxHashMap<String, usize> = FxHashMap::default();
            let mut symbols: Vec<String> = Vec::new();
            let mut colour = |part: &str| {
                *known.entry(if fold { part.to_uppercase() } else { part.into() }).or_insert_with(|| {
                    symbols.push(part.into());
                    symbols.len() - 1
                })
            };
            (parts.iter().map(|part| colour(part)).collect::<Vec<usize>>(), symbols)
        };
        let (colours, symbols) = Some(colours(true))
            .filter(|(_, symbols)| symbols.len() >= faces)
            .unwrap_or_else(|| colours(false));
        let mut counts = vec![0; symbols.len()];
        colours.iter().for_each(|&colour| counts[colour] += 1);
        let extreme =
            |sign: isize| (0..counts.len()).max_by_key(|&colour| sign * counts[colour] as isize).unwrap_or(0);
        let (common, rare) = (extreme(1), extreme(-1));
        let span = |index: usize| crate::text::span_of(parts[index], text);
        if symbols.len() != faces {
            let place = colours
                .iter()
                .position(|&colour| colour == rare)
                .filter(|_| symbols.len() > faces)
                .map_or(whole, span);
            let listed = sentence_list(symbols.iter().map(|symbol| format!("`{}`", symbol.escape_debug())));
            return Err(PositionError::WrongColours { wanted: faces, found: symbols.len(), symbols: listed }
                .at(place));
        }
        if counts[common] != counts[rare] {
            let (most, fewest, wanted) = (counts[common], counts[rare], self.count() / faces);
            return Err(PositionError::Unbalanced {
                common: symbols[common].clone(),
                most,
                rare: symbols[rare].clone(),
                fewest,
                wanted,
            }
            .at(whole));
        }
        Ok(Typed {
            text,
            stickers: colours
                .iter()
                .enumerate()
                .map(|(index, &colour)| (colour as u8, span(index)))
                .collect(),
            symbols,
        })
    }

    /// The positions that the facelets may show, the likeliest first: one for each way to match colours with faces.
    ///
    /// `points` has the point of each facelet. In a fixed frame, symbols that name faces outrank the centres.
    pub(crate) fn readings<'a>(
        &'a self,
        definition: &'a Definition,
        typed: &'a Typed<'_>,
        points: &[Point],
        fixed_frame: bool,
    ) -> Result<impl Iterator<Item = Pattern> + use<'a>, Located<PositionError>> {
        let whole = 0..typed.text.len();
        if definition.points() != self.count() {
            return Err(PositionError::OrientedCentres.at(whole));
        }
        let mut facelet_of = vec![0; self.count()];
        points.iter().enumerate().for_each(|(facelet, &point)| facelet_of[point as usize] = facelet);
        let colours: Vec<u8> = facelet_of.iter().map(|&facelet| typed.stickers[facelet].0).collect();
        let mut schemes: Vec<Vec<u8>> = Vec::new();
        if let Some(centres) = &self.centres {
            let shown: Vec<u8> = centres.iter().map(|&point| colours[point as usize]).collect();
            let face_of = |colour: u8| shown.iter().position(|&shown| shown == colour).map(|face| face as u8);
            let repeated = shown.iter().enumerate().find(|(face, colour)| shown[..*face].contains(colour));
            if let Some((face, &colour)) = repeated {
                let span = typed.stickers[facelet_of[centres[face] as usize]].1.clone();
                return Err(PositionError::SameCentres(typed.symbols[usize::from(colour)].clone()).at(span));
            }
            let named = self
                .named_scheme(definition, &typed.symbols)
                .filter(|named| fixed_frame && self.colouring.state(definition, &colours, named).is_ok());
            schemes.push(named.unwrap_or_else(|| (0..shown.len() as u8).filter_map(face_of).collect()));
        } else {
            schemes.extend(self.named_scheme(definition, &typed.symbols));
            if schemes.first().is_none_or(|named| self.colouring.state(definition, &colours, named).is_err())
            {
                let inferred = self.colouring.schemes(definition, &colours);
                let is_valid = inferred
                    .first()
                    .is_some_and(|first| self.colouring.state(definition, &colours, first).is_ok());
                schemes = if is_valid || schemes.is_empty() { inferred } else { schemes };
            }
        }
        let first = schemes.first().cloned().unwrap_or_else(|| (0..self.by_face.len() as u8).collect());
        if let Err(sighting) = self.colouring.state(definition, &colours, &first) {
            let span = typed.stickers[facelet_of[sighting.slot as usize]].1.clone();
            return Err(describe(definition, &sighting, &colours, &typed.symbols).at(span));
        }
        Ok(schemes
            .into_iter()
            .filter_map(move |scheme| self.colouring.state(definition, &colours, &scheme).ok()))
    }

    /// The face of each colour, if the symbols are the faces' letters or names, or a cube's usual colours.
    fn named_scheme(&self, definition: &Definition, symbols: &[String]) -> Option<Vec<u8>> {
        let letters: Vec<String> = self.letters.iter().map(char::to_string).collect();
        let initial = |face: &String| {
            INITIALS.iter().find(|(_, name)| name == face).map_or("", |(initial, _)| initial).to_owned()
        };
        let initials: Vec<String> = definition.faces().iter().map(initial).collect();
        [definition.faces(), &letters, &initials].into_iter().find_map(|names| {
            let scheme: Vec<u8> = symbols
                .iter()
                .filter_map(|symbol| names.iter().position(|name| name.eq_ignore_ascii_case(symbol)))
                .map(|face| face as u8)
                .collect();
            (0..names.len() as u8).all(|face| scheme.contains(&face)).then_some(scheme)
        })
    }
}

fn describe(
    definition: &Definition,
    sighting: &Sighting,
    colours: &[u8],
    symbols: &[String],
) -> PositionError {
    use super::colours::Flaw;
    let orbit = definition.orbit_of(sighting.slot);
    let (kind, slot) =
        (orbit.kind().map_or("piece", |kind| kind.noun()), definition.piece_name(sighting.slot));
    let shown = &colours[sighting.slot as usize..][..orbit.twists];
    let colours = sentence_list(shown.iter().map(|&colour| format!("`{}`", symbols[usize::from(colour)])));
    match sighting.flaw {
        Flaw::Repeated => PositionError::RepeatedColour { kind, slot, colours },
        Flaw::Opposite => PositionError::OppositeColours { kind, slot, colours },
        Flaw::Mirrored => PositionError::MirroredPiece { kind, slot, colours },
        Flaw::Unknown => PositionError::NoSuchPiece { kind, slot, colours },
        Flaw::AlsoAt(other) => {
            PositionError::SamePiece { kind, one: definition.piece_name(other), other: slot, colours }
        }
    }
}
