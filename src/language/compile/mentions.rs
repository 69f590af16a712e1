//! Which variables have gone into a constraint, so that `check` can name the others.

#[derive(Default)]
pub(crate) struct Mentions {
    /// By variable.
    is_mentioned: Vec<bool>,
    /// How many of `show`, `draw` and `search` are in hand, in which nothing counts.
    pauses: usize,
}

impl Mentions {
    pub fn note(&mut self, var: usize) {
        if self.pauses > 0 {
            return;
        }
        if self.is_mentioned.len() <= var {
            self.is_mentioned.resize(var + 1, false);
        }
        self.is_mentioned[var] = true;
    }

    pub fn has(&self, var: usize) -> bool {
        self.is_mentioned.get(var) == Some(&true)
    }

    pub fn pause(&mut self) {
        self.pauses += 1;
    }

    pub fn resume(&mut self) {
        self.pauses -= 1;
    }
}
