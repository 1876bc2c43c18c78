//! How much of the machine the process may use. Control groups of both versions count, each with its ancestors. Asking
//! reads files, so start-up does not, and the first answer stands.

use std::sync::LazyLock;

use crate::options::OPTIONS;

pub fn processors() -> usize {
    static PROCESSORS: LazyLock<usize> = LazyLock::new(|| {
        OPTIONS.active_processors.unwrap_or_else(|| GROUPS.processor_limit().min(allowed_processors()).max(1))
    });
    *PROCESSORS
}

/// The bytes of RAM, or the limit of the process's control group if that is lower.
pub fn memory() -> usize {
    // SAFETY: no preconditions.
    let physical = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) * libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    GROUPS.memory_limit().min(physical)
}

/// The processors that the scheduler may give the process. This covers the `cpuset` controller.
fn allowed_processors() -> usize {
    let mut set = [0u64; 128];
    // SAFETY: the set is writable for that many bytes.
    match unsafe { libc::sched_getaffinity(0, size_of_val(&set), set.as_mut_ptr().cast()) } {
        0 => set.iter().map(|word| word.count_ones() as usize).sum(),
        // SAFETY: no preconditions.
        _ => (unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) }) as usize,
    }
}

static GROUPS: LazyLock<Groups> =
    LazyLock::new(|| Groups { memberships: read("/proc/self/cgroup"), mounts: read("/proc/self/mountinfo"), read });

/// Empty if the file cannot be read.
fn read(path: &str) -> String {
    String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned()
}

struct Groups {
    memberships: String,
    mounts: String,
    read: fn(&str) -> String,
}

impl Groups {
    fn memory_limit(&self) -> usize {
        self.lowest("memory", |folder, is_v2| {
            self.number(folder, if is_v2 { "memory.max" } else { "memory.limit_in_bytes" }, 0)
        })
    }

    /// A part of a processor counts as a whole one, as on HotSpot.
    fn processor_limit(&self) -> usize {
        self.lowest("cpu", |folder, is_v2| {
            let (quota, period) = match is_v2 {
                true => (self.number(folder, "cpu.max", 0)?, self.number(folder, "cpu.max", 1)?),
                false => (self.number(folder, "cpu.cfs_quota_us", 0)?, self.number(folder, "cpu.cfs_period_us", 0)?),
            };
            Some(quota.div_ceil(period.max(1)))
        })
    }

    /// A word of a file, unless it is `max` or negative, which both mean no limit.
    fn number(&self, folder: &str, file: &str, index: usize) -> Option<usize> {
        (self.read)(&[folder, "/", file].concat()).split_ascii_whitespace().nth(index)?.parse().ok()
    }

    /// The lowest limit among the process's group for a controller and the ancestors that it can see.
    fn lowest(&self, controller: &str, limit: impl Fn(&str, bool) -> Option<usize>) -> usize {
        let found = [false, true].into_iter().find_map(|is_v2| Some((self.locate(controller, is_v2)?, is_v2)));
        let Some(((mount_point, group), is_v2)) = found else { return usize::MAX };
        let ancestors = std::iter::successors(Some(group), |group| Some(group.rsplit_once('/')?.0));
        ancestors.filter_map(|group| limit(&[mount_point, group].concat(), is_v2)).min().unwrap_or(usize::MAX)
    }

    /// Where a controller's hierarchy is mounted, and the process's group below that. See cgroups(7) and proc(5).
    fn locate(&self, controller: &str, is_v2: bool) -> Option<(&str, &str)> {
        let names_it = |list: &str| list.split(',').any(|name| name == controller);
        let group = self.memberships.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            if is_v2 { controllers.is_empty() } else { names_it(controllers) }.then_some(group)
        })?;
        let mounts = self.mounts.lines().filter_map(|line| {
            let mut fields = line.split(' ');
            let (root, mount_point) = (fields.nth(3)?, fields.next()?);
            fields.find(|&field| field == "-")?;
            let (kind, options) = (fields.next()?, fields.nth(1)?);
            let fits = if is_v2 { kind == "cgroup2" } else { kind == "cgroup" && names_it(options) };
            // A container often has its own group mounted as the root, under a name that may differ from outside.
            let below = group.strip_prefix(root.trim_end_matches('/')).filter(|rest| rest.starts_with('/'));
            fits.then_some((mount_point, below.unwrap_or("").trim_end_matches('/')))
        });
        mounts.max_by_key(|(_, group)| group.len())
    }
}

#[cfg(test)]
mod tests {
    use super::Groups;

    fn read(path: &str) -> String {
        String::from(match path {
            "/v2/pod/memory.max" => "1000\n",
            "/v2/pod/app/memory.max" => "max\n",
            "/v2/pod/cpu.max" => "max 100000\n",
            "/v2/pod/app/cpu.max" => "150000 100000\n",
            "/v1/memory/memory.limit_in_bytes" => "2000\n",
            "/v1/memory/job/memory.limit_in_bytes" => "9223372036854771712\n",
            "/v1/cpu/cpu.cfs_quota_us" => "400000\n",
            "/v1/cpu/job/cpu.cfs_quota_us" => "-1\n",
            "/v1/cpu/cpu.cfs_period_us" | "/v1/cpu/job/cpu.cfs_period_us" => "100000\n",
            _ => "",
        })
    }

    fn limits(memberships: &str, mounts: &str) -> (usize, usize) {
        let groups = Groups { memberships: memberships.into(), mounts: mounts.into(), read };
        (groups.memory_limit(), groups.processor_limit())
    }

    const V2: &str = "30 20 0:26 / /v2 rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";
    const V1: &str = "31 20 0:27 /docker/1f /v1/cpuset ro - cgroup cgroup rw,cpuset\n\
        32 20 0:28 /docker/1f /v1/cpu ro master:9 - cgroup cgroup rw,cpu,cpuacct\n\
        33 20 0:29 /docker/1f /v1/memory ro - cgroup cgroup rw,memory\n";

    #[test]
    fn enclosing_groups_count_and_quotas_round_up() {
        assert_eq!(limits("0::/pod/app\n", V2), (1000, 2));
    }

    #[test]
    fn a_container_finds_its_group_at_the_mount_point() {
        for group in ["/docker/1f", "/docker/1f/job", "/"] {
            let memberships = format!("3:cpuset:/x\n2:cpu,cpuacct:{group}\n1:memory:{group}\n0::/pod/app\n");
            assert_eq!(limits(&memberships, &[V2, V1].concat()), (2000, 4));
        }
    }

    #[test]
    fn without_groups_there_are_no_limits() {
        for (memberships, mounts) in [("", ""), ("0::/\n", V2), ("0::/pod\n", ""), ("nonsense", "more of it")] {
            assert_eq!(limits(memberships, mounts), (usize::MAX, usize::MAX));
        }
    }
}
