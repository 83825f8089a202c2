//! What every job makes of its texts.

mod common;

use common::{check_implies, failure, implication, report};
use entail_api::ImpliesVerdict::{Fails, Holds};
use entail_api::{Answer, AsRead, FailureKind, Job, Language, Request, Source, limits};
use entail_present::prelude::*;

#[test]
fn notations_mix_and_share_their_symbols() {
    let script = "\u{feff}; é\r\n(declare-const x Real)\r\n(assert (>\u{a0}x 0))";
    check_implies(script, "x >= 1", [Fails, Holds]);
    check_implies(script, "(> x (- 1))", [Holds, Fails]);
}

#[test]
fn a_result_shows_what_was_read() {
    let read = report(implication("q: bool; p & q -> x > 0.5", "p | n > 1")).read;
    let expected = [
        ("A read as", "(p && q) -> x > 0.5"),
        ("B read as", "p || n > 1"),
        ("Sorts", "p: bool (guessed); x: real (guessed); q: bool; n: int (guessed)"),
    ];
    assert_eq!(AsRead::rows(&read, Job::Implies), expected.map(|(label, it)| (label, it.into())));
}

#[test]
fn of_a_long_formula_only_the_start_is_shown() {
    let long: String = (0..3000).map(|i| format!("x{i} > 0\n")).collect();
    let read = report(implication(&long, "true")).read.remove(0);
    assert!(read.formula.starts_with("x0 > 0\n&& x1 > 0") && read.formula.ends_with('…'));
    assert_eq!(read.formula.chars().count(), limits::READ_CHARS + 1);
    assert_eq!((read.symbols.len(), read.more_symbols), (50, 2950));
}

#[test]
fn a_warning_reaches_every_job_with_its_text() {
    let doubted = "x > 0\nx == 010";
    let places = |request| -> Vec<_> {
        report(request).warnings.iter().map(|it| (it.source, it.line, it.column)).collect()
    };
    for job in [Job::Simplify, Job::Abstract, Job::Explain, Job::Mpa] {
        assert_eq!(places(Request::new(job, doubted)), [(Source::Input, 2, 6)], "{job:?}");
    }
    for job in [Job::Simplify, Job::Implies] {
        let request = common::with_text(Request::new(job, "x == 10"), Source::Other, doubted);
        assert_eq!(places(request), [(Source::Other, 2, 6)], "{job:?}");
    }
    let request = common::with_text(Request::new(Job::Mpa, "x > 1"), Source::Predicates, doubted);
    assert_eq!(places(request), [(Source::Predicates, 2, 6)]);
    let log = "(declare-const p Bool) (check-sat-assuming (p))\n(assert p)";
    assert_eq!(places(Request::new(Job::Mpa, log)), [(Source::Input, 2, 1)]);
}

#[test]
fn an_error_names_its_text_and_place() {
    let error = failure(implication("x > 0", "x > 1 &&\n  (x < 5"));
    assert_eq!((error.kind, error.source), (FailureKind::Input, Some(Source::Other)));
    assert_eq!((error.line, error.column, error.length), (Some(2), Some(3), Some(1)));
    let error = failure(Request::new(Job::Simplify, "(> x 0)"));
    assert_eq!(error.source, Some(Source::Input));
    assert!(error.hint.unwrap().contains("(declare-const x Int)"));
}

#[test]
fn the_language_option_overrides_the_text() {
    for (job, text) in [(Job::Simplify, "(assert true)"), (Job::Solve, "(check-sat)")] {
        let mut request = Request::new(job, text);
        request.language = Some(Language::Infix);
        assert_eq!(failure(request).kind, FailureKind::Input);
    }
}

fn check_every_job(formula: &str) {
    let script = format!("(declare-const x Int) (declare-const p Bool) (assert {formula})");
    assert_eq!(report(Request::new(Job::Solve, format!("{script} (check-sat)"))).text(), "sat\n");
    check_implies(&script, "x > 0", [Holds, Fails]);
    let mut request = Request::new(Job::Simplify, &script);
    request.timeout = Some(5.0);
    let Answer::Simplify(answer) = report(request).answer else { panic!("another job's answer") };
    check_implies(&answer.output, &script, [Holds, Holds]);
}

#[test]
fn a_chain_of_20000_lets() {
    let lets: String = (0..20_000).map(|i| format!("(let ((v{} (+ v{i} 1)))", i + 1)).collect();
    check_every_job(&format!("(let ((v0 x)) {lets} (> v20000 20005){})", ")".repeat(20_000)));
}

#[test]
fn nesting_20000_deep() {
    check_every_job(&format!(
        "{}(> x 5){}",
        "(and p (not (not (not (not ".repeat(4000),
        ")".repeat(20_000)
    ));
}

#[test]
fn a_formula_that_is_exponential_as_a_tree() {
    let lets = "(let ((v (and (or v p) (or v (not p)))))".repeat(60);
    check_every_job(&format!("(let ((v (> x 5))) {lets} v{})", ")".repeat(60)));
}
