//! The `javaot` command.

/// A build makes hundreds of millions of small allocations, on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    javaot::cli::run(std::env::args_os())
}
