//! Prints solutions one after another.

use std::io::{IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};

use super::flags::Solving;
use crate::language::compile::Program;
use crate::output::Look;
use crate::report::diagnostic::plural;
use crate::solver::engine::{Assignment, Var};

/// How many differences between two solutions `--unique` lists.
const MAX_DIFFERENCES: usize = 20;

/// Whether the output goes to a terminal, and whether it may have colour.
static TERMINAL: std::sync::LazyLock<[bool; 2]> = std::sync::LazyLock::new(|| {
    let out = std::io::stdout();
    [out.is_terminal(), AutoStream::choice(&out) != ColorChoice::Never]
});

pub(super) struct Printer<'a> {
    program: &'a Program,
    is_json: bool,
    look: Look,
    pub count: u64,
    /// Whether the last solution took several lines, and so needs an empty one after it.
    pub is_multiline: bool,
    pub first_two: Vec<Assignment>,
}

impl<'a> Printer<'a> {
    /// `given` are the variables that are clues, besides those that the program knows of.
    pub fn new(program: &'a Program, flags: &Solving, given: impl Iterator<Item = usize>) -> Self {
        let [has_blocks, has_colour] = *TERMINAL;
        let bold = given.chain(program.given_vars()).take_while(|_| has_colour).collect();
        let look = Look { has_blocks, bold };
        Printer {
            program,
            is_json: flags.json,
            look,
            count: 0,
            is_multiline: false,
            first_two: Vec::new(),
        }
    }

    pub fn print(&mut self, values: &Assignment, out: &mut impl Write) -> std::io::Result<()> {
        self.count += 1;
        self.first_two.extend((self.count <= 2).then(|| values.clone()));
        if self.is_json {
            let objective =
                self.program.model().objective.map(|objective| {
                    format!(r#", "objective": {}"#, values.value(objective.value))
                });
            return writeln!(
                out,
                r#"{{"solution": {}{}}}"#,
                self.program.json(values),
                objective.unwrap_or_default()
            );
        }
        let text = Some(self.program.text_with(values, &self.look))
            .filter(|text| !text.is_empty())
            .unwrap_or("satisfiable\n".into());
        let gap = if std::mem::replace(&mut self.is_multiline, text.lines().nth(1).is_some()) {
            "\n"
        } else {
            ""
        };
        write!(out, "{gap}{text}")
    }

    pub fn differences(&self, out: &mut impl Write) -> std::io::Result<()> {
        let [first, second] = &self.first_two[..] else { return Ok(()) };
        let differing: Vec<Var> =
            self.program.model().visible().filter(|&x| first.value(x) != second.value(x)).collect();
        writeln!(
            out,
            "not unique: these two solutions differ in {}",
            plural(differing.len(), "place")
        )?;
        for &x in differing.iter().take(MAX_DIFFERENCES) {
            let (name, kind) = self.program.name_of(x.index());
            let [a, b] =
                [first, second].map(|values| kind.show(values.value(x), &self.program.enums));
            writeln!(out, "  {name}: {a} or {b}")?;
        }
        if differing.len() > MAX_DIFFERENCES {
            writeln!(out, "  and {} more", differing.len() - MAX_DIFFERENCES)?;
        }
        Ok(())
    }
}
