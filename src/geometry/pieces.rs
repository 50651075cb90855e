//! Joining stickers into pieces, sorting pieces into orbits, and numbering their points.

use std::cmp::Reverse;
use std::ops::Range;

use nalgebra::Vector3;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::BuildOptions;
use super::dissection::Dissection;
use super::grips::Grips;
use super::solid::{Motion, Solid};
use crate::model::{Orbit, Pattern, Symmetry};
use crate::perm::{Permutation, Point};

pub(crate) struct CutPieces {
    pub orbits: Vec<Orbit>,
    pub solved: Pattern,
    /// The point of each sticker. An oriented centre has further points after it.
    pub point_of: Vec<Point>,
    /// The sticker of a face that is an oriented centre, if there is one.
    oriented: Option<usize>,
}

/// The stickers of one piece, as a range of a shared list, and what orders it among the others.
struct CutPiece {
    stickers: Range<usize>,
    faces: u32,
    rank: usize,
}

impl CutPieces {
    pub(crate) fn new(solid: &Solid, dissection: &Dissection, grips: &Grips, options: BuildOptions) -> Self {
        let per_face = dissection.per_face() as u32;
        let (stickers, pieces) = join(solid, dissection);
        let marked = |piece: &CutPiece| stickers[piece.stickers.start];
        let orbit_of = orbit_labels(solid, dissection, grips, options, (&stickers, &pieces));

        // Corners, edges, centres; then from the edge of a face inwards; then by the solid's own order.
        let mut least = vec![u32::MAX; pieces.len()];
        for (piece, &orbit) in pieces.iter().zip(&orbit_of) {
            least[orbit as usize] = least[orbit as usize].min(marked(piece));
        }
        let mut order: Vec<usize> = (0..pieces.len()).collect();
        order.sort_by_cached_key(|&index| {
            let (piece, least) = (&pieces[index], least[orbit_of[index] as usize]);
            (Reverse(piece.stickers.len() as u8), least % per_face, least, piece.rank as u16, marked(piece))
        });

        let is_alone =
            |sticker: usize| pieces.iter().any(|piece| stickers[piece.stickers.clone()] == [sticker as u32]);
        let oriented = (0..dissection.per_face())
            .find(|&sticker| options.orient_centers && dissection.is_in_middle(sticker) && is_alone(sticker));
        let mut sharing: FxHashMap<u32, (u32, u32)> =
            FxHashMap::with_capacity_and_hasher(solid.slot_ranks.len(), Default::default());
        pieces.iter().for_each(|piece| sharing.entry(piece.faces).or_default().0 += 1);
        let mut orbits: Vec<Orbit> = Vec::new();
        let mut point_of = vec![0; stickers.len()];
        let mut labels: Vec<Point> = Vec::with_capacity(stickers.len());
        let mut twin_label = vec![None; stickers.len()];
        let mut of_kind = 0;
        for members in order.chunk_by(|&one, &other| orbit_of[one] == orbit_of[other]) {
            let count = pieces[members[0]].stickers.len();
            of_kind =
                if orbits.last().is_some_and(|last| last.stickers() == count) { of_kind + 1 } else { 1 };
            let is_oriented = oriented == Some((marked(&pieces[members[0]]) % per_face) as usize);
            let twists = if is_oriented { solid.sides } else { count };
            let (name, first) = (orbit_name(count, of_kind), labels.len() as Point);
            let mut orbit = Orbit { name, slots: members.len(), twists, first, ..Orbit::default() };
            orbit.faces.reserve(members.len() * count);
            orbit.numbers.reserve(members.len());
            for piece in members.iter().map(|&index| &pieces[index]) {
                let first = labels.len() as Point;
                for (&sticker, point) in stickers[piece.stickers.clone()].iter().zip(first..) {
                    point_of[sticker as usize] = point;
                    orbit.faces.push((sticker / per_face) as u8);
                }
                labels.extend(first..first + twists as Point);
                if twists == 1 {
                    // Pieces with one sticker look the same if turning their face swaps them.
                    let (face, sticker) = (marked(piece) / per_face, marked(piece) % per_face);
                    let twins = face * per_face + dissection.least_spun(sticker as usize);
                    labels[first as usize] = *twin_label[twins as usize].get_or_insert(first);
                }
                let (total, so_far) = sharing.entry(piece.faces).or_default();
                *so_far += 1;
                orbit.numbers.push(if *total > 1 { *so_far } else { 0 });
            }
            orbits.push(orbit);
        }
        Self { orbits, solved: Pattern::from_labels(labels), point_of, oriented }
    }

    /// A symmetry of the solid, as a permutation of points.
    pub(crate) fn symmetry(&self, solid: &Solid, dissection: &Dissection, motion: &Motion) -> Symmetry {
        let mut sources = vec![0; self.solved.labels().len()];
        for (&point, image) in self.point_of.iter().zip(dissection.images(motion)) {
            sources[self.point_of[image as usize] as usize] = point;
        }
        if let Some(centre) = self.oriented {
            let point = |face: usize, edge: usize| {
                let twist = (edge + solid.sides - solid.faces[face].zero_edge) % solid.sides;
                self.point_of[face * dissection.per_face() + centre] + twist as Point
            };
            for (face, edge) in
                (0..solid.faces.len()).flat_map(|face| (0..solid.sides).map(move |edge| (face, edge)))
            {
                let image = motion.shifts[face] + if motion.is_mirrored { solid.sides - edge } else { edge };
                sources[point(motion.faces[face].into(), image) as usize] = point(face, edge);
            }
        }
        Symmetry { points: Permutation::trusted(sources), faces: motion.faces.clone() }
    }
}

