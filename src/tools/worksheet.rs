//! Puzzles and their solutions as one HTML file, laid out in pages to print.

use std::fmt::{self, Display};

use svg::node::Text;

use super::hints::{Grade, Level, Standing, Tutor};
use crate::language::compile::Template;
use crate::output::{Picture, printable};
use crate::report::Error;

/// A page is 180 by 245 mm, which fits within the margins of both A4 and Letter.
const STYLE: &str = "\
@page { margin: 12mm }
body { margin: 0; font: 10.5pt/1.35 sans-serif; color: #111; background: #fff }
section { width: 180mm; height: 245mm; margin: 0 auto; display: flex; flex-direction: column }
section + section { break-before: page }
@media screen { section { margin: 12mm auto } }
h1 { margin: 0; font-size: 18pt }
p { margin: 1mm 0 0 }
div { flex: 1; min-height: 0; margin-top: 4mm; display: grid; gap: 3mm }
figure { margin: 0; min-width: 0; min-height: 0; display: flex; flex-direction: column }
figcaption { text-align: center }
svg { flex: 1; min-height: 0; width: 100%; height: auto }
";
const SOLUTIONS_PER_PAGE: usize = 12;

struct Entry {
    puzzle: String,
    solution: String,
    grade: Grade,
}

/// Pages of graded puzzles, and then of their solutions. It displays as HTML.
///
/// ```
/// use cpsolve::{Loader, tools::{Tutor, Worksheet}};
///
/// let template = Loader::new().data("examples/data/masyu.txt").open("examples/masyu.cp")?;
/// let mut sheet = Worksheet::new(&template);
/// sheet.add(&Tutor::new(&template, &Default::default())?)?;
/// assert!(sheet.to_string().contains("<h1>Masyu</h1>"));
/// # Ok::<(), cpsolve::Error>(())
/// ```
#[non_exhaustive]
pub struct Worksheet {
    /// The heading of each page.
    pub title: String,
    /// The rules, which stand under it.
    pub rules: String,
    /// How many puzzles go on a page: 6 at first.
    pub per_page: usize,
    entries: Vec<Entry>,
}

impl Worksheet {
    /// The title and the rules come from the comment that the model starts with, as in
    /// `# Masyu: draw one loop…`, up to its first empty line.
    pub fn new(template: &Template) -> Worksheet {
        let lines = template.text.trim_start().lines().map_while(|line| line.strip_prefix('#'));
        let comment =
            Vec::from_iter(lines.map(str::trim).take_while(|line| !line.is_empty())).join(" ");
        let (title, rules) = comment.split_once(": ").unwrap_or(("Puzzles", &comment));
        let mut letters = rules.chars();
        let rules =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        Worksheet { title: title.into(), rules, per_page: 6, entries: Vec::new() }
    }

    /// Adds a puzzle, which must have one solution and a model that draws. Returns its grade.
    pub fn add(&mut self, tutor: &Tutor) -> Result<Grade, Error> {
        let hints = tutor.hints(&[])?;
        let refusal =
            |cause: &str| Error::Invalid(format!("this puzzle cannot go on a sheet: {cause}"));
        let (Standing::Unique, Some(values)) = (&hints.standing, hints.solution()) else {
            return Err(refusal(
                hints.solution().map_or("it has no solution", |_| "it has several solutions"),
            ));
        };
        let pictures = hints.picture(None).zip(tutor.program().picture(values));
        let (puzzle, solution) = pictures.ok_or_else(Picture::missing)?;
        let grade = hints.grade_up_to(Level::Extreme)?.ok_or(Error::broken("a graded puzzle"))?;
        self.entries.push(Entry {
            puzzle: puzzle.svg(),
            solution: solution.svg(),
            grade: grade.clone(),
        });
        Ok(grade)
    }

    fn pages(&self, f: &mut fmt::Formatter<'_>, are_solutions: bool) -> fmt::Result {
        let most = if are_solutions { SOLUTIONS_PER_PAGE } else { self.per_page.max(1) };
        let count = most.min(self.entries.len()).max(if are_solutions { 4 } else { 1 });
        // A page is about a third taller than it is wide.
        let columns = (1..).find(|columns| columns * (columns + 1) >= count).unwrap_or(1);
        let (rows, numbered) = (count.div_ceil(columns), Vec::from_iter((1..).zip(&self.entries)));
        for page in numbered.chunks(most) {
            if are_solutions {
                writeln!(f, "<section><h1>{}: solutions</h1>", escaped(&self.title))?
            } else {
                writeln!(
                    f,
                    "<section><h1>{}</h1><p>{}</p>",
                    escaped(&self.title),
                    escaped(&self.rules)
                )?
            }
            writeln!(
                f,
                "<div style=\"grid-template: repeat({rows}, 1fr) / repeat({columns}, 1fr)\">"
            )?;
            for (number, Entry { puzzle, solution, grade }) in page {
                let picture = if are_solutions { solution } else { puzzle };
                let shown = (grade.grade * 10.0).floor() / 10.0;
                writeln!(
                    f,
                    "<figure><figcaption><b>{number}</b> · {} ({shown:.1})</figcaption>",
                    grade.level
                )?;
                writeln!(f, "{picture}</figure>")?;
            }
            writeln!(f, "</div></section>")?;
        }
        Ok(())
    }
}

fn escaped(text: &str) -> impl Display {
    Text::new(printable(text))
}

impl Display for Worksheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
        writeln!(f, "<title>{}</title>\n<style>\n{STYLE}</style>", escaped(&self.title))?;
        self.pages(f, false)?;
        self.pages(f, true)?;
        writeln!(f, "</html>")
    }
}
