//! Loads the standard library, one item at a time, and puts its errors at the model's call.

use std::rc::Rc;

use crate::language::compile::compiler::{Call, Compiler, Result, Signature};
use crate::language::compile::scope::{Scope, StandardDef};
use crate::language::compile::value::{Value, verdict};
use crate::language::library::{self, Entry};
use crate::language::syntax;
use crate::language::syntax::tree::{Identifier, StatementKind};
use crate::report::{Diagnostic, Span};

/// How each def of this name is called. One whose only parameter is `items` flattens its arguments.
pub(crate) fn signatures(name: &str) -> impl Iterator<Item = (Signature, Entry)> + use<> {
    let signature =
        |entry: &Entry| Signature::new(&entry.heading().replace("(items)", "(items...)"));
    library::starting(&format!("def {name}(")).map(move |entry| (signature(&entry), entry))
}

/// `keyword` is `def` or `let`.
pub(crate) fn names(keyword: &str) -> impl Iterator<Item = &'static str> + use<> {
    library::starting(&format!("{keyword} "))
        .map(|entry| Signature::name_in(entry.heading()))
        .filter(|name| !name.starts_with('_'))
}

impl Compiler<'_> {
    fn parse_entry(&mut self, entry: &Entry) -> Result<StatementKind> {
        let (file, source) =
            self.sources.add_part(entry.file.into(), entry.text().into(), entry.line());
        Ok(syntax::parse_model(file, &source.text)?.remove(0).kind)
    }

    pub fn standard_scope(&mut self) -> Scope {
        self.standard.scope.get_or_insert_with(|| self.modules.open()).clone()
    }

    pub fn standard_def(
        &mut self,
        name: &Identifier,
        count: usize,
    ) -> Result<Option<Rc<StandardDef>>> {
        let key = (name.clone(), count);
        if let Some(known) = self.standard.defs.get(&key) {
            return Ok(known.clone());
        }
        let mut found = None;
        if let Some((signature, entry)) =
            signatures(name).find(|(signature, _)| signature.takes(count))
            && let StatementKind::Def(def) = self.parse_entry(&entry)?
        {
            found = Some(Rc::new(StandardDef { def, signature, is_strict: entry.is_strict }));
        }
        Ok(self.standard.defs.entry(key).or_insert(found).clone())
    }

    pub fn standard_value(&mut self, name: &Identifier) -> Result<Option<Value>> {
        if let Some(known) = self.standard.values.get(name) {
            return Ok(Some(known.clone()));
        }
        let Some(entry) = library::value(name) else {
            return Ok(None);
        };
        let StatementKind::Let(_, body) = self.parse_entry(&entry)? else { return Ok(None) };
        let (scope, span) = (self.standard_scope(), self.graph.span);
        let value = self.in_library(name, span, |compiler| compiler.eval(&body, &scope))?;
        self.standard.values.insert(name.clone(), value.clone());
        Ok(Some(value))
    }

    /// The user has not seen the library, so what happens in it is put at the call.
    pub fn in_library<T>(
        &mut self,
        name: &str,
        call: Span,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.here.library_call.is_some() {
            return work(self);
        }
        self.here.library_call = Some(call);
        let result = work(self);
        self.here.library_call = None;
        result.map_err(|mut error| {
            if error.0.is_about_data {
                error.0.labels.truncate(1);
                error.0.bindings.clear();
                return error;
            }
            let mut at_call = Diagnostic::new(call, format!("in `{name}`: {}", error.0.message));
            at_call.0.notes = error.0.notes;
            let headings = signatures(name).map(|it| format!("`{}`", it.0.text));
            let headings = Vec::from_iter(headings).join(" or ");
            at_call.hint(format!("it is called as {headings}"))
        })
    }

    pub fn call_standard(&mut self, callee: &StandardDef, call: Call) -> Result<Value> {
        let (home, span, mut parts) = (self.standard_scope(), call.span, Vec::new());
        if callee.is_strict {
            for item in self.flatten(&call.values, span)? {
                if let (is_there, Value::Number(number)) = item.presence() {
                    let mut number = (**number).clone();
                    if !number.is_decimal {
                        number = self.whole(number, span)?;
                    }
                    let defined = self.graph.implies(is_there, number.defined);
                    parts.push(verdict(defined, number.is_constant));
                }
            }
        }
        let def = &callee.def;
        let result =
            self.in_library(&def.name.text, span, |compiler| compiler.call_def(def, &home, call))?;
        if parts.is_empty() {
            return Ok(result);
        }
        parts.push(result);
        self.join(&parts, true, span)
    }
}
