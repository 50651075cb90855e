//! From a tree of words to an alg: the spellings whose meaning depends on what stands round them.

use std::sync::Arc;

use super::spelling::is_count;
use super::words::{WordReader, Written, split_amount};
use super::{AlgError, AlgTree, Definition, Dialect};
use crate::alg::{self, Brackets, Group, Node, Tree, TypedWord, has_punctuation, read_amount, spaced_repeat};
use crate::text::{Located, Note, Noted, is_blank, is_line_break, plain};

/// An alg, and how its text was read.
pub(crate) struct TypedAlg {
    pub alg: Noted<AlgTree>,
    /// Whether some word was several moves.
    pub has_split: bool,
}

type Read<T> = Result<T, Located<AlgError>>;

impl Definition {
    /// Reads an alg as people type or paste it. [`Puzzle::read`](crate::Puzzle::read) gives notes too.
    pub(crate) fn read_alg(&self, text: &str, dialect: Dialect) -> Result<AlgTree, Located<AlgError>> {
        Ok(self.read_typed_alg(text, dialect)?.alg.value)
    }

    pub(crate) fn read_typed_alg(&self, text: &str, dialect: Dialect) -> Read<TypedAlg> {
        let names = self.notation.fixed.keys().map(String::as_str);
        let odd_names: Vec<&str> = names.filter(|name| has_punctuation(name)).collect();
        let syntax = alg::parse(text, &odd_names).map_err(|error| error.within(0))?;
        let mut phrases =
            Phrases { definition: self, text, reader: WordReader::new(self, dialect), notes: Vec::new() };
        let normal = phrases.lines(&syntax.normal.0)?;
        let on_inverse = AlgTree(phrases.sequence(&syntax.on_inverse.0)?);
        if syntax.commas == 1 {
            phrases.note("the comma is read as a space; a commutator is written `[A, B]`".into());
        }
        let has_split = phrases.reader.has_split();
        let notes = [phrases.reader.into_notes(text), phrases.notes].concat();
        Ok(TypedAlg { alg: Noted { value: normal.then(on_inverse.inverse()), notes }, has_split })
    }
}

/// The word that decides whether a group is a solver's note of the length: `(21f)`, `(2 moves)`, `(20h, 26q)`.
fn length_note<'a>(group: &'a Group<TypedWord<'a>>) -> Option<&'a TypedWord<'a>> {
    let is_unit = |word: &TypedWord<'_>| {
        ["moves", "move", "htm", "qtm", "stm", "etm", "obtm"].contains(&&*word.text.to_lowercase())
    };
    match (&group.first.0[..], &group.second.0[..]) {
        _ if group.repeat != 1 => None,
        ([Node::Move(count)], []) if is_count(count.text) => Some(count),
        ([Node::Move(count)], [Node::Move(other)]) if is_count(count.text) && is_count(other.text) => {
            Some(count)
        }
        ([Node::Move(count), Node::Move(unit)], []) if is_count(count.text) && is_unit(unit) => Some(unit),
        _ => None,
    }
}

fn start_of(node: &Node<TypedWord<'_>>) -> usize {
    match node {
        Node::Move(word) => word.start,
        Node::Group(group) => group.span.start,
    }
}

struct Phrases<'a> {
    definition: &'a Definition,
    text: &'a str,
    reader: WordReader<'a>,
    notes: Vec<Note>,
}

