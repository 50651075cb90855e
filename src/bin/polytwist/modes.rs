//! The pg form: a puzzle and modes, with no command.

use serde_json::{Map, Value};

use super::args::{MetricArgs, PUZZLE_HELP, PuzzleArgs, SeedArgs};
use super::picture::PictureArgs;
use super::session::write_out;
use super::{Exit, Failure, Session};
use polytwist::Puzzle;
use polytwist::Report;
use polytwist::catalog::ExportFormat;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct ModeArgs {
    #[arg(value_name = "PUZZLE", help = PUZZLE_HELP, allow_negative_numbers = true)]
    puzzle: Vec<String>,
    #[command(flatten)]
    modes: Modes,
    /// pg's way to turn its solid view
    #[arg(long, alias = "puzzleorientations", value_name = "JSON", hide = true)]
    puzzleorientation: Option<String>,
    #[command(flatten)]
    metric: MetricArgs,
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    options: PuzzleArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Modes (with none, a summary)")]
struct Modes {
    /// The group order and the numbers of patterns and positions, exact
    #[arg(long)]
    ss: bool,
    /// Canonical sequences per length, and the branching factor
    #[arg(long)]
    canon: bool,
    /// With --canon, the longest length to list
    #[arg(long, value_name = "N", requires = "canon", value_parser = clap::value_parser!(u16).range(..=200))]
    max_depth: Option<u16>,
    /// Export for twsearch and ksolve+
    #[arg(long)]
    ksolve: bool,
    /// Export for cubing.js
    #[arg(long)]
    kpuzzle: bool,
    /// Export for GAP, as Gen and ip
    #[arg(long)]
    gap: bool,
    /// Export for Mathematica
    #[arg(long)]
    mathematica: bool,
    /// Start exports and pictures from the Nth uniformly random position of the seed; 0 is solved
    #[arg(long, value_name = "N")]
    scramble: Option<u64>,
}

/// The output of all modes: texts one after another, or the keys of one JSON object.
#[derive(Default)]
struct Output {
    texts: Vec<String>,
    keys: Map<String, Value>,
}

impl Output {
    fn is_empty(&self) -> bool {
        self.texts.is_empty() && self.keys.is_empty()
    }

    fn add(&mut self, report: &Report, session: &Session) {
        match session.json.then(|| report.json()) {
            Some(Value::Object(keys)) => self.keys.extend(keys),
            _ => self.texts.push(report.to_string()),
        }
    }

    /// A file is written as it is, unless there is a JSON object for it to join.
    fn add_file(&mut self, key: &str, text: String) {
        if self.keys.is_empty() {
            self.texts.push(text)
        } else {
            _ = self.keys.insert(key.into(), text.into())
        }
    }
}

pub(crate) fn run(args: &ModeArgs, session: &Session) -> Exit {
    if args.puzzle.is_empty() {
        return Err(Failure::Usage(
            "name a puzzle, as in `polytwist --ss megaminx`; `polytwist list` shows the names".into(),
        ));
    }
    let (puzzle, modes) = (args.options.load(&args.puzzle.join(" "), session)?, &args.modes);
    let start = match modes.scramble {
        Some(index @ 1..) => {
            puzzle.prepare(&session.bounded())?;
            puzzle.random_position(args.seed.get()?, index - 1)?
        }
        _ => puzzle.solved().clone(),
    };
    let mut output = Output::default();
    if modes.ss {
        output.add(&Report::sizes(&puzzle, session.is_verbose(), &session.bounded())?, session);
    }
    if modes.canon {
        let length = modes.max_depth.map(usize::from);
        output.add(&Report::canon(&puzzle, args.metric.get(), length, &session.bounded())?, session);
    }
    let exports = [
        (modes.ksolve, "ksolve", ExportFormat::Ksolve),
        (modes.kpuzzle, "kpuzzle", ExportFormat::KPuzzle),
        (modes.gap, "gap", ExportFormat::Gap),
        (modes.mathematica, "mathematica", ExportFormat::Mathematica),
    ];
    for (_, key, format) in exports.into_iter().filter(|(is_asked, ..)| *is_asked) {
        let mut text = puzzle.export(format, &start)?;
        text.insert_str(0, &banner(&puzzle, format, session));
        output.add_file(key, text);
    }
    let is_picture = args.picture.is_asked(!output.is_empty())?;
    if args.puzzleorientation.is_some() {
        if is_picture {
            return Err(Failure::Usage(
                "pg's --puzzleorientation is not supported; turn the puzzle with rotations, as in `--3d --alg \"Rv Uv\"`".into(),
            ));
        }
        session.note("note: --puzzleorientation is skipped, as it concerns pictures only");
    }
    if is_picture {
        match args.picture.run(&puzzle, &start, !output.is_empty(), session)? {
            Some(svg) => output.add_file("svg", svg),
            None if output.is_empty() => return Ok(super::Status::Done),
            None => {}
        }
    }
    if output.is_empty() {
        output.add(&Report::summary(&puzzle, &session.bounded())?, session);
    }
    output.texts.extend((!output.keys.is_empty()).then(|| format!("{}\n", Value::Object(output.keys))));
    output.texts.iter().try_fold(super::Status::Done, |_, text| write_out(text.as_bytes()))
}

/// A comment that says where an export came from. It holds no text of the user's.
fn banner(puzzle: &Puzzle, format: ExportFormat, session: &Session) -> String {
    let mut words = format!("Written by polytwist {}", env!("CARGO_PKG_VERSION"));
    words.extend(puzzle.description().map(|description| format!(" from {description}")));
    if session.is_verbose() {
        let pieces: Vec<usize> = puzzle.definition().orbit_sizes().map(|(_, pieces, _)| pieces).collect();
        let (orbits, moves) = (pieces.len(), puzzle.moves().orders().len());
        words += &format!(": {} pieces in {orbits} orbits, {moves} moves", pieces.iter().sum::<usize>());
    }
    match format {
        ExportFormat::Ksolve | ExportFormat::Gap if !session.quiet => format!("# {words}\n"),
        ExportFormat::Mathematica if !session.quiet => format!("(* {words} *)\n"),
        _ => String::new(),
    }
}
