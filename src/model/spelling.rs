//! Printing a move's name with an amount, so that they read back as the same move.

use std::fmt;

use super::{Definition, Turn};
use crate::alg::{Amount, read_amount};
use crate::text::plain;

/// Which amounts may stand straight after a name. The others follow brackets, as in `(A)2`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Suffixes {
    /// Any, if the name ends in a letter.
    Sign,
    /// Any that make no other name: `R1'`, as twsearch writes it.
    AllBut(Vec<Rival>),
    /// Only a prime, since digits would be further moves.
    Prime,
    /// The name has characters that are read as plain ones unless it stands alone.
    Never,
}

/// A file's name that is a shorter one with some digits or primes after it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rival {
    suffix: String,
    /// Whether it does what the shorter name would do with that amount.
    is_power: bool,
}

impl Rival {
    /// Says whether an amount after the shorter name would be read as a different move of this name.
    fn captures(&self, amount: &str) -> bool {
        match amount.strip_prefix(&self.suffix) {
            Some("" | "'") => !self.is_power,
            Some(rest) => read_amount(rest).is_some(),
            None => false,
        }
    }
}

/// A name with an amount.
pub(crate) struct Spelling<'a> {
    pub name: &'a str,
    pub amount: i64,
    pub suffixes: &'a Suffixes,
}

impl<'a> Spelling<'a> {
    pub(crate) fn in_sign(name: &'a str, amount: i64) -> Self {
        Self { name, amount, suffixes: &Suffixes::Sign }
    }

    /// The name of the inverse, if this is the inverse of a move such as `R++`.
    fn opposite(&self) -> Option<String> {
        if self.amount != -1 || *self.suffixes != Suffixes::Sign {
            return None;
        }
        let swapped = |from: &str, to: &str| Some(format!("{}{to}", self.name.strip_suffix(from)?));
        swapped("++", "--").or_else(|| swapped("--", "++"))
    }

    pub(crate) fn needs_brackets(&self) -> bool {
        match self.suffixes {
            _ if self.amount == 1 => false,
            Suffixes::Sign => !self.name.ends_with(char::is_alphabetic) && self.opposite().is_none(),
            Suffixes::AllBut(rivals) => {
                rivals.iter().any(|rival| rival.captures(&Amount(self.amount).to_string()))
            }
            Suffixes::Prime => self.amount != -1,
            Suffixes::Never => true,
        }
    }
}

impl fmt::Display for Spelling<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, amount) = (self.name, Amount(self.amount));
        match self.opposite() {
            Some(opposite) => formatter.write_str(&opposite),
            None if self.needs_brackets() => write!(formatter, "({name}){amount}"),
            None => write!(formatter, "{name}{amount}"),
        }
    }
}

/// Says whether a word could be a solver's count of moves: `21f`, `17f*` or `26q`.
pub(crate) fn is_count(word: &str) -> bool {
    let unit = word.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    unit.len() < word.len()
        && matches!(unit.trim_end_matches('*'), "" | "f" | "q" | "h" | "s" | "htm" | "qtm")
}

impl Definition {
    /// The amounts that may follow one of the names that are not built from a grip.
    pub(super) fn suffixes_of(&self, name: &str, turns: &[Turn]) -> Suffixes {
        if !self.notation.grips.is_empty() {
            return Suffixes::Sign;
        }
        if name.chars().any(|symbol| plain(symbol) != symbol) {
            return Suffixes::Never;
        }
        let mut rivals = Vec::new();
        for (other, its_turns) in &self.notation.fixed {
            let Some(suffix) = other.strip_prefix(name).filter(|suffix| !suffix.is_empty()) else { continue };
            if let Some(amount) = read_amount(suffix) {
                let is_power = self.arrows_of(turns, amount) == self.arrows_of(its_turns, 1);
                rivals.push(Rival { suffix: suffix.into(), is_power });
            }
        }
        if !name.bytes().all(|byte| byte.is_ascii_digit()) {
            Suffixes::AllBut(rivals)
        } else if rivals.iter().any(|rival| rival.captures("'")) {
            Suffixes::Never
        } else {
            Suffixes::Prime
        }
    }
}
