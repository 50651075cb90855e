//! Writing an alg out, simplifying it, mirroring it and measuring it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::commuting::Commutation;
use super::notation::{Family, shortest_amount};
use super::words::Written;
use super::{AlgError, AlgTree, Definition, Turn};
use crate::alg::{Node, Tree};

/// The most moves that an alg may have when its repeats are written out.
pub(crate) const MAX_EXPANDED_LENGTH: u64 = 10_000_000;

/// The length of an alg, written out, in the usual metrics. Each stops at `u64::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lengths {
    /// Every move counts 1, rotations too (ETM).
    pub executed: u64,
    /// Any amount of any slice or block counts 1 (STM).
    pub block: u64,
    /// Each step of any slice or block counts 1 (QSTM).
    pub block_steps: u64,
    /// As `block`, but inner slices count 2 (HTM, OBTM).
    pub outer: u64,
    /// As `block_steps`, but inner slices count twice (QTM).
    pub outer_steps: u64,
}

impl AlgTree {
    /// Its moves without brackets, unless there are more than `limit`.
    pub(super) fn written_out(&self, limit: u64) -> Option<Vec<Written>> {
        (self.moves() <= limit).then(|| {
            let mut moves = Vec::new();
            self.0.visit(false, &mut |written, inverted| {
                let amount = if inverted { -written.amount } else { written.amount };
                moves.push(Written { amount, family: written.family.clone() });
            });
            moves
        })
    }
}

impl Definition {
    /// The alg with its brackets and repeats written out.
    pub(crate) fn expand(&self, alg: &AlgTree) -> Result<AlgTree, AlgError> {
        let moves = alg.written_out(MAX_EXPANDED_LENGTH).ok_or(AlgError::TooLong)?;
        Ok(AlgTree(Tree(moves.into_iter().map(Node::Move).collect())))
    }

    /// The alg written out, with turns of the same slices merged across the moves that commute with them.
    pub(crate) fn simplify(&self, alg: &AlgTree) -> Result<AlgTree, AlgError> {
        let mut commutation = Commutation::new(self.points());
        let mut known: FxHashMap<(*const Family, *const Family), bool> = FxHashMap::default();
        let mut orders: FxHashMap<*const Family, Option<usize>> = FxHashMap::default();
        let mut kept: Vec<Written> = Vec::new();
        for node in self.expand(alg)?.0.0 {
            let Node::Move(mut written) = node else { continue };
            let mut place = kept.len();
            for (index, earlier) in kept.iter().enumerate().rev() {
                if let Some(amount) = self.amount_in(&earlier.family, &written) {
                    let order = self.order_of(&earlier.family, &mut orders);
                    let reduce = |amount: i64| order.map_or(amount, |order| amount % order as i64);
                    let amount = reduce(earlier.amount).saturating_add(reduce(amount));
                    (written, place) = (Written { family: kept.remove(index).family, amount }, index);
                    break;
                }
                let cycles = |written: &Written| self.cycles_of(&written.family.turns, 1);
                let pair = (Arc::as_ptr(&earlier.family), Arc::as_ptr(&written.family));
                if !*known
                    .entry(pair)
                    .or_insert_with(|| commutation.commute(&cycles(earlier), &cycles(&written)))
                {
                    break;
                }
            }
            if let Some(order) = self.order_of(&written.family, &mut orders) {
                written.amount = shortest_amount(written.amount, order);
            }
            if written.amount != 0 {
                kept.insert(place, written);
            }
        }
        Ok(AlgTree(Tree(kept.into_iter().map(Node::Move).collect())))
    }

    fn order_of(
        &self,
        family: &Arc<Family>,
        known: &mut FxHashMap<*const Family, Option<usize>>,
    ) -> Option<usize> {
        *known.entry(Arc::as_ptr(family)).or_insert_with(|| self.family_order(family))
    }

    /// The number of repeats after which a move has done nothing, unless that is absurd.
    pub(super) fn family_order(&self, family: &Family) -> Option<usize> {
        match &family.turns[..] {
            [turn] => {
                let order = self.axes[turn.axis].order;
                Some(order / num_integer::gcd(order, turn.amount.unsigned_abs() as usize))
            }
            turns => self.cycles_of(turns, 1).order_within(u32::MAX as usize),
        }
    }

