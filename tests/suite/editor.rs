//! What an editor is told. In a text, `$` is the cursor.

use std::io::ErrorKind;
use std::path::Path;

use cpsolve::editor::{Document, Place, Position, Role};
use cpsolve::{Expr, Loader, Registry, Stop};
use fastrand::Rng;

use crate::command::tool;
use crate::samples::language::Generator;

fn loader() -> Loader {
    Loader::new().files(|path: &Path| match path.to_str().unwrap() {
        "rules.cp" => {
            Ok("use \"base.cp\"\n# They differ *by* one.\ndef next_to(a, b) = gap(a, b) = 1".into())
        }
        "base.cp" => Ok("use \"rules.cp\"\ndef gap(a, b) = abs(a - b)".into()),
        "broken.cp" => Ok("\ndef half(a) = a / nothing".into()),
        "grid.txt" => Ok("1 2\n3 ?x".into()),
        _ => Err(ErrorKind::NotFound.into()),
    })
}

fn position(before: &str) -> Position {
    let line = before.rsplit('\n').next().unwrap();
    Position {
        line: before.matches('\n').count() as u32,
        character: line.encode_utf16().count() as u32,
    }
}

fn ask<T>(text: &str, question: impl Fn(&Document<'_>, Position) -> T) -> T {
    let (before, after) = text.split_once('$').unwrap();
    question(&Document::new(&loader(), "model.cp", &format!("{before}{after}")), position(before))
}

fn start(place: &Place) -> String {
    format!(
        "{}:{}:{}",
        place.path.display(),
        place.range.start.line + 1,
        place.range.start.character + 1
    )
}

fn problems(loader: &Loader, path: &str, text: &str) -> Vec<String> {
    let found = Document::new(loader, path, text).problems(&Stop::default());
    found.iter().map(|it| format!("{} {}", start(&it.place), it.message)).collect()
}

fn examples() -> Vec<(String, String)> {
    let paths =
        std::fs::read_dir("examples").unwrap().map(|it| it.unwrap().path().display().to_string());
    let paths = paths.filter(|path| path.ends_with(".cp") && !path.contains("custom"));
    let mut all = Vec::from_iter(paths.map(|path| (std::fs::read_to_string(&path).unwrap(), path)));
    all.sort();
    all
}

#[test]
fn it_reads_past_each_mistake() {
    let texts = [
        "param n\nvar x[n] in 1..9\nsum(x\nx[1] && x[2]\nfor i in 1..n {\n    x[i] > > 2\n    x[j] < 3\n}\n\
         abs(1, 2)\nx[1] != x[2] != x[3]\nshow \"open\nsmu(x) = 1.5y\ndraw txt(x)",
        "var x in\nvar y in 1..3\nx < y",
        "var x in 1..3\nx =\n\"a label\": x > 1\nall(x > 1\n\"another\": y > 1",
        "var x in 1..3\nfor i in 1..3 {\n    if i > 1 {\n        x != i\n}\nx > z\n)",
        "var x in 1..3\nfor i in 1..3 { abs(x }\nx[1) = 2\nlater > 1\nlet later = 2",
        "use \"broken.cp\"\nhalf(2) = 1",
        "param n\nuse \"missing.cp\"\nfrom_there(n)",
        "\u{feff}var é in 1..3\r\nshow \"😀\", e\r\n",
        "var x in {1-9}",
    ];
    let report =
        |text| format!("{text}\n=>\n{}\n", problems(&loader(), "model.cp", text).join("\n"));
    insta::assert_snapshot!(texts.map(report).join("\n").replace(['\r', '\u{feff}'], ""));
}

#[test]
fn a_mistake_in_the_data_is_placed_there() {
    let found = problems(&loader().data("grid.txt"), "model.cp", "param grid[2, 2]");
    assert!(found.len() == 1 && found[0].starts_with("grid.txt:2:3 "), "{found:?}");
}

#[test]
fn check_gives_every_error() {
    let ran = tool("check", "var x in 1..3\nx > > 1\ny < 2\nx % 2 = 0", "");
    let places =
        Vec::from_iter(ran.err.lines().filter_map(|line| line.strip_prefix(" --> <stdin>:")));
    assert_eq!((ran.status, places), (2, vec!["2:5", "3:1", "4:3"]));
}

#[test]
fn sound_models_have_no_problems_without_their_data() {
    for (text, path) in examples() {
        assert_eq!(problems(&Loader::new(), &path, &text), [""; 0]);
    }
    assert_eq!(problems(&Loader::new(), "model.cp", "var x in 1..3 # old Mac\rx > 1\r"), [""; 0]);
    // The missing value stops the compiler, so only the editor's own reading of the names is left.
    for seed in 0..300 {
        let text = format!("param missing\n{}", Generator::sample(seed).text);
        assert_eq!(problems(&Loader::new(), "model.cp", &text), [""; 0], "{text}");
    }
}

/// Whatever is cut out or typed in, every question has an answer, and a later mistake is seen.
#[test]
fn damaged_models_are_survived() {
    let (loader, mut unsound, mut recovered) = (Loader::new(), 0, 0);
    let typed = [
        "(", ")", "[", "]", "{", "}", "\"", "“", "\n", ",", ":", ";", "#", "\\", " for ", " def ",
        " var ", "é😀", " - ",
    ];
    for (seed, (whole, _)) in examples().iter().cycle().take(300).enumerate() {
        let (mut random, mut text) =
            (Rng::with_seed(seed as u64), format!("param missing\n{whole}"));
        let mut at = 0;
        for _ in 0..random.usize(1..4) {
            at = text.floor_char_boundary(random.usize(14..=text.len()));
            let end = text.floor_char_boundary(at + random.choice([0, 0, 1, 5, 5000]).unwrap());
            text.replace_range(
                at..end,
                if random.bool() { random.choice(typed).unwrap() } else { "" },
            );
        }
        let document = Document::new(&loader, "<model>", &text);
        for at in
            [position(&text[..at]), position(&text), Position { line: 3, character: u32::MAX }]
        {
            _ = (
                document.completions(at),
                document.signatures(at),
                document.hover(at),
                document.definition(at),
            );
        }
        let text = format!("{text}\nlet last = 1\nlost > 0");
        let Err(cpsolve::Error::Source(first)) = loader.load_text(&text) else { panic!("{text}") };
        let found = problems(&loader, "<model>", &text);
        if first.message().contains("`missing` has no value") {
            assert!(
                found.iter().all(|it| it.contains(" unknown ") || it.contains("does not take")),
                "{text}"
            );
        } else {
            unsound += 1;
            recovered += usize::from(found.iter().any(|it| it.contains("unknown name `lost`")));
        }
    }
    assert!(unsound > 100 && recovered * 100 > unsound * 95, "{recovered} of {unsound}");
}

#[test]
fn a_broken_declaration_is_the_only_mistake() {
    for text in [
        "enum E = {red, blue}\nvar x in E\nx != red",
        "var x y in 1..3\nx < y",
        "def gap(a b) = a - b\ngap(2, 1) = 1",
        "let n 3\nvar x in 1..n",
    ] {
        let found = problems(&loader(), "model.cp", text);
        assert!(found.len() == 1 && found[0].starts_with("model.cp:1:"), "{text}: {found:?}");
    }
}

#[test]
fn hopeless_texts_get_a_bounded_answer() {
    for (text, most) in
        [("x ? y\n".repeat(5000), 51), ("(".repeat(5000), 1), ("1 1\n".repeat(5000), 50)]
    {
        let count = problems(&loader(), "model.cp", &text).len();
        assert!((1..=most).contains(&count), "{count}");
    }
}

#[test]
fn completion_follows_scope() {
    let own = |text: &str| {
        let names = ask(text, |it, at| it.completions(at)).into_iter().map(|it| it.name);
        Vec::from_iter(names.filter(|name| name.len() == 1 || name == "next_to")).join(" ")
    };
    for (text, expected) in [
        ("param a[r, c]\nenum E = p, q\nvar x, y[r] in E\n$\nlet z = 1", "E a c p q r x y"),
        (
            "for i in 1..3 { let a = 1 }\nfor [j, k] in pairs(1..3) {\n    let b = 2\n    abs($",
            "b j k",
        ),
        ("let a = sum($ for i in 1..3)", "i"),
        ("for i in 1..3, j in 1..$", "i"),
        ("var x in 1..3\ndef f(a, b) = a + $\nvar y in 1..3", "a b x"),
        ("var x[2] in 1..3\nsum(x[i] for i in 1..2 where $\nx[1] = 1", "i x"),
        ("use \"rules.cp\"\nne$", "next_to"),
        ("sum(w$ x[i] for i in 1..3)", "i"),
        ("for i in 1..2 {\n    for j in 1..2 {\n        i < j\nlet a = 1\n$", "a"),
        ("var x in 1..3\nshow \"it is {$}\"", "x"),
    ] {
        assert_eq!(own(text), expected, "{text}");
    }
    for text in ["var x in 1..3 # a$", "show \"a$\"", "var $", "var x, y$ in 1..3", "1$"] {
        assert!(ask(text, |it, at| it.completions(at)).is_empty(), "{text}");
    }
    let all = |text| {
        Vec::from_iter(
            ask(text, |it, at| it.completions(at)).into_iter().map(|it| (it.name, it.role)),
        )
    };
    assert!(all("draw text(x), s$").iter().all(|it| it.1 == Role::Layer));
    assert!(all("draw $").contains(&("shade".into(), Role::Layer)));
    assert!(all("draw shade($").contains(&("cells".into(), Role::Function)));
    assert_eq!(all("search x by $")[1].0, "first_fail");
}

#[test]
fn the_manual_explains_every_built_in() {
    let all = ["$", "draw $"].map(|text| ask(text, |it, at| it.completions(at))).concat();
    let silent = all
        .iter()
        .filter(|it| it.role != Role::Keyword && (it.about.is_empty() || it.about.ends_with(": ")));
    assert_eq!(Vec::from_iter(silent.map(|it| &*it.name)), [""; 0]);
    assert!(
        all.len() > 150
            && all.iter().all(|it| !it.about.contains("](") && !it.name.starts_with('_'))
    );
}

#[test]
fn hover() {
    let hover = |text| {
        ask(text, |it, at| it.hover(at)).map(|(_, it)| format!("{} | {}", it.code, it.about))
    };
    for (text, expected) in [
        (
            "tab$le(",
            "table(xs, rows) | `table(xs, rows)`: `xs` is one of the rows\n\nFor example, `table([2, 3], [[1, 2], [2, 3]])`",
        ),
        ("param n = 3  # the order\nvar x in 1..$n", "param n = 3 | the order"),
        (
            "use \"rules.cp\"\nnext$_to(1, 2)",
            "def next_to(a, b) = gap(a, b) = 1 | They differ \\*by\\* one.",
        ),
        ("def sum(a) = a\nlet sum = 1\nsu$m(sum)", "def sum(a) = a | "),
        ("for i in 1..3 { all(i$ > 0 for i in 4..5) }", "i in 4..5 | "),
        ("for i in 1..3 { all(i > 0 for i in 1..i$) }", "i in 1..3 | "),
    ] {
        assert_eq!(hover(text).unwrap(), expected);
    }
    assert!(
        hover("draw ca$ge(").unwrap().contains("dashed")
            && hover("ca$ge(").unwrap().contains("total")
    );
    assert!(hover("pre$fer x > 1").unwrap().contains("wish"));
    assert!(hover("hel$per").unwrap().contains("never printed"));
    assert_eq!([hover("# su$m(x)"), hover("show \"va$r\""), hover("unkn$own")], [None, None, None]);
}

#[test]
fn signatures() {
    let active = |text| {
        let part = |it: &cpsolve::editor::Signature| {
            it.active.map(|at| it.parameters[at]).map(|[from, to]| it.label[from..to].to_string())
        };
        Vec::from_iter(ask(text, |it, at| it.signatures(at)).iter().filter_map(part)).join(" ")
    };
    for (text, expected) in [
        ("table([a, b], $", "rows"),
        ("table([a, $], rows)", "xs"),
        ("table(abs($), rows)", "x"),
        ("table(abs(x)$, rows)", "xs"),
        ("table(x, rows)$", ""),
        ("sum(a, b, $\nvar x in 1..3", "items..."),
        ("connected(a, b, $)", "used"),
        ("def f(one,\n  two) = 1\nf(1, $)", "two"),
        ("draw shade(x, $", "colour?"),
    ] {
        assert_eq!(active(text), expected, "{text}");
    }
    let loader = Loader::new().registry(
        Registry::new().with_function("bits(word)", |a| Ok(Expr::apply([a.var()?], |x| x[0]))),
    );
    let found = Document::new(&loader, "model.cp", "bits(").signatures(position("bits("));
    assert_eq!(found[0].label, "bits(word)");
}

#[test]
fn definitions() {
    let place = |text| ask(text, |it, at| it.definition(at));
    for (text, expected) in [
        ("show \"😀\"; param g[rows, 2]\nsum(1..ro$ws", "model.cp:1:20"),
        ("var x in 1..3\ndef f(x) = $x", "model.cp:2:7"),
        ("use \"rules.cp\"\nga$p(1, 2)", "base.cp:2:5"),
    ] {
        assert_eq!(start(&place(text).unwrap()), expected);
    }
    for (text, expected) in [
        ("win$dows(a, 2)", "def windows(list, length)"),
        ("win$dows(a, 2, 2)", "def windows(grid"),
        ("no$rth", "let north"),
    ] {
        let place = place(text).unwrap();
        let line = place.built_in.unwrap().lines().nth(place.range.start.line as usize).unwrap();
        assert!(line.starts_with(expected) && place.range.start.character == 4, "{line}");
    }
    assert_eq!([place("su$m(x)"), place("next$_to(1, 2)\nuse \"rules.cp\"")], [None, None]);
}
