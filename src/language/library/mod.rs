//! The standard library: what the language can say in its own terms.
//!
//! Each item of a file starts with `def` or `let` at the start of a line, and ends at an empty
//! line. So it can be found without parsing, and a model pays only for the items that it uses.

/// Each file's name and text, and whether its defs are [strict](Entry::is_strict).
const FILES: [(&str, &str, bool); 9] = [
    ("library/grids.cp", include_str!("grids.cp"), false),
    ("library/lists.cp", include_str!("lists.cp"), false),
    ("library/lines.cp", include_str!("lines.cp"), false),
    ("library/graphs.cp", include_str!("graphs.cp"), false),
    ("library/constraints.cp", include_str!("constraints.cp"), true),
    ("library/numbers.cp", include_str!("numbers.cp"), false),
    ("library/plans.cp", include_str!("plans.cp"), false),
    ("library/shapes.cp", include_str!("shapes.cp"), false),
    ("library/sudoku.cp", include_str!("sudoku.cp"), false),
];

/// One `def` or `let`.
pub(crate) struct Entry {
    pub file: &'static str,
    /// Whether a call is false if an argument is undefined or a fraction, as a constraint's is.
    pub is_strict: bool,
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
}

/// The `let` of this name.
pub(crate) fn value(name: &str) -> Option<Entry> {
    starting(&format!("let {name} =")).next()
}

/// The entries that start with this text.
pub(super) fn starting(start: &str) -> impl Iterator<Item = Entry> + use<> {
    let start = format!("\n{start}");
    // `contains` is much the quicker way to pass over a file.
    let files = Vec::from_iter(FILES.into_iter().filter(|(_, text, _)| text.contains(&start)));
    files.into_iter().flat_map(move |(file, text, is_strict)| {
        let entry = |(at, _)| Entry { file, is_strict, whole: text, start: at + 1 };
        Vec::from_iter(text.match_indices(&start).map(entry))
    })
}
