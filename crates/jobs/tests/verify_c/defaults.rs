//! Under default options no verdict on C is green unless it is about what the program seems to claim.

use entail_api::{
    Answer, CCheck, CSpec, Exercise, ExerciseKind, ExerciseRequest, Job, Report, Request,
};
use entail_present::Tone;
use entail_present::prelude::*;

use crate::common::verifying;
use crate::common::{failure, report};

fn request(program: &str) -> Request {
    let mut request = Request::new(Job::Verify, program);
    request.timeout = Some(120.0);
    request
}

fn under(spec: CSpec, program: &str) -> Request {
    let mut request = request(program);
    verifying(&mut request).spec = Some(spec);
    request
}

fn warnings(report: &Report) -> Vec<(usize, &str)> {
    report.warnings.iter().map(|it| (it.line, it.message.as_str())).collect()
}

#[test]
fn undefined_behaviour_fails_and_the_headline_keeps_it_apart() {
    for (program, sentence) in [
        ("int *q = 0;\n*q = 1;\nassert(*q == 1);", "Line 2 can dereference a null pointer."),
        (
            "int n = nondet_int();\nassert(n == n);\nn = 7 % n;",
            "The assertion holds, but line 3 can divide by zero.",
        ),
        (
            "int n = nondet_int();\nassert(n <= n);\nassert(n >= n);\nn++;",
            "Both assertions hold, but line 4 can overflow.",
        ),
        ("char t[3];\nt[nondet_uint() % 4] = 0;", "Line 2 can access memory out of bounds."),
        (
            "unsigned m; m = 1u << nondet_uint() % 33;",
            "Line 1 can make a shift that C leaves undefined.",
        ),
        ("int m; m = 1 << nondet_uint() % 32;", "Line 1 can make a shift that C leaves undefined."),
        (
            "int m; m = 8 >> -(int)nondet_bool();",
            "Line 1 can make a shift that C leaves undefined.",
        ),
        ("int m = -1; m <<= 1;", "Line 1 can make a shift that C leaves undefined."),
        (
            "int n = nondet_int();\nassert(n != 3);\nn = -n;",
            "The assertion fails at line 2. Also, line 3 can overflow.",
        ),
    ] {
        let headline = report(request(program)).headline();
        assert_eq!(
            (headline.tone, headline.sentence.as_str()),
            (Tone::Fails, sentence),
            "{program}"
        );
    }
}

#[test]
fn without_checks_the_headline_says_what_went_unchecked() {
    let mut request = request("int n = nondet_int(); if (n + 1 < n) assert(n > 9);");
    verifying(&mut request).checks = Some(vec![CCheck::None]);
    let headline = report(request.clone()).headline();
    assert_eq!(headline.tone, Tone::Holds);
    assert!(
        headline
            .sentence
            .ends_with("Not checked: bounds, null, memory, division, overflow and shift.")
    );
    verifying(&mut request).checks = Some(vec![CCheck::None, CCheck::Null]);
    assert!(failure(request).message.contains("stands alone"));
}

