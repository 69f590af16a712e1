//! What the tables of the manual say of a name.

use super::names::Role;

const LANGUAGE: &str = include_str!("../../docs/language.md");
const FUNCTIONS: &str = include_str!("../../docs/functions.md");
const LIBRARY: &str = include_str!("../../docs/library.md");
const PICTURES: &str = include_str!("../../docs/pictures.md");

fn section(page: &'static str, title: &str) -> &'static str {
    page.split("\n## ").find(|section| section.starts_with(title)).unwrap_or_default()
}

fn code_spans(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('`').skip(1).step_by(2)
}

/// The text of the links, without their targets.
fn unlinked(text: &str) -> String {
    let mut parts = text.split("](");
    let first = parts.next().unwrap_or_default().to_string();
    parts.fold(first, |mut before, after| {
        before.rfind('[').map(|at| before.remove(at));
        before + after.split_once(')').map_or(after, |it| it.1)
    })
}

/// In Markdown, a paragraph for each row that has the name.
pub(super) fn about(name: &str, role: Role) -> String {
    let pages = match role {
        Role::Keyword => [section(LANGUAGE, "Statements"), ""],
        Role::Layer => [section(PICTURES, "Layers"), ""],
        _ => [FUNCTIONS, LIBRARY],
    };
    let mut paragraphs = Vec::new();
    for line in pages.into_iter().flat_map(str::lines).filter(|line| line.starts_with("| `")) {
        let cells = Vec::from_iter(line.trim_matches(['|', ' ']).split(" | "));
        let [forms, meaning, example @ ..] = &cells[..] else { continue };
        if code_spans(forms).any(|span| span.split(['(', ' ']).next() == Some(name)) {
            paragraphs.push(format!("{forms}: {}", unlinked(meaning)));
            paragraphs.extend(example.iter().map(|example| format!("For example, {example}")));
        }
    }
    paragraphs.join("\n\n")
}
