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
        (node("y = 1 $ 2;"), "$", "unexpected character"),
        (node("y = x when b;"), "y = x when b;", "different clocks"),
        (node("y = current (x + (x when b));"), "(x + (x when b))", "different clocks"),
        (node("y = current x;"), "current x", "needs a value that `when` has sampled"),
        (
            node("y = merge(b; x when not b; 0);"),
            "x when not b",
            "not on the clock of the case `true`",
        ),
        (node("y = merge b (true -> 1);"), "merge b (true -> 1)", "no case `false`"),
        (node("y = last y;"), "y", "`last` is for the equations of a frame"),
        (node("if b then y = 1; y = 2; fi"), "y", "defined twice"),
        (node("if b then y = 1; check b; fi"), "check", "cannot stand in a block"),
        (node("frame (x) let y = 1; tel"), "y", "not listed"),
        (
            node("y = int ((uint8 1) + (int8 1));"),
            "(int8 1)",
            "expected uint<8>, but this is sint<8>",
        ),
        (node("y = 1; check b && b;"), "b", "expected a machine integer"),
        (
            node("y = 1; check {1, 2} = {2, 1};"),
            "{1, 2}",
            "a set or, in the older spelling, a tuple",
        ),
        (node("y = [1, 2, 3][1..3][0];"), "3", "outside the array"),
        (
            top("datatype d = A | B(v: int);", "y = match B(x) with | B(v): v end;"),
            "match B(x) with | B(v): v end",
            "matches none",
        ),
        (
            top("datatype d<T> = A | B(v: T);", "y = 1; check A = B(x);"),
            "A",
            "nothing here tells the type `T`",
        ),
        (
            top("const m, n: int; p: int^m; q: int^n;", "y = 1; check p = q;"),
            "q",
            "expected int^m, but this is int^n",
        ),
        (
            "node a(const n: int) returns (y: int^n); let y[i] = y[i] + 1; tel".into(),
            "y[i] = y[i] + 1;",
            "y → y",
        ),
        (
            "node a(const n: int) returns (y: int^n); let y[i] = y[i - 1] + y[i + 1]; tel".into(),
            "y[i] = y[i - 1] + y[i + 1];",
            "y → y",
        ),
        (
            "function f() returns (y: int); let y = any@<int>; tel".into(),
            "any@<int>",
            "a new value at each step",
        ),
        (
            "function rec f(n: int) returns (y: int); let y = f(n - 1); tel".into(),
            "f(n - 1)",
            "needs a measure",
        ),
        ("node a() returns (); node b() returns (); let tel".into(), "a", "has no body"),
    ] {
        let error = check(&text).error.unwrap_or_else(|| panic!("accepted: {text}"));
        let found: String = text.chars().skip(error.column - 1).take(error.length).collect();
        assert!(found == blamed && error.message.contains(message), "{text}: `{found}` {error}");
    }
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (text, name) in [
        (node("automaton a initial state s: let tel"), "automaton"),
        (node("y = any { v: int | v > 0 assuming b };"), "assumption in a choice"),
        (node("y = fby(x, 1, 0);"), "`fby` as a function"),
        (node("y = fold<<f; 3>>(0, [1, 2, 3]);"), "iterator"),
        (node("y = ([1] + [2])[0];"), "whole arrays"),
        (node("y = [[1]][0, 0];"), "list of indices"),
        (node("match x with | v: y = 1; end"), "`match` around equations"),
        (
            node("y = 1; check forall (i: int) top2(i);")
                + " node top2(i: int) returns (b: bool); let b = true; tel",
            "quantified variable",
        ),
        (
            "node a() returns (y: int^2); let y[0..1] = [1, 2]; tel".into(),
            "one element, slice or field",
        ),
        (
            "node a(c: bool; x: int when c) returns (); let tel".into(),
            "a clock on anything but a local",
        ),
        ("node a = b<<int>>;".into(), "another's instance"),
        ("datatype list = Nil | Cons(head: int, tail: list);".into(), "recursive datatype"),
        ("include \"other.lus\"".into(), "including"),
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
