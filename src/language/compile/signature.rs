//! How a function is called.

use std::ops::RangeInclusive;

/// In the form that `Registry::with` describes.
pub(crate) struct Signature {
    pub text: String,
    /// How many arguments it takes, or `None` if it flattens any number into one list.
    pub counts: Option<RangeInclusive<usize>>,
}

impl Signature {
    pub fn new(text: &str) -> Signature {
        let inside =
            text.split_once('(').map_or("", |(_, rest)| rest.trim_end().trim_end_matches(')'));
        let most = inside.split(',').filter(|parameter| !parameter.trim().is_empty()).count();
        let least = most.saturating_sub(inside.matches('?').count());
        Signature { text: text.into(), counts: (!inside.ends_with("...")).then_some(least..=most) }
    }

    pub fn takes(&self, count: usize) -> bool {
        self.counts.as_ref().is_none_or(|counts| counts.contains(&count))
    }

    pub fn name_in(signature: &str) -> &str {
        signature.split('(').next().unwrap_or_default().trim()
    }

    pub fn name(&self) -> &str {
        Signature::name_in(&self.text)
    }
}
