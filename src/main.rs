//! The `cpsolve` command.

#[path = "cli/allocator.rs"]
mod allocator;

fn main() -> std::process::ExitCode {
    cpsolve::cli::run(cpsolve::Registry::new(), std::env::args_os())
}
