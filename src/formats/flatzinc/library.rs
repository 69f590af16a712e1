//! The files that tell MiniZinc which constraints arrive whole.

/// Each file follows a line `%= NAME`.
const LIBRARY: &str = include_str!("library.mzn");

pub(crate) fn library_files() -> Vec<(&'static str, String)> {
    files(LIBRARY)
}

/// The name and text of each file. A checkout may have given `library` CRLF line ends.
fn files(library: &str) -> Vec<(&str, String)> {
    let mut files = Vec::new();
    for line in library.lines() {
        match (line.strip_prefix("%= "), files.last_mut()) {
            (Some(name), _) => files.push((name, String::new())),
            (None, Some((_, text))) => text.extend([line, "\n"]),
            (None, None) => {}
        }
    }
    files
}

#[test]
fn line_ends_do_not_change_the_files() {
    let unix = LIBRARY.replace('\r', "");
    assert_eq!(files(&unix.replace('\n', "\r\n")), files(&unix));
    assert_eq!(files(&unix)[0].0, "redefinitions.mzn");
}
