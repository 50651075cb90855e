//! The groups of arguments that several commands take.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::input::read_text;
use super::{Failure, Session, command_names};
use crate::geometry::DepthNote;
use crate::puzzle::{Dialect, MoveChoice, PieceKind};
use crate::text::nearest;
use crate::{Cause, GoalOptions, Metric, Puzzle, PuzzleOptions, State};

pub const PUZZLE_HELP: &str =
    "A name (megaminx, 5x5), a description (\"c f 1/3\"), or a ksolve or KPuzzle file";

#[derive(clap::Args)]
#[command(next_help_heading = "Puzzle options")]
pub struct PuzzleArgs {
    /// Only these moves: U,R,F2
    #[arg(long, value_name = "LIST", conflicts_with_all = ["allmoves", "outerblockmoves", "vertexmoves"])]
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

pub fn has_extension(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    path.as_ref()
        .extension()
        .is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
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

    /// Builds or reads the puzzle, and passes on any note about its depths.
    pub fn load(&self, name: &str, session: &Session) -> Result<Puzzle, Failure> {
        let (options, path) = (self.options(), Path::new(name));
        let from_file = || {
            let puzzle = Puzzle::from_file_text(
                &path.file_stem().unwrap_or_default().to_string_lossy(),
                &read_text(path)?,
                &options,
            );
            puzzle.map_err(|error| {
                if matches!(error.cause(), Cause::File(_)) {
                    Failure::in_file(path)(error)
                } else {
                    error.into()
                }
            })
        };
        if name == "-" || has_extension(name, &["tws", "def", "json"]) {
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

#[derive(clap::Args)]
#[command(next_help_heading = "Position")]
#[group(multiple = false)]
pub struct PositionArgs {
    /// The colour of every sticker, face by face and row by row, in any symbols
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    facelets: Option<String>,
    /// Cycles of pieces: "UF UR UB", or "(UF UR) (URF UBR) (DFR)+"
    #[arg(long, value_name = "CYCLES")]
    cycles: Option<String>,
    /// A .scr file or a KPuzzle pattern
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
}

impl PositionArgs {
    pub fn is_given(&self) -> bool {
        self.facelets.is_some() || self.cycles.is_some() || self.state.is_some()
    }

    /// The positions given, if any. A `.scr` file may hold several.
    pub fn read(&self, puzzle: &Puzzle) -> Result<Option<Vec<State>>, Failure> {
        Ok(match (&self.facelets, &self.cycles, &self.state) {
            (Some(text), ..) => Some(vec![puzzle.read_facelets(text)?]),
            (_, Some(text), _) => Some(vec![puzzle.read_cycles(text)?]),
            (.., Some(path)) => Some(puzzle.read_states(&read_text(path)?).map_err(Failure::in_file(path))?),
            _ => None,
        })
    }

    /// The one position given, or else the solved one.
    pub fn read_one(&self, puzzle: &Puzzle) -> Result<State, Failure> {
        match self.read(puzzle)?.as_deref() {
            None => Ok(puzzle.solved().clone()),
            Some([state]) => Ok(state.clone()),
            Some(states) => Err(Failure::Usage(format!(
                "this file holds {} positions, and this command starts from one",
                states.len()
            ))),
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Goal")]
pub struct GoalArgs {
    /// Only these pieces or orbits matter: DF,DR,DB,DL
    #[arg(long, value_name = "PIECES")]
    only: Vec<String>,
    /// These pieces or orbits do not matter
    #[arg(long, value_name = "PIECES")]
    ignore: Vec<String>,
    /// These need only their twist
    #[arg(long, value_name = "PIECES")]
    orient_only: Vec<String>,
    /// These need only their place
    #[arg(long, value_name = "PIECES")]
    permute_only: Vec<String>,
    /// Reach the position after this alg, or in this file; with several, any one will do
    #[arg(long, value_name = "ALG|FILE")]
    goal: Vec<String>,
    /// The puzzle must end in its starting orientation
    #[arg(long)]
    fixed_frame: bool,
}

impl GoalArgs {
    pub fn is_given(&self) -> bool {
        let lists = [&self.only, &self.ignore, &self.orient_only, &self.permute_only, &self.goal];
        self.fixed_frame || lists.iter().any(|list| !list.is_empty())
    }

    pub fn options(&self, puzzle: &Puzzle) -> Result<GoalOptions, Failure> {
        let [only, ignore, orient_only, permute_only] =
            [&self.only, &self.ignore, &self.orient_only, &self.permute_only]
                .map(|lists| (!lists.is_empty()).then(|| lists.join(",")));
        let mut options = GoalOptions {
            only,
            ignore,
            orient_only,
            permute_only,
            fixed_frame: self.fixed_frame,
            ..GoalOptions::default()
        };
        for goal in &self.goal {
            let path = Path::new(goal);
            match puzzle.after(goal) {
                Err(_) if path.exists() || has_extension(goal, &["scr", "json", "tws"]) => {
                    puzzle.add_goal_file(&mut options, &read_text(path)?).map_err(Failure::in_file(path))?;
                }
                state => options.targets.push(state?),
            }
        }
        Ok(options)
    }
}

#[derive(clap::Args)]
pub struct MetricArgs {
    /// half: any amount of one move counts 1; quarter: each step does
    #[arg(long, value_parser = ["half", "quarter"], default_value = "half")]
    metric: String,
}

impl MetricArgs {
    pub fn get(&self) -> Metric {
        if self.metric == "quarter" { Metric::Quarter } else { Metric::Half }
    }
}

#[derive(clap::Args)]
pub struct SeedArgs {
    /// The same random positions every time: any number or word
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<String>,
}

impl SeedArgs {
    pub fn get(&self) -> Result<u64, Failure> {
        use rand::TryRng;
        match &self.seed {
            Some(seed) => Ok(seed.parse().unwrap_or_else(|_| xxhash_rust::xxh3::xxh3_64(seed.as_bytes()))),
            None => rand::rngs::SysRng
                .try_next_u64()
                .map_err(|error| Failure::NoAnswer(format!("the system gives no random numbers: {error}"))),
        }
    }
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim_end_matches('s').replace(',', ".").parse().ok();
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or_else(|| "write a number of seconds, such as 0.5".into())
}

/// An alg given as one or more words, or on standard input for `-`.
pub fn alg_text(words: &[String]) -> Result<String, Failure> {
    if words == ["-"] { read_text(Path::new("-")) } else { Ok(words.join(" ")) }
}
