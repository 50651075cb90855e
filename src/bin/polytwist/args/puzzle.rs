//! The arguments that name a puzzle and make a variant of it.

use std::path::Path;

use super::has_extension;
use crate::input::read_text;
use crate::{Failure, Session, nearest_command};
use polytwist::puzzle::{Dialect, MoveChoice, Noted, PieceKind};
use polytwist::{Cause, Puzzle, PuzzleOptions};

/// What a puzzle and its moves take, with the positions that a command holds.
const BYTES_PER_STICKER: usize = 600;
pub(crate) const PUZZLE_HELP: &str =
    "A name (megaminx, 5x5), a description (\"c f 1/3\"), or a ksolve, KPuzzle or GAP file";

#[derive(clap::Args)]
#[command(next_help_heading = "Puzzle options")]
pub(crate) struct PuzzleArgs {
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
    pub(crate) fn options(&self) -> PuzzleOptions {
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
    pub(crate) fn load(&self, name: &str, session: &Session) -> Result<Puzzle, Failure> {
        let is_file = name == "-" || has_extension(name, &["tws", "def", "json", "gap"]);
        let puzzle = if is_file { self.read_file(Path::new(name)) } else { self.build(name) }?;
        session.set_aside(BYTES_PER_STICKER * puzzle.definition().points())?;
        Ok(session.noted(Noted { notes: puzzle.notes().to_vec(), value: puzzle }))
    }

    fn read_file(&self, path: &Path) -> Result<Puzzle, Failure> {
        let name = if has_extension(path, &["def"]) { path.file_name() } else { path.file_stem() };
        let read = Puzzle::from_file_text(
            &name.unwrap_or_default().to_string_lossy(),
            &read_text(path)?,
            &self.options(),
        );
        read.map_err(|error| match error.cause() {
            Cause::File(_) => Failure::in_file(path)(error),
            _ => error.into(),
        })
    }

    /// A name wins over a file that happens to be called the same.
    fn build(&self, name: &str) -> Result<Puzzle, Failure> {
        Puzzle::with_options(name, &self.options()).or_else(|error| match error.cause() {
            Cause::UnknownPuzzle { .. } | Cause::Description(_) if Path::new(name).exists() => {
                self.read_file(Path::new(name))
            }
            Cause::UnknownPuzzle { nearest, .. } if nearest.0.is_none() => {
                let first = name.split(' ').next().unwrap_or_default();
                Err(Failure::Usage(match nearest_command(first) {
                    Some(command) => {
                        format!("`{first}` is no puzzle and no command; did you mean `{command}`?")
                    }
                    None => format!("{error}, and no such file; `polytwist list` shows the names"),
                }))
            }
            _ => Err(error.into()),
        })
    }
}
