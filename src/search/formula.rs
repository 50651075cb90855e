//! Algs that remember how they were put together, and what they do to the pieces.

use std::ops::Range;
use std::sync::Arc;

use super::discover::Feat;
use crate::perm::{Layout, Packed, Point, Transform};
use crate::puzzle::{Definition, Dialect, Metric, MoveSet, Step};
use crate::structure::Structure;

#[derive(Clone, Debug)]
pub struct Recipe(Arc<Node>);

#[derive(Debug)]
enum Node {
    Step(Step),
    Product(Recipe, Recipe),
    Conjugate(Recipe, Recipe),
    Commutator(Recipe, Recipe),
    Power(Recipe, usize),
}

#[derive(Clone, Debug)]
pub struct Formula {
    pub recipe: Recipe,
    pub length: usize,
    pub effect: Packed,
    pub inverse: Packed,
}

/// The points of one track, with twists that nobody can see left out.
pub struct Span {
    pub orbit: usize,
    pub points: Range<Point>,
    pub slots: usize,
    pub twists: usize,
    /// False if it is proven that no alg cycles just three of its pieces.
    pub may_have_cycle: bool,
}

/// The steps of a puzzle, acting on the tracks in which a change can show.
pub struct Alphabet {
    pub layout: Layout,
    pub tracks: Vec<Span>,
    pub steps: Vec<Formula>,
    /// For each point, the puzzle's own, and how it looks when solved.
    points: Vec<(Point, Point)>,
    point_of: Vec<Option<Point>>,
}

/// What an alg does to one track.
pub struct Effect {
    /// `None` if it is nothing of note, or touches other tracks.
    pub feat: Option<Feat>,
    pub pieces: usize,
    /// The pieces that land where a twin was, so that the move does not show.
    pub hidden: usize,
}

impl Recipe {
    pub fn product(first: &Self, next: &Self) -> Self {
        Self(Arc::new(Node::Product(first.clone(), next.clone())))
    }

    pub fn commutator(one: &Self, other: &Self) -> Self {
        Self(Arc::new(Node::Commutator(one.clone(), other.clone())))
    }

    pub fn power(root: &Self, times: usize) -> Self {
        Self(Arc::new(Node::Power(root.clone(), times)))
    }

    fn write(&self, moves: &MoveSet) -> String {
        match &*self.0 {
            Node::Step(step) => moves.write(&[*step]),
            Node::Product(first, next) => format!("{} {}", first.write(moves), next.write(moves)),
            Node::Conjugate(setup, core) => format!("[{}: {}]", setup.write(moves), core.write(moves)),
            Node::Commutator(one, other) => format!("[{}, {}]", one.write(moves), other.write(moves)),
            Node::Power(root, times) => format!("({}){times}", root.write(moves)),
        }
    }
}

impl Formula {
    pub fn new(recipe: Recipe, length: usize, effect: Packed) -> Self {
        Self { recipe, length, inverse: effect.inverse(), effect }
    }
}

impl Alphabet {
    pub fn new(definition: &Definition, moves: &MoveSet) -> Self {
        let (structure, labels) = (Structure::new(definition, moves), definition.solved().labels());
        let (mut tracks, mut points, mut point_of) = (Vec::new(), Vec::new(), vec![None; labels.len()]);
        for part in
            structure.parts.iter().filter(|part| part.target.iter().any(|&label| label != part.target[0]))
        {
            let (track, first) = (&part.action.track, points.len());
            let twists = part
                .hidden
                .classes
                .iter()
                .fold(1, |twists, &(_, period, _)| num_integer::lcm(twists, period));
            for (point, local) in track.points().zip(0..) {
                let (slot, twist) = (local / track.twists, local % track.twists);
                point_of[point as usize] = Some((first + slot * twists + twist % twists) as Point);
                points.extend((twist < twists).then_some((point, labels[point as usize])));
            }
            let (slots, span) = (track.slots(), first as Point..points.len() as Point);
            let may_have_cycle = part.is_giant || (slots > 2 && has_three_cycle(&structure, part));
            tracks.push(Span { orbit: track.orbit, points: span, slots, twists, may_have_cycle });
        }
        let mut alphabet = Self { layout: Layout::new(0, &[]), tracks, steps: Vec::new(), points, point_of };
        let steps = moves.steps(Metric::Half);
        let effect = |&step: &Step| {
            let mut effect = Transform::identity(labels.len());
            moves.apply(&[step], effect.sources_mut());
            alphabet.restricted(&effect)
        };
        let effects: Vec<Transform> = steps.iter().map(effect).collect();
        alphabet.layout = Layout::new(alphabet.points.len(), &effects);
        let formula = |(step, effect)| {
            Some(Formula::new(Recipe(Arc::new(Node::Step(step))), 1, alphabet.layout.pack(effect)?))
        };
        alphabet.steps = steps.into_iter().zip(&effects).filter_map(formula).collect();
        alphabet
    }

