//! What all commands share: how much to say, where results go, and the machine's resources.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use etcetera::BaseStrategy;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;

use super::{Failure, Outcome, Status};
use crate::control::{Control, Progress};
use crate::table::{Cache, Resources};
use crate::text::Noted;

/// A task that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
#[command(next_help_heading = "Output and resources")]
pub struct Session {
    /// Print results as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// No notes, warnings or progress bars
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// Say more; with --ss, explain the number
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
    /// The most memory for tables [default: half of what is free]
    #[arg(long, global = true, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    pub memory: Option<u32>,
    /// The number of threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The folder for cached tables [default: POLYTWIST_CACHE, or the user's cache folder]
    #[arg(long, global = true, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
    /// Neither read nor write cached tables
    #[arg(long, global = true)]
    no_cache: bool,
    #[arg(skip)]
    control: OnceLock<Control>,
}

impl Session {
    pub fn start(&self) -> Result<(), Failure> {
        let pool = self
            .threads
            .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global());
        pool.unwrap_or(Ok(()))
            .map_err(|error| Failure::NoAnswer(format!("cannot start the threads: {error}")))
    }

    pub fn is_verbose(&self) -> bool {
        self.verbose > 0
    }

    /// A report as one line of JSON, or as text.
    pub fn text_of(&self, report: &(impl Serialize + Display)) -> String {
        if self.json {
            serde_json::to_string(report).expect("reports have string keys") + "\n"
        } else {
            report.to_string()
        }
    }

    pub fn print(&self, report: &(impl Serialize + Display)) -> Outcome {
        write_out(self.text_of(report).as_bytes())
    }

    /// Writes a line to standard error, unless told to be quiet.
    pub fn note(&self, message: impl Display) {
        if !self.quiet {
            // A note that cannot be written is no reason to stop.
            let _ = writeln!(io::stderr(), "{message}");
        }
    }

    /// Passes on the notes about a reading, and returns what was read.
    pub fn noted<T>(&self, reading: Noted<T>) -> T {
        for note in &reading.notes {
            self.note(format_args!("note: {note}"));
        }
        reading.value
    }

    pub fn cache(&self) -> Option<Cache> {
        let from_environment =
            || std::env::var_os("POLYTWIST_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("polytwist"));
        self.cache_dir
            .clone()
            .or_else(from_environment)
            .or_else(usual)
            .filter(|_| !self.no_cache)
            .map(Cache::new)
    }

    pub fn resources(&self) -> Resources {
        let memory = self.memory.map_or_else(|| free_memory() / 2, |mebibytes| u64::from(mebibytes) << 20);
        Resources { memory: usize::try_from(memory).unwrap_or(usize::MAX), cache: self.cache() }
    }

    /// A handle that Ctrl-C cancels, and that draws progress on a terminal. A second Ctrl-C ends the program.
    pub fn control(&self) -> &Control {
        self.control.get_or_init(|| {
            let control = Control::default();
            let switch = control.clone();
            // Without a handler, Ctrl-C still ends the program.
            let _ = ctrlc::set_handler(move || {
                if switch.check().is_ok() { switch.cancel() } else { std::process::exit(130) }
            });
            if self.quiet || !io::stderr().is_terminal() {
                return control;
            }
            let bar = Mutex::new(None);
            control.with_progress(move |progress| {
                bar.lock().into_iter().for_each(|mut bar| draw(&mut bar, progress))
            })
        })
    }
}

/// Writes results and flushes them.
pub fn write_out(bytes: &[u8]) -> Outcome {
    let mut out = io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush())?;
    Ok(Status::Done)
}

fn free_memory() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else { return 2 * Resources::default().memory as u64 };
    system.refresh_memory();
    // A container's own count of free memory leaves out file pages that it would give up.
    let in_container =
        system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    system.available_memory().min(in_container).max(64 << 20)
}

fn draw(shown: &mut Option<ProgressBar>, Progress { task, done, total }: Progress<'_>) {
    if done >= total {
        return shown.take().iter().for_each(ProgressBar::finish_and_clear);
    }
    let bar = shown.get_or_insert_with(|| {
        let style = ProgressStyle::with_template("{msg} [{bar:24}] {percent}%, {eta} left")
            .expect("the template is valid");
        ProgressBar::hidden().with_style(style.progress_chars("=> "))
    });
    if done < bar.position() {
        bar.reset_eta();
    }
    bar.set_length(total);
    bar.set_position(done);
    bar.set_message(task.to_owned());
    if bar.is_hidden() && bar.elapsed() > PATIENCE {
        bar.set_draw_target(ProgressDrawTarget::stderr());
    }
}
