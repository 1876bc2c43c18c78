//! Waiting for another thread without being woken by it.

use std::time::{Duration, Instant};

/// About what it costs to fall asleep and be woken. Spinning for this long at most doubles the cost of a wait.
pub const WAKE_UP_TIME: Duration = Duration::from_micros(20);
const LOOKS_PER_CLOCK_READING: u32 = 16;

/// Whether the awaited thread can run while this one spins.
pub fn can_pay() -> bool {
    crate::machine::processors() > 1
}

/// Tries for a lock at growing intervals, for about [`WAKE_UP_TIME`] in all. Each attempt takes the lock's cache line
/// away from its owner, and each success moves the guarded data as well, so it is best that the owner keep it a while.
pub fn for_lock(mut attempt: impl FnMut() -> bool) -> bool {
    const PAUSES: [u32; 8] = [8, 32, 64, 128, 128, 128, 256, 256];
    let pause = |count| (0..count).for_each(|_| std::hint::spin_loop());
    attempt() || can_pay() && PAUSES.into_iter().map(pause).any(|()| attempt())
}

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