    /// The amount of `family` that does what `written` does, if both turn the same slices.
    fn amount_in(&self, family: &Family, written: &Written) -> Option<i64> {
        match (&family.turns[..], &written.family.turns[..]) {
            (ours, theirs) if ours == theirs => Some(written.amount),
            ([ours], [theirs]) if ours.axis == theirs.axis && ours.slices == theirs.slices => {
                let order = self.axes[ours.axis].order as i64;
                (0..order).find(|amount| {
                    (amount * ours.amount - written.amount % order * theirs.amount) % order == 0
                })
            }
            _ => None,
        }
    }

    /// Where the mirror that swaps left and right takes each face.
    pub(super) fn mirrored_faces(&self) -> Option<&[u8]> {
        self.mirror.as_ref().map(|mirror| &mirror.faces[..]).or(self.notation.mirrored_faces.as_deref())
    }

    /// The alg as seen in a mirror that swaps left and right.
    pub(crate) fn mirror(&self, alg: &AlgTree) -> Result<AlgTree, AlgError> {
        let mirrored_faces = self.mirrored_faces().ok_or(AlgError::NoMirror)?;
        let grips = &self.notation.grips;
        let mut known: FxHashMap<*const Family, Option<Written>> = FxHashMap::default();
        let reflect = |family: &Arc<Family>| {
            let turn = &family.turns[0];
            let (side, count) = (usize::from(turn.amount < 0), self.axes[turn.axis].slices.len());
            let slices = if side == 0 {
                turn.slices.clone()
            } else {
                count - turn.slices.end..count - turn.slices.start
            };
            let faces = grips[2 * turn.axis + side].faces;
            let image = (mirrored_faces.iter().enumerate())
                .fold(0, |image, (face, to)| image | (faces >> face & 1) << to);
            let grip =
                grips.iter().position(|grip| grip.faces == image).expect("the mirror maps grips to grips");
            if self.axes[grip / 2].slices.is_empty() {
                return None;
            }
            let mut reflected = self.family_from(grip, slices);
            if let Some(block) =
                family.name.strip_suffix('w').map(|_| format!("{}w", reflected.name.to_uppercase()))
            {
                reflected.name = if reflected.turns[0].slices.len() > 1 { block } else { reflected.name };
            }
            let written = Written { family: Arc::new(reflected), amount: -turn.amount.abs() };
            let order = self.axes[turn.axis].order;
            Some(match self.amount_in(family, &written) {
                Some(amount) if order > 2 => {
                    Written { family: family.clone(), amount: shortest_amount(amount, order) }
                }
                Some(_) => Written { family: family.clone(), amount: -1 },
                None if self.is_rotation(turn) => self.whole_turn(&written.family.turns[0], written.amount),
                None => written,
            })
        };
        let tree = alg.0.try_map(&mut |written, nodes| {
            let unit = known.entry(Arc::as_ptr(&written.family)).or_insert_with(|| reflect(&written.family));
            let unit = unit.as_ref().ok_or(AlgError::MirrorMixesOrbits)?;
            let amount = unit.amount * written.amount;
            let is_half_turn =
                self.family_order(&unit.family).is_some_and(|order| order as i64 == 2 * amount.abs());
            nodes.push(Node::Move(Written {
                family: unit.family.clone(),
                amount: if is_half_turn { amount.abs() * written.amount.signum() } else { amount },
            }));
            Ok(())
        });
        tree.map(AlgTree)
    }

    /// A rotation under the name that its axis gives it.
    pub(super) fn whole_turn(&self, turn: &Turn, times: i64) -> Written {
        let family = self.whole_family(turn.axis);
        Written { amount: times * turn.amount * family.turns[0].amount, family: Arc::new(family) }
    }

    /// Measures an alg.
    pub(crate) fn lengths(&self, alg: &AlgTree) -> Lengths {
        let measure = |counts_inner_twice: bool, counts_steps: bool| {
            alg.0.length(&|written| {
                let cost = |turn: &Turn| {
                    let axis = &self.axes[turn.axis];
                    let steps = shortest_amount(written.amount % axis.order as i64 * turn.amount, axis.order)
                        .unsigned_abs();
                    let is_inner = turn.slices.start > 0 && turn.slices.end < axis.slices.len();
                    let times = if self.is_rotation(turn) {
                        0
                    } else {
                        1 + u64::from(is_inner && counts_inner_twice)
                    };
                    times * if counts_steps { steps } else { steps.min(1) }
                };
                written.family.turns.iter().map(cost).sum()
            })
        };
        Lengths {
            executed: alg.0.length(&|_| 1),
            block: measure(false, false),
            block_steps: measure(false, true),
            outer: measure(true, false),
            outer_steps: measure(true, true),
        }
    }
}
