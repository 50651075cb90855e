//! A hash of positions that symmetries and inversion do not change, and that costs little to update.
//!
//! A position's *key* is a vector with a lane for each coset of symmetries. A lane is the sum, over
//! its symmetries, of a Zobrist hash of the position's image. So the key is a sum of one row for each
//! piece, and a step changes only the rows of the pieces that it moves. A symmetry permutes the
//! lanes, and the sum of their squares does not see that. No canonical form is ever computed.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u32x16, u64x8};

use super::compact::{CompactPuzzle, Label, mix};
use super::sequences::Edge;
use super::symmetry::{LANES, Symmetries};
use crate::runtime::{Control, Grant, Stop};

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Row([u32; LANES]);

/// One slot's term of a key: the label in `cell` picks a row, counted from `first_row`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct HashTerm {
    cell: u32,
    first_row: u32,
}

#[derive(Debug)]
struct HashChange {
    /// The terms that the step takes away, as a place in `SymmetricHash::departures`. Powers of a move share them.
    departures: usize,
    /// The terms that it adds, read from the position before it.
    arrivals: Vec<HashTerm>,
}

#[derive(Debug)]
pub(crate) struct SymmetricHash {
    level: Level,
    rows: Vec<Row>,
    slots: Vec<HashTerm>,
    departures: Vec<Vec<HashTerm>>,
    changes: Vec<HashChange>,
    _grant: Grant,
}

impl SymmetricHash {
    pub(crate) fn new(
        puzzle: &CompactPuzzle,
        symmetries: &Symmetries,
        control: &Control,
    ) -> Result<Self, Stop> {
        let row_count: usize =
            puzzle.track_cells.iter().map(|track| track.slots() * track.labels.len()).sum();
        let grant = control.grant(size_of::<Row>() * row_count + 6 * symmetries.order() * puzzle.cells())?;
        let (homes, has_inverses) = (puzzle.homes(), puzzle.has_inverses());
        let zobrist = |cell: u32, label: Label| {
            let home = homes[usize::from(label)];
            // The inverse has the same pairs, each the other way round.
            let (one, other) = if has_inverses { (cell.min(home), cell.max(home)) } else { (cell, home) };
            mix((u64::from(one) + 1) << 32 | u64::from(other))
        };
        let used = symmetries.0.iter().map(|symmetry| symmetry.lane + 1).max().unwrap_or(1);
        let (mut rows, mut slots, mut term_of) =
            (Vec::with_capacity(row_count), Vec::new(), vec![None; puzzle.cells()]);
        for track in &puzzle.track_cells {
            control.check()?;
            // A label tells the labels of the rest of its piece, unless labels were merged.
            let stickers = if puzzle.is_exact { track.twists } else { 1 };
            let next_label = |label: Label| {
                let home = homes[usize::from(label)] as usize;
                let twist = (home - track.cells.start) % track.twists;
                puzzle.target[home - twist + (twist + 1) % track.twists]
            };
            for cell in track.cells.clone().step_by(track.twists) {
                let term = HashTerm {
                    cell: cell as u32,
                    first_row: rows.len().wrapping_sub(track.labels.start) as u32,
                };
                term_of[cell] = Some(term);
                slots.push(term);
                for label in track.labels.clone() {
                    let (mut row, mut label) = ([0u32; LANES], label as Label);
                    for sticker in 0..stickers {
                        label = if sticker == 0 { label } else { next_label(label) };
                        for symmetry in &symmetries.0 {
                            let value =
                                zobrist(symmetry.cells[cell + sticker], symmetry.labels[usize::from(label)]);
                            row[symmetry.lane] = row[symmetry.lane].wrapping_add(value as u32);
                            // Few lanes would give too few bits, so spare ones take the other half.
                            if 2 * used <= LANES {
                                let spare = &mut row[used + symmetry.lane];
                                *spare = spare.wrapping_add((value >> 32) as u32);
                            }
                        }
                    }
                    rows.push(Row(row));
                }
            }
        }
        let (mut departures, mut changes) = (Vec::<Vec<HashTerm>>::new(), Vec::new());
        for arrows in &puzzle.arrows {
            let mut moved: Vec<(HashTerm, u32)> =
                arrows.iter().filter_map(|&(from, to)| Some((term_of[to as usize]?, from))).collect();
            moved.sort_unstable_by_key(|(term, _)| term.cell);
            let leaving: Vec<HashTerm> = moved.iter().map(|(term, _)| *term).collect();
            if departures.last() != Some(&leaving) {
                departures.push(leaving);
            }
            let arrivals = moved.into_iter().map(|(term, cell)| HashTerm { cell, ..term }).collect();
            changes.push(HashChange { departures: departures.len() - 1, arrivals });
        }
        Ok(Self { level: Level::new(), rows, slots, departures, changes, _grant: grant })
    }

