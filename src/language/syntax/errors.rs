//! Syntax errors in the user's words, with hints for habits from other languages.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::grammar::Rule;
use super::words::{is_reserved, is_word_character};
use crate::language::pasted::{DASHES, QUOTES};
use crate::report::{Diagnostic, Span, advice, limits};

/// Longer symbols come before those that they start with.
const SYMBOLS: [(&str, &str); 25] = [
    ("&&", "write `and`"),
    ("&", "write `and` for conditions, or `bit_and(a, b)` for bits"),
    ("<<", "write `shift_left(x, places)`"),
    (">>", "write `shift_right(x, places)`"),
    ("/\\", "write `and`"),
    ("||", "write `or`"),
    ("\\/", "write `or`"),
    (
        "|",
        "write `or`, `bit_or(a, b)` for bits, or `abs(x)` for `|x|`; a comprehension is `[x[i] for i in 1..n]`, and a grid is `[[1, 2], [3, 4]]`",
    ),
    ("%", "write `mod` for a remainder, or `#` to start a comment"),
    ("**", "write `^` for a power"),
    ("//", "write `div` for division that rounds down, or `#` to start a comment"),
    ("/*", "a comment starts with `#`"),
    ("++", "join lists with `flatten(a, b)`"),
    ("+=", "a name keeps its value; add up with `sum(… for i in …)`"),
    ("<>", "write `!=`"),
    ("<=>", "write `<->`"),
    ("=>", "write `->` for \"implies\", or `>=` for \"at least\""),
    ("=<", "write `<=`"),
    (":=", "write `let name = value`"),
    ("!", "write `not`"),
    ("~", "write `not`, or `bit_xor(x, 0xff)` to flip bits"),
    ("...", "a range has two dots: `1..9`"),
    (
        ":",
        "blocks go in `{ }`, a slice is `a[1..3, ..]`, a variable is `var x in 1..9`, and a label is in quotes",
    ),
    ("'", "strings go in double quotes"),
    ("…", "a range has two dots: `1..9`"),
];

/// By the first word of a statement that does not parse.
const STATEMENTS: [(&[&str], &str); 13] = [
    (&["constraint"], "leave out `constraint`: any condition is one by itself"),
    (
        &["int", "const", "par"],
        "write `param n = 3` for a parameter, or `let n = 3` for a constant",
    ),
    (
        &["array", "var", "helper"],
        "variables are declared like `var x, y in 1..9` or `var grid[3, 3] in bool`",
    ),
    (&["solve"], "leave it out, or write `minimize cost` or `maximize profit`"),
    (
        &["include", "import", "from"],
        "the built-ins need no import; `use \"file.cp\"` takes the defs of a file",
    ),
    (&["output", "print"], "write `show x` or `show \"x is {x}\"`"),
    (
        &["predicate", "function", "fn", "def"],
        "write `def name(a, b) = …` or `def name(a, b) { … }`",
    ),
    (&["forall", "while", "for"], "a loop is `for i in 1..n, j in 1..n where i < j { … }`"),
    (&["minimise", "maximise"], "it is spelt `minimize` or `maximize`"),
    (&["prefer", "soft", "wish"], "a wish is `prefer x < 3`, or `prefer x < 3 weight 2`"),
    (&["weight"], "a wish's `weight` goes on the line where its condition ends"),
    (&["elif", "elseif"], "write `else if`"),
    (&["enum"], "write `enum Colour = red, green, blue`"),
];

fn statement_hint(text: &str, at: usize) -> Option<String> {
    let line = text[..at].rfind(['\n', ';']).map_or(0, |end| end + 1);
    if text[line..].trim_start().starts_with('"') && text[..at].trim_end().ends_with('"') {
        return Some("a label ends with a colon, as in `\"words\": x < y`".into());
    }
    let first = text[line..].trim_start().split(|c| !is_word_character(c)).next()?;
    STATEMENTS.iter().find(|(words, _)| words.contains(&first)).map(|(_, hint)| hint.to_string())
}

fn is_between_digits(text: &str, at: usize, token: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    text[..at].ends_with(is_digit) && text[at + token.len()..].starts_with(is_digit)
}

/// The base and the digits of a word such as `0xff`.
fn in_base(word: &str) -> Option<(u32, &str)> {
    match word.split_at_checked(2)? {
        (_, "") => None,
        ("0x" | "0X", digits) => Some((16, digits)),
        ("0b" | "0B", digits) => Some((2, digits)),
        _ => None,
    }
}

/// What to write for a number, if the `rest` of the text starts with an exponent such as `e6`.
fn power_of_ten(number: &str, rest: &str) -> Option<String> {
    let signed = rest.strip_prefix(['e', 'E'])?;
    let unsigned = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    let exponent: u32 = unsigned.split(|c| !is_word_character(c)).next()?.parse().ok()?;
    Some(match (number, signed.starts_with('-')) {
        (_, true) => format!("write `{number} / 10^{exponent}`"),
        ("1", false) => format!("write `10^{exponent}`"),
        (_, false) => format!("write `{number} * 10^{exponent}`"),
    })
}

