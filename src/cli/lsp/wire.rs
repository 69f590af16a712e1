//! Messages as they travel: JSON-RPC 2.0, each after a header that gives its length.
//!
//! The reader of `lsp_server` has one error for a broken pipe and for a malformed message. The
//! protocol has a reply for the latter, after which the conversation goes on.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId};
use serde::Deserialize;
use serde_json::{Value, json};

const LENGTH: &str = "content-length:";
/// A greater length is taken for a mistake, since waiting for it would swallow every later message.
const MOST_BYTES: u64 = 1 << 30;

pub(super) enum Incoming {
    Request(Request),
    Notification(Notification),
    /// The server asks nothing, so it has no use for one.
    Response,
    Malformed(Refusal),
}

/// The reply to a malformed message.
pub(super) struct Refusal {
    /// Null if the message has none that can be read.
    id: Value,
    code: ErrorCode,
    cause: String,
}

/// `None` at the end of the input.
pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    let unreadable = |cause| {
        let refusal = Refusal { id: Value::Null, code: ErrorCode::ParseError, cause };
        Ok(Some(Incoming::Malformed(refusal)))
    };
    let Some(header) = read_header(input)? else { return Ok(None) };
    // What is left of a broken message may stand before the header, even on its first line.
    let field = header.rsplit_once(LENGTH).and_then(|(_, rest)| rest.lines().next());
    let length = field.and_then(|digits| digits.trim().parse::<u64>().ok());
    let Some(length) = length.filter(|&length| length <= MOST_BYTES) else {
        return unreadable("the header needs a `Content-Length`, of 1 GB at most".into());
    };
    let mut body = Vec::new();
    if (input.take(length).read_to_end(&mut body)? as u64) < length {
        return Ok(None);
    }
    match serde_json::from_slice(&body) {
        Ok(message) => Ok(Some(classify(message))),
        Err(cause) => unreadable(format!("this is not JSON: {cause}")),
    }
}

/// Some lines up to an empty one, in lower case.
fn read_header(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut header = String::new();
    for line in input.split(b'\n') {
        let line = line?;
        if !line.trim_ascii().is_empty() {
            header += &(String::from_utf8_lossy(&line).to_ascii_lowercase() + "\n");
        } else if !header.is_empty() {
            return Ok(Some(header));
        }
    }
    Ok(None)
}

fn classify(message: Value) -> Incoming {
    let invalid = |id: &Value, cause: &str| {
        let id = if id.is_string() || id.is_number() { id.clone() } else { Value::Null };
        Incoming::Malformed(Refusal { id, code: ErrorCode::InvalidRequest, cause: cause.into() })
    };
    let Value::Object(mut fields) = message else {
        return invalid(&Value::Null, "a message is one JSON object");
    };
    let [id, method, params, version] =
        ["id", "method", "params", "jsonrpc"].map(|name| fields.remove(name));
    if method.is_none() && (fields.contains_key("result") || fields.contains_key("error")) {
        return Incoming::Response;
    }
    let (Some(Value::String(method)), true) = (method, version == Some("2.0".into())) else {
        return invalid(
            &id.unwrap_or_default(),
            r#"a message needs "jsonrpc": "2.0" and a method"#,
        );
    };
    let params = params.unwrap_or_default();
    let Some(id) = id else { return Incoming::Notification(Notification { method, params }) };
    match RequestId::deserialize(&id) {
        Ok(id) => Incoming::Request(Request { id, method, params }),
        Err(_) => invalid(&id, "an id is a string, or an integer of 32 bits"),
    }
}

pub(super) fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

impl Refusal {
    /// A `Response` cannot have a null id.
    pub fn send(self) -> io::Result<()> {
        let error = json!({"code": self.code as i32, "message": self.cause});
        let body = json!({"jsonrpc": "2.0", "id": self.id, "error": error}).to_string();
        let mut out = io::stdout().lock();
        write!(out, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        out.flush()
    }
}
