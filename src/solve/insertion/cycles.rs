//! Finishing one track with pure 3-cycles, each put in where it adds fewest moves.

use super::library::Library;
use crate::model::Merger;
use crate::model::{Step, arrangement};
use crate::perm::{Permutation, Point};
use crate::runtime::Random;
use crate::runtime::{Control, Grant, Stop};
use crate::solve::algs::WordChain;
use crate::structure::Part;

/// A track with more points than this has too many 3-cycles for a table.
pub(crate) const MOST_TABLED: usize = 200;
/// Finding the best cycle takes time that grows as the square of a track's points.
pub(crate) const MOST_POINTS: usize = 2000;

/// The content of each point goes to the next. They are numbered within the track.
pub(crate) type Triple = [Point; 3];

/// The cheapest known way to make each 3-cycle of one track.
#[derive(Debug)]
pub(crate) struct CycleTable {
    /// For each point of the track, its slot and twist.
    seats: Vec<(u16, u16)>,
    twists: usize,
    /// Each step that touches the track, and where it takes each point.
    steps: Vec<(Step, Vec<Point>)>,
    cells: Vec<Cell>,
    /// The cell and the place in the library of each alg, in order.
    algs: Vec<(u32, u32)>,
    /// In place of cells, for a track with too many: words that bring any three pieces to those of the first alg.
    setups: Option<WordChain>,
    pub is_complete: bool,
    pub grant: Grant,
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    length: u16,
    /// The step that leads to a cheaper cycle, by its place in `steps`, or `DIRECT`.
    setup: u16,
}

const DIRECT: u16 = u16::MAX;

impl CycleTable {
    /// Spreads the library's cycles, each given with its place there, by setup moves.
    pub(crate) fn new(
        part: &Part,
        known: &[(Triple, u32)],
        library: &Library,
        merger: &Merger,
        control: &Control,
    ) -> Result<Self, Stop> {
        let (slots, twists, points) =
            (part.action.track.slots(), part.action.track.twists, part.action.points());
        let powers = |(index, local): &(usize, Permutation)| {
            let local = local.clone();
            merger
                .powers(*index as u16)
                .map(move |step| (step, local.power(-i64::from(step.power)).sources().to_vec()))
        };
        let steps: usize =
            part.action.moves.iter().map(|(index, _)| merger.powers(*index as u16).count()).sum();
        let cells = if points <= MOST_TABLED { slots * points * points } else { 0 };
        let grant = control
            .grant(size_of::<Cell>() * cells + size_of::<Point>() * steps * points + 8 * known.len())?;
        let mut table = Self {
            seats: (0..points).map(|point| ((point / twists) as u16, (point % twists) as u16)).collect(),
            twists,
            steps: part.action.moves.iter().flat_map(powers).take(DIRECT.into()).collect(),
            cells: vec![Cell { length: u16::MAX, setup: DIRECT }; cells],
            algs: Vec::new(),
            setups: None,
            is_complete: true,
            grant,
        };
        if cells > 0 {
            return table.spread(known, library, merger, control).map(|()| table);
        }
        let &(triple, alg) =
            known.iter().min_by_key(|(_, alg)| library.word(*alg as usize).len()).ok_or(Stop::TooHard)?;
        let mut moves = vec![Permutation::identity(points); merger.moves()];
        for (index, local) in &part.action.moves {
            moves[*index].clone_from(local);
        }
        let base: Vec<(Point, usize)> =
            (0..3).map(|depth| (triple[depth], points - depth * twists)).collect();
        (table.algs, table.setups) = (vec![(0, alg)], Some(WordChain::new(&moves, &base, merger, control)?));
        Ok(table)
    }

    fn spread(
        &mut self,
        known: &[(Triple, u32)],
        library: &Library,
        merger: &Merger,
        control: &Control,
    ) -> Result<(), Stop> {
        let (slots, twists) = (self.seats.len() / self.twists, self.twists);
        let _pending = control.grant(size_of::<Triple>() * self.cells.len() / 2)?;
        let mut pending: std::collections::BTreeMap<u16, Vec<Triple>> = Default::default();
        for &(triple, alg) in known {
            let (cell, length) = (self.cell(triple), library.word(alg as usize).len() as u16);
            self.algs.push((cell as u32, alg));
            if length < self.cells[cell].length {
                self.cells[cell].length = length;
                pending.entry(length).or_default().push(triple);
            }
        }
        self.algs.sort_unstable_by_key(|&(cell, alg)| (cell, library.word(alg as usize).len(), alg));
        let back = |step: &Step| {
            self.steps.iter().position(|(other, _)| *other == merger.undo(*step)).unwrap_or(0) as u16
        };
        let backs: Vec<u16> = self.steps.iter().map(|(step, _)| back(step)).collect();
        let mut left = slots * (slots - 1) * (slots - 2) / 3 * twists * twists
            - self.algs.chunk_by(|one, other| one.0 == other.0).count();
        while let Some((length, triples)) = pending.pop_first().filter(|_| left > 0) {
            let (further, mut reached) = (length.saturating_add(2), Vec::new());
            for (done, triple) in triples.into_iter().enumerate() {
                if done % 4096 == 0 {
                    control.check()?;
                }
                for ((_, targets), &setup) in self.steps.iter().zip(&backs) {
                    let moved = triple.map(|point| targets[point as usize]);
                    let cell = self.cell(moved);
                    if further < self.cells[cell].length {
                        left -= usize::from(self.cells[cell].length == u16::MAX);
                        self.cells[cell] = Cell { length: further, setup };
                        reached.push(moved);
                    }
                }
            }
            if !reached.is_empty() {
                pending.entry(further).or_default().extend(reached);
            }
        }
        self.is_complete = left == 0;
        Ok(())
    }

