//! Makes cpsolve known to MiniZinc.

use std::path::{Path, PathBuf};

use serde_json::json;

/// Each file of the solver library follows a line `%= NAME`.
const LIBRARY: &str = include_str!("library.mzn");
const LIBRARY_FOLDER: &str = "cpsolve-library";

/// Where MiniZinc looks for the user's own solvers.
pub(crate) fn usual_folder() -> Option<PathBuf> {
    Some(match cfg!(windows) {
        true => PathBuf::from(std::env::var_os("APPDATA")?).join("MiniZinc/solvers"),
        false => std::env::home_dir()?.join(".minizinc/solvers"),
    })
}

/// Writes the library and the solver configuration, and returns the path of the latter.
pub(crate) fn install(folder: &Path) -> Result<PathBuf, String> {
    let explain = |path: &Path, error| format!("cannot write {}: {error}", path.display());
    let write = |path: &Path, text: &str| std::fs::write(path, text).map_err(|e| explain(path, e));
    let program =
        std::env::current_exe().map_err(|error| format!("cannot find cpsolve: {error}"))?;
    let library = folder.join(LIBRARY_FOLDER);
    std::fs::create_dir_all(&library).map_err(|error| explain(&library, error))?;
    for (name, text) in LIBRARY.split("\n%= ").skip(1).filter_map(|file| file.split_once('\n')) {
        write(&library.join(name), text)?;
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
