//! Finding an element of the group that takes a position to the target, and drawing one at random.

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::{Part, SEARCH_BUDGET, Structure, signature};
use crate::model::{Pattern, arrangement};
use crate::perm::{Permutation, Point};
use crate::runtime::{Allowance, Control, Random, Stop};

/// What the target's identical pieces and invisible twists hide of a track's sign and twist sum.
#[derive(Clone, Debug)]
pub(crate) struct Hidden {
    /// Two points, in different slots, that look the same.
    pub twins: Option<(usize, usize)>,
    /// The twist sum shows only modulo this.
    pub modulus: usize,
    twists: usize,
    /// For each class of identical pieces: how many, the steps after which one looks the same, and a slot.
    pub classes: Vec<(usize, usize, usize)>,
}

/// Why no element takes a position to the target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// The piece at this point can get to no place where the target has it.
    Stranded(Point),
    /// Every piece could get home, but not all at once.
    Tangled,
    /// It could not be decided.
    Stopped(Stop),
}

impl Obstacle {
    /// For a position that is known to be reachable.
    pub(crate) fn into_stop(self) -> Stop {
        if let Self::Stopped(stop) = self { stop } else { Stop::FailedReplay }
    }
}

impl Hidden {
    pub(crate) fn of(labels: &[Point], twists: usize) -> Self {
        let mut hidden = Self { twins: None, modulus: twists, twists, classes: Vec::new() };
        let mut known: FxHashMap<Point, (usize, usize)> = FxHashMap::default();
        for (slot, piece) in labels.chunks(twists).enumerate() {
            if let Some(&(class, point)) = known.get(&piece[0]) {
                hidden.classes[class].0 += 1;
                hidden.twins.get_or_insert((point, slot * twists));
                continue;
            }
            let period = (1..twists).find(|&steps| piece[steps] == piece[0]).unwrap_or(twists);
            known.extend(
                (0..period).map(|twist| (piece[twist], (hidden.classes.len(), slot * twists + twist))),
            );
            hidden.classes.push((1, period, slot));
            hidden.modulus = hidden.modulus.gcd(&period);
        }
        hidden
    }

    /// The colours of a giant's points in the quotient, when it needs this sign and sum to reach the target.
    pub(crate) fn colours(&self, sign: usize, sum: usize) -> impl Iterator<Item = Point> + use<> {
        let (twists, modulus) = (self.twists, self.modulus);
        let signs = if self.twins.is_some() { [0, 0] } else { [sign, 1 - sign] };
        signs
            .into_iter()
            .chain((0..twists).map(move |twist| (twist + twists - sum) % modulus))
            .map(|colour| colour as Point)
    }
}

/// Swaps what arrives in the slots of two points, each point for the other.
fn swap_arrivals(sources: &mut [Point], (one, other): (usize, usize), twists: usize) {
    for step in 0..twists {
        let [one, other] = [one, other].map(|point| point - point % twists + (point + step) % twists);
        sources.swap(one, other);
    }
}

impl Part {
    /// The sign and twist sum that an element of the quotient gives this giant.
    fn signature_in(&self, quotient: &Permutation) -> (usize, usize) {
        let source = |index: usize| quotient.sources()[self.offset + index] as usize - self.offset - index;
        (source(0), source(2))
    }

    /// The permutation of a track that is not giant, from an element of the quotient.
    fn local_in(&self, quotient: &Permutation) -> Vec<Point> {
        quotient.sources()[self.quotient_points()]
            .iter()
            .map(|source| source - self.offset as Point)
            .collect()
    }

    /// Changes a permutation of the track, in ways that the target does not show, to have this signature.
    pub(crate) fn disguise(&self, sources: &mut [Point], (sign, sum): (usize, usize)) {
        let twists = self.action.track.twists;
        let (has_sign, has_sum) = signature(sources, twists);
        if let Some(twins) = self.hidden.twins.filter(|_| has_sign != sign) {
            swap_arrivals(sources, twins, twists);
        }
        let mut missing = (sum + twists - has_sum) % twists;
        let symmetric: Vec<_> =
            self.hidden.classes.iter().filter(|(_, period, _)| *period < twists).collect();
        for (index, &&(_, period, slot)) in symmetric.iter().enumerate() {
            // Turn this piece just so far that the later ones can make up the rest.
            let later =
                symmetric[index + 1..].iter().fold(twists, |modulus, (_, period, _)| modulus.gcd(period));
            let turn = (0..twists)
                .step_by(period)
                .find(|turn| (missing + twists - turn).is_multiple_of(later))
                .unwrap_or(0);
            sources[slot * twists..][..twists].rotate_left(turn);
            missing = (missing + twists - turn) % twists;
        }
    }
}

impl Structure {
    /// For each track, some permutation that takes `start` to the target, whether the moves make it or not.
    pub(crate) fn arrangements(&self, start: &Pattern) -> Result<Vec<Vec<Point>>, Obstacle> {
        if let Some(&point) = self
            .still
            .iter()
            .find(|&&point| start.labels()[point as usize] != self.target.labels()[point as usize])
        {
            return Err(Obstacle::Stranded(point));
        }
        let arrange = |part: &Part| {
            let track = &part.action.track;
            arrangement(&part.action.labels(start), &part.target, track.twists)
                .map_err(|slot| Obstacle::Stranded(track.zeros[slot]))
        };
        self.parts.iter().map(arrange).collect()
    }

