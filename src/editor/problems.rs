//! The mistakes in a model, several at once.

use std::ops::Range;

use line_index::LineIndex;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::document::{Document, Place};
use super::names::{Mention, Role};
use crate::language::compile::{PARSER_STACK, Request, takes};
use crate::language::library;
use crate::language::syntax::words::is_word_character;
use crate::report::{
    Diagnostic, Error, Report, Sources, Span, Stop, did_you_mean, error, limits, plural,
};

/// An error or a warning.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// It may be in the data, or in a file that the model uses.
    pub place: Place,
    /// The cause, and then a line for each note and hint.
    pub message: String,
    /// Whether the model can be solved all the same.
    pub is_warning: bool,
}

impl Document<'_> {
    /// Every syntax error, unknown name and wrong number of arguments, and what the compiler has to
    /// say up to its first error, or the first parameter that has no value, or the stop.
    pub fn problems(&self, stop: &Stop) -> Vec<Problem> {
        let (model, errors) = (&self.model, self.errors(stop));
        let request = Request { stop: stop.clone(), ..Request::default() };
        let compile =
            || self.loader.load(&model.path, model.text.clone(), request, self.loader.own_files());
        let reports = match (!model.draft.is_empty()).then(compile) {
            Some(Ok(program)) => [errors, program.warnings].concat(),
            Some(Err(Error::Source(first))) if !first.diagnostic.0.lacks_data => {
                merged(errors, first)
            }
            _ => errors,
        };
        reports.iter().flat_map(|report| self.placed(report)).collect()
    }

    /// The compiler's error, and the others that can be seen without running the model, in order.
    pub(crate) fn errors_beside(&self, first: Report) -> Vec<Report> {
        merged(self.errors(&Stop::default()), first)
    }

    fn errors(&self, stop: &Stop) -> Vec<Report> {
        let model = &self.model;
        let parse = || model.draft.errors(&model.text, stop);
        let (mut errors, broken) = stacker::maybe_grow(PARSER_STACK, PARSER_STACK, parse);
        let unread = |(import, cause): &(Range<usize>, String)| {
            error!(Span::new(0, import.clone()), "{cause}")
        };
        errors.extend(self.unread.iter().map(unread));
        // A broken statement may have been meant to declare any of its words.
        let mut doubtful = FxHashMap::default();
        for range in &broken {
            for word in model.draft.laid_out[range.clone()].split(|c| !is_word_character(c)) {
                let start = doubtful.entry(word).or_insert(range.start);
                *start = range.start.min(*start);
            }
        }
        let is_sound = |mention: &&Mention| {
            let start = doubtful.get(&model.text[mention.name.clone()]);
            start.is_none_or(|&start| mention.name.start < start)
        };
        let mentions = stop.until_due(model.names.mentions.iter().filter(is_sound));
        errors.extend(mentions.filter_map(|it| self.misuse(it)).take(limits::ERRORS));
        errors.sort_by_cached_key(|error| error.range().start);
        let mut sources = Sources::default();
        sources.add(model.path.display().to_string(), &model.text);
        errors.into_iter().map(|error| error.report(&sources)).collect()
    }

    fn misuse(&self, mention: &Mention) -> Option<Diagnostic> {
        let (name, at) = (&self.model.text[mention.name.clone()], mention.name.start);
        let (span, role) = (Span::new(0, mention.name.clone()), mention.role);
        if role == Role::Constant {
            if self.find(name, role, at).is_some() || library::value(name).is_some() {
                return None;
            }
        } else if let headings @ [_, ..] = &self.headings(name, role, at)[..] {
            let count = mention.argument_ends.len();
            if headings.iter().any(|it| takes(it, count)) {
                return None;
            }
            let error = error!(span, "`{name}` does not take {}", plural(count, "argument"));
            return Some(error.hint(format!("it is called as `{}`", headings.join("` or `"))));
        } else if role == Role::Function && !self.unread.is_empty() {
            // It may well be in the file that is missing.
            return None;
        }
        let noun = match role {
            Role::Function => "function",
            Role::Layer => "layer",
            _ => "name",
        };
        let is_later = self.model.names.declared.get(name).is_some_and(|all| {
            all.iter().any(|it| {
                it.name.start > at && (it.role == Role::Function) == (role == Role::Function)
            })
        });
        let hint = did_you_mean(name, self.visible(role, at).into_iter());
        let hint =
            if is_later { Some("a name must be declared before it is used".into()) } else { hint };
        Some(error!(span, "unknown {noun} `{name}`").maybe_hint(hint))
    }

    /// A mistake in a library also shows at the call, or else the `use`, that leads to it.
    fn placed(&self, report: &Report) -> Vec<Problem> {
        let details = &*report.diagnostic.0;
        let notes = details.all_notes().map(|note| format!("\nnote: {note}"));
        let hints = details.hints.iter().map(|hint| format!("\nhelp: {hint}"));
        let message =
            String::from_iter([details.message.clone()].into_iter().chain(notes).chain(hints));
        let problem = |place, message| Problem { place, message, is_warning: details.is_warning };
        let span = details.span.unwrap_or(Span::new(0, 0..0));
        if span.file == 0 {
            return vec![problem(self.model.place(span.range()), message)];
        }
        let source = report.sources.get(span.file);
        let place = Place::new(&source.name, &LineIndex::new(&source.text), span.range());
        let call =
            details.labels.iter().find(|label| label.0.file == 0).map(|label| label.0.range());
        let lead = self.libraries.iter().find(|it| it.path == place.path).map(|library| {
            let message =
                format!("in {}, line {}: {message}", source.name, place.range.start.line + 1);
            problem(self.model.place(call.unwrap_or(library.import.clone())), message)
        });
        lead.into_iter().chain([problem(place, message)]).collect()
    }
}

/// Where two errors start at one place, the compiler's knows more.
fn merged(mut errors: Vec<Report>, first: Report) -> Vec<Report> {
    let start = |report: &Report| report.diagnostic.0.span.map(|span| (span.file, span.start));
    errors.retain(|error| start(error) != start(&first));
    errors.insert(errors.partition_point(|error| start(error) < start(&first)), first);
    errors
}
