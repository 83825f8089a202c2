//! The answer is shorter, keeps its guards and its spellings, and replays.

use entail_api::Language::{C, Python};
use entail_api::{Guarantee, Job, Language, SimplifyRequest};
use serde_json::json;

use crate::common::{check_forgeries, failure, report};
use crate::{request, simplified};

#[track_caller]
fn check(language: Language, input: &str, expected: &str) {
    assert_eq!(simplified(request(Job::Simplify, language, input)).code.unwrap().text, expected);
}

#[test]
fn guards_stay_in_front_of_what_they_guard() {
    check(C, "p && p->len > 0 && p->len > 5 && p", "p && p->len > 5");
    check(C, "x != 0 && 10 / x > 2 && y > 1 && y > 2", "x != 0 && 10 / x > 2 && y > 2");
    check(C, "i < n && a[i] > 0 && a[i] >= 0 && i <= n", "i < n && a[i] > 0");
    check(Python, "x is not None and x.y > 0 and x.y > 5", "x is not None and x.y > 5");
    check(Python, "isinstance(x, int) and x > 0 and x > 1", "isinstance(x, int) and x > 1");
    check(Python, "timeout and timeout > 5", "timeout and timeout > 5");
}

#[test]
fn an_input_that_always_overflows_keeps_its_guard_too() {
    let text = "INT_MAX + 1 < y && x != 0 && 10 / x > 2";
    assert!(simplified(request(Job::Simplify, C, text)).code.unwrap().text.contains("x != 0 &&"));
}

#[test]
fn spellings_are_kept() {
    check(C, "if (c >= 'a' && c <= 'z' && c != 'A') {", "c >= 'a' && c <= 'z'");
    check(C, "!(p == NULL || p->len <= 0)", "p != NULL && p->len > 0");
    check(C, "uint8_t b; (b & 0x80) && b > 3", "b & 0x80");
    check(C, "!(x < 0) && !(x > 100) && x != 200", "x >= 0 && x <= 100");
    check(C, "(flags & (1 << 31)) && y && y", "(flags & (1 << 31)) && y");
    check(Python, "x > 0 and x <= 20 and x < 30", "0 < x <= 20");
    check(Python, "x == 1 or x == 5 or x == 9", "x in (1, 5, 9)");
    check(Python, "not xs or len(xs) == 0", "not xs");
}

#[test]
fn reasons_are_in_the_language_and_no_guard_is_said_to_be_removed() {
    let answer =
        simplified(request(Job::Simplify, C, "x != 0 && 10 / x > 2 && c > 'a' && c > 'b'"));
    let removed: Vec<_> = answer.removed.iter().map(|it| (&*it.infix, &*it.reason)).collect();
    assert_eq!(removed, [("c > 'a'", "implied by `c > 'b'`")]);
}

#[test]
fn a_projection_that_would_lose_a_guard_gives_the_input() {
    let keeping = |name: &str| {
        let mut request = request(Job::Simplify, C, "p && p->len > 0");
        request.get_mut::<SimplifyRequest>().unwrap().keep = Some(vec![name.into()]);
        let answer = simplified(request);
        (answer.code.unwrap().text, answer.guarantee)
    };
    assert_eq!(keeping("p"), ("p".into(), Guarantee::Projection));
    assert_eq!(keeping("p->len"), ("p && p->len > 0".into(), Guarantee::Equivalent));
}

#[test]
fn a_replay_refutes_a_text_that_is_unsafe_or_means_something_else() {
    let request = request(Job::Simplify, C, "p && p->len > 0 && p->len > 5 && x == y");
    let result = serde_json::to_value(report(request.clone())).unwrap();
    let texts = [
        "p->len > 5 && p && x == y",
        "p && p->len > 4 && x == y",
        "p && p->len > 5 && x - y == 0",
        "p && p->len > 5 && x == y && (f(x) || 1)",
        "p &&",
    ];
    check_forgeries(
        &request,
        &result,
        &texts.map(|it| ("/code/text", json!(it), "cannot be pasted")),
    );
}

#[test]
fn a_language_model_is_not_asked() {
    let mut request = request(Job::Simplify, Python, "x");
    request.task.set_strategy(Some("llm".into()));
    assert_eq!(failure(request).message, "the strategy `llm` does not read C or Python");
}

#[test]
fn the_cases_of_one_test_are_gathered() {
    check(C, "(flags & A) || (flags & B) != 0 || (flags & 4)", "flags & (A | B | 4)");
    check(C, "p && !(p->f & A) && (p->f & B) == 0", "p && !(p->f & (A | B))");
    check(C, "(flags & 3) == 0 && (flags & 1) == 0 && y", "(flags & 3) == 0 && y");
    check(Python, "k == Kind.A or k == Kind.B or k == Kind.C", "k in (Kind.A, Kind.B, Kind.C)");
    check(Python, "s.endswith('.c') or s.endswith('.h')", r#"s.endswith((".c", ".h"))"#);
    check(
        Python,
        "not isinstance(x, int) and not isinstance(x, bytes)",
        "not isinstance(x, (int, bytes))",
    );
}

#[test]
fn what_the_author_wrote_first_stays_and_a_guard_goes_with_what_it_guarded() {
    check(C, "!p && !q && p == q", "!p && !q");
    check(Python, "xs is not None and len(xs) > 0 and xs", "xs");
}

#[test]
fn numbers_keep_their_names() {
    check(
        C,
        "enum { IDLE, RUN, STOP }; s == IDLE || s == RUN || s == STOP",
        "s >= IDLE && s <= STOP",
    );
    check(Python, "x >= 0.5 and x > 0.7 and x <= 1.0", "0.7 < x <= 1.0");
    check(Python, "flag == True or flag == False", "flag in (True, False)");
}
