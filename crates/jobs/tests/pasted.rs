//! Every language is read through code fences, and names line numbers and replaced bytes.

mod common;

use common::{failure, implication, report};
use entail_api::{Job, Request};
use entail_present::prelude::*;

/// Each with its verdict, and a word in its last line.
const SAMPLES: &[(Job, &str, &str, &str)] = &[
    (
        Job::Solve,
        "; größer\n(declare-const x Int)\n\n(assert (< x x))(check-sat)",
        "Unsatisfiable",
        "x x",
    ),
    (Job::Abstract, "// größer\nx > 3\nx < 9", "Tight", "9"),
    (Job::Sequences, "// größer\nmethod m(s: Seq[Int])\nensures |s| >= 0 {}", "", "0"),
    (
        Job::Verify,
        "/* größer */\n#include <assert.h>\nint main() { assert(1 > 2); }",
        "Unsafe",
        "2",
    ),
    (
        Job::Verify,
        "-- größer\nnode m() returns (n: int);\nlet n = 1; check n > 2; tel",
        "Unsafe",
        "2",
    ),
    (
        Job::Explain,
        "-- größer\nnode m() returns (n: int);\nlet n = 1; check n > 2; tel",
        "Satisfiable",
        "2",
    ),
    (Job::Verify, "(set-logic HORN)\n(declare-fun p (Int) Bool)\n(assert (p 7))", "Safe", "7"),
];

/// Each with the lines that it adds before the text.
fn pastings(text: &str) -> Vec<(String, usize)> {
    vec![
        (format!("```\n{text}\n```\n"), 1),
        (format!("\u{feff}\r\n```c++\r\n{text}"), 2),
        (format!("~~~ text\n{text}\n~~~"), 1),
    ]
}

#[test]
fn line_numbers_are_named_as_the_cause() {
    let prefixes: [fn(usize) -> String; 4] = [
        |n| format!("{n:6}\t"),
        |n| format!("{n:2}:"),
        |n| format!("{n:2} │ "),
        |n| format!("{n:2}. "),
    ];
    for &(job, text, ..) in SAMPLES {
        for prefix in prefixes {
            let lines = (8..).zip(text.lines()).map(|(n, line)| format!("{}{line}\r\n", prefix(n)));
            let numbered: String = lines.collect();
            let error = failure(Request::new(job, &numbered));
            assert!(error.message.contains("line numbers") && error.line == Some(1), "{numbered}");
        }
    }
}

#[test]
fn packaging_changes_no_verdict_and_keeps_the_places_of_errors() {
    for &(job, text, verdict, word) in SAMPLES {
        let clean = report(Request::new(job, text)).headline().verdict;
        assert!(clean.starts_with(verdict), "{clean}: {text}");
        for (pasted, ..) in pastings(text) {
            assert_eq!(report(Request::new(job, &pasted)).headline().verdict, clean, "{pasted}");
        }
        let broken = text.replace(word, "§");
        let error = failure(Request::new(job, &broken));
        for (pasted, lines) in pastings(&broken) {
            let moved = failure(Request::new(job, &pasted));
            let place = (error.line.map(|n| n + lines), error.column);
            assert_eq!((moved.line, moved.column), place, "{pasted}");
            assert_eq!(moved.message, error.message);
        }
    }
}

#[test]
fn formulas_that_start_with_numbers_are_left_alone() {
    for text in [
        "1 <= x\n2 <= y",
        "1 - x > 0\n2 - y > 0",
        "1 -x > 0\n2 -y > 0",
        "9  < x\n10 < y",
        "1.5 < x",
    ] {
        let request = implication(text, "```x == x```");
        assert_eq!(request.readable().unwrap().input, text);
        assert_eq!(report(request).warnings, []);
    }
}

#[test]
fn what_cannot_be_told_apart_is_named() {
    for (job, text, line, cause) in [
        (Job::Simplify, "2 x > 4\n3 y > 1", 1, "line numbers"),
        (Job::Simplify, "1\t-x > 0\n2\t-y > 0", 1, "line numbers"),
        (Job::Verify, "1\n2\nint main() {\n}", 1, "line numbers"),
        (Job::Verify, "1 int main() {\n2 int x =\n0; }", 1, "line numbers"),
        (Job::Solve, "Try this:\n```\n(check-sat)\n```", 2, "code fence"),
        (Job::Simplify, "```\nx > 0\n```\n```\ny > 0\n```", 3, "code fence"),
        (Job::Trim, "```json", 1, "code fence"),
        (Job::Solve, "(assert (> 1\n(− 2)))", 2, "U+2212"),
        (Job::Verify, "int main() {\nreturn −1; }", 2, "U+2212"),
    ] {
        let error = failure(Request::new(job, text));
        assert!(error.message.contains(cause) && error.line == Some(line), "{text}: {error:?}");
    }
}

#[test]
fn a_replaced_byte_is_an_error_but_in_a_comment() {
    for &(job, text, ..) in SAMPLES {
        let text = text.replace('ö', "\u{fffd}```");
        assert_eq!(Request::new(job, &text).readable().unwrap().input, text);
    }
    for (job, text) in [
        (Job::Solve, "(assert (= \";#\" \";a\"))"),
        (Job::Simplify, "(declare-const |;#| Bool)"),
        (Job::Simplify, "`a//#` > 0"),
        (Job::Verify, "int main() { char *s = \"\\\"//#\"; }"),
        (Job::Verify, "int main() { return '\"' == '#'; }"),
        (Job::Verify, "node m() returns (p: bool); let p = true; --%PROPERTY \"#\" p;\ntel"),
        (Job::Sequences, "method m#() {}"),
        (Job::Trim, "{\"uniqueBlockId\": \"#\"}"),
    ] {
        let error = failure(Request::new(job, text.replace('#', "\u{fffd}")));
        assert!(error.message.contains("UTF-8"), "{text}: {error:?}");
        assert_eq!(error.column, text.find('#').map(|at| at + 1), "{text}");
    }
}
