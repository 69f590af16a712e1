//! What may be typed in a field, and what a key does there.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::language::compile::{Kind, Parameter, Program};
use crate::language::data::{Symbols, spelling};
use crate::solver::engine::IntSet;

/// With more choices than this, a keypad has their digits and letters.
const MAX_KEYS: u128 = 16;
const MAX_LISTED: usize = 8;
/// A sign may be typed for its name.
const SIGNS: [(&str, &str); 4] = [("+", "plus"), ("-−", "minus"), ("*x×", "times"), ("/÷", "over")];

#[derive(Clone, Default)]
pub(super) struct Choices {
    pub numbers: IntSet,
    pub words: Vec<String>,
    /// Whether any other word will do too.
    pub is_open: bool,
}

#[derive(Default, Serialize)]
pub(super) struct Keypad {
    keys: Vec<String>,
    /// Whether a key goes on with the one before, as on a keyboard.
    is_spelt: bool,
}

/// What the keys in a field come to.
pub(super) struct Typed {
    /// What the next key goes on with.
    pub keys: String,
    /// `None` while they are only the start of several choices.
    pub choice: Option<String>,
}

impl Choices {
    pub fn of_variable(program: &Program, var: usize) -> Choices {
        let (domain, kind) = (&program.model().domains[var], program.name_of(var).1);
        if kind == Kind::Integer {
            return Choices { numbers: domain.clone(), ..Choices::default() };
        }
        let words = domain.iter().map(|value| kind.show(value, &program.enums)).collect();
        Choices { words, ..Choices::default() }
    }

    pub fn of_parameter(program: &Program, parameter: &Parameter) -> Choices {
        let mut choices = match &parameter.allowed {
            None => Choices { numbers: IntSet::from(0..=i64::MAX), ..Choices::default() },
            Some(allowed) => Choices {
                numbers: if allowed.kind == Kind::Integer {
                    allowed.values.clone()
                } else {
                    IntSet::default()
                },
                words: if let Symbols::Listed(words) = &allowed.symbols {
                    words.clone()
                } else {
                    Vec::new()
                },
                is_open: matches!(allowed.symbols, Symbols::Any),
            },
        };
        // `given` takes any clue, and one that its cell cannot hold is not even drawn.
        if let Some(&var) = program.vars_given(parameter).unwrap_or_default().first()
            && program.model().is_visible[var]
        {
            let own = Choices::of_variable(program, var);
            if parameter.allowed.is_none() || !own.words.is_empty() {
                return own;
            }
            choices.numbers = choices.numbers.intersection(&own.numbers);
        }
        choices
    }

    /// The choices of both.
    pub fn or(mut self, other: &Choices) -> Choices {
        let ranges = self.numbers.ranges().iter().chain(other.numbers.ranges());
        self.numbers = IntSet::from_ranges(ranges.copied());
        for word in &other.words {
            if !self.words.contains(word) {
                self.words.push(word.clone());
            }
        }
        self
    }

    pub fn count(&self) -> u128 {
        self.numbers.len() + self.words.len() as u128
    }

    /// A key goes on with those before it for as long as that can lead to a choice. Otherwise it
    /// starts afresh, so 3 and 2 in a sudoku is 2. `None` if no choice starts with it.
    pub fn after(&self, before: &str, key: &str) -> Option<Typed> {
        if self.is_open {
            let known = spelling(&self.words, key).map(|at| self.words[at].clone());
            return Some(Typed { keys: String::new(), choice: Some(known.unwrap_or(key.into())) });
        }
        let by_name = || self.reading(SIGNS.iter().find(|sign| sign.0.contains(key))?.1);
        self.reading(&format!("{before}{key}")).or_else(|| self.reading(key)).or_else(by_name)
    }

    fn reading(&self, keys: &str) -> Option<Typed> {
        let typed = |choice: Option<String>| Some(Typed { keys: keys.into(), choice });
        let number = keys.parse::<i64>().ok().filter(|it| it.to_string() == keys);
        if let Some(at) = spelling(&self.words, keys) {
            return typed(Some(self.words[at].clone()));
        } else if number.is_some_and(|it| self.numbers.contains(it)) {
            return typed(Some(keys.into()));
        }
        let start = keys.to_lowercase();
        let words =
            Vec::from_iter(self.words.iter().filter(|it| it.to_lowercase().starts_with(&start)));
        let starts_number = match number {
            Some(number) => self.has_number_that_starts_with(number),
            None => keys == "-" && self.numbers.bounds().is_some_and(|(low, _)| low < 0),
        };
        match (&words[..], starts_number) {
            ([], false) => None,
            ([only], false) => typed(Some(only.to_string())),
            _ => typed(None),
        }
    }

    fn has_number_that_starts_with(&self, start: i64) -> bool {
        (1..=18).map(|digits| 10i64.pow(digits)).any(|scale| {
            let Some(near) = start.checked_mul(scale) else { return false };
            let far = near.saturating_add(start.signum() * (scale - 1));
            let longer = IntSet::from(near.min(far)..=near.max(far));
            start != 0 && !self.numbers.intersection(&longer).is_empty()
        })
    }

    pub fn keypad(&self) -> Keypad {
        if self.count() <= MAX_KEYS {
            let numbers = self.numbers.iter().map(|it| it.to_string());
            return Keypad { keys: numbers.chain(self.words.clone()).collect(), is_spelt: false };
        }
        let mut keys = Vec::from_iter("1234567890".chars().map(String::from));
        if self.numbers.bounds().is_some_and(|(low, _)| low < 0) {
            keys.push("-".into());
        }
        if self.words.len() as u128 <= MAX_KEYS {
            keys.extend(self.words.clone());
        } else {
            let letters =
                self.words.iter().flat_map(|word| word.chars()).filter(|it| !it.is_ascii_digit());
            keys.extend(BTreeSet::from_iter(letters).into_iter().map(String::from));
        }
        Keypad { keys, is_spelt: true }
    }

    /// Why a key does nothing in a field.
    pub fn refusal(&self, key: &str, field: &str) -> String {
        let range = |&(low, high): &(i64, i64)| match high {
            i64::MAX => format!("{low} or more"),
            _ if low == high => low.to_string(),
            _ => format!("{low} to {high}"),
        };
        let mut listed =
            Vec::from_iter(self.numbers.ranges().iter().map(range).chain(self.words.clone()));
        if listed.len() > MAX_LISTED {
            listed.splice(MAX_LISTED.., ["…".into()]);
        }
        format!("“{key}” cannot go in {field}, which takes {}", listed.join(", "))
    }
}
