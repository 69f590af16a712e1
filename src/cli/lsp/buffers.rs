//! The texts that the editor has open, which stand in for their files.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use indexmap::IndexMap;
use lsp_server::Notification;
use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    DidSaveTextDocumentParams, LspNotificationMethod, TextDocumentContentChangeEvent, Uri,
};
use serde_json::from_value;
use url::Url;

use crate::language::data::{Disk, Files};
use crate::solver::threads::lock;

#[derive(Clone)]
pub(super) struct Buffer {
    /// The files that it uses are found from here.
    pub path: PathBuf,
    /// Only a `file:` URI names the file at that path. A `git:` one, say, is an older version of it.
    is_file: bool,
    pub version: i32,
    pub text: Arc<str>,
}

#[derive(Clone, Default)]
pub(super) struct Buffers {
    open: Arc<Mutex<IndexMap<Uri, Buffer>>>,
    changes: Arc<AtomicU64>,
}

impl Buffers {
    /// Returns the URI of the text that a notification is about, if it is about one.
    pub fn follow(&self, Notification { method, params }: Notification) -> Option<Uri> {
        let uri = match LspNotificationMethod::from(&*method) {
            LspNotificationMethod::TextDocumentDidOpen => {
                let opened = from_value::<DidOpenTextDocumentParams>(params).ok()?.text_document;
                self.set(&opened.uri, opened.version, &opened.text);
                opened.uri
            }
            LspNotificationMethod::TextDocumentDidChange => {
                use TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument as Whole;
                let changed = from_value::<DidChangeTextDocumentParams>(params).ok()?;
                let Whole(whole) = changed.content_changes.last()? else { return None };
                let uri = changed.text_document.text_document_identifier.uri;
                self.set(&uri, changed.text_document.version, &whole.text);
                uri
            }
            LspNotificationMethod::TextDocumentDidClose => {
                let uri = from_value::<DidCloseTextDocumentParams>(params).ok()?.text_document.uri;
                lock(&self.open).shift_remove(&uri);
                uri
            }
            LspNotificationMethod::TextDocumentDidSave => {
                from_value::<DidSaveTextDocumentParams>(params).ok()?.text_document.uri
            }
            _ => return None,
        };
        self.interrupt();
        Some(uri)
    }

    fn set(&self, uri: &Uri, version: i32, text: &str) {
        let url = Url::parse(uri.as_ref()).ok();
        let path = url.as_ref().and_then(|url| url.to_file_path().ok());
        let is_file = path.is_some() && url.is_some_and(|url| url.scheme() == "file");
        // A text that has never been saved has no folder.
        let path = path.unwrap_or("untitled".into());
        lock(&self.open).insert(uri.clone(), Buffer { path, is_file, version, text: text.into() });
    }

    pub fn get(&self, uri: &Uri) -> Option<Buffer> {
        lock(&self.open).get(uri).cloned()
    }

    pub fn uris(&self) -> Vec<Uri> {
        lock(&self.open).keys().cloned().collect()
    }

    /// Makes any check that is under way out of date.
    pub fn interrupt(&self) {
        self.changes.fetch_add(1, Relaxed);
    }

    /// It says whether anything has changed since this call.
    pub fn watch(&self) -> impl Fn() -> bool + Clone + use<> {
        let (changes, count) = (self.changes.clone(), self.changes.load(Relaxed));
        move || changes.load(Relaxed) != count
    }
}

impl Files for Buffers {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let (buffers, wanted) =
            (Vec::from_iter(lock(&self.open).values().cloned()), Disk.canonical(path));
        match buffers.into_iter().find(|it| it.is_file && Disk.canonical(&it.path) == wanted) {
            Some(buffer) => Ok(Box::new(Cursor::new(Arc::<[u8]>::from(buffer.text)))),
            // Reading a pipe or a device might never end.
            None if !path.metadata()?.is_file() => Err(io::ErrorKind::Unsupported.into()),
            None => Disk.open(path),
        }
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        Disk.canonical(path)
    }
}
