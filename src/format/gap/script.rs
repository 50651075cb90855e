//! The statements of a GAP file that define generators and identical pieces.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::format::import::{Checked, FileError, MAX_POINTS};
use crate::model::MoveSet;
use crate::perm::{Cycles, Point};
use crate::text::{At, Located, Span, excerpt, is_blank, span_of};

/// A permutation of points that count from 0.
#[derive(Clone)]
pub(crate) struct Generator {
    /// Empty until it is given one.
    pub name: String,
    pub cycles: Cycles,
    pub span: Span,
}

pub(crate) struct Script {
    pub generators: Vec<Generator>,
    /// The lists of `ip`: a point of each piece, for each class of identical pieces.
    pub classes: Vec<Vec<Point>>,
    /// How the other statements start.
    pub skipped: Vec<String>,
}

/// The words, numbers, strings and signs of a text, without its comments.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |symbol: char| symbol.is_alphanumeric() || symbol == '_';
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            // GAP ends a long line of its output with a backslash.
            rest = rest.trim_start_matches(|symbol| is_blank(symbol) || matches!(symbol, '\\' | '\u{1a}'));
            let first = rest.chars().next()?;
            let length = match first {
                '#' => rest.find(['\n', '\r']).unwrap_or(rest.len()),
                '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
                ':' if rest.starts_with(":=") => 2,
                _ if is_in_word(first) => rest.find(|symbol| !is_in_word(symbol)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            let token;
            (token, rest) = rest.split_at(length);
            if first != '#' {
                return Some(token);
            }
        }
    })
}

/// Says whether a text starts as GAP code does: with an assignment, a call or a list.
pub(crate) fn is_gap(text: &str) -> bool {
    let first: Vec<&str> = tokens(text).take(2).collect();
    matches!(first[..], [_, ":="] | ["[", "("])
        || matches!(first[..], [word, "("] if !word.eq_ignore_ascii_case("Name"))
}

/// The tokens of one statement that are still to be read.
struct Statement<'a, 'b> {
    text: &'a str,
    rest: &'b [&'a str],
    /// The place to blame when they run out.
    end: Span,
}

impl Statement<'_, '_> {
    fn span(&self) -> Span {
        self.rest.first().map_or(self.end.clone(), |token| span_of(token, self.text))
    }

    fn expected(&self, what: &'static str) -> Located<FileError> {
        FileError::ExpectedInGap(what).at(self.span())
    }

    fn take(&mut self, token: &str) -> bool {
        let is_next = self.rest.first() == Some(&token);
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
    }

