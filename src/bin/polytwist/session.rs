//! What all commands share: how much to say, where results go, and the machine's resources.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use etcetera::BaseStrategy;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use polytwist::puzzle::Noted;
use polytwist::table::{Cache, Resources};
use polytwist::{Control, Error, Progress, Report, SolveOptions, Status};

use crate::{Exit, Failure, machine, signals};

const LITTLE_MEMORY: usize = 32 << 20;
/// A task that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
#[command(next_help_heading = "Output and resources")]
pub(crate) struct Session {
    /// Print results as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// No notes, warnings or progress bars
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// Say more; with --ss, explain the number
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
    /// The most memory for the work [default: half of what is free]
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
    #[arg(skip)]
    resources: OnceLock<Resources>,
    #[arg(skip)]
    bounded: OnceLock<Control>,
}

impl Session {
    pub(crate) fn start(&self) -> Result<(), Failure> {
        signals::survive_large_files();
        let pool = self
            .threads
            .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global());
        pool.unwrap_or(Ok(()))
            .map_err(|error| Failure::NoAnswer(format!("cannot start the threads: {error}")))
    }

    pub(crate) fn is_verbose(&self) -> bool {
        self.verbose > 0
    }

    /// Tells of any table that could not be cached.
    pub(crate) fn finish(&self) {
        self.resources
            .get()
            .and_then(|resources| resources.cache.as_ref())
            .inspect(|cache| self.warn_of(cache));
    }

    pub(crate) fn warn_of(&self, cache: &Cache) {
        if let Some(why) = cache.failure() {
            self.note(format_args!(
                "warning: a table could not be kept in `{}`: {why}",
                cache.folder().display()
            ));
        }
    }

    /// A report as one line of JSON, or as text.
    pub(crate) fn text_of(&self, report: &Report) -> String {
        if self.json { format!("{}\n", report.json()) } else { report.to_string() }
    }

    pub(crate) fn print(&self, report: &Report) -> Exit {
        write_out(self.text_of(report).as_bytes()).map(|_| self.conclude(report))
    }

    /// Passes on a report's remark, and returns its status.
    pub(crate) fn conclude(&self, report: &Report) -> Status {
        if let Some(remark) = &report.remark {
            let level = if report.status == Status::Done { "note" } else { "warning" };
            self.note(format_args!("{level}: {remark}"));
        }
        report.status
    }

    /// With `--json`, a failure to answer is printed as the result too.
    pub(crate) fn reported(&self, exit: Exit) -> Exit {
        match exit {
            Err(failure) if self.json => self.print(&failure.report()).map(|_| failure.tell()),
            exit => exit,
        }
    }

    /// Writes a line to standard error, unless told to be quiet.
    pub(crate) fn note(&self, message: impl Display) {
        if !self.quiet {
            // A note that cannot be written is no reason to stop.
            let _ = writeln!(io::stderr(), "{message}");
        }
    }

    /// Passes on the notes about a reading, and returns what was read.
    pub(crate) fn noted<T>(&self, reading: Noted<T>) -> T {
        for note in &reading.notes {
            self.note(format_args!("note: {note}"));
        }
        reading.value
    }

    pub(crate) fn cache(&self) -> Option<Cache> {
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

    pub(crate) fn resources(&self) -> &Resources {
        self.resources.get_or_init(|| {
            let asked = self.memory.map(|mebibytes| u64::from(mebibytes) << 20);
            let bytes = asked.or_else(|| Some(machine::free_memory()? / 2));
            let memory = bytes
                .map_or(Resources::default().memory, |bytes| usize::try_from(bytes).unwrap_or(usize::MAX));
            Resources { memory, cache: self.cache() }
        })
    }

    pub(crate) fn solve_options(&self) -> SolveOptions {
        SolveOptions { resources: self.resources().clone(), ..SolveOptions::default() }
    }

    /// A handle with the memory allowed, for work that has nothing to give or save when Ctrl-C ends the program.
    pub(crate) fn bounded(&self) -> Control {
        self.bounded.get_or_init(|| Control::default().with_memory_limit(self.resources().memory)).clone()
    }

    /// Counts memory that the command itself holds against what is allowed, unless it is little.
    pub(crate) fn set_aside(&self, bytes: usize) -> Result<(), Failure> {
        if bytes > LITTLE_MEMORY {
            self.bounded().set_aside(bytes).map_err(Error::from)?;
        }
        Ok(())
    }

    /// A handle that Ctrl-C and SIGTERM cancel, and that draws progress on a terminal. A second signal ends the program.
    pub(crate) fn control(&self) -> &Control {
        self.control.get_or_init(|| {
            let control = self.bounded();
            let switch = control.clone();
            // Without a handler, a signal still ends the program.
            let _ = signals::handle(&[signals::INTERRUPT, signals::TERMINATE], move |signal| {
                if switch.check().is_ok() { switch.cancel() } else { std::process::exit(128 + signal) }
            });
            if self.quiet || !io::stderr().is_terminal() {
                return control;
            }
            let bar = Mutex::new(None);
            control.with_progress(move |progress| draw(&mut lock(&bar), progress))
        })
    }
}

/// Nothing here is left half changed under a lock, so a panic elsewhere spoils no data.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes results and flushes them.
pub(crate) fn write_out(bytes: &[u8]) -> Exit {
    let mut out = io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush())?;
    Ok(Status::Done)
}

fn draw(shown: &mut Option<ProgressBar>, Progress { task, done, total, .. }: Progress<'_>) {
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
