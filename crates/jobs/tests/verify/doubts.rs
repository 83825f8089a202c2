//! The warnings beside verdicts on Lustre, Horn clauses and sequences.

use entail_api::{Job, Language, Request};
use entail_present::prelude::*;

use crate::common::{failure, report};

/// The verdict, and of each warning the text that it blames and a part of its message.
#[track_caller]
fn check(job: Job, text: &str, verdict: &str, expected: &[(&str, &str)]) {
    check_request(Request::new(job, text), verdict, expected);
}

#[track_caller]
fn check_request(request: Request, verdict: &str, expected: &[(&str, &str)]) {
    let text = request.input.clone();
    let report = report(request);
    let context = format!("{text}\n{:?}", report.warnings);
    assert_eq!(
        (&*report.headline().verdict, report.warnings.len()),
        (verdict, expected.len()),
        "{context}"
    );
    for (warning, (blamed, message)) in report.warnings.iter().zip(expected) {
        let line = text.lines().nth(warning.line - 1).unwrap();
        let found: String = line.chars().skip(warning.column - 1).take(warning.length).collect();
        assert!(found == *blamed && warning.message.contains(message), "`{found}` in {context}");
    }
}

fn node(body: &str) -> String {
    format!("node top(i, j: int) returns (n: int);\nlet n = 0 -> pre n + 1;\n{body}\ntel")
}

#[test]
fn a_premise_that_never_holds_is_warned_of() {
    check(Job::Verify, &node("check false provided n < 0;"), "Unsafe", &[("n < 0", "in no run")]);
    check(Job::Verify, &node("check n > 3 provided n = 5;"), "Safe", &[]);
    let modes = "node top(i: int) returns (o: int); (*@contract
        mode always (ensure o = i;);
        mode never (require i > 2; require i < 1; ensure false;); *) let o = i; tel";
    check(Job::Verify, modes, "Unsafe", &[("never", "mode is active in no run")]);

    let called = |calls: &str| {
        format!("node Big(k: int) returns (); let check k > 1 provided k > 5; tel\n{}", node(calls))
    };
    check(Job::Verify, &called("() = Big(0); () = Big(i);"), "Safe", &[]);
    check(Job::Verify, &called("() = Big(0);"), "Safe", &[("k > 5", "premise")]);
    let idle = called("() = Big(i); () = condact(n < 0, Big(j));");
    check(Job::Verify, &idle, "Safe", &[("Big(j)", "call is active in no run")]);
}

#[test]
fn an_implication_whose_left_side_never_holds_is_warned_of() {
    let never = [("n < 0", "in no run")];
    check(Job::Verify, &node("check n < 0 => i = 7;"), "Safe", &never);
    check(Job::Verify, &node("check true -> n < 0 => i = 7;"), "Safe", &never);
    check(Job::Verify, &node("check n = 5 => n > 3;"), "Safe", &[]);
    check(Job::Verify, &node("check n < 0 => false;"), "Safe", &[]);
}

#[test]
fn an_imported_inputs_subrange_is_assumed_of_any_argument() {
    let program = |claim: &str| {
        format!(
            "contract Small(k: subrange [0, 5] of int) returns (); let guarantee k < 9; tel
            node top(i: int) returns (); con import Small(i + 1) returns (); noc
            let check {claim}; tel"
        )
    };
    check(Job::Verify, &program("i < 5"), "Safe", &[]);
    check(Job::Verify, &program("i < 4"), "Unsafe", &[]);
}

#[test]
fn the_assumption_that_ends_every_run_is_blamed() {
    let body = |middle: &str| node(&format!("assert i > 0; {middle} assert j > 0; check n >= 0;"));
    check(Job::Verify, &body("assert i < 0;"), "Safe", &[("assert i < 0;", "can never hold")]);
    check(Job::Verify, &body("assert n < 3;"), "Safe", &[("assert n < 3;", "after step 2")]);
    check(Job::Verify, &body("assert i > n;"), "Safe", &[]);
}

