//! The language server. One thread answers the editor, and another checks the open models.

mod answers;
mod buffers;
mod checker;

use std::sync::mpsc;

use lsp_server::{Connection, ErrorCode, Message, Notification, Response};
use serde_json::json;

use self::answers::Answerer;
use self::buffers::Buffers;
use crate::language::compile::Loader;
use crate::report::Error;

/// Returns the exit status, which by the protocol is 1 unless the client asked it to shut down.
pub(super) fn serve(loader: Loader) -> Result<u8, Error> {
    let (connection, threads) = Connection::stdio();
    let capabilities = json!({
        // Each change brings the whole text.
        "textDocumentSync": {"openClose": true, "change": 1, "save": true},
        "completionProvider": {},
        "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
        "hoverProvider": true,
        "definitionProvider": true,
    });
    let server = json!({"name": "cpsolve", "version": env!("CARGO_PKG_VERSION")});
    let greeting = json!({"capabilities": capabilities, "serverInfo": server});
    (connection.initialize_start())
        .and_then(|(id, _)| connection.initialize_finish(id, greeting))
        .map_err(|cause| {
            Error::Invalid(format!("`cpsolve lsp` is for an editor to start: {cause}"))
        })?;

    let buffers = Buffers::default();
    let loader = loader.files(buffers.clone());
    let (changes, changed) = mpsc::channel();
    let send = |message: Message| _ = connection.sender.send(message);
    let mut answerer = Answerer { loader: &loader, buffers: &buffers, library: None };
    let is_orderly = std::thread::scope(|scope| {
        scope.spawn(|| checker::check(&loader, &buffers, changed, send));
        let mut is_shut_down = false;
        for message in &connection.receiver {
            match message {
                Message::Request(request) if is_shut_down => {
                    let code = ErrorCode::InvalidRequest as i32;
                    send(
                        Response::new_err(request.id, code, "the server is shut down".into())
                            .into(),
                    )
                }
                Message::Request(request) if request.method == "shutdown" => {
                    is_shut_down = true;
                    send(Response::new_ok(request.id, ()).into())
                }
                Message::Request(request) => send(answerer.answer(request).into()),
                Message::Notification(Notification { method, params }) => buffers
                    .follow(&method, params)
                    .into_iter()
                    .for_each(|uri| _ = changes.send(uri)),
                Message::Response(_) => {}
            }
        }
        buffers.interrupt();
        drop(changes);
        is_shut_down
    });
    drop(connection);
    threads
        .join()
        .map_err(|cause| Error::Invalid(format!("cannot talk to the editor: {cause}")))?;
    Ok(u8::from(!is_orderly))
}
