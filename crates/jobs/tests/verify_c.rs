//! `verify` on C: each verdict with its evidence, in the program's own words.

#[path = "verify_c/arrays.rs"]
mod arrays;
mod common;
#[path = "verify_c/defaults.rs"]
mod defaults;
#[path = "verify_c/sizes.rs"]
mod sizes;
#[path = "verify_c/stories.rs"]
mod stories;

use common::verifying;
use common::{failure, report};
use entail_api::Safety::{Safe, Unsafe};
use entail_api::{Answer, CCheck, DataModel, Job, Language, Request, Safety, VerifyAnswer};

const COUNT: &str = "int main() {\n  int n = 0;\n  while (n < 12) n++;\n  assert(n == 12); }";

/// For the assertions alone.
fn request(program: &str) -> Request {
    let mut request = Request::new(Job::Verify, program);
    request.timeout = Some(120.0);
    verifying(&mut request).checks = Some(vec![CCheck::None]);
    request
}

#[track_caller]
fn check(request: Request, expected: &[Safety]) -> VerifyAnswer {
    let Answer::Verify(answer) = report(request).answer else { panic!("not of verify") };
    assert_eq!(answer.properties.iter().map(|it| it.verdict).collect::<Vec<_>>(), expected);
    assert_eq!(answer.inputs.is_some(), expected.contains(&Unsafe));
    assert!(answer.certificate.is_some() || !expected.contains(&Safe));
    answer
}

#[track_caller]
fn solved(script: &str) -> String {
    let Answer::Solve(answer) = report(Request::new(Job::Solve, script)).answer else { panic!() };
    answer.output
}

#[test]
fn a_loop_gets_its_invariant_and_its_clauses_stand_alone() {
    let answer = check(request(COUNT), &[Safe]);
    let details = answer.c.unwrap();
    let [invariant] = &details.invariants[..] else { panic!("{:?}", details.invariants) };
    assert_eq!((invariant.place.line, invariant.kind.as_str()), (3, "invariant"));
    // As C, it holds at the head, and with the exit condition it gives the assertion.
    let text = &invariant.text;
    let program = format!(
        "int n = __VERIFIER_nondet_int(); if (0 <= n && n <= 12) assert({text}); if (n > 12) assert(!({text}));"
    );
    check(request(&program), &[Safe, Safe]);
    assert!(solved(&answer.certificate.unwrap()).lines().all(|line| line == "unsat"));
    let mut clauses = request(&details.clauses.unwrap());
    verifying(&mut clauses).checks = None;
    assert_eq!(check(clauses, &[Safe]).language, Language::Smtlib);
}

#[test]
fn a_label_is_the_failure_of_a_program_without_assertions() {
    let program = "int main() {\nint a = 1;\nif (a < 2) { a++; a++; }\nif (a == 3) {\nERROR:\nreturn 1; }\nreturn 0; }";
    let trace = check(request(program), &[Unsafe]).trace.unwrap();
    let lines: Vec<usize> = trace.iter().map(|step| step.at.as_ref().unwrap().place.line).collect();
    assert_eq!(lines, [2, 3, 3, 3, 4, 5]);
    assert_eq!(
        trace.iter().map(|step| &step.values["a"]).collect::<Vec<_>>(),
        ["1", "1", "2", "3", "3", "3"]
    );
}

#[test]
fn each_assertion_has_its_own_verdict() {
    let program = "int x = __VERIFIER_nondet_int(), i = 0;
        while (i < x) i++;
        assert(i >= 0);
        assert(x != -123456);
        assert(i >= x);";
    let answer = check(request(program), &[Safe, Unsafe, Safe]);
    assert_eq!(answer.inputs.unwrap(), ["-123456"]);
    let failure = answer.properties[1].failure.as_ref().unwrap();
    assert!(!failure.uses_indeterminate && failure.harness.as_ref().unwrap().contains("123456"));
    assert_eq!(solved(failure.path_formula.as_ref().unwrap()).trim(), "sat");
}

#[test]
fn what_holds_only_of_unbounded_integers_is_unsafe() {
    let program = "int x = __VERIFIER_nondet_int(); if (x > 0) { while (__VERIFIER_nondet_int()) x++; assert(x > 0); }";
    check(request(program), &[Unsafe]);
}

#[test]
fn the_data_model_decides_the_width_of_long() {
    for (model, verdict) in [(DataModel::Lp64, Safe), (DataModel::Ilp32, Unsafe)] {
        let mut request = request("long x = __VERIFIER_nondet_int(); assert(x + 1 > x);");
        verifying(&mut request).data_model = Some(model);
        check(request, &[verdict]);
    }
}

#[test]
fn a_failure_that_rests_on_an_uninitialised_value_says_so() {
    let answer = check(request("int main() { int x; assert(x != 5); }"), &[Unsafe]);
    assert!(answer.properties[0].failure.as_ref().unwrap().uses_indeterminate);
}

#[test]
fn an_unchecked_null_pointer_hides_no_failure() {
    check(request("int main() { int *p = 0; assert(*p == 1); }"), &[Unsafe]);
}

#[test]
fn a_recursive_function_gets_a_summary() {
    let program = "int copy(int n) { return n <= 0 ? 0 : copy(n - 1) + 1; }
        int main() { int n = __VERIFIER_nondet_int(); if (n >= 0) assert(copy(n) == n); }";
    let invariants = check(request(program), &[Safe]).c.unwrap().invariants;
    assert!(
        invariants.iter().any(|it| it.kind == "summary" && it.text.contains("\\result")),
        "{invariants:?}"
    );
}

#[test]
fn the_checks_that_are_named_are_made() {
    let program = "int main() { int a[4] = {0}; unsigned i = __VERIFIER_nondet_uint();
        if (i <= 4) a[i] = 1;
        if (i > 9 && i < 5)
            i = 0;
        return 8u / (i | 1u); }";
    check(request(program), &[]);
    let mut request = request(program);
    verifying(&mut request).checks =
        Some(vec![CCheck::Bounds, CCheck::Division, CCheck::Unreachable]);
    let answer = check(request, &[Unsafe, Safe]);
    assert_eq!(answer.inputs.unwrap(), ["4"]);
    assert_eq!(answer.c.unwrap().unreachable.iter().map(|it| it.line).collect::<Vec<_>>(), [4]);
}

#[test]
fn c_is_told_from_lustre_and_its_options_are_its_own() {
    let lustre =
        "/* C's comment */ const n = 1; node f(x: int) returns (ok: bool); let ok = true; tel";
    for text in [COUNT, "// node\n#include <assert.h>", "\u{feff}const int n = 1;", "assert(1);"] {
        assert_eq!(Language::of_program(text), Language::C, "{text}");
    }
    for text in [lustre, "-- int x;\nnode f", "(* { *) node f", "type t = int;", ""] {
        assert_eq!(Language::of_program(text), Language::Lustre, "{text}");
    }
    let mut request = request(lustre);
    verifying(&mut request).checks = Some(vec![CCheck::Null]);
    assert!(failure(request).message.contains("for C alone"));
}

#[test]
fn a_state_machine_is_proved() {
    let program = "int state = 100, stage = 0;
        while (__VERIFIER_nondet_int()) {
            if (state == 100) { state = __VERIFIER_nondet_int() ? 250 : 170; stage = 1; }
            else if (state == 170) { state = 310; stage = 2; }
            else if (state == 250) { assert(stage == 1); state = 170; }
            else { assert(stage == 2); state = 100; }
        }";
    check(request(program), &[Safe, Safe]);
}
