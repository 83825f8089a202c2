//! Did a refactoring keep the meaning?

use entail_api::Language::{C, Python};
use entail_api::{Answer, Job, Language, Source, Standing};

use crate::common::{examined, failure, report, with_text};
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

#[test]
fn a_string_is_not_unequal_to_what_was_only_guessed_to_be_a_number() {
    for text in
        ["line == '-' * 80", "'%d' % n == s", "fmt % x == 'a'", "p / 'a' == q", "s * 2 == 'aa'"]
    {
        check(Python, [text, "False"], &["fails", "holds", "may never occur"]);
    }
    check(Python, ["n: int\nn == 'a'", "False"], &["holds", "holds"]);
}

#[test]
fn the_floats_of_the_standard_libraries_are_no_integers() {
    for value in ["math.sqrt(x)", "time.time()", "math.pi"] {
        let text = format!("3 < {value} < 4");
        check(Python, [&text, "False"], &["fails", "holds", "real numbers"]);
    }
    check(Python, ["1 / 3 < x < 2 / 3", "False"], &["fails", "holds", "real numbers"]);
    check(C, ["M_PI > 3 && M_PI < 4", "0"], &["fails", "holds"]);
    check(C, ["sqrtf(x) > 1 && sqrtf(x) < 2", "0"], &["fails", "holds", "may never occur"]);
    check(C, ["x != x", "0"], &["fails x = NAN", "holds"]);
}

#[test]
fn a_quotient_is_a_float_and_so_is_warned_of() {
    check(Python, ["x / 3 > 0.3333333333333333", "x >= 1"], &["holds", "holds", "real numbers"]);
}

#[test]
fn a_cast_moves_fields_and_elements() {
    for access in ["((T *)p)->x", "((T *)p)[1].x", "((struct T *)p)[1].x", "&((struct T *)p)->x"] {
        let [a, b] = ["a", "b"].map(|it| format!("{} == 0", access.replace('T', it)));
        let request = with_text(request(Job::Implies, C, &a), Source::Other, &b);
        let Answer::Implies(answer) = report(request).answer else { panic!("{access}") };
        assert_eq!(answer.forward.verdict.name(), "fails", "{access}");
    }
    let counting = request(Job::Implies, C, "(char *)end - (char *)p > 4");
    let refusal = failure(with_text(counting, Source::Other, "end - p > 4"));
    assert!(refusal.message.contains("arithmetic on this pointer"), "{refusal:?}");
    let scaling = request(Job::Implies, C, "int *q; p == q - 1");
    assert_eq!(failure(with_text(scaling, Source::Other, "p + 4 == q")).message, refusal.message);
    check(C, ["(void *)p + 8 > end", "end < (char *)p + 8"], &["holds", "holds"]);
}

#[test]
fn values_that_may_never_occur_are_warned_of() {
    let doubtful = ["holds", "fails", "may never occur"];
    check(C, ["isdigit(c) && c > 5", "isdigit(c)"], &doubtful);
    check(C, ["0", "&a == &b"], &doubtful);
    check(C, ["union { int a, b; } u; u.a && u.b", "u.a"], &doubtful);
    check(Python, ["x in xs and len(xs) > 0", "x in xs"], &doubtful);
    check(C, ["strlen(s) > 4", "strlen(s) > 3"], &["holds", "fails"]);
}

#[test]
fn only_a_constant_keeps_its_first_value_without_a_warning() {
    check(C, ["int i = 0; i >= 0", "1"], &["holds", "holds", "`i` is taken to keep"]);
    check(Python, ["i = 0\ni >= 0", "True"], &["holds", "holds", "`i` is taken to keep"]);
    check(C, ["static const double low = -0.1; x > low", "x > -0.1"], &["holds", "holds"]);
    check(
        C,
        ["const float low = 0.1, top = 2; low < x && x < top", "0.1f < x && x < 2"],
        &["holds", "holds"],
    );
}
