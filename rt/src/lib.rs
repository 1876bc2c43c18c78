//! The runtime that javaot links into every executable. `docs/runtime.md` has the overview.
//!
//! A thread is either *in Java state*, where it may touch objects and must soon reach a safepoint, or outside it, where
//! it may block but must leave the heap alone. Rust code called from Java is in Java state except inside
//! [`threads::Thread::blocking`]. Only functions that take the `&Thread` can reach a safepoint, and no lock that
//! another thread may want in Java state is held across one.

pub mod arch;
pub mod crash;
pub mod diagnosis;
pub mod gc;
pub mod image;
pub mod jni;
mod klass;
pub mod machine;
pub mod made_klasses;
pub mod mapping;
pub mod natives;
pub mod object;
pub mod options;
pub mod profile;
pub mod stack;
pub mod start;
pub mod stubs;
pub mod threads;

/// Locks a mutex. None is ever poisoned, because a panic ends the process.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
