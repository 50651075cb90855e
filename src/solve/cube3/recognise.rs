//! Finding the 3x3x3 in a definition, from what its moves do alone.

use rustc_hash::FxHashMap;

use super::cube::{Cube, KINDS, Kind};
use super::turn::{CubeFace, FaceTurn, TurnSet};
use crate::model::{Definition, Move, MoveSet, Pattern, Step};
use crate::perm::{Permutation, Point};

/// A face turn moves 20 stickers, and perhaps the four points of its centre.
const FACE_POINTS: std::ops::RangeInclusive<usize> = 20..=24;
/// With more moves that look like faces, trying their combinations would be slow.
const MOST_CANDIDATES: usize = 18;

/// Which of a puzzle's moves and points are the faces and stickers of the cube.
///
/// It may be any of the cube's 48 images, which no solver can tell apart.
#[derive(Debug)]
pub(super) struct Embedding {
    /// For each face, its clockwise quarter turn. B may be missing, since the other five reach every cube.
    quarters: Vec<Step>,
    effects: Vec<Permutation>,
    /// For corners and for edges, the point of each side of each slot.
    stickers: [Vec<Point>; 2],
    /// The points that are no sticker's.
    others: Vec<Point>,
}

/// How to read positions that are to become one target.
#[derive(Debug)]
pub(super) struct Legend {
    /// For corners and for edges, the piece and twist that show some labels.
    contents: [FxHashMap<[Point; 3], (usize, usize)>; 2],
    other_labels: Vec<Point>,
}

impl Embedding {
    pub(crate) fn find(definition: &Definition, moves: &MoveSet) -> Option<Self> {
        let is_like_face = |(_, turn): &(u16, &Move)| {
            turn.order() == 4 && FACE_POINTS.contains(&turn.cycles().support().len())
        };
        let candidates: Vec<(u16, &Move)> = (0..).zip(moves.iter()).filter(is_like_face).collect();
        (candidates.len() <= MOST_CANDIDATES).then_some(())?;
        let effect = |(index, turn): (u16, &Move)| (index, turn.cycles().to_permutation(definition.points()));
        let embedding = Self::among(&candidates.into_iter().map(effect).collect::<Vec<_>>())?;
        let is_other = |point: &Point| !embedding.stickers.iter().any(|points| points.contains(point));
        Some(Self { others: (0..definition.points() as Point).filter(is_other).collect(), ..embedding })
    }

