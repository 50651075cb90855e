//! The arguments that name a puzzle and make a variant of it.

use std::path::Path;

use super::has_extension;
use crate::cli::input::read_text;
use crate::cli::{Failure, Session, command_names};
use crate::geometry::DepthNote;
use crate::puzzle::{Dialect, MoveChoice, PieceKind};
use crate::text::{Noted, nearest};
use crate::{Cause, Puzzle, PuzzleOptions};

pub const PUZZLE_HELP: &str =
    "A name (megaminx, 5x5), a description (\"c f 1/3\"), or a ksolve, KPuzzle or GAP file";

#[derive(clap::Args)]
#[command(next_help_heading = "Puzzle options")]
pub struct PuzzleArgs {
    /// Only these moves: U,R,F2
    #[arg(long, value_name = "LIST")]
    moves: Option<String>,
    /// The middle slices too
    #[arg(long)]
    allmoves: bool,
    /// Outer blocks in place of inner slices
    #[arg(long)]
    outerblockmoves: bool,
    /// On a tetrahedron, every slice from the vertex but the face layer
    #[arg(long)]
    vertexmoves: bool,
    /// Rotations of the whole puzzle as moves too
    #[arg(long)]
    rotations: bool,
    /// Leave out pieces with three or more stickers
    #[arg(long)]
    nocorners: bool,
    /// Leave out pieces with two stickers
    #[arg(long)]
    noedges: bool,
    /// Leave out pieces with one sticker
    #[arg(long, alias = "nocentres")]
    nocenters: bool,
    /// Leave out these orbits
    #[arg(long, value_name = "LIST")]
    omit: Option<String>,
    /// Pieces have no twist
    #[arg(long)]
    noorientation: bool,
    /// A piece in the middle of a face shows how it is turned
    #[arg(long, alias = "orientcentres")]
    orientcenters: bool,
    /// Hold one corner still, turning the rest of the puzzle instead
    #[arg(long, group = "hold")]
    fixcorner: bool,
    /// Hold one edge still
    #[arg(long, group = "hold")]
    fixedge: bool,
    /// Hold one centre still
    #[arg(long, group = "hold", alias = "fixcentre")]
    fixcenter: bool,
    /// Draw the corners grey
    #[arg(long)]
    graycorners: bool,
    /// Draw the edges grey
    #[arg(long)]
    grayedges: bool,
    /// Draw the centres grey
    #[arg(long)]
    graycenters: bool,
    /// In exports, drop still slots and implied twists, and split orbits into their connected parts
    #[arg(long)]
    optimize: bool,
    /// Take a rounded depth as typed, not as the critical depth that it is near
    #[arg(long)]
    exact_depths: bool,
    /// old: on big cubes, lower case is the inner slice alone
    #[arg(long, value_parser = ["sign", "old"], default_value = "sign")]
    notation: String,
    /// The faces of a facelet string, and of sticker numbers [default on cubes: URFDLB]
    #[arg(long, value_name = "ORDER")]
    face_order: Option<String>,
}

fn kinds(flags: [bool; 3]) -> Vec<PieceKind> {
    [PieceKind::Corner, PieceKind::Edge, PieceKind::Center]
        .into_iter()
        .zip(flags)
        .filter(|(_, flag)| *flag)
        .map(|(kind, _)| kind)
        .collect()
}

impl PuzzleArgs {
    pub fn options(&self) -> PuzzleOptions {
        PuzzleOptions {
            moves: MoveChoice {
                list: self.moves.clone(),
                middle_slices: self.allmoves,
                outer_blocks: self.outerblockmoves,
                from_vertices: self.vertexmoves,
                rotations: self.rotations,
                hold: kinds([self.fixcorner, self.fixedge, self.fixcenter]).pop(),
            },
            without: kinds([self.nocorners, self.noedges, self.nocenters]),
            omit: self.omit.clone(),
            no_orientation: self.noorientation,
            orient_centers: self.orientcenters,
            gray: kinds([self.graycorners, self.grayedges, self.graycenters]),
            optimize: self.optimize,
            exact_depths: self.exact_depths,
            dialect: if self.notation == "old" { Dialect::Old } else { Dialect::Sign },
            face_order: self.face_order.clone(),
        }
    }

    /// Builds or reads the puzzle, and passes on any note about its depths or its file.
    pub fn load(&self, name: &str, session: &Session) -> Result<Puzzle, Failure> {
        let (options, path) = (self.options(), Path::new(name));
        let from_file = || {
            let file = if has_extension(path, &["def"]) { path.file_name() } else { path.file_stem() };
            let read = Puzzle::from_file_text(
                &file.unwrap_or_default().to_string_lossy(),
                &read_text(path)?,
                &options,
            );
            let puzzle = read.map_err(|error| match error.cause() {
                Cause::File(_) => Failure::in_file(path)(error),
                _ => error.into(),
            })?;
            let notes = puzzle.file_notes().to_vec();
            Ok(session.noted(Noted { value: puzzle, notes }))
        };
        if name == "-" || has_extension(name, &["tws", "def", "json", "gap"]) {
            return from_file();
        }
        // A name wins over a file that happens to be called the same.
        let puzzle = Puzzle::with_options(name, &options).or_else(|error| match error.cause() {
            Cause::UnknownPuzzle { .. } | Cause::Description(_) if path.exists() => from_file(),
            Cause::UnknownPuzzle { nearest: none, .. } if none.0.is_none() => {
                let first = name.split(' ').next().unwrap_or_default();
                Err(Failure::Usage(match nearest(first, command_names()).0 {
                    Some(command) => {
                        format!("`{first}` is no puzzle and no command; did you mean `{command}`?")
                    }
                    None => format!("{error}, and no such file; `polytwist list` shows the names"),
                }))
            }
            _ => Err(error.into()),
        })?;
        for note in puzzle.notes() {
            match note {
                DepthNote::Snapped { .. } => {
                    session.note(format_args!("note: {note} (--exact-depths takes it as typed)"))
                }
                _ => session.note(format_args!("warning: {note}")),
            }
        }
        Ok(puzzle)
    }
}