    /// Reads items separated by commas, after their opening bracket and up to `closing`.
    fn list<T>(&mut self, closing: &str, mut item: impl FnMut(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(closing) {
            if !items.is_empty() && !self.take(",") {
                return Err(self.expected("a comma or a closing bracket"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads a point that is not in `seen`.
    fn point(&mut self, seen: &mut FxHashSet<Point>) -> Checked<Point> {
        let token = self.rest.first().ok_or_else(|| self.expected("a number"))?;
        let number =
            token.parse::<Point>().ok().filter(|&number| (1..=MAX_POINTS).contains(&(number as usize)));
        let number = number.ok_or_else(|| FileError::BadNumber(excerpt(token)).at(self.span()))?;
        if !seen.insert(number) {
            return Err(FileError::RepeatedPoint(number).at(self.span()));
        }
        self.rest = &self.rest[1..];
        Ok(number - 1)
    }

    fn starts_with_cycle(&self) -> bool {
        matches!(self.rest, ["(", next, ..] if *next == ")" || next.starts_with(|symbol: char| symbol.is_ascii_digit()))
    }

    fn permutation(&mut self) -> Checked<Generator> {
        let (span, mut cycles, mut seen) = (self.span(), Cycles::default(), FxHashSet::default());
        while self.take("(") {
            cycles.push(self.list(")", |statement| statement.point(&mut seen))?);
        }
        Ok(Generator { name: String::new(), cycles, span })
    }

    /// Reads permutations, their names, and lists of both, up to `closing`. A name gives its permutation once.
    fn generators(
        &mut self,
        closing: &str,
        named: &mut FxHashMap<&str, Generator>,
    ) -> Checked<Vec<Generator>> {
        let mut used = FxHashSet::default();
        let items = self.list(closing, |statement| {
            if statement.starts_with_cycle() {
                return statement.permutation().map(Some);
            }
            let name = *statement.rest.first().ok_or_else(|| statement.expected("a generator"))?;
            let generator = named.remove(name);
            if used.insert(name) && generator.is_none() {
                return Err(FileError::NoGenerator(excerpt(name)).at(statement.span()));
            }
            statement.rest = &statement.rest[1..];
            Ok(generator)
        })?;
        Ok(items.into_iter().flatten().collect())
    }

    fn classes(&mut self) -> Checked<Vec<Vec<Point>>> {
        let mut seen = FxHashSet::default();
        self.list("]", |statement| {
            if !statement.take("[") {
                return Err(statement.expected("a list of points"));
            }
            statement.list("]", |statement| statement.point(&mut seen))
        })
    }

    fn finish(&self) -> Checked<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected("a semicolon")) }
    }
}

impl Script {
    pub(crate) fn read(text: &str) -> Checked<Self> {
        let tokens: Vec<&str> = tokens(text).collect();
        let (mut classes, mut skipped) = (Vec::new(), Vec::new());
        let mut named = FxHashMap::default();
        let mut lists = FxHashMap::default();
        let mut group = None;
        for whole in tokens.split(|&token| token == ";").filter(|tokens| !tokens.is_empty()) {
            let (name, value) = match whole {
                [name, ":=", value @ ..] => (*name, value),
                _ => ("", whole),
            };
            let mut statement = Statement { text, rest: value, end: span_of(whole[whole.len() - 1], text) };
            let call = value.windows(2).position(|pair| {
                matches!(pair, ["Group" | "GroupWithGenerators" | "GroupByGenerators", "("])
            });
            if name == "ip" && statement.take("[") {
                classes = statement.classes()?;
                statement.finish()?;
            } else if !name.is_empty() && statement.starts_with_cycle() {
                // pg starts its variables with `M_` or `M_M_`.
                let short =
                    Some(name.trim_start_matches("M_")).filter(|short| !short.is_empty()).unwrap_or(name);
                named.insert(name, Generator { name: short.into(), ..statement.permutation()? });
                statement.finish()?;
            } else if name == "Gen"
                || matches!(value, ["[", "(", ..])
                || matches!(value, ["[", first, ..] if named.contains_key(first))
            {
                if !statement.take("[") {
                    return Err(statement.expected("a list of generators"));
                }
                lists.insert(name, statement);
            } else if let Some(call) = call.filter(|_| group.is_none()) {
                statement.rest = &value[call + 2..];
                group = Some(statement);
            } else {
                named.remove(name);
                skipped.push(format!("`{}`", excerpt(whole[0]).escape_debug()));
            }
        }
        let mut generators = match chosen_list(group, lists) {
            Some((mut list, closing)) => list.generators(closing, &mut named)?,
            None => {
                let mut all: Vec<Generator> = named.drain().map(|(_, generator)| generator).collect();
                all.sort_by_key(|generator| generator.span.start);
                all
            }
        };
        let mut unused: Vec<String> = named.keys().map(|name| format!("`{}`", excerpt(name))).collect();
        unused.sort_unstable();
        skipped.extend(unused);
        if let Some(extra) = generators.get(MoveSet::MAX_MOVES) {
            return Err(FileError::TooManyMoves.at(extra.span.clone()));
        }
        if generators.is_empty() {
            return Err(FileError::Missing("generator").at(text.len()..text.len()));
        }
        name_by_letters(&mut generators);
        Ok(Self { generators, classes, skipped })
    }
}

/// The list of generators, and the bracket that closes it: that of the first `Group`, or else `Gen`, or the first.
fn chosen_list<'a, 'b>(
    group: Option<Statement<'a, 'b>>,
    mut lists: FxHashMap<&'a str, Statement<'a, 'b>>,
) -> Option<(Statement<'a, 'b>, &'static str)> {
    let Some(mut group) = group else {
        let list = lists.remove("Gen").or_else(|| lists.into_values().min_by_key(|list| list.end.start));
        return list.map(|list| (list, "]"));
    };
    if let Some(list) = group.rest.first().and_then(|name| lists.remove(name)) {
        return Some((list, "]"));
    }
    let closing = if group.take("[") { "]" } else { ")" };
    Some((group, closing))
}

/// Calls generators that have no name `A`, `B` and so on. A digit would read as an amount.
fn name_by_letters(generators: &mut [Generator]) {
    let taken: FxHashSet<String> = generators.iter().map(|generator| generator.name.clone()).collect();
    let letters = |mut number: usize| {
        let mut name = String::new();
        while number > 0 {
            name.insert(0, char::from(b'A' + ((number - 1) % 26) as u8));
            number = (number - 1) / 26;
        }
        name
    };
    let free = (1..).map(letters).filter(|name| !taken.contains(name));
    for (generator, name) in generators.iter_mut().filter(|generator| generator.name.is_empty()).zip(free) {
        generator.name = name;
    }
}