    /// Finds the faces among some moves, each given with its index. It takes no notice of other points.
    pub(crate) fn among(moves: &[(u16, Permutation)]) -> Option<Self> {
        let candidates: Vec<usize> = (0..moves.len()).collect();
        let are_apart = |one: usize, other: usize| {
            moves[one].1.arrows().all(|(_, point)| moves[other].1.sources()[point as usize] == point)
        };
        let pairs = candidates.iter().flat_map(|&one| candidates.iter().map(move |&other| [one, other]));
        let axes: Vec<[usize; 2]> =
            pairs.filter(|&[one, other]| one < other && are_apart(one, other)).collect();
        let cross = |one: &[usize], other: &[usize]| {
            one.iter().all(|&face| other.iter().all(|&next| face != next && !are_apart(face, next)))
        };
        let crossing = (0..axes.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
        let crossing = crossing.filter(|&(one, other)| cross(&axes[one], &axes[other]));
        let embed = |(one, other): (usize, usize), third: &[usize]| {
            let ([up, down], [right, left]) = (axes[one], axes[other]);
            if !cross(&[up, down, right, left], third) {
                return None;
            }
            let faces = [&[up, right, third[0], down, left], &third[1..]].concat();
            // Nothing says which way round a move is defined.
            (0..1u16 << faces.len()).find_map(|reversed| {
                let quarter = |(&candidate, face): (&usize, u16)| {
                    let ((index, effect), power) = (&moves[candidate], 1 + 2 * (reversed >> face & 1));
                    (Step { index: *index, power }, effect.power(power.into()))
                };
                let (quarters, effects) = faces.iter().zip(0..).map(quarter).unzip();
                Self::with_quarters(quarters, effects)
            })
        };
        let with_six =
            crossing.clone().find_map(|pair| axes[..pair.1].iter().find_map(|axis| embed(pair, axis)));
        with_six.or_else(|| {
            crossing.clone().find_map(|pair| candidates.iter().find_map(|&face| embed(pair, &[face])))
        })
    }

    /// The turns that the puzzle has.
    pub(crate) fn turns(&self) -> TurnSet {
        FaceTurn::all().filter(|turn| (turn.face() as usize) < self.quarters.len()).collect()
    }

    fn with_quarters(quarters: Vec<Step>, effects: Vec<Permutation>) -> Option<Self> {
        // The first slot of each kind is in the U face.
        let seeds = effects[CubeFace::U as usize].cycles();
        let [corners, edges] =
            KINDS.map(|kind| seeds.support().iter().find_map(|&seed| follow(kind, seed, &effects)));
        Some(Self { quarters, effects, stickers: [corners?, edges?], others: Vec::new() })
    }

    pub(crate) fn step(&self, turn: FaceTurn) -> Step {
        let quarter = self.quarters[turn.face() as usize];
        Step { power: quarter.power * turn.quarters() as u16 % 4, ..quarter }
    }

    /// The labels in a slot, clockwise from `side`.
    fn labels(&self, state: &Pattern, kind: usize, slot: usize, side: usize) -> [Point; 3] {
        let sides = KINDS[kind].sides();
        [0, 1, 2]
            .map(|step| state.labels()[self.stickers[kind][slot * sides + (side + step) % sides] as usize])
    }

    fn other_labels(&self, state: &Pattern) -> Vec<Point> {
        self.others.iter().map(|&point| state.labels()[point as usize]).collect()
    }

    /// `None` unless the target shows every piece and twist, and nothing else that face turns change.
    pub(crate) fn legend(&self, target: &Pattern) -> Option<Legend> {
        let contents = [0, 1].map(|kind| {
            let sides = KINDS[kind].sides();
            let content = |sticker: usize| {
                let (piece, side) = (sticker / sides, sticker % sides);
                (self.labels(target, kind, piece, side), (piece, sides - side))
            };
            (0..self.stickers[kind].len()).map(content).collect::<FxHashMap<_, _>>()
        });
        let other_labels = self.other_labels(target);
        let shows_all =
            contents.iter().zip(&self.stickers).all(|(contents, stickers)| contents.len() == stickers.len());
        let keeps_others = |quarter: &Permutation| self.other_labels(&target.then(quarter)) == other_labels;
        (shows_all && self.effects.iter().all(keeps_others)).then_some(Legend { contents, other_labels })
    }

    /// The cube whose solutions take `state` to the legend's target, if face turns can do that.
    pub(crate) fn read(&self, state: &Pattern, legend: &Legend) -> Option<Cube> {
        if self.other_labels(state) != legend.other_labels {
            return None;
        }
        let mut cube = Cube::SOLVED;
        for (index, kind) in KINDS.into_iter().enumerate() {
            let mut seen = 0u16;
            for slot in kind.range() {
                let content = *legend.contents[index].get(&self.labels(state, index, slot, 0))?;
                seen |= 1 << content.0;
                cube.set(kind, slot, content);
            }
            if seen.count_ones() as usize != kind.slots.len() {
                return None;
            }
        }
        cube.check().ok().map(|()| cube)
    }
}

/// The point of each sticker of one kind, if the first is at `seed` and every face turn agrees.
fn follow(kind: &Kind, seed: Point, effects: &[Permutation]) -> Option<Vec<Point>> {
    let sides = kind.sides();
    let mut points = vec![None; kind.slots.len() * sides];
    points[0] = Some(seed);
    let mut pending = vec![(0, seed)];
    while let Some((sticker, point)) = pending.pop() {
        for (face, effect) in effects.iter().enumerate() {
            let (from, twist) = Cube::of(FaceTurn::from_index(3 * face)).get(kind, sticker / sides);
            let source = from * sides + (sticker % sides + sides - twist) % sides;
            let source_point = effect.sources()[point as usize];
            match points[source] {
                Some(known) if known == source_point => {}
                None if !points.contains(&Some(source_point)) => {
                    points[source] = Some(source_point);
                    pending.push((source, source_point));
                }
                _ => return None,
            }
        }
    }
    points.into_iter().collect()
}
