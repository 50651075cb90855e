//! Large tables: their memory, and a cache of them on disk.

mod cache;
mod file;
mod memory;

pub use cache::{Cache, CachedTable};
pub(crate) use cache::{Keep, load_or_build};
pub(crate) use file::{Key, replace_file};
pub(crate) use memory::{Table, prefetch};

/// What a solver may use besides time. Threads come from the current rayon pool.
#[derive(Clone, Debug)]
pub struct Resources {
    /// The most memory that all its tables, chains and beams may take together, in bytes.
    pub memory: usize,
    /// Where slow tables are kept between runs, if anywhere.
    pub cache: Option<Cache>,
}

impl Default for Resources {
    /// One GiB of memory, and nothing on disk.
    fn default() -> Self {
        Self { memory: crate::runtime::USUAL_MEMORY, cache: None }
    }
}
