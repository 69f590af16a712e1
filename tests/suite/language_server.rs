//! `cpsolve lsp`, through Neovim and by hand.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use url::Url;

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

/// A server, and the editor's end of its pipes.
struct Client {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

fn framed(body: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

impl Client {
    fn new() -> Client {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cpsolve"));
        command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let (input, output) = (server.stdin.take().unwrap(), server.stdout.take().unwrap());
        Client { server, input, output: BufReader::new(output) }
    }

    fn initialized() -> Client {
        let mut client = Client::new();
        let greeting = client.ask("initialize", json!({"capabilities": {}}));
        assert_eq!(greeting["result"]["serverInfo"]["name"], "cpsolve");
        client.tell("initialized", json!({}));
        client
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(&mut self.input).unwrap();
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params));
    }

    fn open(&mut self, uri: &str, text: &str) {
        let document = json!({"uri": uri, "languageId": "cpsolve", "version": 1, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": document}));
    }

    /// The response. Any notifications before it are dropped.
    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(Request::new(1.into(), method.into(), params));
        std::iter::repeat_with(|| self.next()).find(|it| it.get("id").is_some()).unwrap()
    }

    fn next(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert!(self.output.read_line(&mut header).unwrap() > 0, "the server has ended");
        }
        let length = header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
        serde_json::from_reader((&mut self.output).take(length)).unwrap()
    }

    fn exit(mut self) -> Option<i32> {
        self.tell("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

#[test]
fn a_slow_model_holds_nothing_up() {
    let mut client = Client::initialized();
    // Compiling it would take 80 million steps, so its problems would come long after the answer.
    let (uri, slow) =
        ("untitled:1", "let n = 4000\nfor i in 1..n, j in 1..n { i + j > 0 }\nunknown");
    client.open(uri, slow);
    let at = json!({"textDocument": {"uri": uri}, "position": {"line": 1, "character": 12}});
    client.send(Request::new(2.into(), "textDocument/definition".into(), &at));
    assert_eq!(client.next()["result"]["uri"], uri);
    // Searching this one would never end.
    let hard = "var x[500] in 1..100000\nall_different(x[i] - x[j] for i in 1..20, j in 1..i - 1)\nminimize max(x)";
    let change =
        json!({"textDocument": {"uri": uri, "version": 2}, "contentChanges": [{"text": hard}]});
    client.tell("textDocument/didChange", change);
    assert_eq!(client.next()["params"], json!({"uri": uri, "diagnostics": [], "version": 2}));

    // However quickly changes come, the last is checked.
    for last in (4..400).step_by(2) {
        for version in [last - 1, last] {
            let document = json!({"uri": uri, "version": version});
            client.tell(
                "textDocument/didChange",
                json!({"textDocument": document, "contentChanges": [{"text": ""}]}),
            );
        }
        while client.next()["params"]["version"] != last {}
    }
    assert_eq!(client.ask("textDocument/rename", at)["error"]["code"], -32601);
    assert_eq!(client.ask("textDocument/hover", json!({"position": 7}))["error"]["code"], -32602);
    assert_eq!(client.ask("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(client.exit(), Some(0));
}

#[test]
fn a_malformed_message_is_refused_and_the_next_is_served() {
    let mut client = Client::initialized();
    let (unreadable, invalid) = (-32700, -32600);
    for (bytes, id, code) in [
        (framed(b"{oops"), Value::Null, unreadable),
        (framed(b""), Value::Null, unreadable),
        (framed(b"\"\xff\""), Value::Null, unreadable),
        (framed(&[b'['; 10_000]), Value::Null, unreadable),
        (b"Content-Length: many\r\n\r\n{}".into(), Value::Null, unreadable),
        (b"Content-Length: 99999999999999\r\n\r\n{}".into(), Value::Null, unreadable),
        (b"Content-Type: text\r\n\r\n{}".into(), Value::Null, unreadable),
        (b"Content-Length: 3\r\n\r\n{\"id\": 4}".into(), Value::Null, unreadable),
        (framed(b"[]"), Value::Null, invalid),
        (framed(br#"{"jsonrpc": "2.0", "id": "a"}"#), json!("a"), invalid),
        (framed(br#"{"jsonrpc": "2.0", "id": 7, "method": 1}"#), json!(7), invalid),
        (framed(br#"{"jsonrpc": "1.0", "id": 7, "method": "shutdown"}"#), json!(7), invalid),
        (framed(br#"{"jsonrpc": "2.0", "id": [], "method": "shutdown"}"#), Value::Null, invalid),
        (framed(br#"{"jsonrpc": "2.0", "id": 1.5, "method": "shutdown"}"#), json!(1.5), invalid),
    ] {
        client.input.write_all(&bytes).unwrap();
        let refusal = client.next();
        assert_eq!((refusal.get("id"), &refusal["error"]["code"]), (Some(&id), &json!(code)));
        assert_eq!(client.ask("unknown", Value::Null)["error"]["code"], -32601, "{refusal}");
    }
    // Neither a response nor a notification is ever answered.
    client.input.write_all(&framed(br#"{"jsonrpc": "2.0", "id": null, "error": {}}"#)).unwrap();
    client.tell("textDocument/didOpen", json!(7));
    assert_eq!(client.ask("unknown", Value::Null)["error"]["code"], -32601);
}

#[test]
fn requests_are_served_only_between_initialize_and_shutdown() {
    assert_eq!(Client::new().exit(), Some(1));
    assert_eq!(Client::initialized().exit(), Some(1));
    let mut client = Client::new();
    for (method, code) in [
        ("shutdown", Some(-32002)),
        ("initialize", None),
        ("initialize", Some(-32600)),
        ("shutdown", None),
        ("textDocument/hover", Some(-32600)),
    ] {
        assert_eq!(client.ask(method, json!({}))["error"]["code"].as_i64(), code, "{method}");
    }
    assert_eq!(client.exit(), Some(0));
}

#[test]
fn only_a_file_uri_stands_in_for_a_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("rules.cp"), "def twice(a) = 2 * a").unwrap();
    let uri = |name: &str| String::from(Url::from_file_path(folder.path().join(name)).unwrap());
    let mut client = Client::initialized();
    client.open(&uri("model.cp"), "use \"rules.cp\"\ntwice(1) = 2");
    for (scheme, line) in [("git:", 0), ("untitled:", 0), ("file:", 2)] {
        client.open(&uri("rules.cp").replace("file:", scheme), "\n\ndef twice(a) = a + a");
        let position = json!({"line": 1, "character": 1});
        let at = json!({"textDocument": {"uri": uri("model.cp")}, "position": position});
        let found = client.ask("textDocument/definition", at);
        assert_eq!(found["result"]["range"]["start"]["line"], line, "{scheme}");
    }
}

#[test]
fn a_person_is_told_what_it_is_for() {
    let ran = finish(start(".", &["lsp"], "hello\n"));
    assert!(ran.status == 2 && ran.err.contains("for an editor"), "{ran:?}");
}
