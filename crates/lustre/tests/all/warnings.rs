//! What the reader warns of, and what it leaves in peace.

use entail_lustre::{check, read};

use crate::main_of;

/// Each warning's blamed text and message.
fn warnings(text: &str) -> Vec<(&str, String)> {
    let program = read(text).unwrap_or_else(|fault| panic!("{}\n{text}", fault.locate(text)));
    let all = program.skipped.into_iter().chain(program.warnings);
    all.map(|warning| (warning.span.of(text), warning.message)).collect()
}

fn with_comment(comment: &str) -> String {
    format!("node top(n: int) returns (fine: bool);\nlet fine = n > 3; check true;\n{comment}\ntel")
}

#[test]
fn a_comment_that_resembles_a_claim_is_warned_of() {
    for comment in [
        "--%PROPRETY fine;",
        "--%PROPERTIES fine, n > 0;",
        "--%PROP fine;",
        "-- %PROPERTY fine;",
        "-- % PROPERTY fine;",
        "---%PROPERTY fine;",
        "--%%PROPERTY fine;",
        "--@PROPERTY fine;",
        "--#PROPERTY fine;",
        "--!property fine;",
        "--PROPERTY fine;",
        "--PROPERTY fine",
        "-- property \"it is fine\" fine and not pre fine;",
        "--%CHECK fine;",
        "--%GOAL fine;",
        "--%MIAN",
        "-- %MAIN;",
        "--MAIN",
        "(* %PROPERTY fine; *)",
        "(* @contract guarantee fine; *)",
        "(**\n * @contract\n guarantee fine; *)",
        "/*@contarct guarantee fine; */",
        "(*contract guarantee fine; *)",
        "-- @guarantee fine;",
        "--@ensures fine;",
        "(*@ guarantee fine; *)",
        "/*@ mode on (require fine;); */",
        "--@ ensures fine;",
        "--% check fine;",
        "-- the claim: --%PROPERTY fine;",
        "(* later\n --%PROPERTY fine;\n *)",
    ] {
        assert_eq!(warnings(&with_comment(comment)).len(), 1, "{comment}");
    }
    for comment in ["//%PROPERTY fine;", "--@guarantee fine;", "--%property fine;"] {
        assert_eq!(check(&with_comment(comment)).error.expect(comment).line, 3);
    }
}

#[test]
fn prose_and_harmless_annotations_are_not() {
    for comment in [
        "--%IVC fine;",
        "--%REALIZABLE n;",
        "--%SUPPORT fine;",
        "--%%%%%%%%%%",
        "-- --%PROPERTY fine;",
        "--  --%MAIN",
        "-- MAIN",
        "-- PROPERTIES",
        "-- # Properties",
        "-- Property: the output is fine; nothing else is claimed",
        "-- main loop",
        "-- % of the total;",
        "-- @author A. Student",
        "(* @param n the count; *)",
        "(* contract of the node below *)",
        "-- assume that n is small;",
        "-- state it with --%PROPERTY or with check",
        "--! é",
    ] {
        assert_eq!(warnings(&with_comment(comment)), [], "{comment}");
    }
}

#[test]
fn a_property_needs_no_space_after_its_keyword() {
    assert_eq!(main_of(&with_comment("--%PROPERTYfine;")).properties[1].name, "fine");
}

#[test]
fn a_claim_that_no_main_node_checks_is_warned_of() {
    let watch = "node Watch(n: int) returns (b: bool); let b = n > 0; check b; tel";
    let plain = "node top(n: int) returns (); let check n = n; tel";
    let marked = "node top(n: int) returns (); let --%MAIN\n check n = n; tel";
    let spec = "contract Spec(n: int) returns (); let guarantee Watch(n); tel";
    let table: [(&[&str], &[&str]); 10] = [
        (&[watch, plain], &[]),
        (&[watch, marked], &["check b;"]),
        (&[watch, spec, plain], &["check b;", "guarantee Watch(n);"]),
        (
            &[
                watch,
                spec,
                "node top(n: int) returns (); con import Spec(n) returns (); noc let tel",
            ],
            &[],
        ),
        (
            &[watch, "node top(n: int) returns (fine: bool); let fine = not Watch(n); tel"],
            &["fine"],
        ),
        (&["node first() returns (ok: bool); let ok = false; tel", watch], &["ok"]),
        (&["node Edge(b: bool) returns (e: bool); let e = b; tel", plain], &[]),
        (
            &[
                "node top() returns (fine: bool; n: subrange [0, 1] of int); let fine = false; n = 0; tel",
            ],
            &["fine"],
        ),
        (&[marked, "node idle() returns (); let --%MAIN\n tel"], &["idle"]),
        (
            &["node top() returns (y: int); con assume y > 0; guarantee y > 0; noc let y = 0; tel"],
            &["assume y > 0;"],
        ),
    ];
    for (parts, expected) in table {
        let text = parts.join("\n");
        assert_eq!(warnings(&text).iter().map(|it| it.0).collect::<Vec<_>>(), expected, "{text}");
    }
}

#[test]
fn each_element_of_a_constant_keeps_to_its_subrange() {
    let text = "const K: subrange [0, 1] of int^2 = [1, 2]; node top() returns (); let tel";
    assert_eq!(check(text).error.unwrap().message, "`K[1] in [0, 1]` is false");
}

#[test]
fn an_assumption_is_followed_to_the_current_outputs() {
    let count = |clauses: &str| {
        warnings(&format!(
            "node Above(a, b: int) returns (now, late: bool); let now = a > 0; late = true -> pre b > 0; tel
            node Both(a, b: int) returns (c: bool); var p, q: bool; let p, q = Above(a, b); c = p and q; tel
            contract Small(n: subrange [0, 5] of int) returns (); let guarantee n < 9; tel
            node top(x: int) returns (y: int); con {clauses} guarantee y > 0; noc let y = x; --%MAIN\n tel"
        ))
        .iter()
        .filter(|it| it.1.contains("the output `y`"))
        .count()
    };
    for (clauses, expected) in [
        ("assume good; var good: bool = y > 0;", 1),
        ("assume Both(y, x);", 1),
        ("import Small(y) returns ();", 1),
        ("import Small(y + 1) returns ();", 1),
        ("assume Both(x, y);", 0),
        ("assume good; var good: bool = true -> x > pre y;", 0),
        ("import Small(x) returns ();", 0),
    ] {
        assert_eq!(count(clauses), expected, "{clauses}");
    }
}

#[test]
fn a_property_that_is_also_asserted_is_warned_of() {
    for (body, expected) in [
        ("assert fine;", &["assert fine;"][..]),
        ("assert n>3; check \"large\" n > 3;", &["assert n>3;"]),
        ("assert n > 3; check fine;", &[]),
    ] {
        let text = format!("node top(n: int) returns (fine: bool); let fine = n > 3; {body} tel");
        assert_eq!(warnings(&text).iter().map(|it| it.0).collect::<Vec<_>>(), expected, "{body}");
    }
}

#[test]
fn modes_that_ensure_nothing_displace_no_output_in_silence() {
    let text = "node top() returns (fine: bool); con mode on (require true;); noc
        let fine = false; tel";
    assert_eq!(warnings(text).iter().map(|it| it.0).collect::<Vec<_>>(), ["fine"]);
}
