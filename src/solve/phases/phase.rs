//! One phase: its steps, its features and the test of its goal.

use super::board::Board;
use super::features::{Features, Row};
use super::link::Link;
use super::places::Places;
use super::setting::Setting;
use super::sorts::free_points;
use super::step_set::StepSet;
use super::views::{DistanceView, Verdict, ViewPlan};
use crate::perm::{Matcher, Permutation, Point};
use crate::runtime::{Allowance, Control, Stop};
use crate::table::Cache;

/// The work allowed for a level's stabiliser chain, and for one test with it.
const CHAIN_WORK: u64 = 2_000_000_000;
const TEST_WORK: u64 = 100_000;
const MOST_RENAMINGS: usize = 4096;

#[derive(Debug)]
pub(super) struct Phase {
    pub link: Link,
    /// The step of each output.
    pub steps: Vec<usize>,
    /// For each of the board's steps, the bit of its output, if it has one.
    pub output_bits: Vec<u64>,
    /// The length of the walks that its network learns from: somewhat more than the phase takes.
    pub reach: usize,
    /// The ways in which the puzzle may be held at the goal. The steps can spell these rotations.
    pub goals: Vec<Places>,
    /// Their inverses.
    pub recolourings: Vec<Places>,
    pub features: Features,
    /// Those that the network reads by themselves.
    direct: Features,
    views: Vec<DistanceView>,
    /// The first so many views have outputs.
    sloped: usize,
    test: GoalTest,
}

/// Says whether a level can bring the stickers to their places, as far as the anchor tells those apart.
#[derive(Debug)]
struct GoalTest {
    colours: Vec<Point>,
    matcher: Matcher,
}

impl Phase {
    /// `None` if it would have nothing to do, no features, or too many.
    pub(super) fn new(
        setting: &Setting,
        link: Link,
        reach: usize,
        control: &Control,
    ) -> Result<Option<Self>, Stop> {
        let (board, holds) = (&*setting.board, &setting.holds);
        let is_ignored =
            if link.ends_aside() { free_points(board, link.anchor) } else { vec![false; board.points()] };
        let test = GoalTest::new(board, link, &is_ignored, control)?;
        let mut goals: Vec<Places> = Vec::new();
        for hold in holds.spelt_in(board, link.from) {
            if link.image(&hold) == link
                && goals.iter().all(|known| !test.passes(&known.inverse().then(&hold.places)))
            {
                goals.push(hold.places);
            }
        }
        let steps: Vec<usize> = holds.needed_steps(board, link.from).members().collect();
        // Where the two levels differ only by rotations, no walk could leave the goal.
        if steps.iter().all(|&step| link.to.has(step)) {
            return Ok(None);
        }
        let bit = |step: usize| steps.iter().position(|&other| other == step).map_or(0, |output| 1 << output);
        let output_bits = (0..board.steps.len()).map(bit).collect();
        let Some(features) = Features::new(board, link, &goals, &is_ignored) else { return Ok(None) };
        let (recolourings, direct) = (goals.iter().map(Places::inverse).collect(), features.clone());
        Ok(Some(Self {
            link,
            steps,
            output_bits,
            reach,
            goals,
            recolourings,
            features,
            direct,
            views: Vec::new(),
            sloped: 0,
            test,
        }))
    }

