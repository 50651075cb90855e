//! A puzzle's positions, from and to the text that people have.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::Puzzle;
use crate::error::{Cause, Error};
use crate::format::facelets::{Facelets, Typed};
use crate::format::{PositionError, cycles};
use crate::perm::{Point, Transform};
use crate::puzzle::{Dialect, Goal, MoveChoice, State};
use crate::structure::{Problem, Unreachable};
use crate::text::Located;

/// The orders of a cube's faces that other programs use.
const CUBE_ORDERS: [&str; 9] =
    ["URFDLB", "ULFRBD", "UFRBLD", "UDFBLR", "UDLRFB", "FRBLUD", "FRUBLD", "LFRBUD", "URLFBD"];

impl Puzzle {
    /// The position after an alg.
    pub fn after(&self, alg: &str) -> Result<State, Error> {
        Ok(self.solved().then(&self.definition.effect(&self.alg(alg)?)))
    }

    /// A position drawn so that each is as likely as any other. A seed and an index give the same one everywhere.
    pub fn random_position(&self, seed: u64, index: u64) -> Result<State, Error> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(index);
        Ok(self.solved().then(&self.structure().random(&mut random).ok_or(Unreachable::Undecided)?))
    }

    /// The position in which pieces have gone round cycles such as `(UF UR UB) (URF)+`.
    pub fn read_cycles(&self, text: &str) -> Result<State, Error> {
        Ok(self.solved().then(&cycles::read(&self.definition, text).map_err(Error::in_text(text))?))
    }

    /// A position of the full puzzle, without what the options drop.
    pub(crate) fn reduced(&self, full: State) -> Result<State, Error> {
        match &self.projection {
            Some(projection) => Ok(projection.state(&full).ok_or(Cause::MixesOrbits)?),
            None => Ok(full),
        }
    }

    /// A transform as one of the full puzzle. What the options drop stays solved.
    pub(crate) fn restored_transform(&self, transform: &Transform) -> Transform {
        self.projection.as_ref().map_or_else(|| transform.clone(), |projection| projection.restore(transform))
    }

    /// A position as one of the full puzzle. What the options drop is solved.
    pub(crate) fn restored(&self, state: &State) -> Result<State, Error> {
        if self.projection.is_none() && state.labels().len() == self.full.points() {
            return Ok(state.clone());
        }
        Ok(self.full.solved().then(&self.restored_transform(&self.transform_to(state)?)))
    }

    /// A transform that takes the solved position to `state`. Identical pieces that are right stay put.
    pub fn transform_to(&self, state: &State) -> Result<Transform, Error> {
        let is_ours = state.labels().len() == self.definition.points();
        Ok(is_ours.then(|| self.definition.transform_to(state)).flatten().ok_or(Unreachable::OtherPuzzle)?)
    }

    fn layout(&self) -> Result<&Facelets, Error> {
        let model = self.model().ok_or(Cause::NeedsCuts("facelets"))?;
        Ok(self
            .facelets
            .get_or_init(|| Facelets::new(&self.full, model.points_by_face(), model.face_letters())))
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

    /// Like [`Puzzle::write_facelets`], for a position of the full puzzle.
    pub(crate) fn write_full_facelets(&self, full: &State) -> Result<String, Error> {
        Ok(self.layout()?.write(&self.full, full, &self.face_order()?))
    }

    /// Reads a line of a batch, as facelets if it looks like an attempt at them and else as an alg.
    pub fn read_alg_or_facelets(&self, line: &str) -> Result<State, Error> {
        if self.layout().is_ok_and(|layout| layout.resembles(line, || self.alg(line).is_ok())) {
            self.read_facelets(line)
        } else {
            self.after(line)
        }
    }

    /// The position that facelets show, in any symbols. It has the right pieces, but may be unreachable.
    pub fn read_facelets(&self, text: &str) -> Result<State, Error> {
        let (layout, order) = (self.layout()?, self.face_order()?);
        let typed = layout.split(text).map_err(Error::in_text(text))?;
        let read = self.likeliest(&typed, &order);
        if self.full.faces().len() == 6
            && read.as_ref().map_or(true, |(state, is_checked)| !is_checked && !self.is_possible(state))
        {
            let is_valid = |name: &&str| {
                let other = layout.read_face_order(&self.full, name).ok().filter(|other| *other != order);
                other.is_some_and(|other| {
                    self.likeliest(&typed, &other).is_ok_and(|(state, _)| self.is_possible(&state))
                })
            };
            if let Some(valid) = CUBE_ORDERS.into_iter().find(is_valid) {
                let typed = layout.letters(order.iter().map(|&face| face.into()));
                return Err(PositionError::OtherFaceOrder { typed, valid: valid.into() }.into());
            }
        }
        self.reduced(read.map_err(Error::in_text(text))?.0)
    }

    /// The first reading that the moves can reach, or else the first; and whether it is known to be reachable.
    fn likeliest(&self, typed: &Typed<'_>, order: &[u8]) -> Result<(State, bool), Located<PositionError>> {
        let mut readings =
            self.facelets.get().expect("it split the text").readings(&self.full, typed, order)?.peekable();
        let first = readings.next().expect("the first reading was checked");
        if readings.peek().is_none() {
            return Ok((first, false));
        }
        let is_reachable = |state: &State| {
            self.reduced(state.clone()).is_ok_and(|state| self.structure().lift(&state).is_ok())
        };
        Ok(std::iter::once(first.clone())
            .chain(readings)
            .find(is_reachable)
            .map_or((first, false), |state| (state, true)))
    }

    /// Says whether the toy can show a position of the full puzzle, whatever moves are selected.
    fn is_possible(&self, full: &State) -> bool {
        let toy = self.toy.get_or_init(|| {
            let moves = self.full.move_set(&MoveChoice::default(), Dialect::Sign).unwrap_or_default();
            Problem::new(self.full.clone(), moves, Goal::solved(&self.full))
        });
        toy.check(full).is_ok()
    }
}
