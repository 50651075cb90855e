//! Taking rounded depths for what they mean.
//!
//! That three lines meet on a face is a linear equation in the depths. The equations that the typed
//! depths nearly satisfy are solved together, so long as each depth still rounds to what was typed.

use std::fmt;

use nalgebra::{DVector, Matrix2, Vector2};

use super::lines::{Line, Meeting, Pencil, crossings, on_face, pencils};
use super::solid::Solid;
use super::{Cut, CutKind, Description, DescriptionError, MAX_STICKERS, Model};
use crate::model::Definition;
use crate::text::{At, Located, sentence_list};

/// A depth this near to a critical one is that depth, always.
const NEGLIGIBLE: f64 = 1e-8;

/// Something that the user should know about a depth.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub(crate) enum DepthNote {
    /// A rounded depth was taken as the critical depth.
    Snapped { kind: CutKind, typed: f64, taken: f64 },
    /// A depth was taken as typed, and makes pieces that are probably not wanted.
    Thin { orbits: Vec<String>, kind: CutKind, typed: f64, meant: f64 },
}

impl fmt::Display for DepthNote {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |depth: &f64| (depth * 1e12).round() / 1e12;
        match self {
            Self::Snapped { kind, typed, taken } => {
                write!(
                    formatter,
                    "`{} {typed}` is taken as the critical depth {} (--exact-depths takes it as typed)",
                    kind.letter(),
                    short(taken)
                )
            }
            Self::Thin { orbits, kind, typed, meant } => {
                let (cut, orbits) = (kind.letter(), sentence_list(orbits));
                write!(
                    formatter,
                    "`{cut} {typed}` makes very thin pieces ({orbits}); `{cut} {}` was probably meant",
                    short(meant)
                )
            }
        }
    }
}

/// How far a depth may move towards zero, and away from it.
#[derive(Clone, Copy)]
struct Leeway {
    inward: f64,
    outward: f64,
}

impl Leeway {
    fn even(size: f64) -> Self {
        Self { inward: size, outward: size }
    }

    /// The depths that give the typed one when rounded or cut short.
    fn of_rounding(cut: &Cut) -> Self {
        match cut.decimals {
            Some(decimals @ 3..8) => {
                Self { inward: 0.5 * 0.1f64.powi(decimals), outward: 0.999 * 0.1f64.powi(decimals) }
            }
            _ => Self::even(NEGLIGIBLE),
        }
    }

    fn allows(self, depth: f64, change: f64) -> bool {
        (-self.inward..=self.outward).contains(&(change * depth.signum()))
    }
}

/// Checks the cuts and returns the depths that they mean.
pub(crate) fn settle(
    solid: &Solid,
    typed: &Description,
    exact: bool,
) -> Result<(Vec<Cut>, Vec<DepthNote>), Located<DescriptionError>> {
    let mut cuts: Vec<Cut> = Vec::new();
    let reaches =
        CutKind::ALL.map(|kind| typed.cuts.iter().any(|cut| cut.kind == kind).then(|| solid.reach(kind)));
    for cut in &typed.cuts {
        let (low, high) = reaches[cut.kind as usize].unwrap_or_default();
        if !(low + NEGLIGIBLE..high - NEGLIGIBLE).contains(&cut.depth) {
            let name = format!("{} {}", solid.shape.letter(), cut.kind.letter());
            return Err(
                DescriptionError::Misses { cut: name, depth: cut.depth, low, high }.at(cut.span.clone())
            );
        }
        if !cuts.iter().any(|known| gap(solid, known, cut) <= NEGLIGIBLE) {
            cuts.push(Cut {
                depth: if cut.depth.abs() <= NEGLIGIBLE { 0.0 } else { cut.depth },
                ..cut.clone()
            });
        }
    }
    let leeways: Vec<Leeway> = cuts
        .iter()
        .map(|cut| if exact { Leeway::even(NEGLIGIBLE) } else { Leeway::of_rounding(cut) })
        .collect();
    let changes = solve(solid, &cuts, &leeways).map_err(|error| error.at(typed.span()))?;
    let mut notes = Vec::new();
    for (cut, change) in cuts.iter_mut().zip(&changes) {
        if change.abs() > NEGLIGIBLE {
            notes.push(DepthNote::Snapped { kind: cut.kind, typed: cut.depth, taken: cut.depth + change });
        }
        cut.depth += change;
    }
    Ok((cuts, notes))
}

