//! Asking for memory before it is needed.

/// Starts loading a value into the cache, on x86-64 and on 64-bit ARM.
#[inline(always)]
pub fn prefetch<T>(_value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no visible effect, and every x86-64 processor has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_value).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: likewise. ARM's intrinsic is not yet stable.
    unsafe {
        let address = std::ptr::from_ref(_value);
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}
