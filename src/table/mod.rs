//! Large tables: memory in huge pages, and a cache of them on disk.

mod cache;
mod file;
mod memory;

pub use cache::{Cache, CachedTable};
pub(crate) use file::Key;
pub(crate) use memory::{Table, prefetch};

/// What a solver may use besides time. Threads come from the current rayon pool.
#[derive(Clone, Debug)]
pub struct Resources {
    /// The most memory that tables may take, in bytes.
    pub memory: usize,
    /// Where slow tables are kept between runs, if anywhere.
    pub cache: Option<Cache>,
}

impl Default for Resources {
    /// One GiB of memory, and nothing on disk.
    fn default() -> Self {
        Self { memory: 1 << 30, cache: None }
    }
}
