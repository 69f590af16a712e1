//! The `cpsolve` command.

// The Python module has its own.
#[cfg(not(feature = "python"))]
#[global_allocator]
static ALLOCATOR: cpsolve::cli::Allocator = cpsolve::cli::Allocator;

fn main() -> std::process::ExitCode {
    cpsolve::cli::run(cpsolve::Registry::new(), std::env::args_os())
}
