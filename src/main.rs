//! The `javaot` command.

fn main() -> std::process::ExitCode {
    javaot::cli::run(std::env::args_os())
}
