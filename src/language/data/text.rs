//! From bytes to text, for every file that cpsolve reads.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytes;

use crate::language::pasted::INVISIBLE;
use crate::report::limits::FILE_BYTES;
use crate::solver::threads::lock;

/// The detector is told that text in no Unicode encoding most likely comes from western Europe or
/// America, where Windows saves it as Windows-1252.
fn decoded(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(b"de"), Utf8Detection::Allow).decode(bytes).0.into_owned()
}

/// UTF-16 takes up to twice the limit, and one character more shows that a file is past it.
const MAX_BYTES: u64 = 2 * FILE_BYTES + 4;

/// Where models, their libraries and their data are read from. A closure from a path to the file's
/// bytes will do.
pub trait Files: Send + Sync {
    /// The contents of a file.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>>;

    /// One name for all the paths that lead to a file.
    fn canonical(&self, path: &Path) -> PathBuf {
        path.into()
    }

    /// The file for an array parameter that has been given no value, if there is someone to ask.
    fn ask_for(&self, _parameter: &str) -> Option<PathBuf> {
        None
    }
}

/// The system's files.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(File::open(path)?))
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.into())
    }
}

/// What files have held, and what the user has answered.
#[derive(Default)]
pub(crate) struct Memory {
    contents: Mutex<HashMap<PathBuf, Arc<[u8]>>>,
    answers: Mutex<HashMap<String, Option<PathBuf>>>,
}

/// Files that are each read once, so that a pipe will do for a model that is compiled often.
pub(crate) struct Remembered<'a>(pub &'a dyn Files, pub &'a Memory);

impl Files for Remembered<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let mut contents = lock(&self.1.contents);
        if !contents.contains_key(path) {
            let mut bytes = Vec::new();
            self.0.open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
            contents.insert(path.into(), bytes.into());
        }
        Ok(Box::new(Cursor::new(contents[path].clone())))
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.0.canonical(path)
    }

    fn ask_for(&self, parameter: &str) -> Option<PathBuf> {
        let ask = || self.0.ask_for(parameter);
        lock(&self.1.answers).entry(parameter.into()).or_insert_with(ask).clone()
    }
}

impl<F: Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync> Files for F {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(Cursor::new(self(path)?)))
    }
}

/// The error names the file and the cause.
pub(crate) fn read_file(files: &dyn Files, path: &Path) -> Result<String, String> {
    let text = files.open(path).map_err(describe).and_then(read_text);
    text.map_err(|cause| format!("cannot read {}: {cause}", path.display()))
}

/// Drops invisible marks, and ends every line with `\n`.
pub(crate) fn read_text(file: impl Read) -> Result<String, String> {
    let mut bytes = Vec::new();
    file.take(MAX_BYTES).read_to_end(&mut bytes).map_err(describe)?;
    tidy(decoded(&bytes), |byte| byte.is_ascii_control() && !char::from(byte).is_whitespace())
}

/// The lines of a file of any size.
pub(crate) fn read_lines<'a>(
    files: &dyn Files,
    path: &'a Path,
) -> Result<impl Iterator<Item = Result<String, String>> + use<'a>, String> {
    let explain = move |cause| format!("cannot read {}: {cause}", path.display());
    let file = files.open(path).map_err(describe).map_err(explain)?;
    // Line ends can be found once UTF-16 is UTF-8. Any other encoding passes through.
    let mut file = BufReader::new(DecodeReaderBytes::new(file));
    let mut next = move || {
        let mut line = Vec::with_capacity(128);
        let mut rest = file.by_ref().take(FILE_BYTES + 1);
        let length = rest.read_until(b'\n', &mut line).map_err(describe)?;
        let line = String::from_utf8(line).unwrap_or_else(|other| decoded(other.as_bytes()));
        // Any other stray byte spoils just one puzzle.
        let text = tidy(line, |byte| byte == 0)?;
        // Lone carriage returns make several lines of it.
        Ok((length > 0).then(|| text.lines().map(String::from).collect::<Vec<_>>()))
    };
    let mut ready = Vec::new().into_iter();
    Ok(std::iter::from_fn(move || {
        if ready.len() == 0 {
            match next().transpose()? {
                Ok(lines) => ready = lines.into_iter(),
                Err(cause) => return Some(Err(explain(cause))),
            }
        }
        Some(Ok(ready.next().unwrap_or_default()))
    }))
}

fn describe(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        kind => kind.to_string(),
    }
}

fn tidy(mut text: String, is_binary: impl Fn(u8) -> bool) -> Result<String, String> {
    if text.len() as u64 > FILE_BYTES {
        return Err(format!("it is past the file size limit of {} MB", FILE_BYTES >> 20));
    } else if text.bytes().any(is_binary) {
        return Err("it is not a text file; save it as plain text or CSV, in UTF-8".into());
    } else if !text.is_ascii() {
        text.retain(|c| !INVISIBLE.contains(&c));
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}
