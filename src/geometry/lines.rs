//! The lines in which the cuts meet one face, and the equations that make three of them meet.

use nalgebra::{Matrix2, Point2, Vector2};

use super::Cut;
use super::solid::{Solid, edge_direction};

/// Below this, two lengths are taken as equal. Depths are settled far more closely.
pub(crate) const TOLERANCE: f64 = 2e-11;

/// Parallel lines, each the points `p` with `normal · p` equal to its offset.
#[derive(Debug)]
pub(crate) struct Pencil {
    pub normal: Vector2<f64>,
    /// In order of offset.
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    pub offset: f64,
    /// The cut that makes it, or `None` for an edge of the face.
    pub cut: Option<usize>,
    /// How fast the offset grows with that cut's depth.
    pub slope: f64,
}

/// Lines meet when each depth changes by `d` and `miss + Σ slope · d` is zero.
#[derive(Clone, Debug)]
pub(crate) struct Meeting {
    pub slopes: Vec<(usize, f64)>,
    pub miss: f64,
}

impl Meeting {
    /// The meeting at which the weighted offsets of some lines sum to zero.
    pub(crate) fn of(lines: &[(f64, &Line)]) -> Self {
        let mut slopes: Vec<(usize, f64)> = Vec::new();
        for (weight, cut, slope) in
            lines.iter().filter_map(|(weight, line)| Some((weight, line.cut?, line.slope)))
        {
            match slopes.iter_mut().find(|(known, _)| *known == cut) {
                Some((_, sum)) => *sum += weight * slope,
                None => slopes.push((cut, weight * slope)),
            }
        }
        slopes.retain(|(_, slope)| slope.abs() > 1e-9);
        Self { slopes, miss: lines.iter().map(|(weight, line)| weight * line.offset).sum() }
    }
}

/// The edges of face 0 and the lines of every cut on it, those that miss it by less than `margin` too.
pub(crate) fn pencils(solid: &Solid, cuts: &[Cut], margin: f64) -> Vec<Pencil> {
    let mut pencils: Vec<Pencil> = Vec::new();
    let outline = &solid.outline;
    let mut add = |normal: Vector2<f64>, line: Line| {
        let reach =
            |sign: f64| outline.iter().map(|corner| sign * normal.dot(&corner.coords)).fold(0.0, f64::max);
        if line.offset > reach(1.0) + margin || -line.offset > reach(-1.0) + margin {
            return;
        }
        match pencils.iter_mut().find(|pencil| pencil.normal.perp(&normal).abs() < 1e-6) {
            Some(pencil) => {
                let sign = pencil.normal.dot(&normal).signum();
                pencil.lines.push(Line { offset: sign * line.offset, slope: sign * line.slope, ..line });
            }
            None => pencils.push(Pencil { normal, lines: vec![line] }),
        }
    };
    for edge in 0..solid.sides {
        add(edge_direction(edge as f64, solid.sides), Line { offset: solid.apothem, cut: None, slope: 0.0 });
    }
    for (index, cut) in cuts.iter().enumerate() {
        let ends: &[f64] = if solid.has_like_ends(cut.kind) { &[1.0, -1.0] } else { &[1.0] };
        for (axis, end) in
            solid.axes[cut.kind as usize].iter().flat_map(|axis| ends.iter().map(move |end| (axis, end)))
        {
            let normal = solid.faces[0].frame.tr_mul(&axis.direction) * *end;
            let tilt = normal.xy().norm();
            if tilt > 1e-6 {
                add(
                    normal.xy() / tilt,
                    Line { offset: (cut.depth - normal.z) / tilt, cut: Some(index), slope: 1.0 / tilt },
                );
            }
        }
    }
    pencils
        .iter_mut()
        .for_each(|pencil| pencil.lines.sort_by(|one, other| one.offset.total_cmp(&other.offset)));
    pencils
}

/// Each pair of pencils with the later ones, and the matrix that takes the pair's offsets to their crossing.
pub(crate) fn crossings(pencils: &[Pencil]) -> impl Iterator<Item = ([&Pencil; 2], &[Pencil], Matrix2<f64>)> {
    let pairs = (0..pencils.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
    pairs.filter_map(|(first, second)| {
        let pair = [&pencils[first], &pencils[second]];
        let crossing = Matrix2::from_rows(&pair.map(|pencil| pencil.normal.transpose())).try_inverse()?;
        Some((pair, &pencils[second + 1..], crossing))
    })
}

/// Says whether points lie on a face, or miss it by less than `margin`.
pub(crate) fn on_face(solid: &Solid, margin: f64) -> impl Fn(Point2<f64>) -> bool {
    let edges: Vec<Vector2<f64>> =
        (0..solid.sides).map(|edge| edge_direction(edge as f64, solid.sides)).collect();
    move |point| edges.iter().all(|edge| edge.dot(&point.coords) <= solid.apothem + margin)
}