#[test]
fn only_a_verdict_that_rests_on_a_division_by_zero_is_warned_of() {
    let rests = "rests on a division by zero";
    let guarded = "(if j = 0 then 0 else 6 div j)";
    for (claim, verdict, expected) in [
        (format!("{guarded} <= 6"), "Safe", &[][..]),
        (format!("{guarded} <= 5"), "Unsafe", &[]),
        ("j > 0 => 6 mod j <= 6".into(), "Safe", &[]),
        ("n div 2 <= n".into(), "Safe", &[]),
        ("n > 1 and 6 div 0 > 0".into(), "Unsafe", &[]),
        (
            format!("{guarded} <= 6 and (true -> 7 mod 0 = pre (7 mod 0))"),
            "Safe",
            &[("(7 mod 0)", rests)],
        ),
        (format!("{guarded} <= 6 and 8 div j <= 8"), "Unsafe", &[("8 div j", rests)]),
    ] {
        check(Job::Verify, &node(&format!("check {claim};")), verdict, expected);
    }
}

#[test]
fn a_read_outside_an_array_is_any_value_or_jkinds_zero() {
    let program = |ty: &str, claim: &str| {
        format!("node top(i, j: int) returns (a: {ty}); let a = [0, 1]; check {claim}; tel")
    };
    let any = [("a[i]", "gives any value")];
    check(Job::Verify, &program("int^2", "a[i] <= 1"), "Unsafe", &any);
    check(Job::Verify, &program("int^2", "i = j => a[i] = a[j]"), "Safe", &[]);
    check(Job::Verify, &program("int[2]", "a[i] <= 1"), "Safe", &[("a[i]", "zero in JKind")]);
    check(
        Job::Verify,
        &program("int[2]", "i = 5 => a[i] > 0"),
        "Unsafe",
        &[("a[i]", "zero in JKind")],
    );
    for ty in ["int^2", "int[2]"] {
        check(Job::Verify, &program(ty, "0 <= i and i < 2 => a[i] <= 1"), "Safe", &[]);
        check(Job::Verify, &program(ty, "i = 1 => a[i] = 0"), "Unsafe", &[]);
    }
}

#[test]
fn jkinds_zero_is_the_same_outside_an_array_of_any_size() {
    for size in [2, 40, 100_000] {
        let program = |claim: &str| {
            format!("node top(i: int; a: bool[{size}]) returns (); let check {claim}; tel")
        };
        let zero = [("a[i]", "zero in JKind")];
        check(Job::Verify, &program("i < 0 => not a[i]"), "Safe", &zero);
        check(Job::Verify, &program(&format!("i = {size} => a[i]")), "Unsafe", &zero);
        check(Job::Verify, &program("i = 1 => a[i] = a[1]"), "Safe", &[]);
        check(Job::Verify, &program("i = 1 => not a[i]"), "Unsafe", &[]);
    }
}

