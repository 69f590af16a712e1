//! From bytes to text.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::limits;

/// The error names the file and the cause.
pub(crate) fn read_file(path: &Path) -> Result<String, String> {
    let text = std::fs::File::open(path).map_err(describe).and_then(read_text);
    text.map_err(|cause| format!("cannot read {}: {cause}", path.display()))
}

/// The lines of a file of any size, in UTF-8 or with a byte order mark.
pub(crate) fn read_lines(
    path: &Path,
) -> Result<impl Iterator<Item = Result<String, String>>, String> {
    let explain = move |error| format!("cannot read {}: {}", path.display(), describe(error));
    let file = std::fs::File::open(path).map_err(explain)?;
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
    Ok(BufReader::new(text).lines().map(move |line| line.map_err(explain)))
}

fn describe(error: std::io::Error) -> String {
    match error.kind() {
        std::io::ErrorKind::NotFound => "there is no such file".into(),
        std::io::ErrorKind::InvalidData => "it is not a text file".into(),
        kind => kind.to_string(),
    }
}

/// Decodes UTF-8, UTF-16 or Windows-1252, and ends every line with `\n`.
pub(crate) fn read_text(reader: impl Read) -> Result<String, String> {
    let mut bytes = Vec::new();
    reader.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(describe)?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(format!("it is past the file size limit of {} MB", limits::FILE_BYTES >> 20));
    }
    let encoding = match (Encoding::for_bom(&bytes), &bytes[..]) {
        (Some((encoding, _)), _) => encoding,
        (_, [1..=255, 0, ..]) => UTF_16LE,
        (_, [0, 1..=255, ..]) => UTF_16BE,
        _ if std::str::from_utf8(&bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    let (text, is_damaged) = match encoding.decode_with_bom_removal(&bytes) {
        // A large file is not copied if nothing changes.
        (Cow::Borrowed(text), _) if text.len() == bytes.len() => {
            (String::from_utf8(bytes).unwrap_or_default(), false)
        }
        (text, is_damaged) => (text.into_owned(), is_damaged),
    };
    if is_damaged || text.bytes().any(|c| c.is_ascii_control() && !char::from(c).is_whitespace()) {
        return Err("it is not a text file; save it as plain text or CSV".into());
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}
