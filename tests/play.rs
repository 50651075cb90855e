//! The terminal game, through pipes and in a real terminal.
#![cfg(feature = "cli")]

use assert_cmd::cargo::cargo_bin_cmd;

fn piped(words: &[&str], input: &str) -> String {
    let played =
        cargo_bin_cmd!().args(["play", "--no-cache"]).args(words).write_stdin(input).assert().success();
    String::from_utf8(played.get_output().stdout.clone()).unwrap()
}

/// The letters and arrows of the last triangle drawn: top, left, right.
fn last_triangle(output: &str) -> Vec<String> {
    let board = output.rsplit("triangle:").nth(1).unwrap();
    let signs: Vec<&str> = board.split_whitespace().filter(|word| word.ends_with(['↑', '↓'])).collect();
    signs[signs.len() - 3..].iter().map(|&sign| sign.into()).collect()
}

#[test]
fn typed_moves_turn_the_net_and_undo_takes_them_back() {
    let output = piped(&["2x2x2"], "R\nU F\nundo\nR'\nquit\nR\n");
    let after_r = "      U F\n      U F\n  L L F D R R U B\n  L L F D R R U B\n      D B\n      D B\n";
    assert_eq!(output.matches(after_r).count(), 2);
    assert!(output.ends_with("2x2x2: Solved in 2 moves!\n"));
    assert_eq!(output.matches("Solved").count(), 1);
}

#[test]
fn hints_lead_home_and_so_does_solve() {
    for puzzle in ["skewb", "triangle"] {
        let entry = |word: &str, key: &str| format!("{}\n", if puzzle == "triangle" { key } else { word });
        let start = entry("scramble", "n");
        let solved = piped(&[puzzle, "--seed", "5"], &(start.clone() + &entry("solve", "s")));
        assert!(solved.contains("Solved in"), "{puzzle}");
        let solution = solved.rsplit("Solution: ").next().unwrap().trim();
        assert!(
            piped(&[puzzle, "--seed", "5"], &(start.clone() + solution)).contains("Solved in"),
            "{puzzle}"
        );
        assert!(
            piped(&[puzzle, "--seed", "5"], &(start + &entry("hint", "?"))).contains("Hint: "),
            "{puzzle}"
        );
    }
}

#[test]
fn a_bad_line_is_pointed_at_and_the_game_goes_on() {
    let played = cargo_bin_cmd!().args(["play", "megaminx"]).write_stdin("R Q\nU\nU'\n").assert().code(2);
    let output = played.get_output();
    assert!(String::from_utf8_lossy(&output.stderr).contains("R Q\n  |   ^"));
    assert!(String::from_utf8_lossy(&output.stdout).contains("Solved in 2 moves"));
}

#[test]
fn the_triangle_starts_unsolved_and_each_key_swaps_two_letters() {
    let starts: std::collections::BTreeSet<_> =
        (0..40).map(|seed| last_triangle(&piped(&["triangle", "--seed", &seed.to_string()], "q"))).collect();
    assert!(starts.len() > 10 && starts.iter().all(|start| *start != ["B↑", "A↑", "C↑"]));
    let after = |keys: &str| last_triangle(&piped(&["triangle", "--cycles", ""], keys));
    assert_eq!(after("1"), ["A↓", "B↓", "C↑"]);
    assert_eq!(after("2"), ["B↑", "C↓", "A↓"]);
    assert_eq!(after("hx 3\r\nq1"), ["C↓", "A↑", "B↓"]);
}

#[cfg(target_os = "linux")]
mod terminal {
    use std::fs::File;
    use std::io::{Read, Write};
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::mpsc::{Receiver, channel};
    use std::time::Duration;

    const LEAVE_SCREEN: &str = "\x1b[?1049l";

    struct Terminal {
        keyboard: File,
        line: File,
        game: Child,
        output: Receiver<u8>,
    }

