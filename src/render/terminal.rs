//! A position in the cells of a terminal: coloured half blocks, or letters where there is no colour.

use std::collections::BTreeMap;

use crossterm::style::{Color, ResetColor, SetBackgroundColor, SetForegroundColor};
use nalgebra::{Point2, Vector2};

use super::figure::{Patch, bounds};
use super::grid::ring_slots;
use super::{Artist, Colour, Fill, origins};
use crate::error::Error;
use crate::geometry::Model;
use crate::perm::Point;
use crate::puzzle::{Alg, State};

/// What a terminal offers for a picture.
#[derive(Clone, Copy, Debug)]
pub struct Terminal {
    /// The cells across.
    pub columns: usize,
    /// The cells down.
    pub rows: usize,
    /// If not, letters stand for the colours.
    pub is_coloured: bool,
    /// If not, it has the usual 256.
    pub has_all_colours: bool,
}

/// Characters by row and column.
#[derive(Default)]
struct Sheet(BTreeMap<i64, BTreeMap<i64, (char, Option<Colour>)>>);

impl Terminal {
    fn colour(&self, Colour([red, green, blue]): Colour) -> Color {
        let level = |value: u8| if value < 48 { 0 } else { (value.saturating_sub(35) / 40).max(1) };
        if self.has_all_colours {
            Color::Rgb { r: red, g: green, b: blue }
        } else if red.abs_diff(green).max(green.abs_diff(blue)) < 12 && (8..238).contains(&green) {
            Color::AnsiValue(232 + (green - 8) / 10)
        } else {
            Color::AnsiValue(16 + 36 * level(red) + 6 * level(green) + level(blue))
        }
    }

    /// Text in one colour on another, which stays until the next change.
    fn pen(&self, ink: Option<Colour>, ground: Option<Colour>) -> String {
        let [ink, ground] =
            [ink, ground].map(|colour| colour.map_or(Color::Reset, |colour| self.colour(colour)));
        format!("{}{}", SetForegroundColor(ink), SetBackgroundColor(ground))
    }

    fn chip(&self, text: &str, colour: Option<Colour>) -> String {
        let text = text.replace(char::is_control, " ");
        match colour.filter(|_| self.is_coloured) {
            Some(colour) => format!("{}{text}{ResetColor}", self.pen(Some(colour.ink()), Some(colour))),
            None => text,
        }
    }
}

impl Sheet {
    /// Centres text on a cell.
    fn put(&mut self, at: Point2<f64>, text: &str, colour: Option<Colour>) {
        let columns = at.x.round() as i64 - (text.chars().count() as i64 - 1) / 2..;
        let row = self.0.entry(at.y.round() as i64).or_default();
        row.extend(columns.zip(text.chars().map(|symbol| (symbol, colour))));
    }

    fn text(&self, terminal: Terminal) -> String {
        let left = self.0.values().filter_map(|row| row.keys().next()).min().map_or(0, |column| column - 2);
        let (mut text, mut last_row) = (String::new(), None);
        for (&number, row) in &self.0 {
            text += &"\n".repeat((number - last_row.replace(number).unwrap_or(number)) as usize);
            let mut next = left;
            for (&column, &(symbol, colour)) in row {
                text += &" ".repeat((column - std::mem::replace(&mut next, column + 1)) as usize);
                text += &terminal.chip(&symbol.to_string(), colour);
            }
        }
        text + "\n"
    }
}

impl Artist {
    /// A position as lines of text for a terminal.
    pub fn cells(&self, state: &State, terminal: Terminal) -> Result<String, Error> {
        let origins = origins(&self.puzzle, state, &Alg::default())?;
        Ok(if self.has_shape && terminal.is_coloured {
            self.blocks(&origins, terminal)
        } else if let Some(model) = self.puzzle.model() {
            self.letters(model, &origins, terminal)
        } else if ring_slots(&self.puzzle.full).is_some() && !self.has_shape {
            self.ring(&origins, terminal)
        } else {
            self.lists(&origins, terminal)
        })
    }

    /// The width of a typical sticker, and whether all are squares of that width, as on a cube.
    fn sticker_width(&self) -> (f64, bool) {
        let width = 2.0 * self.figure.typical_room();
        let is_square = |(shape, _): (&Patch, Point)| {
            let (low, high) = bounds(shape.outlines.iter().flatten());
            (high - low).add_scalar(-width).amax() < 1e-6
        };
        (width, self.figure.stickers().all(is_square))
    }

