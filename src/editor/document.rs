//! One version of a model's text, with the files that it uses.

use std::ops::Range;
use std::path::{Path, PathBuf};

use line_index::{LineCol, LineIndex, WideEncoding, WideLineCol};
use serde::{Deserialize, Serialize};

use super::names::{Declaration, Names, Role};
use crate::language::compile::{Loader, PARSER_STACK};
use crate::language::data;
use crate::language::pasted::INVISIBLE;
use crate::language::syntax::draft::Draft;

/// A place between two characters, as editors count: from 0, and in UTF-16 code units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// How far along it.
    pub character: u32,
}

/// A stretch of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// The file.
    pub path: PathBuf,
    /// Where it starts and ends.
    pub range: Range<Position>,
    /// The whole file, if it is a part of the standard library, which is on no disk.
    #[serde(skip)]
    pub built_in: Option<&'static str>,
}

impl Place {
    pub(super) fn new(path: impl Into<PathBuf>, lines: &LineIndex, range: Range<usize>) -> Place {
        let position = |at: usize| {
            let plain = lines.try_line_col((at as u32).into());
            let wide = plain.and_then(|it| lines.to_wide(WideEncoding::Utf16, it));
            wide.map_or(Position::default(), |it| Position { line: it.line, character: it.col })
        };
        Place {
            path: path.into(),
            range: position(range.start)..position(range.end),
            built_in: None,
        }
    }
}

pub(super) struct File {
    pub path: PathBuf,
    pub text: String,
    pub lines: LineIndex,
    pub draft: Draft,
    pub names: Names,
    /// The string in the model's `use` that leads to it.
    pub import: Range<usize>,
}

impl File {
    fn new(path: PathBuf, text: &str, import: Range<usize>) -> File {
        // This is what the reader of files does, but with every byte kept in its place.
        let text = Vec::from_iter(text.split("\r\n").map(|it| it.replace('\r', "\n"))).join("\r\n");
        let (lines, text) = (LineIndex::new(&text), text.replace(INVISIBLE, "   "));
        let (draft, names) = stacker::maybe_grow(PARSER_STACK, PARSER_STACK, || {
            let (draft, statements) = Draft::parse(&text);
            let names = Names::new(&text, &draft, &statements);
            (draft, names)
        });
        File { path, text, lines, draft, names, import }
    }

    pub fn place(&self, range: Range<usize>) -> Place {
        Place::new(&self.path, &self.lines, range)
    }

    /// A position past the end of its line is at that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(whole) = self.lines.line(line) else { return self.text.len() };
        let wide = WideLineCol { line, col: character.min(whole.len().into()) };
        let along = self.lines.to_utf8(WideEncoding::Utf16, wide).map_or(0, |it: LineCol| it.col);
        let length = self.text[whole].trim_end_matches(['\r', '\n']).len();
        self.text.floor_char_boundary(usize::from(whole.start()) + length.min(along as usize))
    }
}

/// The text of a model, which may be half typed. Nothing that is asked of it starts a search.
///
/// ```
/// use cpsolve::editor::{Document, Position};
///
/// let loader = cpsolve::Loader::new();
/// let document = Document::new(&loader, "model.cp", "var total in 1..9\ntotl > 2\nabs(");
/// assert_eq!(document.problems(&Default::default()).len(), 2);
/// let end = Position { line: 2, character: 4 };
/// assert!(document.completions(end).iter().any(|it| it.name == "total"));
/// assert_eq!(document.signatures(end)[0].label, "abs(x)");
/// ```
pub struct Document<'a> {
    pub(super) loader: &'a Loader,
    pub(super) model: File,
    pub(super) libraries: Vec<File>,
    /// The strings of the `use`s that lead to a file which cannot be read, and why not.
    pub(super) unread: Vec<(Range<usize>, String)>,
}

impl<'a> Document<'a> {
    /// The loader gives the built-ins, the files that the model uses, and any data.
    pub fn new(loader: &'a Loader, path: impl Into<PathBuf>, text: &str) -> Document<'a> {
        let (model, files) = (File::new(path.into(), text, 0..0), loader.own_files());
        let (mut seen, mut libraries, mut unread) =
            (vec![files.canonical(&model.path)], Vec::new(), Vec::new());
        let mut wanted = Vec::from_iter(imports(&model).rev());
        while let Some((path, import)) = wanted.pop() {
            if seen.contains(&files.canonical(&path)) {
                continue;
            }
            seen.push(files.canonical(&path));
            match data::read_file(files, &path) {
                Ok(text) => {
                    let library = File::new(path, &text, import.clone());
                    wanted.extend(imports(&library).map(|(path, _)| (path, import.clone())));
                    libraries.push(library);
                }
                Err(cause) => unread.push((import, cause)),
            }
        }
        Document { loader, model, libraries, unread }
    }

    /// What a name stands for at a byte of the model, unless it is built in.
    pub(super) fn find(&self, name: &str, role: Role, at: usize) -> Option<(&File, &Declaration)> {
        let is_function = role == Role::Function;
        let own = self.model.names.find(name, is_function, at).filter(|_| role != Role::Layer);
        let mut libraries = self.libraries.iter().filter(|it| is_function && it.import.end <= at);
        own.map(|it| (&self.model, it)).or_else(|| {
            libraries.find_map(|it| Some((it, it.names.find(name, true, it.text.len() + 1)?)))
        })
    }
}

/// The path of each file that this one uses, and the string that names it.
fn imports(file: &File) -> impl DoubleEndedIterator<Item = (PathBuf, Range<usize>)> {
    let folder = file.path.parent().unwrap_or(Path::new(""));
    file.names.imports.iter().map(|import| (folder.join(&import.path), import.source.clone()))
}
