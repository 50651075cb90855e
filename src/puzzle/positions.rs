//! A puzzle's positions, from and to the text that people have.

use super::{Puzzle, ReadOptions, State};
use crate::error::{Cause, Error};
use crate::format::facelets::{Facelets, Typed};
use crate::format::rows::{Arrangement, Rows};
use crate::format::{PositionError, cycles};
use crate::model::{Dialect, MoveChoice, Pattern};
use crate::perm::{Permutation, Point, Transform};
use crate::runtime::Control;
use crate::solve::{Goal, Problem};
use crate::text::Located;

/// The orders of a cube's faces that other programs use.
const CUBE_ORDERS: [&str; 9] =
    ["URFDLB", "ULFRBD", "UFRBLD", "UDFBLR", "UDLRFB", "FRBLUD", "FRUBLD", "LFRBUD", "URLFBD"];

impl Puzzle {
    /// The position after an alg, or in any other text that [`Puzzle::read_position`] takes.
    pub fn after(&self, alg: &str) -> Result<State, Error> {
        Ok(self.read_position(alg, &ReadOptions::default())?.value)
    }

    /// The position in which pieces have gone round cycles such as `(UF UR UB) (URF)+`.
    pub fn read_cycles(&self, text: &str) -> Result<State, Error> {
        let cycles = cycles::read(&self.definition, text).map_err(Error::in_text(text))?;
        Ok(self.own(self.definition.solved().then(&cycles)))
    }

    /// A position of the full puzzle, without what the options drop.
    pub(crate) fn reduced(&self, full: Pattern) -> Result<State, Error> {
        match &self.projection {
            Some(projection) => Ok(self.own(projection.state(&full).ok_or(Cause::MixesOrbits)?)),
            None => Ok(self.own(full)),
        }
    }

    /// A transform as one of the full puzzle. What the options drop stays solved.
    pub(crate) fn restored_transform(&self, transform: &Transform) -> Result<Permutation, Error> {
        let permutation = transform.of_puzzle(self.definition.fingerprint())?;
        Ok(self
            .projection
            .as_ref()
            .map_or_else(|| permutation.clone(), |projection| projection.restore(permutation)))
    }

    /// A position as one of the full puzzle. What the options drop is solved.
    pub(crate) fn restored(&self, state: &State) -> Result<Pattern, Error> {
        if self.projection.is_none() {
            return Ok(state.pattern_in(&self.definition)?.clone());
        }
        Ok(self.full.solved().then(&self.restored_transform(&self.transform_to(state)?)?))
    }

    /// A transform that takes the solved position to `state`. Identical pieces that are right stay put.
    pub fn transform_to(&self, state: &State) -> Result<Transform, Error> {
        let permutation =
            self.definition.transform_to(state.pattern_in(&self.definition)?).ok_or(Cause::MixesOrbits)?;
        Ok(Transform { puzzle: self.definition.fingerprint(), permutation })
    }

    pub(super) fn layout(&self) -> Result<&Facelets, Error> {
        let model = self.model().ok_or(Cause::NeedsCuts("facelets"))?;
        Ok(self.facelets.get_or_init(|| {
            let by_face = model.points_by_face();
            let rows = Rows::new(model.places_in_net(self.full.points()), by_face[0].len());
            Facelets::new(&self.full, by_face, model.face_letters(), rows)
        }))
    }

    pub(super) fn face_order(&self) -> Result<Vec<u8>, Error> {
        match (&self.options.face_order, self.model()) {
            (None, Some(model)) => Ok(model.usual_face_order()),
            (text, _) => {
                let text = text.as_deref().unwrap_or_default();
                let order = self.layout()?.read_face_order(&self.full, text);
                order.map_err(|cause| Error::in_text(text)(Located { cause, span: 0..text.len() }))
            }
        }
    }

    /// The full puzzle's point for each facelet. Sticker number `n` is entry `n - 1`.
    pub(crate) fn facelet_points(&self) -> Result<Vec<Point>, Error> {
        Ok(self.layout()?.points(&self.face_order()?))
    }

    /// A position as one letter for each sticker, face by face and row by row.
    pub fn write_facelets(&self, state: &State) -> Result<String, Error> {
        self.write_full_facelets(&self.restored(state)?)
    }

    /// Each named slot with the signs of the pieces in it, if the puzzle's file gives signs.
    pub fn write_slots(&self, state: &State) -> Option<String> {
        let labels = state.pattern_in(&self.definition).ok()?.labels();
        let mut slots: Vec<(&str, String)> = Vec::new();
        for orbit in self.definition.orbits.iter().filter(|orbit| !orbit.symbols.is_empty()) {
            for (slot, name) in orbit.slot_names.iter().enumerate() {
                let sign = orbit
                    .symbols
                    .get(labels[orbit.point(slot, 0) as usize].checked_sub(orbit.first)? as usize)?;
                match slots.iter_mut().find(|(known, _)| known == name) {
                    Some((_, signs)) => signs.push_str(sign),
                    None => slots.push((name, sign.clone())),
                }
            }
        }
        let slots: Vec<String> = slots.iter().map(|(slot, signs)| format!("{slot} {signs}")).collect();
        (!slots.is_empty()).then(|| slots.join(", ").replace(char::is_control, " "))
    }

