//! What every writer needs: the orbits that move, and each move as slots and twists.

use crate::model::{Definition, Move, MoveSet, Orbit, Pattern, Piece};
use crate::perm::Point;

/// A puzzle as it is written out. Orbits that no move changes are left out.
pub(crate) struct Export<'a> {
    pub definition: &'a Definition,
    pub moves: &'a MoveSet,
    /// Each orbit that moves, with its pieces at the start.
    pub orbits: Vec<(&'a Orbit, Vec<Piece>)>,
    /// For each point of those orbits, its orbit's place in `orbits`.
    owners: Vec<u32>,
}

/// What a move does to one orbit: for each slot, the slot that its piece comes from and its turn.
pub(crate) type Arrivals = Vec<(u32, u32)>;

impl<'a> Export<'a> {
    /// `None` if the start state or a move takes pieces from one orbit to another.
    pub(crate) fn new(definition: &'a Definition, moves: &'a MoveSet, start: &Pattern) -> Option<Self> {
        let mut owners: Vec<u32> = Vec::with_capacity(definition.points());
        definition.orbits.iter().zip(0..).for_each(|(orbit, index)| owners.resize(orbit.points().end, index));
        let mut is_moved = vec![false; definition.orbits.len()];
        for (from, to) in moves.iter().flat_map(|turn| turn.cycles().arrows()) {
            is_moved[Some(owners[from as usize]).filter(|&owner| owner == owners[to as usize])? as usize] =
                true;
        }
        let mut orbits = Vec::new();
        for (orbit, _) in definition.orbits.iter().zip(is_moved).filter(|(_, is_moved)| *is_moved) {
            owners[orbit.points()].fill(orbits.len() as u32);
            orbits.push((orbit, definition.pieces_in(orbit, start)?));
        }
        Some(Self { definition, moves, orbits, owners })
    }

    pub(crate) fn owner(&self, point: Point) -> usize {
        self.owners[point as usize] as usize
    }

    /// The orbits that a move changes, in order, each by its place in `orbits`.
    pub(crate) fn arrivals(&self, turn: &Move) -> Vec<(usize, Arrivals)> {
        let mut cycles: Vec<&[Point]> = turn.cycles().iter().collect();
        cycles.sort_by_key(|cycle| self.owner(cycle[0]));
        let of_orbit = |cycles: &[&[Point]]| {
            let owner = self.owner(cycles[0][0]);
            let orbit = self.orbits[owner].0;
            let mut arrivals = still(orbit);
            for cycle in cycles {
                let mut from = orbit.split(cycle[cycle.len() - 1]);
                for to in cycle.iter().map(|&point| orbit.split(point)) {
                    if from.1 == 0 {
                        arrivals[to.0] = (from.0 as u32, to.1 as u32);
                    }
                    from = to;
                }
            }
            (owner, arrivals)
        };
        cycles.chunk_by(|one, other| self.owner(one[0]) == self.owner(other[0])).map(of_orbit).collect()
    }
}

pub(crate) fn still(orbit: &Orbit) -> Arrivals {
    (0..orbit.slots as u32).map(|slot| (slot, 0)).collect()
}

/// Appends numbers with a separator between them.
pub(crate) fn push_numbers(text: &mut String, numbers: impl IntoIterator<Item = u32>, separator: char) {
    let (mut digits, start) = (itoa::Buffer::new(), text.len());
    for number in numbers {
        // Most numbers in a puzzle file are this small, and the file of a big puzzle is little else.
        if number < 100 {
            text.extend((number >= 10).then(|| char::from(b'0' + number as u8 / 10)));
            text.push(char::from(b'0' + number as u8 % 10));
        } else {
            text.push_str(digits.format(number));
        }
        text.push(separator);
    }
    if text.len() > start {
        text.pop();
    }
}
