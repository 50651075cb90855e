//! Phase two: solving a cube of Kociemba's subgroup with U, D and the half turns.

use crate::runtime::parallel::*;

use crate::runtime::{Control, Stop};
use crate::solve::bfs::{Address, Graph, Grid, Layer, RowMap, explore};
use crate::solve::cube3::arrangement::{ALL_CORNERS, MIDDLE_EDGES, OUTER_EDGES, Slots};
use crate::solve::cube3::cosets::Shuffle;
use crate::solve::cube3::cube::Cube;
use crate::solve::cube3::subgroup::{Layers, Subgroup, TwistClasses, representatives};
use crate::solve::cube3::symmetry::{CubeSymmetry, UPRIGHT};
use crate::solve::cube3::turn::{FaceTurn, TurnSet};
use crate::table::{Cache, Key, Table, prefetch};

const TASK: &str = "Building the phase-two table";
const TURNS: usize = 10;
const ORDERS: usize = 40320;

/// No longer second phase is tried: it is quicker to find another first phase.
pub(super) const LONGEST: u8 = 12;

/// The ranks of a cube's three arrangements. All are 0 when it is solved.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Ranks {
    corners: u16,
    edges: u16,
    middle: u16,
}

pub(super) struct PhaseTwo {
    turns: [FaceTurn; TURNS],
    corner_steps: Vec<[u16; TURNS]>,
    edge_steps: Vec<[u16; TURNS]>,
    middle_steps: Vec<[u16; TURNS]>,
    /// For each order of the outer edges, `class * UPRIGHT + symmetry`.
    edge_classes: Vec<u16>,
    /// For each order of the corners and each symmetry, the image's column in `by_edges`.
    corner_columns: Vec<[u16; UPRIGHT]>,
    columns: usize,
    /// Distances, by class of the outer edges and column of the corners.
    by_edges: Table,
    /// Distances, by order of the middle edges and order of the corners.
    by_middle: Table,
}

/// Two arrangements side by side: one chooses the block, the other the column.
struct PairGraph {
    /// For each block and turn, the next block and the index of a shuffle.
    steps: Vec<[(usize, usize); TURNS]>,
    shuffles: Vec<Shuffle>,
    columns: usize,
}

impl Graph for PairGraph {
    fn grid(&self) -> Grid {
        Grid { blocks: self.steps.len(), rows: 1, columns: self.columns }
    }

    fn goals(&self) -> Vec<Address> {
        vec![Address { block: 0, row: 0, column: 0 }]
    }

    fn links(&self, block: usize, _: usize) -> impl Iterator<Item = RowMap<'_>> {
        self.steps[block].iter().map(|&(block, shuffle)| self.shuffles[shuffle].link(block, 0, 0))
    }
}

impl PairGraph {
    fn write_distances(&self, bytes: &mut [u8], control: &Control) -> Result<(), Stop> {
        bytes.fill(LONGEST + 1);
        let write = |block: &mut &mut [u8], layer: &Layer<'_>| {
            layer.for_each_column(|at| block[at] = layer.depth as u8)
        };
        explore(self, LONGEST, &mut bytes.chunks_mut(self.columns).collect::<Vec<_>>(), write, TASK, control)
    }
}

/// Returns `class * UPRIGHT + symmetry` for each order of the outer edges, and the first order of each class.
fn classify_edges(orders: &[Cube]) -> (Vec<u16>, Vec<usize>) {
    let inverses: Vec<CubeSymmetry> = CubeSymmetry::upright().iter().map(CubeSymmetry::inverse).collect();
    let (mut classes, mut firsts) = (vec![None; ORDERS], Vec::new());
    for (rank, cube) in orders.iter().enumerate() {
        if classes[rank].is_none() {
            for (symmetry, inverse) in inverses.iter().enumerate() {
                let image = OUTER_EDGES.rank(&inverse.cube(cube));
                classes[usize::from(image)].get_or_insert((firsts.len() * UPRIGHT + symmetry) as u16);
            }
            firsts.push(rank);
        }
    }
    (classes.into_iter().flatten().collect(), firsts)
}

impl PhaseTwo {
    pub(crate) fn key() -> Key {
        Key::new("cube-phase-two", 1, &[LONGEST])
    }

