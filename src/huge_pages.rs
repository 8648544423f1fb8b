//! Memory for tables that are read at random.
//!
//! On small pages such reads often miss the processor's cache of addresses (the TLB). Linux gives
//! pages of 2 MiB to memory that is aligned to them and asks.

use std::io;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::Zeroable;
use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

/// A box that starts out zeroed. The system supplies its pages when they are first written.
pub struct HugeBox<T: ?Sized> {
    /// Points into `_memory`, which neither moves nor is touched in another way.
    value: NonNull<T>,
    _memory: MmapMut,
}

// SAFETY: the box owns its value, as a `Box` does.
unsafe impl<T: ?Sized + Send> Send for HugeBox<T> {}
// SAFETY: likewise.
unsafe impl<T: ?Sized + Sync> Sync for HugeBox<T> {}

impl<T: Zeroable> HugeBox<[T]> {
    pub fn zeroed_slice(length: usize) -> io::Result<HugeBox<[T]>> {
        let whole_pages = |bytes: usize| bytes.checked_next_multiple_of(HUGE_PAGE);
        let bytes = length.checked_mul(size_of::<T>()).and_then(whole_pages);
        let bytes = bytes.ok_or(io::ErrorKind::OutOfMemory)?;
        let mut memory = MmapMut::map_anon(bytes.saturating_add(HUGE_PAGE))?;
        let offset = memory.as_ptr().align_offset(HUGE_PAGE);
        #[cfg(target_os = "linux")]
        if let Err(error) = memory.advise_range(memmap2::Advice::HugePage, offset, bytes) {
            log::debug!("no huge pages: {error}");
        }
        let start = NonNull::from(&mut memory[offset..offset + bytes]).cast();
        Ok(HugeBox { value: NonNull::slice_from_raw_parts(start, length), _memory: memory })
    }
}

impl<T: Zeroable> HugeBox<T> {
    /// Its pages are written at once, so that they count as memory in use.
    pub fn zeroed() -> io::Result<HugeBox<T>> {
        let HugeBox { value, _memory } = HugeBox::<[T]>::zeroed_slice(1)?;
        let mut filled = HugeBox { value: value.cast(), _memory };
        bytemuck::write_zeroes(&mut *filled);
        Ok(filled)
    }
}

impl<T: ?Sized> Deref for HugeBox<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the value is inside the mapping and aligned, and zero bytes are a valid `T`.
        unsafe { self.value.as_ref() }
    }
}

impl<T: ?Sized> DerefMut for HugeBox<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as in `deref`, and the box is borrowed uniquely.
        unsafe { self.value.as_mut() }
    }
}
