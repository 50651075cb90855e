//! A guide made ready for use, and one search through all its phases at the pace that the time or work allows.

use std::sync::Arc;
use std::time::Duration;

use super::beam::PhaseBeam;
use super::guide::{Guide, Pacing};
use super::leg::{Errand, GuidedPhase, Leg, Waypoint};
use super::network::Network;
use super::phase::Phase;
use super::places::Places;
use super::purse::{Pace, Purse};
use super::setting::Setting;
use super::step_set::StepSet;
use super::variants::{Ending, Variant};
use crate::model::{Metric, Pattern, Step};
use crate::perm::Point;
use crate::runtime::{Control, Stop};
use crate::solve::cube3::{CubeStart, InnerCube};
use crate::table::Cache;

const LEAST_WIDTH: usize = 64;
const MOST_BYTES: usize = 2 << 30;
/// A phase that finds no goal is tried again this many times, each time at least four times as wide.
const RETRIES: usize = 4;
/// A try this wide takes a few hundredths of a second.
const WIDEST_AFTER_STOP: usize = 4096;
/// The reduced positions that the 3x3x3's solver chooses among.
const CUBES: usize = 100;
/// The 3x3x3's claim on the time, as a [`Pacing::claim`].
const CUBE_CLAIM: u64 = 45;

#[derive(Debug)]
pub(super) struct Course {
    pub setting: Arc<Setting>,
    stretches: Vec<Stretch>,
    /// Present if the last level is a 3x3x3.
    cube: Option<InnerCube>,
}

#[derive(Debug)]
struct Stretch {
    guided: GuidedPhase,
    pacing: Pacing,
    /// For a goal in a fixed frame, and for one in any.
    variants: [Vec<Variant>; 2],
}

/// The 3x3x3 that a level is, if its faces turn like one.
pub(super) fn inner_cube(setting: &Setting, level: StepSet) -> Option<InnerCube> {
    let board = &setting.board;
    let face = |step: usize| (step as u16, board.steps[step].places.inverse().undoing(board.points()));
    let faces: Vec<_> = board.generators(level).into_iter().map(face).collect();
    (faces.len() == 6 && level.size() == 18).then_some(())?;
    InnerCube::new(&faces, &pattern(setting, &Places::solved()))
}

fn pattern(setting: &Setting, position: &Places) -> Pattern {
    let (board, homes) = (&setting.board, position.inverse());
    Pattern::from_labels(
        (0..board.points()).map(|point| board.colours[homes.place(point)] as Point).collect(),
    )
}

