//! The terminal, or the pipes that stand in for it. It is put back as it was on every way out.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::{cursor, execute, terminal};

use crate::input::Lines;
use crate::session::{lock, write_out};
use crate::signals::{self, HANG_UP, INTERRUPT, QUIT, TERMINATE};
use crate::{Failure, Status};
use polytwist::Control;
use polytwist::render::Terminal;

static IS_TAKEN_OVER: AtomicBool = AtomicBool::new(false);

pub(super) struct Screen {
    by_keys: bool,
    is_typed: bool,
    lines: Lines,
    /// The keys of a piped line that are still to come, the last first.
    keys: Vec<char>,
    /// The work that Ctrl-C cancels. With none, it ends the game.
    work: Arc<Mutex<Option<Control>>>,
}

fn restore() {
    // There is nothing more to try if the terminal has gone.
    let _ = terminal::disable_raw_mode();
    if IS_TAKEN_OVER.swap(false, Ordering::Relaxed) {
        let _ = execute!(io::stdout(), terminal::LeaveAlternateScreen);
    }
}

impl Screen {
    pub(super) fn open(by_keys: bool) -> Result<Self, Failure> {
        let (is_typed, work) = (io::stdin().is_terminal(), Arc::new(Mutex::new(None::<Control>)));
        let screen =
            Self { by_keys, is_typed, lines: Lines::from_stdin(), keys: Vec::new(), work: work.clone() };
        if is_typed {
            signals::handle(&[HANG_UP, INTERRUPT, QUIT, TERMINATE], move |signal| {
                let work = lock(&work).take();
                match work {
                    Some(control) if signal == INTERRUPT => control.cancel(),
                    _ => {
                        // Holding the output keeps the game from drawing on the restored screen.
                        let _output = io::stdout().lock();
                        restore();
                        std::process::exit(128 + signal);
                    }
                }
            })?;
            if by_keys {
                terminal::enable_raw_mode()?;
            }
            if io::stdout().is_terminal() && !is_dumb() {
                IS_TAKEN_OVER.store(true, Ordering::Relaxed);
                execute!(io::stdout(), terminal::EnterAlternateScreen)?;
            }
        }
        Ok(screen)
    }

    pub(super) fn is_typed(&self) -> bool {
        self.is_typed
    }

    fn is_raw(&self) -> bool {
        self.is_typed && self.by_keys
    }

    /// The room for the board above some lines of text.
    pub(super) fn room(&self, lines: usize) -> Terminal {
        let is_terminal = io::stdout().is_terminal();
        let size = terminal::size().ok().filter(|&(columns, rows)| is_terminal && columns > 0 && rows > 0);
        let (columns, rows) = size.unwrap_or((200, u16::MAX));
        let is_coloured =
            is_terminal && !is_dumb() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Terminal {
            columns: columns.into(),
            rows: usize::from(rows).saturating_sub(lines + 1).max(9),
            is_coloured,
            has_all_colours: std::env::var("COLORTERM")
                .is_ok_and(|kind| kind == "truecolor" || kind == "24bit"),
        }
    }

    pub(super) fn show(&self, text: &str) -> Result<(), Failure> {
        if IS_TAKEN_OVER.load(Ordering::Relaxed) {
            execute!(io::stdout(), terminal::Clear(terminal::ClearType::All), cursor::MoveTo(0, 0))?;
        }
        write_out(text.replace('\n', if self.is_raw() { "\r\n" } else { "\n" }).as_bytes()).map(drop)
    }

    pub(super) fn tell(&self, fault: &Failure) -> Status {
        let status = fault.tell();
        if self.is_raw() {
            let _ = write_out(b"\r");
        }
        status
    }

    /// Runs long work, which Ctrl-C cuts short.
    pub(super) fn while_busy<T>(&self, work: impl FnOnce(&Control) -> T) -> T {
        if self.is_typed && !self.by_keys {
            let _ = write_out(b"Searching; Ctrl-C stops.\n");
        }
        let control = Control::default();
        *lock(&self.work) = Some(control.clone());
        let result = work(&control);
        *lock(&self.work) = None;
        result
    }

    /// The next key or line. `None` at the end of input.
    pub(super) fn read(&mut self) -> Result<Option<String>, Failure> {
        if self.is_raw() {
            return Ok(read_key()?.map(String::from));
        }
        if !self.by_keys {
            if self.is_typed {
                write_out(b"> ")?;
            }
            return self.lines.next().transpose();
        }
        while self.keys.is_empty() {
            let Some(text) = self.lines.next_part().transpose()? else { return Ok(None) };
            self.keys = text.chars().rev().filter(|key| !key.is_whitespace()).collect();
        }
        Ok(self.keys.pop().map(String::from))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
        let _ = io::stdout().flush();
    }
}

fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

fn read_key() -> io::Result<Option<char>> {
    loop {
        let Event::Key(key) = event::read()? else { continue };
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
        match key.code {
            _ if key.is_release() => {}
            KeyCode::Char('c' | 'd') if is_control => return Ok(None),
            KeyCode::Char(symbol) if !is_control && symbol != ' ' => return Ok(Some(symbol)),
            _ => {}
        }
    }
}
