//! The automaton of canonical sequences: commuting moves come in one order, and turns of one move are merged.

use rustc_hash::FxHashMap;

use crate::model::{Merger, Metric, MoveSet, Step};
use crate::perm::Cycles;
use crate::runtime::{Control, Grant, Stop};

/// Past this many edges, new nodes remember the last step alone. A few sequences then come in two orders.
const MOST_EDGES: usize = 1 << 20;
const MANY_MOVES: usize = 32;
/// Counts are exact up to this length, and grow at a steady rate after it.
const COUNTED: usize = 24;

/// A step that may come next, and the node after it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub step: u32,
    pub node: u32,
}

/// What the sequence so far rules out.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Barred {
    barred_moves: Vec<bool>,
    /// In the quarter-turn metric: the last step, if it may be made again, and how often it was made.
    run: Option<(Step, usize)>,
}

#[derive(Debug)]
pub(crate) struct Sequences {
    pub steps: Vec<Step>,
    edges: Vec<Vec<Edge>>,
    /// For each move, the node for what follows a shortest path that ends with it.
    onward: Vec<u32>,
    pub merger: Merger,
    counts: Vec<f64>,
    /// The greatest length, if all moves commute and so there is one.
    pub longest: Option<usize>,
    _grant: Grant,
}

impl Sequences {
    /// The node of the empty sequence.
    pub(crate) const START: u32 = 0;

    pub(crate) fn new(moves: &MoveSet, metric: Metric, control: &Control) -> Result<Self, Stop> {
        let row = |index| control.check().map(|()| moves.commuting_with(index));
        let commuting: Vec<&[bool]> = (0..moves.len()).map(row).collect::<Result<_, _>>()?;
        let (steps, merger) = (moves.steps(metric), Merger::new(moves, metric));
        let mut grant = control.grant(0)?;
        let most_repeats = |step: Step| match (metric, step.power) {
            (Metric::Half, _) => 1,
            (Metric::Quarter, 1) => moves.of(step).order() / 2,
            (Metric::Quarter, _) => (moves.of(step).order() - 1) / 2,
        };
        let barring = |is_barred: &dyn Fn(usize) -> bool| (0..moves.len()).map(is_barred).collect();
        let mut nodes = vec![Barred { barred_moves: barring(&|_| false), run: None }];
        let mut index_of = FxHashMap::from_iter([(nodes[0].clone(), 0)]);
        let mut intern = |node: Barred, nodes: &mut Vec<Barred>| {
            *index_of.entry(node).or_insert_with_key(|node| {
                nodes.push(node.clone());
                nodes.len() as u32 - 1
            })
        };
        let mut onward = Vec::new();
        for (index, turn) in moves.iter().enumerate() {
            let can_repeat = metric == Metric::Quarter && turn.order() > 3;
            let barred_moves = barring(&|other| other == index && !can_repeat);
            onward.push(intern(Barred { barred_moves, run: None }, &mut nodes));
        }
        let mut edges: Vec<Vec<Edge>> = Vec::new();
        // Most steps lead to a node that does not depend on the one before, so that is found only once.
        let mut fresh: Vec<Option<u32>> = vec![None; steps.len()];
        let later_commuting: Vec<Vec<usize>> = (commuting.iter().enumerate())
            .map(|(index, row)| (index + 1..row.len()).filter(|&other| row[other]).collect())
            .collect();
        while let Some(Barred { barred_moves, run }) = nodes.get(edges.len()).cloned() {
            let mut out = Vec::new();
            // Remembering an onward node's move spares a few repeats, but takes a node for each pair of moves.
            let is_forgetful = moves.len() > MANY_MOVES && onward.contains(&(edges.len() as u32));
            for (number, &step) in steps.iter().enumerate() {
                let index = usize::from(step.index);
                let repeats = run.filter(|(last, _)| *last == step).map_or(1, |(_, repeats)| repeats + 1);
                if barred_moves[index] && repeats == 1 {
                    continue;
                }
                let remembers = !is_forgetful
                    && nodes.len() * steps.len().max(moves.len()) < MOST_EDGES
                    && later_commuting[index].iter().any(|&other| barred_moves[other]);
                let is_fresh = !remembers && repeats == 1;
                let node = fresh[number].filter(|_| is_fresh).unwrap_or_else(|| {
                    let is_barred = |other: usize| {
                        commuting[index][other] && (other <= index || (remembers && barred_moves[other]))
                    };
                    let run = (repeats < most_repeats(step)).then_some((step, repeats));
                    intern(Barred { barred_moves: barring(&is_barred), run }, &mut nodes)
                });
                if is_fresh {
                    fresh[number] = Some(node);
                }
                out.push(Edge { step: number as u32, node });
            }
            control.check()?;
            grant.resize(grant.bytes() + size_of::<Edge>() * out.capacity() + 2 * moves.len())?;
            edges.push(out);
        }
        let (mut ways, mut counts) = (vec![1.0; edges.len()], vec![1.0]);
        for _ in 0..COUNTED {
            ways = edges.iter().map(|out| out.iter().map(|edge| ways[edge.node as usize]).sum()).collect();
            counts.push(ways[0]);
        }
        let forward = steps.iter().filter(|step| step.power == 1);
        let longest = (commuting.iter().copied().flatten().all(|&commute| commute))
            .then(|| forward.map(|&step| most_repeats(step)).sum());
        Ok(Self { steps, edges, onward, merger, counts, longest, _grant: grant })
    }

    /// What each step does.
    pub(crate) fn effects(&self, moves: &MoveSet) -> Vec<Cycles> {
        self.steps.iter().map(|&step| moves.effect(step)).collect()
    }

    #[inline]
    pub(crate) fn edges(&self, node: u32) -> &[Edge] {
        &self.edges[node as usize]
    }

    /// The node from which every shortest path can go on after `step`, in whatever order it came there.
    pub(crate) fn onward(&self, step: u32) -> u32 {
        self.onward[usize::from(self.steps[step as usize].index)]
    }

    /// Says whether merged steps are in the one order that counts.
    pub(crate) fn is_canonical(&self, steps: &[Step]) -> bool {
        steps.iter().enumerate().all(|(place, &step)| {
            let mut passed = steps[..place]
                .iter()
                .rev()
                .take_while(|&&earlier| self.merger.commute(earlier.index, step.index));
            passed.all(|earlier| earlier.index < step.index)
        })
    }

    /// The number of sequences of one length. It is the same on every machine.
    pub(crate) fn count(&self, length: usize) -> f64 {
        let growth = (self.counts[COUNTED] / self.counts[COUNTED - 2].max(1.0)).sqrt();
        // Any count that grows at all has come to its ceiling by then.
        (COUNTED..length.min(4 * super::LONGEST))
            .fold(self.counts[length.min(COUNTED)], |count, _| (count * growth).min(1e300))
    }

    /// Every sequence of one length, in order, each as its edges.
    pub(crate) fn list(&self, length: usize) -> Vec<Vec<Edge>> {
        let longer = |paths: Vec<Vec<Edge>>, _| {
            let extend = |path: &Vec<Edge>| {
                let edges = self.edges(path.last().map_or(Self::START, |last| last.node));
                edges.iter().map(|&edge| [&path[..], &[edge]].concat()).collect::<Vec<_>>()
            };
            paths.iter().flat_map(extend).collect()
        };
        (0..length).fold(vec![Vec::new()], longer)
    }
}
