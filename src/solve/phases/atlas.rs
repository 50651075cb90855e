//! The links between a puzzle's levels, what each is thought to cost, and the cheapest chains of them.
//!
//! Counting cannot see what a network can learn. So a cost starts as a hopeful guess. Each round of trials replaces
//! it with a less hopeful one, and only links of the cheapest chains go on to the next round.

use rustc_hash::FxHashMap;

use super::levels::Census;
use super::link::Link;
use super::setting::Setting;
use super::step_set::StepSet;

/// A link has at most this many trials, each with four times the training and the width of the one before.
pub(super) const ROUNDS: usize = 3;
/// Phases of up to the first many bits are always worth a trial. None past the second has been seen to learn.
const USUAL_BITS: f64 = 45.0;
const MOST_BITS: f64 = 95.0;
/// A beam makes up for the first many bits that a network misses, and by the final training for no more than the second.
const HARMLESS_BITS: f64 = 22.0;
const HOPELESS_BITS: [f64; ROUNDS] = [41.0, 34.0, 0.0];
/// Links up to this many times as large as a hopeless one are tried: at first, and whenever no others are left.
const FIRST_DARING: f64 = 1.05;
const MORE_DARING: f64 = 1.15;
/// What renamings add to the bits that a side level's network must learn, roughly.
const RENAMING_BITS: f64 = 10.0;
/// What a phase is guessed to cost beyond its counting bound, at the least.
const OVERHEAD: f64 = 1.0;
/// Of what a trial takes beyond that, the next round leaves this share: if all goes well, and as a rule.
const HOPED_SHARE: f64 = 0.5;
const USUAL_SHARE: f64 = 0.75;

/// A link, and what counting says of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub link: Link,
    /// The base-2 logarithm of the positions that its network must tell apart.
    pub bits: f64,
    /// No method could do it in fewer moves.
    pub bound: f64,
    /// The length of the walks to learn from.
    pub reach: usize,
}

/// How a link did in its last trial.
#[derive(Clone, Copy, Debug)]
pub(super) struct Finding {
    pub candidate: Candidate,
    pub rounds: usize,
    /// `None` if it mostly failed: it is too large, or has laws that its features do not show.
    pub moves: Option<f64>,
    /// The bits that its network did not learn.
    pub missed: f64,
}

/// Where a chain has come to: a level, and if that is a side level, its anchor.
type Station = (StepSet, Option<StepSet>);

struct Junction {
    station: Station,
    /// What is left to pay, if a chain may end here.
    ending: Option<f64>,
    links: Vec<(Candidate, Station)>,
}

pub(super) struct Atlas {
    first: Station,
    /// The smaller levels come first.
    junctions: Vec<Junction>,
    pub findings: FxHashMap<Link, Finding>,
    daring: f64,
}

impl Finding {
    fn is_hopeless(&self) -> bool {
        self.moves.is_none()
            && (self.missed > HOPELESS_BITS[self.rounds - 1]
                || self.rounds > 1 && self.missed < HARMLESS_BITS)
    }
}

impl Atlas {
    /// `cube_cost` is the length of a 3x3x3's solutions.
    pub(super) fn new(setting: &Setting, levels: &FxHashMap<StepSet, Census>, cube_cost: f64) -> Self {
        let images =
            |(&level, &census): (&StepSet, &Census)| setting.images(level).map(move |image| (image, census));
        let placed: FxHashMap<StepSet, Census> = levels.iter().flat_map(images).collect();
        let whole = setting.board.all_steps();
        let is_anchor = |level: &StepSet| {
            let symmetries = setting.images(*level).filter(|image| image == level).count();
            // A renaming that parted twins would make another position of the one that is to be solved.
            let keeps_twins = |step: usize| setting.board.keeps_twins(&setting.board.steps[step].places);
            2 * symmetries >= setting.symmetries.len()
                && ![whole, StepSet::NONE].contains(level)
                && level.members().all(keeps_twins)
        };
        let anchors: Vec<StepSet> = placed.keys().copied().filter(is_anchor).collect();
        let station = |level: StepSet, anchor: StepSet| -> Station {
            let Link { from, anchor: least, .. } =
                setting.least_image(Link { from: level, to: level, anchor });
            (from, (anchor != level).then_some(least))
        };
        let links_from = |(from, aim): Station| {
            let mut links: FxHashMap<Link, (Candidate, Station)> = FxHashMap::default();
            let mut add = |to: StepSet, anchor: StepSet| {
                let link = Link { from, to, anchor };
                let left =
                    |level: StepSet| Some(placed.get(&level)?.bits - placed.get(&(level & anchor))?.bits);
                let bits = left(from)? - left(to)?;
                let learnt = bits + if link.ends_aside() { RENAMING_BITS } else { 0.0 };
                (bits > 1.0 && learnt <= MOST_BITS).then_some(())?;
                let (link, bound) = (setting.least_image(link), bits / placed[&from].bits_per_move);
                let reach = (learnt / placed[&from].bits_per_move * (1.25 + learnt / 400.0)) as usize + 3;
                links.insert(link, (Candidate { link, bits: learnt, bound, reach }, station(to, anchor)))
            };
            aim.and_then(|anchor| add(anchor, anchor));
            for &to in placed.keys().filter(|&&to| from.includes(to) && to != from) {
                if aim.is_none() {
                    add(to, to);
                }
                // A side level is for a step that would be too large without it, and keeps most of the anchor's moves.
                for &anchor in
                    anchors.iter().filter(|&&anchor| aim.map_or(from.includes(anchor), |aim| aim == anchor))
                {
                    if !to.includes(anchor)
                        && !anchor.includes(to)
                        && 2 * (to & anchor).size() >= anchor.size()
                    {
                        add(to, anchor);
                    }
                }
            }
            let mut links: Vec<_> = links.into_values().collect();
            links.sort_by_key(|(candidate, _)| candidate.link);
            links
        };
        let (first, mut junctions) = ((whole, None), Vec::new());
        let (mut pending, mut seen) = (vec![first], rustc_hash::FxHashSet::default());
        while let Some(here @ (level, aim)) = pending.pop() {
            let Some(census) = placed.get(&level).filter(|_| seen.insert(here)) else { continue };
            let ending = match (level, aim) {
                (StepSet::NONE, _) => Some(0.0),
                (_, None) if census.is_cube && level != whole => Some(cube_cost),
                _ => None,
            };
            let links = if ending.is_some() { Vec::new() } else { links_from(here) };
            pending.extend(links.iter().map(|&(_, next)| next));
            junctions.push(Junction { station: here, ending, links });
        }
        // A side level comes after its anchor, and any level after those within it.
        junctions.sort_by_key(|&Junction { station: (level, aim), .. }| {
            aim.map_or((level.size(), 0), |anchor| (anchor.size(), level.size()))
        });
        Self { first, junctions, findings: FxHashMap::default(), daring: FIRST_DARING }
    }

