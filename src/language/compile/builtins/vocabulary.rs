//! The built-in names, for an editor.

use crate::language::compile::compiler::Signature;
use crate::language::compile::expressions::standard;
use crate::language::compile::loader::Loader;
use crate::language::compile::statements::drawing::LAYERS;
use crate::language::library::Entry;

pub(crate) fn name_in(heading: &str) -> &str {
    Signature::name_in(heading)
}

/// Whether a function with this heading can be called with so many arguments.
pub(crate) fn takes(heading: &str, count: usize) -> bool {
    Signature::new(heading).takes(count)
}

impl Loader {
    /// A name may come more than once.
    pub(crate) fn function_names(&self) -> impl Iterator<Item = &str> {
        self.builtins().names().chain(standard::names("def").map(|it| -> &str { it }))
    }

    pub(crate) fn value_names(&self) -> impl Iterator<Item = &str> {
        standard::names("let").map(|it| -> &str { it })
    }

    pub(crate) fn layers(&self) -> impl Iterator<Item = &str> {
        LAYERS.iter().map(|layer| layer.0)
    }

    /// Each way to call a built-in function, as in `table(xs, rows)`.
    pub(crate) fn headings(&self, name: &str) -> Vec<String> {
        let own = self.builtins().get(name).map(|it| it.signature.text.clone());
        own.into_iter().chain(standard::signatures(name).map(|it| it.0.text)).collect()
    }

    /// The def of the standard library that such a call comes to, or would if it were finished.
    pub(crate) fn standard_def(&self, name: &str, count: usize) -> Option<Entry> {
        if self.builtins().takes(name, count) {
            return None;
        }
        standard::signatures(name).min_by_key(|it| !it.0.takes(count)).map(|it| it.1)
    }
}
