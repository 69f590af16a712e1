//! The texts that the editor has open, which stand in for their files.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use indexmap::IndexMap;
use serde_json::Value;
use url::Url;

use crate::language::data::{Disk, Files};
use crate::solver::threads::lock;

#[derive(Clone)]
pub(super) struct Buffer {
    /// The files that it uses are found from here.
    pub path: PathBuf,
    /// Only a `file:` URI names the file at that path. A `git:` one, say, is an older version of it.
    is_file: bool,
    pub version: Value,
    pub text: Arc<str>,
}

#[derive(Clone, Default)]
pub(super) struct Buffers {
    /// By URI.
    open: Arc<Mutex<IndexMap<String, Buffer>>>,
    changes: Arc<AtomicU64>,
}

impl Buffers {
    /// Returns the URI of the text that a notification is about, if it is about one.
    pub fn follow(&self, method: &str, params: Value) -> Option<String> {
        let (document, mut open) = (&params["textDocument"], lock(&self.open));
        let uri = document["uri"].as_str()?;
        let text = match method {
            "textDocument/didOpen" => Some(&document["text"]),
            "textDocument/didChange" => Some(&params["contentChanges"].as_array()?.last()?["text"]),
            "textDocument/didClose" => open.shift_remove(uri).and(None),
            "textDocument/didSave" => None,
            _ => return None,
        };
        if let Some(text) = text.and_then(Value::as_str) {
            let url = Url::parse(uri).ok();
            let path = url.as_ref().and_then(|url| url.to_file_path().ok());
            let is_file = path.is_some() && url.is_some_and(|url| url.scheme() == "file");
            // A text that has never been saved has no folder.
            let (path, version) = (path.unwrap_or("untitled".into()), document["version"].clone());
            open.insert(uri.into(), Buffer { path, is_file, version, text: text.into() });
        }
        self.interrupt();
        Some(uri.into())
    }

    pub fn get(&self, uri: &str) -> Option<Buffer> {
        lock(&self.open).get(uri).cloned()
    }

    pub fn uris(&self) -> Vec<String> {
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