    /// The most bits that are still worth a trial.
    fn limit(&self) -> f64 {
        let (learnt, failed): (Vec<&Finding>, Vec<&Finding>) =
            self.findings.values().partition(|finding| finding.moves.is_some());
        let largest = learnt.iter().map(|finding| finding.candidate.bits).fold(USUAL_BITS, f64::max);
        let too_large =
            failed.iter().filter(|finding| finding.is_hopeless() && finding.candidate.bits > largest);
        too_large.fold(MOST_BITS, |limit, finding| limit.min(self.daring * finding.candidate.bits))
    }

    /// Lets larger links be tried, since size says only roughly what can be learnt. False if all were let already.
    pub(super) fn dare_more(&mut self) -> bool {
        let limit = self.limit();
        self.daring *= MORE_DARING;
        limit < MOST_BITS
    }

    pub(super) fn rounds(&self, link: Link) -> usize {
        self.findings.get(&link).map_or(0, |finding| finding.rounds)
    }

    /// Up to `count` chains with their costs, the cheapest first. Unless it `is_hopeful`, all their links have worked.
    pub(super) fn cheapest(&self, count: usize, is_hopeful: bool) -> Vec<(f64, Vec<Candidate>)> {
        let limit = self.limit();
        let cost = |&Candidate { link, bits, bound, .. }: &Candidate| {
            let (least, rounds) = (bound + OVERHEAD, self.rounds(link));
            let share = if is_hopeful { HOPED_SHARE } else { USUAL_SHARE }.powi((ROUNDS - rounds) as i32);
            let measured = self.findings.get(&link).and_then(|finding| finding.moves);
            let measured = measured.map(|moves| moves.min(least + USUAL_SHARE * share * (moves - least)));
            // Phases often fail at first, so for a while that counts for little.
            let missed =
                self.findings.get(&link).map_or(0.0, |finding| (finding.missed - HARMLESS_BITS).max(0.0));
            let guess = least
                + 0.15 * bound * (bits / limit).powi(2)
                + 0.05 * missed * rounds as f64
                + 0.3 * rounds as f64;
            let is_closed = self.findings.get(&link).is_some_and(Finding::is_hopeless);
            let is_open = is_hopeful && rounds < ROUNDS && bits <= limit && !is_closed;
            measured.into_iter().chain(is_open.then_some(guess)).reduce(f64::min)
        };
        let mut best: FxHashMap<Station, Vec<(f64, Vec<Candidate>)>> = FxHashMap::default();
        for Junction { station, ending, links } in &self.junctions {
            let mut ways: Vec<(f64, &Candidate, &[Candidate])> = Vec::new();
            for (candidate, next) in links {
                if let Some((cost, rests)) = cost(candidate).zip(best.get(next)) {
                    ways.extend(rests.iter().map(|(rest, chain)| (cost + rest, candidate, &chain[..])));
                }
            }
            ways.sort_by(|one, other| one.0.total_cmp(&other.0));
            let chains =
                ways.into_iter().take(count).map(|(cost, first, rest)| (cost, [&[*first], rest].concat()));
            let chains = chains.chain(ending.map(|cost| (cost, Vec::new()))).collect();
            best.insert(*station, chains);
        }
        best.remove(&self.first).unwrap_or_default()
    }
}
