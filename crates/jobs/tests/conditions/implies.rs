//! Did a refactoring keep the meaning?

use entail_api::Language::{C, Python};
use entail_api::{Answer, Job, Language, Source, Standing};

use crate::common::{examined, report, with_text};
use crate::request;

/// The verdicts, the values and the warnings, each on a line, must hold these words in this order.
#[track_caller]
fn check(language: Language, [a, b]: [&str; 2], expected: &[&str]) {
    let request = with_text(request(Job::Implies, language, a), Source::Other, b);
    let report = report(request.clone());
    let Answer::Implies(answer) = &report.answer else { panic!("{report:?}") };
    let mut lines = Vec::new();
    for direction in [&answer.forward, &answer.backward] {
        let values: String =
            direction.values.iter().map(|it| format!(" {} = {}", it.name, it.value)).collect();
        lines.push(format!("{}{values}", direction.verdict.name()));
    }
    lines.extend(report.warnings.iter().map(|it| it.message.clone()));
    let fits = lines.len() == expected.len()
        && lines.iter().zip(expected).all(|(line, words)| line.contains(words));
    assert!(fits, "{lines:#?}");
    assert_eq!(examined(&request, &serde_json::to_value(report).unwrap()).0, Standing::Confirmed);
}

#[test]
fn each_language_has_its_own_arithmetic() {
    let odd = ["x % 2 != 0", "x % 2 == 1"];
    check(C, odd, &["fails x = -", "holds"]);
    check(Python, odd, &["holds", "holds"]);
    check(C, ["unsigned a, b; a - b > 0", "a > b"], &["fails", "holds"]);
    check(C, ["!(x < 0.5)", "x >= 0.5"], &["fails x = NAN", "holds"]);
    check(Python, ["x is True", "x == True"], &["holds", "fails x = 1"]);
}

#[test]
fn uses_decide_the_types_of_undeclared_names() {
    check(Python, ["name is not None", "name"], &["fails name = 0", "holds"]);
    check(Python, ["name != ''", "name is not None"], &["fails name = None", "fails name = \"\""]);
    check(Python, ["not xs", "len(xs) == 0"], &["holds", "holds"]);
    check(Python, ["0.2 < x < 0.8", "False"], &["fails x = 0.", "holds", "real numbers"]);
}

#[test]
fn the_same_operands_give_the_same_value() {
    check(C, ["i == j && a[i] > 0", "a[j] > 0 && j == i"], &["holds", "holds"]);
    check(Python, ["k == 'a' and f(k)", "k == 'a' and f('a')"], &["holds", "holds"]);
}

#[test]
fn a_guard_that_is_lost_or_moved_is_warned_of() {
    check(
        C,
        ["p && p->len > 0", "p->len > 0"],
        &["holds", "fails p = NULL", "fails only where B is undefined"],
    );
    check(
        C,
        ["p && p->len", "p->len && p"],
        &["holds", "holds", "`p->len` follows a null pointer"],
    );
    check(
        C,
        ["i < n && a[i]", "a[i] && i < n"],
        &["holds", "holds", "B evaluates `a[i]` where a guard"],
    );
    check(C, ["ready && f(x)", "f(x) && ready"], &["holds", "holds"]);
    check(
        Python,
        ["x.y and x is not None", "x is not None and x.y"],
        &["holds", "holds", "A can be undefined"],
    );
}

#[test]
fn a_verdict_that_hangs_on_overflow_or_on_an_opaque_call_says_so() {
    check(C, ["x + 1 > y", "x >= y"], &["holds", "fails x = 2147483647", "`x + 1` overflows"]);
    check(C, ["x == y", "x - y == 0"], &["holds", "holds", "`x - y` overflows"]);
    check(C, ["x + y > 5", "x + y > 3"], &["holds", "fails"]);
    check(C, ["isdigit(c)", "c >= '0' && c <= '9'"], &["fails", "fails", "may never occur"]);
}