impl Phrases<'_> {
    fn note(&mut self, text: String) {
        const MOST: usize = 8;
        let note = text;
        if self.notes.len() < MOST && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// A file's names mean what the file says, wherever they stand.
    fn is_sign(&self) -> bool {
        !self.definition.notation.grips.is_empty()
    }

    /// The nodes outside all brackets, without the notes of the length that end their lines.
    fn lines(&mut self, nodes: &[Node<TypedWord<'_>>]) -> Read<AlgTree> {
        let (mut alg, mut since_note, mut from) = (AlgTree::default(), Counts::default(), 0);
        for (index, node) in nodes.iter().enumerate() {
            let Node::Group(group) = node else { continue };
            let ends_line = |next: &Node<TypedWord<'_>>| {
                self.text.get(group.span.end..start_of(next)).is_some_and(|gap| gap.contains(is_line_break))
            };
            let Some(word) = length_note(group).filter(|_| nodes.get(index + 1).is_none_or(ends_line)) else {
                continue;
            };
            let before = AlgTree(self.sequence(&nodes[from..index])?);
            since_note.add(self.definition, &before);
            alg = alg.then(before);
            let is_move = self.reader.can_read(word);
            from = index;
            if !is_move || (self.is_sign() && since_note.are_given_by(word.text)) {
                if is_move {
                    let count = word.text;
                    self.note(format!(
                        "`({count})` is read as a count of the moves; the move is `{count}`, with no brackets"
                    ));
                }
                (from, since_note) = (index + 1, Counts::default());
            }
        }
        Ok(alg.then(AlgTree(self.sequence(&nodes[from..])?)))
    }

    /// Groups that stand for nothing are dropped.
    fn sequence(&mut self, nodes: &[Node<TypedWord<'_>>]) -> Read<Tree<Written>> {
        let mut read = Vec::with_capacity(nodes.len());
        let mut nodes = nodes.iter().peekable();
        while let Some(node) = nodes.next() {
            let group = match node {
                Node::Move(word) => {
                    self.word(word, &mut read)?;
                    continue;
                }
                Node::Group(group) => group,
            };
            let rotation = self.bracketed_rotation(group);
            if let Some(rotation) = rotation.clone().filter(|_| group.repeat == 1) {
                read.push(Node::Move(rotation));
                continue;
            }
            let first = match rotation {
                Some(rotation) => Tree(vec![Node::Move(rotation)]),
                None => self.sequence(&group.first.0)?,
            };
            let (second, mut repeat) = (self.sequence(&group.second.0)?, group.repeat);
            if let Some(Node::Move(word)) = nodes.peek()
                && let Some(times) = self.repeat_after(group, word)
            {
                repeat *= times;
                nodes.next();
            }
            if repeat != 0 && !(first.0.is_empty() && second.0.is_empty()) {
                let (brackets, span) = (group.brackets, group.span.clone());
                read.push(Node::Group(Box::new(Group { brackets, first, second, repeat, span })));
            }
        }
        Ok(Tree(read))
    }

    fn word(&mut self, word: &TypedWord<'_>, read: &mut Vec<Node<Written>>) -> Read<()> {
        match self.reader.read(word)? {
            moves if word.times == 1 => read.extend(moves.iter().cloned().map(Node::Move)),
            // A larger amount could grow past the digits that can be read back.
            [only] if only.amount.abs() <= i64::from(i32::MAX) => {
                read.push(Node::Move(Written { amount: only.amount * word.times, ..only.clone() }));
            }
            moves => read.push(Node::Group(Box::new(Group {
                brackets: Brackets::Plain,
                first: Tree(moves.iter().cloned().map(Node::Move).collect()),
                second: Tree::default(),
                repeat: word.times,
                span: word.span(),
            }))),
        }
        Ok(())
    }

    /// The 3 of `(R U) x3`. Nobody writes `x'` so, but `x2` is a common rotation.
    fn repeat_after(&mut self, group: &Group<TypedWord<'_>>, word: &TypedWord<'_>) -> Option<i64> {
        let times = spaced_repeat(word.text).filter(|_| group.repeat.abs() == 1 && word.times == 1)?;
        let gap = self.text.get(group.span.end..word.start)?;
        if !gap.chars().all(|symbol| is_blank(symbol) && !is_line_break(symbol)) {
            return None;
        }
        if !self.reader.can_read(word) || (self.is_sign() && times > 2) {
            return Some(times);
        }
        if self.is_sign() && times == 2 {
            self.note("`x2` after a bracket is read as a rotation; a repeat is written `(R U)2`".into());
        }
        None
    }

    /// `[r]`, as the WCA once wrote rotations.
    fn bracketed_rotation(&self, group: &Group<TypedWord<'_>>) -> Option<Written> {
        let ([Node::Move(word)], Brackets::Plain) = (&group.first.0[..], group.brackets) else { return None };
        if !self.is_sign() || !self.text[group.span.start..].starts_with(|symbol| plain(symbol) == '[') {
            return None;
        }
        let text: String = word.text.chars().map(plain).collect();
        let (name, amount) = split_amount(&text);
        if !name.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return None;
        }
        let (definition, name) = (self.definition, name.to_ascii_uppercase());
        let amount = read_amount(amount)?;
        // On a cube the letter is a face, even where a corner has the same name.
        let face = definition
            .faces()
            .iter()
            .position(|face| *face == name)
            .filter(|_| definition.faces().len() == 6);
        let Some(face) = face else {
            let family = definition.read_family(&format!("{name}v"), Dialect::Sign).ok()?;
            return Some(Written { family: Arc::new(family), amount });
        };
        let grip = definition.notation.grips.iter().position(|grip| grip.faces == 1 << face)?;
        let slices = 0..definition.axes[grip / 2].slices.len();
        (!slices.is_empty()).then(|| definition.whole_turn(&definition.turn_from(grip, slices), amount))
    }
}

/// The length of some moves, in the ways that solvers count it.
#[derive(Default)]
struct Counts {
    written: u64,
    turns: u64,
    steps: u64,
}

impl Counts {
    fn add(&mut self, definition: &Definition, alg: &AlgTree) {
        let lengths = definition.lengths(alg);
        self.written = self.written.saturating_add(lengths.executed);
        self.turns = self.turns.saturating_add(lengths.outer);
        self.steps = self.steps.saturating_add(lengths.outer_steps);
    }

    fn are_given_by(&self, word: &str) -> bool {
        let unit = word.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
        let Ok(count) = word[..word.len() - unit.len()].parse::<u64>() else { return false };
        if unit.starts_with('q') { count == self.steps } else { count == self.written || count == self.turns }
    }
}