#[test]
fn what_looks_like_a_claim_is_never_skipped_in_silence() {
    for (program, line, words) in [
        ("int x = nondet_int();\nif (x > 4 && x < 2)\nassert(x == 9);", 3, "no run reaches"),
        ("for (unsigned i = 5; i >= 0; i--) {}\nassert(1 == 2);", 2, "no run reaches"),
        ("while (1) {}\nassert(0);", 2, "no run reaches"),
        ("while (1) {}\nif (nondet_int()) reach_error();", 2, "no run reaches"),
        ("int x = nondet_int();\nassume(x != x);\nx = 1 / x;", 2, "no run gets past"),
        (
            "void assume_abort_if_not(int c) { if (!c) abort(); }\nint main() {\nassume_abort_if_not(2 < 1); if (1) reach_error(); }",
            3,
            "no run gets past",
        ),
        ("void f(int n) {\nassert(n); }\nint main() { assert(1); }", 2, "`f` is never called"),
        (
            "void need(int c) { assert(c); }\nvoid f() {\nneed(0); }\nint main() { need(1); }",
            3,
            "`f` is never called",
        ),
        (
            "int count;\nvoid tick(void) {\ncount++; assert(count < 3); }",
            3,
            "`count` at its initial value",
        ),
        (
            "int next(void) { static int n;\nassert(n == 0); return n++; }",
            2,
            "`n` at its initial value",
        ),
        ("int main() { assert(1);\nERROR: return 1; }", 2, "this label is no failure"),
        (
            "void my_assert(int c) { if (!c) puts(\"no\"); }\nint main() { my_assert(0); }",
            1,
            "cannot fail",
        ),
        ("void must(int c) { if (!c) exit(2); }\nint main() { must(0); }", 1, "only ends the run"),
        (
            "#define ASSERT(c) if (!(c)) abort()\nint main() {\nASSERT(0); }",
            3,
            "`ASSERT` cannot fail",
        ),
        (
            "#define NDEBUG\n#include <assert.h>\nint main() { assert(0); }",
            3,
            "`assert` cannot fail",
        ),
        ("int main() { int x = 1; x++;\nif (x != 5) abort(); }", 2, "`abort` ends a run"),
        ("/*@ ensures \\result > 0; */\nint f(void) { assert(1); return 0; }", 1, "ACSL"),
        ("int x = 0; assert(!x);\n// @assert x == 1;\n", 2, "ACSL"),
        ("int x = nondet_int();\nassert(0 < x < 10);", 2, "first comparison"),
        ("for (int i = 0; i > 9; i++)\nif (i == 3) reach_error();", 2, "no run reaches"),
        (
            "for (int i = 0; i > 9; i++)\nif (i) goto ERROR;\nreturn 0; ERROR: ;",
            2,
            "no run reaches",
        ),
        (
            "void die(void) { assert(0); }\nint main() { return 0;\nif (1) die(); }",
            3,
            "no run reaches",
        ),
        (
            "void need(int c) { assert(c); }\nint main() { need(1); if (0)\nneed(2 < 1); }",
            3,
            "no run reaches",
        ),
        (
            "void need(int c) { if (!c) { puts(\"no\"); reach_error(); } }\nint main() { need(3 < 2 < 1); }",
            2,
            "first comparison",
        ),
        (
            "void check(int c) { if (c) puts(\"ok\"); else puts(\"no\"); }\nint main() { check(0); }",
            1,
            "cannot fail",
        ),
        ("int x = nondet_int();\nassert(x == 1 || 2);", 2, "always true"),
        ("int x = 1;\nassert(x = 2);", 2, "assigns"),
        ("int x = 1;\nassert(x | 2 == 7);", 2, "compares first"),
        ("assert(\"unreachable\");", 1, "always true"),
        ("\nint main() { return 0; }", 2, "nothing was proved"),
    ] {
        let report = report(request(program));
        assert_eq!(report.headline().tone, Tone::Warned, "{program}");
        let found = warnings(&report);
        assert!(
            found.iter().any(|it| it.0 == line && it.1.contains(words)),
            "{program}: {found:?}"
        );
    }
}

