//! Splitting a word such as `R2F2R'B'` into moves.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::notation::{Family, Misreading, is_pair};
use super::spelling::Spelling;
use super::{AlgError, Definition, Dialect};
use crate::alg::{SyntaxError, TypedWord, read_amount};
use crate::text::{At, Located, Note, Suggestion, closest, excerpt, plain, sentence_list};

/// No name built from a grip is longer, with its prefix and suffix.
const LONGEST_SIGN_NAME: usize = 24;

/// One move of an alg.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Written {
    pub family: Arc<Family>,
    pub amount: i64,
}

impl Written {
    pub(crate) fn spelling(&self) -> Spelling<'_> {
        Spelling { name: &self.family.name, amount: self.amount, suffixes: &self.family.suffixes }
    }
}

impl fmt::Display for Written {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spelling().fmt(formatter)
    }
}

/// Reads words, remembering what it has read.
pub(crate) struct WordReader<'a> {
    definition: &'a Definition,
    dialect: Dialect,
    longest_name: usize,
    families: FxHashMap<String, Option<Arc<Family>>>,
    words: FxHashMap<String, Vec<Written>>,
    /// The last move read, to which an amount on its own probably belongs.
    previous: Option<Arc<Family>>,
    /// The words that were several moves, each once.
    split_words: Vec<String>,
    notes: Vec<Note>,
}

fn is_amount(symbol: char) -> bool {
    symbol == '\'' || symbol.is_ascii_digit()
}

/// A word's name and its amount.
pub(crate) fn split_amount(word: &str) -> (&str, &str) {
    word.split_at(word.trim_end_matches(is_amount).len())
}

fn spell(moves: &[Written]) -> String {
    excerpt(&moves.iter().take(64).map(Written::to_string).collect::<Vec<_>>().join(" "))
}

/// Up to two ways to read a word as far as some place: the last move, where it starts, and which way led there.
type Ways = Vec<(Written, usize, usize)>;

