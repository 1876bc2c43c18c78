//! Waiting for another thread without being woken by it.

use std::time::{Duration, Instant};

/// About what it costs to fall asleep and be woken. Spinning for this long at most doubles the cost of a wait.
pub const WAKE_UP_TIME: Duration = Duration::from_micros(20);
const LOOKS_PER_CLOCK_READING: u32 = 16;

/// Returns whether the condition came true in time.
pub fn briefly(time: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let mut deadline = None;
    loop {
        for _ in 0..LOOKS_PER_CLOCK_READING {
            if condition() {
                return true;
            }
            std::hint::spin_loop();
        }
        let now = Instant::now();
        if now >= *deadline.get_or_insert(now + time) {
            return false;
        }
    }
}

/// For a condition that comes true as soon as another thread has had a CPU for a moment.
pub fn until(mut condition: impl FnMut() -> bool) {
    if briefly(WAKE_UP_TIME / 4, &mut condition) {
        return;
    }
    for attempt in (0u64..).take_while(|_| !condition()) {
        match attempt {
            ..200 => std::thread::yield_now(),
            _ => std::thread::sleep(Duration::from_micros(50)),
        }
    }
}
