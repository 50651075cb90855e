//! The net and the top view of a puzzle that was built from cuts.

use nalgebra::{Point2, Vector2, Vector3};

use super::Colour;
use super::figure::{Figure, Fill, Outline, Patch};
use crate::geometry::{Model, Sticker};
use crate::model::Definition;

/// A sticker as a shape on its face.
pub(crate) fn shape(model: &Model, sticker: &Sticker, outline: Outline) -> Patch {
    Patch {
        face: Some(model.solid.faces[sticker.face].name),
        ..Patch::new(outline, Fill::Sticker(sticker.point))
    }
}

/// The solid unfolded, as large and where cubing.js has it.
pub(crate) fn net(model: &Model, definition: &Definition) -> Figure {
    let places = model.net();
    let unfolded = |sticker: &Sticker| {
        shape(model, sticker, sticker.outline.iter().map(|corner| places[sticker.face] * corner).collect())
    };
    let shapes = model.outlines(definition).iter().map(unfolded).collect();
    fitted_net(shapes).outlined(Colour::BLACK, 0.25, 1.0)
}

/// The outline of each face in [`net`].
pub(crate) fn net_faces(model: &Model) -> impl Iterator<Item = Outline> + use<> {
    let outline = &model.solid.outline;
    let face = |place| Patch::new(outline.iter().map(|corner| place * corner).collect(), Fill::None);
    fitted_net(model.net().into_iter().map(face).collect())
        .shapes
        .into_iter()
        .flat_map(|shape| shape.outlines)
}

fn fitted_net(shapes: Vec<Patch>) -> Figure {
    Figure::fitted(shapes, Vector2::new(800.0, 500.0), 10.0)
}

/// The faces at the top. If that is one face, each sticker that borders it is a strip outside its edge.
pub(crate) fn top(model: &Model, definition: &Definition) -> Figure {
    let solid = model.solid;
    let top = solid.faces_named(solid.table.up);
    let from_above = |corner: &Vector3<f64>| Point2::new(corner.x, -corner.z);
    let seen = |sticker: &Sticker| {
        let corners = model.in_space(sticker.face, &sticker.outline);
        if top.contains(&(sticker.face as u8)) {
            return Some(shape(model, sticker, corners.iter().map(from_above).collect()));
        }
        let on_edge: Outline =
            corners.iter().filter(|corner| (corner.y - 1.0).abs() < 1e-7).map(from_above).collect();
        let ([_], &[one, other]) = (&top[..], &on_edge[..]) else { return None };
        let outward = from_above(&solid.faces[sticker.face].normal()).coords.normalize() * solid.apothem;
        let (near, far) = (outward * 0.06, outward * 0.3);
        Some(shape(model, sticker, vec![one + near, other + near, other + far, one + far]))
    };
    let shapes = model.outlines(definition).iter().filter_map(seen).collect();
    Figure::fitted(shapes, Vector2::new(500.0, 500.0), 12.0).outlined(Colour::PLASTIC, 0.3, 7.0)
}