    /// Two square pixels to a cell, with a darker one where two stickers meet if there is room.
    fn blocks(&self, origins: &[Point], terminal: Terminal) -> String {
        let (figure, (width, is_square)) = (&self.figure, self.sticker_width());
        let (low, high) = bounds(figure.stickers().flat_map(|(shape, _)| &shape.outlines).flatten());
        let most = Vector2::new(terminal.columns.max(2) - 1, 2 * terminal.rows).cast::<f64>();
        let pixels = (width * most.component_div(&(high - low)).min()).min(8.0);
        // A whole number of pixels to a sticker keeps a cube's stickers equal.
        let pixels = if is_square && pixels >= 1.0 { (pixels + 1e-6).floor() } else { pixels };
        let grid = figure.points_by_pixel(low, pixels / width, high);
        let darkening = match pixels {
            3.0.. if is_square => 0.85,
            4.5.. => 0.45,
            2.0.. => 0.15,
            _ => 0.0,
        };
        let point_at = |row: usize, column: usize| *grid.get(row)?.get(column)?;
        let colour = |row: usize, column: usize| {
            let point = point_at(row, column)?;
            let differs = |next: &Option<Point>| next.map_or(is_square, |next| next != point);
            let is_edge = [point_at(row + 1, column), point_at(row, column + 1)].iter().any(differs);
            let colour = self.palette.of(origins[point as usize]).colour;
            Some(colour.towards(Colour::BLACK, if is_edge { darkening } else { 0.0 }))
        };
        let line = |row: usize| {
            let cells: Vec<_> =
                (0..grid[row].len()).map(|column| (colour(row, column), colour(row + 1, column))).collect();
            let runs = cells.chunk_by(PartialEq::eq).map(|run| match run[0] {
                (None, None) => terminal.pen(None, None) + &" ".repeat(run.len()),
                (None, lower) => terminal.pen(lower, None) + &"▄".repeat(run.len()),
                (upper, lower) => terminal.pen(upper, lower) + &"▀".repeat(run.len()),
            });
            format!("{}{ResetColor}\n", runs.collect::<String>())
        };
        (0..grid.len()).step_by(2).map(line).collect()
    }

    /// A face's letter for each sticker: in the net if they form a grid, and else a line for each face.
    fn letters(&self, model: &Model, origins: &[Point], terminal: Terminal) -> String {
        let (figure, letters) = (&self.figure, model.face_letters());
        let letter = |point: Point| {
            let home = origins[point as usize];
            let face = self.puzzle.full.face_of(home).filter(|_| !self.palette.is_grey(home));
            face.map_or('.', |face| letters[face])
        };
        let (width, is_square) = self.sticker_width();
        if is_square && 2.0 * figure.size.x / width < terminal.columns as f64 {
            let (mut sheet, first) = (Sheet::default(), figure.shapes[0].seat().0);
            for (shape, point) in figure.stickers() {
                let offset = (shape.seat().0 - first) / width;
                sheet.put(Point2::new(2.0 * offset.x, offset.y), &letter(point).to_string(), None);
            }
            return sheet.text(terminal);
        }
        let faces = self.puzzle.full.faces().iter().zip(model.points_by_face());
        faces
            .map(|(name, points)| {
                format!("  {name:>2}: {}\n", String::from_iter(points.into_iter().map(letter)))
            })
            .collect()
    }

    /// Each slot's signs, with the moves on the lines between them.
    fn ring(&self, origins: &[Point], terminal: Terminal) -> String {
        let (figure, definition) = (&self.figure, &self.puzzle.full);
        let cell = |at: &Point2<f64>| {
            Point2::new((at.x - figure.size.x / 2.0) / 18.4, (at.y - figure.size.y / 2.0) / 31.9)
        };
        let mut sheet = Sheet::default();
        for line in figure.shapes.iter().filter(|shape| shape.fill == Fill::None) {
            let [from, to] = [0, 1].map(|end| cell(&line.outlines[0][end]).map(f64::round));
            let run = to - from;
            let (symbol, steps) = match run.x * run.y {
                _ if run.y == 0.0 => ("-", run.x.abs()),
                0.0 => ("|", run.y.abs()),
                slope => (if slope < 0.0 { "/" } else { "\\" }, run.y.abs()),
            };
            (1..steps as usize).for_each(|step| sheet.put(from + run * step as f64 / steps, symbol, None));
        }
        figure
            .captions
            .iter()
            .for_each(|caption| sheet.put(cell(&caption.at), &format!(" {} ", caption.text), None));
        for (slot, (shape, point)) in figure.stickers().take(definition.orbits[0].slots).enumerate() {
            let paint = |point: Point| self.palette.of(origins[point as usize]);
            let signs: String =
                definition.orbits.iter().map(|orbit| &*paint(orbit.point(slot, 0)).sign).collect();
            sheet.put(cell(&shape.seat().0), &format!(" {signs} "), Some(paint(point).colour));
        }
        sheet.text(terminal)
    }

    /// For each orbit, the piece in each slot, with its twist after a `+`.
    fn lists(&self, origins: &[Point], terminal: Terminal) -> String {
        let mut text = String::new();
        for orbit in &self.puzzle.full.orbits {
            let piece = |slot: usize| {
                let mut paints = (0..orbit.twists)
                    .map(|twist| self.palette.of(origins[orbit.point(slot, twist) as usize]))
                    .enumerate();
                match paints.find(|(_, paint)| !paint.sign.is_empty()) {
                    Some((0, paint)) => (paint.sign.clone(), Some(paint.colour)),
                    Some((twist, paint)) => (format!("{}+{twist}", paint.sign), Some(paint.colour)),
                    None => (".".into(), None),
                }
            };
            let digits = |number: usize| number.to_string().len();
            let width = digits(orbit.slots) + if orbit.twists > 1 { 1 + digits(orbit.twists - 1) } else { 0 };
            let chips: Vec<String> = (0..orbit.slots)
                .map(piece)
                .map(|(sign, colour)| terminal.chip(&format!(" {sign:width$} "), colour))
                .collect();
            text += &(terminal.chip(&orbit.name, None) + "\n");
            chips
                .chunks((terminal.columns / (width + 3)).max(1))
                .for_each(|row| text += &(row.join(" ").trim_end().to_owned() + "\n"));
        }
        text
    }
}
