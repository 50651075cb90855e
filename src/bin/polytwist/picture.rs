//! `--svg`, `--png` and the options that say how a puzzle looks.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::args::{GoalArgs, PositionArgs};
use super::input::read_text;
use super::session::write_out;
use super::{Failure, Session};
use polytwist::puzzle::Alg;
use polytwist::puzzle::Story;
use polytwist::render::{Artist, Drawing, PictureOptions, View};
use polytwist::{Puzzle, State};

/// What one sticker takes in a figure and in its SVG.
const BYTES_PER_SHAPE: usize = 1200;

/// How a puzzle looks, in pictures and in games.
#[derive(clap::Args)]
#[command(next_help_heading = "Pictures")]
pub(crate) struct LookArgs {
    /// Colours of faces, as in U=yellow,F=#0a0; or colorblind, a set that colour-blind eyes tell apart
    #[arg(long, value_name = "LIST", alias = "colours")]
    colors: Option<String>,
    /// Your own SVG of the solved puzzle, with sticker ids such as EDGES-l3-o1
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
}

impl LookArgs {
    pub(crate) fn options(&self, puzzle: &Puzzle, session: &Session) -> Result<PictureOptions, Failure> {
        let read = |path: &PathBuf| {
            let svg = read_text(path)?;
            let drawing = Drawing::read(&svg, puzzle).map_err(Failure::in_file(path))?;
            if svg.contains("<text") || svg.contains("<image") {
                session.note("warning: the picture's text and bitmaps are left out; convert them to paths");
            }
            Ok::<_, Failure>(drawing)
        };
        let drawing = self.picture.as_ref().map(read).transpose()?;
        Ok(PictureOptions { colors: self.colors.clone(), drawing, ..PictureOptions::default() })
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Pictures")]
#[group(skip)]
pub(crate) struct PictureArgs {
    /// Draw the puzzle as SVG: its net, unless another view is asked for
    #[arg(long)]
    svg: bool,
    /// Draw it as PNG
    #[arg(long, conflicts_with_all = ["svg", "animate"])]
    png: bool,
    /// The shaded solid view
    #[arg(long = "3d", conflicts_with = "view")]
    solid: bool,
    /// top: the top face and the stickers that border it, as on an alg sheet
    #[arg(long, value_parser = ["net", "3d", "top"])]
    view: Option<String>,
    /// Draw the position after this alg
    #[arg(long, value_name = "ALG")]
    alg: Option<String>,
    /// Draw the position that this alg solves
    #[arg(long, value_name = "ALG")]
    case: Option<String>,
    /// Number the stickers
    #[arg(long)]
    labels: bool,
    /// An SVG that plays the alg, the case or the scramble
    #[arg(long)]
    animate: bool,
    /// The longer side of a PNG [default: 1000]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(16..=8192))]
    size: Option<u32>,
    /// Write the picture to this .svg or .png file
    #[arg(long, short = 'o', value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    look: LookArgs,
    #[command(flatten)]
    start: PositionArgs,
    #[command(flatten)]
    goal: GoalArgs,
}

fn usage<T>(message: impl Into<String>) -> Result<T, Failure> {
    Err(Failure::Usage(message.into()))
}

impl PictureArgs {
    /// Any option of a picture asks for one, unless it could be taken for an option of another mode.
    pub(crate) fn is_asked(&self, has_other_modes: bool) -> Result<bool, Failure> {
        let texts = [&self.view, &self.alg, &self.case, &self.look.colors];
        let has_options = texts.iter().any(|text| text.is_some())
            || [&self.output, &self.look.picture].iter().any(|path| path.is_some())
            || self.labels
            || self.size.is_some();
        match self.svg || self.png || self.solid || self.animate {
            true => Ok(true),
            false if has_options && !has_other_modes => Ok(true),
            false if has_options || self.start.is_given() || self.goal.is_given() => {
                usage("here, algs, positions, goals, colours and --output are for pictures only; add --svg")
            }
            false => Ok(false),
        }
    }

    /// Draws the picture. SVG for standard output is returned, to join what other modes print.
    pub(crate) fn run(
        &self,
        puzzle: &Puzzle,
        scrambled: &State,
        has_other_modes: bool,
        session: &Session,
    ) -> Result<Option<String>, Failure> {
        let is_png = self.is_png()?;
        if is_png && self.output.is_none() && (has_other_modes || std::io::stdout().is_terminal()) {
            return usage("a PNG is no text; give it a file, as in `--output puzzle.png`");
        }
        let view = match self.view.as_deref() {
            Some("top") => View::Top,
            view if self.solid || view == Some("3d") => View::Solid,
            _ => View::Net,
        };
        let (goal, look) = (self.goal.options(puzzle, session)?, self.look.options(puzzle, session)?);
        let size = self.size.unwrap_or(1000);
        session.set_aside(BYTES_PER_SHAPE * puzzle.definition().points() + 4 * size.pow(2) as usize)?;
        let artist = Artist::new(puzzle, &PictureOptions { view, labels: self.labels, goal, ..look })?;
        let (start, alg) = self.story(puzzle, &artist, scrambled, session)?;
        let bytes = if is_png {
            artist.png(&start, &alg, size)?
        } else {
            let svg = if self.animate { artist.animation(&start, &alg) } else { artist.svg(&start, &alg) }?;
            if self.output.is_none() {
                return Ok(Some(svg));
            }
            svg.into_bytes()
        };
        match &self.output {
            Some(path) => std::fs::write(path, bytes)
                .or_else(|error| usage(format!("cannot write `{}`: {error}", path.display())))?,
            None => _ = write_out(&bytes)?,
        }
        Ok(None)
    }

    /// Checks the file's name too, so that a slip of the hand costs the user no puzzle and no drawing.
    fn is_png(&self) -> Result<bool, Failure> {
        let Some(path) = &self.output else { return Ok(self.png) };
        let real = |path: &Path| path.canonicalize().ok();
        if self.look.picture.as_deref().and_then(real).is_some_and(|source| real(path) == Some(source)) {
            return usage(format!("`{}` is your own picture, so it is left as it is", path.display()));
        }
        let extension = path.extension().map(|extension| extension.to_ascii_lowercase());
        match extension.as_ref().and_then(|extension| extension.to_str()) {
            Some("png") if !self.svg && !self.animate => Ok(true),
            Some("svg") if !self.png => Ok(false),
            _ => usage(format!(
                "`{}` must end in .svg for an SVG or an animation, or in .png for a PNG",
                path.display()
            )),
        }
    }

    /// The position to start from, and the alg that follows it.
    fn story(
        &self,
        puzzle: &Puzzle,
        artist: &Artist,
        scrambled: &State,
        session: &Session,
    ) -> Result<(State, Alg), Failure> {
        let reader = self.goal.reader(puzzle, session);
        let Story { start, setup, alg } =
            self.start.story(self.alg.as_deref().unwrap_or_default(), &reader)?;
        if start.is_some() && scrambled != puzzle.solved() {
            return usage("give a position or --scramble, not both");
        }
        let case = self.case.as_deref().map(|text| reader.case(text)).transpose()?;
        let mut start = start.unwrap_or_else(|| scrambled.clone());
        if let Some(case) = &case {
            start = artist.case(&start, case)?;
        }
        let start = start.after(&setup)?;
        let alg = Some(alg).filter(|alg| alg.moves() > 0);
        match (alg, case) {
            (Some(alg), _) => Ok((start, alg)),
            _ if !self.animate => Ok((start, Alg::default())),
            (_, Some(case)) => Ok((start, case)),
            _ if start == *puzzle.solved() => {
                usage("--animate needs moves to play: --alg, --case or --scramble")
            }
            _ => {
                let scramble = puzzle.solver(session.solve_options()).scramble(&start, &session.bounded())?;
                Ok((puzzle.solved().clone(), puzzle.moves().alg(scramble.steps())))
            }
        }
    }
}
