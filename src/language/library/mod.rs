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
pub(crate) struct Entry {
    pub file: &'static str,
    /// All of its file, and where it starts in that.
    whole: &'static str,
    start: usize,
}

impl Entry {
    pub fn text(&self) -> &'static str {
        self.whole[self.start..].split("\n\n").next().unwrap_or_default()
    }

    /// From 1.
    pub fn line(&self) -> usize {
        self.whole[..self.start].bytes().filter(|&byte| byte == b'\n').count() + 1
    }

    /// The text of its file, and where its name starts there.
    pub fn name_in_file(&self) -> (&'static str, usize) {
        (self.whole, self.start + "def ".len())
    }

    /// The name, and for a def its parameters.
    pub fn heading(&self) -> &'static str {
        self.whole[self.name_in_file().1..].split(['=', '{']).next().unwrap_or_default().trim()
    }

    /// Whether a call is false if an argument is undefined or a fraction, as a constraint's is.
    pub fn is_strict(&self) -> bool {
        self.file == "library/constraints.cp"
    }
}

/// The `let` of this name.
pub(crate) fn value(name: &str) -> Option<Entry> {
    starting(&format!("let {name} =")).next()
}

/// The entries that start with this text.
pub(super) fn starting(start: &str) -> impl Iterator<Item = Entry> + use<> {
    let start = format!("\n{start}");
    // `contains` is much the quicker way to pass over a file.
    let files = Vec::from_iter(FILES.into_iter().filter(|file| file.1.contains(&start)));
    files.into_iter().flat_map(move |(file, text)| {
        let entry = |(at, _)| Entry { file, whole: text, start: at + 1 };
        Vec::from_iter(text.match_indices(&start).map(entry))
    })
}
