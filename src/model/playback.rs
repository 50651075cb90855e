//! An alg one move at a time, and the moves that a hand makes, for pictures and games.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::words::Written;
use super::{AlgTree, Definition, Dialect, Turn};

/// One move of an alg that is written out. It prints as SiGN.
#[derive(Clone, Debug)]
pub(crate) struct Played(Written);

impl fmt::Display for Played {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Played {
    /// Rearranges `contents`, which has an entry for each point.
    pub(crate) fn apply<T: Copy>(&self, definition: &Definition, contents: &mut [T]) {
        definition.apply_turns(&self.0.family.turns, self.0.amount, contents);
    }

    /// The slices that turn, the way that it is written and by less than a full turn.
    pub(crate) fn turn(&self, definition: &Definition) -> Option<Turn> {
        let [turn] = &self.0.family.turns[..] else { return None };
        let order = definition.axes[turn.axis].order as i64;
        Some(Turn { amount: self.0.amount % order * turn.amount % order, ..turn.clone() })
    }
}

impl AlgTree {
    /// Its moves written out, unless there are more than `limit`.
    pub(crate) fn played(&self, limit: usize) -> Option<Vec<Played>> {
        Some(self.written_out(limit as u64)?.into_iter().map(Played).collect())
    }
}

impl Definition {
    /// The words for one step, clockwise and back, of some slices counted from 0 at a grip.
    pub(crate) fn words_at(&self, grip: usize, slices: Range<usize>) -> [String; 2] {
        let family = Arc::new(self.family_from(grip, slices));
        [1, -1].map(|amount| match &family.turns[0] {
            turn if self.is_rotation(turn) && !self.axes[turn.axis].whole.ends_with('v') => {
                self.whole_turn(turn, amount).to_string()
            }
            _ => Written { family: family.clone(), amount }.to_string(),
        })
    }

    /// The text of an alg with `more` at its end, merged with the move before if both turn the same slices.
    pub(crate) fn append(&self, text: &str, more: &str, dialect: Dialect) -> String {
        let text = text.trim_end();
        let read = |text: &str| self.read_alg(text, dialect).ok();
        let length = |alg: &AlgTree| alg.0.length(&|_| 1);
        let joined = format!("{text} {more}");
        // A comment or a colon on the last line would take the moves in, and a note of the length would be a move.
        let apart = read(text).zip(read(more)).map(|(alg, more)| alg.then(more).to_string());
        if apart.is_none() || read(&joined).map(|alg| alg.to_string()) != apart {
            return format!("{text}\n{more}").trim().into();
        }
        let (before, last) =
            text.split_at(text.trim_end_matches(|symbol: char| !symbol.is_whitespace()).len());
        let is_one_move = |word: &str| read(word).is_some_and(|alg| length(&alg) == 1);
        let merged = read(&format!("{last} {more}"))
            .filter(|_| is_one_move(last) && is_one_move(more) && read(before).is_some())
            .and_then(|pair| self.simplify(&pair).ok())
            .filter(|pair| length(pair) < 2);
        merged.map_or(joined, |merged| format!("{before}{merged}")).trim().into()
    }
}
