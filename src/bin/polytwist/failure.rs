//! How a command ends: its exit status, and its error drawn for a person.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use polytwist::{Error, Report, Status};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// With the file that holds its place, if any.
    #[error("{0}")]
    Library(Error, Option<PathBuf>),
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    NoAnswer(String),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error, None)
    }
}

impl Failure {
    /// For errors in the text of a file.
    pub(crate) fn in_file(path: &Path) -> impl Fn(Error) -> Self {
        move |error| Self::Library(error, Some(path.into()))
    }

    pub(crate) fn status(&self) -> Status {
        match self {
            Self::Library(error, _) if error.is_bad_input() => Status::BadInput,
            Self::Usage(_) => Status::BadInput,
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => Status::Done,
            _ => Status::NoAnswer,
        }
    }

    /// What stands in its place among the answers of a batch.
    pub(crate) fn report(&self) -> Report {
        Report::error(self, self.status())
    }

    /// Writes the error to standard error, pointing at its place, and returns the exit status.
    pub(crate) fn tell(&self) -> Status {
        if self.status() == Status::Done {
            return Status::Done;
        }
        let message = self.to_string();
        let title = Level::ERROR.primary_title(&message);
        let (place, path) = match self {
            Self::Library(error, path) => {
                (error.place().filter(|place| path.is_some() || !place.excerpt.is_empty()), path.as_ref())
            }
            _ => (None, None),
        };
        let snippet = place.map(|place| {
            let source = Snippet::source(&place.excerpt)
                .line_start(place.line)
                .path(path.map(|path| path.display().to_string()));
            source.annotation(AnnotationKind::Primary.span(place.span.clone()))
        });
        let is_styled = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        let renderer = if is_styled { Renderer::styled() } else { Renderer::plain() };
        // With standard error gone, the status is all that can be given.
        let _ = writeln!(io::stderr(), "{}", renderer.render(&[title.elements(snippet)]));
        self.status()
    }
}
