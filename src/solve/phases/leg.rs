//! One phase's part in a search: positions enter its beam in every form, and those that reach its goal are handed on.

use super::beam::PhaseBeam;
use super::board::Board;
use super::network::Network;
use super::phase::Phase;
use super::places::Places;
use super::setting::Setting;
use super::trail::Path;
use super::variants::Variant;
use crate::runtime::parallel::*;

/// A beam goes on for this many generations past its first hit, to have more to hand on.
const OVERTIME: usize = 2;
/// One that came to its first hit within a single generation's worth of nodes can afford this many.
const CHEAP_OVERTIME: usize = 4;
/// A generation takes this many starts for each unit of width.
const STARTS_PER_WIDTH: usize = 3;
/// The full goal test is slow. If all but one of this many pass it, the next phase can bear the few that would not.
const SAMPLE: usize = 24;
/// Otherwise a generation makes one such test for this many units of width.
const WIDTH_PER_TEST: usize = 16;

/// A phase with its network.
#[derive(Debug)]
pub(super) struct GuidedPhase {
    pub phase: Phase,
    pub network: Network,
    pub renamings: Vec<Places>,
}

/// A phase, and the forms in which positions enter it.
#[derive(Clone, Copy)]
pub(super) struct Leg<'a> {
    pub guided: &'a GuidedPhase,
    pub variants: &'a [Variant],
}

/// A position at the end of some phases, and the way there.
pub(super) struct Waypoint {
    pub position: Places,
    /// The same, without the renamings that side levels have made since the last anchor.
    plain: Places,
    pub length: usize,
    /// Its place among the waypoints of the phase before, and the variant of that which it started from.
    pub origin: (usize, usize),
    pub steps: Vec<usize>,
    /// Which of the phase's goals the steps reach. The position has been recoloured to be at the first.
    pub goal: usize,
}

/// What is wanted of a leg.
#[derive(Clone, Copy)]
pub(super) struct Errand {
    /// The width that its memory is made for.
    pub widest: usize,
    /// It ends once it has this many waypoints.
    pub wanted: usize,
    /// Whether a few of them may be false.
    pub is_lenient: bool,
}

impl GuidedPhase {
    pub(super) fn new(board: &Board, phase: Phase, network: Network) -> Self {
        Self { renamings: phase.renamings(board), phase, network }
    }
}

impl Waypoint {
    pub(super) fn start(position: Places) -> Self {
        Self { position, plain: position, length: 0, origin: (0, 0), steps: Vec::new(), goal: 0 }
    }
}

impl Leg<'_> {
    /// The starts that one waypoint makes.
    pub(super) fn forms(&self) -> usize {
        self.variants.len() * self.guided.renamings.len()
    }

    /// The waypoints that fill a generation of this width.
    pub(super) fn appetite(&self, width: usize) -> usize {
        (STARTS_PER_WIDTH * width).div_ceil(self.forms())
    }

    /// The waypoints at the goal, the shortest first, as are `starts`.
    ///
    /// `width` is told the generations and the nodes so far, and gives the next one's width, or `None` to give up.
    pub(super) fn run(
        &self,
        setting: &Setting,
        starts: &[Waypoint],
        errand: Errand,
        mut width: impl FnMut(usize, usize) -> Option<usize>,
    ) -> Vec<Waypoint> {
        let first = starts[0].length;
        let mut beam = PhaseBeam::new(setting, self.guided, first, errand.widest);
        let (mut found, mut origins, mut next) = (Vec::new(), Vec::new(), 0);
        let mut last = first + 2 * self.guided.phase.reach + OVERTIME;
        while beam.length <= last && found.len() < errand.wanted {
            let length = beam.length;
            let Some(width) = width(length - first, beam.nodes()) else { break };
            let joining =
                next..next + starts[next..].iter().take_while(|start| start.length == length).count();
            next = joining.end;
            for start in joining.take(self.appetite(width)) {
                let both_ways = [starts[start].position, starts[start].position.inverse()];
                beam.starts.positions.extend(self.variants.iter().map(|variant| variant.of(&both_ways)));
                origins.extend((0..self.variants.len()).map(|variant| (start, variant)));
            }
            beam.advance(width.min(errand.widest));

            // Laws that the features do not show make some paths false, so there must be some to spare.
            let paths =
                beam.paths((errand.wanted - found.len()).max(2 * SAMPLE).max(width / WIDTH_PER_TEST / 4));
            let arrive = |path: &Path, is_trusted: bool| {
                let entry = path.start / self.guided.renamings.len();
                self.arrive(
                    path,
                    (&beam.starts.positions[entry], &self.variants[origins[entry].1]),
                    &starts[origins[entry].0],
                    is_trusted,
                )
                .map(|waypoint| Waypoint { length, origin: origins[entry], ..waypoint })
            };
            let sample = paths.iter().step_by(paths.len() / SAMPLE + 1);
            let failures =
                sample.filter(|path| paths.len() > 2 * SAMPLE && arrive(path, false).is_none()).count();
            let is_trusted = errand.is_lenient && paths.len() > 2 * SAMPLE && failures <= 1;
            let affordable = if failures > SAMPLE * 3 / 4 { 0 } else { width / WIDTH_PER_TEST };
            let stride = if is_trusted { 1 } else { paths.len().div_ceil(affordable.max(8 * SAMPLE)).max(1) };
            found.par_extend(
                paths
                    .par_iter()
                    .step_by(stride)
                    .with_min_len(SAMPLE)
                    .filter_map(|path| arrive(path, is_trusted)),
            );
            if !found.is_empty() {
                let overtime = if beam.nodes() < errand.widest { CHEAP_OVERTIME } else { OVERTIME };
                last = last.min(length + overtime);
                beam.close_ends();
            }
        }
        found
    }

    /// Where a path leads from a variant of `start`, if that is the goal.
    fn arrive(
        &self,
        path: &Path,
        (entered, variant): (&Places, &Variant),
        start: &Waypoint,
        is_trusted: bool,
    ) -> Option<Waypoint> {
        let GuidedPhase { phase, renamings, .. } = self.guided;
        let mut plain = entered.then(&path.effect);
        let renamed = renamings[path.start % renamings.len()].then(&plain);
        let goal = phase.goal_reached(&renamed, is_trusted)?;
        if phase.link.starts_aside() {
            plain = variant.of(&[start.plain; 2]).then(&path.effect);
        }
        let recolouring = &phase.recolourings[goal];
        let position = recolouring.then(if phase.link.ends_aside() { &renamed } else { &plain });
        Some(Waypoint {
            plain: recolouring.then(&plain),
            steps: path.steps.clone(),
            goal,
            ..Waypoint::start(position)
        })
    }
}