/// The distance between the nearest parallel planes of two cuts.
fn gap(solid: &Solid, one: &Cut, other: &Cut) -> f64 {
    match [one, other].map(|cut| solid.has_like_ends(cut.kind)) {
        [true, _] if one.kind == other.kind => (one.depth.abs() - other.depth.abs()).abs(),
        [false, false] if one.kind == other.kind => (one.depth - other.depth).abs(),
        [false, false] => (one.depth + other.depth).abs(),
        _ => f64::INFINITY,
    }
}

/// The least changes of depth that close the near meetings, the nearest first.
fn solve(solid: &Solid, cuts: &[Cut], leeways: &[Leeway]) -> Result<DVector<f64>, DescriptionError> {
    let scale = DVector::from_iterator(cuts.len(), leeways.iter().map(|leeway| leeway.outward));
    let mut changes = DVector::zeros(cuts.len());
    let meetings = near_meetings(solid, cuts, scale.as_slice())?;
    if meetings.iter().all(|meeting| meeting.miss.abs() < 1e-13) {
        return Ok(changes);
    }
    // Orthonormal rows of the equations taken so far, in units of each depth's leeway.
    let mut taken: Vec<DVector<f64>> = Vec::new();
    for meeting in meetings.iter().take(20_000) {
        let mut row = DVector::zeros(cuts.len());
        meeting.slopes.iter().for_each(|&(cut, slope)| row[cut] = slope * scale[cut]);
        let mut free = row.clone();
        // Twice, because the leeways may differ by five orders of magnitude.
        taken.iter().chain(&taken).for_each(|earlier| free.axpy(-free.dot(earlier), earlier, 1.0));
        let Some(free) = free.try_normalize(1e-9 * row.norm()) else { continue };
        let miss =
            meeting.miss + meeting.slopes.iter().map(|&(cut, slope)| slope * changes[cut]).sum::<f64>();
        let tried = &changes - free.component_mul(&scale) * (miss / row.dot(&free));
        if (0..cuts.len()).all(|cut| leeways[cut].allows(cuts[cut].depth, tried[cut])) {
            let moved: Vec<Cut> =
                cuts.iter().zip(&tried).map(|(cut, change)| Cut::new(cut.kind, cut.depth + change)).collect();
            if moved
                .iter()
                .enumerate()
                .all(|(index, cut)| moved[..index].iter().all(|other| gap(solid, cut, other) > 1e-10))
            {
                changes = tried;
                taken.push(free);
            }
        }
    }
    Ok(changes)
}

/// Each line of one pencil with each of another, and where they cross.
fn crossing_points<'a>(
    first: &'a Pencil,
    second: &'a Pencil,
    crossing: Matrix2<f64>,
) -> impl Iterator<Item = (&'a Line, &'a Line, Vector2<f64>)> {
    first.lines.iter().flat_map(move |one| {
        second.lines.iter().map(move |other| (one, other, crossing * Vector2::new(one.offset, other.offset)))
    })
}

