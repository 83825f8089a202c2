//! What is accepted, and what is said of the rest.

use entail_lustre::{check, random, read};

use crate::{main_of, stimulus};

/// A node around some equations.
fn node(body: &str) -> String {
    format!("node top(x: int; b: bool) returns (y: int); let {body} tel")
}

#[test]
fn both_dialects_are_accepted() {
    for text in [
        "node a(x: int;) returns (y: int;) let y = x; --%MAIN\n tel.",
        "node a(mode, state, check: bool) returns (); var assume: bool; let assume = mode; tel;",
        "node a(m: int[2][3]) returns (n: int^2^3); let n[i][j] = m[i][j]; --%IVC n;\n tel",
        "type a = b; b = { f: [int, bool] }; const p, q: a; node n() returns (); let check p = q; tel",
        "node a() returns (); let (*%PROPERTY true; *) /*!PROPERTY: true; */ --!MAIN: true;\n tel",
        "node a() returns (); let check invariant \"i\" true provided false; -- 5 %\n tel",
        "node a() returns (); let tel node b() returns (); const k = 1; let () = a(); tel",
        "node a() returns (p, q: int); let p, q = (1, 2); tel node b() returns (q: int); let _, q = a(); tel",
        "node a(x: int) returns (y: int); let y = 0 -> pre x; tel node b() returns (z: int); let z = a(z); tel",
        "node a(x: int) returns (y: int); con weakly assume x > 0; noc let y = x; tel",
    ] {
        assert_eq!(check(text), Default::default(), "{text}");
    }
}

#[test]
fn errors_are_at_their_place() {
    let top = |before: &str, body: &str| format!("{before} {}", node(body));
    let id = "node id(v: int) returns (w: int); let w = v; tel";
    for (text, blamed, message) in [
        (node("y = z;"), "z", "there is no stream or constant `z`"),
        (node("y = b;"), "b", "expected int, but this is bool"),
        (node("y = x + 1.0;"), "1.0", "expected int, but this is real"),
        (node("y = 1; y = 2;"), "y", "`y` is defined twice"),
        (node(""), "y", "`y` has no equation"),
        (node("x = 1;"), "x", "`x` is an input"),
        (node("y = (1, 2);"), "y = (1, 2);", "1 on the left, 2 on the right"),
        (node("y = 1"), "tel", "expected `;`, but found `tel`"),
        (node("y = [1, 2][2];"), "2", "outside the array"),
        (node("y = x.f;"), "x.f", "int has no field `f`"),
        (node("y = y + 1;"), "y = y + 1;", "y → y"),
        (
            node("y = if false and y > 0 then 1 else 1;"),
            "y = if false and y > 0 then 1 else 1;",
            "y → y",
        ),
        (top(id, "y = id(y);"), "y = id(y);", "y → id_1.w → y"),
        (top(id, "y = id(1, 2);"), "id", "`id` has 1 input, but is given 2"),
        (top(id, "y = condact(b, id(1));"), "condact(b, id(1))", "the defaults must be int"),
        (node("y = top(x, b);"), "top", "recursion is not allowed: top → top"),
        (top("const p = q; q = p;", "y = 1;"), "p", "defined in terms of itself"),
        (top("type t = t^2;", "y = 1;"), "t", "defined in terms of itself"),
        (top("type t = subrange [2, 1] of int;", "y = 1;"), "subrange [2, 1] of int", "empty"),
        (top("type t = enum { A, A };", "y = 1;"), "A", "declared twice"),
        (top("type t = { f, g: int };", "y = t { f = 1 }.f;"), "t { f = 1 }", "`g` is missing"),
        (
            top("node c(const k: int) returns (); let tel", "y = 1; () = c(x);"),
            "x",
            "needs a constant",
        ),
        (
            "function f() returns (y: int); let y = 0 -> 1; tel".into(),
            "0 -> 1",
            "a function cannot",
        ),
        ("node a(pre: int) returns (); let tel".into(), "pre", "`pre` is a reserved word"),
        (node("y = 1; (* open"), "(*", "no closing `*)`"),
        (node("y = 1 ? 2;"), "?", "unexpected character"),
    ] {
        let error = check(&text).error.unwrap_or_else(|| panic!("accepted: {text}"));
        let found: String = text.chars().skip(error.column - 1).take(error.length).collect();
        assert!(found == blamed && error.message.contains(message), "{text}: `{found}` {error}");
    }
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (text, name) in [
        (node("y = x when b;"), "clock"),
        (node("y = current x;"), "clock"),
        (node("y = merge(b; x when b; 0);"), "clock"),
        (node("y = (activate f every b)(x);"), "clock"),
        (node("y = (restart f every b)(x);"), "restart"),
        (node("y = any { v: int | v > 0 };"), "choice"),
        (node("y = [1, 2][0..1];"), "slice"),
        (node("y = 1; check forall (i: int) i > 0;"), "quantifier"),
        (node("y = 1; check reachable b;"), "reachab"),
        (node("y = 1; check reachable (b);"), "reachab"),
        (node("if b then y = 1; else y = 2; fi"), "`if` block"),
        (node("frame (y) let y = 1; tel"), "frame"),
        (node("automaton a initial state s: let tel"), "automaton"),
        ("node a(x: uint8) returns (); let tel".into(), "machine integer"),
        ("node imported a() returns ();".into(), "without a body"),
        ("function f(x: int) returns (y: int);".into(), "without a body"),
        ("include \"other.lus\"".into(), "including"),
        ("type t;".into(), "abstract type"),
        ("const n: int; type t = int^n;".into(), "array size"),
    ] {
        let fault = read(&text).expect_err(&text);
        assert!(fault.unsupported && fault.message.contains(name), "{text}: {}", fault.message);
    }
}

