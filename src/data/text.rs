//! From bytes to text.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::limits;
use crate::pasted::INVISIBLE;

/// The error names the file and the cause.
pub(crate) fn read_file(path: &Path) -> Result<String, String> {
    let text = std::fs::File::open(path).map_err(describe).and_then(read_text);
    text.map_err(|cause| format!("cannot read {}: {cause}", path.display()))
}

/// The lines of a file of any size, in the encodings of [`read_text`].
pub(crate) fn read_lines(
    path: &Path,
) -> Result<impl Iterator<Item = Result<String, String>>, String> {
    let explain = move |cause| format!("cannot read {}: {cause}", path.display());
    let mut file = BufReader::new(std::fs::File::open(path).map_err(describe).map_err(explain)?);
    let wide = wide_encoding(file.fill_buf().map_err(describe).map_err(explain)?);
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    let mut file =
        BufReader::new(decoder.encoding(wide).utf8_passthru(true).strip_bom(true).build(file));
    let mut next = move || {
        let mut bytes = Vec::with_capacity(128);
        let length = (&mut file).take(limits::FILE_BYTES + 1).read_until(b'\n', &mut bytes);
        let is_line = length.map_err(describe)? > 0;
        // Any other stray byte spoils just one puzzle.
        let text = decode(bytes, None, |byte| byte == 0)?;
        // Lone carriage returns make several lines of it.
        Ok(is_line.then(|| text.lines().map(String::from).collect::<Vec<_>>()))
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

fn describe(error: std::io::Error) -> String {
    match error.kind() {
        std::io::ErrorKind::NotFound => "there is no such file".into(),
        kind => kind.to_string(),
    }
}

/// Decodes UTF-8, UTF-16 or Windows-1252, drops invisible marks, and ends every line with `\n`.
pub(crate) fn read_text(reader: impl Read) -> Result<String, String> {
    let mut bytes = Vec::new();
    reader.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(describe)?;
    let wide = wide_encoding(&bytes);
    decode(bytes, wide, |byte| byte.is_ascii_control() && !char::from(byte).is_whitespace())
}

/// Which UTF-16 a file with this start is in, if any.
fn wide_encoding(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

fn decode(
    bytes: Vec<u8>,
    wide: Option<&'static Encoding>,
    is_binary: impl Fn(u8) -> bool,
) -> Result<String, String> {
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(format!("it is past the file size limit of {} MB", limits::FILE_BYTES >> 20));
    }
    let is_utf8 = || Encoding::for_bom(&bytes).is_some() || std::str::from_utf8(&bytes).is_ok();
    let encoding = wide.unwrap_or_else(|| if is_utf8() { UTF_8 } else { WINDOWS_1252 });
    let (text, is_damaged) = match encoding.decode_with_bom_removal(&bytes) {
        // A large file is not copied if nothing changes.
        (Cow::Borrowed(text), _) if text.len() == bytes.len() => {
            (String::from_utf8(bytes).unwrap_or_default(), false)
        }
        (text, is_damaged) => (text.into_owned(), is_damaged),
    };
    if is_damaged || text.bytes().any(is_binary) {
        return Err("it is not a text file; save it as plain text or CSV".into());
    }
    let text = if !text.is_ascii() && text.contains(INVISIBLE) {
        text.replace(INVISIBLE, "")
    } else {
        text
    };
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}
