//! Trying one phase by itself, on random positions of its level.

use super::leg::{Errand, GuidedPhase, Leg, Waypoint};
use super::places::Places;
use super::setting::Setting;
use super::variants::Variant;
use super::walks::stir;
use crate::runtime::parallel::*;
use crate::runtime::{Control, Random, Stop};

/// A phase is measured from this many starts to this many waypoints, about as it runs in a chain.
const STARTS: usize = 2000;
const WAYPOINTS: usize = 24;
/// Each further move multiplies a phase's waypoints by about 2 to this.
const GROWTH_BITS: f64 = 2.5;
const STIRS: usize = 60;

/// How a phase did.
#[derive(Clone, Copy, Debug)]
pub(super) struct TrialResult {
    /// The moves that it adds to a solution, counting a failure as twice the length of its walks.
    pub moves: f64,
    pub generations: f64,
    /// The share of its runs that found nothing.
    pub failures: f64,
}

pub(super) fn run(
    setting: &Setting,
    guided: &GuidedPhase,
    width: usize,
    runs: usize,
    control: &Control,
) -> Result<TrialResult, Stop> {
    let (board, phase) = (&*setting.board, &guided.phase);
    let (is_first, is_last) = (phase.link.from == board.all_steps(), phase.link.to.size() == 0);
    let holds = setting.holds.allowed(true).iter().take(if is_first { usize::MAX } else { 1 });
    let variants = Variant::all(setting, &holds.collect::<Vec<_>>(), phase);
    let leg = Leg { guided, variants: &variants };
    let errand = Errand { widest: width, wanted: if is_last { 1 } else { WAYPOINTS }, is_lenient: false };
    let steps: Vec<usize> = phase.link.from.members().collect();
    let one_run = |seed: usize| {
        let (mut random, mut position) = (Random::new(seed as u64), Places::solved());
        stir(board, &mut position, &steps, 20 * STIRS, &mut random);
        let mut start = || {
            stir(board, &mut position, &steps, STIRS, &mut random);
            Waypoint::start(position)
        };
        let starts: Vec<Waypoint> =
            (0..if is_first { 1 } else { STARTS.div_ceil(leg.forms()) }).map(|_| start()).collect();
        let found = leg.run(setting, &starts, errand, |_, _| control.check().ok().map(|()| width));
        let (first, last) = (found.first()?.length as f64, found.last()?.length as f64);
        Some((first.max(last - 0.5), last + 1.0))
    };
    let results: Vec<Option<(f64, f64)>> = (0..runs).into_par_iter().map(one_run).collect();
    control.check()?;
    let failed = 2.0 * phase.reach as f64;
    let mean = |part: fn((f64, f64)) -> f64| {
        results.iter().map(|result| result.map_or(failed, part)).sum::<f64>() / runs as f64
    };
    // The phase before must go on until it has enough waypoints to make the starts.
    let awaited = if is_first {
        0.0
    } else {
        (STARTS.div_ceil(leg.forms()) as f64 / WAYPOINTS as f64).log2().max(-3.0) / GROWTH_BITS
    };
    Ok(TrialResult {
        moves: mean(|(moves, _)| moves) + awaited,
        generations: mean(|(_, generations)| generations),
        failures: results.iter().filter(|result| result.is_none()).count() as f64 / runs as f64,
    })
}
