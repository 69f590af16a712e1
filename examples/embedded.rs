//! The library in a host that has no files, threads or clock, such as a web page.
//!
//! `cargo build --no-default-features --target wasm32-unknown-unknown --example embedded`

use std::path::Path;

use cpsolve::{Error, Event, Loader, Query, Solver};

fn main() -> Result<(), Error> {
    let files = |path: &Path| match path.to_str() {
        Some("queens.cp") => Ok(include_bytes!("queens.cp").to_vec()),
        _ => Err(std::io::ErrorKind::NotFound.into()),
    };
    let program = Loader::new().files(files).param("n", 10).load_file("queens.cp")?;
    let mut run = Solver::new(program.model()).start(Query::first(1).and_count())?;
    // Between steps the host is free to draw, or to give up.
    loop {
        match run.step(1_000_000)? {
            Event::Solution => run.solution()?.iter().for_each(|it| print!("{}", program.text(it))),
            Event::Over => break,
            _ => {}
        }
    }
    assert_eq!(run.summary().solutions, 724);
    Ok(())
}
