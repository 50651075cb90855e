//! Making a guide: racing chains through ever longer trials of their links, and training the winner.

use std::sync::Arc;
use std::time::Duration;

use super::atlas::{Atlas, Candidate, Finding, ROUNDS};
use super::guide::{Guide, Heading, Pacing, StoredPhase};
use super::leg::GuidedPhase;
use super::link::Link;
use super::network::Network;
use super::phase::Phase;
use super::setting::Setting;
use super::training::{Lessons, train};
use super::{levels, trial, views};
use crate::model::{Metric, MoveSet};
use crate::runtime::parallel::*;
use crate::runtime::{Activity, Control, Instant, Stage, Stop, threads};
use crate::table::Cache;

/// By these shares of the time, the levels are counted and the race is over.
const SURVEYED: f64 = 0.06;
const RACED: f64 = 0.42;
/// The share of the time that one link of 50 bits is trained for, on one thread, before its first trial.
const BRIEF: f64 = 0.0015;
/// In less time than this a network learns too little to be judged.
const LEAST_BRIEF: Duration = Duration::from_millis(200);
/// The width of a first trial.
const TRIAL_WIDTH: usize = 1024;
const TRIAL_RUNS: usize = 16;
/// The race ends early once the links of this many of the cheapest chains have had all their trials.
const FINALISTS: usize = 3;
const MOST_ENTRIES: usize = 7_000_000;

pub(super) struct School<'a> {
    pub setting: &'a Arc<Setting>,
    pub moves: &'a MoveSet,
    pub metric: Metric,
    pub cache: Option<&'a Cache>,
    pub time: Duration,
    pub control: &'a Control,
}

/// The time that has been used, which is also the progress.
struct Timetable<'a> {
    began: Instant,
    time: Duration,
    stage: Stage<'a>,
    control: &'a Control,
}

impl Timetable<'_> {
    fn until(&self, share: f64) -> Duration {
        self.time.mul_f64(share).saturating_sub(self.began.elapsed())
    }

    fn tell(&self, task: &str) -> Result<(), Stop> {
        self.stage.tell(self.began.elapsed().as_millis() as usize, task);
        self.control.check()
    }
}

/// The training that a link needs, compared with others.
fn need(candidate: &Candidate) -> f64 {
    (candidate.bits / 50.0).powf(1.5)
}

