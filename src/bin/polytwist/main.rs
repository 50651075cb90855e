//! The command line: arguments, the terminal and exit codes. Each command has a file of its own.

#![allow(unreachable_pub)] // Nothing of a program can be reached from outside.

mod algs;
mod apply;
mod args;
mod batch;
mod catalog;
mod cube;
mod discover;
mod distances;
mod explore;
mod failure;
mod input;
mod jobs;
mod machine;
mod manual;
mod merge;
mod modes;
mod optimal;
mod picture;
mod play;
mod prepare;
mod scramble;
mod server;
mod session;
mod signals;
mod solve;
mod tables;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use polytwist::Status;

use failure::Failure;
use session::Session;

const CUT_WORDS: [&str; 6] = ["f", "v", "e", "face", "vertex", "edge"];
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
    modes: modes::ModeArgs,
    #[command(flatten)]
    session: Session,
}

#[derive(Subcommand)]
enum Command {
    /// Solve a position, or one for each line of standard input
    Solve(solve::SolveArgs),
    /// Scrambles of uniformly random positions
    Scramble(scramble::ScrambleArgs),
    /// Train a guide that makes `solve` shorter on a puzzle
    Prepare(prepare::PrepareArgs),
    /// The position after an alg: facelets, cycles and order
    Apply(apply::ApplyArgs),
    /// Expand, invert, simplify, mirror and measure an alg
    Alg(algs::AlgArgs),
    /// Solve 3x3x3 cubes line by line, as the Twentyseven solver does; build their large tables
    Cube(cube::CubeArgs),
    /// The number of positions at each distance from solved, and the farthest ones
    Distances(distances::DistancesArgs),
    /// Short algs that move few pieces, for each orbit
    Discover(discover::DiscoverArgs),
    /// Join the results of `solve --shard` runs
    Merge(merge::MergeArgs),
    /// List, verify and clear the cached tables
    Tables(tables::TablesArgs),
    /// See, reshape, play and solve any puzzle in the browser
    Explore(explore::ExploreArgs),
    /// Play in the terminal
    Play(play::PlayArgs),
    /// The named puzzles
    List,
    /// The critical depths of one cut, and the puzzle at and between them
    Depths(catalog::DepthsArgs),
    /// Print a script that completes polytwist's arguments in a shell
    Completions(manual::CompletionsArgs),
    /// Print the manual page, in roff
    Man,
}

fn main() -> ExitCode {
    let cli = parse(std::env::args_os().collect());
    let session = &cli.session;
    let outcome = session.start().and_then(|()| match cli.command {
        None => modes::run(&cli.modes, session),
        Some(Command::Solve(args)) => solve::run(&args, session),
        Some(Command::Scramble(args)) => scramble::run(&args, session),
        Some(Command::Prepare(args)) => prepare::run(&args, session),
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
    session.finish();
    ExitCode::from(outcome.unwrap_or_else(|failure: Failure| failure.tell()) as u8)
}

fn parse(mut words: Vec<OsString>) -> Cli {
    // A negative depth is no option: `t v -1/5`.
    for index in 2..words.len() {
        let follows_word =
            words[index - 1].to_str().is_some_and(|word| CUT_WORDS.contains(&&*word.to_lowercase()));
        let is_fraction = |size: &&str| {
            !size.starts_with('-')
                && size.parse::<f64>().is_err()
                && size.contains(|symbol: char| symbol.is_ascii_digit())
        };
        let size = words[index].to_str().and_then(|word| word.strip_prefix('-'));
        if let Some(size) = size.filter(|size| follows_word && is_fraction(size)) {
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
type Exit = Result<Status, Failure>;

/// The command whose name is a slip away from a word, if any.
fn nearest_command(word: &str) -> Option<String> {
    let command = Cli::command();
    let names = command
        .get_subcommands()
        .map(|command| (strsim::osa_distance(word, command.get_name()), command.get_name()));
    names.min().filter(|(slips, _)| *slips <= (word.len() / 3).max(1)).map(|(_, name)| name.to_owned())
}