    impl Terminal {
        fn start(words: &[&str]) -> Self {
            let open = |path: &str| {
                File::options().read(true).write(true).custom_flags(libc::O_NOCTTY).open(path).unwrap()
            };
            let keyboard = open("/dev/ptmx");
            let (own, size) =
                (keyboard.as_raw_fd(), libc::winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 });
            let mut number: libc::c_uint = 0;
            // SAFETY: the descriptor is open, and each request gets the type that it reads or writes.
            let failed = unsafe {
                libc::unlockpt(own)
                    | libc::ioctl(own, libc::TIOCSWINSZ, &size)
                    | libc::ioctl(own, libc::TIOCGPTN, &mut number)
            };
            assert_eq!(failed, 0);
            let line = open(&format!("/dev/pts/{number}"));
            let mut command = Command::new(env!("CARGO_BIN_EXE_polytwist"));
            command
                .args(["play", "--no-cache"])
                .args(words)
                .env("TERM", "xterm")
                .env("COLORTERM", "truecolor")
                .env_remove("NO_COLOR");
            command
                .stdin(line.try_clone().unwrap())
                .stdout(line.try_clone().unwrap())
                .stderr(line.try_clone().unwrap());
            // SAFETY: both calls are safe between fork and exec. They make this terminal the game's own.
            unsafe {
                command.pre_exec(|| {
                    libc::setsid();
                    libc::ioctl(0, libc::TIOCSCTTY, 0);
                    Ok(())
                });
            }
            let ((sender, output), screen) = (channel(), keyboard.try_clone().unwrap());
            std::thread::spawn(move || {
                std::io::BufReader::new(screen)
                    .bytes()
                    .map_while(Result::ok)
                    .try_for_each(|byte| sender.send(byte))
            });
            Self { game: command.spawn().unwrap(), keyboard, line, output }
        }

        /// Types, and returns what is shown up to `awaited`.
        fn type_until(&mut self, keys: &str, awaited: &str) -> String {
            self.keyboard.write_all(keys.as_bytes()).unwrap();
            let mut shown = Vec::new();
            while !shown.ends_with(awaited.as_bytes()) {
                let byte = self.output.recv_timeout(Duration::from_secs(120));
                shown.push(
                    byte.unwrap_or_else(|_| panic!("no {awaited:?} in {}", String::from_utf8_lossy(&shown))),
                );
            }
            String::from_utf8(shown).unwrap()
        }

        fn edits_lines(&self) -> bool {
            // SAFETY: zero is a valid `termios`, and the descriptor is open.
            let settings = unsafe {
                let mut settings = std::mem::zeroed();
                assert_eq!(libc::tcgetattr(self.line.as_raw_fd(), &mut settings), 0);
                settings
            };
            settings.c_lflag & (libc::ICANON | libc::ECHO) == libc::ICANON | libc::ECHO
        }

        /// Types the last keys, checks that the terminal is as it was, and returns the exit status.
        fn end(mut self, keys: &str) -> Option<i32> {
            self.type_until(keys, LEAVE_SCREEN);
            let status = self.game.wait().unwrap().code();
            assert!(self.edits_lines());
            status
        }
    }

    #[test]
    fn single_keys_act_at_once_and_every_way_out_restores_the_terminal() {
        let ways =
            [("q", 0), ("\x03", 0), ("\x04", 0), ("", libc::SIGTERM), ("", libc::SIGHUP), ("", libc::SIGINT)];
        for (keys, signal) in ways {
            let mut terminal = Terminal::start(&["triangle", "--cycles", ""]);
            terminal.type_until("", "q quits");
            assert!(!terminal.edits_lines());
            terminal.type_until("h", "leave");
            terminal.type_until("22", "Solved in 2 moves!");
            if signal > 0 {
                // SAFETY: the process is our child, and has not been waited for.
                unsafe { libc::kill(terminal.game.id() as i32, signal) };
            }
            assert_eq!(terminal.end(keys), Some(if signal > 0 { 128 + signal } else { 0 }));
        }
    }

    #[test]
    fn the_net_is_coloured_and_fits_and_hints_can_be_followed() {
        for puzzle in ["2x2x2", "pyraminx", "megaminx"] {
            let mut terminal = Terminal::start(&[puzzle, "--colors", "F=#010203"]);
            let shown = terminal.type_until("", "> ");
            let width = |line: &str| line.matches([' ', '▀', '▄']).count();
            assert!(
                shown.contains("38;2;1;2;3m")
                    && shown.lines().count() <= 24
                    && shown.lines().all(|line| width(line) < 80)
            );
            terminal.type_until("R Q\n", "no move `Q`");
            terminal.type_until("R U\n", "2 moves");
            loop {
                terminal.type_until("hint\n", "Hint: ");
                let hint = terminal.type_until("", "to go)");
                terminal.type_until(&format!("{}\n", hint.split(' ').next().unwrap()), "moves");
                if hint.contains("(1 move") {
                    break;
                }
            }
            terminal.type_until("hint\n", "nothing left");
            assert_eq!(terminal.end(if puzzle == "2x2x2" { "\x04" } else { "quit\n" }), Some(0));
        }
    }

    #[test]
    fn ctrl_c_at_the_prompt_restores_the_terminal() {
        let mut terminal = Terminal::start(&["3x3x3"]);
        terminal.type_until("", "> ");
        assert_eq!(terminal.end("\x03"), Some(130));
    }
}
