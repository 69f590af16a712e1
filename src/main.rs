//! The `cpsolve` command.

mod allocator;

fn main() -> std::process::ExitCode {
    cpsolve::cli::run(cpsolve::Registry::new(), std::env::args_os())
}
