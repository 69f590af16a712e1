//! How hard a puzzle is.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use serde::Serialize;

use super::derivation::Means;
use super::telling::Telling;
use crate::report::{Error, plural};

/// How hard one step is, or the hardest of a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Level {
    /// One rule at a time, with the candidates of one value or of one cell; or the sum of two.
    Easy = 1,
    /// One rule with all the candidates, two rules together, or the sum of several.
    Medium,
    /// Three or four rules together, or a chain of up to twelve values.
    Hard,
    /// A longer chain.
    Fiendish,
    /// No single chain is enough.
    Extreme,
}

impl Level {
    /// From the easiest up.
    pub const ALL: &[Level] =
        &[Level::Easy, Level::Medium, Level::Hard, Level::Fiendish, Level::Extreme];

    /// The grades of the puzzles at this level.
    pub fn grades(self) -> Range<f64> {
        f64::from(self as u8)..f64::from(self as u8 + 1)
    }

    /// A level or a grade, or two with `..` between. A whole number is the level that starts there.
    pub(crate) fn parse_grades(text: &str) -> Result<RangeInclusive<f64>, String> {
        let end = |text: &str| {
            let is_meant = |level: &&Level| {
                [level.to_string(), level.grades().start.to_string()]
                    .contains(&text.trim().to_lowercase())
            };
            let level = Level::ALL
                .iter()
                .find(is_meant)
                .map(|it| [it.grades().start, it.grades().end.next_down()]);
            level.or_else(|| {
                text.trim().parse().ok().filter(|it| (1.0..=6.0).contains(it)).map(|it| [it; 2])
            })
        };
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let range = end(low).zip(end(high)).map(|(low, high)| low[0]..=high[1]);
        range.filter(|range| range.start() < range.end()).ok_or_else(|| {
            let names = Vec::from_iter(Level::ALL.iter().map(Level::to_string)).join(", ");
            format!("write one of {names}, or a range such as easy..hard or 1.3..2.5")
        })
    }

    pub(super) fn hardest_means(self) -> Means {
        let all = [
            Means::Sight,
            Means::Trial(2),
            Means::Trial(4),
            Means::Trial(usize::MAX),
            Means::Search,
        ];
        all[self as usize - 1]
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl Means {
    pub fn level(self) -> Level {
        let is_enough = |level: &Level| self <= level.hardest_means();
        Level::ALL.iter().copied().find(is_enough).unwrap_or(Level::Extreme)
    }

    fn in_words(self) -> String {
        match self {
            Means::Sight => "one rule".into(),
            Means::Marks => "one rule with all the candidates".into(),
            Means::Sums => "adding and subtracting several rules".into(),
            Means::Trial(weight) => format!("a chain through {weight} rules, or one as long"),
            Means::Search => "a search, with one supposition inside another".into(),
        }
    }
}

/// The difficulty of a puzzle. It displays as one line, with its reason.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Grade {
    /// The whole part is the level, from 1 to 5. The fraction grows with how few steps are open at
    /// each point, and how hard they are.
    pub grade: f64,
    /// That of the hardest step.
    pub level: Level,
    /// What the hardest step takes, in words.
    pub hardest: String,
    /// How many steps are at the puzzle's level.
    pub hardest_steps: usize,
    /// How many steps there are in all.
    pub steps: usize,
    /// If not, the grade is only for the values that are forced.
    #[serde(rename = "unique")]
    pub is_unique: bool,
}

impl Grade {
    /// `None` if the path takes more than is allowed.
    pub(super) fn of(mut telling: Telling<'_>, is_unique: bool) -> Result<Option<Grade>, Error> {
        let mut all = Vec::new();
        telling.is_exact = false;
        while let Some((_, steps)) = telling.next()? {
            all.extend(steps.iter().map(|step| step.means));
        }
        let derivation = telling.derivation;
        let hardest = all.iter().copied().max().unwrap_or(Means::Sight);
        let cells = derivation.rules.visible().count().max(1) as f64;
        let (level, effort) = (hardest.level(), (derivation.effort / cells).sqrt());
        let share = effort / (effort + level.grades().start);
        Ok(derivation.wanted.is_empty().then(|| Grade {
            grade: (1000.0 * (level.grades().start + share)).floor() / 1000.0,
            level,
            hardest: hardest.in_words(),
            hardest_steps: all.iter().filter(|means| means.level() == level).count(),
            steps: all.len(),
            is_unique,
        }))
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Grade { grade, level, hardest, hardest_steps, steps, is_unique } = self;
        write!(f, "{grade:.3} ({level}): ")?;
        match (steps, level) {
            (0, _) => write!(f, "there is no step to take")?,
            (_, Level::Easy) => write!(f, "{}, each by {hardest}", plural(*steps, "step"))?,
            _ => write!(
                f,
                "{hardest_steps} of {} at this level; the hardest takes {hardest}",
                plural(*steps, "step")
            )?,
        }
        if *is_unique {
            Ok(())
        } else {
            write!(f, "\nnot unique: the grade is only for what is forced")
        }
    }
}