impl<'a> WordReader<'a> {
    pub(crate) fn new(definition: &'a Definition, dialect: Dialect) -> Self {
        let sign = if definition.notation.grips.is_empty() { 0 } else { LONGEST_SIGN_NAME };
        let longest_name = definition.notation.fixed.keys().map(String::len).fold(sign, usize::max);
        Self {
            definition,
            dialect,
            longest_name,
            families: FxHashMap::default(),
            words: FxHashMap::default(),
            previous: None,
            split_words: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// The moves of a word, where it has one reading, or just one that keeps to the default moves.
    pub(crate) fn read(&mut self, word: &TypedWord<'_>) -> Result<&[Written], Located<AlgError>> {
        if !self.words.contains_key(word.text) {
            let moves = self.split(word)?;
            for written in &moves {
                self.check_wide_turn(written).map_err(|error| error.at(word.span()))?;
            }
            if moves.len() > 1 {
                self.split_words.push(word.text.into());
            }
            self.words.insert(word.text.into(), moves);
        }
        if !word.lead.is_empty() {
            self.check_lead(word)?;
        }
        let moves = &self.words[word.text];
        self.previous = moves.last().map(|written| written.family.clone());
        Ok(moves)
    }

    /// Says whether a word has a reading, and keeps no record of it.
    pub(crate) fn can_read(&mut self, word: &TypedWord<'_>) -> bool {
        self.split(word).is_ok()
    }

    /// Says whether any word so far was several moves.
    pub(crate) fn has_split(&self) -> bool {
        !self.split_words.is_empty()
    }

    /// What to tell of the words that were read. `text` is the whole alg.
    pub(crate) fn into_notes(mut self, text: &str) -> Vec<Note> {
        // An alg with no space at all is plainly meant to be split, unless it could be one move or a row of colours.
        let is_plain = |word: &str| {
            word.contains(|symbol| is_amount(plain(symbol)))
                && self.words[word].len() > 2
                && !text.trim().contains(char::is_whitespace)
        };
        let doubtful = self.split_words.iter().filter(|word| !is_plain(word));
        let readings = sentence_list(
            doubtful.map(|word| format!("`{}` as `{}`", excerpt(word), spell(&self.words[word]))),
        );
        if !readings.is_empty() {
            self.notes.push(format!("read {readings}"));
        }
        self.notes.extend(self.note_of_old_sheet());
        self.notes
    }

    /// On a sheet that writes `Rr`, lower case alone is probably the second slice.
    fn note_of_old_sheet(&self) -> Option<Note> {
        let single_moves = || self.words.iter().filter(|(_, moves)| moves.len() == 1);
        let pair = single_moves().map(|(word, _)| split_amount(word).0).filter(|name| is_pair(name)).min()?;
        let is_wide = |name: &&String| {
            matches!(name.as_bytes(), [b'a'..=b'z']) && !self.definition.notation.fixed.contains_key(*name)
        };
        let wide = single_moves().map(|(_, moves)| &moves[0].family.name).filter(is_wide).min()?;
        Some(format!(
            "both `{pair}` and `{wide}` are read as two slices; in the old notation, `{wide}` is `2{}`",
            wide.to_uppercase()
        ))
    }

    /// Lower case turns two slices, which may be all. At a corner, other notations give it to the corner alone.
    fn check_wide_turn(&mut self, written: &Written) -> Result<(), AlgError> {
        let (definition, name) = (self.definition, &written.family.name);
        let [turn] = &written.family.turns[..] else { return Ok(()) };
        let is_bare =
            name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') && !name.ends_with('w');
        if !is_bare || !definition.is_rotation(turn) || definition.notation.fixed.contains_key(name) {
            return Ok(());
        }
        let grip = &definition.notation.grips[2 * turn.axis + usize::from(turn.amount < 0)];
        if grip.faces.count_ones() >= 3 {
            let spelt = |name: &str| Spelling::in_sign(name, written.amount).to_string();
            let (rotation, corner) = (spelt(&format!("{}v", grip.name)), spelt(&grip.name));
            return Err(AlgError::RotationOrCorner { name: written.to_string(), rotation, corner });
        }
        let rotation = definition.whole_turn(turn, 1);
        let note = format!("`{name}` turns both slices of this puzzle, so it is the rotation `{rotation}`");
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
        Ok(())
    }

    /// Refuses `(R U)2F` where `2F` is as likely a move as `F`.
    fn check_lead(&mut self, word: &TypedWord<'_>) -> Result<(), Located<AlgError>> {
        let first = self.words[word.text][0].clone();
        let joined = format!("{}{}", word.lead, first.family.name);
        match self.family(&joined) {
            Some(other) if other.is_default || !first.family.is_default => {
                let (one, other) = (format!("){} {first}", word.lead), format!(") {}{first}", word.lead));
                Err(AlgError::Ambiguous { one, other }.at(word.start - word.lead.len()..word.span().end))
            }
            _ => Ok(()),
        }
    }

    fn split(&mut self, word: &TypedWord<'_>) -> Result<Vec<Written>, Located<AlgError>> {
        let is_as_typed = self.definition.notation.fixed.contains_key(word.text);
        let mut text: String =
            word.text.chars().map(|symbol| if is_as_typed { symbol } else { plain(symbol) }).collect();
        // A word processor makes one long dash of the two hyphens in `D--`.
        if !is_as_typed && word.text.ends_with(['–', '—']) && self.family(&format!("{text}-")).is_some() {
            text.push('-');
        }
        if let Some(whole) = self.whole_move(&text) {
            return Ok(vec![whole]);
        }
        if let Some(meant) = self.in_other_case(&text) {
            let nearest = Suggestion(Some(meant));
            return Err(AlgError::UnknownMove { name: excerpt(&text), nearest }.at(word.span()));
        }
        let (mut readings, reached) = self.best_readings(&text);
        if readings.is_empty() {
            let primed = self.with_primes(&text);
            readings = match self.whole_move(&primed) {
                Some(whole) => vec![vec![whole]],
                None => self.best_readings(&primed).0,
            };
        }
        match &readings[..] {
            [] => Err(self.explain(word, &text, reached)),
            [one, other] => {
                let same =
                    one.iter().zip(other).take_while(|(one, other)| one == other).count().saturating_sub(4);
                Err(AlgError::Ambiguous { one: spell(&one[same..]), other: spell(&other[same..]) }
                    .at(word.span()))
            }
            _ => Ok(readings.remove(0)),
        }
    }

    /// The longest name wins, so that a file's own `R2` is not read as its `R` twice.
    fn whole_move(&mut self, text: &str) -> Option<Written> {
        self.moves_at(text, 0).into_iter().rfind(|(_, end)| *end == text.len()).map(|(whole, _)| whole)
    }

    /// The move that a word would be, but for its letter case.
    fn in_other_case(&mut self, text: &str) -> Option<String> {
        let (name, amount) = split_amount(text);
        if name.len() > self.longest_name {
            return None;
        }
        let (body, last) = name.split_at(name.char_indices().last()?.0);
        let mut names =
            vec![name.to_uppercase(), body.to_uppercase() + &last.to_lowercase(), name.to_lowercase()];
        let fixed = self.definition.notation.fixed.keys();
        names.extend(fixed.filter(|other| other.eq_ignore_ascii_case(name)).min().cloned());
        // `RR` is `R R`, and no slip for `Rr`.
        let mut others =
            names.into_iter().filter(|other| other != name && !is_pair(other)).map(|other| other + amount);
        others.find(|other| self.whole_move(other).is_some())
    }

    /// A word with primes in place of the `i` of `Fi` and the last `-` of `R-`.
    fn with_primes(&mut self, text: &str) -> String {
        let mut primed = if self.family("i").is_none() { text.replace('i', "'") } else { text.into() };
        // Where `D--` is a move, `D-` is as likely a slip for it.
        if text.ends_with('-') && self.family(&format!("{text}-")).is_none() {
            primed.pop();
            primed.push('\'');
        }
        primed
    }

    /// The readings that keep to the default moves, or else any.
    fn best_readings(&mut self, text: &str) -> (Vec<Vec<Written>>, usize) {
        let usual = self.readings(text, true);
        if usual.0.is_empty() { self.readings(text, false) } else { usual }
    }

    /// At most two readings, and the farthest place that any start of a reading reached.
    fn readings(&mut self, text: &str, only_default: bool) -> (Vec<Vec<Written>>, usize) {
        let mut ways: Vec<Ways> = vec![Vec::new(); text.len() + 1];
        let mut reached = 0;
        for start in 0..text.len() {
            let ways_here = if start == 0 { 1 } else { ways[start].len() };
            if ways_here == 0 {
                continue;
            }
            reached = start;
            for (written, end) in self.moves_at(text, start).into_iter().rev() {
                let is_new = !ways[end].iter().any(|(_, from, _)| *from == start);
                if is_new && (written.family.is_default || !only_default) {
                    let room = 2 - ways[end].len();
                    ways[end].extend((0..ways_here.min(room)).map(|way| (written.clone(), start, way)));
                }
            }
        }
        let trace = |way: usize| {
            let before = |(_, start, way): &&(Written, usize, usize)| ways[*start].get(*way);
            let mut moves: Vec<Written> =
                std::iter::successors(ways[text.len()].get(way), before).map(|way| way.0.clone()).collect();
            moves.reverse();
            moves
        };
        ((0..ways[text.len()].len()).map(trace).collect(), reached)
    }

    /// Every move that starts at `start`, with where it ends, shorter names first.
    fn moves_at(&mut self, text: &str, start: usize) -> Vec<(Written, usize)> {
        let mut found = Vec::new();
        let is_sign = !self.definition.notation.grips.is_empty();
        let mut has_letter = false;
        for (offset, symbol) in text[start..].char_indices().take(self.longest_name) {
            // In SiGN, a digit or prime after a letter starts the amount. The megaminx's `x2` is a name.
            if is_sign && has_letter && (symbol == '\'' || (symbol.is_ascii_digit() && offset > 1)) {
                break;
            }
            has_letter |= symbol.is_alphabetic();
            let name_end = start + offset + symbol.len_utf8();
            let Some(family) = self.family(&text[start..name_end]) else { continue };
            let takes_digits = !family.name.bytes().all(|byte| byte.is_ascii_digit());
            let is_amount = |byte: &u8| *byte == b'\'' || (takes_digits && byte.is_ascii_digit());
            let longest =
                text.as_bytes()[name_end..].iter().take(19).take_while(|byte| is_amount(byte)).count();
            for end in name_end..=name_end + longest {
                let written = |amount| (Written { family: family.clone(), amount }, end);
                found.extend(read_amount(&text[name_end..end]).map(written));
            }
        }
        found
    }

    fn family(&mut self, name: &str) -> Option<Arc<Family>> {
        if let Some(known) = self.families.get(name) {
            return known.clone();
        }
        let family = self.definition.read_family(name, self.dialect).ok().map(Arc::new);
        if self.families.len() < 1 << 16 {
            self.families.insert(name.into(), family.clone());
        }
        family
    }

    /// Says why `text` cannot be read past `reached`.
    fn explain(&self, word: &TypedWord<'_>, text: &str, reached: usize) -> Located<AlgError> {
        let rest = &text[reached..];
        let follows_digit = text[..reached].ends_with(|symbol: char| symbol.is_ascii_digit());
        if follows_digit && rest.starts_with(|symbol: char| symbol.is_ascii_digit()) {
            return SyntaxError::NumberTooLarge.at(word.span());
        }
        // A short word is shown whole: its start may only look like a move.
        let (from, shown) = if text.len() <= 8 { (0, text) } else { (reached, rest) };
        let start =
            word.text.char_indices().nth(text[..from].chars().count()).map_or(0, |(offset, _)| offset);
        let span = word.start + start..word.span().end;
        let name = shown.trim_end_matches(is_amount);
        if name.is_empty() && !self.definition.notation.fixed.keys().any(|name| name.starts_with(is_amount)) {
            let turn = self.previous.as_ref().map_or("U", |family| &family.name);
            let meant = Spelling::in_sign(turn, read_amount(shown).unwrap_or(-1)).to_string();
            return AlgError::LoneAmount { amount: excerpt(shown), meant }.at(span);
        }
        if let Err(Misreading::NoSuchSlice { grip, asked, available }) =
            self.definition.read_family(name, self.dialect)
        {
            let nearest = Suggestion(Some(format!("{}{grip}", asked.clamp(1, available as u64))));
            return AlgError::NoSuchSlice { grip, asked, available, nearest }.at(span);
        }
        let amount = &shown[name.len()..];
        let nearest = self.nearest_name(if name.is_empty() { shown } else { name });
        let with_amount =
            |name: String| Spelling::in_sign(&name, read_amount(amount).unwrap_or(1)).to_string();
        let nearest = Suggestion(if name.is_empty() { nearest } else { nearest.map(with_amount) });
        AlgError::UnknownMove { name: excerpt(shown), nearest }.at(span)
    }

    fn nearest_name(&self, name: &str) -> Option<String> {
        let notation = &self.definition.notation;
        let grips =
            notation.grips.iter().enumerate().filter(|(grip, _)| self.definition.axes[grip / 2].is_cut);
        let mut fixed: Vec<&String> = notation.fixed.keys().collect();
        fixed.sort();
        let names = grips.map(|(_, grip)| &grip.name).chain(fixed);
        closest(name, names).map(|(_, name)| name.clone())
    }
}
