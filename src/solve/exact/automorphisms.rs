//! Finding the ways to renumber a puzzle's cells that map steps to steps and twins to twins.
//!
//! Steps, cells and labels are the vertices of one graph. Colours are refined until they are stable,
//! and a vertex is singled out whenever they stall. Every map so found is then checked exactly.

use rustc_hash::{FxHashMap, FxHashSet};

use super::compact::{CompactPuzzle, mix};
use crate::runtime::Allowance;

/// Where each step goes, and where each cell goes.
#[derive(Clone, Debug)]
pub(crate) struct Automorphism {
    pub steps: Vec<u32>,
    pub cells: Vec<u32>,
}

impl Automorphism {
    pub(crate) fn then(&self, next: &Self) -> Self {
        let compose = |first: &[u32], next: &[u32]| first.iter().map(|&via| next[via as usize]).collect();
        Self { steps: compose(&self.steps, &next.steps), cells: compose(&self.cells, &next.cells) }
    }
}

type Colours = Vec<u64>;

/// Equal for colourings that differ only in the order of their vertices.
fn total(colours: &Colours) -> u64 {
    colours.iter().fold(0, |sum, &colour| sum.wrapping_add(colour))
}

/// The vertices that share their colour with another.
fn undecided(colours: &Colours) -> impl Iterator<Item = usize> + use<> {
    let mut sizes: FxHashMap<u64, usize> = FxHashMap::default();
    colours.iter().for_each(|&colour| *sizes.entry(colour).or_default() += 1);
    (0..colours.len()).filter(|&vertex| sizes[&colours[vertex]] > 1).collect::<Vec<_>>().into_iter()
}

pub(crate) struct Finder<'a> {
    puzzle: &'a CompactPuzzle,
    /// The distinct effects of the steps, each with its arrows in order.
    steps: Vec<Vec<(u32, u32)>>,
    /// The vertices singled out on the way to all-different colours, each with the colours before it.
    trail: Vec<(usize, Colours)>,
    leaf: Colours,
    allowance: Allowance<'a>,
}

impl<'a> Finder<'a> {
    /// `None` if the puzzle needs more work than is allowed.
    pub(crate) fn new(puzzle: &'a CompactPuzzle, allowance: Allowance<'a>) -> Option<Self> {
        let (mut finder, mut colours) = Self::begun(puzzle, allowance)?;
        while let Some(vertex) = undecided(&colours).next() {
            let next = finder.singled_out(&colours, vertex)?;
            finder.trail.push((vertex, std::mem::replace(&mut colours, next)));
        }
        finder.leaf = colours;
        Some(finder)
    }

    /// A finder that has singled out nothing, and the stable colours.
    fn begun(puzzle: &'a CompactPuzzle, allowance: Allowance<'a>) -> Option<(Self, Colours)> {
        let mut steps = puzzle.arrows.clone();
        steps.iter_mut().for_each(|arrows| arrows.sort_unstable());
        steps.sort_unstable();
        steps.dedup();
        let kinds = [steps.len(), puzzle.cells(), puzzle.homes().len()];
        let colours = (1..).zip(kinds).flat_map(|(kind, count)| vec![kind; count]).collect();
        let mut finder = Self { puzzle, steps, trail: Vec::new(), leaf: Vec::new(), allowance };
        let colours = finder.refined(colours)?;
        Some((finder, colours))
    }

    /// The cells in an order that does not depend on how the puzzle numbers them or its steps.
    ///
    /// That fails only if two vertices that no symmetry exchanges look alike even when singled out.
    pub(crate) fn canonical_order(puzzle: &'a CompactPuzzle, allowance: Allowance<'a>) -> Option<Vec<usize>> {
        let (mut finder, mut colours) = Self::begun(puzzle, allowance)?;
        let first_cell = finder.steps.len();
        while let Some(least) =
            undecided(&colours).min_by_key(|&vertex| (vertex >= first_cell, colours[vertex]))
        {
            let alike = (0..colours.len()).filter(|&vertex| colours[vertex] == colours[least]);
            let choices: Option<Vec<Colours>> =
                alike.map(|vertex| finder.singled_out(&colours, vertex)).collect();
            colours = choices?.into_iter().min_by_key(total)?;
        }
        let mut order: Vec<usize> = (0..puzzle.cells()).collect();
        order.sort_by_key(|&cell| colours[first_cell + cell]);
        Some(order)
    }

