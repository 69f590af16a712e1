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
    /// Its place among the worksheet's sections, unless it goes under the worksheet's own title.
    section: Option<usize>,
    puzzle: String,
    solution: String,
    grade: Grade,
}

/// The title and the rules of one kind of puzzle.
#[derive(PartialEq)]
struct Heading {
    title: String,
    rules: String,
}

impl Heading {
    fn of(template: &Template) -> Heading {
        let (title, rules) = template.introduction();
        let mut letters = rules.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        Heading { title: title.unwrap_or("Puzzles".into()), rules: first.chain(letters).collect() }
    }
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
    sections: Vec<Heading>,
    entries: Vec<Entry>,
}

impl Worksheet {
    /// The title and the rules come from the comment that the model starts with, as in
    /// `# Masyu: draw one loop…`, up to its first empty line.
    pub fn new(template: &Template) -> Worksheet {
        let Heading { title, rules } = Heading::of(template);
        Worksheet { title, rules, per_page: 6, sections: Vec::new(), entries: Vec::new() }
    }

    /// The puzzles that are added from now on have this model's title and rules. A page has one kind
    /// of puzzle, and the solutions of all kinds follow under the worksheet's own title.
    pub fn start_section(&mut self, template: &Template) {
        let heading = Heading::of(template);
        if self.sections.last() != Some(&heading) {
            self.sections.push(heading);
        }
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
            section: self.sections.len().checked_sub(1),
            puzzle: puzzle.svg(),
            solution: solution.svg(),
            grade: grade.clone(),
        });
        Ok(grade)
    }

    fn puzzle_pages(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbered = Vec::from_iter((1..).zip(&self.entries));
        for kind in numbered.chunk_by(|a, b| a.1.section == b.1.section) {
            let (title, rules) = match kind[0].1.section.map(|at| &self.sections[at]) {
                Some(Heading { title, rules }) => (title, rules),
                None => (&self.title, &self.rules),
            };
            let heading = format!("<h1>{}</h1><p>{}</p>", escaped(title), escaped(rules));
            let room = self.per_page.clamp(1, kind.len());
            for page in kind.chunks(room) {
                write_page(f, &heading, room, page, |entry| &entry.puzzle)?;
            }
        }
        Ok(())
    }

    fn solution_pages(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = format!("<h1>{}: solutions</h1>", escaped(&self.title));
        let room = self.entries.len().clamp(4, SOLUTIONS_PER_PAGE);
        let numbered = Vec::from_iter((1..).zip(&self.entries));
        let mut pages = numbered.chunks(room);
        pages.try_for_each(|page| write_page(f, &heading, room, page, |entry| &entry.solution))
    }
}

/// The page has `room` for so many pictures.
fn write_page(
    f: &mut fmt::Formatter<'_>,
    heading: &str,
    room: usize,
    entries: &[(usize, &Entry)],
    picture: fn(&Entry) -> &String,
) -> fmt::Result {
    // A page is about a third taller than it is wide.
    let columns = (1..).find(|columns| columns * (columns + 1) >= room).unwrap_or(1);
    let rows = room.div_ceil(columns);
    writeln!(f, "<section>{heading}")?;
    writeln!(f, "<div style=\"grid-template: repeat({rows}, 1fr) / repeat({columns}, 1fr)\">")?;
    for (number, entry) in entries {
        let (level, shown) = (entry.grade.level, (entry.grade.grade * 10.0).floor() / 10.0);
        writeln!(f, "<figure><figcaption><b>{number}</b> · {level} ({shown:.1})</figcaption>")?;
        writeln!(f, "{}</figure>", picture(entry))?;
    }
    writeln!(f, "</div></section>")
}

fn escaped(text: &str) -> impl Display {
    Text::new(printable(text))
}

impl Display for Worksheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
        writeln!(f, "<title>{}</title>\n<style>\n{STYLE}</style>", escaped(&self.title))?;
        self.puzzle_pages(f)?;
        self.solution_pages(f)?;
        writeln!(f, "</html>")
    }
}
