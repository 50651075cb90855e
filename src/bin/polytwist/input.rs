//! Text from files and from standard input, with a limit on its size.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use super::Failure;

/// The most bytes in a file or in one line.
const MAX_BYTES: usize = 64 << 20;

fn too_large() -> io::Error {
    io::Error::other(format!("it is larger than {} MiB, which is the limit", MAX_BYTES >> 20))
}

/// The text of a file, or of standard input for `-`.
pub(crate) fn read_text(path: &Path) -> Result<String, Failure> {
    let read = || {
        let source: Box<dyn Read> =
            if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > MAX_BYTES {
            Err(too_large())
        } else {
            Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
        }
    };
    read().map_err(|error| Failure::Usage(format!("cannot read `{}`: {error}", path.display())))
}

/// The lines of standard input, each as soon as it has ended. An error ends them.
pub(crate) struct Lines {
    decoder: Option<encoding_rs::Decoder>,
    ready: VecDeque<String>,
    partial: String,
    follows_return: bool,
}

impl Lines {
    pub(crate) fn from_stdin() -> Self {
        Self {
            decoder: Some(encoding_rs::UTF_8.new_decoder()),
            ready: VecDeque::new(),
            partial: String::new(),
            follows_return: false,
        }
    }

    /// Like `next`, but it does not wait for a line to end.
    pub(crate) fn next_part(&mut self) -> Option<Result<String, Failure>> {
        self.next_text(true)
    }

    fn next_text(&mut self, takes_part: bool) -> Option<Result<String, Failure>> {
        while self.ready.is_empty() {
            if takes_part && !self.partial.is_empty() {
                return Some(Ok(std::mem::take(&mut self.partial)));
            }
            let decoder = self.decoder.take()?;
            if let Err(error) = self.read_more(decoder) {
                return Some(Err(Failure::Usage(format!("cannot read a line of standard input: {error}"))));
            }
        }
        self.ready.pop_front().map(Ok)
    }

    fn read_more(&mut self, mut decoder: encoding_rs::Decoder) -> io::Result<()> {
        let mut stdin = io::stdin().lock();
        let bytes = stdin.fill_buf()?;
        let (length, mut text) = (bytes.len(), String::with_capacity(3 * bytes.len() + 16));
        let _ = decoder.decode_to_string(bytes, &mut text, length == 0);
        stdin.consume(length);
        for symbol in text.chars() {
            match (symbol, std::mem::replace(&mut self.follows_return, symbol == '\r')) {
                ('\n', true) | ('\u{1a}', _) => {}
                ('\n' | '\r', _) => self.ready.push_back(std::mem::take(&mut self.partial)),
                _ => self.partial.push(symbol),
            }
        }
        if self.partial.len() > MAX_BYTES {
            return Err(too_large());
        }
        self.ready
            .extend((length == 0 && !self.partial.is_empty()).then(|| std::mem::take(&mut self.partial)));
        self.decoder = (length > 0).then_some(decoder);
        Ok(())
    }
}

impl Iterator for Lines {
    type Item = Result<String, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_text(false)
    }
}
