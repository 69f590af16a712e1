//! The addresses by which setters share puzzles: those of puzz.link and of f-puzzles. An address holds
//! its whole puzzle, so nothing is ever fetched.

mod fpuzzles;
mod link;
mod pzpr;

use percent_encoding::percent_decode_str;

pub use self::link::Link;
use crate::language::compile::{Request, Template};
use crate::report::Error;

/// The most bytes in an address.
const MAX_ADDRESS: usize = 1 << 20;
/// A link may be written without its `https://` if it starts with one of these.
const HOSTS: [&str; 5] =
    ["puzz.link/", "pzv.jp/", "f-puzzles.com/", "www.f-puzzles.com/", "sudokupad.app/"];

impl Link {
    /// Whether some text is meant for an address, and not for the name of a file.
    pub fn is_address(text: &str) -> bool {
        let text = text.trim().to_lowercase();
        ["http://", "https://"].iter().chain(&HOSTS).any(|start| text.starts_with(start))
    }

    /// Decodes an address. A genre or a rule that cpsolve lacks is an error, which names it.
    pub fn read(address: &str) -> Result<Link, Error> {
        let refusal = |cause: String| Error::Invalid(format!("cannot read this link: {cause}"));
        if address.len() > MAX_ADDRESS {
            return Err(refusal(format!("it is past the limit of {MAX_ADDRESS} bytes")));
        }
        let address = percent_decode_str(address.trim()).decode_utf8_lossy();
        let packed = ["?load=", "&load=", "/fpuzzles", "=fpuzzles"]
            .iter()
            .find_map(|it| address.split_once(it));
        let link = match (packed, address.split_once('?')) {
            (Some((_, rest)), _) => fpuzzles::read(rest.split(['&', '?', '#']).next().unwrap_or(rest)),
            (None, Some((_, query))) if query.contains('/') => pzpr::read(query),
            _ => Err("it holds no puzzle; a short link only names one on a server, so open it, and copy the full address of puzz.link or f-puzzles".into()),
        };
        link.map_err(refusal)
    }
}

impl Template {
    /// The puzzle's address: at puzz.link if the model has the rules of one of the examples, or at
    /// f-puzzles if it is a sudoku with more rules. It is an error if no address could say it all.
    pub fn link(&self) -> Result<String, Error> {
        let program = self.compile_for(Request::default().unseen())?;
        let title = self.introduction().0;
        let refusal = |cause: String| Error::Invalid(format!("this puzzle has no link: {cause}"));
        let apart =
            self.compile_for(Request { keeps_claims: true, ..Request::default() }.unseen())?;
        let as_sudoku = fpuzzles::sudoku_of(&apart).map(|sudoku| {
            let sudoku = sudoku?;
            sudoku
                .plain_clues()
                .and_then(pzpr::sudoku_address)
                .map_or_else(|| fpuzzles::address(&sudoku), Ok)
        });
        match (as_sudoku, pzpr::write(&program, title.as_deref())) {
            (Some(Ok(address)), _) | (_, Some(Ok(address))) => Ok(address),
            (_, Some(Err(cause))) | (Some(Err(cause)), None) => Err(refusal(cause)),
            (None, None) => Err(refusal(
                "it is no sudoku, and its rules are not those of an example whose genre puzz.link has".into(),
            )),
        }
    }
}