impl Course {
    /// Builds or loads the guide's tables. `None` if it has no phases, or they do not fit the board.
    pub(super) fn new(
        setting: &Arc<Setting>,
        guide: &Guide,
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Option<Self>, Stop> {
        let mut stretches: Vec<Stretch> = Vec::new();
        for stored in &guide.phases {
            let Some(phase) = Phase::new(setting, stored.link, stored.reach, control)? else {
                return Ok(None);
            };
            let phase = phase.with_views(&setting.board, &stored.views, cache, control)?;
            if !stored.weights.fit(phase.rows(), phase.outputs()) {
                return Ok(None);
            }
            let guided = GuidedPhase::new(&setting.board, phase, Network::new(&stored.weights));
            let before = stretches.last().map(|stretch| &stretch.guided.phase);
            let variants = [false, true].map(|is_any_frame| {
                let holds = setting.holds.allowed(is_any_frame).iter();
                let holds = holds.filter(|hold| before.is_none_or(|before| before.is_goal(&hold.places)));
                Variant::all(setting, &holds.collect::<Vec<_>>(), &guided.phase)
            });
            stretches.push(Stretch { guided, pacing: stored.pacing, variants });
        }
        let Some(last) = stretches.last().map(|stretch| stretch.guided.phase.link.to) else {
            return Ok(None);
        };
        let cube = inner_cube(setting, last);
        cube.as_ref().map_or(Ok(()), |cube| cube.prepare(control))?;
        Ok((cube.is_some() || last == StepSet::NONE).then(|| Self {
            setting: setting.clone(),
            stretches,
            cube,
        }))
    }

    /// `None` if some phase found no goal. If it is stopped, it finishes as narrowly as it can.
    pub(super) fn solve(
        &self,
        position: Places,
        is_any_frame: bool,
        metric: Metric,
        pace: Pace,
        control: &Control,
    ) -> Result<Option<Ending>, Stop> {
        let frame = usize::from(is_any_frame);
        let legs: Vec<Leg<'_>> = self
            .stretches
            .iter()
            .map(|Stretch { guided, variants, .. }| Leg { guided, variants: &variants[frame] })
            .collect();
        let mut purse = Purse::new(pace, control);
        let mut stages = vec![vec![Waypoint::start(position)]];
        for index in 0..legs.len() {
            let found = self.run_leg(&legs, index, &stages[index], &mut purse)?;
            if found.is_empty() {
                return Ok(None);
            }
            stages.push(found);
            purse.provide_for(self.claims_from(index + 1), self.claims_from(0));
        }
        let Some((mut chosen, steps)) = self.finish(&stages[legs.len()], metric, &purse)? else {
            return Ok(None);
        };
        let mut ending = Ending { steps, hold: Places::solved() };
        for (leg, waypoints) in legs.iter().zip(&stages[1..]).rev() {
            let Waypoint { origin: (earlier, variant), steps, goal, .. } = &waypoints[chosen];
            ending.hold = leg.guided.phase.goals[*goal].then(&ending.hold);
            ending.steps.splice(0..0, steps.iter().copied());
            leg.variants[*variant].restore(&self.setting.board, &mut ending);
            chosen = *earlier;
        }
        Ok(Some(ending))
    }

    /// The claims on the time of the phases from this one on, and of the 3x3x3.
    fn claims_from(&self, first: usize) -> u64 {
        let of_phases: u64 = self.stretches[first..].iter().map(|stretch| stretch.pacing.claim).sum();
        of_phases + if self.cube.is_some() { CUBE_CLAIM } else { 0 }
    }

    /// Runs one leg on its share of what is left, and again wider if it finds nothing.
    fn run_leg(
        &self,
        legs: &[Leg<'_>],
        index: usize,
        starts: &[Waypoint],
        purse: &mut Purse<'_>,
    ) -> Result<Vec<Waypoint>, Stop> {
        let claims = |first: usize| self.claims_from(first);
        let bytes = PhaseBeam::bytes_per_width(&self.setting.board, &legs[index].guided.phase);
        // What must be the same on every machine cannot make do with a narrower beam.
        let room = match purse.is_timed() {
            true => purse.control.memory().available().min(MOST_BYTES) / bytes,
            false => usize::MAX,
        };
        let mut least = LEAST_WIDTH;
        for _ in 0..=RETRIES {
            let at_first = purse.left(0);
            let usual_width = |stretch: &Stretch| {
                let nodes = at_first * stretch.pacing.claim / claims(index) / purse.node_price(0, 0);
                ((nodes / stretch.pacing.generations as u64).min(room as u64) as usize).max(least)
            };
            let (usual, reserved) =
                (usual_width(&self.stretches[index]), at_first * claims(index + 1) / claims(index));
            let wanted = match legs.get(index + 1) {
                Some(next) => next.appetite(usual_width(&self.stretches[index + 1])).min(usual),
                None if self.cube.is_some() => CUBES,
                None => 1,
            };
            let errand = Errand {
                widest: (usual + usual / 2).min(room).max(least),
                wanted,
                is_lenient: index + 1 < legs.len(),
            };
            let (_grant, mut spent_nodes) = (purse.control.grant(errand.widest * bytes)?, 0);
            let found = legs[index].run(&self.setting, starts, errand, |generation, nodes| {
                spent_nodes = nodes;
                let left = purse.left(nodes);
                let price = purse.node_price(at_first.saturating_sub(left), nodes);
                let planned = self.stretches[index].pacing.generations;
                let width =
                    left.saturating_sub(reserved) / price / planned.saturating_sub(generation).max(2) as u64;
                // A beam that is late goes on at a fair width, or it would never arrive.
                let fair =
                    purse.control.check().map_or(0, |()| (at_first - reserved) / price / planned as u64 / 4);
                Some((width.max(fair).min(errand.widest as u64) as usize).max(least))
            });
            purse.nodes += spent_nodes;
            if !found.is_empty() {
                return Ok(found);
            }
            least = (4 * least).max(usual / 2);
            if least > room || least > WIDEST_AFTER_STOP && purse.control.check().is_err() {
                break;
            }
        }
        Ok(Vec::new())
    }

    /// The waypoint that is best to finish from, and the steps that do.
    fn finish(
        &self,
        waypoints: &[Waypoint],
        metric: Metric,
        purse: &Purse<'_>,
    ) -> Result<Option<(usize, Vec<usize>)>, Stop> {
        let Some(cube) = &self.cube else { return Ok(Some((0, Vec::new()))) };
        let start = |waypoint: &Waypoint| CubeStart {
            position: pattern(&self.setting, &waypoint.position),
            length: waypoint.length,
        };
        let starts: Vec<CubeStart> = waypoints.iter().map(start).collect();
        let (work, timed) = match purse.is_timed() {
            true => (None, purse.control.with_time_limit(Duration::from_nanos(purse.left(0)))),
            false => (Some(purse.left(0)), purse.control.clone()),
        };
        let steps = &self.setting.board.steps;
        let power = |turn: Step| {
            let quarter = &steps[usize::from(turn.index)].places;
            let places = (1..turn.power).fold(*quarter, |places, _| places.then(quarter));
            steps.iter().position(|step| step.places == places)
        };
        let found = cube.solve_one_of(&starts, metric, work, &timed)?;
        Ok(found
            .and_then(|(index, turns)| Some((index, turns.into_iter().map(power).collect::<Option<_>>()?))))
    }
}
