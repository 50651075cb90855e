//! Unfolding a solid.

use std::f64::consts::{PI, TAU};

use nalgebra::{Isometry2, Vector2};
use petgraph::graph::UnGraph;
use petgraph::visit::{DfsEvent, depth_first_search};

use super::solid::Solid;

/// For each face, where its own plane lies in the net. Up is +y, and `F` is at the origin.
pub(crate) fn unfold(solid: &Solid) -> Vec<Isometry2<f64>> {
    let face = |name: &str| solid.faces_named(name)[0];
    let towards = |from: u8, to: u8| {
        Isometry2::rotation(-TAU * solid.faces[usize::from(from)].edge_to(to) as f64 / solid.sides as f64)
    };
    let (upright, folds) = solid.table.net.split_once(' ').expect("a net has folds");
    let tree = UnGraph::<(), (), u8>::from_edges(
        folds.split(' ').filter_map(|fold| fold.split_once('-')).map(|(one, other)| (face(one), face(other))),
    );

    let mut places = vec![Isometry2::identity(); solid.faces.len()];
    let flip = Isometry2::rotation(if upright.starts_with('^') { 0.0 } else { PI });
    places[usize::from(face("F"))] = flip * towards(face("F"), face(&upright[1..])).inverse();
    let over = Isometry2::new(Vector2::new(0.0, 2.0 * solid.apothem), PI);
    depth_first_search(&tree, [face("F").into()], |event| {
        if let DfsEvent::TreeEdge(from, to) = event {
            let (near, far) = (from.index() as u8, to.index() as u8);
            places[to.index()] =
                places[from.index()] * towards(near, far) * over * towards(far, near).inverse();
        }
    });
    places
}
