//! The graph whose distances a census counts, with the rotations of the whole puzzle taken out.

use num_traits::ToPrimitive;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

use crate::perm::{Cycles, Point, Transform};
use crate::puzzle::State;
use crate::search::halving::sorted_arrows;
use crate::search::sequences::Sequences;
use crate::structure::Problem;

pub struct Graph {
    /// The steps' distinct effects. If a point is held, each ends with the rotation that brings it back.
    pub steps: Vec<Cycles>,
    /// The distinct positions at distance 0. The first is the goal's first target.
    pub seeds: Vec<State>,
    /// The number of ways to hold the puzzle that count as one.
    pub frames: usize,
    /// A point whose sticker has no twin, and which one rotation alone brings back from any place.
    pub held: Option<Point>,
    /// If no point can be held, those rotations. Otherwise none.
    pub rotations: Vec<Transform>,
    /// Whether every position looks different in each of those ways.
    pub are_frames_distinct: bool,
    /// Roughly the number of positions.
    pub size: f64,
    pub exact_size: Option<u64>,
}

/// For each point, a name for the set of points that the steps connect it to.
pub fn components(points: usize, steps: &[Cycles]) -> Vec<Point> {
    let mut joined = UnionFind::<Point>::new(points);
    steps.iter().flat_map(Cycles::arrows).for_each(|(from, to)| _ = joined.union(from, to));
    joined.into_labeling()
}

impl Graph {
    pub fn new(problem: &Problem, sequences: &Sequences) -> Self {
        let (definition, goal, structure) = (problem.definition(), problem.goal(), problem.structure(0));
        let (target, points) = (&goal.targets()[0], definition.points());
        let mut steps = sequences.effects(problem.moves());
        let is_reachable = |state: &State| structure.lift(state).is_ok();
        let all_rotations = definition.rotations.iter().filter(|_| goal.is_any_frame());
        let mut rotations = vec![Transform::identity(points)];
        all_rotations.for_each(|rotation| {
            rotations.extend(Some(rotation.points.clone()).filter(|new| !rotations.contains(new)))
        });
        let held_ways =
            |target: &State| rotations.iter().map(|rotation| target.then(rotation)).collect::<Vec<_>>();
        let mut seen = FxHashSet::default();
        let mut seeds: Vec<State> = (goal.targets().iter().flat_map(held_ways))
            .filter(|seed| seen.insert(seed.clone()) && is_reachable(seed))
            .collect();
        if seeds.is_empty() {
            // Membership was too hard to decide, but the target is its own.
            seeds.push(target.clone());
        }

        // Rotations keep distances only if they map the steps and the seeds to themselves.
        rotations.retain(|rotation| seeds.contains(&target.then(rotation)));
        let known: FxHashSet<_> = steps.iter().map(|step| sorted_arrows(step, |point| point)).collect();
        let keeps_distances = |rotation: &Transform| {
            steps
                .iter()
                .all(|step| known.contains(&sorted_arrows(step, |point| rotation.sources()[point as usize])))
                && seeds.iter().all(|seed| seeds.contains(&seed.then(rotation)))
        };
        if !rotations[1..].iter().all(keeps_distances) {
            rotations.truncate(1);
        }
        let frames = rotations.len();
        let held = (frames > 1).then(|| point_to_hold(target, &steps, &rotations)).flatten();
        if let Some(held) = held.map(|point| point as usize) {
            let brought_back = |step: &Cycles| {
                let step = step.to_transform(points);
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
        steps.retain(|step| distinct.insert(sorted_arrows(step, |point| point)));

        let are_frames_distinct = rotations.is_empty() || are_distinct(target, &steps, &rotations);
        let patterns = structure.patterns();
        let size = patterns.high.to_f64().unwrap_or(f64::MAX).min(1e300) / frames as f64;
        let exact_size =
            patterns.exact().filter(|_| are_frames_distinct).and_then(|all| (all / frames).to_u64());
        let mut graph = Self { steps, seeds, frames, held, rotations, are_frames_distinct, size, exact_size };
        let mut classes = FxHashSet::default();
        graph.seeds = graph
            .seeds
            .iter()
            .filter(|seed| classes.insert(least_of(seed, &graph.rotations)))
            .cloned()
            .collect();
        graph
    }
}

/// The same one of all the ways to hold a position.
pub fn least_of(state: &State, rotations: &[Transform]) -> State {
    let ways = rotations.iter().map(|rotation| state.then(rotation));
    ways.min_by(|one, other| one.labels().cmp(other.labels())).unwrap_or_else(|| state.clone())
}

/// Each set of points that the steps connect and that has a sticker with no twin, with that sticker first.
fn lone_stickers(target: &State, steps: &[Cycles]) -> Vec<Vec<Point>> {
    let labels = target.labels();
    let component = components(labels.len(), steps);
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

fn point_to_hold(target: &State, steps: &[Cycles], rotations: &[Transform]) -> Option<Point> {
    let can_hold = |places: &&Vec<Point>| {
        let images: FxHashSet<Point> =
            rotations.iter().map(|rotation| rotation.sources()[places[0] as usize]).collect();
        places.len() == rotations.len() && places.iter().all(|place| images.contains(place))
    };
    lone_stickers(target, steps).iter().find(can_hold).map(|places| places[0])
}

/// True if each rotation moves some sticker that has no twin, wherever that sticker is.
fn are_distinct(target: &State, steps: &[Cycles], rotations: &[Transform]) -> bool {
    let stickers = lone_stickers(target, steps);
    let shows = |rotation: &Transform| {
        stickers.iter().any(|places| places.iter().all(|&place| rotation.sources()[place as usize] != place))
    };
    rotations[1..].iter().all(shows)
}