/// An error if the token at `at` is no part of the language.
pub(super) fn foreign_symbol(file: u32, text: &str, at: usize, token: &str) -> Option<Diagnostic> {
    let rest = &text[at..];
    let error =
        |length: usize, message: String| Diagnostic::new(Span::new(file, at..at + length), message);
    let first = token.chars().next()?;
    if first.is_ascii_digit() {
        if let Some((base, digits)) = in_base(token) {
            let is_number = digits.starts_with(|c: char| c.is_digit(base))
                && digits.chars().all(|c| c.is_digit(base) || c == '_');
            let error = error(token.len(), format!("`{token}` is not a number in base {base}"));
            return if is_number { None } else { Some(error.hint("write `0xff` or `0b1010`")) };
        }
        let is_part = |c: char| c.is_ascii_digit() || c == '_';
        let decimals = rest[token.len()..].strip_prefix('.').filter(|it| it.starts_with(is_part));
        let token = match decimals {
            Some(decimals) => {
                &rest[..rest.len() - decimals.trim_start_matches(char::is_alphanumeric).len()]
            }
            None => token,
        };
        let (number, word) = token.split_at(token.find(|c: char| !is_part(c) && c != '.')?);
        let error = error(token.len(), format!("`{token}` is neither a number nor a name"));
        let power = power_of_ten(number, &rest[number.len()..]);
        return Some(
            error.hint(power.unwrap_or(format!("to multiply, write `{number} * {word}`"))),
        );
    } else if first != '−' && DASHES.contains(&first) && is_between_digits(text, at, token) {
        let error = error(token.len(), "this dash could be a minus or a range".into());
        return Some(error.hint("write `-` to subtract, or `..` for a range"));
    } else if is_word_character(first)
        || rest.starts_with("!=")
        || DASHES.contains(&first)
        || QUOTES.contains(&first)
    {
        return None;
    }
    let Some((symbol, hint)) = SYMBOLS.iter().find(|(symbol, _)| rest.starts_with(symbol)) else {
        let is_known = "()[]{};\"+-*/^<>=.,≠≤≥×÷".contains(first);
        return (!is_known).then(|| {
            error(token.len(), format!("unexpected character `{}`", first.escape_debug()))
        });
    };
    let hint = statement_hint(text, at).filter(|_| *symbol == ":").unwrap_or(hint.to_string());
    Some(error(symbol.len(), format!("`{symbol}` is not part of the language")).hint(hint))
}

pub(super) fn translate(file: u32, text: &str, error: Error<Rule>) -> Diagnostic {
    let (InputLocation::Pos(mut at) | InputLocation::Span((mut at, _))) = error.location;
    let ErrorVariant::ParsingError { positives: expected, .. } = error.variant else {
        return limits::too_deep(Span::new(file, at..at));
    };
    let rest = &text[at..];
    let token = match rest.chars().next() {
        Some(c) if is_word_character(c) => {
            rest.split(|c| !is_word_character(c)).next().unwrap_or("")
        }
        Some('\n') | None => "",
        Some(c) => &rest[..c.len_utf8()],
    };
    let found = match token {
        "" if rest.is_empty() => "the end of the text".into(),
        "" => "the end of the line".into(),
        word if is_reserved(word) => format!("the reserved word `{word}`"),
        _ => format!("`{token}`"),
    };
    let has = |rule: Rule| expected.contains(&rule);
    let closers = [
        (Rule::close_paren, "`)`"),
        (Rule::close_bracket, "`]`"),
        (Rule::close_brace, "`}`"),
        (Rule::open_paren, "`(`"),
        (Rule::parameters, "`(`"),
        (Rule::equals, "`=`"),
        (Rule::open_block, "`{`"),
        (Rule::k_in, "`in`"),
        (Rule::k_then, "`then`"),
        (Rule::k_else, "`else`"),
    ];
    let mut wanted: Vec<&str> =
        closers.iter().filter(|(rule, _)| has(*rule)).map(|(_, word)| *word).collect();
    if has(Rule::infix) {
        wanted.insert(0, "an operator");
    } else if [Rule::expression, Rule::number, Rule::signed, Rule::model].into_iter().any(has) {
        wanted = vec!["an expression"];
    } else if [Rule::name, Rule::declared, Rule::generator].into_iter().any(has) {
        wanted.insert(0, "a name");
    } else if has(Rule::text) {
        wanted.push("a file name in quotes");
    }
    if wanted.is_empty() || wanted == ["an operator"] {
        wanted.push("the end of the statement");
    }
    if token.is_empty() {
        at = text[..at].trim_end().len();
    }
    if text[..at].trim_end().ends_with("..") && wanted == ["an expression"] {
        let dots = text[..at].trim_end().len() - 2;
        return open_range(Span::new(file, dots..dots + 2));
    }
    let hint = match token {
        "(" if text[..at].trim_end().ends_with(')') && statement_hint(text, at).is_none() => {
            Some("write `sum(x[i] for i in 1..n)`, or `*` to multiply".into())
        }
        "if" if has(Rule::infix) => {
            Some("write `… for i in 1..n where C`, or `if C then A else B`".into())
        }
        "for" if has(Rule::infix) => {
            Some("a comprehension needs brackets of its own: `[x[i] for i in 1..n]`".into())
        }
        _ if has(Rule::k_else) && has(Rule::infix) => {
            Some("`if C then A` needs an `else`; for a constraint, write `C -> A`".into())
        }
        _ => statement_hint(text, at),
    };
    let message = format!("expected {}, found {found}", wanted.join(" or "));
    Diagnostic::new(Span::new(file, at..at + token.len()), message).maybe_hint(hint)
}

pub(crate) fn open_range(dots: Span) -> Diagnostic {
    let least = advice::either("`--least steps=0..`", "`least steps = 0..` among the parameters");
    Diagnostic::new(dots, "this range has no upper end")
        .hint("write one, as in `0..1_000_000`; a wide range costs little")
        .hint(format!("to find the least value of a parameter, use {least}"))
}
