//! Which statement made each of a model's constraints.

use crate::report::Span;

/// A statement, and the number of constraints after it had run.
struct Origin {
    statement: Span,
    end: usize,
}

#[derive(Default)]
pub(crate) struct Origins {
    /// In order.
    list: Vec<Origin>,
    /// The statement of each objective, or the first of its wishes.
    pub objectives: Vec<Span>,
}

impl Origins {
    /// The constraints since the last note, up to `end`, come from this statement.
    pub fn note(&mut self, statement: Span, end: usize) {
        match self.list.last_mut() {
            Some(last) if last.statement == statement || last.end == end => last.end = end,
            _ => self.list.push(Origin { statement, end }),
        }
    }

    pub fn of(&self, constraint: usize) -> Option<Span> {
        let place = self.list.partition_point(|origin| origin.end <= constraint);
        self.list.get(place).map(|origin| origin.statement)
    }
}
