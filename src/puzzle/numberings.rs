//! Deciding whose numbers for the slots a file of positions uses.

use super::Puzzle;
use crate::error::Error;
use crate::format::kpuzzle::{self, PatternFile};
use crate::format::ksolve::{self, Directives, Entry};
use crate::format::{Checked, FileError, FilePattern, Numbering, Reading};
use crate::model::{Definition, Orbit};
use crate::text::{At, Located, Span};

/// What a pattern is read as: a start or a goal.
pub(super) type Role<'a> = &'a dyn Fn(&FilePattern, &Definition) -> Checked<Reading>;

/// One position of a file.
pub(super) struct Listed {
    /// `None` asks for a random position.
    pub reading: Option<Reading>,
    pub directives: Directives,
    pub span: Span,
}

impl Puzzle {
    /// Every position of a file, without what the options drop.
    pub(super) fn read_listed(&self, text: &str, role: Role<'_>) -> Result<Vec<Listed>, Error> {
        if ksolve::is_optimized(text) {
            return self.read_optimized(text, role).map_err(Error::in_text(text));
        }
        let plain = self.read_plain(text, role);
        // An optimized pattern has no mark, and earlier releases saved plain ones under this option.
        if self.options.optimize && !plain.as_ref().is_ok_and(|listed| self.are_reachable(listed)) {
            let optimized = self.read_optimized(text, role).ok();
            if let Some(listed) = optimized.filter(|listed| plain.is_err() || self.are_reachable(listed)) {
                return Ok(listed);
            }
        }
        plain
    }

    fn are_reachable(&self, listed: &[Listed]) -> bool {
        let mut readings = listed.iter().filter_map(|listed| listed.reading.as_ref());
        readings.all(|reading| self.is_reachable(&reading.state))
    }

    fn read_optimized(&self, text: &str, role: Role<'_>) -> Checked<Vec<Listed>> {
        let numbering = Numbering::of_optimized(&self.definition, self.moves());
        let mut listed = self.read_as(&numbering.theirs, text, role)?;
        for listed in &mut listed {
            listed.reading = listed.reading.take().map(|reading| numbering.translate(reading));
        }
        Ok(listed)
    }

    fn read_plain(&self, text: &str, role: Role<'_>) -> Result<Vec<Listed>, Error> {
        let read = match kpuzzle::is_json(text) && self.model().is_some() {
            true => self.read_ours_or_cubings(text, role).map(alone),
            false => self.read_as(&self.full, text, role),
        };
        let mut listed = read.map_err(Error::in_text(text))?;
        if let Some(projection) = &self.projection {
            for reading in listed.iter_mut().filter_map(|listed| listed.reading.as_mut()) {
                reading.state = self.reduced(reading.state.clone())?.pattern;
                reading.mask = reading.mask.as_ref().map(|mask| projection.mask(mask));
            }
        }
        Ok(listed)
    }

    /// Reads a file by the orbits and slots of `definition`.
    fn read_as(&self, definition: &Definition, text: &str, role: Role<'_>) -> Checked<Vec<Listed>> {
        if kpuzzle::is_json(text) {
            return read_pattern(&PatternFile::read(text)?, definition, role).map(alone);
        }
        let mut listed = Vec::new();
        for Entry { pattern, directives, span } in
            ksolve::read_scrambles(text, definition, self.options.dialect)?
        {
            let reading = pattern.map(|pattern| role(&pattern, definition)).transpose()?;
            listed.push(Listed { reading, directives, span });
        }
        Ok(listed)
    }

    /// Reads a pattern for a puzzle built from cuts. Its pieces decide, or else the order of its orbits.
    fn read_ours_or_cubings(&self, text: &str, role: Role<'_>) -> Checked<Reading> {
        let file = PatternFile::read(text)?;
        let names = file.orbit_names();
        let ours = read_pattern(&file, &self.full, role);
        let mut our_names = self.full.orbits.iter().map(Orbit::name);
        let is_in_our_order = names.iter().all(|name| our_names.any(|ours| ours == *name));
        if is_in_our_order && file.has_our_spacing() {
            return ours;
        }
        let has_all_orbits = |numbering: &Numbering<'_>| {
            let orbits = &numbering.theirs.orbits;
            orbits.len() == names.len() && orbits.iter().all(|orbit| names.contains(&orbit.name()))
        };
        let Some(numbering) = Numbering::of_cubing(&self.full).filter(has_all_orbits) else {
            let doubt = "the pattern is read by polytwist's numbers for the slots; if it is another program's, give that program's definition as the puzzle";
            let ours = ours.map_err(perhaps_foreign)?;
            return Ok(if is_in_our_order { ours } else { noted(ours, doubt) });
        };
        let theirs = read_pattern(&file, &numbering.theirs, role).map(|reading| numbering.translate(reading));
        let as_theirs = |reading| {
            noted(
                reading,
                "the pattern is read by cubing.js's numbers for the slots, which differ from polytwist's",
            )
        };
        let is_in_their_order = numbering.theirs.orbits.iter().map(Orbit::name).eq(names.iter().copied());
        let (mut ours, theirs) = match (ours, theirs) {
            (Ok(ours), Ok(theirs)) => (ours, theirs),
            (Ok(ours), Err(_)) if is_in_our_order || !is_in_their_order => return Ok(ours),
            (Err(_), Ok(theirs)) => return Ok(as_theirs(theirs)),
            (_, Err(error)) if is_in_their_order => return Err(perhaps_foreign(error)),
            (ours, _) => return ours.map_err(perhaps_foreign),
        };
        if ours.state == theirs.state && ours.mask == theirs.mask {
            ours.classes.add(theirs.classes);
            return Ok(ours);
        }
        if ours.is_relabelled != theirs.is_relabelled {
            return Ok(if ours.is_relabelled { as_theirs(theirs) } else { ours });
        }
        let is_as_we_list =
            self.listed_orbits(&ours.state).into_iter().map(Orbit::name).eq(names.iter().copied());
        match (is_as_we_list, is_in_their_order) {
            (true, false) if !file.has_sorted_keys() => Ok(noted(
                ours,
                "the pattern is read by polytwist's numbers for the slots, since its orbits are not in cubing.js's order",
            )),
            (false, true) => Ok(as_theirs(theirs)),
            _ => Err(FileError::TwoNumberings.at(0..1)),
        }
    }
}

fn read_pattern(file: &PatternFile<'_>, definition: &Definition, role: Role<'_>) -> Checked<Reading> {
    let pattern = file.pattern(definition)?;
    let mut reading = role(&pattern.value, definition)?;
    reading.notes.extend(pattern.notes);
    Ok(reading)
}

fn alone(reading: Reading) -> Vec<Listed> {
    vec![Listed { reading: Some(reading), directives: Directives::default(), span: 0..1 }]
}

fn noted(mut reading: Reading, note: &str) -> Reading {
    reading.notes.push(note.into());
    reading
}

/// Adds the way out to an error that another numbering would explain.
fn perhaps_foreign(error: Located<FileError>) -> Located<FileError> {
    match &error.cause {
        FileError::Json(_) | FileError::Repeated(_) => error,
        FileError::UnknownSet { nearest, .. } if nearest.0.is_some() => error,
        _ => FileError::OtherNumbering(Box::new(error.cause)).at(error.span),
    }
}
