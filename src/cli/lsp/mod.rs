//! The language server. One thread answers the editor, and another checks the open models.

mod answers;
mod buffers;
mod checker;
mod wire;

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Sender};

use lsp_server::{ErrorCode, Request, Response};
use lsp_types::{
    CompletionOptions, InitializeResult, LspNotificationMethod, LspRequestMethod,
    ServerCapabilities, ServerInfo, SignatureHelpOptions, TextDocumentSyncKind,
    TextDocumentSyncOptions, Uri,
};

use self::answers::Answerer;
use self::buffers::Buffers;
use self::wire::Incoming;
use crate::language::compile::Loader;
use crate::report::Error;

/// How far the conversation has come.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Uninitialized,
    Serving,
    ShutDown,
}

struct Server<'a> {
    stage: Stage,
    answerer: Answerer<'a>,
    /// Tells the checker the URI of a text that has changed.
    changes: Sender<Uri>,
}

/// Returns the exit status, which by the protocol is 1 unless the client asked it to shut down.
pub(super) fn serve(loader: Loader) -> Result<u8, Error> {
    let misuse = || Error::Invalid("`cpsolve lsp` is for an editor to start".into());
    if io::stdin().is_terminal() {
        return Err(misuse());
    }
    let buffers = Buffers::default();
    let loader = loader.files(buffers.clone());
    let (changes, changed) = mpsc::channel();
    let answerer = Answerer { loader: &loader, buffers: &buffers, library: None };
    std::thread::scope(|scope| {
        scope.spawn(|| checker::check(&loader, &buffers, changed, |it| _ = wire::send(it)));
        let mut server = Server { stage: Stage::Uninitialized, answerer, changes };
        let was_told_to_exit = server.converse();
        buffers.interrupt();
        match (was_told_to_exit, server.stage) {
            (Err(cause), _) => Err(Error::Invalid(format!("cannot talk to the editor: {cause}"))),
            (Ok(false), Stage::Uninitialized) => Err(misuse()),
            (Ok(_), stage) => Ok(u8::from(stage != Stage::ShutDown)),
        }
    })
}

impl Server<'_> {
    /// Returns true at `exit`, and false at the end of the input.
    fn converse(&mut self) -> io::Result<bool> {
        while let Some(incoming) = wire::read(&mut io::stdin().lock())? {
            match incoming {
                Incoming::Request(request) => wire::send(self.respond(request))?,
                Incoming::Notification(notification) => {
                    if notification.method == LspNotificationMethod::Exit.as_str() {
                        return Ok(true);
                    }
                    if self.stage == Stage::Serving
                        && let Some(uri) = self.answerer.buffers.follow(notification)
                    {
                        _ = self.changes.send(uri);
                    }
                }
                Incoming::Response => {}
                Incoming::Malformed(refusal) => refusal.send()?,
            }
        }
        Ok(false)
    }

    fn respond(&mut self, request: Request) -> Response {
        let (code, cause) = match (self.stage, LspRequestMethod::from(&*request.method)) {
            (Stage::Uninitialized, LspRequestMethod::Initialize) => {
                self.stage = Stage::Serving;
                return Response::new_ok(request.id, greeting());
            }
            (Stage::Uninitialized, _) => {
                (ErrorCode::ServerNotInitialized, "`initialize` comes first")
            }
            (Stage::Serving, LspRequestMethod::Initialize) => {
                (ErrorCode::InvalidRequest, "`initialize` comes once")
            }
            (Stage::Serving, LspRequestMethod::Shutdown) => {
                self.stage = Stage::ShutDown;
                return Response::new_ok(request.id, ());
            }
            (Stage::Serving, _) => return self.answerer.answer(request),
            (Stage::ShutDown, _) => (ErrorCode::InvalidRequest, "the server is shut down"),
        };
        Response::new_err(request.id, code as i32, cause.into())
    }
}

fn greeting() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Full),
        save: Some(true.into()),
        ..TextDocumentSyncOptions::default()
    };
    let signatures = SignatureHelpOptions {
        trigger_characters: Some(vec!["(".into(), ",".into()]),
        ..SignatureHelpOptions::default()
    };
    let capabilities = ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions::default()),
        signature_help_provider: Some(signatures),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        ..ServerCapabilities::default()
    };
    let server = ServerInfo::new("cpsolve".into(), Some(env!("CARGO_PKG_VERSION").into()));
    InitializeResult { capabilities, server_info: Some(server) }
}
