//! The moves as permutations for GAP and Mathematica.
//!
//! Points count from 1, orbit after orbit, and counter-clockwise within a slot.

use rustc_hash::{FxHashMap, FxHashSet};

use super::export::{Export, push_numbers};
use crate::perm::Point;

pub(crate) fn write_gap(export: &Export<'_>) -> String {
    let names = identifiers(export, "M_", "_");
    let mut text = String::new();
    for (name, cycles) in names.iter().zip(cycle_lists(export, ['(', ')'], "")) {
        text.extend([name.as_str(), ":=", if cycles.is_empty() { "()" } else { &cycles }, ";\n"]);
    }
    text.extend(["Gen:=[\n", &names.join(","), "\n];\nip:=["]);
    let mut first = 1;
    let mut lists: Vec<Vec<u32>> = Vec::new();
    for (orbit, pieces) in &export.orbits {
        let mut list_of = FxHashMap::default();
        for piece in pieces {
            let list = *list_of.entry(piece.label).or_insert(lists.len());
            lists.resize(lists.len().max(list + 1), Vec::new());
            // Every sticker that looks like the piece's marked one.
            let marked = (piece.twist..orbit.twists as u32).step_by(piece.modulus as usize);
            lists[list]
                .extend(marked.map(|twist| first + (orbit.twists as u32 - twist) % orbit.twists as u32));
            first += orbit.twists as u32;
        }
    }
    for (index, mut list) in lists.into_iter().enumerate() {
        list.sort_unstable();
        text.push_str(if index > 0 { ",[" } else { "[" });
        push_numbers(&mut text, list, ',');
        text.push(']');
    }
    text + "];\n# Size(Group(Gen));\n# Size(Group(Gen))/Size(Stabilizer(Group(Gen), ip, OnTuplesSets));\n"
}

pub(crate) fn write_mathematica(export: &Export<'_>) -> String {
    let names = identifiers(export, "m", "$");
    let lines = names
        .iter()
        .zip(cycle_lists(export, ['{', '}'], ","))
        .map(|(name, cycles)| format!("{name}=Cycles[{{{cycles}}}];\n"));
    format!("{}gen={{{}}};\n", lines.collect::<String>(), names.join(","))
}

/// A distinct variable for each move. Nothing of a user's name survives but letters and digits.
fn identifiers(export: &Export<'_>, prefix: &str, filler: &str) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let identifier = |name: &str| {
        let mut identifier = prefix.to_owned()
            + &name.replace('\'', "i").replace(|symbol: char| !symbol.is_ascii_alphanumeric(), filler);
        if taken.contains(&identifier) {
            identifier = (2..)
                .map(|number| format!("{identifier}{filler}{number}"))
                .find(|other| !taken.contains(other))
                .unwrap_or_default();
        }
        taken.insert(identifier.clone());
        identifier
    };
    export.moves.iter().map(|turn| turn.name()).map(identifier).collect()
}

fn cycle_lists(export: &Export<'_>, brackets: [char; 2], separator: &str) -> Vec<String> {
    let sizes = export.orbits.iter().map(|(orbit, _)| orbit.points().len() as u32);
    let firsts: Vec<u32> = sizes.scan(1, |next, size| Some(std::mem::replace(next, *next + size))).collect();
    let number = |&point: &Point| {
        let (owner, orbit) = (export.owner(point), export.orbits[export.owner(point)].0);
        let (slot, twist) = orbit.split(point);
        firsts[owner] + (slot * orbit.twists + (orbit.twists - twist) % orbit.twists) as u32
    };
    let lists = export.moves.iter().map(|turn| {
        let mut cycles: Vec<Vec<u32>> =
            turn.cycles().iter().map(|cycle| cycle.iter().map(number).collect()).collect();
        for cycle in &mut cycles {
            let least = (0..cycle.len()).min_by_key(|&index| cycle[index]).unwrap_or(0);
            cycle.rotate_left(least);
        }
        cycles.sort_unstable();
        let mut text = String::new();
        for cycle in cycles {
            text.push_str(if text.is_empty() { "" } else { separator });
            text.push(brackets[0]);
            push_numbers(&mut text, cycle, ',');
            text.push(brackets[1]);
        }
        text
    });
    lists.collect()
}
