//! Run-time options, from `JAVA_TOOL_OPTIONS` in HotSpot's spelling. Options that mean nothing here are ignored.

use std::ffi::CStr;
use std::sync::LazyLock;
use std::time::Duration;

use crate::gc::log;

#[derive(Debug, Default, PartialEq)]
pub struct Options {
    /// Every option, without its quotes.
    pub words: Vec<Vec<u8>>,
    pub max_heap: Option<usize>,
    pub initial_heap: Option<usize>,
    pub max_ram_percentage: Option<f64>,
    pub stack_size: Option<usize>,
    pub active_processors: Option<usize>,
    pub parallel_gc_threads: Option<usize>,
    /// Collect and verify the heap at every n-th allocation.
    pub gc_stress_interval: Option<usize>,
    pub gc_logs: Vec<log::Output>,
    pub idle_gc_interval: Option<Duration>,
    pub disable_explicit_gc: bool,
}

pub static OPTIONS: LazyLock<Options> = LazyLock::new(|| {
    // SAFETY: the name ends in a zero, and so does the value. Nothing changes the environment.
    let text = unsafe { libc::getenv(c"JAVA_TOOL_OPTIONS".as_ptr()).as_ref().map(|text| CStr::from_ptr(text)) };
    let Some(text) = text else { return Options::default() };
    Options::parse(text.to_bytes())
        .unwrap_or_else(|problem| crate::crash::refuse(format_args!("JAVA_TOOL_OPTIONS: {problem}")))
});

const SMALLEST_HEAP: usize = 2 << 20;

impl Options {
    fn parse(text: &[u8]) -> Result<Options, String> {
        let mut options = Options::default();
        let words = split(text).ok_or("a quote is not closed")?;
        for word in words.iter().filter_map(|word| str::from_utf8(word).ok()) {
            options.apply(word).map_err(|expected| format!("`{word}` needs {expected}"))?;
        }
        Ok(Options { words, ..options })
    }

    /// Fails with a description of the value that the option takes.
    fn apply(&mut self, word: &str) -> Result<(), &'static str> {
        let value = |prefixes: &[&str]| prefixes.iter().find_map(|prefix| word.strip_prefix(prefix));
        let size = |text| parse_size(text).ok_or("a size, such as 512m or 2g");
        let count = |text: &str| text.parse().map(non_zero).or(Err("a whole number"));
        if let Some(text) = value(&["-Xmx", "-XX:MaxHeapSize="]) {
            self.max_heap = Some(Some(size(text)?).filter(|&size| size >= SMALLEST_HEAP).ok_or("at least 2m")?);
        } else if let Some(text) = value(&["-Xms", "-XX:InitialHeapSize="]) {
            self.initial_heap = Some(size(text)?);
        } else if let Some(text) = value(&["-Xss"]) {
            self.stack_size = non_zero(size(text)?);
        } else if let Some(text) = value(&["-XX:MaxRAMPercentage="]) {
            let percentage = text.parse().ok().filter(|percentage| (0.0..=100.0).contains(percentage));
            self.max_ram_percentage = Some(percentage.ok_or("a number from 0 to 100")?);
        } else if let Some(text) = value(&["-XX:ActiveProcessorCount="]).filter(|&text| text != "-1") {
            self.active_processors = count(text)?;
        } else if let Some(text) = value(&["-XX:ParallelGCThreads="]) {
            self.parallel_gc_threads = count(text)?;
        } else if let Some(text) = value(&["-XX:GCStressInterval="]) {
            self.gc_stress_interval = count(text)?;
        } else if let Some(text) = value(&["-XX:IdleGCInterval="]) {
            self.idle_gc_interval = Some(Duration::from_millis(count(text)?.unwrap_or(0) as u64));
        } else if let Some(text) =
            value(&["-Xlog:"]).or(["-verbose:gc", "-XX:+PrintGC"].contains(&word).then_some("gc"))
        {
            log::Output::configure(&mut self.gc_logs, text)?;
        } else if let Some(file) = value(&["-Xloggc:"]) {
            log::Output::configure(&mut self.gc_logs, &["gc:file=", file].concat())?;
        } else if word == "-XX:+DisableExplicitGC" {
            self.disable_explicit_gc = true;
        }
        Ok(())
    }

    /// The `key=value` of each `-D`, in order.
    pub fn properties(&self) -> impl Iterator<Item = &[u8]> {
        self.words.iter().filter_map(|word| word.strip_prefix(b"-D"))
    }
}

fn non_zero(number: usize) -> Option<usize> {
    (number != 0).then_some(number)
}

/// Splits at white space outside quotes. There are no escapes.
fn split(text: &[u8]) -> Option<Vec<Vec<u8>>> {
    let (mut words, mut word, mut quote) = (Vec::new(), Vec::new(), None);
    for &byte in text.iter().chain(b" ") {
        match (quote, byte) {
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, _) if byte.is_ascii_whitespace() => {
                words.extend((!word.is_empty()).then(|| std::mem::take(&mut word)))
            }
            _ if quote == Some(byte) => quote = None,
            _ => word.push(byte),
        }
    }
    quote.is_none().then_some(words)
}

fn parse_size(text: &str) -> Option<usize> {
    let unit = b"kmgt".iter().position(|&unit| text.bytes().last().map(|last| last.to_ascii_lowercase()) == Some(unit));
    match unit {
        Some(unit) => text[..text.len() - 1].parse::<usize>().ok()?.checked_mul(1024 << (10 * unit)),
        None => text.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hotspot_spellings_are_understood() {
        let options = Options::parse(b" -Xmx2G -Xss512k\t-Da='b \"c' -XX:+UseZGC -XX:GCStressInterval=7 -Dd ").unwrap();
        assert_eq!((options.max_heap, options.stack_size), (Some(2 << 30), Some(512 << 10)));
        assert_eq!(options.gc_stress_interval, Some(7));
        assert_eq!(options.properties().collect::<Vec<_>>(), [&b"a=b \"c"[..], b"d"]);
    }

    #[test]
    fn bad_values_name_the_option() {
        for (text, problem) in [
            ("-Xmxlots", "`-Xmxlots` needs a size, such as 512m or 2g"),
            ("-Xms", "`-Xms` needs a size, such as 512m or 2g"),
            ("-Xmx99999999999t", "`-Xmx99999999999t` needs a size, such as 512m or 2g"),
            ("-Xmx1k", "`-Xmx1k` needs at least 2m"),
            ("-XX:MaxRAMPercentage=101", "`-XX:MaxRAMPercentage=101` needs a number from 0 to 100"),
            ("-Xlog:gc::when", "`-Xlog:gc::when` needs decorators such as time, uptime, pid, level or tags"),
            ("-Da='b", "a quote is not closed"),
        ] {
            assert_eq!(Options::parse(text.as_bytes()), Err(problem.to_string()));
        }
    }
}
