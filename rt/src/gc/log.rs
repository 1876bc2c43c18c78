//! `-Xlog:gc`: a line for each collection, in the format of HotSpot's unified logging.

use std::ffi::{CStr, CString};
use std::fmt::{Arguments, Write};
use std::sync::OnceLock;
use std::time::{Duration, Instant, SystemTime};

use crate::crash;
use crate::options::OPTIONS;

/// In the order in which they are printed, each with its short name.
const DECORATORS: [[&str; 2]; 12] = [
    ["time", "t"],
    ["utctime", "utc"],
    ["uptime", "u"],
    ["timemillis", "tm"],
    ["uptimemillis", "um"],
    ["timenanos", "tn"],
    ["uptimenanos", "un"],
    ["hostname", "hn"],
    ["pid", "p"],
    ["tid", "ti"],
    ["level", "l"],
    ["tags", "tg"],
];
const USUAL_DECORATORS: &str = "uptime,level,tags";

/// Where lines go, as an option says.
#[derive(Debug, PartialEq)]
pub struct Output {
    /// `stdout`, `stderr`, or a file's name after `file=`.
    name: String,
    decorators: Vec<&'static str>,
}

impl Output {
    /// Applies `selections:output:decorators:options`, the text after `-Xlog:`. Fails with what was expected.
    pub fn configure(outputs: &mut Vec<Output>, text: &str) -> Result<(), &'static str> {
        if text == "disable" {
            outputs.clear();
        }
        let mut parts = text.split(':').map(|part| Some(part).filter(|part| !part.is_empty()));
        let mut part = |default| parts.next().flatten().unwrap_or(default);
        let Some(is_on) = part("all").rsplit(',').find_map(selects_gc) else { return Ok(()) };
        let name = match part("stdout") {
            name @ ("stdout" | "stderr") => name.to_string(),
            file => ["file=", file.strip_prefix("file=").unwrap_or(file)].concat(),
        };
        let wanted = part(USUAL_DECORATORS).split(',').filter(|&name| name != "none");
        if !wanted.clone().all(|name| DECORATORS.as_flattened().contains(&name)) {
            return Err("decorators such as time, uptime, pid, level or tags");
        }
        let chosen = DECORATORS.iter().filter(|names| wanted.clone().any(|name| names.contains(&name)));
        outputs.retain(|output| output.name != name);
        outputs.extend(is_on.then(|| Output { name, decorators: chosen.map(|names| names[0]).collect() }));
        Ok(())
    }

    /// A file that exists is added to.
    fn open(&self) -> i32 {
        let Some(pattern) = self.name.strip_prefix("file=") else {
            return if self.name == "stderr" { libc::STDERR_FILENO } else { libc::STDOUT_FILENO };
        };
        let name = pattern.replacen("%p", &std::process::id().to_string(), 1);
        let name = name.replacen("%t", &format_time(c"%Y-%m-%d_%H-%M-%S", wall_clock(), libc::localtime_r), 1);
        let path = CString::new(name.as_str()).unwrap_or_default();
        let flags = libc::O_WRONLY | libc::O_CREAT | libc::O_APPEND | libc::O_CLOEXEC;
        // SAFETY: the path ends in a zero.
        let fd = unsafe { libc::open(path.as_ptr(), flags, 0o666) };
        if fd < 0 {
            crash::refuse(format_args!("-Xlog: cannot write `{name}`: {}", std::io::Error::last_os_error()));
        }
        fd
    }
}

/// Whether a selection such as `gc*=debug` turns these lines on or off, if it concerns them.
fn selects_gc(selection: &str) -> Option<bool> {
    let (tags, level) = selection.split_once('=').unwrap_or((selection, "info"));
    matches!(tags, "gc" | "gc*" | "all").then_some(matches!(level, "info" | "debug" | "trace"))
}

/// When the process started, and a file descriptor for each of the options' outputs.
static OPENED: OnceLock<(Instant, Vec<i32>)> = OnceLock::new();

pub(super) fn initialize(born: Instant) {
    if !OPTIONS.gc_logs.is_empty() {
        OPENED.get_or_init(|| (born, OPTIONS.gc_logs.iter().map(Output::open).collect()));
        line(format_args!("Using javaot"));
    }
}

