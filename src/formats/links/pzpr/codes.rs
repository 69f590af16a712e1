//! The ways in which an address spells a row of clues. Each is a list of *words*, and a word stands
//! for one clue or for several in a row. So one reader and one writer serve them all.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

/// A clue is text. This one is a question mark, and a blank is empty.
pub(super) const UNKNOWN: &str = "?";
/// The most characters in a word.
const LONGEST: usize = 5;

#[derive(Clone, Copy)]
pub(super) enum Code {
    /// Numbers in hexadecimal.
    Numbers,
    /// Numbers from 0 to 4, each with up to two blanks after it.
    Small,
    /// Numbers in base 36, with no word for several blanks.
    Dense,
    /// White and black circles, three cells to a word.
    Circles,
    /// `1` or a blank, five to a word.
    Bits,
    /// A tree, with the blanks after it.
    Trees,
    /// A white or a black dot, with the blanks after it.
    Dots,
    /// A number and a direction, as in `2e`.
    Arrows,
    /// The same with a colour, as in `2eo`.
    Walls,
    /// The lengths of up to four runs, as in `113`.
    Runs,
    /// The two sums of a Kakuro's black cell, as in `17,4`: down, and then across.
    Sums,
    /// One such sum.
    Sum,
}

#[derive(Default)]
struct Words(Vec<(String, Vec<String>)>);

fn digit(number: usize) -> char {
    char::from_digit(number as u32, 36).unwrap_or('?')
}

impl Words {
    /// A clue, and so many blanks after it.
    fn add(&mut self, spelling: impl ToString, clue: impl ToString, blanks: usize) {
        let mut clues = vec![String::new(); 1 + blanks];
        clues[0] = clue.to_string();
        self.0.push((spelling.to_string(), clues));
    }

    /// One blank for the first letter, two for the next, and so on.
    fn add_blanks(&mut self, letters: RangeInclusive<char>) {
        letters.enumerate().for_each(|(more, letter)| self.add(letter, "", more));
    }

    /// Each digit is so many clues, one for each place of a number in the base of their kinds.
    fn add_packed(&mut self, kinds: &[&str], places: u32) {
        for number in 0..kinds.len().pow(places) {
            let clue = |place: u32| kinds[number / kinds.len().pow(place) % kinds.len()].into();
            self.0.push((digit(number).into(), (0..places).rev().map(clue).collect()));
        }
    }

    /// `lead` starts each spelling, and `side` ends each clue. `bare` is a clue with no number.
    fn add_arrows(&mut self, lead: &str, side: &str, bare: &str) {
        for (way, letter) in ["", "n", "s", "w", "e"].into_iter().enumerate() {
            self.add(format!("{lead}{way}."), bare, 0);
            for number in 0..256 {
                let first = if number < 16 { way } else { way + 5 };
                self.add(format!("{lead}{first}{number:x}"), format!("{number}{letter}{side}"), 0);
            }
        }
    }

    fn add_runs(&mut self) {
        (0..=8).for_each(|length| self.add(length, length, 0));
        self.add('9', 1111, 0);
        self.add('.', UNKNOWN, 0);
        // Two, three or four lengths are the digits of one number, in which 0 is a question mark.
        for (first, base, places) in [(360, 6_usize, 2), (396, 4, 3), (460, 2, 4)] {
            for number in 0..base.pow(places) {
                let mut lengths =
                    Vec::from_iter((0..places).map(|at| number / base.pow(at) % base));
                lengths.sort_unstable();
                let clue = if lengths[0] == 0 {
                    UNKNOWN.into()
                } else {
                    String::from_iter(lengths.into_iter().map(digit))
                };
                let spelling = [(first + number) / 36, (first + number) % 36].map(digit);
                self.add(String::from_iter(spelling), clue, 0);
            }
        }
    }
}

/// Each sum of a Kakuro with its letter. A sum of 0 is none.
fn sums() -> impl Iterator<Item = (char, usize)> + Clone {
    let letter =
        |sum: usize| if sum < 20 { digit(sum) } else { digit(sum - 10).to_ascii_uppercase() };
    (0..=45).map(move |sum| (letter(sum), sum)).chain([('-', 0)])
}

