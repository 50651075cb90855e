//! Places in users' text, and the characters that people paste in place of plain ones.

use std::fmt;
use std::ops::Range;

/// A range of bytes in some text.
pub(crate) type Span = Range<usize>;

/// A fault, and the place in the text that caused it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub(crate) struct Located<E> {
    /// What is wrong.
    pub cause: E,
    /// Where it is wrong.
    pub span: Span,
}

/// One line that tells the user what was left out of some text, or how a doubtful part was read.
pub(crate) type Note = String;

/// What was read from some text, and what the user should be told about the reading.
#[derive(Clone, Debug, PartialEq)]
pub struct Noted<T> {
    /// What was read.
    pub value: T,
    /// Empty if the text was taken whole and had one reading.
    pub notes: Vec<Note>,
}

impl<T> Noted<T> {
    /// Something of which there is nothing to tell.
    pub(crate) fn plain(value: T) -> Self {
        Self { value, notes: Vec::new() }
    }

    /// Converts the value, and keeps the notes.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Noted<U> {
        Noted { value: convert(self.value), notes: self.notes }
    }
}

/// Why text is not of a kind that can be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub enum ReadError {
    #[error(
        "this could be the alg `({alg})` or the facelets `{facelets}`; keep the brackets for the alg, or leave out the spaces for facelets"
    )]
    AlgOrFacelets { alg: String, facelets: String },
    #[error("this gives a position by its stickers or pieces, and here moves are needed")]
    NotMoves,
    #[error("this is the name of a file, and none can be opened here")]
    NamesFile,
    #[error("this looks like one row of a net; give the whole net as one text")]
    RowOfNet,
    #[error("this link holds no alg and no set-up, as those of Twizzle and alg.cubing.net do")]
    EmptyLink,
    #[error("this link is for another puzzle: `{0}`")]
    OtherPuzzle(String),
}

/// Attaches a place to a fault.
pub(crate) trait At: Sized {
    fn at<E: From<Self>>(self, span: Span) -> Located<E> {
        Located { cause: self.into(), span }
    }
}

impl<E: std::error::Error> At for E {}

impl<E> Located<E> {
    /// Converts the cause, for a fault found `offset` bytes into a longer text.
    pub(crate) fn within<F: From<E>>(self, offset: usize) -> Located<F> {
        Located { cause: self.cause.into(), span: self.span.start + offset..self.span.end + offset }
    }
}

/// The place of `part`, which must be a slice of `whole`.
pub(crate) fn span_of(part: &str, whole: &str) -> Span {
    let start = part.as_ptr() as usize - whole.as_ptr() as usize;
    start..start + part.len()
}

/// White space, and the invisible characters that come along from web pages.
pub(crate) fn is_blank(symbol: char) -> bool {
    symbol.is_whitespace()
        || matches!(symbol, '\u{ad}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

pub(crate) fn is_line_break(symbol: char) -> bool {
    matches!(symbol, '\n' | '\r' | '\u{2028}')
}

/// The plain character for which a typographic look-alike stands.
pub(crate) fn plain(symbol: char) -> char {
    match symbol {
        '`' | '´' | '‘' | '’' | '‛' | '′' | '‵' | 'ʹ' | 'ʻ' | 'ʼ' | 'ʽ' | 'ˈ' | 'ˊ' | 'ˋ' | '΄' | '׳'
        | 'ꞌ' | '｀' => '\'',
        '‐'..='―' | '−' => '-',
        '¹' => '1',
        '²' => '2',
        '³' => '3',
        '×' => '*',
        '！'..='～' => char::from_u32(symbol as u32 - 0xfee0).unwrap_or(symbol),
        _ => symbol,
    }
}

/// The items of a list that is separated by commas or blanks.
pub(crate) fn list_items(text: &str) -> impl Iterator<Item = &str> {
    text.split(|symbol| is_blank(symbol) || matches!(plain(symbol), ',' | ';'))
        .filter(|item| !item.is_empty())
}

/// The candidate most like `word`, however unlike it is.
pub(crate) fn closest<S: AsRef<str>>(
    word: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Option<(usize, S)> {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let distance = |candidate: &S| strsim::damerau_levenshtein(&word, &candidate.as_ref().to_lowercase());
    candidates.into_iter().map(|candidate| (distance(&candidate), candidate)).min_by_key(|pair| pair.0)
}

/// The candidate of which `word` may be a slip.
pub(crate) fn nearest<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> Suggestion {
    let slips = (word.len() / 3).clamp(1, 4);
    let near = closest(word, candidates).filter(|(distance, _)| *distance <= slips);
    Suggestion(near.map(|(_, candidate)| candidate.as_ref().to_owned()))
}

/// What the user may have meant. It prints as the end of a message, or as nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Suggestion(pub Option<String>);

impl fmt::Display for Suggestion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|name| write!(formatter, "; did you mean `{name}`?"))
    }
}

/// The start of a user's text, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Joins items as a sentence does: "A, B and C". A long list is cut short.
pub(crate) fn sentence_list<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    const MOST: usize = 12;
    let mut items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    if items.len() > MOST {
        let rest = items.drain(MOST - 1..).count();
        items.push(format!("{rest} more"));
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// A number and its noun: "1 piece", "2 pieces".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// An amount of memory. It prints in a unit that suits it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bytes(pub f64);

impl fmt::Display for Bytes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0 / f64::from(1 << 20)).ceil() {
            mebibytes if mebibytes < 1e5 => write!(formatter, "{mebibytes} MiB"),
            mebibytes if mebibytes < 1e8 => write!(formatter, "{:.0} GiB", mebibytes / 1024.0),
            _ if self.0 < 1e290 => write!(formatter, "{:.1e} bytes", self.0),
            _ => formatter.write_str("1e290 bytes or more"),
        }
    }
}
