//! Facelets typed on several lines, in the rows that the eye sees on a face or across the whole net.
//!
//! Facelets on one line go strictly by height, so a row of triangles comes as two: those that point
//! down, then those that point up.

use crate::perm::Point;

/// With more heights on a face than this, only one way to join them into rows is tried.
const MOST_HEIGHTS: usize = 6;

/// Where the stickers are in the net.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    /// For each point, how far down it is and how far across.
    places: Vec<(i64, i64)>,
    per_face: usize,
}

/// What the line breaks of some facelets say of their order. Each kind has the point of each facelet.
pub(crate) enum Arrangement {
    /// Nothing: they are in the order of the sticker numbers.
    Numbered,
    Faces(Vec<Point>),
    Net(Vec<Point>),
}

impl Rows {
    pub(crate) fn new(places: Vec<(i64, i64)>, per_face: usize) -> Self {
        Self { places, per_face }
    }

    fn down(&self, point: Point) -> i64 {
        self.places[point as usize].0
    }

    fn across(&self, point: Point) -> i64 {
        self.places[point as usize].1
    }

    /// `numbered` has the points in the order of their numbers, and `lines` the number of facelets on each line.
    pub(crate) fn arrangement(&self, numbered: &[Point], lines: &[usize]) -> Arrangement {
        let mut points = Vec::with_capacity(numbered.len());
        let mut rest = lines;
        for face in numbered.chunks(self.per_face) {
            let (mut taken, mut stickers) = (0, 0);
            while stickers < face.len() {
                stickers += rest[taken];
                taken += 1;
            }
            if stickers > face.len() {
                return self.in_rows(numbered, lines).map_or(Arrangement::Numbered, Arrangement::Net);
            }
            points.extend(self.in_rows(face, &rest[..taken]).unwrap_or_else(|| face.to_vec()));
            rest = &rest[taken..];
        }
        if points == numbered { Arrangement::Numbered } else { Arrangement::Faces(points) }
    }

    /// The points in rows of these lengths, each from the left. `None` if the eye sees no such rows.
    fn in_rows(&self, points: &[Point], lengths: &[usize]) -> Option<Vec<Point>> {
        if lengths.len() < 2 {
            return None;
        }
        let mut points = points.to_vec();
        points.sort_by_key(|&point| self.down(point));
        let mut rest = &mut points[..];
        for &length in lengths {
            let (row, below) = rest.split_at_mut_checked(length)?;
            let cuts_level = below.first().is_some_and(|&next| self.down(next) == self.down(row[length - 1]));
            row.sort_by_key(|&point| self.across(point));
            let is_stacked = row.windows(2).any(|pair| self.across(pair[0]) == self.across(pair[1]));
            if cuts_level || is_stacked {
                return None;
            }
            rest = below;
        }
        Some(points)
    }

    /// Other orders in which somebody who reads each face by eye may have typed one line.
    pub(crate) fn likely_orders(&self, numbered: &[Point]) -> Vec<Vec<Point>> {
        let upright = self.levels(&numbered[..self.per_face]);
        let order = |joins: &Vec<bool>| {
            let mut rows = vec![upright[0].len()];
            for (level, &is_joined) in upright[1..].iter().zip(joins) {
                let above = if is_joined { rows.pop()? } else { 0 };
                rows.push(above + level.len());
            }
            let upside_down: Vec<usize> = rows.iter().rev().copied().collect();
            let mut points = Vec::with_capacity(numbered.len());
            for face in numbered.chunks(self.per_face) {
                let sizes = self.levels(face).into_iter().map(<[Point]>::len);
                let is_upright = sizes.eq(upright.iter().map(|level| level.len()));
                points.extend(self.in_rows(face, if is_upright { &rows } else { &upside_down })?);
            }
            Some(points).filter(|points| points != numbered)
        };
        self.ways_to_join(&upright).iter().filter_map(order).collect()
    }

    /// A face's points, in runs of one height.
    fn levels<'a>(&self, face: &'a [Point]) -> Vec<&'a [Point]> {
        face.chunk_by(|&one, &other| self.down(one) == self.down(other)).collect()
    }

    /// Each way has, for each level but the first, whether it is in one row with the level above.
    fn ways_to_join(&self, levels: &[&[Point]]) -> Vec<Vec<bool>> {
        let gaps: Vec<i64> =
            levels.windows(2).map(|pair| self.down(pair[1][0]) - self.down(pair[0][0])).collect();
        if levels.len() <= MOST_HEIGHTS {
            let way = |bits: usize| (0..gaps.len()).map(|gap| bits >> gap & 1 == 1).collect();
            return (1..1 << gaps.len()).map(way).collect();
        }
        // In a grid of triangles, the gap within a row is half of that between rows.
        let least = gaps.iter().copied().min().unwrap_or(0);
        vec![gaps.iter().map(|gap| 2 * gap < 3 * least).collect()]
    }
}
