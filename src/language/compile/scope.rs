//! Which declaration a name stands for.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::signature::Signature;
use super::value::Value;
use crate::language::syntax::tree::{Def, Identifier, Name};
use crate::report::Span;
use crate::solver::model::Condition;

/// Functions and values do not share names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Namespace {
    Values,
    Functions,
}

#[derive(Clone)]
pub(crate) enum Meaning {
    Value(Value),
    /// A def, and what could be seen from where it stands.
    Function(Rc<Def>, Scope),
}

impl Meaning {
    fn space(&self) -> Namespace {
        match self {
            Meaning::Value(_) => Namespace::Values,
            Meaning::Function(..) => Namespace::Functions,
        }
    }
}

struct Binding {
    name: Name,
    meaning: Meaning,
    outer: Option<Rc<Binding>>,
}

/// What can be seen from one place. Cloning is cheap.
#[derive(Clone)]
pub(crate) struct Scope {
    /// Which file's top level, and how many of its declarations come before this place.
    pub module: usize,
    seen: usize,
    locals: Option<Rc<Binding>>,
    /// How many of the locals are in the innermost block, or `None` at the top level.
    in_block: Option<usize>,
}

impl Scope {
    pub fn is_top_level(&self) -> bool {
        self.in_block.is_none()
    }

    pub fn inner(&self) -> Scope {
        Scope { in_block: Some(0), ..self.clone() }
    }

    #[inline]
    fn local(&self, space: Namespace, name: &Identifier) -> Option<&Binding> {
        self.locals().find(|local| local.name.text == *name && local.meaning.space() == space)
    }

    /// The values that the blocks round this place have declared, innermost first.
    pub fn local_values(&self) -> impl Iterator<Item = (&Name, &Value)> {
        self.locals().filter_map(|local| match &local.meaning {
            Meaning::Value(value) => Some((&local.name, value)),
            Meaning::Function(..) => None,
        })
    }

    fn locals(&self) -> impl Iterator<Item = &Binding> {
        std::iter::successors(self.locals.as_deref(), |local| local.outer.as_deref())
    }
}

/// For each namespace, its names, each with how many declarations of either kind came before it.
type TopLevel = [IndexMap<Identifier, (Meaning, Span, usize), FxBuildHasher>; 2];

/// The top-level declarations of each file.
#[derive(Default)]
pub(crate) struct Modules(Vec<TopLevel>);

impl Modules {
    pub fn open(&mut self) -> Scope {
        self.0.push(TopLevel::default());
        Scope { module: self.0.len() - 1, seen: 0, locals: None, in_block: None }
    }

    /// The error is where the same block has already declared the name.
    pub fn declare(
        &mut self,
        scope: &mut Scope,
        name: &Name,
        meaning: Meaning,
    ) -> Result<(), Span> {
        let space = meaning.space();
        let Some(count) = scope.in_block else {
            let top_level = &mut self.0[scope.module];
            let before = top_level[0].len() + top_level[1].len();
            let entry = (meaning, name.span, before);
            if let Some((_, span, _)) = top_level[space as usize].insert(name.text.clone(), entry) {
                return Err(span);
            }
            scope.seen = before + 1;
            return Ok(());
        };
        if let Some(twin) = scope
            .locals()
            .take(count)
            .find(|local| local.name.text == name.text && local.meaning.space() == space)
        {
            return Err(twin.name.span);
        }
        scope.locals =
            Some(Rc::new(Binding { name: name.clone(), meaning, outer: scope.locals.take() }));
        scope.in_block = Some(count + 1);
        Ok(())
    }

    #[inline]
    pub fn find<'a>(
        &'a self,
        scope: &'a Scope,
        space: Namespace,
        name: &Identifier,
    ) -> Option<&'a Meaning> {
        scope.local(space, name).map(|local| &local.meaning).or_else(|| {
            let (meaning, _, before) = self.0[scope.module][space as usize].get(name)?;
            (*before < scope.seen).then_some(meaning)
        })
    }

    /// Where the value that a name stands for was declared.
    pub fn declaration(&self, scope: &Scope, name: &Identifier) -> Option<Span> {
        let space = Namespace::Values;
        let local = scope.local(space, name).map(|local| local.name.span);
        local.or_else(|| self.declared_at(scope, space, name))
    }

    /// A top-level declaration of the same file, whether or not it can be seen.
    pub fn declared_at(&self, scope: &Scope, space: Namespace, name: &Identifier) -> Option<Span> {
        Some(self.0[scope.module][space as usize].get(name)?.1)
    }

    pub fn visible<'a>(
        &'a self,
        scope: &'a Scope,
        space: Namespace,
    ) -> impl Iterator<Item = (&'a str, &'a Meaning)> {
        let top_level = self.0[scope.module][space as usize]
            .iter()
            .filter(|it| it.1.2 < scope.seen)
            .map(|(name, entry)| (&**name, &entry.0));
        let all = scope.locals().map(|local| (&*local.name.text, &local.meaning)).chain(top_level);
        all.filter(move |(_, meaning)| meaning.space() == space)
    }
}

/// A def of the standard library.
pub(crate) struct StandardDef {
    pub def: Rc<Def>,
    pub signature: Signature,
    /// Whether a call is false if an argument is undefined, as a constraint's is.
    pub is_strict: bool,
}

/// What has been parsed of the standard library, or been looked for in vain.
#[derive(Default)]
pub(crate) struct Standard {
    /// By name and number of arguments.
    pub defs: FxHashMap<(Identifier, usize), Option<Rc<StandardDef>>>,
    pub values: FxHashMap<Identifier, Value>,
    /// An empty one, for its defs.
    pub scope: Option<Scope>,
}

/// Where the constraints of some statements go.
pub(crate) struct Block {
    /// `None` if they are simply required. Otherwise they make up one condition.
    pub parts: Option<Vec<Value>>,
    /// The conditions of the enclosing `if`s, under which a `show` applies.
    pub guard: Condition,
    pub is_in_def: bool,
    /// A helper that is declared directly within.
    pub helper: Option<Span>,
}

impl Block {
    pub fn required() -> Block {
        Block { parts: None, guard: Condition::TRUE, is_in_def: false, helper: None }
    }

    pub fn in_def() -> Block {
        Block { parts: Some(Vec::new()), is_in_def: true, ..Block::required() }
    }
}
