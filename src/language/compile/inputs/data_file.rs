//! Shares the data file out among the parameters that it names.

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use super::files::{Contents, entry_for, only_array, unknown_parameter};
use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::request::{EnumUse, Input, Rows};
use crate::language::compile::scope::{Meaning, Namespace, Scope};
use crate::language::compile::value::{Enum, Kind, Value};
use crate::language::data::{Assigned, Datum, Offer, Sheet, is_named};
use crate::language::syntax::tree::Param;
use crate::report::{Diagnostic, Span, error};

impl Compiler<'_> {
    pub fn share_data_file(&mut self, params: &[&Param], path: &Path) -> Result<()> {
        let (file, unset) = (self.add_file(path)?, self.unset(params));
        let offers = match self.classify(file, path)? {
            Contents::Named(entries) => self.share_entries(params, entries)?,
            Contents::Rows(rows) => {
                let only = only_array(&unset, path);
                let offers = self.share_table(params, &rows, only.as_ref().ok().copied())?;
                if self.unset(params).len() == unset.len() {
                    if let Sheet::Text(_, text) = rows.sheet()
                        && text.trim().lines().count() < 2
                        && !text.contains(char::is_numeric)
                    {
                        return Err(error!(rows.start(), "this file has no rows of data"));
                    }
                    only?;
                }
                self.refuse_lost_number(&self.unset(params), rows.sheet())?;
                offers
            }
            Contents::Value(datum, span) => {
                let name = only_array(&unset, path)?.name.text.to_string();
                self.supplied.inputs.insert(name, Input::Value(datum, span));
                Vec::new()
            }
        };
        let is_set = |param: &&Param| self.supplied.has(param);
        let (set, left): (Vec<&Param>, Vec<&Param>) = unset.into_iter().partition(is_set);
        self.refuse_near_names(params, &left, &offers)?;
        self.refuse_mixed_samples(&set, &left, path)
    }

    fn unset<'p>(&self, params: &[&'p Param]) -> Vec<&'p Param> {
        let is_unset = |param: &&Param| !self.supplied.has(param);
        params.iter().copied().filter(is_unset).collect()
    }

    /// Gives a table to the parameters that its header names, and to `only`, which is the one array
    /// that it could be for. Returns its headings.
    fn share_table(
        &mut self,
        params: &[&Param],
        rows: &Rows,
        only: Option<&Param>,
    ) -> Result<Vec<Offer>> {
        let lists = params.iter().filter(|param| param.shape.len() < 2);
        let offers = rows.sheet().offers(&Vec::from_iter(lists.map(|param| &*param.name.text)));
        let offer = |param: &Param| {
            offers
                .iter()
                .find(|offer| param.shape.len() < 2 && is_named(&offer.name, &param.name.text))
        };
        // A grid's own columns, such as `A,B,C`, do not set a parameter `a` that has a value.
        let is_grid = only.is_some_and(|only| offer(only).is_none());
        let is_lettered = offers.iter().all(|offer| offer.name.chars().count() < 2);
        let is_for = |param: &&Param| {
            let is_free = !is_grid || param.default.is_none();
            offer(param).is_some_and(|offer| is_free || offer.is_one && !is_lettered)
        };
        let named = Vec::from_iter(params.iter().copied().filter(is_for));
        for param in self.unset(params) {
            let name = &param.name.text;
            let is_only = only.is_some_and(|only| only.name.text == *name);
            let may_be_columns =
                !named.is_empty() && !param.shape.is_empty() && param.default.is_none();
            if is_only || is_for(&param) || may_be_columns {
                let others = named.iter().map(|other| other.name.text.to_string());
                let others = others.filter(|other| *other != **name).collect();
                let input = Input::Sheet { rows: rows.clone(), others, is_shared: !is_only };
                self.supplied.inputs.insert(name.to_string(), input);
            }
        }
        Ok(offers)
    }

    /// Gives each parameter the entry of its name, or a column of a list of records. Returns the
    /// other keys and headings.
    fn share_entries(
        &mut self,
        params: &[&Param],
        mut entries: Vec<Assigned>,
    ) -> Result<Vec<Offer>> {
        let mut is_taken = vec![false; entries.len()];
        for param in params {
            let Some(at) = entry_for(param, params, &entries)? else { continue };
            let Assigned { span, value, .. } = &mut entries[at];
            // The records under an enum's name are a table of its values.
            if param.is_enum && value.as_ref().is_ok_and(|value| value.records().is_some()) {
                continue;
            }
            is_taken[at] = true;
            if !self.supplied.has(param) {
                // An enum may share its key with the parameter that has its values.
                let is_shared =
                    params.iter().filter(|it| is_named(&it.name.text, &param.name.text)).count()
                        > 1;
                let value = if is_shared {
                    value.clone()
                } else {
                    std::mem::replace(value, Ok(Datum::Blank))
                };
                let input = Input::of(value?, *span, param);
                self.supplied.inputs.insert(param.name.text.to_string(), input);
            }
        }
        let (mut offers, mut tables) = (Vec::new(), Vec::new());
        for (entry, _) in entries.iter().zip(&is_taken).filter(|(_, is_taken)| !**is_taken) {
            match &entry.value {
                Ok(list) if list.records().is_some() => {
                    tables.push(Rows::Records(Rc::new(list.clone())))
                }
                Ok(value) => value.add_offers(&entry.name, entry.span, &mut offers),
                Err(_) => {
                    offers.push(Offer { name: entry.name.clone(), span: entry.span, is_one: true })
                }
            }
            self.supplied
                .stated
                .extend(entry.value.iter().map(|value| (entry.name.clone(), value.clone())));
        }
        let unset = self.unset(params);
        offers.extend(self.share_records(params, &tables)?);
        if let (Some(first), false) = (entries.first(), is_taken.contains(&true))
            && self.unset(params).len() == unset.len()
        {
            let error = error!(first.span, "the model has no parameter `{}`", first.name);
            return Err(unknown_parameter(params, &first.name, error));
        }
        Ok(offers)
    }

    fn share_records(&mut self, params: &[&Param], tables: &[Rows]) -> Result<Vec<Offer>> {
        let (unset, mut offers) = (self.unset(params), Vec::<Offer>::new());
        let lacking =
            unset.iter().copied().filter(|it| !it.shape.is_empty() && it.default.is_none());
        let only = match (tables, &Vec::from_iter(lacking)[..]) {
            ([_], &[only]) => Some(only),
            _ => None,
        };
        for rows in tables {
            let mut own = unset.clone();
            if tables.len() > 1 {
                let names = Vec::from_iter(unset.iter().map(|param| &*param.name.text));
                let headings = rows.sheet().offers(&names);
                own.retain(|param| headings.iter().any(|it| is_named(&it.name, &param.name.text)));
            }
            if let Some(param) = own.iter().find(|param| self.supplied.has(param)) {
                return Err(error!(
                    rows.start(),
                    "two lists of records have `{}`", param.name.text
                ));
            }
            offers.extend(self.share_table(&own, rows, only)?);
        }
        Ok(offers)
    }

    /// Compares what the data says of names that are not parameters with what they have become.
    pub fn check_stated(&mut self, scope: &Scope) -> Result<()> {
        for (name, datum) in std::mem::take(&mut self.supplied.stated) {
            let (Some(span), words) = (datum.span(), words_of(&datum)) else { continue };
            let lowered =
                |words: &[String]| Vec::from_iter(words.iter().map(|it| it.to_lowercase()));
            // Under any name, an index's values in another order may be the order of the lists.
            let is_reordered = |known: &&Enum| {
                let is_index = |it: &EnumUse| it.enum_name == known.name && it.depth.is_some();
                let set = |words: &[String]| BTreeSet::from_iter(lowered(words));
                words.len() == known.values.len()
                    && self.supplied.enum_uses.iter().any(is_index)
                    && set(&words) == set(&known.values)
            };
            let known = match (
                self.modules.find(scope, Namespace::Values, &name.as_str().into()),
                datum.bare(),
            ) {
                (Some(Meaning::Value(Value::Integer(own))), Datum::Integer(number))
                    if own != number =>
                {
                    return Err(disagreement(span, &name, &own.to_string()));
                }
                (Some(Meaning::Value(Value::Set(_, Kind::Enum(at)))), _) if !words.is_empty() => {
                    Some(&self.enums[*at as usize])
                }
                _ => self.enums.iter().find(is_reordered),
            };
            if let Some(known) = known.filter(|known| lowered(&known.values) != lowered(&words)) {
                return Err(disagreement(span, &known.name, &known.values.join(", ")));
            }
        }
        Ok(())
    }
}

fn words_of(datum: &Datum) -> Vec<String> {
    match datum.bare() {
        Datum::Set(ranges) => ranges.iter().flat_map(|[first, _]| first.text()).collect(),
        Datum::List(items) => items.iter().flat_map(Datum::text).collect(),
        _ => Vec::new(),
    }
}

fn disagreement(span: Span, name: &str, own: &str) -> Diagnostic {
    error!(span, "this does not agree with the model, where `{name}` is {own}")
}
