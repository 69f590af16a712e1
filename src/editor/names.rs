//! Where each name of a text is declared and used, and from where it can be seen.
//!
//! This reads the outline and not the syntax tree, so that a half-typed statement still has its names.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::language::syntax::outline::{Form, Piece};
use crate::language::syntax::words::{is_reserved, is_word_character};

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// A `var` or a `helper`.
    Variable,
    /// A parameter, a `let`, a loop variable or the like.
    Constant,
    /// An enum, or one of its values.
    Enum,
    /// A function, a constraint or a def.
    Function,
    /// A layer of a `draw`.
    Layer,
    /// A word of the language.
    Keyword,
}

pub(super) struct Declaration {
    pub name: Range<usize>,
    pub role: Role,
    pub visible: RangeInclusive<usize>,
    /// The statement or the generator, up to any block.
    pub source: Range<usize>,
    /// For a def, its parameters in their brackets.
    pub parameters: Option<Range<usize>>,
}

pub(super) struct Mention {
    pub name: Range<usize>,
    /// `Constant` stands for any value.
    pub role: Role,
    pub arguments: usize,
}

#[derive(Default)]
pub(super) struct Names {
    /// By name. Of two that can both be seen, the later hides the earlier.
    pub declared: FxHashMap<String, Vec<Declaration>>,
    /// In no order.
    pub mentions: Vec<Mention>,
    /// The strings that follow `use`, with their quotes.
    pub imports: Vec<Range<usize>>,
}

impl Names {
    pub fn new(text: &str, root: &Piece) -> Names {
        let mut reader = Reader { text, names: Names::default() };
        reader.block(root);
        reader.names
    }

    pub fn find(&self, name: &str, is_function: bool, at: usize) -> Option<&Declaration> {
        let mut all = self.declared.get(name)?.iter();
        all.rfind(|it| (it.role == Role::Function) == is_function && it.visible.contains(&at))
    }
}

struct Reader<'a> {
    text: &'a str,
    names: Names,
}

/// The argument of a call that a byte is in, from 0. A bare generator is one argument.
pub(super) fn argument_at(text: &str, call: &Piece, at: usize) -> usize {
    let words =
        call.inside.iter().take_while(|it| it.range.start < at).map(|it| &text[it.range.clone()]);
    words.take_while(|&word| word != "for").filter(|&word| word == ",").count()
}

/// The pieces of a statement that follow its label, if it has one.
pub(super) fn unlabelled<'a>(text: &str, statement: &'a Piece) -> &'a [Piece] {
    match &statement.inside[..] {
        [_, colon, rest @ ..] if &text[colon.range.clone()] == ":" => rest,
        all => all,
    }
}