/// The sizes are the bytes in use before and after, and the heap's capacity.
pub(super) fn collection(number: usize, is_full: bool, cause: &str, sizes: [usize; 3], pause: Duration) {
    let (kind, [before, after, total]) = (if is_full { "Full" } else { "Young" }, sizes.map(|bytes| bytes >> 20));
    let (whole, part) = (pause.as_micros() / 1000, pause.as_micros() % 1000);
    line(format_args!("GC({number}) Pause {kind} ({cause}) {before}M->{after}M({total}M) {whole}.{part:03}ms"));
}

fn line(message: Arguments) {
    let Some((born, fds)) = OPENED.get() else { return };
    for (output, &fd) in OPTIONS.gc_logs.iter().zip(fds) {
        let mut prefix = String::new();
        for &decorator in &output.decorators {
            let _ = write!(prefix, "[{}]", decoration(decorator, born.elapsed()));
        }
        crash::print_line(fd, format_args!("{prefix}{}{message}", if prefix.is_empty() { "" } else { " " }));
    }
}

fn decoration(name: &str, uptime: Duration) -> String {
    let date = |zone| {
        let now = wall_clock();
        format!("{}.{:03}{}", format_time(c"%FT%T", now, zone), now.subsec_millis(), format_time(c"%z", now, zone))
    };
    match name {
        "time" => date(libc::localtime_r),
        "utctime" => date(libc::gmtime_r),
        "uptime" => format!("{}.{:03}s", uptime.as_secs(), uptime.subsec_millis()),
        "timemillis" => format!("{}ms", wall_clock().as_millis()),
        "uptimemillis" => format!("{}ms", uptime.as_millis()),
        "timenanos" => format!("{}ns", crate::natives::clock::nanoseconds(libc::CLOCK_MONOTONIC)),
        "uptimenanos" => format!("{}ns", uptime.as_nanos()),
        // SAFETY: the buffer is writable for that many bytes.
        "hostname" => text_from(|buffer, size| unsafe { _ = libc::gethostname(buffer, size) }),
        "pid" => std::process::id().to_string(),
        // SAFETY: no preconditions.
        "tid" => unsafe { libc::syscall(libc::SYS_gettid) }.to_string(),
        "level" => "info".to_string(),
        _ => "gc".to_string(),
    }
}

fn wall_clock() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

type Zone = unsafe extern "C" fn(*const libc::time_t, *mut libc::tm) -> *mut libc::tm;

fn format_time(pattern: &CStr, time: Duration, zone: Zone) -> String {
    // SAFETY: an all-zero `tm` is valid, and the buffer is writable for that many bytes.
    text_from(|buffer, size| unsafe {
        let mut parts = std::mem::zeroed();
        zone(&(time.as_secs() as libc::time_t), &mut parts);
        libc::strftime(buffer, size, pattern.as_ptr(), &parts);
    })
}

/// The C string that `fill` leaves in a buffer.
fn text_from(fill: impl FnOnce(*mut libc::c_char, usize)) -> String {
    let mut buffer = [0u8; 256];
    fill(buffer.as_mut_ptr().cast(), buffer.len() - 1);
    CStr::from_bytes_until_nul(&buffer).unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::Output;

    fn outputs(options: &[&str]) -> Vec<String> {
        let mut outputs = Vec::new();
        options.iter().for_each(|text| Output::configure(&mut outputs, text).unwrap());
        outputs.iter().map(|output| format!("{} {}", output.name, output.decorators.join(","))).collect()
    }

    #[test]
    fn options_choose_outputs_and_decorators() {
        assert_eq!(outputs(&["gc"]), ["stdout uptime,level,tags"]);
        assert_eq!(
            outputs(&["safepoint,gc*=debug:file=a.log:tags,t:filecount=3", "gc:stderr:none", "all:b.log:pid"]),
            ["file=a.log time,tags", "stderr ", "file=b.log pid"]
        );
    }

    #[test]
    fn other_tags_and_quieter_levels_log_nothing() {
        for options in [&["gc+heap"][..], &["class+load"], &["all,gc=off"], &["gc", "gc=warning"], &["gc", "disable"]] {
            assert_eq!(outputs(options), [""; 0]);
        }
    }
}