    /// The named views come last among `plans`.
    pub(super) fn with_views(
        mut self,
        board: &Board,
        plans: &[ViewPlan],
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Self, Stop> {
        self.views = DistanceView::all(board, &self, plans, cache, control)?;
        let is_direct =
            |number: &usize| !plans.iter().any(|plan| plan.is_named() && plan.features.contains(number));
        self.direct = self.features.only(&(0..self.features.len()).filter(is_direct).collect::<Vec<_>>());
        self.sloped = plans.iter().take_while(|plan| !plan.is_named()).count();
        Ok(self)
    }

    /// The rows that its network has.
    pub(super) fn rows(&self) -> usize {
        self.features.rows + self.views.iter().map(|view| view.rows).sum::<usize>()
    }

    /// The rows that one position has: one for each feature, and one for each view.
    pub(super) fn inputs(&self) -> usize {
        self.direct.len() + self.views.len()
    }

    /// One for each step, one for the steps left, and two for each view.
    pub(super) fn outputs(&self) -> usize {
        self.steps.len() + 1 + 2 * self.sloped
    }

    /// The elements of the anchor that give a position different features, the identity first.
    pub(super) fn renamings(&self, board: &Board) -> Vec<Places> {
        let level = if self.link.ends_aside() { self.link.anchor & self.link.from } else { StepSet::NONE };
        self.features.distinct(board, level, &[Places::solved()], MOST_RENAMINGS)
    }

    /// Says whether a position is at the goal, held as at the start.
    pub(super) fn is_goal(&self, position: &Places) -> bool {
        self.features.goals_like(position).any(|goal| goal == 0) && self.test.passes(position)
    }

    /// Which of the goals a position is at, if any. One that `is_trusted` needs only the goal's features.
    pub(super) fn goal_reached(&self, position: &Places, is_trusted: bool) -> Option<usize> {
        let is_trusted = is_trusted && self.features.goals_like(position).count() == 1;
        let mut goals = self.features.goals_like(position);
        goals.find(|&goal| is_trusted || self.test.passes(&self.recolourings[goal].then(position)))
    }
}

impl GoalTest {
    fn new(board: &Board, link: Link, is_ignored: &[bool], control: &Control) -> Result<Self, Stop> {
        let colour =
            |point: usize| if is_ignored[point] { board.points() } else { board.colours[point] } as Point;
        let colours: Vec<Point> = (0..board.points()).map(colour).collect();
        let generator = |step: usize| board.steps[step].places.undoing(board.points());
        let generators: Vec<Permutation> = board.generators(link.to).into_iter().map(generator).collect();
        let matcher = Matcher::new(&generators, colours.clone(), &mut Allowance::new(CHAIN_WORK, control))?;
        matcher.chain().completeness()?;
        Ok(Self { colours, matcher })
    }

    fn passes(&self, position: &Places) -> bool {
        let mut shown = vec![0; self.colours.len()];
        for (point, &colour) in self.colours.iter().enumerate() {
            shown[position.place(point)] = colour;
        }
        let control = Control::default();
        self.matcher.is_target(&shown)
            || matches!(self.matcher.find(&shown, &mut Allowance::new(TEST_WORK, &control)), Ok(Some(_)))
    }
}

/// What a network reads of some positions. The views' entries for all of them load at the same time.
pub(super) struct Readings<'a> {
    phase: &'a Phase,
    /// For each position, [`Phase::inputs`] rows.
    pub rows: Vec<Row>,
    digests: Vec<u64>,
    /// For each position, one from each view.
    verdicts: Vec<Verdict>,
}

impl<'a> Readings<'a> {
    pub(super) fn new(phase: &'a Phase, positions: usize) -> Self {
        let entries = positions * phase.views.len();
        Self {
            phase,
            rows: vec![0; positions * phase.inputs()],
            digests: vec![0; entries],
            verdicts: vec![Verdict::default(); entries],
        }
    }

    #[inline(always)]
    pub(super) fn begin(&mut self, index: usize, position: &Places) {
        let Phase { direct: features, views, .. } = self.phase;
        features.read(position, &mut self.rows[index * self.phase.inputs()..]);
        for (view, digest) in views.iter().zip(&mut self.digests[index * views.len()..]) {
            *digest = view.request(position);
        }
    }

    /// Completes the rows of all that were begun.
    #[inline(always)]
    pub(super) fn finish(&mut self) {
        let Phase { direct: features, views, .. } = self.phase;
        for (index, rows) in self.rows.chunks_exact_mut(self.phase.inputs()).enumerate() {
            for (number, view) in views.iter().enumerate() {
                let entry = index * views.len() + number;
                (rows[features.len() + number], self.verdicts[entry]) = view.verdict(self.digests[entry]);
            }
        }
    }

    /// For each output that belongs to a view, in their order, the steps' outputs that it is added to.
    #[inline(always)]
    pub(super) fn slopes(&self, index: usize) -> impl Iterator<Item = u32> {
        self.verdicts[index * self.phase.views.len()..][..self.phase.sloped]
            .iter()
            .flat_map(|verdict| verdict.slopes)
    }
}