    /// A cycle is filed under its least slot, with that piece's twist taken as zero.
    #[inline]
    fn cell(&self, [one, two, three]: Triple) -> usize {
        let turned = if one < two && one < three {
            [one, two, three]
        } else if two < three {
            [two, three, one]
        } else {
            [three, one, two]
        };
        let (slot, zero) = self.seats[turned[0] as usize];
        let shifted = |point: Point| {
            point as usize + if self.seats[point as usize].1 < zero { self.twists } else { 0 }
                - usize::from(zero)
        };
        (usize::from(slot) * self.seats.len() + shifted(turned[1])) * self.seats.len() + shifted(turned[2])
    }

    /// Calls `offer` with each known word for a cycle.
    fn words(&self, mut triple: Triple, library: &Library, merger: &Merger, mut offer: impl FnMut(&[Step])) {
        let mut setups = Vec::new();
        while let Some((step, targets)) = self.steps.get(usize::from(self.cells[self.cell(triple)].setup)) {
            setups.push(*step);
            triple = triple.map(|point| targets[point as usize]);
        }
        let cell = self.cell(triple) as u32;
        let algs = self.algs[self.algs.partition_point(|(known, _)| *known < cell)..]
            .iter()
            .take_while(|(known, _)| *known == cell);
        for word in
            algs.take(if setups.is_empty() { 24 } else { 1 }).map(|&(_, alg)| library.word(alg as usize))
        {
            if setups.is_empty() {
                offer(word)
            } else {
                offer(&merger.merged(setups.iter().chain(word).copied().chain(merger.inverse(&setups))))
            }
        }
    }

    /// Where each step takes the track's points, if it touches them. `first[index]` is a move's place in `steps`.
    #[inline]
    fn targets(&self, first: &[u16], step: Step) -> Option<&[Point]> {
        self.steps
            .get(usize::from(first[usize::from(step.index)]) + usize::from(step.power) - 1)
            .map(|(_, targets)| &targets[..])
    }
}

/// Puts cycles into sequences of one move set.
pub(crate) struct Finisher<'a> {
    pub library: &'a Library,
    pub merger: &'a Merger,
    /// The most pairs of a cycle and a place that are weighed for each insertion.
    pub breadth: usize,
    pub random: &'a mut Random,
}

