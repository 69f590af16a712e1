//! `cpsolve lsp`, through Neovim and by hand.

use std::io::{BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::command::{finish, is_installed, start};

/// Neovim is set up by the very lines of the manual.
#[test]
fn neovim_is_served() {
    if !is_installed("nvim") {
        return;
    }
    let folder = tempfile::Builder::new().prefix("a folder é").tempdir().unwrap();
    let manual = std::fs::read_to_string("docs/editors.md").unwrap();
    let setup = manual.split("```lua").nth(1).unwrap().split("```").next().unwrap();
    let files = [
        ("init.lua", setup),
        ("rules.cp", "# They differ by one.\ndef next_to(a, b) = abs(a - b) = 1\n"),
        (
            "model.cp",
            "use \"rules.cp\"\nparam n\nvar first, second in 1..n\nshow \"😀\", frist\nnext_to(first, second)\nsum(first\n",
        ),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let own = Path::new(env!("CARGO_BIN_EXE_cpsolve")).parent().unwrap().to_path_buf();
    let others = std::env::var_os("PATH").unwrap();
    let path =
        std::env::join_paths([own].into_iter().chain(std::env::split_paths(&others))).unwrap();
    let output = Command::new("nvim")
        .args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-l"])
        .arg(Path::new("tests/suite/neovim.lua").canonicalize().unwrap())
        .current_dir(&folder)
        .envs([("PATH", &*path), ("XDG_STATE_HOME", folder.path().as_os_str())])
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.contains("all served"), "{said}");
}

#[test]
fn a_slow_model_holds_nothing_up() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cpsolve"));
    let mut server = command
        .args(["lsp", "--stdio"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut output) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let mut send = |id: Option<i32>, method: &str, params: Value| {
        let message: Message = match id {
            Some(id) => Request::new(id.into(), method.into(), params).into(),
            None => Notification::new(method.into(), params).into(),
        };
        message.write(&mut input).and_then(|()| input.flush()).unwrap();
    };
    let mut next = || json!(Message::read(&mut output).unwrap().unwrap());
    send(Some(1), "initialize", json!({"capabilities": {}}));
    assert_eq!(next()["result"]["serverInfo"]["name"], "cpsolve");
    send(None, "initialized", json!({}));

    // Compiling it would take 80 million steps, so its problems would come long after the answer.
    let (uri, slow) =
        ("untitled:1", "let n = 4000\nfor i in 1..n, j in 1..n { i + j > 0 }\nunknown");
    send(
        None,
        "textDocument/didOpen",
        json!({"textDocument": {"uri": uri, "version": 1, "text": slow}}),
    );
    let at = json!({"textDocument": {"uri": uri}, "position": {"line": 1, "character": 12}});
    send(Some(2), "textDocument/definition", at.clone());
    assert_eq!(next()["result"]["uri"], uri);
    // Searching this one would never end.
    let hard = "var x[500] in 1..100000\nall_different(x[i] - x[j] for i in 1..20, j in 1..i - 1)\nminimize max(x)";
    let change =
        json!({"textDocument": {"uri": uri, "version": 2}, "contentChanges": [{"text": hard}]});
    send(None, "textDocument/didChange", change);
    assert_eq!(next()["params"], json!({"uri": uri, "diagnostics": [], "version": 2}));

    // However quickly changes come, the last is checked.
    for last in (4..400).step_by(2) {
        for version in [last - 1, last] {
            let document = json!({"uri": uri, "version": version});
            send(
                None,
                "textDocument/didChange",
                json!({"textDocument": document, "contentChanges": [{"text": ""}]}),
            );
        }
        while next()["params"]["version"] != last {}
    }
    let mut next = || std::iter::repeat_with(&mut next).find(|it| it.get("id").is_some()).unwrap();
    send(Some(3), "textDocument/rename", at);
    send(Some(4), "textDocument/hover", json!({"position": 7}));
    assert_eq!([&next()["error"]["code"], &next()["error"]["code"]], [-32601, -32602]);
    send(Some(5), "shutdown", Value::Null);
    assert_eq!(next(), json!({"id": 5, "result": null}));
    send(None, "exit", Value::Null);
    assert_eq!(server.wait().unwrap().code(), Some(0));
}

#[test]
fn a_person_is_told_what_it_is_for() {
    let ran = finish(start(".", &["lsp"], "hello\n"));
    assert!(ran.status == 2 && ran.err.contains("for an editor"), "{ran:?}");
}
