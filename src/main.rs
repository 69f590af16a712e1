//! The `cpsolve` command.

#[global_allocator]
static ALLOCATOR: cpsolve::cli::Allocator = cpsolve::cli::Allocator;

fn main() -> std::process::ExitCode {
    cpsolve::cli::run(cpsolve::Registry::new(), std::env::args_os())
}
