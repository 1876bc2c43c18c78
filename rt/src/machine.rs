//! How much of the machine the process may use. Containers count. Asking reads files, so start-up does not.

use crate::options::OPTIONS;

pub fn processors() -> usize {
    OPTIONS.active_processors.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
}

/// The bytes of RAM, or the limit of the process's control group if that is lower.
pub fn memory() -> usize {
    // SAFETY: no preconditions.
    let physical = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) * libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limit = |file: String| std::fs::read_to_string(file).ok()?.trim().parse().ok();
    limit_files(&groups).into_iter().filter_map(limit).fold(physical, usize::min)
}

/// The files that may hold a memory limit, for the groups in `/proc/self/cgroup` and their ancestors.
fn limit_files(groups: &str) -> Vec<String> {
    let mut files = Vec::new();
    for line in groups.lines() {
        let (mount, file, mut group) = match (line.strip_prefix("0::"), line.split_once(":memory:")) {
            (Some(group), _) => ("", "memory.max", group.trim_end_matches('/')),
            (_, Some((_, group))) => ("/memory", "memory.limit_in_bytes", group.trim_end_matches('/')),
            _ => continue,
        };
        loop {
            files.push(format!("/sys/fs/cgroup{mount}{group}/{file}"));
            let Some((parent, _)) = group.rsplit_once('/') else { break };
            group = parent;
        }
    }
    files
}

#[cfg(test)]
mod tests {
    #[test]
    fn limits_are_sought_in_every_enclosing_group() {
        assert_eq!(
            super::limit_files("3:cpu:/x\n2:memory:/\n0::/a\n"),
            ["/sys/fs/cgroup/memory/memory.limit_in_bytes", "/sys/fs/cgroup/a/memory.max", "/sys/fs/cgroup/memory.max"]
        );
    }
}
