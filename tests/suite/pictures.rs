//! `--svg`, `--tree`, completions and the man page.

use std::process::Command;

use crate::command::{is_installed, run, solve};

pub fn drawn(model: &str, flag: &str, flags: &str) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    let ran = solve(model, &format!("{flag} {} {flags}", file.path().display()));
    assert!(ran.status < 2, "{ran:?}");
    std::fs::read_to_string(file).unwrap()
}

/// The text of each element that is named `tag` and has the attribute.
pub fn texts(svg: &str, tag: &str, attribute: Option<&str>) -> Vec<String> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(svg, options).unwrap();
    let nodes = document.descendants().filter(|node| {
        node.has_tag_name(tag) && attribute.is_none_or(|name| node.has_attribute(name))
    });
    nodes.map(|node| node.text().unwrap_or_default().trim().into()).collect()
}

#[test]
fn clues_are_bold() {
    let svg = drawn(
        "var x[2, 2] in 1..4\nall_different(x)\ngiven(x, [[4, 0], [0, 1]])",
        "--svg",
        "--ordered",
    );
    assert_eq!(texts(&svg, "text", None), ["x", "4", "2", "3", "1"]);
    assert_eq!(texts(&svg, "text", Some("font-weight")), ["4", "1"]);
}

#[test]
fn enum_values_label_a_grid_and_stay_legible() {
    let svg = drawn("enum Day = monday, wednesday\nvar x[Day] in 7..7", "--svg", "");
    assert_eq!(texts(&svg, "text", None), ["x", "7", "7", "monday", "wednesday"]);
    assert_eq!(svg.matches(r#"font-size="14""#).count(), 4);
}

#[test]
fn tasks_are_bars_under_their_source_as_text() {
    for rule in [
        "no_overlap(s, [if 1<2 then 2 else 0, 3])",
        "cumulative(s, [2, 3], [2, if 1<2 then 2 else 0], 3)",
    ] {
        let svg = drawn(&format!("var s[2] in 0..5\n{rule}"), "--svg", "--ordered");
        assert_eq!(texts(&svg, "title", None), ["s[1]: from 0 to 2", "s[2]: from 2 to 5"]);
        assert_eq!(texts(&svg, "text", None)[0], rule);
    }
}

#[test]
fn a_tree_has_decisions_on_edges_and_source_on_leaves() {
    let rule = r#"b != c or len(["\\N<b>&amp;"]) = 0"#.to_string();
    let model = format!("var a, b, c in 1..2\na != b\na != c\n{rule}");
    let dot = drawn(&model, "--tree", "--ordered");
    assert!(
        dot.contains(r#"1 -> 2 [label=" a = 1 "]"#) && dot.matches("line ").count() == 2,
        "{dot}"
    );
    let queens = include_str!("../../examples/queens.cp").replace("n = 8", "n = 4");
    assert!(drawn(&queens, "--tree", "--ordered").contains(r"all_different(queen)\nline 7"));
    let cut = drawn("var x[9] in 1..9", "--tree", "--tree-nodes 5");
    assert!(cut.matches("->").count() == 4 && cut.contains("the first 5 nodes only"));
    if is_installed("dot") {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, dot).unwrap();
        let svg = Command::new("dot").arg("-Tsvg").arg(file.path()).output().unwrap().stdout;
        assert!(texts(&String::from_utf8(svg).unwrap(), "text", None).contains(&rule));
    }
}

#[test]
fn no_character_in_a_name_spoils_the_xml() {
    let names = tempfile::NamedTempFile::with_suffix(".json").unwrap();
    std::fs::write(&names, r#"{"Job": ["a\u0001<", "b\u001b\uffff&"]}"#).unwrap();
    let model = "enum Job\nvar s[Job] in 0..2\nno_overlap(s, [1, 2])";
    let flags = format!("{} --ordered", names.path().display());
    let svg = drawn(model, "--svg", &flags);
    assert_eq!(texts(&svg, "title", None), ["s[a <]: from 0 to 1", "s[b  &]: from 1 to 3"]);
    let dot = drawn(model, "--tree", &flags);
    assert!(dot.contains("s[a <]") && !dot.contains(['\u{1}', '\u{1b}', '\u{ffff}']), "{dot}");
}

#[cfg(unix)]
#[test]
fn a_file_is_written_through_links_with_the_usual_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let mode = |name: &str| path(name).metadata().unwrap().permissions().mode();
    let draw = |flag: &str, name: &str| {
        solve("var x in 1..2", &format!("--{flag} {}", path(name).display()))
    };
    std::fs::write(path("usual"), "").unwrap();
    for flag in ["svg", "tree"] {
        let [first, second] = [1, 2].map(|number| format!("{flag}{number}"));
        symlink(&second, path(&first)).unwrap();
        symlink(flag, path(&second)).unwrap();
        assert_eq!(draw(flag, &first).status, 0);
        assert!(path(&first).is_symlink() && path(&second).is_symlink());
        assert!(path(flag).metadata().unwrap().len() > 100 && mode(flag) == mode("usual"));
    }
    symlink("loop", path("loop")).unwrap();
    symlink("missing/x.svg", path("astray")).unwrap();
    for name in ["loop", "astray"] {
        let ran = draw("svg", name);
        assert!(ran.status == 2 && ran.err.contains("cannot write") && path(name).is_symlink());
    }
}

#[test]
fn completions_and_the_man_page_know_the_flags() {
    for arguments in [&["completions", "bash"][..], &["completions", "fish"], &["man"]] {
        let ran = run(arguments);
        assert!(ran.status == 0 && ran.out.contains("candidates") && ran.out.contains("explain"));
    }
}
