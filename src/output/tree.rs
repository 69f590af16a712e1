//! A search tree in Graphviz's DOT language.

use std::fmt::Write;

use super::page::printable;
use crate::language::compile::Program;
use crate::solver::model::Model;
use crate::solver::presolve::{Wanted, presolve, settled};
use crate::solver::search::{DeadEnd, TraceNode, Traced};

/// Among more constraints than this, only one that fails by itself is looked for.
const MAX_SUSPECTS: usize = 32;

pub(crate) struct Tree {
    text: String,
    /// The latest node at each depth.
    path: Vec<usize>,
    count: usize,
    most: usize,
}

/// A string in which nothing has a special meaning, or would spoil the SVG that Graphviz makes.
fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", printable(&escaped.replace('\n', "\\n")))
}

impl Tree {
    pub fn new(most: usize) -> Tree {
        Tree { text: String::new(), path: Vec::new(), count: 0, most }
    }

    pub fn is_cut_off(&self) -> bool {
        self.count > self.most
    }

    pub fn add(&mut self, program: &Program, entry: &TraceNode) {
        self.count += 1;
        let id = self.count;
        if self.is_cut_off() {
            return;
        }
        _ = match &entry.outcome {
            Err(failure) => {
                let label = quoted(&blame(program, failure));
                writeln!(
                    self.text,
                    "  {id} [shape=box, style=filled, fillcolor=mistyrose, width=0, label={label}]"
                )
            }
            Ok(values) if values.iter().all(Option::is_some) => {
                writeln!(
                    self.text,
                    "  {id} [shape=box, style=filled, fillcolor=palegreen, label=solution]"
                )
            }
            Ok(_) => writeln!(self.text, "  {id}"),
        };
        let (label, above) = match entry.event {
            Traced::Start => (String::new(), 0),
            Traced::Branch(atom) => (program.describe(atom), entry.decisions),
            Traced::Learned(atom) => {
                (format!("learned {}", program.describe(atom)), entry.decisions + 1)
            }
        };
        self.path.truncate(above);
        if let Some(parent) = self.path.last() {
            _ = writeln!(self.text, "  {parent} -> {id} [label={}]", quoted(&format!(" {label} ")));
        }
        self.path.truncate(entry.decisions);
        self.path.push(id);
    }

    pub fn finish(self) -> String {
        let caption = match self.count {
            0 => "there is no solution, and no search was needed".into(),
            _ if self.is_cut_off() => format!("the first {} nodes only", self.most),
            _ => String::new(),
        };
        format!(
            "digraph search {{\n  graph [ordering=out, fontname=Helvetica, label={}]\n  \
             node [shape=circle, width=0.2, label=\"\", fontname=Helvetica, fontsize=10]\n  \
             edge [fontname=Helvetica, fontsize=10]\n{}}}\n",
            quoted(&caption),
            self.text
        )
    }
}

/// The source of a constraint, or else of the fewest, that fail on the domains of the failure.
fn blame(program: &Program, failure: &DeadEnd) -> String {
    let whole = program.model();
    let Some(domains) = failure.domains.get(..whole.domains.len()) else { return "fails".into() };
    let domains: Vec<_> =
        domains.iter().zip(&whole.domains).map(|(now, first)| now.intersection(first)).collect();
    let is_suspect = |&at: &usize| {
        let scope = whole.constraints[at].scope();
        scope.iter().any(|x| failure.culprits.contains(&(x.index() as u32)))
    };
    let mut suspects: Vec<usize> = (0..whole.constraints.len()).filter(is_suspect).collect();
    let fail = |some: &[usize]| {
        let constraints = some.iter().map(|&at| whole.constraints[at].clone()).collect();
        let (domains, is_visible) = (domains.clone(), whole.is_visible.clone());
        let alone = Model { domains, is_visible, constraints, ..Model::new() };
        presolve(alone, Wanted::All).ok().and_then(settled).is_none()
    };
    if let Some(&one) = suspects.iter().find(|&&at| fail(&[at])) {
        suspects = vec![one];
    } else if suspects.len() <= MAX_SUSPECTS && fail(&suspects) {
        for at in (0..suspects.len()).rev() {
            if fail(&[&suspects[..at], &suspects[at + 1..]].concat()) {
                suspects.remove(at);
            }
        }
    } else {
        suspects.clear();
    }
    let sources = suspects.into_iter().flat_map(|at| program.origins.of(at));
    let sources = sources.map(|span| program.quote(span));
    let mut lines: Vec<_> = sources.map(|(_, line, text)| format!("line {line}\n{text}")).collect();
    lines.dedup();
    match lines.is_empty() {
        false => lines.join("\n"),
        true if whole.objective.is_some() => "no better, or several\nconstraints together".into(),
        true => "several constraints\ntogether".into(),
    }
}
