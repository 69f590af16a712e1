//! The editor's questions about a position, in the protocol's terms.

use std::io;
use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, Request, Response};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;
use url::Url;

use super::buffers::Buffers;
use crate::editor::{Document, Meaning, Place, Position, Role, Signature};
use crate::language::compile::Loader;

/// The start of the name of the folder that holds a copy of the standard library.
const STANDARD: &str = "cpsolve-standard-";

pub(super) struct Answerer<'a> {
    pub loader: &'a Loader,
    pub buffers: &'a Buffers,
    /// An editor can show only a real file.
    pub library: Option<TempDir>,
}

pub(super) fn is_standard(path: &Path) -> bool {
    let folder = path.ancestors().nth(2).and_then(Path::file_name);
    folder.is_some_and(|name| name.to_string_lossy().starts_with(STANDARD))
}

fn markdown(text: &str) -> Value {
    json!({"kind": "markdown", "value": text})
}

fn completion(Meaning { name, role, code, about }: Meaning) -> Value {
    let kind = match role {
        Role::Function | Role::Layer => 3,
        Role::Variable => 6,
        Role::Keyword => 14,
        Role::Enum => 20,
        Role::Constant => 21,
    };
    json!({"label": name, "kind": kind, "detail": code, "documentation": markdown(&about)})
}

fn hover((place, Meaning { code, about, .. }): (Place, Meaning)) -> Value {
    let fence = "`".repeat(3 + code.matches('`').count());
    let code = if code.is_empty() { code } else { format!("{fence}cpsolve\n{code}\n{fence}\n\n") };
    json!({"contents": markdown(&(code + &about)), "range": place.range})
}

fn signature_help(signatures: Vec<Signature>) -> Option<Value> {
    let information = |it: &Signature| {
        let parameters = Vec::from_iter(it.parameters.iter().map(|ends| json!({"label": ends})));
        json!({"label": it.label, "parameters": parameters, "documentation": markdown(&it.about)})
    };
    let first = signatures.first()?;
    Some(json!({
        "signatures": Vec::from_iter(signatures.iter().map(information)),
        "activeSignature": 0,
        "activeParameter": first.active.unwrap_or(first.parameters.len()),
    }))
}

impl Answerer<'_> {
    pub fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        match self.result(&method, &params) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, cause)) => Response::new_err(id, code as i32, cause),
        }
    }

    fn result(&mut self, method: &str, params: &Value) -> Result<Value, (ErrorCode, String)> {
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        let (loader, buffer) = (self.loader, self.buffers.get(uri));
        let asked = || {
            let found = buffer.as_ref().zip(Position::deserialize(&params["position"]).ok());
            let cause = "it needs a position in a text that is open";
            let (buffer, at) = found.ok_or((ErrorCode::InvalidParams, cause.into()))?;
            Ok((Document::new(loader, &buffer.path, &buffer.text), at))
        };
        match method.strip_prefix("textDocument/") {
            Some("completion") => {
                asked().map(|(it, at)| it.completions(at).into_iter().map(completion).collect())
            }
            Some("signatureHelp") => {
                asked().map(|(it, at)| signature_help(it.signatures(at)).into())
            }
            Some("hover") => asked().map(|(it, at)| it.hover(at).map(hover).into()),
            Some("definition") => {
                let Some(place) = asked().map(|(it, at)| it.definition(at))? else {
                    return Ok(Value::Null);
                };
                let uri = match place.built_in {
                    Some(text) => self.copy(&place.path, text).and_then(|path| uri_of(&path)),
                    None if buffer.is_some_and(|it| it.path == place.path) => Ok(uri.into()),
                    None => uri_of(&place.path),
                };
                let uri = uri.map_err(|cause| (ErrorCode::RequestFailed, cause.to_string()))?;
                Ok(json!({"uri": uri, "range": place.range}))
            }
            _ => Err((ErrorCode::MethodNotFound, format!("there is no `{method}`"))),
        }
    }

    fn copy(&mut self, name: &Path, text: &str) -> io::Result<PathBuf> {
        let folder = self.library.take().map_or_else(|| TempDir::with_prefix(STANDARD), Ok)?;
        let path = self.library.insert(folder).path().join(name);
        path.parent().map(std::fs::create_dir_all).transpose()?;
        std::fs::write(&path, text).map(|()| path)
    }
}

fn uri_of(path: &Path) -> io::Result<String> {
    let url = Url::from_file_path(path.canonicalize().or_else(|_| std::path::absolute(path))?);
    url.map(String::from).map_err(|()| io::ErrorKind::InvalidFilename.into())
}