/// The meetings that changes within `reach` could close, the nearest first.
fn near_meetings(solid: &Solid, cuts: &[Cut], reach: &[f64]) -> Result<Vec<Meeting>, DescriptionError> {
    // No line is so flat, nor any crossing so sharp, that it moves faster than this.
    let margin = 60.0 * reach.iter().copied().fold(0.0, f64::max);
    let pencils = pencils(solid, cuts, margin);
    let (is_near_face, is_inside) = (on_face(solid, margin / 10.0), on_face(solid, 0.0));
    // Up to three pairs of lines cross at a typical corner of a sticker. Counting them is far cheaper than the rest.
    let mut inside = crossings(&pencils)
        .flat_map(|([first, second], _, crossing)| crossing_points(first, second, crossing))
        .filter(|(.., point)| is_inside((*point).into()));
    if inside.nth(3 * MAX_STICKERS / solid.faces.len()).is_some() {
        return Err(DescriptionError::TooManyStickers);
    }
    let mut found = rustc_hash::FxHashMap::default();
    let mut consider = |lines: &[(f64, &Line)]| {
        let meeting = Meeting::of(lines);
        let most: f64 = meeting.slopes.iter().map(|&(cut, slope)| slope.abs() * reach[cut]).sum();
        if meeting.miss.abs() <= most && most > 0.0 {
            let mut key: Vec<_> = meeting
                .slopes
                .iter()
                .map(|&(cut, slope)| (cut, (slope / meeting.slopes[0].1 * 1e6).round() as i64))
                .collect();
            key.sort_unstable();
            found.entry((key, (meeting.miss.abs() / most * 1e6).round() as u32)).or_insert(meeting);
        }
    };
    for ([first, second], later, crossing) in crossings(&pencils) {
        for (one, other, point) in crossing_points(first, second, crossing) {
            if !is_near_face(point.into()) {
                continue;
            }
            for third in later {
                let (weights, height) = (crossing.tr_mul(&third.normal), third.normal.dot(&point));
                let next = third.lines.partition_point(|line| line.offset < height);
                let around = &third.lines[next.saturating_sub(2)..third.lines.len().min(next + 2)];
                for line in around.iter().filter(|line| (line.offset - height).abs() < margin) {
                    consider(&[(weights.x, one), (weights.y, other), (-1.0, line)]);
                }
            }
        }
    }
    for pair in pencils
        .iter()
        .flat_map(|pencil| pencil.lines.windows(2))
        .filter(|pair| pair[1].offset - pair[0].offset < margin)
    {
        consider(&[(1.0, &pair[0]), (-1.0, &pair[1])]);
    }
    let mut found: Vec<_> = found.into_iter().collect();
    found.sort_by(|((one, near), _), ((other, far), _)| {
        (near, one.len(), one).cmp(&(far, other.len(), other))
    });
    Ok(found.into_iter().map(|(_, meeting)| meeting).collect())
}

/// Names the pieces that are far thinner than the rest, if a small change of a depth would remove them.
pub(crate) fn warn_of_slivers(cuts: &[Cut], definition: &Definition, model: &Model) -> Option<DepthNote> {
    let (solid, widths) = (model.solid, model.dissection.widths());
    let limit = (widths.iter().copied().fold(0.0, f64::max) / 12.0).min(solid.apothem / 40.0);
    let thin = widths.iter().cycle().zip(&model.point_of).filter(|(width, _)| **width < limit);
    let mut orbits: Vec<usize> = thin.map(|(_, &point)| definition.orbit_index(point)).collect();
    orbits.sort_unstable();
    orbits.dedup();
    let typed_by_hand = |cut: &Cut| cut.decimals.is_some_and(|decimals| decimals < 8);
    if orbits.is_empty() || !cuts.iter().any(typed_by_hand) {
        return None;
    }
    let twin = |cut: &Cut| {
        cuts.iter().find(|other| *other != cut && gap(solid, cut, other) < 0.005).map(|other| other.depth)
    };
    let (cut, meant) = cuts.iter().find_map(|cut| Some((cut, twin(cut)?))).or_else(|| {
        let leeway = |cut: &Cut| Leeway::even(if typed_by_hand(cut) { 0.01 } else { NEGLIGIBLE });
        let changes = solve(solid, cuts, &cuts.iter().map(leeway).collect::<Vec<_>>()).ok()?;
        cuts.iter()
            .zip(&changes)
            .find(|(_, change)| change.abs() > NEGLIGIBLE)
            .map(|(cut, change)| (cut, cut.depth + change))
    })?;
    let orbits = orbits.into_iter().map(|orbit| definition.orbits[orbit].name.clone()).collect();
    Some(DepthNote::Thin { orbits, kind: cut.kind, typed: cut.depth, meant })
}
