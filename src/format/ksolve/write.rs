//! Writing puzzles and positions.

use super::lines::is_keyword;
use super::scrambles::OPTIMIZED_NAME;
use crate::format::FileError;
use crate::format::export::{Export, push_numbers};
use crate::model::{Definition, Orbit, Piece};
use crate::perm::Point;

/// Refuses a name from elsewhere that a ksolve file would take for a comment or the end of a block.
pub(crate) fn check_names(definition: &Definition) -> Result<(), FileError> {
    let sets = || definition.orbits.iter().map(|orbit| &orbit.name);
    let comment =
        sets().chain(definition.axes.iter().map(|axis| &axis.whole)).find(|name| name.contains('#'));
    let misread = comment.or_else(|| sets().find(|name| is_keyword(name, "End")));
    misread.map_or(Ok(()), |name| Err(FileError::NoKsolveName(name.clone())))
}

/// Writes a `.tws` file. `None` if a twist is known only in part, which the format cannot say.
pub(crate) fn write_definition(export: &Export<'_>) -> Option<String> {
    let name = export.definition.name.split_whitespace().collect::<Vec<_>>().join("_");
    let mut text =
        format!("Name {}\n", name.replace(|symbol: char| symbol == '#' || symbol.is_control(), "_"));
    text.push('\n');
    let slot_moves = SlotMoves::new(export);
    text.reserve(16 * slot_moves.moves.len());
    for (orbit, _) in &export.orbits {
        text.extend(["Set ", &orbit.name, " "]);
        push_numbers(&mut text, [orbit.slots as u32, orbit.twists as u32], ' ');
        text.push('\n');
        for slot in 0..orbit.slots {
            text.push_str("# ");
            push_numbers(&mut text, [slot as u32 + 1], ' ');
            slot_moves
                .at(orbit.point(slot, 0))
                .iter()
                .for_each(|&turn| text.extend([" ", export.moves.as_slice()[usize::from(turn)].name()]));
            text.push('\n');
        }
    }
    text.push_str("\nSolved\n");
    export.orbits.iter().try_for_each(|(orbit, pieces)| push_pieces(&mut text, orbit, pieces))?;
    text.push_str("End\n");
    for turn in export.moves.iter() {
        text.extend(["\nMove ", turn.name(), "\n"]);
        for (orbit, arrivals) in export.arrivals(turn) {
            text.extend([&export.orbits[orbit].0.name, "\n"]);
            push_line(&mut text, arrivals.iter().map(|(source, _)| source + 1));
            if arrivals.iter().any(|(_, twist)| *twist > 0) {
                let mut by_source = vec![0; arrivals.len()];
                arrivals.iter().for_each(|&(source, twist)| by_source[source as usize] = twist);
                push_line(&mut text, by_source);
            }
        }
        text.push_str("End\n");
    }
    Some(text)
}

/// For each point, the moves that take it away, so that a reader can tell which slot is which.
struct SlotMoves {
    ends: Vec<u32>,
    moves: Vec<u16>,
}

impl SlotMoves {
    fn new(export: &Export<'_>) -> Self {
        let turns = || export.moves.iter().zip(0..).filter(|(turn, _)| !turn.is_rotation());
        let mut ends = vec![0; export.definition.points() + 2];
        turns()
            .flat_map(|(turn, _)| turn.cycles().support())
            .for_each(|&point| ends[point as usize + 2] += 1);
        (1..ends.len()).for_each(|index| ends[index] += ends[index - 1]);
        let mut moves = vec![0; ends[ends.len() - 1] as usize];
        for (turn, index) in turns() {
            for &point in turn.cycles().support() {
                moves[ends[point as usize + 1] as usize] = index;
                ends[point as usize + 1] += 1;
            }
        }
        Self { ends, moves }
    }

    fn at(&self, point: Point) -> &[u16] {
        &self.moves[self.ends[point as usize] as usize..self.ends[point as usize + 1] as usize]
    }
}

/// Writes a `.scr` file. `None` if a twist is known only in part.
pub(crate) fn write_position(orbits: &[(&Orbit, Vec<Piece>)], is_optimized: bool) -> Option<String> {
    let mut text = format!("Scramble {}\n", if is_optimized { OPTIMIZED_NAME } else { "position" });
    orbits.iter().try_for_each(|(orbit, pieces)| push_pieces(&mut text, orbit, pieces))?;
    Some(text + "End\n")
}

fn push_line(text: &mut String, numbers: impl IntoIterator<Item = u32>) {
    push_numbers(text, numbers, ' ');
    text.push('\n');
}

fn push_pieces(text: &mut String, orbit: &Orbit, pieces: &[Piece]) -> Option<()> {
    text.extend([&orbit.name, "\n"]);
    push_line(text, pieces.iter().map(|piece| piece.label.saturating_add(1)));
    let is_known = |piece: &Piece| piece.modulus as usize == orbit.twists;
    if pieces.iter().any(|piece| piece.twist > 0 || !is_known(piece)) {
        let twist = |piece: &Piece| {
            if is_known(piece) {
                Some(piece.twist.to_string())
            } else {
                (piece.modulus == 1).then(|| "?".into())
            }
        };
        text.extend([&pieces.iter().map(twist).collect::<Option<Vec<String>>>()?.join(" "), "\n"]);
    }
    Some(())
}
