//! Loads the defs of other files.

use std::path::{Path, PathBuf};

use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::scope::{Block, Meaning, Namespace, Scope};
use crate::language::syntax::tree::{Node, NodeKind, StatementKind};
use crate::language::{data, syntax};
use crate::report::{Diagnostic, error, limits};

impl Compiler<'_> {
    /// Runs the declarations of a library, and returns the scope at its end.
    fn load_library(&mut self, name: &str, text: String) -> Result<Scope> {
        let (file, source) = self.sources.add(name, text);
        let (mut scope, span) = (self.modules.open(), self.graph.span);
        let statements = syntax::parse_model(file, &source.text)?;
        // The constraints of a whole model are about its own variables.
        let is_model =
            statements.iter().any(|it| matches!(it.kind, StatementKind::Variables { .. }));
        for statement in statements {
            match statement.kind {
                StatementKind::Def(_)
                | StatementKind::Let(..)
                | StatementKind::Enum(..)
                | StatementKind::Use(_) => {
                    self.statement(&statement, &mut scope, &mut Block::required())?;
                }
                _ if !is_model && statement.constrains() => {
                    return Err(error!(
                        statement.span,
                        "`use` takes only the defs of a file, and would drop this"
                    )
                    .hint("put it in a def, and call that in the model"));
                }
                _ => self.warn(error!(
                    statement.span,
                    "this has no effect, because `use` takes only the defs of a file"
                )),
            }
        }
        self.graph.span = span;
        Ok(scope)
    }

    pub fn use_file(&mut self, path: &Node, scope: &mut Scope) -> Result<()> {
        let error = |message: String| Diagnostic::new(path.span, message);
        let NodeKind::Characters(name) = &path.kind else {
            return Err(error("a file's name cannot hold `{…}`".into()));
        };
        let full = self
            .libraries
            .open
            .last()
            .and_then(|user| user.parent())
            .unwrap_or(Path::new(""))
            .join(&**name);
        let files = self.files;
        let identity = |path: &PathBuf| files.canonical(path);
        if self.libraries.open.iter().any(|open| identity(open) == identity(&full)) {
            return Err(error(format!(
                "{} is already being read: files may not `use` each other in a circle",
                full.display()
            )));
        } else if self.libraries.open.len() > limits::USE_DEPTH {
            return Err(error(format!(
                "this is past the `use` depth limit of {}",
                limits::USE_DEPTH
            )));
        }
        let library = match self.libraries.loaded.get(&identity(&full)) {
            Some(library) => library.clone(),
            None => {
                let text = data::read_file(self.files, &full).map_err(error)?;
                self.libraries.open.push(full.clone());
                let library = self.load_library(&full.display().to_string(), text)?;
                self.libraries.open.pop();
                self.libraries.loaded.insert(identity(&full), library.clone());
                library
            }
        };
        let defs: Vec<Meaning> = self
            .modules
            .visible(&library, Namespace::Functions)
            .map(|(_, meaning)| meaning.clone())
            .collect();
        for meaning in defs {
            let Meaning::Function(def, _) = &meaning else { continue };
            // Two libraries may both have taken it from a third.
            if self.modules.declared_at(scope, Namespace::Functions, &def.name.text)
                != Some(def.name.span)
            {
                self.declare(scope, &def.name, meaning.clone())
                    .map_err(|error| error.label(path.span, "taken from here"))?;
            }
        }
        Ok(())
    }
}
