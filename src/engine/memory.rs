//! How much memory can really be had.

use std::{io, thread};

use memmap2::MmapMut;

/// What must stay free for the small allocations, any of which would end the program if it failed.
const SPARE: usize = 16 << 20;

/// Makes large allocations while the spare memory is held back from them.
pub fn with_room_to_spare<T>(allocate: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let _spare = MmapMut::map_anon(SPARE)?;
    allocate()
}

/// Fails unless this many bytes can be had.
pub fn check_room(bytes: usize) -> io::Result<()> {
    MmapMut::map_anon(bytes).map(drop)
}

/// Returns once the thread runs. It takes memory as it starts, and the caller must see what is left.
pub fn start_thread(
    builder: thread::Builder,
    work: impl FnOnce() + Send + 'static,
) -> io::Result<()> {
    let (starting, started) = crossbeam_channel::bounded::<()>(0);
    builder.spawn(move || {
        drop(starting);
        work();
    })?;
    let _ = started.recv();
    Ok(())
}

/// The bytes that this process could still fill, less those to spare, where the system tells.
///
/// Linux grants more memory than it has and ends the process when the pages are used, so a
/// successful allocation proves nothing there.
#[cfg(target_os = "linux")]
pub fn available() -> Option<usize> {
    use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

    let (mut system, id) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, nothing);
    let cgroup = system.process(id).and_then(sysinfo::Process::cgroup_limits);
    least_room(system.available_memory(), cgroup)
}

#[cfg(target_os = "linux")]
fn least_room(on_machine: u64, cgroup: Option<sysinfo::CGroupLimits>) -> Option<usize> {
    // A cgroup's own figure for free memory counts cached files as used, though they give way.
    let in_cgroup = cgroup.map_or(u64::MAX, |it| it.total_memory.saturating_sub(it.rss));
    let bytes = Some(on_machine).filter(|&bytes| bytes > 0)?.min(in_cgroup);
    Some(usize::try_from(bytes).ok()?.saturating_sub(SPARE))
}

#[cfg(not(target_os = "linux"))]
pub fn available() -> Option<usize> {
    None
}

/// glibc reserves 64 MiB of addresses for each thread's allocations. Under `ulimit -v` that starves
/// the tables, so then all threads share one arena.
pub fn share_arena_if_limited() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the first call writes to a value that outlives it, and the second takes only numbers.
    unsafe {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
        libc::getrlimit(libc::RLIMIT_AS, &mut limit);
        if limit.rlim_cur != libc::RLIM_INFINITY {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_cgroup_leaves_its_limit_less_what_is_in_use() {
    let (total_memory, rss) = (256 << 20, 100 << 20);
    let cgroup = sysinfo::CGroupLimits { total_memory, rss, ..Default::default() };
    assert_eq!(least_room(8 << 30, Some(cgroup.clone())), Some((156 << 20) - SPARE));
    assert_eq!(least_room(64 << 20, Some(cgroup)), Some((64 << 20) - SPARE));
    assert!(available().is_some_and(|bytes| bytes > 0));
}
