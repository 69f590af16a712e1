//! Imports point one way: down the layers, and never round in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Attribute, ItemFn, ItemMod, ItemUse, UseTree};

/// A folder may import only from those before it. The files of `solver` itself come first in it.
const LAYERS: [&str; 24] = [
    "report",
    "solver",
    "solver/lattice",
    "solver/engine",
    "solver/constraints",
    "solver/model",
    "solver/presolve",
    "solver/relaxation",
    "solver/search",
    "solver/count",
    "solver/run",
    "solver/testkit",
    "language",
    "language/library",
    "language/syntax",
    "language/data",
    "language/compile",
    "formats",
    "output",
    "tools",
    "editor",
    "playground",
    "cli",
    "python",
];

type Module = Vec<String>;
type Imports = BTreeMap<Module, BTreeSet<Module>>;

/// Every path that a file's code, apart from its tests, names.
#[derive(Default)]
struct Paths(Vec<Module>);

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|it| it.path().is_ident("test") || it.path().is_ident("cfg"))
}

impl Paths {
    fn add(&mut self, mut start: Module, tree: &UseTree) {
        let last = match tree {
            UseTree::Group(group) => {
                return group.items.iter().for_each(|it| self.add(start.clone(), it));
            }
            UseTree::Path(path) => {
                return self.add([start, vec![path.ident.to_string()]].concat(), &path.tree);
            }
            UseTree::Name(name) => name.ident.to_string(),
            UseTree::Rename(name) => name.ident.to_string(),
            UseTree::Glob(_) => "*".into(),
        };
        start.push(last);
        self.0.push(start);
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.0.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_item_fn(&mut self, item: &ItemFn) {
        (!is_for_tests(&item.attrs)).then(|| visit::visit_item_fn(self, item));
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        (!is_for_tests(&item.attrs)).then(|| visit::visit_item_mod(self, item));
    }
}

fn read(folder: &Path, module: &Module, files: &mut BTreeMap<Module, String>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = [&module[..], &[name.into()]].concat();
        if path.is_dir() {
            read(&path, &inner, files);
        } else if path.extension().unwrap() == "rs" && !["main", "tests"].contains(&name) {
            let module = if ["mod", "lib"].contains(&name) { module.clone() } else { inner };
            files.insert(module, std::fs::read_to_string(&path).unwrap());
        }
    }
}

/// The files that each file imports from.
fn imports(files: &BTreeMap<Module, String>) -> Imports {
    let targets = |(module, text): (&Module, &String)| {
        let mut paths = Paths::default();
        paths.visit_file(&syn::parse_file(text).unwrap());
        let target = |path: &Module| {
            let ups = path.iter().take_while(|part| *part == "super").count();
            let whole = match &*path[0] {
                "crate" => path[1..].to_vec(),
                _ => [&module[..module.len() - ups], &path[ups..]].concat(),
            };
            (0..=whole.len())
                .rev()
                .map(|end| whole[..end].to_vec())
                .find(|it| files.contains_key(it))
        };
        (module.clone(), paths.0.iter().flat_map(target).filter(|it| it != module).collect())
    };
    files.iter().map(targets).collect()
}

/// What is left after taking away, again and again, the files that import from none that is left.
fn tangled(mut imports: Imports) -> Vec<String> {
    while let Some((free, _)) =
        imports.iter().find(|it| it.1.iter().all(|to| !imports.contains_key(to)))
    {
        imports.remove(&free.clone());
    }
    imports.keys().map(|module| module.join("/")).collect()
}

fn source() -> Imports {
    let mut files = BTreeMap::new();
    read(Path::new("src"), &Vec::new(), &mut files);
    imports(&files)
}

#[test]
fn a_folder_imports_only_from_those_before_it() {
    let layer = |module: &Module| {
        let path = module.join("/") + "/";
        LAYERS.iter().rposition(|layer| path.starts_with(&format!("{layer}/")))
    };
    let source = source();
    assert!(source.values().flatten().count() > 500);
    for (from, targets) in source.iter().filter(|it| !it.0.is_empty()) {
        for to in targets {
            assert!(layer(to).is_some() && layer(to) <= layer(from), "{from:?} imports {to:?}");
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_eq!(tangled(source()), [""; 0]);
    let sample = [("a", "use super::b::B;"), ("b", "fn f() { crate::a::g() }"), ("c", "")];
    let sample = sample.map(|(name, text)| (vec![name.into()], text.into()));
    assert_eq!(tangled(imports(&sample.into())), ["a", "b"]);
}
