//! Cutting one face into stickers. Sticker `s` of face `f` has the number `f * per_face + s`.

use std::f64::consts::TAU;

use nalgebra::{Point2, Rotation2, Vector2};
use rustc_hash::FxHashMap;

use super::grips::Grips;
use super::lines::{Pencil, TOLERANCE, pencils};
use super::solid::{Motion, Solid};
use super::{Cut, DescriptionError, MAX_STICKERS};

pub(crate) type Polygon = Vec<Point2<f64>>;

#[derive(Clone, Debug)]
pub(crate) struct Dissection {
    /// The stickers of any one face, clockwise, row by row.
    pub polygons: Vec<Polygon>,
    /// A point well inside each of them.
    pub middles: Vec<Point2<f64>>,
    /// For each sticker of the puzzle, its slice on each axis that has cuts.
    slices: Vec<u16>,
    axes: usize,
    /// Where each sticker of a face goes when the face turns by 0, 1, ... steps.
    spins: Vec<Vec<u32>>,
    /// Where each goes when the face is flipped about the line to edge 0.
    flip: Vec<u32>,
}

/// Orders points row by row. The odd offset keeps round numbers away from the rounding boundaries.
pub(crate) fn reading_order(point: &Point2<f64>) -> (i64, i64) {
    ((-point.y * 1e9 + 0.377).floor() as i64, (point.x * 1e9 + 0.377).floor() as i64)
}

impl Dissection {
    pub(crate) fn new(solid: &Solid, cuts: &[Cut], grips: &Grips) -> Result<Self, DescriptionError> {
        let mut polygons = vec![solid.outline.clone()];
        for pencil in pencils(solid, cuts, 0.0) {
            for index in 0..polygons.len() {
                cut_along(&pencil, index, &mut polygons);
                if polygons.len() * solid.faces.len() > MAX_STICKERS {
                    return Err(DescriptionError::TooManyStickers);
                }
            }
        }
        let middle = |polygon: &Polygon| {
            Point2::from(
                polygon.iter().map(|corner| corner.coords).sum::<Vector2<f64>>() / polygon.len() as f64,
            )
        };
        polygons.sort_by_cached_key(|polygon| reading_order(&middle(polygon)));
        let middles: Vec<Point2<f64>> = polygons.iter().map(middle).collect();

        let axes = grips.cut_axes().count();
        let mut slices = Vec::with_capacity(solid.faces.len() * middles.len() * axes);
        for face in &solid.faces {
            middles.iter().for_each(|middle| slices.extend(grips.slices_at(face.place(middle))));
        }
        // Stickers are matched by the slices that they lie in, so no distance is compared.
        let by_slices: FxHashMap<&[u16], u32> = slices.chunks(axes).take(middles.len()).zip(0..).collect();
        let images = |image: &dyn Fn(&Point2<f64>) -> Point2<f64>| {
            let mut found = Vec::new();
            let sticker_at = |middle: &Point2<f64>| {
                found.clear();
                found.extend(grips.slices_at(solid.faces[0].place(&image(middle))));
                by_slices.get(&found[..]).copied()
            };
            middles.iter().map(sticker_at).collect::<Option<Vec<u32>>>().ok_or(DescriptionError::TooThin)
        };
        if by_slices.len() < middles.len() {
            return Err(DescriptionError::TooThin);
        }
        let turn = Rotation2::new(-TAU / solid.sides as f64);
        let (spin, flip) =
            (images(&|middle| turn * middle)?, images(&|middle| Point2::new(-middle.x, middle.y))?);
        let still: Vec<u32> = (0..middles.len() as u32).collect();
        let next = |spun: &Vec<u32>| Some(spun.iter().map(|&sticker| spin[sticker as usize]).collect());
        let spins = std::iter::successors(Some(still), next).take(solid.sides).collect();
        Ok(Self { polygons, middles, slices, axes, spins, flip })
    }

    pub(crate) fn per_face(&self) -> usize {
        self.polygons.len()
    }

    /// The slices in which each sticker lies.
    pub(crate) fn slices(&self) -> std::slice::Chunks<'_, u16> {
        self.slices.chunks(self.axes)
    }

    /// The least of the stickers to which turning a face takes this one of its stickers.
    pub(crate) fn least_spun(&self, sticker: usize) -> u32 {
        self.spins.iter().map(|spun| spun[sticker]).min().unwrap_or(0)
    }

    pub(crate) fn is_in_middle(&self, sticker: usize) -> bool {
        self.spins[1][sticker] as usize == sticker
    }

    /// Where a symmetry takes each sticker of the puzzle.
    pub(crate) fn images(&self, motion: &Motion) -> Vec<u32> {
        let mut images = Vec::with_capacity(motion.faces.len() * self.per_face());
        for (&face, &shift) in motion.faces.iter().zip(&motion.shifts) {
            let first = u32::from(face) * self.per_face() as u32;
            let before = if motion.is_mirrored { &self.flip } else { &self.spins[0] };
            images.extend(before.iter().map(|&sticker| first + self.spins[shift][sticker as usize]));
        }
        images
    }

    /// Roughly the width of each sticker of a face: four times its area over its perimeter.
    pub(crate) fn widths(&self) -> Vec<f64> {
        let width = |(polygon, middle): (&Polygon, &Point2<f64>)| {
            let edges = || polygon.iter().zip(polygon.iter().cycle().skip(1));
            let twice_area: f64 = edges().map(|(from, to)| (to - middle).perp(&(from - middle))).sum();
            2.0 * twice_area / edges().map(|(from, to)| (to - from).norm()).sum::<f64>()
        };
        self.polygons.iter().zip(&self.middles).map(width).collect()
    }
}

/// Cuts one polygon by the lines that cross it, and adds the parts that fall off.
fn cut_along(pencil: &Pencil, index: usize, polygons: &mut Vec<Polygon>) {
    let height = |corner: &Point2<f64>| pencil.normal.dot(&corner.coords);
    let (mut low, high) = polygons[index]
        .iter()
        .map(height)
        .fold((f64::MAX, f64::MIN), |(low, high), at| (at.min(low), at.max(high)));
    let first = pencil.lines.partition_point(|line| line.offset <= low);
    for line in pencil.lines[first..].iter().take_while(|line| line.offset < high - TOLERANCE) {
        if line.offset <= low + TOLERANCE {
            continue;
        }
        let polygon = &polygons[index];
        let (mut below, mut above) =
            (Vec::with_capacity(polygon.len() + 1), Vec::with_capacity(polygon.len() + 1));
        for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (here, there) = (height(from) - line.offset, height(to) - line.offset);
            below.extend((here <= TOLERANCE).then_some(from));
            above.extend((here >= -TOLERANCE).then_some(from));
            if here * there < 0.0 && here.abs().min(there.abs()) > TOLERANCE {
                let crossing = from + (to - from) * (here / (here - there));
                below.push(crossing);
                above.push(crossing);
            }
        }
        polygons[index] = above;
        polygons.push(below);
        low = line.offset;
    }
}