#[test]
fn the_readers_warnings_reach_each_job() {
    let text = node("check n >= 0; -- %PROPERTY n < 0;");
    let expected = [("-- %PROPERTY n < 0;", "skipped as a comment")];
    check(Job::Verify, &text, "Safe", &expected);
    let mut explain = Request::new(Job::Explain, &*text);
    explain.language = Some(Language::Lustre);
    check_request(explain, "Unsatisfiable", &expected);
    let mut exercise = Request::new(Job::Exercise, &*text);
    exercise.get_mut::<entail_api::ExerciseRequest>().unwrap().exercise =
        serde_json::from_str(r#"{"kind": "invariant", "answers": ["n >= 0"]}"#).unwrap();
    check_request(exercise, "Correct", &expected);

    let refusal = failure(Request::new(Job::Verify, node("--%PROPRETY n < 0;")));
    assert!(refusal.line == Some(3) && refusal.message.contains("skipped"), "{refusal:?}");
}

#[test]
fn a_warning_that_repeats_leaves_room_for_the_others() {
    let text = node(&format!("check n >= 0 or 0{} > 0 provided i > i;", " + pre i".repeat(60)));
    let unguarded = ("pre i", "unguarded");
    check(Job::Verify, &text, "Unsafe", &[unguarded, unguarded, unguarded, ("i > i", "premise")]);
}

#[test]
fn horn_clauses_that_cannot_fail_or_are_not_read_are_warned_of() {
    let (declared, fact) = ("(declare-fun p (Int) Bool)", "(assert (p 0))");
    let (step, query) = ("(assert (=> (p 0) (p 1)))", "(assert (not (p 2)))");
    let script = |commands: &[&str]| [&[declared], commands].concat().join("\n");
    check(Job::Verify, &script(&[fact, step, query, "(check-sat) (exit)"]), "Safe", &[]);
    check(Job::Verify, &script(&[fact, step]), "Safe", &[(step, "no clause is a query")]);
    check(Job::Verify, &script(&[step, query]), "Safe", &[(query, "from a fact to `p`")]);
    check(Job::Verify, &script(&[fact, query, "(exit)", step]), "Safe", &[(step, "after `exit`")]);
    let late = "(declare-rel p (Int)) (query p) (rule (p 0))";
    check(Job::Verify, late, "Unsafe", &[("(rule (p 0))", "queries before it")]);
}

#[test]
fn a_viper_proof_that_says_little_is_warned_of() {
    let holds = |contract: &str, expected| {
        let text = format!(
            "method first(k: Int) requires k > 0 ensures k ≥ 2 − 1\nmethod m(s: Seq[Int], k: Int)\n{contract}\n{{}}"
        );
        check(Job::Sequences, &text, "Holds", expected);
    };
    holds("requires |s| > k requires k > 0 ensures |s| > 1", &[]);
    holds("requires k > |s| && k < 0 ensures false", &[("k > |s| && k < 0", "can never hold")]);
    holds("ensures 4 / k == 4 / k", &[("4 / k == 4 / k", "division by zero")]);
    holds("requires k > 0 ensures 4 / k == 4 / k", &[]);
    holds("ensures k == k ensures s[k] == s[k]", &[("s[k] == s[k]", "out of range")]);
    holds("ensures forall i: Int :: 0 <= i < |s| ==> s[i] == s[i]", &[]);
    holds("requires k > 0", &[("m", "no `ensures`")]);
    holds("returns (r: Int) requires r > 0 ensures r > 0", &[("r > 0", "the result `r`")]);
    holds("ensures true //@ ensures false", &[("//@ ensures false", "skipped as a comment")]);
    holds("ensures true /* ensures |s| > k */", &[("/* ensures |s| > k */", "skipped")]);
    holds("ensures k == k // 2", &[("// 2", "starts a comment")]);
    holds("ensures true // ensures that k is in s", &[]);
}

#[test]
fn a_viper_counterexample_that_rests_on_an_undefined_value_is_warned_of() {
    for (claim, words) in
        [("1 / k <= 1", "division by zero"), ("|s| > 0 || s[0] > 0", "out of range")]
    {
        let text = format!("method m(s: Seq[Int], k: Int)\nensures {claim}\n{{}}");
        check(Job::Sequences, &text, "Fails", &[(claim, words)]);
    }
}

#[test]
fn what_a_script_of_sequences_leaves_undecided_is_warned_of() {
    let script =
        |rest: &str| format!("(declare-const s (Seq Int)) (assert (> (seq.len s) 0)) {rest}");
    let sat = |rest: &str, expected| check(Job::Sequences, &script(rest), "Satisfiable", expected);
    sat("(check-sat) (get-model) (get-value (s)) (exit)", &[]);
    sat("(check-sat) (assert false)", &[("(assert false)", "no check sees")]);
    sat("(push) (assert false) (pop) (check-sat)", &[("(assert false)", "no check sees")]);
    sat("(check-sat) (simplify s)", &[("(simplify s)", "is skipped")]);
    sat("(check-sat) (exit) (assert false)", &[("(assert false)", "after `exit`")]);
    check(Job::Sequences, &script(""), "Done", &[("(assert (> (seq.len s) 0))", "no check")]);
}
