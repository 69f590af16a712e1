//! Messages about a place in a user's file, and their rendering.

use std::fmt;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde::{Serialize, Serializer};

/// A [`Diagnostic`] at a place, whose message is written as for `format!`.
macro_rules! error {
    ($span:expr, $($message:tt)+) => {
        $crate::report::Diagnostic::new($span, format!($($message)+))
    };
}
pub(crate) use error;

/// A stretch of bytes in one of the [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: u32, range: std::ops::Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    /// The line of its file on which the text starts.
    first_line: usize,
}

/// Every text that has been read: models, libraries, data and `-D` values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<Arc<Source>>);

impl Sources {
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> (u32, Arc<Source>) {
        self.add_part(name.into(), text.into(), 1)
    }

    pub fn add_part(
        &mut self,
        name: String,
        text: String,
        first_line: usize,
    ) -> (u32, Arc<Source>) {
        let source = Arc::new(Source { name, text, first_line });
        self.0.push(source.clone());
        (self.0.len() as u32 - 1, source)
    }

    pub fn get(&self, file: u32) -> &Arc<Source> {
        &self.0[file as usize]
    }

    pub fn text(&self, span: Span) -> &str {
        &self.get(span.file).text[span.range()]
    }

    /// The text of a piece of a model on one line, without comments. Its last line has none.
    pub fn one_line(&self, span: Span) -> String {
        let (above, last) = self.text(span).rsplit_once('\n').unwrap_or(("", self.text(span)));
        let lines = above.lines().flat_map(|line| line.split('#').next()).chain([last]);
        Vec::from_iter(lines.flat_map(str::split_whitespace)).join(" ")
    }

    /// The line and column at which a span starts, counted from 1.
    pub fn place(&self, span: Span) -> (usize, usize) {
        let text = &self.get(span.file).text;
        let before = &text[..text.floor_char_boundary(span.start as usize)];
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + self.get(span.file).first_line, line.chars().count() + 1)
    }
}

/// An error or a warning. It is boxed so that a `Result` that may hold one stays small.
#[derive(Clone, Debug)]
pub(crate) struct Diagnostic(pub Box<Details>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Details {
    pub message: String,
    pub span: Option<Span>,
    /// Other places that bear on it.
    pub labels: Vec<(Span, String)>,
    /// The loop variables and arguments in force, outermost first, as `i = 3`.
    pub bindings: Vec<String>,
    pub notes: Vec<String>,
    pub hints: Vec<String>,
    pub is_warning: bool,
    /// Whether the mistake is only that a parameter has been given no value.
    pub lacks_data: bool,
    /// Whether its place is a cell of the data, which is to be shown wherever that cell was used.
    pub is_about_data: bool,
}

impl Details {
    pub fn all_notes(&self) -> impl Iterator<Item = String> + '_ {
        let here =
            (!self.bindings.is_empty()).then(|| format!("here {}", self.bindings.join(", ")));
        here.into_iter().chain(self.notes.iter().cloned())
    }
}

impl Diagnostic {
    pub fn new(span: Span, message: impl Into<String>) -> Diagnostic {
        let mut diagnostic = Diagnostic::unplaced(message);
        diagnostic.0.span = Some(span);
        diagnostic
    }

    pub fn about_data(mut self) -> Diagnostic {
        self.0.is_about_data = true;
        self
    }

    pub fn unplaced(message: impl Into<String>) -> Diagnostic {
        Diagnostic(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Diagnostic {
        self.0.hints.push(hint.into());
        self
    }

    pub fn maybe_hint(mut self, hint: Option<String>) -> Diagnostic {
        self.0.hints.extend(hint);
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Diagnostic {
        self.0.notes.push(note.into());
        self
    }

    pub fn label(mut self, span: Span, label: impl Into<String>) -> Diagnostic {
        self.0.labels.push((span, label.into()));
        self
    }

    pub fn into_warning(mut self) -> Diagnostic {
        self.0.is_warning = true;
        self
    }

    pub fn lacking_data(mut self) -> Diagnostic {
        self.0.lacks_data = true;
        self
    }

    pub fn range(&self) -> std::ops::Range<usize> {
        self.0.span.map_or(0..0, Span::range)
    }

    pub fn report(self, sources: &Sources) -> Report {
        Report { diagnostic: self, sources: sources.clone() }
    }
}

/// A mistake in a model or its data, or a warning about one. It displays as it does on the
/// command line, with the source line and a hint.
#[derive(Clone)]
pub struct Report {
    pub(crate) diagnostic: Diagnostic,
    pub(crate) sources: Sources,
}

impl Report {
    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.diagnostic.0.message
    }

    /// The file, line and column, if it is about a place. Lines and columns start at 1.
    pub fn location(&self) -> Option<(&str, usize, usize)> {
        let span = self.diagnostic.0.span?;
        let (line, column) = self.sources.place(span);
        Some((&self.sources.get(span.file).name, line, column))
    }

    pub(crate) fn note(self, note: String) -> Report {
        Report { diagnostic: self.diagnostic.note(note), ..self }
    }

    pub(crate) fn into_diagnostic(self) -> Diagnostic {
        self.diagnostic
    }

    pub(crate) fn render(&self, renderer: &Renderer) -> String {
        let details = &*self.diagnostic.0;
        let level = if details.is_warning { Level::WARNING } else { Level::ERROR };
        let primary = details.span.map(|span| (span, AnnotationKind::Primary.span(span.range())));
        let labels = details
            .labels
            .iter()
            .map(|(span, label)| (*span, AnnotationKind::Context.span(span.range()).label(label)));
        let mut by_file = indexmap::IndexMap::<u32, Vec<_>>::new();
        for (span, annotation) in primary.into_iter().chain(labels) {
            by_file.entry(span.file).or_default().push(annotation);
        }
        let snippets = by_file.into_iter().map(|(file, annotations)| {
            let source = self.sources.get(file);
            Snippet::source(&source.text)
                .line_start(source.first_line)
                .path(&source.name)
                .annotations(annotations)
        });
        let group = (level.primary_title(&details.message).elements(snippets))
            .elements(details.all_notes().map(|note| Level::NOTE.message(note)))
            .elements(details.hints.iter().map(|hint| Level::HELP.message(hint)));
        renderer.render(&[group])
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

/// As `--json` prints it.
impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (details, start) = (&*self.diagnostic.0, self.location());
        let end = details.span.map(|span| self.sources.place(Span { start: span.end, ..span }));
        let fields = serde_json::json!({
            "severity": if details.is_warning { "warning" } else { "error" },
            "message": details.message,
            "file": start.map(|(file, _, _)| file),
            "line": start.map(|(_, line, _)| line),
            "column": start.map(|(_, _, column)| column),
            "end_line": end.map(|(line, _)| line),
            "end_column": end.map(|(_, column)| column),
            "notes": Vec::from_iter(details.all_notes()),
            "help": details.hints,
            "text": self.to_string(),
        });
        fields.serialize(serializer)
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A hint that names the candidate most like a misspelt name, if any is near.
pub(crate) fn did_you_mean<'a>(
    name: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let wanted = name.to_lowercase();
    let distance = |other: &str| strsim::osa_distance(&wanted, &other.to_lowercase());
    let (distance, nearest) = candidates.map(|other| (distance(other), other)).min()?;
    (distance <= (name.chars().count() + 1) / 3).then(|| format!("did you mean `{nearest}`?"))
}

/// `1 row`, `2 rows`.
pub(crate) fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
