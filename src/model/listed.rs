//! Reading a list of moves, such as `U,R,F2` or `R U R' U R U2 R',U`.

use std::sync::Arc;

use super::notation::Family;
use super::spelling::{Spelling, Suffixes};
use super::words::{WordReader, Written};
use super::{AlgTree, ChoiceError, Definition, Dialect, Move, MoveSet};
use crate::alg::{Brackets, Group, Node, Tree, TypedWord, has_punctuation};
use crate::text::{At, Located, Span, is_blank, plain, span_of};

/// The most moves in an alg that is one move of a list.
const MAX_ALG_LENGTH: usize = 10_000;

/// The parts between separators that stand outside brackets, empty ones too.
fn parts(list: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut depth = 0usize;
    let is_cut = |symbol: char| {
        match plain(symbol) {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && is_separator(symbol)
    };
    list.split(is_cut).map(|part| part.trim_matches(is_blank)).collect()
}

impl Definition {
    /// Where there are commas, each part is one move; where there are none, each word is.
    pub(super) fn listed_moves(
        &self,
        list: &str,
        dialect: Dialect,
    ) -> Result<Vec<Move>, Located<ChoiceError>> {
        let mut items = parts(list, |symbol| matches!(plain(symbol), ',' | ';'));
        if items.len() == 1 {
            items = parts(list, is_blank);
        }
        let mut reader = WordReader::new(self, dialect);
        let mut moves: Vec<Move> = Vec::new();
        for text in items.into_iter().filter(|text| !text.is_empty()) {
            let span = span_of(text, list);
            let turn = if text.contains(is_blank) || has_punctuation(text) {
                let alg = self.read_alg(text, dialect).map_err(|error| error.within(span.start))?;
                self.alg_as_move(alg, span.clone())
            } else {
                match reader.read(&TypedWord::new(text, span.start)).map_err(|error| error.within(0))? {
                    [written] => self.written_as_move(written.clone()),
                    _ => Err(ChoiceError::NotOneMove),
                }
            };
            let turn = turn.map_err(|error| error.at(span.clone()))?;
            if moves.len() > MoveSet::MAX_MOVES {
                return Err(ChoiceError::TooManyMoves.at(span));
            }
            if !moves.iter().any(|known| known.name == turn.name) {
                moves.push(turn);
            }
        }
        moves.sort_by_key(|turn| {
            turn.written.family.turns.first().map(|first| (first.slices.start, first.slices.end))
        });
        if moves.is_empty() { Err(ChoiceError::EmptyList.at(0..list.len())) } else { Ok(moves) }
    }

    fn written_as_move(&self, written: Written) -> Result<Move, ChoiceError> {
        // Checkpoints and shards hash the name, so a file's `R1'` keeps the name `(R1)'`.
        let name = match written.spelling() {
            spelling if spelling.needs_brackets() => spelling.to_string(),
            _ => Spelling::in_sign(&written.family.name, written.amount).to_string(),
        };
        self.new_move(name, written).ok_or(ChoiceError::OrderTooHigh)
    }

    fn alg_as_move(&self, alg: AlgTree, span: Span) -> Result<Move, ChoiceError> {
        let turns = self.turns_of(&alg, MAX_ALG_LENGTH).ok_or(ChoiceError::AlgTooLong(MAX_ALG_LENGTH))?;
        let body = match &alg.0.0[..] {
            [] => return Err(ChoiceError::NotOneMove),
            [Node::Move(written)] => return self.written_as_move(written.clone()),
            [Node::Group(group)] if let Some(written) = as_one_move(group) => {
                return self.written_as_move(written);
            }
            [Node::Group(group)] if group.repeat == 1 => Group::clone(group),
            _ => Group { brackets: Brackets::Plain, first: alg.0, second: Tree::default(), repeat: 1, span },
        };
        let text = Tree(vec![Node::Group(Box::new(body.clone()))]).to_string();
        // Files need a name with no blank. With pauses in their place, it still reads as the alg.
        let name = text.replace(", ", ",").replace(": ", ":").replace(' ', ".");
        let family = Family { name: text, turns, is_default: false, suffixes: Suffixes::AllBut(Vec::new()) };
        let turn = self.new_move(name, Written { family: Arc::new(family), amount: 1 });
        Ok(Move { body: Some(Arc::new(body)), ..turn.ok_or(ChoiceError::OrderTooHigh)? })
    }
}

/// The move that a group such as `(A)2` stands for.
pub(super) fn as_one_move(group: &Group<Written>) -> Option<Written> {
    let ([Node::Move(written)], Brackets::Plain) = (&group.first.0[..], group.brackets) else { return None };
    Some(Written { amount: written.amount.checked_mul(group.repeat)?, ..written.clone() })
}