    pub(crate) fn hash(&self, position: &[Label]) -> u64 {
        dispatch!(self.level, simd => fold(self.sum(simd, &self.slots, position)))
    }

    /// Appends the hash of the position after each edge's step.
    #[inline]
    pub(crate) fn hash_children(&self, position: &[Label], edges: &[Edge], hashes: &mut Vec<u64>) {
        let known = hashes.len();
        hashes.resize(known + edges.len(), 0);
        dispatch!(self.level, simd => self.children(simd, position, edges, &mut hashes[known..]));
    }

    #[inline(always)] // Must inline into the dispatched caller to get its CPU features.
    fn children<S: Simd>(&self, simd: S, position: &[Label], edges: &[Edge], hashes: &mut [u64]) {
        let key = self.sum(simd, &self.slots, position);
        let (mut departed, mut rest) = (usize::MAX, key);
        for (edge, hash) in edges.iter().zip(hashes) {
            let change = &self.changes[edge.step as usize];
            if change.departures != departed {
                departed = change.departures;
                rest = key - self.sum(simd, &self.departures[departed], position);
            }
            *hash = fold(rest + self.sum(simd, &change.arrivals, position));
        }
    }

    #[inline(always)]
    fn sum<S: Simd>(&self, simd: S, terms: &[HashTerm], position: &[Label]) -> u32x16<S> {
        let (rows, mut sum) = (&self.rows[..], u32x16::splat(simd, 0));
        for term in terms {
            let row = term.first_row.wrapping_add(position[term.cell as usize].into());
            sum += u32x16::from_slice(simd, &rows[row as usize].0);
        }
        sum
    }
}

#[inline(always)]
fn fold<S: Simd>(key: u32x16<S>) -> u64 {
    let pairs: u64x8<S> = key.bitcast();
    let (low, high) = (pairs & 0xffff_ffff, pairs >> 32);
    let squares = (low * low + high * high).reduce_sum();
    (squares ^ (squares >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::perm::simd_levels;
    use crate::solve::exact::sequences::Sequences;
    use crate::{DefinitionBuilder, Metric, Puzzle};

    /// A square grid in which each row and each column can be cycled.
    fn torus(side: u32) -> (CompactPuzzle, Sequences) {
        let tiles: Vec<u32> = (0..side * side).collect();
        let mut builder = DefinitionBuilder::new("torus").orbit("TILES", &tiles, 1).unwrap();
        for (line, (name, [across, along])) in
            (0..side).flat_map(|line| [(line, ("R", [side, 1])), (line, ("C", [1, side]))])
        {
            let mut sources = tiles.clone();
            for place in 0..side {
                sources[(line * across + place * along) as usize] =
                    line * across + (place + 1) % side * along;
            }
            builder = builder.turn(&format!("{line}{name}"), &[("TILES", &sources, &[])]).unwrap();
        }
        let puzzle = Puzzle::from_definition(builder.build().unwrap(), &Default::default()).unwrap();
        let (definition, moves) = (puzzle.definition(), puzzle.moves());
        let sequences = Sequences::new(moves, Metric::Quarter, &Control::default()).unwrap();
        (CompactPuzzle::new(definition, &sequences.effects(moves), definition.solved()), sequences)
    }

    #[test]
    fn every_simd_level_gives_symmetric_and_inverse_positions_one_hash() {
        let (puzzle, sequences) = torus(4);
        let symmetries = Symmetries::of(&puzzle, &Control::default());
        // The square's eight, times the shifts of the grid.
        assert_eq!(symmetries.order(), 8 * 16);
        let (mut position, mut other) = (puzzle.target.clone(), puzzle.target.clone());
        for step in [0, 9, 4, 2, 13, 7, 10] {
            puzzle.turn(&position.clone(), step, &mut position);
        }
        let hash = SymmetricHash::new(&puzzle, &symmetries, &Control::default()).unwrap().hash(&position);
        for level in simd_levels() {
            let keys = SymmetricHash {
                level,
                ..SymmetricHash::new(&puzzle, &symmetries, &Control::default()).unwrap()
            };
            for symmetry in &symmetries.0 {
                for (&label, &cell) in position.iter().zip(&symmetry.cells) {
                    other[cell as usize] = symmetry.labels[usize::from(label)];
                }
                assert_eq!(keys.hash(&other), hash);
            }
            position.iter().zip(0..).for_each(|(&label, cell)| other[usize::from(label)] = cell);
            assert_eq!(keys.hash(&other), hash);

            let (edges, mut hashes) = (sequences.edges(Sequences::START), Vec::new());
            keys.hash_children(&position, edges, &mut hashes);
            for (edge, child) in edges.iter().zip(hashes) {
                puzzle.turn(&position, edge.step as usize, &mut other);
                assert!(child == keys.hash(&other) && child != hash);
            }
        }
    }
}