    /// The large table has a column for each order of the corners; the small one merges them 64 to a column.
    pub(crate) fn new(is_large: bool, cache: Option<&Cache>, control: &Control) -> Result<Self, Stop> {
        let turns: Vec<FaceTurn> = TurnSet::PHASE_TWO.collect();
        let turns: [FaceTurn; TURNS] = std::array::from_fn(|index| turns[index]);
        let steps = |slots: &Slots, orders: &[Cube]| -> Vec<[u16; TURNS]> {
            orders.par_iter().map(|cube| turns.map(|turn| slots.rank(&cube.then(Cube::of(turn))))).collect()
        };
        let (corner_orders, edge_orders) = (ALL_CORNERS.cubes(), OUTER_EDGES.cubes());
        let corner_steps = steps(&ALL_CORNERS, &corner_orders);
        let edge_steps = steps(&OUTER_EDGES, &edge_orders);
        let middle_steps = steps(&MIDDLE_EDGES, &MIDDLE_EDGES.cubes());
        let (edge_classes, edge_firsts) = classify_edges(&edge_orders);

        let column_of: Vec<u16> = if is_large {
            (0..ORDERS as u16).collect()
        } else {
            Subgroup { layers: Layers::Named, pairs: true, twists: TwistClasses::Exact }
                .placements(&corner_orders)
        };
        let corner_firsts = representatives(&column_of);
        let columns = corner_firsts.len();
        let images = |&first: &usize| {
            let image = |symmetry: usize| CubeSymmetry::upright()[symmetry].cube(&corner_orders[first]);
            std::array::from_fn(|symmetry| column_of[usize::from(ALL_CORNERS.rank(&image(symmetry)))])
        };
        let images: Vec<[u16; UPRIGHT]> = corner_firsts.par_iter().map(images).collect();
        let corner_columns: Vec<_> = column_of.iter().map(|&column| images[usize::from(column)]).collect();

        let by_edges =
            Table::load_or_fill(cache, &Self::key(), edge_firsts.len() * columns, control, |bytes| {
                let step = |first: usize, turn: usize| {
                    let next = usize::from(edge_classes[usize::from(edge_steps[first][turn])]);
                    (next / UPRIGHT, turn * UPRIGHT + next % UPRIGHT)
                };
                let shuffle = |index: usize| {
                    let turned = corner_firsts.iter().map(|&first| corner_steps[first][index / UPRIGHT]);
                    turned.map(|order| corner_columns[usize::from(order)][index % UPRIGHT]).collect()
                };
                let steps =
                    edge_firsts.iter().map(|&first| std::array::from_fn(|turn| step(first, turn))).collect();
                let shuffles = (0..TURNS * UPRIGHT).map(shuffle).collect();
                PairGraph { steps, shuffles, columns }.write_distances(bytes, control)
            })?;

        let mut by_middle = Table::zeroed(middle_steps.len() * ORDERS, control)?;
        let graph = PairGraph {
            steps: middle_steps
                .iter()
                .map(|next| std::array::from_fn(|turn| (next[turn].into(), turn)))
                .collect(),
            shuffles: (0..TURNS).map(|turn| corner_steps.iter().map(|next| next[turn]).collect()).collect(),
            columns: ORDERS,
        };
        graph.write_distances(&mut by_middle, control)?;
        Ok(Self {
            turns,
            corner_steps,
            edge_steps,
            middle_steps,
            edge_classes,
            corner_columns,
            columns,
            by_edges,
            by_middle,
        })
    }

    /// Ranks a cube unless its corners and middle edges alone need more than `limit` turns.
    #[inline(always)]
    pub(crate) fn admit(&self, cube: &Cube, limit: u8) -> Option<Ranks> {
        let mut ranks = Ranks { corners: ALL_CORNERS.rank(cube), edges: 0, middle: MIDDLE_EDGES.rank(cube) };
        if self.middle_bound(ranks) > limit {
            return None;
        }
        ranks.edges = OUTER_EDGES.rank(cube);
        prefetch(&self.by_edges, self.edge_index(ranks));
        Some(ranks)
    }

    #[inline(always)]
    fn middle_bound(&self, ranks: Ranks) -> u8 {
        self.by_middle[usize::from(ranks.middle) * ORDERS + usize::from(ranks.corners)]
    }

    #[inline(always)]
    fn edge_index(&self, ranks: Ranks) -> usize {
        let class = usize::from(self.edge_classes[usize::from(ranks.edges)]);
        class / UPRIGHT * self.columns
            + usize::from(self.corner_columns[usize::from(ranks.corners)][class % UPRIGHT])
    }

    /// Some solution of at most `limit` turns from `allowed` that starts with one of `first`, if there is one.
    #[inline(always)]
    pub(crate) fn solve(
        &self,
        ranks: Ranks,
        first: TurnSet,
        allowed: TurnSet,
        limit: u8,
    ) -> Option<Vec<FaceTurn>> {
        if self.by_edges[self.edge_index(ranks)] > limit {
            return None;
        }
        let mut turns = self.solve_backwards(ranks, first, allowed, limit)?;
        turns.reverse();
        Some(turns)
    }

    fn solve_backwards(
        &self,
        ranks: Ranks,
        first: TurnSet,
        allowed: TurnSet,
        limit: u8,
    ) -> Option<Vec<FaceTurn>> {
        if ranks == Ranks::default() {
            return Some(Vec::new());
        }
        let limit = limit.checked_sub(1)?;
        let corners = &self.corner_steps[usize::from(ranks.corners)];
        let edges = &self.edge_steps[usize::from(ranks.edges)];
        let middle = &self.middle_steps[usize::from(ranks.middle)];
        let next = |at: usize| Ranks { corners: corners[at], edges: edges[at], middle: middle[at] };
        // Every turn is looked up before any is followed, so that the loads overlap.
        let mut promising = 0u32;
        for (at, &turn) in self.turns.iter().enumerate() {
            let bound = self.middle_bound(next(at)).max(self.by_edges[self.edge_index(next(at))]);
            promising |= u32::from((bound <= limit) & first.contains(turn)) << at;
        }
        while promising != 0 {
            let at = promising.trailing_zeros() as usize;
            promising &= promising - 1;
            if let Some(mut turns) =
                self.solve_backwards(next(at), self.turns[at].successors() & allowed, allowed, limit)
            {
                turns.push(self.turns[at]);
                return Some(turns);
            }
        }
        None
    }
}
