//! Moves that a file spells with its other moves.

use rustc_hash::FxHashSet;

use super::import::{Checked, FileError, MAX_ALIAS_LENGTH, Placed, add_move, add_name, is_rotation_name};
use crate::model::{AlgError, Definition, Dialect, MoveSet};
use crate::perm::{Chain, arrows_either_way};
use crate::perm::{Permutation, Point};
use crate::runtime::{Allowance, Control};
use crate::text::{At, Located, Note, is_blank, sentence_list};

/// The work allowed for showing that derived moves add nothing: about a second. Past it, they are kept.
const CHAIN_BUDGET: u64 = 1_000_000_000;

/// A move that a file spells with other moves.
pub(crate) struct Derived<'a> {
    pub name: Placed<&'a str>,
    pub alg: Placed<&'a str>,
    /// Whether solvers use it, or algs only.
    pub is_generator: bool,
}

/// Adds moves that may be spelt with one another, in any order.
pub(crate) fn add_derived(definition: &mut Definition, mut pending: Vec<Derived<'_>>) -> Checked<()> {
    if let Some(extra) = pending.get(MoveSet::MAX_MOVES) {
        return Err(FileError::TooManyMoves.at(extra.name.1.clone()));
    }
    while let Some(first) = pending.first() {
        let stuck = FileError::Circular(first.name.0.into()).at(first.name.1.clone());
        let names: FxHashSet<&str> = pending.iter().map(|derived| derived.name.0).collect();
        let waits = |derived: &Derived<'_>| {
            let mut words = derived.alg.0.split(|symbol| is_blank(symbol) || "()[],:".contains(symbol));
            let stem = |word: &str| {
                word.trim_end_matches(|symbol: char| symbol == '\'' || symbol.is_ascii_digit()).to_owned()
            };
            words.any(|word| {
                word != derived.name.0
                    && (names.contains(word)
                        || (names.contains(&*stem(word)) && !definition.notation.fixed.contains_key(word)))
            })
        };
        let (later, ready): (Vec<_>, Vec<_>) = pending.into_iter().partition(waits);
        if ready.is_empty() {
            return Err(stuck);
        }
        for Derived { name, alg, is_generator } in ready {
            let in_alg = |error: Located<AlgError>| error.cause.at(alg.1.clone());
            let alg = definition.read_alg(alg.0, Dialect::Sign).map_err(in_alg)?;
            if is_generator {
                let cycles = definition.effect(&alg).cycles();
                add_move(definition, &name, cycles, is_rotation_name(name.0))?;
            } else {
                let turns = definition
                    .turns_of(&alg, MAX_ALIAS_LENGTH)
                    .ok_or_else(|| FileError::AliasTooLong(name.0.into()).at(name.1.clone()))?;
                add_name(definition, &name, turns)?;
            }
        }
        pending = later;
    }
    Ok(())
}

/// Makes a move of each of these aliases that does what the file's own moves cannot. The note lists the rest.
///
/// A KPuzzle may define one face and the rotations, and derive the other faces.
pub(crate) fn promote_aliases(definition: &mut Definition, names: &[Placed<&str>]) -> Checked<Option<Note>> {
    let own_axes = definition.axes.len();
    let mut own_group = None;
    let mut promoted = FxHashSet::default();
    let mut left_out = Vec::new();
    for name in names {
        let turns = &definition.notation.fixed[name.0];
        let rotations = turns.iter().filter(|turn| definition.is_rotation(turn)).count();
        if rotations == 0 || rotations == turns.len() || is_rotation_name(name.0) {
            left_out.push(name.0);
            continue;
        }
        let cycles = definition.cycles_of(turns, 1);
        let group = own_group.get_or_insert_with(|| group_of(definition, own_axes));
        if group.contains(&cycles.to_permutation(definition.points()))
            || !promoted.insert(arrows_either_way(&cycles, |point| point))
        {
            left_out.push(name.0);
            continue;
        }
        definition.notation.fixed.remove(name.0);
        add_move(definition, name, cycles, false)?;
    }
    if left_out.is_empty() {
        return Ok(None);
    }
    Ok(Some(format!(
        "derived moves that are rotations or add nothing are for algs only, not for solutions: {}",
        sentence_list(left_out)
    )))
}

/// The group of the first `axes` moves, without the rotations.
fn group_of(definition: &Definition, axes: usize) -> Chain {
    let points = definition.points();
    let moves = definition.axes[..axes].iter().filter(|axis| axis.is_cut);
    let generators: Vec<Permutation> = moves.map(|axis| axis.slices[0].to_permutation(points)).collect();
    Chain::within(
        (0..points as Point).collect(),
        &generators,
        &mut Allowance::new(CHAIN_BUDGET, &Control::default()),
    )
    .expect("only its caller can stop a chain")
}