    fn restricted(&self, effect: &Transform) -> Transform {
        let source = |&(point, _): &(Point, Point)| self.point_of[effect.sources()[point as usize] as usize];
        Transform::trusted(self.points.iter().filter_map(source).collect())
    }

    /// The text of a formula and what that text does, unless that is not the formula's effect.
    pub fn replay(
        &self,
        formula: &Formula,
        definition: &Definition,
        moves: &MoveSet,
    ) -> Option<(String, Transform)> {
        let text = formula.recipe.write(moves);
        let effect = definition.effect(&definition.read_alg(&text, Dialect::Sign).ok()?);
        (self.restricted(&effect) == self.layout.unpack(&formula.effect)).then_some((text, effect))
    }

    pub fn product(&self, first: &Formula, next: &Formula) -> Formula {
        Formula {
            recipe: Recipe::product(&first.recipe, &next.recipe),
            length: first.length + next.length,
            effect: self.layout.compose(&first.effect, &next.effect),
            inverse: self.layout.compose(&next.inverse, &first.inverse),
        }
    }

    pub fn conjugate(&self, setup: &Formula, core: &Formula) -> Formula {
        let around =
            |core: &Packed| self.layout.compose(&self.layout.compose(&setup.effect, core), &setup.inverse);
        let (outer, inner) = match &*core.recipe.0 {
            Node::Conjugate(more, inner) => (Recipe::product(&setup.recipe, more), inner.clone()),
            _ => (setup.recipe.clone(), core.recipe.clone()),
        };
        Formula {
            recipe: Recipe(Arc::new(Node::Conjugate(outer, inner))),
            length: 2 * setup.length + core.length,
            effect: around(&core.effect),
            inverse: around(&core.inverse),
        }
    }

    fn changed_slots(&self, effect: &Packed, track: &Span) -> impl Iterator<Item = Point> {
        track
            .points
            .clone()
            .step_by(track.twists)
            .filter(move |&point| self.layout.source(effect, point) != point)
    }

    pub fn touches(&self, effect: &Packed, track: usize) -> bool {
        self.changed_slots(effect, &self.tracks[track]).next().is_some()
    }

    pub fn pieces_moved(&self, effect: &Packed) -> usize {
        self.tracks.iter().map(|track| self.changed_slots(effect, track).count()).sum()
    }

    /// `moved` is the number of points that the effect moves in all.
    pub fn effect_on(&self, effect: &Packed, track: usize, moved: usize) -> Effect {
        let track = &self.tracks[track];
        let look = |point: Point| self.points[point as usize].1;
        let pieces = self.changed_slots(effect, track).count();
        if pieces * track.twists != moved {
            return Effect { feat: None, pieces, hidden: 0 };
        }
        let is_hidden = |&point: &Point| look(self.layout.source(effect, point)) == look(point);
        let source = |point: Point| self.layout.source(effect, point);
        let stays = |&point: &Point| (point..point + track.twists as Point).contains(&source(point));
        let returns_after = |times: usize| {
            self.changed_slots(effect, track)
                .all(|point| (0..times).fold(point, |point, _| source(point)) == point)
        };
        let feat = match (pieces, self.changed_slots(effect, track).filter(stays).count()) {
            (_, staying) if staying == pieces => Some(Feat::Twist),
            (3, 0) if returns_after(3) => Some(Feat::ThreeCycle),
            (2 | 4, 0) if returns_after(2) => Some(Feat::Swap),
            _ => None,
        };
        Effect { feat, pieces, hidden: self.changed_slots(effect, track).filter(is_hidden).count() }
    }
}

/// Tries the cycles of a small track's first piece with any two others, in any twists.
fn has_three_cycle(structure: &Structure, part: &crate::structure::Part) -> bool {
    let (twists, points) = (part.action.track.twists, part.action.points());
    let is_member = |(second, third): (usize, usize)| {
        let mut local: Vec<Point> = (0..points as Point).collect();
        for (to, from) in [(0, second), (second, third), (third, 0)] {
            let turned = |point: usize, steps: usize| point - point % twists + (point + steps) % twists;
            (0..twists).for_each(|steps| local[turned(to, steps)] = turned(from, steps) as Point);
        }
        let mut cycle = Transform::identity(structure.target.labels().len());
        part.action.embed(&local, cycle.sources_mut());
        structure.contains(&cycle) != Some(false)
    };
    let pairs = (twists..points)
        .flat_map(|second| (second - second % twists + twists..points).map(move |third| (second, third)));
    points > 36 || pairs.into_iter().any(is_member)
}
