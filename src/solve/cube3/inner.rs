//! The 3x3x3 that is left of a larger puzzle once it has been reduced.

use std::time::Duration;

use super::recognise::{Embedding, Legend};
use super::table_set::TableSet;
use super::turn::{FaceTurn, TurnSet, length};
use super::two_phase::{TwoPhaseSearch, fair_length};
use crate::model::{Metric, Pattern, Step};
use crate::perm::Permutation;
use crate::runtime::parallel::*;
use crate::runtime::{Control, Stop};

/// What a node of the two-phase search costs, in nanoseconds.
const NODE_WORK: u64 = 12;
/// The searches that go a turn deeper together, before they hear of each other's solutions.
const TOGETHER: usize = 16;
/// A first solution takes far less than this, and is waited for even after a stop.
const GRACE: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub(crate) struct InnerCube {
    embedding: Embedding,
    legend: Legend,
    tables: TableSet,
}

/// A reduced position, and the moves that it took.
pub(crate) struct CubeStart {
    pub position: Pattern,
    pub length: usize,
}

impl InnerCube {
    /// `None` unless six of `faces` turn some of the points as those of a 3x3x3 do. It builds no table.
    pub(crate) fn new(faces: &[(u16, Permutation)], solved: &Pattern) -> Option<Self> {
        let embedding = Embedding::among(faces).filter(|embedding| embedding.turns() == TurnSet::ALL)?;
        Some(Self { legend: embedding.legend(solved)?, embedding, tables: TableSet::new(None) })
    }

    pub(crate) fn prepare(&self, control: &Control) -> Result<(), Stop> {
        self.tables.small(control).map(drop)
    }

    /// The start with the shortest solution in all, and its turns. The starts are listed shortest first.
    ///
    /// It improves until `control` stops, or else until it has done `work`, and then it is the same on every machine.
    pub(crate) fn solve_one_of(
        &self,
        starts: &[CubeStart],
        metric: Metric,
        work: Option<u64>,
        control: &Control,
    ) -> Result<Option<(usize, Vec<Step>)>, Stop> {
        let patient = control.with_grace(GRACE);
        let tables = self.tables.small(&patient)?;
        let mut searches: Vec<(usize, TwoPhaseSearch)> = Vec::new();
        let (mut best, mut shortest): (Option<(usize, Vec<FaceTurn>)>, usize) = (None, usize::MAX);
        let (mut unopened, mut spent) = (starts.iter().enumerate().peekable(), 0);
        // Each round tries the first phases that end at one length in all.
        for total in starts.first().map_or(0, |first| first.length).. {
            while let Some((index, start)) = unopened.next_if(|(_, start)| start.length <= total) {
                if let Some(cube) = self.embedding.read(&start.position, &self.legend) {
                    let mut search = TwoPhaseSearch::new(
                        tables.clone(),
                        &cube,
                        TurnSet::ALL,
                        fair_length(TurnSet::ALL) + 2,
                    );
                    if metric != Metric::Half {
                        search.count_in(metric);
                    }
                    searches.push((index, search));
                }
            }
            searches.retain(|(_, search)| search.can_improve());
            if searches.is_empty() && unopened.peek().is_none() {
                break;
            }
            let mut rest = &mut searches[..];
            while !rest.is_empty() {
                // Until there is a bound, every first phase would get a long second.
                let batch;
                (batch, rest) = rest.split_at_mut(rest.len().min(if best.is_some() { TOGETHER } else { 1 }));
                let control = if best.is_some() { control } else { &patient };
                let deepen = |(index, search): &mut (usize, TwoPhaseSearch)| {
                    search.seek_below(shortest.saturating_sub(starts[*index].length));
                    search.deepen(0, work.is_none(), control)
                };
                let stop = batch
                    .par_iter_mut()
                    .map(deepen)
                    .filter_map(Result::err)
                    .min_by_key(|stop| *stop != Stop::FailedReplay);
                for (index, search) in batch {
                    spent += NODE_WORK * search.take_work();
                    if let Some(turns) =
                        search.best().filter(|turns| starts[*index].length + length(turns, metric) < shortest)
                    {
                        shortest = starts[*index].length + length(&turns, metric);
                        best = Some((*index, turns));
                    }
                }
                match stop {
                    Some(stop) if stop == Stop::FailedReplay || best.is_none() => return Err(stop),
                    None if best.is_none()
                        || work.is_none_or(|work| spent < work) && control.check().is_ok() => {}
                    _ => return Ok(self.in_steps(best)),
                }
            }
        }
        Ok(self.in_steps(best))
    }

    fn in_steps(&self, best: Option<(usize, Vec<FaceTurn>)>) -> Option<(usize, Vec<Step>)> {
        best.map(|(index, turns)| (index, turns.into_iter().map(|turn| self.embedding.step(turn)).collect()))
    }
}
