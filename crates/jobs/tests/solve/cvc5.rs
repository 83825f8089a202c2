//! Scripts on cvc5, and each solver as the other's check.

use entail_api::{Answer, Outcome, Request, SolveRequest, Solver};
use expect_test::expect;

use super::{XY, answer};
use crate::common::{HARD, run};

fn on(solver: Solver, script: &str) -> Request {
    Request::of(SolveRequest { solver: Some(solver) }, format!("{XY}{script}"))
}

/// For each script: its output, the evidence of its checks and its warnings, or its error.
fn told(solver: Solver, scripts: &[&str]) -> String {
    let tell = |script: &&str| {
        let request = match script.split_once('\n') {
            Some((options, rest)) => {
                Request { input: format!("{options}{XY}{rest}"), ..on(solver, "") }
            }
            None => on(solver, script),
        };
        let report = match run(request) {
            Outcome::Answered(report) => report,
            Outcome::Failed { error } => {
                return format!("error at {:?}: {}\n", error.column, error.message);
            }
        };
        let Answer::Solve(answer) = report.answer else { panic!("{report:?}") };
        let mut parts = vec![answer.output.split_whitespace().collect::<Vec<_>>().join(" ")];
        parts.extend(
            answer.checks.iter().map(|it| format!("{:?} {:?}", it.evidence, it.checked_by)),
        );
        parts.extend(report.warnings.into_iter().map(|warning| warning.message));
        parts.join(" | ") + "\n"
    };
    scripts.iter().map(tell).collect()
}

#[test]
fn answers_have_their_evidence() {
    let scripts = [
        "(assert (= (* 2 x) 6 y)) (check-sat) (get-model) (check-sat-assuming ((> x y)))",
        "(assert (> x 0)) (push 2) (assert (< x 0)) (check-sat) (pop 2) (check-sat)",
        "(declare-fun f (Int) Int) (assert (= (f x) (+ 1 (f y)) (div x 0))) (check-sat)",
        "(declare-sort U 0) (declare-const u U) (declare-fun g (U) U) (assert (distinct u (g u))) (check-sat)",
        "(assert (forall ((i Int)) (=> (> i x) (> i 3)))) (check-sat)",
        "(declare-const x' Int) (assert (= x' 2)) (set-info :status unsat) (check-sat)",
        "(set-logic QF_LIA)\n(assert false) (reset) (set-logic QF_LRA) (declare-const x Real) (check-sat)",
        "(set-option :produce-unsat-cores true)\n(assert (! (> y 0) :named a)) (assert (! (< x x) :named b)) (check-sat) (get-unsat-core)",
        "(set-option :print-success true)\n(set-info :a b) (set-option :smt.mbqi true) (check-sat)",
        "(echo \"unsat\") (simplify (+ x 0 x))",
    ];
    expect![[r#"
        sat ( (define-fun x () Int 3) (define-fun y () Int 6) ) unsat | Evaluated [] | SolvedTwice [Z3]
        unsat sat | SolvedTwice [Z3] | Evaluated []
        sat | Evaluated []
        sat | SolvedTwice [Z3]
        sat | SolvedTwice [Z3]
        sat | Evaluated []
        sat | SolvedTwice [Z3]
        unsat ( b ) | SolvedTwice [Z3]
        success success success success unsupported sat | Evaluated [] | cvc5 does not take `(set-option :smt.mbqi true)`, so it is ignored
        "unsat" (* 2 x)
    "#]].assert_eq(&told(Solver::Cvc5, &scripts));
}

#[test]
fn what_cvc5_lacks_or_must_not_do_is_named() {
    let scripts = [
        "(maximize x) (check-sat)",
        "(check-sat) (eval x) (get-unsat-core) (check-sat)",
        "(assert (> x z))",
        "(assert (implies true false))",
        "(pop 1) (check-sat)",
        "(include \"a\")",
        "(declare-oracle-fun f (Int) Int a)",
        "(set-option :regular-output-channel \"a\")",
        "(set-option :filesystem-access true)",
        "(set-option :out \"a\") (set-option :in \"a\") (set-option :write-partitions-to \"a\") (get-option :out) (get-option :in) (get-option :filesystem-access)",
    ];
    expect![[r#"
        error at Some(1): cvc5 has no command `maximize`
        sat (error "line 2 column 13: cvc5 has no command `eval`") (error "line 2 column 22: cvc5 says: cannot get unsat core unless explicitly enabled (try --produce-unsat-cores)") sat | Evaluated [] | Evaluated [] | `eval` failed: cvc5 has no command `eval` | `get-unsat-core` failed: cvc5 says: cannot get unsat core unless explicitly enabled (try --produce-unsat-cores)
        error at Some(14): `z` is not declared
        error at Some(1): cvc5 says: Symbol 'implies' not declared as a variable
        error at Some(1): this pops more levels than were pushed
        error at Some(2): `include` is refused: it reads or writes files
        error at Some(2): `declare-oracle-fun` is not a command that Entail runs
        error at Some(13): `:regular-output-channel` is refused: it reads or writes files
        error at Some(13): `:filesystem-access` is refused: it reads or writes files
        stdout stdin false | the option `:out` is ignored | the option `:in` is ignored | the option `:write-partitions-to` is ignored
    "#]].assert_eq(&told(Solver::Cvc5, &scripts));
}

#[test]
fn cvc5_confirms_z3_where_it_reads_the_script() {
    let scripts = [
        "(assert (< x y x)) (check-sat)",
        "(set-option :smt.mbqi false)\n(push) (assert (< x x)) (check-sat) (pop) (check-sat-assuming (false))",
        "(assert (implies (<= x x) (< x x))) (check-sat)",
    ];
    expect![[r#"
        unsat | SolvedTwice [Cvc5]
        unsat unsat | SolvedTwice [Cvc5] | SolvedTwice [Cvc5]
        unsat | SolvedTwice [Z3]
    "#]]
    .assert_eq(&told(Solver::Z3, &scripts));
}

#[test]
fn answers_before_the_time_limit_stand() {
    let script = format!("(check-sat) {HARD} (check-sat) (get-model) (check-sat)");
    let answer = answer(Request { timeout: Some(1.5), ..on(Solver::Cvc5, &script) });
    assert_eq!(answer.output, "sat\nunknown\nunknown\n");
    assert_eq!(answer.checks[1].reason.as_deref(), Some("the time limit was reached"));
}