#[test]
fn ordinary_programs_have_no_warning() {
    for program in [
        "int x = nondet_int(); if (x * 0 != 0) assert(0);",
        "int x = nondet_int() & 1; switch (x) { case 0: case 1: break; default: assert(!\"no\"); }",
        "int x = nondet_int(); assume(x == 123456789); assert(x > 0);",
        "int x = nondet_int(); if (x < 0) assume(0); assert(x >= 0);",
        "int main() { if (nondet_uint() >= 0) return 0; reach_error(); }",
        "void __VERIFIER_assert(int c) { if (!c) { ERROR: { reach_error(); abort(); } } } int main() { __VERIFIER_assert(1); }",
        "#define CHECK(c) assert(c)\nint unused(void) { return 1; } int main() { CHECK(2 > 1); }",
        "const int limit = 9; int out; void f(int x) { out = x > limit; assert(out < 2); }",
        "//@{\n/** @param x any */ void f(/*@null@*/ int x) { assert((x < 0) == (0 > x)); assert((x & 1) < 2); }",
        "unsigned m = 1u << nondet_uint() % 32; assert(m);",
        "#define CHECK_BIT(x, n) ((x) >> (n) & 1)\n#define POS(x) ((x) > 0)\nint x = 5; assert(CHECK_BIT(x, 0) & POS(x));",
        "#define ASSERT(c) if (!(c)) goto ERROR\nint main() { ASSERT(1); return 0; ERROR: reach_error(); }",
        "int x = nondet_int(); assume(x > 0); if (x < 0) assume(x > 5); assert((x = 3));",
        "int main() { int *p = malloc(sizeof *p); if (!p) abort(); *p = 1; }",
    ] {
        let report = report(request(program));
        assert_eq!((report.headline().tone, warnings(&report)), (Tone::Holds, vec![]), "{program}");
    }
}

#[test]
fn an_assertion_behind_a_certain_failure_is_not_said_to_hold() {
    let Answer::Verify(answer) = report(request("int z = 0; z = 1 / z; assert(z == 4);")).answer
    else {
        panic!("not of verify")
    };
    let assertion = answer.properties.iter().find(|it| it.kind == "assertion").unwrap();
    assert!(assertion.unreached);
}

#[test]
fn a_spec_selects_one_property_and_nothing_else() {
    let overflows = "int main() { int x = nondet_int(); x++; if (x != x) reach_error(); }";
    let calls = "void reach_error() {} int main() { int a[2]; a[1] = 1; reach_error(); a[1]++; }";
    let overruns = "int a[2]; int main() { a[nondet_uint() % 3] = 0; if (0) reach_error(); }";
    let shifts = "int main() { int x = 3; x <<= 30; if (0) reach_error(); }";
    let specs = [CSpec::NoOverflow, CSpec::UnreachCall, CSpec::ValidMemsafety, CSpec::NoOverflow];
    for (program, broken) in [overflows, calls, overruns, shifts].into_iter().zip(specs) {
        for spec in &specs[..3] {
            let fails = report(under(*spec, program)).headline().tone == Tone::Fails;
            assert_eq!(fails, *spec == broken, "{spec:?} of {program}");
        }
    }
    let report = report(under(CSpec::UnreachCall, "int main() { assert(0); reach_error(); }"));
    assert_eq!(report.headline().tone, Tone::Warned);
    assert!(failure(under(CSpec::Termination, calls)).message.contains("`termination`"));
}

#[test]
fn a_property_file_is_known_by_its_formulas() {
    let check = |formula| format!("CHECK( init(main()), LTL({formula}) )\r\n");
    let memory = ["G valid-free", "G valid-deref", "G valid-memtrack"].map(check).concat();
    assert_eq!(CSpec::of_file(&memory), Some(CSpec::ValidMemsafety));
    assert_eq!(CSpec::of_file(&check("G ! call(reach_error())")), Some(CSpec::UnreachCall));
    assert_eq!(CSpec::of_file(&check("G ! overflow")), Some(CSpec::NoOverflow));
    for other in
        [check("G ! data-race"), check("G valid-free"), check("G ! overflow").replace("main", "f")]
    {
        assert_eq!(CSpec::of_file(&other), None, "{other}");
    }
}

#[test]
fn an_exercise_warns_of_a_failure_that_it_does_not_ask_about() {
    let program = "int i = 0, s = nondet_int();\nwhile (i < 3) { i++;\ns++; }\nassert(i == 3);";

    let (kind, answers) = (ExerciseKind::Invariant, vec!["i <= 3".into()]);
    let exercise = Exercise { kind, answers, ..Exercise::default() };
    let report = report(Request::of(ExerciseRequest { exercise, ..Default::default() }, program));
    assert_eq!(report.headline().verdict, "Correct");
    assert_eq!(
        warnings(&report),
        [(3, "this can overflow, which the exercise does not ask about")]
    );
}
