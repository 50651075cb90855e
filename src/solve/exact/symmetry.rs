//! A group of symmetries that keep every position's distance from the target: rotations, mirrors and others.
//!
//! They come from the steps and the target alone, so they are sound for any move set, goal or file.
//! Two that permute the steps alike do the same to every reachable position, and count as one.

use rustc_hash::FxHashMap;

use super::automorphisms::{Automorphism, Finder};
use super::compact::{CompactPuzzle, Label, mix};
use crate::runtime::{Allowance, Control};

/// The number of keys in one SIMD vector.
pub(crate) const LANES: usize = 16;
const LARGEST_GROUP: usize = 240;

/// Where each cell goes, and what each label becomes.
#[derive(Debug)]
pub(crate) struct Relabelling {
    pub cells: Vec<u32>,
    pub labels: Vec<Label>,
    /// Its coset of one subgroup. Applying any symmetry first permutes these cosets.
    pub lane: usize,
}

#[derive(Debug)]
pub(crate) struct Symmetries(pub Vec<Relabelling>);

/// Automorphisms, known by what they do to the finder's base.
struct SymmetryGroup<'a> {
    base: &'a [usize],
    elements: Vec<Automorphism>,
    index_of: FxHashMap<Vec<u32>, usize>,
}

impl Symmetries {
    pub(crate) fn trivial(puzzle: &CompactPuzzle) -> Self {
        let labels = (0..puzzle.homes().len()).map(|label| label as Label).collect();
        Self(vec![Relabelling { cells: (0..puzzle.cells() as u32).collect(), labels, lane: 0 }])
    }

    /// Roughly what finding the symmetries and making their keys costs, in nodes of a search.
    pub(crate) fn cost(puzzle: &CompactPuzzle) -> f64 {
        let rows: usize = puzzle.track_cells.iter().map(|track| track.cells.len() * track.labels.len()).sum();
        (100 * puzzle.traffic() + 20 * rows) as f64
    }

    /// As large a group as can be found with bounded work. The `search` benchmark set the bound, and the cost above.
    pub(crate) fn of(puzzle: &CompactPuzzle, control: &Control) -> Self {
        let work = (3000 * (puzzle.traffic() + 4 * puzzle.cells()) as u64).min(300_000_000);
        let Some(mut finder) =
            puzzle.is_exact.then(|| Finder::new(puzzle, Allowance::new(work, control))).flatten()
        else {
            return Self::trivial(puzzle);
        };
        let (base, identity) = (finder.base(), finder.identity());
        let (mut generators, mut elements, mut lanes) = (Vec::new(), vec![identity.clone()], vec![0]);
        for (level, &step) in base.iter().enumerate().rev() {
            for image in 0..identity.steps.len() {
                if elements.iter().any(|known| known.steps[step] as usize == image) {
                    continue;
                }
                let Some(generator) = finder.find(level, image) else { continue };
                generators.push(generator);
                let group = SymmetryGroup::generated(&base, &identity, &generators);
                match group.and_then(|group| Some((group.lanes()?, group.elements))) {
                    Some(larger) => (lanes, elements) = larger,
                    None => drop(generators.pop()),
                }
            }
        }
        let homes = puzzle.homes();
        let symmetry = |(Automorphism { cells, .. }, lane)| {
            let labels = homes.iter().map(|&home| puzzle.target[cells[home as usize] as usize]).collect();
            Relabelling { cells, labels, lane }
        };
        Self(elements.into_iter().zip(lanes).map(symmetry).collect())
    }

    pub(crate) fn order(&self) -> usize {
        self.0.len()
    }

    /// The symmetries that take one position to another.
    pub(crate) fn between<'a>(
        &'a self,
        from: &'a [Label],
        to: &'a [Label],
    ) -> impl Iterator<Item = &'a Relabelling> {
        self.0.iter().filter(move |symmetry| {
            (from.iter().zip(&symmetry.cells))
                .all(|(&label, &cell)| symmetry.labels[usize::from(label)] == to[cell as usize])
        })
    }
}

impl<'a> SymmetryGroup<'a> {
    /// `None` if it is too large.
    fn generated(base: &'a [usize], identity: &Automorphism, generators: &[Automorphism]) -> Option<Self> {
        let mut group = Self { base, elements: vec![identity.clone()], index_of: FxHashMap::default() };
        group.index_of.insert(group.name(identity, identity), 0);
        let mut next = 0;
        while next < group.elements.len() {
            for generator in generators {
                let (name, count) = (group.name(&group.elements[next], generator), group.elements.len());
                if *group.index_of.entry(name).or_insert(count) == count {
                    group.elements.push(group.elements[next].then(generator));
                }
            }
            next += 1;
            if group.elements.len() > LARGEST_GROUP {
                return None;
            }
        }
        Some(group)
    }

    /// What one element and then another do to the base.
    fn name(&self, first: &Automorphism, next: &Automorphism) -> Vec<u32> {
        self.base.iter().map(|&step| next.steps[first.steps[step] as usize]).collect()
    }

    /// Each element's coset of a subgroup that has as many cosets as fit the lanes. `None` if that is too few.
    fn lanes(&self) -> Option<Vec<usize>> {
        let order = self.elements.len();
        let product = |first, next| self.index_of.get(&self.name(first, next)).copied();
        let products: Vec<Vec<usize>> = (self.elements.iter())
            .map(|first| self.elements.iter().map(|next| product(first, next)).collect())
            .collect::<Option<_>>()?;
        let subgroup = |trial: u64| {
            let generators: Vec<usize> =
                (0..trial % 4).map(|index| (mix(4 * trial + index) % order as u64) as usize).collect();
            let (mut members, mut next) = (vec![0], 0);
            let mut is_member: Vec<bool> = (0..order).map(|element| element == 0).collect();
            while let Some(&member) = members.get(next) {
                let products = generators.iter().map(|&generator| products[member][generator]);
                members.extend(products.filter(|&product| !std::mem::replace(&mut is_member[product], true)));
                next += 1;
            }
            members
        };
        let cosets = |members: &[usize]| {
            let (mut lanes, mut count) = (vec![usize::MAX; order], 0);
            for element in 0..order {
                if lanes[element] == usize::MAX {
                    members.iter().for_each(|&member| lanes[products[element][member]] = count);
                    count += 1;
                }
            }
            // What every lane is blind to: the members that leave all cosets in place.
            let is_unseen =
                |&&member: &&usize| (0..order).all(|other| lanes[products[member][other]] == lanes[other]);
            (members.len(), members.iter().filter(is_unseen).count(), lanes.clone())
        };
        let fitting = (0..400).map(subgroup).filter(|members| order / members.len() <= LANES);
        let (size, _, lanes) =
            fitting.filter(|members| members.len() <= 20).map(|members| cosets(&members)).min()?;
        (order / size >= order.min(6)).then_some(lanes)
    }
}
