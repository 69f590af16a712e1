//! The `cpsolve` command with one more function, `digit_sum(x)`:
//!
//! `echo 'var x in 1..999; x = 13 * digit_sum(x)' | cargo run --example custom_function -- - --all`

use cpsolve::{Expr, Registry};

fn digit_sum(number: u64) -> i64 {
    if number == 0 { 0 } else { (number % 10) as i64 + digit_sum(number / 10) }
}

/// The built-ins, and `digit_sum`.
pub fn registry() -> Registry {
    Registry::new().with_function("digit_sum(x)", |a| {
        Ok(Expr::apply([a.var()?], |values| digit_sum(values[0].unsigned_abs())))
    })
}

fn main() -> std::process::ExitCode {
    cpsolve::cli::run(registry(), std::env::args_os())
}
