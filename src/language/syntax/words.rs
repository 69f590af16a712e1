//! Which words are reserved, and what a word is made of.

/// Reserved words that need something after them, and so never end a statement.
pub(crate) const LEADING_WORDS: [&str; 23] = [
    "param", "let", "enum", "var", "helper", "def", "use", "for", "in", "where", "if", "then",
    "else", "and", "or", "xor", "not", "div", "mod", "minimize", "maximize", "search", "show",
];

pub(crate) fn is_reserved(word: &str) -> bool {
    LEADING_WORDS.contains(&word) || ["true", "false", "bool"].contains(&word)
}

pub(crate) fn is_word_character(c: char) -> bool {
    pest::unicode::XID_CONTINUE(c)
}
