//! What a solution's SVG has in it, from top to bottom.

use super::gantt;
use super::layout::Look;
use super::page::Page;
use crate::language::compile::Program;
use crate::solver::engine::Assignment;

fn paint_text(text: &str, page: &mut Page) {
    page.gap();
    for line in text.lines() {
        // Spaces that do not break keep their columns.
        page.line(&line.replace(' ', "\u{a0}"), "monospace");
    }
}

impl Program {
    /// A solution in SVG: what the model draws and shows, or else each `var` as a grid; any
    /// schedule as a Gantt chart; and the wishes that it breaks.
    pub fn svg(&self, values: &Assignment) -> String {
        self.svg_with(values, &[])
    }

    /// The `assumed` variables are clues too.
    pub(crate) fn svg_with(&self, values: &Assignment, assumed: &[usize]) -> String {
        let clues = Vec::from_iter(self.given_vars().chain(assumed.iter().copied()));
        let (mut page, picture) =
            (Page::default(), self.solved_picture(values, clues.iter().copied()));
        if let Some(picture) = &picture {
            picture.paint(&mut page);
        }
        gantt::paint(self, values, &mut page);
        if !self.shows.is_empty() {
            paint_text(&self.shown_text(values, &Look::default()), &mut page);
        } else if picture.is_none() {
            self.paint_variables(values, clues, &mut page);
        }
        if !self.wishes.is_empty() {
            paint_text(&self.wishes_text(values), &mut page);
        }
        page.finish()
    }

    fn paint_variables(&self, values: &Assignment, clues: Vec<usize>, page: &mut Page) {
        let clues = clues.into_iter().collect();
        for (name, output) in &self.outputs {
            if output.dimensions.is_empty() {
                let value = output.kind.show(values.plain[output.first], &self.enums);
                page.heading(&format!("{name} = {value}"));
                continue;
            }
            let size: usize = output.dimensions.iter().rev().take(2).map(|it| it.length).product();
            for first in output.cells().step_by(size.max(1)) {
                let corner = output.cell_name(name, first, &self.enums);
                match corner.rsplitn(3, ", ").nth(2) {
                    Some(start) => page.heading(&format!("{start}, .., ..]")),
                    None => page.heading(name),
                }
                let mut picture = self.plane_picture(output, first..first + size, values, &clues);
                picture.stretch_to_fit();
                picture.paint(page);
            }
        }
    }
}
