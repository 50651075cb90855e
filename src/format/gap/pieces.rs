//! From GAP's bare points to pieces.

use std::collections::BTreeMap;
use std::ops::Range;

use super::script::Generator;
use crate::format::import::{self, Checked, Orbits};
use crate::model::Piece;
use crate::perm::Point;

pub(crate) struct InferredPieces {
    pub orbits: Orbits,
    /// The puzzle's point for each of GAP's.
    pub points: Vec<Point>,
}

impl InferredPieces {
    /// Each point that `classes` lists starts a piece, if the generators keep such runs of points together.
    /// Otherwise every point is a piece, and those that no class lists are alike.
    pub(crate) fn new(generators: &[Generator], classes: &[Vec<Point>]) -> Checked<Self> {
        let moved = generators.iter().flat_map(|generator| generator.cycles.support());
        let count = moved.chain(classes.iter().flatten()).max().map_or(1, |&last| last as usize + 1);
        let mut class_of = vec![None; count];
        for (class, index) in classes.iter().zip(0..) {
            for &point in class {
                class_of[point as usize] = Some(index);
            }
        }
        let starts: Vec<usize> =
            (0..count).filter(|&point| class_of[point].is_some()).chain([count]).collect();
        let mut runs: Vec<Range<usize>> = starts.windows(2).map(|pair| pair[0]..pair[1]).collect();
        if starts[0] > 0 || !are_pieces(&runs, generators) {
            runs = (0..count).map(|point| point..point + 1).collect();
        }
        let mut by_size: BTreeMap<usize, Vec<Range<usize>>> = BTreeMap::new();
        for run in runs {
            by_size.entry(run.len()).or_default().push(run);
        }
        let (mut orbits, mut points) = (Orbits::default(), vec![0; count]);
        for (&twists, runs) in by_size.iter().rev() {
            let name = if twists == 1 { "POINTS".into() } else { format!("PIECES{twists}") };
            import::add_orbit(&mut orbits, (&name, 0..0), runs.len(), twists)?;
            let orbit = orbits.list.last_mut().expect("one was just added");
            let mut labels = BTreeMap::new();
            for (slot, run) in runs.iter().enumerate() {
                // GAP's points go counter-clockwise within a slot.
                for (step, point) in run.clone().enumerate() {
                    points[point] = orbit.point(slot, (twists - step) % twists);
                }
                if !classes.is_empty() {
                    let next = labels.len() as u32;
                    let label = *labels.entry(class_of[run.start]).or_insert(next);
                    orbit.home.push(Piece { label, twist: 0, modulus: twists as u32 });
                }
            }
        }
        Ok(Self { orbits, points })
    }
}

/// Says whether every generator takes each run, which together cover the points, to a run in the same cyclic order.
fn are_pieces(runs: &[Range<usize>], generators: &[Generator]) -> bool {
    let mut next: Vec<Point> = Vec::new();
    for run in runs {
        next.extend((run.start + 1..run.end).chain([run.start]).map(|point| point as Point));
    }
    generators.iter().all(|generator| {
        let images: rustc_hash::FxHashMap<Point, Point> = generator.cycles.arrows().collect();
        images.iter().all(|(&from, &to)| images.get(&next[from as usize]) == Some(&next[to as usize]))
    })
}
