//! The graph whose distances are counted, with the rotations of the whole puzzle taken out.

use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;

use crate::model::{Metric, Pattern};
use crate::perm::{Cycles, Effects, Permutation, Point, connected};
use crate::runtime::{Control, Grant, Stop};
use crate::solve::Problem;
use crate::solve::exact::sequences::Sequences;

pub(crate) struct PositionGraph {
    /// The steps' distinct effects. If a point is held, each ends with the rotation that brings it back.
    pub steps: Vec<Cycles>,
    /// The distinct positions at distance 0. The first is the goal's first target.
    pub seeds: Vec<Pattern>,
    /// The number of ways to hold the puzzle that count as one.
    pub frames: usize,
    /// A point whose sticker has no twin, and which one rotation alone brings back from any place.
    pub held: Option<Point>,
    /// If no point can be held, those rotations. Otherwise none.
    pub rotations: Vec<Permutation>,
    /// Whether every position looks different in each of those ways.
    pub are_frames_distinct: bool,
    /// Roughly the number of positions.
    pub size: f64,
    pub exact_size: Option<u64>,
    pub sequences: Sequences,
    _grant: Grant,
}

impl PositionGraph {
    pub(crate) fn new(problem: &Problem, metric: Metric, control: &Control) -> Result<Self, Stop> {
        let sequences = Sequences::new(problem.moves(), metric, control)?;
        let (definition, goal, structure) =
            (problem.definition(), problem.goal(), problem.structure(0, control)?);
        let (target, points) = (&goal.targets()[0], definition.points());
        // A step that brings a held point back moves nearly every point.
        let grant = control
            .grant((sequences.steps.len() + 4 * definition.rotations.len()).saturating_mul(16 * points))?;
        let mut steps = sequences.effects(problem.moves());
        let is_reachable = |state: &Pattern| structure.lift(state, control).is_ok();
        let all_rotations = definition.rotations.iter().filter(|_| goal.is_any_frame());
        let mut rotations = vec![Permutation::identity(points)];
        for rotation in all_rotations {
            if !rotations.contains(&rotation.points) {
                rotations.push(rotation.points.clone());
            }
        }
        let held_ways =
            |target: &Pattern| rotations.iter().map(|rotation| target.then(rotation)).collect::<Vec<_>>();
        let mut seen = FxHashSet::default();
        let mut seeds: Vec<Pattern> = (goal.targets().iter().flat_map(held_ways))
            .filter(|seed| seen.insert(seed.clone()) && is_reachable(seed))
            .collect();
        if seeds.is_empty() {
            // Membership was too hard to decide, but the target is its own.
            seeds.push(target.clone());
        }

        // Rotations keep distances only if they map the steps and the seeds to themselves.
        rotations.retain(|rotation| seeds.contains(&target.then(rotation)));
        let effects = Effects::of(&steps);
        let keeps_distances = |rotation: &Permutation| {
            control.check().is_ok()
                && steps.iter().all(|step| effects.has_rotated(step, rotation))
                && seeds.iter().all(|seed| seeds.contains(&seed.then(rotation)))
        };
        if !rotations[1..].iter().all(keeps_distances) {
            rotations.truncate(1);
        }
        let frames = rotations.len();
        let held = (frames > 1).then(|| point_to_hold(target, &steps, &rotations)).flatten();
        if let Some(held) = held.map(|point| point as usize) {
            let brought_back = |step: &Cycles| {
                let step = step.to_permutation(points);
                let back = rotations
                    .iter()
                    .find(|back| step.sources()[back.sources()[held] as usize] as usize == held);
                back.map(|back| step.then(back).cycles())
            };
            steps = steps.iter().filter_map(brought_back).collect();
            seeds.retain(|seed| seed.labels()[held] == target.labels()[held]);
        }
        if held.is_some() || frames == 1 {
            rotations.clear();
        }
        let mut distinct = FxHashSet::default();
        steps.retain(|step| distinct.insert(step.to_permutation(points)));

        let are_frames_distinct = rotations.is_empty() || are_distinct(target, &steps, &rotations);
        let patterns = structure.patterns(control)?;
        let size = patterns.high.to_f64().unwrap_or(f64::MAX).min(1e300) / frames as f64;
        let exact_size =
            patterns.exact().filter(|_| are_frames_distinct).and_then(|all| (all / frames).to_u64());
        let mut classes = FxHashSet::default();
        seeds.retain(|seed| classes.insert(least_of(seed, &rotations)));
        Ok(Self {
            steps,
            seeds,
            frames,
            held,
            rotations,
            are_frames_distinct,
            size,
            exact_size,
            sequences,
            _grant: grant,
        })
    }
}

/// The same one of all the ways to hold a position.
pub(crate) fn least_of(state: &Pattern, rotations: &[Permutation]) -> Pattern {
    let ways = rotations.iter().map(|rotation| state.then(rotation));
    ways.min_by(|one, other| one.labels().cmp(other.labels())).unwrap_or_else(|| state.clone())
}

/// Each set of points that the steps connect and that has a sticker with no twin, with that sticker first.
fn lone_stickers(target: &Pattern, steps: &[Cycles]) -> Vec<Vec<Point>> {
    let labels = target.labels();
    let component = connected(labels.len(), steps.iter().flat_map(Cycles::arrows));
    let mut twins = vec![0; labels.len()];
    labels.iter().for_each(|&label| twins[label as usize] += 1);
    let mut places = vec![Vec::new(); labels.len()];
    component.iter().zip(0..).for_each(|(&name, point)| places[name as usize].push(point));
    let lone_first = |mut places: Vec<Point>| {
        let lone = places.iter().position(|&point| twins[labels[point as usize] as usize] == 1)?;
        places.swap(0, lone);
        Some(places)
    };
    places.into_iter().filter_map(lone_first).collect()
}

fn point_to_hold(target: &Pattern, steps: &[Cycles], rotations: &[Permutation]) -> Option<Point> {
    let can_hold = |places: &&Vec<Point>| {
        let images: FxHashSet<Point> =
            rotations.iter().map(|rotation| rotation.sources()[places[0] as usize]).collect();
        places.len() == rotations.len() && places.iter().all(|place| images.contains(place))
    };
    lone_stickers(target, steps).iter().find(can_hold).map(|places| places[0])
}

/// True if each rotation moves some sticker that has no twin, wherever that sticker is.
fn are_distinct(target: &Pattern, steps: &[Cycles], rotations: &[Permutation]) -> bool {
    let stickers = lone_stickers(target, steps);
    let shows = |rotation: &Permutation| {
        stickers.iter().any(|places| places.iter().all(|&place| rotation.sources()[place as usize] != place))
    };
    rotations[1..].iter().all(shows)
}
