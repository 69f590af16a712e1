//! Publishes the problems of the open models.

use std::sync::mpsc::Receiver;
use std::time::Duration;

use indexmap::IndexSet;
use lsp_server::{Message, Notification};
use lsp_types::{
    Diagnostic, DiagnosticSeverity, LspNotificationMethod, PublishDiagnosticsParams, Uri,
};

use super::answers::{is_standard, range_of};
use super::buffers::{Buffer, Buffers};
use crate::editor::{Document, Problem};
use crate::language::compile::Loader;
use crate::report::Stop;

/// How long the compiler may take over one model. It then reports what it has found.
const PATIENCE: Duration = Duration::from_secs(2);

/// After a change it checks that text, and then the others, which may use it. A further change cuts
/// this short.
pub(super) fn check(
    loader: &Loader,
    buffers: &Buffers,
    changed: Receiver<Uri>,
    send: impl Fn(Message),
) {
    let mut waiting = IndexSet::new();
    while let Ok(first) = changed.recv() {
        waiting.extend(buffers.uris());
        for uri in [first].into_iter().chain(changed.try_iter()) {
            waiting.shift_remove(&uri);
            waiting.insert(uri);
        }
        // Any change from here on still has its message to come, which starts another round.
        let is_outdated = buffers.watch();
        while let Some(uri) = waiting.last() {
            let stop = Stop::when(is_outdated.clone()).started(Some(PATIENCE));
            let mut params = PublishDiagnosticsParams::new(uri.clone(), None, Vec::new());
            if let Some(buffer) = buffers.get(uri).filter(|buffer| !is_standard(&buffer.path)) {
                params.diagnostics = diagnostics(loader, &buffer, &stop);
                params.version = Some(buffer.version);
            }
            if is_outdated() {
                break;
            }
            let method = LspNotificationMethod::TextDocumentPublishDiagnostics;
            send(Notification::new(method.into(), params).into());
            waiting.pop();
        }
    }
}

fn diagnostics(loader: &Loader, buffer: &Buffer, stop: &Stop) -> Vec<Diagnostic> {
    let problems = Document::new(loader, &buffer.path, &buffer.text).problems(stop);
    let diagnostic = |Problem { place, message, is_warning }| Diagnostic {
        range: range_of(&place),
        severity: Some(if is_warning {
            DiagnosticSeverity::Warning
        } else {
            DiagnosticSeverity::Error
        }),
        source: Some("cpsolve".into()),
        message: message.into(),
        ..Diagnostic::default()
    };
    problems
        .into_iter()
        .filter(|problem| problem.place.path == buffer.path)
        .map(diagnostic)
        .collect()
}
