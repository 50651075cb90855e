//! Zeroed memory for tables that are probed at random.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;

use memmap2::MmapMut;

use crate::control::Stop;

const HUGE_PAGE: usize = 2 << 20;

/// Bytes that start as zero and are aligned to a page, in huge pages where the system has them.
#[derive(Debug)]
pub struct Table {
    map: MmapMut,
    start: usize,
    len: usize,
}

impl Table {
    pub fn zeroed(len: usize) -> Result<Self, Stop> {
        let slack = if len >= HUGE_PAGE { HUGE_PAGE } else { 1 };
        let map = MmapMut::map_anon(len.saturating_add(slack)).map_err(|_| Stop::OutOfBudget)?;
        // Only advice: without huge pages the table is slower, not wrong.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let start = map.as_ptr().align_offset(slack);
        Ok(Self { map, start, len })
    }

    /// Lets many threads fill the table, eight bytes at a time.
    pub fn atomic_words(&mut self) -> &[AtomicU64] {
        // SAFETY: `AtomicU64` has the size of `u64`, a page is aligned for it, and the borrow is exclusive.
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
pub fn prefetch<T>(items: &[T], index: usize) {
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