    /// The colouring of the quotient's points that `start` shows, given its arrangements.
    pub(crate) fn quotient_colours(&self, start: &Pattern, arrangements: &[Vec<Point>]) -> Vec<Point> {
        let mut colours = Vec::new();
        for (part, local) in self.parts.iter().zip(arrangements) {
            if part.is_giant {
                let (sign, sum) = signature(local, part.action.track.twists);
                colours.extend(part.hidden.colours(sign, sum));
            } else {
                colours.extend(part.action.labels(start));
            }
        }
        colours
    }

    /// An element of the quotient that takes what `start` shows of it to the target.
    pub(crate) fn lift_in_quotient(
        &self,
        start: &Pattern,
        control: &Control,
    ) -> Result<Permutation, Obstacle> {
        self.find_in_quotient(&self.quotient_colours(start, &self.arrangements(start)?), control)
    }

    fn find_in_quotient(&self, colours: &[Point], control: &Control) -> Result<Permutation, Obstacle> {
        let found = self
            .matcher
            .find(colours, &mut Allowance::new(SEARCH_BUDGET, control))
            .map_err(Obstacle::Stopped)?;
        found.ok_or_else(|| {
            self.matcher.chain().completeness().map_or_else(Obstacle::Stopped, |()| Obstacle::Tangled)
        })
    }

    /// An element of the group that takes `start` to the target.
    pub(crate) fn lift(&self, start: &Pattern, control: &Control) -> Result<Permutation, Obstacle> {
        let arrangements = self.arrangements(start)?;
        let quotient = self.find_in_quotient(&self.quotient_colours(start, &arrangements), control)?;
        let mut element = Permutation::identity(start.labels().len());
        for (part, mut local) in self.parts.iter().zip(arrangements) {
            if part.is_giant {
                part.disguise(&mut local, part.signature_in(&quotient));
            } else {
                local = part.local_in(&quotient);
            }
            part.action.embed(&local, element.sources_mut());
        }
        Ok(element)
    }

    /// Says whether the moves can make exactly this transform. `None` if that could not be proven.
    pub(crate) fn contains(&self, transform: &Permutation) -> Option<bool> {
        let mut quotient =
            Permutation::identity(self.parts.last().map_or(0, |last| last.quotient_points().end));
        let mut rebuilt = Permutation::identity(self.target.labels().len());
        let mut local_of = vec![Point::MAX; self.target.labels().len()];
        for part in &self.parts {
            part.action.track.points().zip(0..).for_each(|(point, local)| local_of[point as usize] = local);
            let local = |point: Point| {
                transform
                    .sources()
                    .get(point as usize)
                    .and_then(|&source| local_of.get(source as usize))
                    .map_or(Point::MAX, |&local| local)
            };
            let Some(local) = Permutation::new(part.action.track.points().map(local).collect()) else {
                return Some(false);
            };
            part.project(local.sources(), quotient.sources_mut());
            part.action.embed(local.sources(), rebuilt.sources_mut());
        }
        if rebuilt != *transform {
            return Some(false);
        }
        Some(self.matcher.chain().contains(&quotient))
            .filter(|&is_member| is_member || self.matcher.chain().is_complete())
    }

    /// Draws an element of the group, each as likely as any other.
    pub(crate) fn random(&self, random: &mut Random) -> Result<Permutation, Stop> {
        let quotient = self.matcher.chain().completeness().map(|()| self.matcher.chain().random(random))?;
        let mut element = Permutation::identity(self.target.labels().len());
        for part in &self.parts {
            let local = if part.is_giant {
                random_giant(part, part.signature_in(&quotient), random)
            } else {
                part.local_in(&quotient)
            };
            part.action.embed(&local, element.sources_mut());
        }
        Ok(element)
    }

    /// False if it is proven that no element cycles just three pieces of a track.
    pub(crate) fn may_cycle_three(&self, part: usize) -> bool {
        const MOST_TRIED: usize = 200;
        let part = &self.parts[part];
        let (twists, points) = (part.action.track.twists, part.action.points());
        if part.is_giant || points > MOST_TRIED {
            return part.action.track.slots() >= 3;
        }
        // The moves can bring any piece to the first slot, so only its cycles are tried.
        let is_member = |(second, third): (usize, usize)| {
            let mut local: Vec<Point> = (0..points as Point).collect();
            swap_arrivals(&mut local, (0, second), twists);
            swap_arrivals(&mut local, (0, third), twists);
            let mut cycle = Permutation::identity(self.quotient_moves[0].sources().len());
            part.project(&local, cycle.sources_mut());
            self.matcher.chain().contains(&cycle)
        };
        let mut pairs = (twists..points)
            .flat_map(|second| (second - second % twists + twists..points).map(move |third| (second, third)));
        pairs.any(is_member)
    }
}

fn random_giant(part: &Part, (sign, sum): (usize, usize), random: &mut Random) -> Vec<Point> {
    let twists = part.action.track.twists;
    let mut sources: Vec<Point> = (0..part.action.points() as Point).collect();
    for slot in (0..part.action.track.slots()).rev() {
        swap_arrivals(&mut sources, (slot * twists, random.below(slot + 1) * twists), twists);
        sources[slot * twists..][..twists].rotate_left(random.below(twists));
    }
    let (has_sign, has_sum) = signature(&sources, twists);
    if has_sign != sign {
        swap_arrivals(&mut sources, (0, twists), twists);
    }
    sources[..twists].rotate_left((sum + twists - has_sum) % twists);
    sources
}