fn orbit_name(stickers: usize, of_kind: usize) -> String {
    let suffix = if of_kind > 1 { of_kind.to_string() } else { String::new() };
    match stickers {
        1..=3 => ["CENTERS", "EDGES", "CORNERS"][stickers - 1].to_owned() + &suffix,
        _ => format!("C{stickers}RNER{suffix}"),
    }
}

/// Groups the stickers that lie in the same slices, each group clockwise from its marked face.
fn join(solid: &Solid, dissection: &Dissection) -> (Vec<u32>, Vec<CutPiece>) {
    let per_face = dissection.per_face() as u32;
    let mut firsts: FxHashMap<&[u16], u32> =
        FxHashMap::with_capacity_and_hasher(dissection.slices().len(), Default::default());
    let first_of: Vec<u32> = dissection
        .slices()
        .zip(0..)
        .map(|(slices, sticker)| *firsts.entry(slices).or_insert(sticker))
        .collect();
    let mut stickers: Vec<u32> = (0..first_of.len() as u32).collect();
    stickers.sort_by_key(|&sticker| first_of[sticker as usize]);

    let mut pieces = Vec::with_capacity(firsts.len());
    let mut start = 0;
    for group in stickers.chunk_by_mut(|&one, &other| first_of[one as usize] == first_of[other as usize]) {
        // A core shows on every face and has no twist, so each of its stickers is a piece.
        let size = if group.len() < solid.faces.len() && sort_clockwise(solid, dissection, group) {
            group.len()
        } else {
            1
        };
        for piece in group.chunks_mut(size) {
            let faces = piece.iter().fold(0, |mask, sticker| mask | 1 << (sticker / per_face));
            let (rank, marked) = solid
                .slot_ranks
                .get(&faces)
                .copied()
                .unwrap_or((usize::from(u8::MAX), faces.trailing_zeros()));
            piece.rotate_left(piece.iter().position(|sticker| sticker / per_face == marked).unwrap_or(0));
            pieces.push(CutPiece { stickers: start..start + size, faces, rank });
            start += size;
        }
    }
    (stickers, pieces)
}

/// Sorts a piece's stickers clockwise. False if they do not form a ring.
fn sort_clockwise(solid: &Solid, dissection: &Dissection, stickers: &mut [u32]) -> bool {
    if stickers.len() < 3 {
        return true;
    }
    let normal = |sticker: &u32| solid.faces[*sticker as usize / dissection.per_face()].normal();
    let outward = stickers.iter().map(normal).sum::<Vector3<f64>>().normalize();
    let across = |sticker: &u32| normal(sticker) - outward * outward.dot(&normal(sticker));
    let zero = across(&stickers[0]);
    let angle = |sticker: &u32| {
        (across(sticker).cross(&zero).dot(&outward).atan2(across(sticker).dot(&zero)) + 1e-3)
            .rem_euclid(std::f64::consts::TAU)
    };
    let mut ring: Vec<(f64, u32)> = stickers.iter().map(|sticker| (angle(sticker), *sticker)).collect();
    ring.sort_by(|one, other| one.0.total_cmp(&other.0));
    stickers.iter_mut().zip(&ring).for_each(|(sticker, (_, sorted))| *sticker = *sorted);
    stickers.iter().all(|sticker| across(sticker).norm() > 1e-6)
        && ring.windows(2).all(|pair| pair[1].0 - pair[0].0 > 1e-6)
}

/// For each piece, a label that it shares with those to which the rotations about the cut axes take it.
fn orbit_labels(
    solid: &Solid,
    dissection: &Dissection,
    grips: &Grips,
    options: BuildOptions,
    (stickers, pieces): (&[u32], &[CutPiece]),
) -> Vec<u32> {
    let mut piece_of = vec![0; stickers.len()];
    for (piece, index) in pieces.iter().zip(0u32..) {
        stickers[piece.stickers.clone()].iter().for_each(|&sticker| piece_of[sticker as usize] = index);
    }
    let mut orbits = UnionFind::new(pieces.len());
    // A rotation that joins no new edges of faces is a product of the earlier ones, and is skipped.
    let mut flags = UnionFind::new(solid.rotations.len());
    for axis in grips.axes.iter().filter(|axis| options.all_rotations || axis.is_cut()) {
        let motion = &solid.rotations[axis.line.rotation];
        let image = |flag: usize| {
            usize::from(motion.faces[flag / solid.sides]) * solid.sides
                + (motion.shifts[flag / solid.sides] + flag) % solid.sides
        };
        if (0..solid.rotations.len()).filter(|&flag| flags.union(flag, image(flag))).count() > 0 {
            let images = dissection.images(motion);
            for (piece, index) in pieces.iter().zip(0..) {
                orbits.union(index, piece_of[images[stickers[piece.stickers.start] as usize] as usize]);
            }
        }
    }
    orbits.into_labeling()
}
