//! Puts variables, values and rules in the puzzle's own words.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::json;

use super::chain::Link;
use super::derivation::{MAX_NARROW, Means};
use super::hint::{Fact, Inference, Step, listed};
use super::rules::Rules;
use super::sums::Equation;
use super::telling::Told;
use crate::language::compile::{Claim, Program};
use crate::output::{Known, Names, printable};
use crate::solver::engine::{Atom, IntSet, Var};
use crate::tools::blame::Blamed;

/// The most values, or cells of a rule, that are listed.
const MAX_LISTED: usize = 8;

pub(super) struct Words<'a> {
    rules: &'a Rules,
    program: &'a Program,
    pub names: Names<'a>,
    /// How many rules have each label.
    labels: FxHashMap<&'a str, usize>,
}

impl<'a> Words<'a> {
    pub fn new(rules: &'a Rules) -> Words<'a> {
        let program = &rules.program;
        let mut labels = FxHashMap::default();
        for label in program.claims.iter().filter_map(|claim| claim.label.as_deref()) {
            *labels.entry(label).or_default() += 1;
        }
        Words { rules, program, names: Names::new(program), labels }
    }

    /// The shortest way to say which of its declared values a variable has.
    fn state(&self, var: usize, values: &IntSet) -> String {
        let (declared, kind) = (&self.program.model().domains[var], self.program.name_of(var).1);
        let lost = declared.intersection(&values.complement());
        let show = |value: i64| printable(&kind.show(value, &self.program.enums));
        let either = |set: &IntSet| listed(&Vec::from_iter(set.iter().map(show)), "or");
        match (values.ranges(), declared.bounds()) {
            _ if values.len() <= lost.len().clamp(1, 2) => either(values),
            _ if lost.len() <= 2 => format!("not {}", either(&lost)),
            (&[(low, high)], Some((_, most))) if high == most => format!("at least {}", show(low)),
            (&[(low, high)], Some((least, _))) if low == least => format!("at most {}", show(high)),
            (&[(low, high)], _) => format!("from {} to {}", show(low), show(high)),
            _ if lost.len() <= values.len().min(MAX_LISTED as u128) => {
                format!("not {}", either(&lost))
            }
            _ if values.len() <= MAX_LISTED as u128 => either(values),
            _ => format!("in {}", printable(&self.program.set_text(values, kind))),
        }
    }

    pub fn fact(&self, var: usize, values: IntSet) -> Fact {
        let ((subject, when_true), (variable, kind)) =
            (self.names.of(var), self.program.name_of(var));
        let state = match when_true {
            Some(word) if values.contains(1) => word.into(),
            Some(word) => format!("not {word}"),
            None => self.state(var, &values),
        };
        let each =
            || Vec::from_iter(values.iter().map(|value| self.program.value_json(value, kind)));
        let listed = if values.len() <= MAX_NARROW {
            json!({ "values": each() })
        } else {
            json!({ "ranges": values.ranges() })
        };
        let (var, text) =
            (self.program.model().own(Var::new(var)), format!("{subject} is {state}"));
        Fact { var, values, variable, listed, text, phrase: [subject, state], is_plain: false }
    }

    /// One for each variable.
    fn facts(&self, atoms: &[Atom]) -> Vec<Fact> {
        let mut sets = BTreeMap::new();
        for atom in atoms {
            let set = sets
                .entry(atom.index())
                .or_insert(self.program.model().domains[atom.index()].clone());
            *set = set.intersection(&atom.values());
        }
        sets.into_iter().map(|(var, values)| self.fact(var, values)).collect()
    }

    /// If several rules have the same label, their cells tell them apart.
    fn rule(&self, rule: usize, blamed: &Blamed) -> String {
        let is_shared = blamed.label.as_ref().is_some_and(|label| self.labels[&**label] > 1);
        let name = |&var: &usize| self.names.of(var).0;
        printable(&match &self.rules.scopes[rule][..] {
            [first, .., last] if is_shared && self.rules.scopes[rule].len() > 4 => {
                format!("{blamed} ({} to {})", name(first), name(last))
            }
            scope @ [_, ..] if is_shared => {
                format!("{blamed} ({})", Vec::from_iter(scope.iter().map(name)).join(", "))
            }
            _ => blamed.to_string(),
        })
    }

    /// Rules that are alike are said together. Those whose labels differ in one word read as in `row 1
    /// (and 2 and 3) has 2 stars`.
    fn said(&self, rules: &[usize]) -> Vec<String> {
        let blamed = |rule: usize| Blamed::new(self.program, rule);
        let mut groups = Vec::<Alike>::new();
        for &rule in rules {
            let words = Vec::from_iter(blamed(rule).to_string().split(' ').map(String::from));
            let is_labelled = self.program.claims[rule].label.is_some();
            if !is_labelled || !groups.iter_mut().any(|group| group.takes(&words)) {
                groups.push(Alike {
                    first: rule,
                    words,
                    place: None,
                    others: Vec::new(),
                    count: 1,
                });
            }
        }
        let say = |mut group: Alike| {
            if group.count == 1 {
                return self.rule(group.first, &blamed(group.first));
            } else if let Some(place) = group.place {
                group.words[place] += &format!(" (and {})", listed(&group.others, "and"));
            }
            printable(&group.words.join(" "))
        };
        groups.into_iter().map(say).collect()
    }

    fn equation(&self, Equation { terms, total }: &Equation) -> String {
        let names = |sign: i64| {
            Vec::from_iter(terms.iter().filter(|it| it.0 == sign).map(|it| self.names.of(it.1).0))
        };
        let (mut left, mut right, mut total) = (names(1), names(-1), *total);
        if left.is_empty() || total < 0 && !right.is_empty() {
            (left, right, total) = (right, left, -total);
        }
        if total != 0 || right.is_empty() {
            right.push(total.to_string());
        }
        format!("{} = {}", left.join(" + "), right.join(" + "))
    }

    fn blamed(&self, rules: &[usize]) -> Vec<Blamed> {
        rules.iter().map(|&rule| Blamed::new(self.program, rule)).collect()
    }

    fn inference(&self, (link, sum): &(Link, Option<Equation>)) -> Inference {
        let mut said = listed(&self.said(&link.argument.rules), "and");
        if let Some(sum) = sum {
            said += &format!(", which leaves {}", self.equation(sum));
        }
        Inference { rules: self.blamed(&link.argument.rules), found: self.facts(&link.facts), said }
    }

    pub fn step(&self, told: &Told, filled: &[Known]) -> Step {
        let Told { argument, facts, means, .. } = told;
        let mut known = self.facts(&argument.premises);
        for fact in known.iter_mut().filter(|fact| filled[fact.var.index()] != Known::Not) {
            fact.is_plain = fact.phrase[1].starts_with("not ") && fact.values.len() > 1;
        }
        let claims = argument.rules.iter().map(|&rule| &self.program.claims[rule]);
        let scopes = argument.rules.iter().map(|&rule| &self.rules.scopes[rule]);
        let most = self.rules.visible().count() / 3;
        Step {
            said: self.said(&argument.rules),
            rules: self.blamed(&argument.rules),
            known,
            cells: claims.flat_map(Claim::cells_of_loops).collect(),
            found: self.facts(facts),
            level: means.level(),
            sum: told.sum.as_ref().map(|sum| self.equation(sum)),
            supposed: if *means > Means::Sums { self.facts(&[!facts[0]]).pop() } else { None },
            chain: told.chain.iter().map(|link| self.inference(link)).collect(),
            scope: scopes.filter(|scope| scope.len() <= most).flatten().copied().collect(),
        }
    }
}

/// Rules whose labels are the same, but perhaps for the word at one place.
struct Alike {
    first: usize,
    words: Vec<String>,
    place: Option<usize>,
    others: Vec<String>,
    count: usize,
}

impl Alike {
    /// Only a number or a cell may differ.
    fn takes(&mut self, words: &[String]) -> bool {
        if words.len() != self.words.len() {
            return false;
        }
        let is_index = |word: &str| word.ends_with(|c: char| c.is_ascii_digit());
        match Vec::from_iter((0..words.len()).filter(|&at| words[at] != self.words[at]))[..] {
            [] => {}
            [place] if is_index(&words[place]) && self.place.is_none_or(|it| it == place) => {
                self.place = Some(place);
                self.others.push(words[place].clone());
            }
            _ => return false,
        }
        self.count += 1;
        true
    }
}