impl School<'_> {
    /// `None` if no chain can be learnt. `longest` is the mean length that a chain must promise to beat.
    pub(super) fn make_guide(&self, longest: f64) -> Result<Option<Guide>, Stop> {
        let stage =
            self.control.stage(Activity::Preparing, "Training a guide", self.time.as_millis() as usize);
        let clock = Timetable { began: Instant::now(), time: self.time, stage, control: self.control };
        clock.tell("Counting subgroups")?;
        let levels = levels::survey(
            self.setting,
            self.moves,
            self.metric,
            &self.control.with_time_limit(clock.until(SURVEYED)),
        );
        let mut atlas =
            Atlas::new(self.setting, &levels, if self.metric == Metric::Half { 18.0 } else { 23.0 });
        self.race(&mut atlas, longest, &clock)?;
        match atlas.cheapest(1, false).pop() {
            // Guides that ship solve in about nine tenths of what their trials promised.
            Some((cost, winner)) if 0.9 * cost < longest => self.train_chain(&winner, &clock),
            _ => Ok(None),
        }
    }

    /// Tries the links of whichever chains look cheapest, until the best have had all their trials or the time is up.
    fn race(&self, atlas: &mut Atlas, longest: f64, clock: &Timetable<'_>) -> Result<(), Stop> {
        // With no chain yet there is nothing else to spend the time on.
        while !clock.until(if atlas.cheapest(1, false).is_empty() { 1.5 * RACED } else { RACED }).is_zero() {
            let mut due: Vec<Candidate> = Vec::new();
            for (_, mut chain) in
                atlas.cheapest(FINALISTS, true).into_iter().filter(|&(cost, _)| 0.9 * cost < longest)
            {
                chain.retain(|candidate| {
                    atlas.rounds(candidate.link) < ROUNDS
                        && due.iter().all(|other| other.link != candidate.link)
                });
                due.extend(chain);
            }
            // The briefest trials first, and of those the links most likely to fail.
            let Some(round) = due.iter().map(|candidate| atlas.rounds(candidate.link)).min() else {
                if atlas.dare_more() { continue } else { break }
            };
            due.retain(|candidate| atlas.rounds(candidate.link) == round);
            due.truncate(2 * threads());
            due.sort_by(|one, other| other.bits.total_cmp(&one.bits));
            due.truncate(threads());
            // The threads finish together if each link has the same time.
            let needs = due.iter().map(need).sum::<f64>() / threads() as f64;
            let time = self.time.mul_f64(BRIEF).max(LEAST_BRIEF).mul_f64(4f64.powi(round as i32) * needs);
            let time = time.min(clock.until(0.7));
            let lessons = Lessons { time, workers: threads() / due.len(), is_brief: true };
            let finding = |&candidate: &Candidate| {
                Ok((candidate.link, self.try_link(candidate, round, lessons, clock)?))
            };
            atlas
                .findings
                .extend(due.par_iter().with_max_len(1).map(finding).collect::<Result<Vec<_>, Stop>>()?);
        }
        Ok(())
    }

    fn try_link(
        &self,
        candidate: Candidate,
        round: usize,
        lessons: Lessons,
        clock: &Timetable<'_>,
    ) -> Result<Finding, Stop> {
        let (width, most_entries) =
            (TRIAL_WIDTH << (2 * round), self.most_entries(candidate.link) * round / (ROUNDS - 1));
        let Some((phase, _)) = self.phase(candidate.link, &candidate, most_entries, None)? else {
            return Ok(Finding { candidate, rounds: ROUNDS, moves: None, missed: 0.1 });
        };
        let (weights, learnt) =
            train(&self.setting.board, &phase, lessons, self.control, &|| clock.tell("Racing chains"))?;
        let guided = GuidedPhase::new(&self.setting.board, phase, Network::new(&weights));
        let nodes = (TRIAL_RUNS * width * candidate.reach) as u64;
        let patience = self.control.with_time_limit(Duration::from_nanos(1500 * nodes).min(clock.until(0.8)));
        let result = trial::run(self.setting, &guided, width, TRIAL_RUNS, &patience).ok();
        self.control.check()?;
        let moves = result.filter(|result| result.failures <= 0.5).map(|result| result.moves);
        Ok(Finding { candidate, rounds: round + 1, moves, missed: candidate.bits - learnt })
    }

    /// Large tables pay where pieces are paired, if there is the memory for them and the time to build them.
    fn most_entries(&self, link: Link) -> usize {
        let affordable = (self.control.memory().limit() / 100).min(self.time.as_secs() as usize * 20_000);
        if link.starts_aside() || link.ends_aside() { affordable.min(MOST_ENTRIES) } else { 0 }
    }

    /// A link's phase, with views of up to `most_entries`.
    fn phase(
        &self,
        link: Link,
        candidate: &Candidate,
        most_entries: usize,
        cache: Option<&Cache>,
    ) -> Result<Option<(Phase, Vec<views::ViewPlan>)>, Stop> {
        let Some(phase) = Phase::new(self.setting, link, candidate.reach, self.control)? else {
            return Ok(None);
        };
        let plans = views::plan(&self.setting.board, &phase, most_entries);
        Ok(Some((phase.with_views(&self.setting.board, &plans, cache, self.control)?, plans)))
    }

    /// The links of a chain, turned so that each starts from just the level at which the one before ends.
    fn aligned(&self, chain: &[Candidate]) -> Option<Vec<Link>> {
        let mut links: Vec<Link> = Vec::new();
        for candidate in chain {
            let follows = |link: &Link| {
                links.last().is_none_or(|before| {
                    before.to == link.from && (!before.ends_aside() || before.anchor == link.anchor)
                })
            };
            links.push(
                self.setting
                    .symmetries
                    .iter()
                    .map(|symmetry| candidate.link.image(symmetry))
                    .find(follows)?,
            );
        }
        Some(links)
    }

    fn train_chain(&self, chain: &[Candidate], clock: &Timetable<'_>) -> Result<Option<Guide>, Stop> {
        let (board, mut phases) = (&*self.setting.board, Vec::new());
        let Some(links) = self.aligned(chain) else { return Ok(None) };
        for (index, (link, candidate)) in links.into_iter().zip(chain).enumerate() {
            let task = format!("Training phase {} of {}", index + 1, chain.len());
            let Some((phase, views)) = self.phase(link, candidate, self.most_entries(link), self.cache)?
            else {
                return Ok(None);
            };
            let time =
                clock.until(1.0).mul_f64(need(candidate) / chain[index..].iter().map(need).sum::<f64>());
            let lessons = Lessons { time: time.mul_f64(0.94), workers: threads(), is_brief: false };
            let (weights, _) = train(board, &phase, lessons, self.control, &|| clock.tell(&task))?;
            let (reach, guided) = (phase.reach, GuidedPhase::new(board, phase, Network::new(&weights)));
            let pacing = self.pacing(&guided, time.mul_f64(0.05))?;
            phases.push(StoredPhase { link, reach, views, pacing, weights });
        }
        Ok(Some(Guide { heading: Heading::new(board.fingerprint()), phases }))
    }

    /// Compares a narrow beam with one eight times as wide, for about `time`.
    fn pacing(&self, guided: &GuidedPhase, time: Duration) -> Result<Pacing, Stop> {
        let nodes = time.as_secs_f64() * 3e6 * threads() as f64;
        let runs = (nodes / (18 * TRIAL_WIDTH * guided.phase.reach) as f64).clamp(4.0, 400.0) as usize;
        let narrow = trial::run(self.setting, guided, 2 * TRIAL_WIDTH, runs, self.control)?;
        let wide = trial::run(self.setting, guided, 16 * TRIAL_WIDTH, runs, self.control)?;
        let claim = (100.0 * (narrow.moves - wide.moves)).clamp(15.0, 300.0) as u64;
        Ok(Pacing { generations: wide.generations.ceil() as usize, claim })
    }
}
