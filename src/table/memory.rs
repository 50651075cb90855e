//! Zeroed memory for tables that are probed at random.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;

use crate::runtime::{Control, Grant, Stop};

const HUGE_PAGE: usize = 2 << 20;

#[cfg(any(unix, windows))]
type Pages = memmap2::MmapMut;
#[cfg(not(any(unix, windows)))]
type Pages = Vec<u8>;

#[cfg(any(unix, windows))]
fn zeroed_pages(len: usize) -> Option<Pages> {
    let pages = Pages::map_anon(len).ok()?;
    // Only advice: without huge pages the table is slower, not wrong.
    #[cfg(target_os = "linux")]
    let _ = pages.advise(memmap2::Advice::HugePage);
    Some(pages)
}

#[cfg(not(any(unix, windows)))]
fn zeroed_pages(len: usize) -> Option<Pages> {
    bytemuck::try_zeroed_vec(len).ok()
}

/// Bytes that start as zero and are aligned to a cache line, in huge pages where the system has them.
#[derive(Debug)]
pub(crate) struct Table {
    map: Pages,
    start: usize,
    len: usize,
    _grant: Grant,
}

impl Table {
    pub(crate) fn zeroed(len: usize, control: &Control) -> Result<Self, Stop> {
        let (grant, alignment) = (control.grant(len)?, if len >= HUGE_PAGE { HUGE_PAGE } else { 64 });
        let map = zeroed_pages(len.saturating_add(alignment)).ok_or(Stop::MemoryRefused)?;
        Ok(Self { start: map.as_ptr().align_offset(alignment), map, len, _grant: grant })
    }

    /// Lets many threads fill the table, eight bytes at a time.
    pub(crate) fn atomic_words(&mut self) -> &[AtomicU64] {
        // SAFETY: `AtomicU64` has the size of `u64`, the table is aligned for it, and the borrow is exclusive.
        unsafe { std::slice::from_raw_parts(self.as_mut_ptr().cast(), self.len / 8) }
    }
}

impl Deref for Table {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.map[self.start..self.start + self.len]
    }
}

impl DerefMut for Table {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.map[self.start..self.start + self.len]
    }
}

/// Starts loading `items[index]` into the processor's cache.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults, whatever the address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{0}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