#[test]
fn an_unguarded_pre_is_warned_of() {
    for (value, count) in [
        ("0 -> pre x", 0),
        ("0 fby x", 0),
        ("pre x -> 0", 1),
        ("0 -> pre pre x", 1),
        ("pre x + pre x", 2),
    ] {
        assert_eq!(check(&node(&format!("y = {value};"))).warnings.len(), count, "{value}");
    }
}

#[test]
fn messy_text_means_the_same() {
    let clean = "node top(x: int) returns (ok: bool); -- a note\nlet\n ok = true -> x >= -1 => x <> 2 and x <= 3;\n --%PROPERTY ok;\ntel\n";
    let run = |text: &str| main_of(text).simulate(&stimulus("x=2 | x=2 | x=3")).unwrap();
    assert_eq!(run(clean).properties, [[true, false, true].map(Some)]);
    let typeset = [("->", "→"), (">=", "≥"), ("=>", "⇒"), ("<>", "≠"), ("<=", "≤"), ("-1", "−1")];
    for messy in [
        format!("\u{feff}{}\u{1a}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace(' ', "\u{a0}"),
        clean.replace(' ', "\t"),
        clean.replace("a note", "déjà vu (* \""),
        typeset.iter().fold(clean.to_string(), |text, (plain, fancy)| text.replace(plain, fancy)),
    ] {
        assert_eq!(run(&messy), run(clean), "{messy}");
    }
}

#[test]
fn damaged_programs_get_an_error_within_the_text() {
    let mut rng = fastrand::Rng::with_seed(1);
    let splinters = [
        "", "(", ")", "()", ",", "[", "^2", ".%0.", "é", "\"", "::a", "s1", "pre", "(s0, s1)",
        "1.5",
    ];
    for seed in 0..800 {
        let mut text = random::program(seed % 50, false);
        let start = rng.usize(..text.len());
        let end = if seed % 10 == 0 { text.len() } else { text.len().min(start + rng.usize(..4)) };
        text.replace_range(start..end, splinters[rng.usize(..splinters.len())]);
        match check(&text).error {
            Some(error) => assert!(error.line <= text.lines().count().max(1), "{error}\n{text}"),
            None => assert_eq!(main_of(&text).simulate(&stimulus("|")).unwrap().steps, 2),
        }
    }
}

#[test]
fn a_misspelt_annotation_is_no_comment() {
    for annotation in [
        "--%property ok;",
        "--% PROPERTY ok;",
        "--%\u{a0}PROPERTY ok;",
        "--%\u{200b}PROPERTY ok;",
        "--%Main",
        "(*@ contract guarantee ok; *)",
        "(*@\u{202f}contract guarantee ok; *)",
    ] {
        let text = format!("node a() returns (ok: bool); let ok = true; {annotation}\ntel");
        let error = entail_lustre::check(&text).error.expect(annotation);
        assert_eq!((error.message.as_str(), error.column), ("this is almost an annotation", 45));
    }
}