    /// Like [`Puzzle::write_facelets`], for a position of the full puzzle.
    pub(crate) fn write_full_facelets(&self, full: &Pattern) -> Result<String, Error> {
        Ok(self.layout()?.write(&self.full, full, &self.face_order()?))
    }

    /// The position that facelets or a net show, in any symbols. It has the right pieces, but may be unreachable.
    pub fn read_facelets(&self, text: &str) -> Result<State, Error> {
        self.read_facelets_in_frame(text, false)
    }

    /// In a fixed frame, symbols that name faces are taken as they stand, wherever the centres are.
    pub(super) fn read_facelets_in_frame(&self, text: &str, fixed_frame: bool) -> Result<State, Error> {
        let (layout, order) = (self.layout()?, self.face_order()?);
        let typed = layout.split(text).map_err(Error::in_text(text))?;
        let numbered = layout.points(&order);
        let read_as = |points: &[Point]| self.likeliest(&typed, points, fixed_frame);
        let read = match layout.rows.arrangement(&numbered, &typed.line_lengths()) {
            Arrangement::Net(points) => read_as(&points),
            // A string that we wrote may since have been broken into lines.
            Arrangement::Faces(points) => {
                read_as(&points).or_else(|error| read_as(&numbered).map_err(|_| error))
            }
            Arrangement::Numbered => {
                let read = read_as(&numbered);
                let is_valid =
                    |points: &[Point]| read_as(points).is_ok_and(|(state, _)| self.is_possible(&state));
                if self.full.faces().len() == 6 {
                    if !read.as_ref().is_ok_and(|(state, is_checked)| *is_checked || self.is_possible(state))
                    {
                        self.check_face_order(&order, is_valid)?;
                    }
                } else if read.is_err()
                    && layout.rows.likely_orders(&numbered).iter().any(|points| is_valid(points))
                {
                    return Err(PositionError::OtherRowOrder.into());
                }
                read
            }
        };
        self.reduced(read.map_err(Error::in_text(text))?.0)
    }

    /// Refuses a cube's facelets that would be valid with the faces in another program's order.
    fn check_face_order(&self, order: &[u8], is_valid: impl Fn(&[Point]) -> bool) -> Result<(), Error> {
        let layout = self.layout()?;
        for valid in CUBE_ORDERS {
            let other = layout.read_face_order(&self.full, valid);
            if other.is_ok_and(|other| other != order && is_valid(&layout.points(&other))) {
                let typed = layout.letters(order.iter().map(|&face| face.into()));
                return Err(PositionError::OtherFaceOrder { typed, valid: valid.into() }.into());
            }
        }
        Ok(())
    }

    /// The first reading that the moves can reach, or else the first; and whether it is known to be reachable.
    fn likeliest(
        &self,
        typed: &Typed<'_>,
        points: &[Point],
        fixed_frame: bool,
    ) -> Result<(Pattern, bool), Located<PositionError>> {
        let layout = self.facelets.get().expect("it split the text");
        let mut readings = layout.readings(&self.full, typed, points, fixed_frame)?.peekable();
        let first = readings.next().expect("the first reading was checked");
        if readings.peek().is_none() {
            return Ok((first, false));
        }
        let is_reachable =
            |full: &Pattern| self.reduced(full.clone()).is_ok_and(|state| self.is_reachable(&state.pattern));
        Ok(std::iter::once(first.clone())
            .chain(readings)
            .find(is_reachable)
            .map_or((first, false), |state| (state, true)))
    }

    /// Says whether the toy can show a position of the full puzzle, whatever moves are selected.
    fn is_possible(&self, full: &Pattern) -> bool {
        let unrestricted = self.unrestricted.get_or_init(|| {
            let moves = self.full.move_set(&MoveChoice::default(), Dialect::Sign).ok()?;
            Some(Problem::new(moves, Goal::solved(&self.full)))
        });
        unrestricted
            .as_ref()
            .is_some_and(|problem| problem.routes_up_to(full, 1, &Control::default()).is_ok())
    }

    /// The number of each point's sticker, from 1. The further points of an oriented centre have 0.
    pub(crate) fn sticker_numbers(&self) -> Result<Vec<u32>, Error> {
        if self.model().is_none() {
            return Ok((1..=self.full.points() as u32).collect());
        }
        let mut numbers = vec![0; self.full.points()];
        for (&point, number) in self.facelet_points()?.iter().zip(1..) {
            numbers[point as usize] = number;
        }
        Ok(numbers)
    }
}
