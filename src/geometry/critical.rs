//! The depths at which one cut gives a different puzzle from those just above and below.

use nalgebra::Vector2;

use super::lines::{Line, Meeting, crossings, on_face, pencils};
use super::solid::Solid;
use super::{Cut, CutKind, Shape};

/// The critical depths of one cut, ascending: those at which three lines on a face meet, or two coincide.
///
/// The surface itself is not among them. Where `x` and `-x` are the same planes, they start at 0.
pub(crate) fn critical_depths(shape: Shape, kind: CutKind) -> Vec<f64> {
    let solid = Solid::of(shape);
    // At depth 0, a meeting's root is the depth itself.
    let pencils = pencils(solid, &[Cut::new(kind, 0.0)], f64::INFINITY);
    let root = |lines: &[(f64, &Line)]| {
        let meeting = Meeting::of(lines);
        meeting.slopes.first().map(|(_, slope)| -meeting.miss / slope)
    };
    let is_on_face = on_face(solid, 1e-9);
    let (low, high) = solid.reach(kind);
    let mut depths = Vec::from_iter(solid.has_like_ends(kind).then_some(0.0));
    let low = if depths.is_empty() { low } else { 0.0 };
    for ([first, second], later, crossing) in crossings(&pencils) {
        for (one, other) in
            first.lines.iter().flat_map(|one| second.lines.iter().map(move |other| (one, other)))
        {
            // Two lines of one pencil that coincide on the face also cross an edge together.
            let twins = [(first, one), (second, other)].into_iter();
            let coinciding = twins.flat_map(|(pencil, line)| {
                pencil.lines.iter().map(move |twin| root(&[(1.0, line), (-1.0, twin)]))
            });
            let meeting = later.iter().flat_map(|third| {
                let weights = crossing.tr_mul(&third.normal);
                third
                    .lines
                    .iter()
                    .map(move |line| root(&[(weights.x, one), (weights.y, other), (-1.0, line)]))
            });
            depths.extend(coinciding.chain(meeting).flatten().filter(|depth| {
                let offsets =
                    Vector2::new(one.offset + one.slope * depth, other.offset + other.slope * depth);
                (low + 1e-9..high - 1e-9).contains(depth) && is_on_face((crossing * offsets).into())
            }));
        }
    }
    depths.sort_by(f64::total_cmp);
    depths.dedup_by(|next, kept| *next - *kept < 1e-9);
    // Rounding errors are near 1e-15; without them a third prints as a third.
    depths.into_iter().map(|depth| (depth * 1e13).round() / 1e13 + 0.0).collect()
}
