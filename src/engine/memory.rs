//! How much memory can really be had.

use std::fs::read_to_string;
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

/// The mebibytes that this process could still use, where the system tells.
///
/// Linux grants more memory than it has and ends the process when the pages are used, so a
/// successful allocation proves nothing there. Elsewhere these files do not exist.
pub fn available_mebibytes() -> Option<usize> {
    let info = read_to_string("/proc/meminfo").ok()?;
    let line = info.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    let kibibytes: usize = line.split_whitespace().next()?.parse().ok()?;
    let container_limit =
        ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]
            .into_iter()
            .find_map(|path| read_to_string(path).ok()?.trim().parse::<usize>().ok());
    Some((kibibytes >> 10).min(container_limit.map_or(usize::MAX, |bytes| bytes >> 20)))
}
