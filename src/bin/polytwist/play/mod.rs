//! `play`.

mod game;
mod screen;

use super::args::{PUZZLE_HELP, PositionArgs, PuzzleArgs, SeedArgs};
use super::picture::LookArgs;
use super::{Exit, Failure, Session, Status};
use game::Game;
use polytwist::Puzzle;
use polytwist::render::Artist;
use screen::Screen;

#[derive(clap::Args)]
#[group(skip)]
#[command(
    after_help = "Examples:\n  polytwist play megaminx\n  polytwist play triangle\n  printf 123q | polytwist play triangle --seed 1"
)]
pub(crate) struct PlayArgs {
    #[arg(help = PUZZLE_HELP, required = true, allow_negative_numbers = true)]
    puzzle: Vec<String>,
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    start: PositionArgs,
    #[command(flatten)]
    look: LookArgs,
    #[command(flatten)]
    options: PuzzleArgs,
}

#[derive(Clone, Copy)]
enum Instruction {
    Undo,
    Scramble,
    Reset,
    Hint,
    Solve,
    Help,
    Quit,
}

/// Each command's word, its key where moves are single keys, and what it does.
const COMMANDS: [(Instruction, &str, &str, &str); 7] = [
    (Instruction::Undo, "undo", "u", "take back the last entry"),
    (Instruction::Scramble, "scramble", "n", "start from a new random position"),
    (Instruction::Reset, "reset", "r", "start from the solved position"),
    (Instruction::Hint, "hint", "?", "name the next move of a solution"),
    (Instruction::Solve, "solve", "s", "show a solution, and make its moves"),
    (Instruction::Help, "help", "h", "show this"),
    (Instruction::Quit, "quit", "q", "leave"),
];

/// Whether one key can say all: each move is a digit, and undoes itself.
fn takes_keys(puzzle: &Puzzle) -> bool {
    let is_digit = |name: &str| matches!(name.as_bytes(), [b'0'..=b'9']);
    puzzle.moves().orders().all(|(name, order)| is_digit(name) && order == 2)
}

fn command(entry: &str, puzzle: &Puzzle, by_keys: bool) -> Option<Instruction> {
    // Where a letter is a move, it stays one.
    let is_key = |key: &str| {
        entry.eq_ignore_ascii_case(key) && (by_keys || ("hq?".contains(key) && puzzle.alg(entry).is_err()))
    };
    let found = COMMANDS.iter().find(|(_, word, key, _)| entry.eq_ignore_ascii_case(word) || is_key(key));
    found.map(|(command, ..)| *command).or((entry == "exit").then_some(Instruction::Quit))
}

fn help(puzzle: &Puzzle, by_keys: bool) -> String {
    const MOST: usize = 40;
    let moves: Vec<&str> = puzzle.moves().orders().map(|(name, _)| name).take(MOST).collect();
    let more = if puzzle.moves().orders().len() > MOST { " ..." } else { "" };
    let how = if by_keys {
        "Press a move's key to make it"
    } else {
        "Type moves and press Enter; ' turns the other way, and 2 twice"
    };
    let commands =
        COMMANDS.map(|(_, word, key, effect)| format!("  {:9} {effect}", if by_keys { key } else { word }));
    format!("{how}: {}{more}\n{}", moves.join(" "), commands.join("\n"))
}

pub(crate) fn run(args: &PlayArgs, session: &Session) -> Exit {
    let puzzle = args.options.load(&args.puzzle.join(" "), session)?;
    let artist = Artist::new(&puzzle, &args.look.options(&puzzle, session)?)?;
    let (start, aim) = (args.start.read_one(&puzzle, session)?, puzzle.write_slots(puzzle.solved()));
    let goal = puzzle.goal(&Default::default())?;
    if args.start.is_given() {
        puzzle.problem(goal.clone()).check(&start, &session.bounded())?;
    }
    let mut game = Game::new(&puzzle, goal, puzzle.solver(session.solve_options()), start, args.seed.get()?);
    let by_keys = takes_keys(&puzzle);
    let mut message = if by_keys {
        "h helps, q quits."
    } else {
        "Type moves, or scramble, undo, hint, solve, help or quit."
    }
    .to_owned();
    if by_keys && !args.start.is_given() {
        game.scramble()?;
        message = format!("Reach {}.\n{message}", aim.as_deref().unwrap_or("the solved position"));
    }

    let mut screen = Screen::open(by_keys)?;
    let mut status = Status::Done;
    let mut fault: Option<Failure> = None;
    loop {
        let text = format!("{}\n{message}", game.status());
        // Two lines are always kept, so that a short message does not resize the board.
        let notes = text.lines().count().max(2) + if fault.is_some() { 5 } else { 1 };
        screen.show(&format!(
            "{}\n{}\n",
            artist.cells(game.state(), screen.room(notes))?,
            text.trim_end()
        ))?;
        // A slip at the keyboard is part of the game; in a script it is bad input.
        let told = fault.take().map(|fault| screen.tell(&fault));
        status = told.filter(|_| !screen.is_typed()).map_or(status, |told| status.max(told));
        let Some(entry) = screen.read()? else { return Ok(status) };
        let done = match command(entry.trim(), &puzzle, by_keys) {
            Some(Instruction::Quit) => return Ok(status),
            Some(Instruction::Help) => {
                let aim = aim.as_ref().map(|aim| format!("Reach {aim}.\n"));
                Ok(aim.unwrap_or_default() + &help(&puzzle, by_keys))
            }
            Some(Instruction::Undo) => Ok(game.undo()),
            Some(Instruction::Scramble) => game.scramble(),
            Some(Instruction::Reset) => Ok(game.reset()),
            Some(Instruction::Hint) => screen.while_busy(|control| game.hint(control)),
            Some(Instruction::Solve) => screen.while_busy(|control| game.solve(control)),
            None if by_keys => game
                .turn(&entry)
                .or_else(|_| Ok(format!("`{}` does nothing; h helps.", entry.escape_debug()))),
            None => game.turn(&entry),
        };
        message = done.unwrap_or_else(|error| {
            fault = Some(error.into());
            String::new()
        });
    }
}
