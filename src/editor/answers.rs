//! What an editor asks about one position.

use std::ops::Range;

use indexmap::IndexMap;
use line_index::LineIndex;
use serde::Serialize;

use super::document::{Document, File, Place, Position};
use super::manual;
use super::names::{Declaration, Mention, Role};
use crate::language::compile::{SEARCH_RULES, name_in};
use crate::language::library;
use crate::language::syntax::words::{LEADING_WORDS, is_word_character};

/// How much of a declaration is shown.
const MAX_SHOWN: usize = 400;

/// A name, and what there is to say of it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Meaning {
    /// The name.
    pub name: String,
    /// What kind of thing it is.
    pub role: Role,
    /// Its declaration, or a line for each way to call it.
    pub code: String,
    /// In Markdown: what the manual says, or the comment on its declaration.
    pub about: String,
}

/// One way to call a function.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Signature {
    /// Such as `table(xs, rows)`.
    pub label: String,
    /// Where each parameter is in the label, in UTF-16 code units.
    pub parameters: Vec<[usize; 2]>,
    /// The parameter that the position is in, unless it is past them all.
    pub active: Option<usize>,
    /// As in a [`Meaning`].
    pub about: String,
}

/// The comment after a declaration's first line, or else the lines of comment above it.
fn comment(file: &File, declaration: &Declaration) -> String {
    let (start, text) = (declaration.source.start, &file.text);
    let line = text[..start].rfind('\n').map_or(0, |end| end + 1);
    let end = text[start..].find('\n').map_or(text.len(), |length| start + length);
    let mut marks = text[start..end].match_indices('#').map(|it| start + it.0 + 1);
    let words = match marks.find(|&at| file.draft.is_in_comment(text, at)) {
        Some(at) => vec![text[at..end].trim()],
        // A comment at the very top is about the whole model.
        None if text[..line].lines().all(|line| line.starts_with('#'))
            && declaration.role != Role::Function =>
        {
            Vec::new()
        }
        None if !text[line..start].trim().is_empty() => Vec::new(),
        None => Vec::from_iter(
            text[..line]
                .lines()
                .rev()
                .map_while(|line| Some(line.trim().strip_prefix('#')?.trim())),
        ),
    };
    let words = Vec::from_iter(words.into_iter().rev()).join(" ");
    let escaped = |c: char| "\\`*_[]<>&#~|".contains(c).then_some('\\').into_iter().chain([c]);
    words.chars().flat_map(escaped).collect()
}

fn declared(file: &File, declaration: &Declaration) -> Meaning {
    let source = &file.text[declaration.source.clone()];
    let shown = &source[..source.floor_char_boundary(MAX_SHOWN)];
    Meaning {
        name: file.text[declaration.name.clone()].into(),
        role: declaration.role,
        code: format!("{shown}{}", if shown.len() < source.len() { "…" } else { "" }),
        about: comment(file, declaration),
    }
}

