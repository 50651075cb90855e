//! Finding the commutators, conjugates and repeats in a plain sequence.

use crate::model::{MoveSet, Step};

/// Longer algs are not for people to read, and would be slow to take apart.
const LONGEST: usize = 100;

/// The same steps, with brackets where they save writing.
pub(crate) fn bracketed(mut steps: &[Step], moves: &MoveSet) -> String {
    let mut parts = Vec::new();
    while !steps.is_empty() {
        let lengths = (3..=steps.len()).rev().filter(|_| steps.len() <= LONGEST);
        let group =
            lengths.into_iter().find_map(|length| Some((length, as_one_group(&steps[..length], moves)?)));
        let (length, text) = group.unwrap_or_else(|| (1, moves.write(&steps[..1])));
        parts.push(text);
        steps = &steps[length..];
    }
    parts.join(" ")
}

fn as_one_group(steps: &[Step], moves: &MoveSet) -> Option<String> {
    let (length, half) = (steps.len(), steps.len() / 2);
    let undoes = |one: &[Step], other: &[Step]| {
        one.iter().rev().map(|&step| moves.undo(step)).eq(other.iter().copied())
    };
    let written = |part: &[Step]| bracketed(part, moves);
    let is_commutator = |&cut: &usize| {
        undoes(&steps[..cut], &steps[half..half + cut]) && undoes(&steps[cut..half], &steps[half + cut..])
    };
    if let Some(cut) = (1..half).find(is_commutator) {
        return Some(format!("[{}, {}]", written(&steps[..cut]), written(&steps[cut..half])));
    }
    let is_period =
        |&period: &usize| length.is_multiple_of(period) && steps[period..] == steps[..length - period];
    if let Some(period) = (2..=half).find(is_period) {
        return Some(format!("({}){}", written(&steps[..period]), length / period));
    }
    let setup = (1..length.div_ceil(2))
        .take_while(|&setup| undoes(&steps[..setup], &steps[length - setup..]))
        .last()?;
    Some(format!("[{}: {}]", written(&steps[..setup]), written(&steps[setup..length - setup])))
}