impl Code {
    /// Of two words for the same clues, the first is written.
    fn words(self) -> Words {
        let mut words = Words::default();
        match self {
            Code::Numbers => {
                words.add_blanks('g'..='z');
                words.add('.', UNKNOWN, 0);
                (0..16).for_each(|number| words.add(digit(number), number, 0));
                (0..256).for_each(|number| words.add(format!("-{number:02x}"), number, 0));
                (256..4096).for_each(|number| words.add(format!("+{number:x}"), number, 0));
            }
            Code::Small => {
                words.add_blanks('g'..='z');
                words.add('.', UNKNOWN, 0);
                (0..15).for_each(|number| words.add(digit(number), number % 5, number / 5));
            }
            Code::Dense => {
                words.add('.', "", 0);
                words.add('%', UNKNOWN, 0);
                words.add('@', UNKNOWN, 0);
                (0..16).for_each(|number| words.add(digit(number), number, 0));
                (16..256).for_each(|it| {
                    words.add(format!("-{}{}", digit(it / 36), digit(it % 36)), it, 0)
                });
                (16..36).for_each(|number| words.add(digit(number), number, 0));
            }
            Code::Circles => words.add_packed(&["", "w", "b"], 3),
            Code::Bits => words.add_packed(&["", "1"], 5),
            Code::Trees => {
                words.add_blanks('i'..='z');
                (0..18).for_each(|blanks| words.add(digit(blanks), "x", blanks));
            }
            Code::Dots => {
                words.add_blanks('g'..='z');
                (0..16).for_each(|number| {
                    words.add(digit(number), ["w", "b"][number % 2], number / 2)
                });
            }
            Code::Arrows => {
                words.add_blanks('a'..='z');
                words.add_arrows("", "", "x");
                words.add('+', "x", 0);
            }
            Code::Walls => {
                words.add_blanks('a'..='z');
                words.add_arrows("0", "", "g");
                words.add_arrows("1", "o", "o");
                words.add_arrows("2", "x", "x");
            }
            Code::Runs => {
                words.add_blanks('g'..='z');
                words.add_runs();
            }
            Code::Sums => {
                words.add_blanks('k'..='z');
                words.add('.', "0,0", 0);
                for (first, down) in sums() {
                    for (second, across) in sums() {
                        words.add(format!("{first}{second}"), format!("{down},{across}"), 0);
                    }
                }
            }
            Code::Sum => sums().for_each(|(letter, sum)| words.add(letter, sum, 0)),
        }
        words
    }

    /// Takes so many clues from the start of the text.
    pub fn read(self, text: &mut &str, count: usize) -> Result<Vec<String>, String> {
        let words = FxHashMap::from_iter(self.words().0);
        let mut clues = Vec::with_capacity(count);
        while clues.len() < count {
            let word = |length: usize| Some((length, words.get(text.get(..length)?)?));
            let Some((length, meant)) = (1..=LONGEST).find_map(word) else {
                return Err(match String::from_iter(text.chars().take(LONGEST)) {
                    rest if rest.is_empty() => {
                        "it ends before its grid does, so it has been cut short".into()
                    }
                    rest => format!("it is damaged at `{}`", rest.escape_debug()),
                });
            };
            clues.extend(meant.iter().cloned());
            *text = &text[length..];
        }
        clues.truncate(count);
        Ok(clues)
    }

    /// Each word is the longest that fits, but for the last blanks, which get the shortest.
    pub fn write(self, mut clues: &[String]) -> Result<String, String> {
        let (words, mut text) = (self.words().0, String::new());
        while let Some(first) = clues.first() {
            let fits = |word: &&(String, Vec<String>)| {
                word.1
                    .iter()
                    .enumerate()
                    .all(|(at, it)| clues.get(at).map_or("", String::as_str) == it)
            };
            let fitting = Vec::from_iter(words.iter().filter(fits));
            let ends_exactly = first.is_empty() || matches!(self, Code::Trees);
            let exact = fitting.iter().find(|word| ends_exactly && word.1.len() == clues.len());
            let word = exact.or(fitting.iter().rev().max_by_key(|word| word.1.len()));
            let (spelling, meant) =
                word.ok_or_else(|| format!("puzz.link has no clue `{first}`"))?;
            text.push_str(spelling);
            clues = clues.get(meant.len()..).unwrap_or_default();
        }
        Ok(text)
    }
}