impl<'a> Reader<'a> {
    fn word(&self, pieces: &[Piece], at: usize) -> &'a str {
        pieces.get(at).map_or("", |piece| &self.text[piece.range.clone()])
    }

    fn is_name(&self, piece: &Piece) -> bool {
        let word = &self.text[piece.range.clone()];
        let is_letter = |c: char| is_word_character(c) && !c.is_ascii_digit();
        piece.form == Form::Token && word.starts_with(is_letter) && !is_reserved(word)
    }

    /// Where a piece ends for a cursor: after any spaces.
    fn reach(&self, piece: &Piece) -> usize {
        self.text.len() - self.text[piece.range.end..].trim_start_matches([' ', '\t']).len()
    }

    /// Declares a name, or each name in some brackets.
    fn declare(
        &mut self,
        piece: &Piece,
        role: Role,
        visible: RangeInclusive<usize>,
        source: &Range<usize>,
    ) {
        piece.inside.iter().for_each(|it| self.declare(it, role, visible.clone(), source));
        if self.is_name(piece) {
            let (name, source) = (piece.range.clone(), source.clone());
            let all = self.names.declared.entry(self.text[name.clone()].into()).or_default();
            all.push(Declaration { name, role, visible, source, parameters: None });
        }
    }

    fn block(&mut self, block: &Piece) {
        for statement in &block.inside {
            let pieces = unlabelled(self.text, statement);
            self.expression(&statement.inside[..statement.inside.len() - pieces.len()], [0; 2]);
            // A statement that is cut short runs on into the next.
            let starts = ["param", "let", "enum", "var", "helper", "def", "use", "search"];
            let is_joined =
                |_: &Piece, next: &Piece| !starts.contains(&&self.text[next.range.clone()]);
            for pieces in Vec::from_iter(pieces.chunk_by(is_joined)) {
                let end = self.reach(&pieces[pieces.len() - 1]);
                self.statement(
                    pieces,
                    end,
                    end + 1..=block.range.end + usize::from(!block.is_closed),
                );
            }
        }
    }

    fn statement(&mut self, pieces: &[Piece], end: usize, later: RangeInclusive<usize>) {
        let header = pieces.iter().take_while(|it| it.form != Form::Block).last();
        let source = &(pieces[0].range.start..header.map_or(end, |it| it.range.end));
        let find = |word: &str| (0..pieces.len()).find(|&at| self.word(pieces, at) == word);
        let (keyword, by, domain) = (self.word(pieces, 0), find("by"), find("in"));
        let mut rest = pieces;
        match (keyword, &pieces[1..]) {
            ("let" | "param", [name, after @ ..]) => {
                self.declare(name, Role::Constant, later.clone(), source);
                rest = after;
                if keyword == "param" && self.word(after, 0).starts_with('[') {
                    self.sizes(&after[0], *later.end(), source);
                }
            }
            ("enum", names) => {
                return names
                    .iter()
                    .for_each(|it| self.declare(it, Role::Enum, later.clone(), source));
            }
            ("var" | "helper", _) => {
                let names;
                (names, rest) = pieces.split_at(domain.unwrap_or(pieces.len()));
                for name in names {
                    match name.form {
                        Form::Token => self.declare(name, Role::Variable, later.clone(), source),
                        _ => self.expression(&name.inside, [name.range.start, name.range.end]),
                    }
                }
            }
            ("def", [name, parameters, after @ ..]) if self.is_name(name) => {
                self.declare(name, Role::Function, later, source);
                let all = self.names.declared.get_mut(self.word(pieces, 1));
                if let Some(def) = all.and_then(|all| all.last_mut()) {
                    def.parameters = Some(parameters.range.clone());
                }
                let heading = source.start..parameters.range.end;
                self.declare(parameters, Role::Constant, heading.end..=end, &heading);
                rest = after;
            }
            ("use", [path]) if path.form == Form::Text && path.is_closed => {
                self.names.imports.push(path.range.clone())
            }
            ("search", _) => rest = &pieces[..by.unwrap_or(pieces.len())],
            ("draw", [first, ..]) if self.is_name(first) => {
                for layer in pieces[1..].split(|it| &self.text[it.range.clone()] == ",") {
                    let first = self.names.mentions.len();
                    self.expression(layer, [source.start, end]);
                    self.names
                        .mentions
                        .get_mut(first)
                        .into_iter()
                        .for_each(|it| it.role = Role::Layer);
                }
                return;
            }
            _ => {}
        }
        let first = self.names.mentions.len();
        self.expression(rest, [source.start, end]);
        if keyword == "param" {
            // These two mean something only here.
            let is_own =
                |it: &mut Mention| ["blank", "text"].contains(&&self.text[it.name.clone()]);
            self.names.mentions.extract_if(first.., is_own).for_each(drop);
        }
    }

    /// A size that is a new name declares it.
    fn sizes(&mut self, shape: &Piece, end: usize, source: &Range<usize>) {
        for size in shape.inside.split(|it| &self.text[it.range.clone()] == ",") {
            if let [name] = size
                && self.names.find(self.word(size, 0), false, name.range.start).is_none()
            {
                self.declare(name, Role::Constant, name.range.start..=end, source);
            }
        }
    }

    /// Declares the variables of any generators, and returns their places among the pieces.
    fn generators(&mut self, pieces: &[Piece], [start, end]: [usize; 2]) -> Vec<usize> {
        let first =
            (0..pieces.len()).find(|&at| self.word(pieces, at) == "for").unwrap_or(pieces.len());
        let patterns = (first + 1..pieces.len())
            .filter(|&at| ["for", ","].contains(&self.word(pieces, at - 1)));
        let patterns = Vec::from_iter(patterns);
        for &at in &patterns {
            let is_over = |&at: &usize| {
                pieces[at].form == Form::Block
                    || [",", "for", "where"].contains(&self.word(pieces, at))
            };
            let after = (at + 1..pieces.len()).find(is_over).unwrap_or(pieces.len());
            let source = pieces[at].range.start..pieces[after - 1].range.end;
            let later = pieces.get(after).map(|it| it.range.start..=end);
            let item = start..=pieces[first].range.start;
            for visible in later.into_iter().chain([item]) {
                self.declare(&pieces[at], Role::Constant, visible, &source);
            }
        }
        patterns
    }

    /// `room` is where the pieces may start and end.
    fn expression(&mut self, pieces: &[Piece], room: [usize; 2]) {
        let patterns = self.generators(pieces, room);
        for (at, piece) in
            pieces.iter().enumerate().filter(|it| patterns.binary_search(&it.0).is_err())
        {
            if piece.form == Form::Block {
                self.block(piece);
            } else if self.is_name(piece) {
                let call =
                    pieces.get(at + 1).filter(|_| self.word(pieces, at + 1).starts_with('('));
                let last = call.and_then(|call| Some((call, call.inside.last()?.range.start)));
                self.names.mentions.push(Mention {
                    name: piece.range.clone(),
                    role: if call.is_some() { Role::Function } else { Role::Constant },
                    arguments: last
                        .map_or(0, |(call, last)| 1 + argument_at(self.text, call, last)),
                });
            } else {
                self.expression(&piece.inside, [piece.range.start, piece.range.end]);
            }
        }
    }
}
