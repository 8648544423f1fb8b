//! How much memory can really be had.

use std::fs::read_to_string;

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
