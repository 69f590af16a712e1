//! `cpsolve minizinc install`.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::command::run;

/// Returns the library's folder, as the configuration names it.
pub fn install(folder: &Path) -> PathBuf {
    let ran = run(&["minizinc", "install", "--dir", folder.to_str().unwrap()]);
    assert_eq!(ran.status, 0, "{ran:?}");
    let text = std::fs::read_to_string(folder.join("cpsolve.msc")).unwrap();
    let configuration: serde_json::Value = serde_json::from_str(&text).unwrap();
    folder.join(configuration["mznlib"].as_str().unwrap())
}

#[test]
fn installing_again_leaves_nothing_stale_and_keeps_the_files_of_others() {
    let folder = TempDir::new().unwrap();
    let library = install(folder.path());
    let circuit = std::fs::read_to_string(library.join("fzn_circuit.mzn")).unwrap();
    let stale = [("fzn_gone.mzn", &*circuit)];
    for (name, text) in stale.iter().chain(&[("fzn_circuit.mzn", ""), ("fzn_mine.mzn", "% mine")]) {
        std::fs::write(library.join(name), text).unwrap();
    }
    install(folder.path());
    stale.iter().for_each(|(name, _)| assert!(!library.join(name).exists(), "{name}"));
    assert_eq!(std::fs::read_to_string(library.join("fzn_circuit.mzn")).unwrap(), circuit);
    assert!(library.join("fzn_mine.mzn").is_file());
}
