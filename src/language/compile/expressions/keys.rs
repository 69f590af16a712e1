//! Arrays that are indexed by a list of constants, as in `var count[[1, 2, 5, 10]]`.
//!
//! Such a dimension is an enum with no name in the model, whose values are those *keys*. So it is
//! printed, and read from data, as any other enum is. An index is turned into a value of that enum.

use dashu_int::IBig;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::program::Dimension;
use crate::language::compile::value::{Enum, Key, Kind, List, Number, Value};
use crate::report::{Diagnostic, Span, error};
use crate::solver::model::Sum;

/// How many indices an error lists.
const MAX_LISTED: usize = 8;

impl Compiler<'_> {
    pub fn keyed_dimension(&mut self, value: &Value, span: Span) -> Result<Dimension> {
        if !value.is_constant() {
            return Err(self.not_constant(span));
        }
        let list = self.list(value, span)?;
        self.tick(list.items.len() as u64, span)?;
        let (mut keys, mut names) = (IndexMap::default(), Vec::new());
        for item in &list.items {
            let name = self.spelt(item).or_else(|| self.brief(item));
            let name = name.ok_or_else(|| self.mismatch("an index", item, span))?;
            self.same_kind(list.items[0].kind(), item.kind(), span)?;
            if keys.insert(self.key(item, span)?, item.clone()).is_some() {
                return Err(error!(span, "{name} comes twice among these indices")
                    .hint("to have an item for each place of a list, write `len(list)`"));
            }
            names.push(name);
        }
        let length = names.len();
        let kind = if list.items.iter().any(|item| matches!(item, Value::String(_))) {
            match self.string_domain(&list.items, span)? {
                Value::Set(set, kind) if set.len() == length as u128 => kind,
                _ => return Err(error!(span, "two of these indices are spelt the same")),
            }
        } else {
            let is_same = |known: &Enum| known.keys.is_some() && known.values == names;
            let index = self.enums.iter().position(is_same).unwrap_or_else(|| {
                let name = self.sources.text(span);
                self.enums.push(Enum { keys: Some(keys), ..Enum::new(name, names) });
                self.enums.len() - 1
            });
            Kind::Enum(index as u32)
        };
        Ok(Dimension { first: 1, length, kind })
    }

    #[inline]
    pub fn keys_of(&self, list: &List) -> Option<&IndexMap<Key, Value, FxBuildHasher>> {
        let Kind::Enum(index) = list.index_kind else { return None };
        self.enums[index as usize].keys.as_ref()
    }

    /// Whether a list is one index, as an edge may be, and not a slice.
    pub fn is_one_key(&self, list: &List, index: &Value) -> bool {
        let first = self.keys_of(list).and_then(|keys| keys.values().next());
        first.is_some_and(|key| key.is_list() && key.extent().1 == index.extent().1)
    }

    /// An index of a list that has keys, as a value of their enum. `None` for a constant that is not
    /// among them.
    pub fn keyed(&mut self, list: &List, index: &Value, span: Span) -> Result<Option<Value>> {
        if let Some(first) = self.keys_of(list).and_then(|keys| keys.values().next()) {
            self.same_kind(first.kind(), index.kind(), span)?;
        }
        if index.is_constant() {
            let key = self.key(index, span)?;
            let place = self.keys_of(list).and_then(|keys| keys.get_index_of(&key));
            return Ok(place.map(|place| Value::of_kind(place as i64 + 1, list.index_kind)));
        }
        let number = self.scalar(index, span)?;
        let number = self.whole(number, span)?;
        let keys =
            Vec::from_iter(self.keys_of(list).into_iter().flat_map(|it| it.values().cloned()));
        self.tick(keys.len() as u64, span)?;
        let (mut values, mut terms) = (Vec::new(), vec![Sum::constant(1)]);
        for (place, key) in keys.iter().enumerate() {
            let (value, _) = self.constant(key, span)?;
            let is_picked = self.graph.is_zero(number.top.clone().shifted(-IBig::from(value)));
            terms.push(self.graph.truth(is_picked).scaled(&place.into()));
            values.push(value);
        }
        let is_key = self.graph.is_in(number.top, &values.into_iter().collect());
        let defined = self.graph.both(number.defined, is_key);
        Ok(Some(
            Number { defined, ..Number::whole(Sum::total(terms), list.index_kind, false) }.into(),
        ))
    }

    pub fn not_a_key(&self, list: &List, index: &Value, span: Span) -> Diagnostic {
        let name = |place: i64| list.index_kind.show(place, &self.enums);
        let mut names = Vec::from_iter((1..=list.last()).take(MAX_LISTED).map(name));
        if list.items.len() > MAX_LISTED {
            names.push("…".into());
        }
        let index = self.brief(index).unwrap_or("this".into());
        error!(span, "{index} is not an index of this array")
            .note(format!("its indices are {}", names.join(", ")))
    }
}