impl Finisher<'_> {
    /// Adds cycles to `sequence` until it takes the track from `shown` to the target. Other tracks are not affected.
    pub(crate) fn finish(
        &mut self,
        part: &Part,
        table: &CycleTable,
        mut shown: Vec<Point>,
        sequence: &mut Vec<Step>,
        control: &Control,
    ) -> Result<(), Stop> {
        let mut first = vec![u16::MAX; self.merger.moves()];
        for (place, (step, _)) in table.steps.iter().enumerate().rev() {
            first[usize::from(step.index)] = place as u16;
        }
        // Where the sequence takes each point, and so what that point should have held.
        let mut ends: Vec<Point> = (0..shown.len() as Point).collect();
        for targets in sequence.iter().filter_map(|&step| table.targets(&first, step)) {
            ends.iter_mut().for_each(|point| *point = targets[*point as usize]);
        }
        let mut wanted: Vec<Point> = ends.iter().map(|&end| part.target[end as usize]).collect();
        let mut is_labelled = false;
        while shown != wanted {
            let (gain, cycles) = best_cycles(&shown, &wanted, table.twists);
            if gain < 2 && !is_labelled {
                // From here on identical pieces are told apart, in a way that 3-cycles can solve.
                let at_end = Permutation::trusted(ends.clone()).inverse();
                let mut sources = arrangement(&at_end.applied_to(&shown), &part.target, table.twists)
                    .or(Err(Stop::FailedReplay))?;
                part.disguise(&mut sources, (0, 0));
                (is_labelled, shown) = (true, ends.clone());
                wanted = ends.iter().map(|&end| sources[end as usize]).collect();
                continue;
            }
            control.check()?;
            let triple = match &table.setups {
                Some(setups) => self.append_cheapest(&cycles, setups, table.algs[0].1, &ends, sequence),
                None => self.insert_cheapest(cycles, table, &first, sequence),
            };
            let triple = triple.ok_or(Stop::FailedReplay)?;
            for twist in 0..table.twists {
                let [one, two, three] = triple.map(|point| turned(point as usize, twist, table.twists));
                // Each piece now goes the way that the next one went.
                for paths in [&mut ends, &mut wanted] {
                    (paths[one], paths[two], paths[three]) = (paths[two], paths[three], paths[one]);
                }
            }
        }
        Ok(())
    }

    /// Puts one of `cycles` at the end, as one alg with a setup. The sequence takes each point to its place in `ends`.
    fn append_cheapest(
        &self,
        cycles: &[Triple],
        setups: &WordChain,
        alg: u32,
        ends: &[Point],
        sequence: &mut Vec<Step>,
    ) -> Option<Triple> {
        let setup = |cycle: &Triple| setups.carrying(cycle.map(|point| ends[point as usize]));
        let cycle = cycles.iter().min_by_key(|cycle| setup(cycle).map(<[Step]>::len).sum::<usize>())?;
        let setup: Vec<Step> = setup(cycle).flatten().copied().collect();
        let there = setup.iter().chain(self.library.word(alg as usize)).copied();
        self.merger.extend(sequence, there.chain(self.merger.inverse(&setup)));
        Some(*cycle)
    }

    /// Inserts one of `cycles`, which are named by where their pieces are before the sequence.
    fn insert_cheapest(
        &mut self,
        mut cycles: Vec<Triple>,
        table: &CycleTable,
        first: &[u16],
        sequence: &mut Vec<Step>,
    ) -> Option<Triple> {
        let places =
            1 + 2 * sequence.iter().filter(|step| first[usize::from(step.index)] != u16::MAX).count();
        while cycles.len() > (self.breadth / places).max(1) {
            cycles.swap_remove(self.random.below(cycles.len()));
        }
        let mut now = cycles.clone();
        let mut best: Option<(i32, usize, Triple, Vec<Step>)> = None;
        let mut scratch = Vec::new();
        for place in 0..=sequence.len() {
            let arrived = place.checked_sub(1).and_then(|before| table.targets(first, sequence[before]));
            if let Some(targets) = arrived {
                for point in now.as_flattened_mut() {
                    *point = targets[*point as usize];
                }
            }
            if place > 0
                && arrived.is_none()
                && sequence.get(place).is_none_or(|&step| table.targets(first, step).is_none())
            {
                continue;
            }
            for (&cycle, &triple) in cycles.iter().zip(&now) {
                let Cell { length, setup } = table.cells[table.cell(triple)];
                // A setup that cancels is the same as a cheaper cycle at the next place.
                if best
                    .as_ref()
                    .is_some_and(|best| i32::from(length) - if setup == DIRECT { 6 } else { 1 } >= best.0)
                {
                    continue;
                }
                table.words(triple, self.library, self.merger, |word| {
                    let added = self.merger.added(
                        &sequence[..place],
                        word,
                        sequence[place..].iter().copied(),
                        &mut scratch,
                    );
                    if best.as_ref().is_none_or(|best| added < best.0) {
                        best = Some((added, place, cycle, word.to_vec()));
                    }
                });
            }
        }
        let (_, place, cycle, word) = best?;
        let after = sequence.split_off(place);
        self.merger.extend(sequence, word);
        let (near, far) = after.split_at(after.len().min(16));
        self.merger.extend(sequence, near.iter().copied());
        sequence.extend(far);
        Some(cycle)
    }
}

fn turned(point: usize, twist: usize, twists: usize) -> usize {
    point - point % twists + (point + twist) % twists
}

/// The cycles that put the most pieces right, and how many more are right after one of them.
fn best_cycles(shown: &[Point], wanted: &[Point], twists: usize) -> (i32, Vec<Triple>) {
    let is_right = |point: usize| shown[point] == wanted[point];
    let wrong: Vec<usize> = (0..shown.len()).filter(|&point| !is_right(point)).collect();
    let slot = |point: usize| point / twists;
    let pairs = || {
        wrong
            .iter()
            .filter(|&&to| to % twists == 0)
            .flat_map(|&to| wrong.iter().map(move |&from| (from, to)))
            .filter(|(from, to)| slot(*from) != slot(*to))
    };
    let mut helpful: Vec<(usize, usize)> = pairs().filter(|&(from, to)| shown[from] == wanted[to]).collect();
    if helpful.is_empty() {
        // Only twists are left: a first cycle takes two such pieces out, and the next brings one home.
        helpful.extend(pairs().take(twists));
    }
    let mut best = (i32::MIN, Vec::new());
    for (from, to) in helpful {
        for third in (0..shown.len()).filter(|&third| slot(third) != slot(from) && slot(third) != slot(to)) {
            let arrivals = [(from, to), (to, third), (third, from)]
                .map(|(from, to)| i32::from(shown[from] == wanted[to]));
            let gain = arrivals.iter().sum::<i32>() - i32::from(is_right(third));
            if gain > best.0 {
                best = (gain, Vec::new());
            }
            if gain == best.0 {
                best.1.push([from, to, third].map(|point| point as Point));
            }
        }
    }
    best
}
