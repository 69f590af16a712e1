//! What a hint says.

use std::fmt;

use serde::Serialize;

use super::grade::Level;
use crate::solver::engine::{IntSet, Var};
use crate::tools::blame::Blamed;

/// That a variable has one of some values.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fact {
    /// The variable.
    #[serde(skip)]
    pub var: Var,
    /// The values.
    #[serde(skip)]
    pub values: IntSet,
    /// The variable's name, such as `grid[3, 5]`.
    pub variable: String,
    /// `values` as a solution has them or, if they are many, `ranges`.
    #[serde(flatten)]
    pub(super) listed: serde_json::Value,
    /// The fact in words.
    pub text: String,
    /// The same in two parts, such as `r3c5` and `not 7`.
    #[serde(skip)]
    pub(super) phrase: [String; 2],
    /// Whether it goes without saying: the variable is filled in, and this is only what it is not.
    #[serde(skip)]
    pub(super) is_plain: bool,
}

/// One deduction. It displays as a few indented lines.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// They force it, and none of them can be dropped.
    pub rules: Vec<Blamed>,
    /// What they need of the clues, the entries and the earlier steps.
    pub known: Vec<Fact>,
    /// What follows.
    pub found: Vec<Fact>,
    /// How hard it is to see.
    pub level: Level,
    /// If it adds and subtracts rules, what they come to, as in `r1c3 + r2c3 = 7`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sum: Option<String>,
    /// If it is by contradiction, the opposite of what it finds first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supposed: Option<Fact>,
    /// What would follow from that, link by link. It is empty if only a search shows the contradiction.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub chain: Vec<Inference>,
    /// The rules in words.
    #[serde(skip)]
    pub(super) said: Vec<String>,
    /// The variables that they are about, but for a rule about most of the puzzle.
    #[serde(skip)]
    pub(super) scope: Vec<usize>,
    /// The cells that their loops are at.
    #[serde(skip)]
    pub(super) cells: Vec<[i64; 2]>,
}

/// One link of a chain.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Inference {
    /// The rule that it uses, or several that are alike or are added up.
    pub rules: Vec<Blamed>,
    /// What would follow. In the last link nothing does, for there the rules break.
    pub found: Vec<Fact>,
    /// The rules in words.
    #[serde(skip)]
    pub(super) said: String,
}

/// The next value to fill in, or several that follow at once.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Hint {
    /// Each has one value, unless this is [only a part](super::Hints::in_parts) of a hint.
    pub values: Vec<Fact>,
    /// They lead to the values. There are none if earlier hints have left only one candidate.
    pub steps: Vec<Step>,
}

/// Where a puzzle stands, with the solver's own entries.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Standing {
    /// The hints lead to the only solution.
    Unique,
    /// There are several solutions, and the hints end where those part.
    #[non_exhaustive]
    Several {
        /// The variables that are not the same in all of them.
        open: Vec<String>,
    },
    /// The puzzle has no solution, even without the entries.
    Unsatisfiable,
    /// No solution has all the entries.
    #[non_exhaustive]
    Mistaken {
        /// The entries that are in no solution or, failing that, some that are in none together.
        wrong: Vec<Fact>,
        /// Whether each is wrong by itself.
        each: bool,
    },
}

/// `a`, `a and b`, or `a, b and c`.
pub(super) fn listed(items: &[impl AsRef<str>], word: &str) -> String {
    let items = Vec::from_iter(items.iter().map(AsRef::as_ref));
    match &items[..] {
        [most @ .., last] if !most.is_empty() => format!("{} {word} {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// Says together the variables of which the same is so.
fn sentence(facts: &[Fact]) -> String {
    let mut groups = indexmap::IndexMap::<&str, Vec<&str>>::new();
    facts.iter().for_each(|fact| groups.entry(&fact.phrase[1]).or_default().push(&fact.phrase[0]));
    let clause = |(state, names): (&&str, &Vec<&str>)| {
        format!("{} {} {state}", listed(names, "and"), if names.len() == 1 { "is" } else { "are" })
    };
    Vec::from_iter(groups.iter().map(clause)).join("; ")
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = Vec::from_iter(self.known.iter().filter(|fact| !fact.is_plain).cloned());
        let given = (!known.is_empty()).then(|| format!("given that {}", sentence(&known)));
        let mut lines = Vec::new();
        match (&self.supposed, self.chain.split_last()) {
            (Some(supposed), Some((broken, links))) => {
                let given = given.map(|it| format!(", {it}")).unwrap_or_default();
                lines.push(format!("suppose {}{given}", supposed.text));
                lines.extend(
                    links.iter().map(|it| format!("then {}, as {}", sentence(&it.found), it.said)),
                );
                lines.push(format!("but {}", broken.said));
                let others = if self.found.len() > 1 { ", each in the same way" } else { "" };
                lines.push(format!("so {}{others}", sentence(&self.found)));
            }
            (supposed, _) => {
                lines.push(self.said.join("\n    and "));
                lines.extend(given);
                lines.extend(self.sum.iter().map(|sum| format!("which leaves {sum}")));
                let why = if supposed.is_some() {
                    ": otherwise, every way to go on breaks one of these"
                } else {
                    ""
                };
                lines.push(format!("so {}{why}", sentence(&self.found)));
            }
        }
        writeln!(f, "  - {}", lines.join("\n    "))
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.values.iter().any(|fact| fact.values.len() > 1) {
            let names = Vec::from_iter(self.values.iter().map(|fact| &fact.phrase[0]));
            writeln!(f, "pencil marks for {}", listed(&names, "and"))?;
            return self.steps.iter().try_for_each(|step| write!(f, "{step}"));
        }
        let mut found = self.steps.iter().flat_map(|step| &step.found);
        let is_stated = found.any(|fact| fact.var == self.values[0].var && fact.values.len() == 1);
        writeln!(f, "{}", sentence(&self.values))?;
        self.steps.iter().try_for_each(|step| write!(f, "{step}"))?;
        if is_stated {
            Ok(())
        } else {
            writeln!(f, "  - that leaves nothing else for {}", self.values[0].phrase[0])
        }
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Standing::Unique => f.write_str("that is the only solution"),
            Standing::Unsatisfiable => f.write_str("no solution"),
            Standing::Several { open } => {
                let mut names = Vec::from_iter(open.iter().take(MAX_NAMED).cloned());
                names.extend(
                    (open.len() > MAX_NAMED).then(|| format!("{} more", open.len() - MAX_NAMED)),
                );
                write!(
                    f,
                    "nothing more is forced: the solutions differ in {}",
                    listed(&names, "and")
                )
            }
            Standing::Mistaken { wrong, each } => {
                let entries = listed(&Vec::from_iter(wrong.iter().map(|fact| &fact.text)), "and");
                match (each, wrong.len()) {
                    (true, 1) => write!(f, "this entry is wrong: {entries}"),
                    (true, _) => write!(f, "these entries are wrong: {entries}"),
                    (false, _) => write!(f, "these entries cannot all be right: {entries}"),
                }
            }
        }
    }
}

/// How many open variables a message names.
const MAX_NAMED: usize = 12;
