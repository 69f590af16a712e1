//! The standard library: what the language can say in its own terms.
//!
//! Each item of a file starts with `def` or `let` at the start of a line, and ends at an empty
//! line. So it can be found without parsing, and a model pays only for the items that it uses.

const FILES: [(&str, &str); 7] = [
    ("library/grids.cp", include_str!("grids.cp")),
    ("library/lists.cp", include_str!("lists.cp")),
    ("library/lines.cp", include_str!("lines.cp")),
    ("library/graphs.cp", include_str!("graphs.cp")),
    ("library/constraints.cp", include_str!("constraints.cp")),
    ("library/shapes.cp", include_str!("shapes.cp")),
    ("library/sudoku.cp", include_str!("sudoku.cp")),
];

/// One `def` or `let`.
pub(super) struct Entry {
    pub file: &'static str,
    /// All of its file that comes before it, and all the rest.
    before: &'static str,
    rest: &'static str,
}

impl Entry {
    pub fn text(&self) -> &'static str {
        self.rest.split("\n\n").next().unwrap_or_default()
    }

    /// From 1.
    pub fn line(&self) -> usize {
        self.before.bytes().filter(|&byte| byte == b'\n').count() + 1
    }

    /// The name, and for a def its parameters.
    pub fn heading(&self) -> &'static str {
        self.rest["def ".len()..].split(['=', '{']).next().unwrap_or_default().trim()
    }

    /// Whether a call is false if an argument is undefined or a fraction, as a constraint's is.
    pub fn is_strict(&self) -> bool {
        self.file == "library/constraints.cp"
    }
}

/// The entries that start with this text.
pub(super) fn starting(start: &str) -> impl Iterator<Item = Entry> + use<> {
    let start = format!("\n{start}");
    // `contains` is much the quicker way to pass over a file.
    let files = Vec::from_iter(FILES.into_iter().filter(|file| file.1.contains(&start)));
    files.into_iter().flat_map(move |(file, text)| {
        let entry = |(at, _)| Entry { file, before: &text[..=at], rest: &text[at + 1..] };
        Vec::from_iter(text.match_indices(&start).map(entry))
    })
}