impl Document<'_> {
    /// Each way to call a name at a byte of the model. There are none if it is unknown.
    pub(super) fn headings(&self, name: &str, role: Role, at: usize) -> Vec<String> {
        match self.find(name, role, at) {
            Some((_, declaration)) => Vec::from_iter(declaration.heading.clone()),
            None if role == Role::Layer => {
                self.loader.layers().filter(|it| name_in(it) == name).map(String::from).collect()
            }
            None => self.loader.headings(name),
        }
    }

    pub(super) fn meaning(&self, name: &str, role: Role, at: usize) -> Option<Meaning> {
        let code = match (self.find(name, role, at), role) {
            (Some((file, declaration)), _) => return Some(declared(file, declaration)),
            (None, Role::Keyword) => String::new(),
            (None, Role::Constant) => library::value(name)?.text().trim().into(),
            (None, _) => {
                Some(self.headings(name, role, at).join("\n")).filter(|it| !it.is_empty())?
            }
        };
        Some(Meaning { name: name.into(), role, code, about: manual::about(name, role) })
    }

    /// The word that a position is in or beside.
    fn word_at(&self, position: Position) -> Range<usize> {
        let (text, at) = (&self.model.text, self.model.offset(position));
        text[..at].trim_end_matches(is_word_character).len()
            ..text.len() - text[at..].trim_start_matches(is_word_character).len()
    }

    /// Whether a byte is in a comment, or among the characters of a string.
    fn is_in_prose(&self, at: usize) -> bool {
        self.model.draft.is_in_string(at) || self.model.draft.is_in_comment(&self.model.text, at)
    }

    /// The innermost call whose brackets a byte is in.
    fn call_at(&self, at: usize) -> Option<&Mention> {
        let mut mentions = self.model.names.mentions.iter();
        mentions.rfind(|it| it.brackets.as_ref().is_some_and(|brackets| brackets.contains(&at)))
    }

    /// The declaration whose name is this word, or else what the word is used as.
    fn use_of(&self, word: &Range<usize>) -> Result<&Declaration, Option<Role>> {
        let names = &self.model.names;
        let mut declarations =
            names.declared.get(&self.model.text[word.clone()]).into_iter().flatten();
        declarations
            .find(|it| it.name == *word)
            .ok_or_else(|| Some(names.mentions.iter().find(|it| it.name == *word)?.role))
    }

    /// What the word at a position means.
    pub fn hover(&self, position: Position) -> Option<(Place, Meaning)> {
        let word = self.word_at(position);
        let name = &self.model.text[word.clone()];
        let meaning = match self.use_of(&word) {
            Ok(declaration) => declared(&self.model, declaration),
            Err(Some(role)) => self.meaning(name, role, word.start)?,
            Err(None) if self.is_in_prose(word.end) => return None,
            Err(None) => {
                self.meaning(name, Role::Keyword, word.start).filter(|it| !it.about.is_empty())?
            }
        };
        Some((self.model.place(word), meaning))
    }

    /// Where the name at a position is declared. A built-in that is written in Rust has no such place.
    pub fn definition(&self, position: Position) -> Option<Place> {
        let word = self.word_at(position);
        let (name, role) = match self.use_of(&word) {
            Ok(_) => return Some(self.model.place(word)),
            Err(role) => (&self.model.text[word.clone()], role.filter(|&it| it != Role::Layer)?),
        };
        if let Some((file, declaration)) = self.find(name, role, word.start) {
            return Some(file.place(declaration.name.clone()));
        }
        let count =
            self.model.names.mentions.iter().find(|it| it.name == word)?.argument_ends.len();
        let entry = match role {
            Role::Function => self.loader.standard_def(name, count),
            _ => library::value(name),
        };
        let (path, (text, start)) = entry.map(|entry| (entry.file, entry.name_in_file()))?;
        let place = Place::new(path, &LineIndex::new(text), start..start + name.len());
        Some(Place { built_in: Some(text), ..place })
    }

    /// The ways to make the call that a position is in. Those with room for its argument come first.
    pub fn signatures(&self, position: Position) -> Vec<Signature> {
        let (text, at) = (&self.model.text, self.model.offset(position));
        let Some(mention) = self.call_at(at) else { return Vec::new() };
        let code = &self.model.draft.laid_out;
        let is_passed = |&&end: &&usize| end < at && code[end..at].contains(',');
        let argument = mention.argument_ends.iter().filter(is_passed).count();
        let name = &text[mention.name.clone()];
        let about = self.meaning(name, mention.role, at).map(|it| it.about).unwrap_or_default();
        let signature = |label: String| {
            let units = |text: &str| text.encode_utf16().count();
            let (mut parameters, mut start) = (Vec::new(), units(name) + 1);
            for parameter in label[name.len()..]
                .trim_matches(['(', ')'])
                .split(',')
                .filter(|it| !it.trim().is_empty())
            {
                let end = start + units(parameter);
                parameters.push([end - units(parameter.trim_start()), end]);
                start = end + 1;
            }
            let active = if label.ends_with("...)") { 0 } else { argument };
            Signature {
                active: (active < parameters.len()).then_some(active),
                label,
                parameters,
                about: about.clone(),
            }
        };
        let mut all =
            Vec::from_iter(self.headings(name, mention.role, at).into_iter().map(signature));
        all.sort_by_cached_key(|it| it.active.is_none());
        all
    }

    /// The names of one role that can be seen at a byte: the model's own, and then the built-ins.
    pub(super) fn visible(&self, role: Role, at: usize) -> Vec<&str> {
        let files = [&self.model].into_iter().chain(&self.libraries);
        let own = files.flat_map(|file| file.names.declared.keys().map(String::as_str));
        let mut names =
            Vec::from_iter(own.filter(|&name| name != "_" && self.find(name, role, at).is_some()));
        names.sort_unstable();
        match role {
            Role::Function => names.extend(self.loader.function_names()),
            Role::Layer => names.extend(self.loader.layers().map(name_in)),
            _ => names.extend(self.loader.value_names()),
        }
        names
    }

    /// All that could be typed at a position, whatever the word there starts with.
    pub fn completions(&self, position: Position) -> Vec<Meaning> {
        let (text, draft, word) = (&self.model.text, &self.model.draft, self.word_at(position));
        let at = self.model.offset(position);
        let is_new = self.use_of(&word).is_ok_and(|it| it.visible.start() != &word.start);
        let is_number = text[word.clone()].starts_with(|c: char| c.is_ascii_digit());
        if is_new || is_number || self.is_in_prose(at) {
            return Vec::new();
        }
        // The statement so far, and its words.
        let end = text[..word.start].trim_end_matches([' ', '\t']).len();
        let before = draft.statement_at(end).map_or("", |it| &draft.laid_out[it.start..end]);
        let words = Vec::from_iter(before.split(|c| !is_word_character(c)));
        let names = |role| self.visible(role, at).into_iter().map(move |name| (name, role));
        let keyword = |word| (word, Role::Keyword);
        let offered: Vec<(&str, Role)> = match words[..] {
            [.., "param" | "let" | "enum" | "var" | "helper" | "def" | "for"] => Vec::new(),
            ["draw"] => names(Role::Layer).collect(),
            ["draw", ..] if before.ends_with(',') && self.call_at(at).is_none() => {
                names(Role::Layer).collect()
            }
            ["search", ref rest @ ..] if rest.contains(&"by") => SEARCH_RULES.map(keyword).into(),
            _ => {
                let keywords = LEADING_WORDS
                    .into_iter()
                    .chain(["draw", "make", "prefer", "weight", "true", "false", "bool"]);
                names(Role::Constant)
                    .chain(names(Role::Function))
                    .chain(keywords.map(keyword))
                    .collect()
            }
        };
        let meanings = offered
            .into_iter()
            .filter_map(|(name, role)| Some(((name, role as u8), self.meaning(name, role, at)?)));
        IndexMap::<_, _>::from_iter(meanings).into_values().collect()
    }
}
