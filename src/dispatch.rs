//! Picking the instruction set at run time, so that a portable build is nearly as fast as a native one.

/// Runs `work` as compiled for the best instructions that this processor has.
///
/// That reaches only as far as inlining does, so `work` must be marked `#[inline(always)]`, and
/// each hot function that stays a function must ask for itself.
#[inline(always)]
pub fn with_best_instructions<R>(work: impl FnOnce() -> R) -> R {
    let has_a_choice = cfg!(all(target_arch = "x86_64", not(target_feature = "avx2")));
    if has_a_choice { dispatch(work) } else { work() }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn dispatch<R, F: FnOnce() -> R>(work: F) -> R {
    work()
}
