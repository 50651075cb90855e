//! The command line: arguments, the terminal and exit codes. Each command has a file of its own.

mod algs;
mod apply;
mod args;
mod batch;
mod catalog;
mod checkpoint;
mod cube;
mod discover;
mod distances;
mod explore;
mod failure;
mod input;
mod manual;
mod merge;
mod modes;
mod optimal;
mod picture;
mod play;
mod scramble;
mod session;
mod shard;
mod solve;
mod stored;
mod tables;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use failure::{Failure, Status};
use session::Session;

const EXAMPLES: &str = "\
Examples:
  polytwist megaminx                               pieces, moves and number of positions
  polytwist --ss -v c f 0.333                      the number, explained
  polytwist solve \"d f 0.7\" \"R U2 F' BL\"           solve the position after an alg
  polytwist scramble fto -n 5                      scrambles of uniformly random positions
  polytwist --ksolve --moves U,R 3x3x3 > ur.tws    export for twsearch
  polytwist --svg --3d --alg \"R U\" skewb > a.svg   a picture
  polytwist explore                                see and play any puzzle in the browser

Exit status: 0 done; 1 no answer; 2 bad input.";

/// Build, count, solve, export and play any twisty puzzle cut from a Platonic solid
#[derive(Parser)]
#[command(name = "polytwist", version, after_help = EXAMPLES, arg_required_else_help = true, args_override_self = true)]
#[command(
    override_usage = "polytwist [MODE...] [OPTIONS] PUZZLE\n       polytwist COMMAND [OPTIONS] ...",
    max_term_width = 110
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    modes: modes::Args,
    #[command(flatten)]
    session: Session,
}

#[derive(Subcommand)]
enum Command {
    /// Solve a position, or one for each line of standard input
    Solve(solve::Args),
    /// Scrambles of uniformly random positions
    Scramble(scramble::Args),
    /// The position after an alg: facelets, cycles and order
    Apply(apply::Args),
    /// Expand, invert, simplify, mirror and measure an alg
    Alg(algs::Args),
    /// Solve 3x3x3 cubes line by line, as the Twentyseven solver does; build their large tables
    Cube(cube::Args),
    /// The number of positions at each distance from solved, and the farthest ones
    Distances(distances::Args),
    /// Short algs that move few pieces, for each orbit
    Discover(discover::Args),
    /// Join the results of `solve --shard` runs
    Merge(merge::Args),
    /// List, verify and clear the cached tables
    Tables(tables::Args),
    /// See, reshape, play and solve any puzzle in the browser
    Explore(explore::Args),
    /// Play in the terminal
    Play(play::Args),
    /// The named puzzles
    List,
    /// The critical depths of one cut, and the puzzle at and between them
    Depths(catalog::DepthsArgs),
    /// Print a script that completes polytwist's arguments in a shell
    Completions(manual::CompletionsArgs),
    /// Print the manual page, in roff
    Man,
}

/// Runs the program with the arguments of the process.
pub fn main() -> ExitCode {
    let cli = parse(std::env::args_os().collect());
    let session = &cli.session;
    let outcome = session.start().and_then(|()| match cli.command {
        None => modes::run(&cli.modes, session),
        Some(Command::Solve(args)) => solve::run(&args, session),
        Some(Command::Scramble(args)) => scramble::run(&args, session),
        Some(Command::Apply(args)) => apply::run(&args, session),
        Some(Command::Alg(args)) => algs::run(&args, session),
        Some(Command::Cube(args)) => cube::run(&args, session),
        Some(Command::Distances(args)) => distances::run(&args, session),
        Some(Command::Discover(args)) => discover::run(&args, session),
        Some(Command::Merge(args)) => merge::run(&args, session),
        Some(Command::Tables(args)) => tables::run(&args, session),
        Some(Command::Explore(args)) => explore::run(&args, session),
        Some(Command::Play(args)) => play::run(&args, session),
        Some(Command::List) => catalog::list(session),
        Some(Command::Depths(args)) => catalog::depths(&args, session),
        Some(Command::Completions(args)) => manual::completions(&args, Cli::command()),
        Some(Command::Man) => manual::man(Cli::command()),
    });
    ExitCode::from(outcome.unwrap_or_else(|failure: Failure| failure.tell()) as u8)
}

fn parse(mut words: Vec<OsString>) -> Cli {
    // A negative depth is no option: `t v -1/5`.
    for index in 2..words.len() {
        let follows_cut =
            words[index - 1].to_str().is_some_and(|word| word.parse::<crate::geometry::CutKind>().is_ok());
        let depth = words[index]
            .to_str()
            .and_then(|word| word.strip_prefix('-'))
            .filter(|size| follows_cut && !size.starts_with('-') && size.len() > 1);
        if let Some(size) = depth.filter(|size| {
            size.parse::<f64>().is_err() && size.contains(|symbol: char| symbol.is_ascii_digit())
        }) {
            words[index] = format!("−{size}").into();
        }
    }
    let mut command = Cli::command();
    let mut matches = command.try_get_matches_from_mut(&words).unwrap_or_else(|error| error.exit());
    // Options before a command are that command's.
    let is_given = |arg: &clap::Arg| {
        !arg.is_global_set()
            && matches.try_contains_id(arg.get_id().as_str()).is_ok()
            && matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
    };
    if let Some(name) = matches.subcommand_name().filter(|_| command.get_arguments().any(is_given)) {
        let place = words.iter().skip(1).position(|word| word == name).unwrap_or(0);
        words[1..=place + 1].rotate_right(1);
        matches = command.try_get_matches_from_mut(&words).unwrap_or_else(|error| error.exit());
    }
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

/// What a command returns.
type Outcome = Result<Status, Failure>;

fn command_names() -> Vec<String> {
    Cli::command().get_subcommands().map(|command| command.get_name().to_owned()).collect()
}
