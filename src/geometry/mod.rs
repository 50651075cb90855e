//! From a solid and its cuts to pieces and moves. Floats stay here.
//!
//! Every face looks the same, so only one is cut. Its stickers are matched to their images once,
//! and from there on every rotation is a permutation of integers.

mod critical;
mod description;
mod dissection;
mod grips;
mod lines;
mod model;
mod net;
mod pieces;
mod places;
mod shapes;
mod snap;
mod solid;

pub(crate) use critical::critical_depths;
pub use description::DescriptionError;
pub(crate) use description::{Cut, CutKind, Description, Shape};
pub(crate) use model::Model;
pub(crate) use model::{Sticker, clip};
pub(crate) use snap::DepthNote;

use crate::model::Definition;
use crate::text::Located;
use dissection::Dissection;
use grips::Grips;
use pieces::CutPieces;
use solid::Solid;

/// The most stickers that a puzzle may have: a 300x300x300 has 540000.
pub(crate) const MAX_STICKERS: usize = 600_000;
/// The most cuts that a description may have.
pub(crate) const MAX_CUTS: usize = 200;

/// How a description is read and what counts as a piece.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BuildOptions {
    /// Take a rounded depth as typed, not as the critical depth that it is near.
    pub exact_depths: bool,
    /// Give a piece in the exact middle of a face its twists.
    pub orient_centers: bool,
    /// Merge the orbits that rotations of the whole puzzle connect.
    pub all_rotations: bool,
}

/// Cuts the described solid and derives its pieces and moves.
pub(crate) fn build(
    name: String,
    typed: &Description,
    options: BuildOptions,
) -> Result<(Definition, Model, Vec<DepthNote>), Located<DescriptionError>> {
    let solid = Solid::of(typed.shape);
    let (cuts, mut notes) = snap::settle(solid, typed, options.exact_depths)?;
    let grips = Grips::new(solid, &cuts);
    let dissection =
        Dissection::new(solid, &cuts, &grips).map_err(|cause| Located { cause, span: typed.span() })?;
    let pieces = CutPieces::new(solid, &dissection, &grips, options);
    let rotations: Vec<_> =
        solid.rotations.iter().map(|rotation| pieces.symmetry(solid, &dissection, rotation)).collect();
    let mirror = Some(pieces.symmetry(solid, &dissection, &solid.mirror));
    let (axes, notation) = grips.moves(solid, &dissection, &pieces, &rotations);
    let CutPieces { orbits, solved, point_of, .. } = pieces;
    let definition = Definition {
        name,
        orbits,
        solved,
        axes,
        notation,
        rotations,
        mirror,
        fingerprint: Default::default(),
    };
    let model = Model { solid, grips, dissection, point_of };
    notes.extend(snap::warn_of_slivers(&cuts, &definition, &model));
    Ok((definition, model, notes))
}
