//! The project as a whole: the direction of its imports, and the commands in its manual.

mod layers;
#[cfg(unix)]
mod manual;

use std::path::{Path, PathBuf};

fn files_under(folder: &str, extension: &str) -> Vec<PathBuf> {
    let mut pending = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)];
    let mut files = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|found| found == extension) {
            files.push(path);
        }
    }
    files.sort();
    files
}
