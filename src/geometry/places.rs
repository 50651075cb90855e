//! Where stickers lie in the net, as integers that can be compared.

use super::Model;
use super::dissection::reading_order;

impl Model {
    /// For each of `points` points, how far down and how far across the net its sticker's middle is.
    pub(crate) fn places_in_net(&self, points: usize) -> Vec<(i64, i64)> {
        let mut places = vec![(0, 0); points];
        for (face, stickers) in self.net().iter().zip(self.point_of.chunks(self.dissection.per_face())) {
            for (middle, &point) in self.dissection.middles.iter().zip(stickers) {
                places[point as usize] = reading_order(&(face * middle));
            }
        }
        places
    }
}
