//! Makes cpsolve known to MiniZinc.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::formats::flatzinc::library_files;

const LIBRARY_FOLDER: &str = "cpsolve-library";
/// The first line of each file, by which a later `install` knows that it may remove it.
const HEADER: &str = "% Written by `cpsolve minizinc install`.\n";

/// Whether some version of `install` wrote this file.
fn is_ours(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "mzn")
        && std::fs::read(path).is_ok_and(|text| text.starts_with(HEADER.as_bytes()))
}

/// Where MiniZinc looks for the user's own solvers.
pub(super) fn usual_folder() -> Option<PathBuf> {
    Some(if cfg!(windows) {
        PathBuf::from(std::env::var_os("APPDATA")?).join("MiniZinc/solvers")
    } else {
        std::env::home_dir()?.join(".minizinc/solvers")
    })
}

/// Writes the library and the solver configuration, and returns the path of the latter.
pub(super) fn install(folder: &Path, program: Option<PathBuf>) -> Result<PathBuf, String> {
    let explain = |path: &Path, error| format!("cannot write {}: {error}", path.display());
    let write = |path: &Path, text: &str| std::fs::write(path, text).map_err(|e| explain(path, e));
    let program = program.ok_or("cannot find where the cpsolve command is")?;
    let library = folder.join(LIBRARY_FOLDER);
    std::fs::create_dir_all(&library).map_err(|error| explain(&library, error))?;
    let files = library_files();
    for (name, text) in &files {
        write(&library.join(name), &format!("{HEADER}{text}"))?;
    }
    // A file that is left over would go on hiding the standard's.
    for entry in std::fs::read_dir(&library).map_err(|error| explain(&library, error))? {
        let path = entry.map_err(|error| explain(&library, error))?.path();
        if !files.iter().any(|(name, _)| path.ends_with(name)) && is_ours(&path) {
            std::fs::remove_file(&path)
                .map_err(|error| format!("cannot remove {}: {error}", path.display()))?;
        }
    }
    let configuration = json!({
        "id": "org.cpsolve.cpsolve",
        "name": "cpsolve",
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "version": env!("CARGO_PKG_VERSION"),
        "executable": program.to_str().ok_or("the path of cpsolve is not Unicode")?,
        "mznlib": LIBRARY_FOLDER,
        "tags": ["cp", "lcg", "int", "restart"],
        "stdFlags": ["-a", "-n", "-i", "-f", "-s", "-v", "-p", "-r", "-t"],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    let path = folder.join("cpsolve.msc");
    write(&path, &format!("{configuration:#}\n"))?;
    Ok(path)
}
