//! Runs the manual's recipe for GNU parallel, with one shard killed on the first try.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

#[test]
fn a_killed_shard_is_resumed() {
    if !crate::command::is_installed("parallel") {
        return;
    }
    let page = std::fs::read_to_string("docs/counting.md").unwrap();
    let recipe = page.split("```").find_map(|block| {
        block.strip_prefix("sh\n").filter(|script| script.contains("parallel --joblog"))
    });
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::os::unix::fs::symlink(std::fs::canonicalize("examples").unwrap(), path("examples"))
        .unwrap();
    let wrapper = format!(
        "#!/bin/sh\necho \"$*\" >> calls\n\
         case \"$*\" in *' 7/16') mkdir killed 2>/dev/null && kill -KILL $$;; esac\n\
         exec '{}' \"$@\"\n",
        env!("CARGO_BIN_EXE_cpsolve")
    );
    std::fs::write(path("cpsolve"), wrapper).unwrap();
    std::fs::set_permissions(path("cpsolve"), PermissionsExt::from_mode(0o755)).unwrap();
    let run = || {
        let search_path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", recipe.unwrap()]).current_dir(&folder);
        let output = shell.env("PATH", search_path).env("HOME", folder.path()).output().unwrap();
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    };
    let [out, err] = run();
    assert!(out.is_empty() && err.contains("shard-7.json was cut short"), "{out}{err}");
    assert_eq!(run()[0], "365596\n");
    let calls = std::fs::read_to_string(path("calls")).unwrap();
    assert_eq!(calls.matches("--shard").count(), 17);
}