    pub(crate) fn identity(&self) -> Automorphism {
        let count_up = |count: usize| (0..count as u32).collect();
        Automorphism { steps: count_up(self.steps.len()), cells: count_up(self.puzzle.cells()) }
    }

    /// Steps whose images tell where all the other steps go.
    pub(crate) fn base(&self) -> Vec<usize> {
        self.trail.iter().map(|(vertex, _)| *vertex).take_while(|&vertex| vertex < self.steps.len()).collect()
    }

    /// An automorphism that fixes the base's first `level` steps, and takes the next one to `image`.
    pub(crate) fn find(&mut self, level: usize, image: usize) -> Option<Automorphism> {
        let colours = self.trail[level].1.clone();
        self.follow(level, &colours, image)
    }

    fn follow(&mut self, level: usize, colours: &Colours, image: usize) -> Option<Automorphism> {
        let (vertex, model) = &self.trail[level];
        if colours[image] != model[*vertex] {
            return None;
        }
        let colours = self.singled_out(colours, image)?;
        match self.trail.get(level + 1) {
            None => self.checked(&colours),
            Some((_, model)) if total(model) != total(&colours) => None,
            Some(_) => (0..colours.len()).find_map(|image| self.follow(level + 1, &colours, image)),
        }
    }

    fn singled_out(&mut self, colours: &Colours, vertex: usize) -> Option<Colours> {
        let mut colours = colours.clone();
        colours[vertex] = mix(!colours[vertex]);
        self.refined(colours)
    }

    fn refined(&mut self, mut colours: Colours) -> Option<Colours> {
        let (first_cell, first_label) = (self.steps.len(), self.steps.len() + self.puzzle.cells());
        let mut distinct = 0;
        loop {
            self.allowance.spend(self.puzzle.traffic() + 4 * colours.len()).ok()?;
            let mut next: Colours = colours.iter().map(|&colour| mix(colour)).collect();
            let mut relate = |vertices: &[usize]| {
                let blend = vertices.iter().fold(1, |blend, &vertex| mix(blend ^ colours[vertex]));
                for (&vertex, role) in vertices.iter().zip(1..) {
                    next[vertex] = next[vertex].wrapping_add(blend.rotate_left(17 * role));
                }
            };
            for (step, arrows) in self.steps.iter().enumerate() {
                for &(from, to) in arrows {
                    relate(&[step, first_cell + from as usize, first_cell + to as usize]);
                }
            }
            for (cell, &label) in self.puzzle.target.iter().enumerate() {
                relate(&[first_cell + cell, first_label + usize::from(label)]);
            }
            colours = next;
            let now = colours.iter().collect::<FxHashSet<_>>().len();
            if now <= std::mem::replace(&mut distinct, now) {
                return Some(colours);
            }
        }
    }

    /// The map that matches equal colours, if it really is an automorphism.
    fn checked(&self, colours: &Colours) -> Option<Automorphism> {
        let (first_cell, first_label) = (self.steps.len(), self.steps.len() + self.puzzle.cells());
        let mut vertex_of: FxHashMap<u64, usize> = colours.iter().copied().zip(0..).collect();
        let images: Vec<usize> =
            self.leaf.iter().map(|colour| vertex_of.remove(colour)).collect::<Option<_>>()?;
        let within = |range: std::ops::Range<usize>| -> Option<Vec<u32>> {
            let local = |image: &usize| range.contains(image).then(|| (image - range.start) as u32);
            images[range.clone()].iter().map(local).collect()
        };
        let (steps, cells) = (within(0..first_cell)?, within(first_cell..first_label)?);
        let labels = within(first_label..images.len())?;
        let target = &self.puzzle.target;
        let keeps_twins = (target.iter().zip(&cells))
            .all(|(&label, &image)| labels[usize::from(label)] == u32::from(target[image as usize]));
        let keeps_steps = self.steps.iter().zip(&steps).all(|(arrows, &image)| {
            let mut moved: Vec<_> =
                arrows.iter().map(|&(from, to)| (cells[from as usize], cells[to as usize])).collect();
            moved.sort_unstable();
            moved == self.steps[image as usize]
        });
        (keeps_twins && keeps_steps).then_some(Automorphism { steps, cells })
    }
}
