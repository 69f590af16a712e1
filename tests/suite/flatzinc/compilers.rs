//! The two MiniZinc compilers that the tests use: the installed program, and the npm package.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::command::{Ran, is_installed};

/// The name and text of each file.
pub type Files = BTreeMap<String, String>;

#[derive(Clone, Copy)]
pub enum Library {
    Ours,
    Standard,
}

pub struct Compiler {
    folder: TempDir,
    library_folder: String,
    /// What `install` wrote. A test may change it.
    pub library: Files,
    /// More flags for each compilation.
    pub flags: &'static [&'static str],
    node: Option<(Child, BufReader<ChildStdout>)>,
}

impl Compiler {
    fn new(node: Option<(Child, BufReader<ChildStdout>)>) -> Compiler {
        let folder = TempDir::new().unwrap();
        let library = super::install::install(folder.path());
        let name = |path: &Path| path.file_name().unwrap().to_str().unwrap().to_string();
        let paths = library.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let files = paths.map(|path| (name(&path), std::fs::read_to_string(path).unwrap()));
        Compiler {
            folder,
            library_folder: name(&library),
            library: files.collect(),
            flags: &[],
            node,
        }
    }

    pub fn installed() -> Option<Compiler> {
        is_installed("minizinc").then(|| Compiler::new(None))
    }

    /// `CPSOLVE_NPM_MINIZINC` may name the folder of another version of the package.
    pub fn npm() -> Option<Compiler> {
        let package = std::env::var_os("CPSOLVE_NPM_MINIZINC")
            .map_or(PathBuf::from(".ci/node/node_modules/minizinc"), PathBuf::from);
        // No program has the name of a missing folder, so that too is reported as not installed.
        let needed = if package.is_dir() { "node" } else { package.to_str().unwrap() };
        is_installed(needed).then(|| {
            let mut command = Command::new("node");
            command.arg(".ci/node/minizinc.cjs").arg(&package);
            let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
            let replies = BufReader::new(child.stdout.take().unwrap());
            Compiler::new(Some((child, replies)))
        })
    }

    /// The reply of the npm package, or `None` for the installed program.
    fn ask(&mut self, message: Value) -> Option<Value> {
        let (child, replies) = self.node.as_mut()?;
        writeln!(child.stdin.as_mut().unwrap(), "{message}").unwrap();
        Some(serde_json::from_str(&replies.lines().next().unwrap().unwrap()).unwrap())
    }

    fn run(&mut self, arguments: &[&str], model: &str) -> Ran {
        let configuration = std::fs::read_to_string(self.folder.path().join("cpsolve.msc"));
        let mut files = Files::from([
            ("model.mzn".into(), model.into()),
            ("cpsolve.msc".into(), configuration.unwrap()),
        ]);
        for (name, text) in &self.library {
            files.insert(format!("{}/{name}", self.library_folder), text.clone());
        }
        if let Some(reply) = self.ask(json!({ "args": arguments, "files": files })) {
            let [out, err] =
                ["stdout", "stderr"].map(|key| reply[key].as_str().unwrap_or("").into());
            return Ran { status: reply["code"].as_i64().unwrap() as i32, out, err };
        }
        for (name, text) in files {
            std::fs::write(self.folder.path().join(name), text).unwrap();
        }
        let mut command = Command::new("minizinc");
        command.args(arguments).current_dir(&self.folder).env("HOME", self.folder.path());
        crate::command::finish(
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap(),
        )
    }

    /// The major and minor version.
    pub fn version(&mut self) -> (u32, u32) {
        let text = self.run(&["--version"], "").out;
        let mut parts = text.split_once("version ").unwrap().1.split('.').map(str::parse);
        (parts.next().unwrap().unwrap(), parts.next().unwrap().unwrap())
    }

    /// The FlatZinc is in `out`, and traces and warnings are in `err`.
    pub fn flatten(&mut self, model: &str, library: Library) -> Ran {
        let flags = "-c --solver ./cpsolve.msc --no-output-ozn --output-fzn-to-stdout model.mzn";
        let mut arguments: Vec<&str> = flags.split(' ').chain(self.flags.iter().copied()).collect();
        if let Library::Standard = library {
            arguments.extend(["-G", "std"]);
        }
        let ran = self.run(&arguments, model);
        let line = ran.err.split("model.mzn:").nth(1).and_then(|rest| {
            let number: usize = rest.split(['.', ':']).next()?.parse().ok()?;
            model.lines().nth(number - 1)
        });
        assert_eq!(ran.status, 0, "{}\n{}", line.unwrap_or(model), ran.err);
        ran
    }

    /// The text of a file of the standard library.
    pub fn standard(&mut self, name: &str) -> Option<String> {
        let path = format!("std/{name}");
        if let Some(reply) = self.ask(json!({ "readStdlibFiles": [path] })) {
            return reply["files"][&path].as_str().map(String::from);
        }
        let output = Command::new("minizinc").arg("--config-dirs").output().unwrap();
        let folders: Value = serde_json::from_slice(&output.stdout).unwrap();
        std::fs::read_to_string(Path::new(folders["mznStdlibDir"].as_str()?).join(path)).ok()
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        if let Some((child, _)) = &mut self.node {
            // This closes its input, at which it ends.
            _ = child.wait();
        }
    }
}
