//! Figures for puzzles that have no shape: a grid for each orbit, or a ring of named slots.

use std::f64::consts::TAU;

use nalgebra::{Point2, Vector2};

use super::Colour;
use super::figure::{Caption, Figure, Fill, Outline, Patch};
use crate::model::{Definition, MoveSet, Orbit};

const MUTED: Colour = Colour::hex(0x7b8494);
/// The places on a clock that a slot's name may ask for.
const HOURS: [(&str, f64); 4] = [("top", 0.0), ("right", 4.0), ("bottom", 6.0), ("left", 8.0)];

pub(crate) fn figure(definition: &Definition, moves: &MoveSet) -> Figure {
    match ring_slots(definition) {
        Some(slots) => ring(definition, moves, slots),
        None => grids(definition),
    }
}

/// The names of the slots, if every orbit has signs and the same few slots.
pub(crate) fn ring_slots(definition: &Definition) -> Option<&[String]> {
    let names = &definition.orbits.first()?.slot_names;
    let fits = |orbit: &Orbit| !orbit.symbols.is_empty() && orbit.slot_names == *names;
    ((2..=8).contains(&names.len()) && definition.orbits.len() <= 3 && definition.orbits.iter().all(fits))
        .then_some(names)
}

/// The place at some `part` of a full turn, clockwise from straight up.
fn around(middle: Point2<f64>, radius: f64, part: f64) -> Point2<f64> {
    let (sine, cosine) = (TAU * part).sin_cos();
    middle + Vector2::new(sine, -cosine) * radius
}

/// One of the `count` sectors of a disc, of which the first is at the top.
fn sector(middle: Point2<f64>, radius: f64, index: usize, count: usize) -> Outline {
    let steps = 36usize.div_ceil(count);
    let part = |step: usize| (index as f64 - 0.5 + step as f64 / steps as f64) / count as f64;
    let arc = (0..steps + usize::from(count > 1)).map(|step| around(middle, radius, part(step)));
    arc.chain((count > 2).then_some(middle)).collect()
}

/// Each slot is a disc with a sector for each of its points.
fn grids(definition: &Definition) -> Figure {
    const CELL: f64 = 64.0;
    const MARGIN: f64 = 16.0;
    let slots = || definition.orbits.iter().map(|orbit| orbit.slots);
    let columns = slots().max().unwrap_or(1).min(12.max(slots().sum::<usize>().isqrt())).max(4);
    let mut figure = Figure::default();
    let mut top = MARGIN;
    for orbit in &definition.orbits {
        let (text, at) = (crate::text::excerpt(&orbit.name), Point2::new(MARGIN + 4.0, top + 10.0));
        figure.captions.push(Caption { text, at, is_centred: false, size: 15.0, colour: MUTED });
        for slot in 0..orbit.slots {
            let cell = Vector2::new((slot % columns) as f64, (slot / columns) as f64).add_scalar(0.5);
            let middle = Point2::new(MARGIN, top + 24.0) + cell * CELL;
            figure.shapes.extend((0..orbit.twists).map(|twist| {
                Patch::new(
                    sector(middle, 0.45 * CELL, twist, orbit.twists),
                    Fill::Sticker(orbit.point(slot, twist)),
                )
            }));
        }
        top += 36.0 + orbit.slots.div_ceil(columns) as f64 * CELL;
    }
    figure.size = Vector2::new(2.0 * MARGIN + columns as f64 * CELL, top);
    figure.outlined(Colour::PLASTIC, 0.25, 1.5)
}

/// Each slot shows the signs of its pieces. A move that changes two slots is a line between them.
fn ring(definition: &Definition, moves: &MoveSet, names: &[String]) -> Figure {
    let hour = |name: &String| HOURS.iter().find(|(known, _)| name == known).map(|(_, hour)| hour / 12.0);
    let parts = names.iter().map(hour).collect::<Option<Vec<f64>>>();
    let parts =
        parts.unwrap_or_else(|| (0..names.len()).map(|slot| slot as f64 / names.len() as f64).collect());
    let lowest = parts.iter().map(|part| -(TAU * part).cos()).fold(0.0, f64::max);
    let centre = Point2::new(250.0, 250.0 + 85.0 * (1.0 - lowest));
    let places: Vec<Point2<f64>> = parts.iter().map(|&part| around(centre, 170.0, part)).collect();
    let mut figure = Figure { size: Vector2::repeat(500.0), ..Figure::default() };
    for turn in moves.iter() {
        let slot_of = |&point| definition.orbit_of(point).split(point).0;
        let mut changed: Vec<usize> = turn.cycles().support().iter().map(slot_of).collect();
        changed.sort_unstable();
        changed.dedup();
        let [one, other] = changed[..] else { continue };
        let at = nalgebra::center(&places[one], &places[other]);
        let line = Patch::new(vec![places[one], places[other]], Fill::None);
        let disc = Patch::new(sector(at, 21.0, 0, 1), Fill::Plain(MUTED, 1.0));
        figure.shapes.extend([Patch { stroke: Some((MUTED, 5.0)), ..line }, disc]);
        let text = turn.name().to_owned();
        figure.captions.push(Caption { text, at, is_centred: true, size: 24.0, colour: Colour::WHITE });
    }
    for (index, orbit) in definition.orbits.iter().enumerate() {
        for (slot, &place) in places.iter().enumerate() {
            // The first orbit fills the slot, and the others are badges on its rim.
            let (middle, radius) =
                if index == 0 { (place, 54.0) } else { (around(place, 58.0, index as f64 / 8.0), 27.0) };
            figure.shapes.push(Patch::new(sector(middle, radius, 0, 1), Fill::Sticker(orbit.point(slot, 0))));
        }
    }
    figure.outlined(Colour::PLASTIC, 1.0, 3.0)
}
