//! The binding of cvc5, against the real library.

use std::time::Duration;

use entail_solver::cvc5::{self, Session};
use entail_solver::{Answer, Budget, OUT_OF_TIME};

use crate::common::ample;

const X: &str = "(set-logic ALL) (declare-const x Int)";

#[test]
fn the_library_is_the_tested_release() {
    let printed = Session::new(&[]).run("(get-info :version)", &ample()).unwrap();
    assert!(printed.contains(cvc5::VERSION), "{printed}");
}

#[test]
fn a_session_keeps_its_state() {
    let mut session = Session::new(&[("incremental", "true"), ("produce-models", "true")]);
    assert_eq!(
        session.check(&format!("{X} (assert (< 3 x 5)) (check-sat)"), &ample()),
        Answer::Sat
    );
    assert_eq!(session.run("(get-value (x))", &ample()).unwrap(), "((x 4))\n");
    assert_eq!(session.check("(assert (> x 4)) (check-sat)", &ample()), Answer::Unsat);
}

#[test]
fn a_script_with_any_fault_decides_nothing() {
    for fault in ["(assert y)", "(assert (+ x 1))", "(pop 1)", "(assert", "\0", "(check-sat)"] {
        let script = format!("{X} (assert false) {fault} (check-sat)");
        let answer = Session::new(&[]).check(&script, &ample());
        assert!(matches!(answer, Answer::Unknown(_)), "{fault}: {answer:?}");
    }
}

#[test]
fn a_late_answer_is_not_taken_for_the_next() {
    let cubes = "(declare-const y Int) (declare-const z Int)
        (assert (= (+ (* x x x) (* y y y) (* z z z)) 33)) (check-sat)";
    let (mut session, late) = (Session::new(&[]), Answer::Unknown(OUT_OF_TIME.into()));
    assert_eq!(
        session.check(&format!("{X} {cubes}"), &Budget::new(Duration::from_millis(50))),
        late
    );
    assert!(matches!(session.check("(check-sat)", &ample()), Answer::Unknown(_)));
}

#[test]
fn nothing_runs_after_the_error_that_breaks_it() {
    let [zeros, ones] = [0, 1].map(|it| format!("(store ((as const (Array Int Int)) {it}) x 0)"));
    let arrays = "(declare-const a (Array Int Int))";
    let script = format!("{X} {arrays} (assert (= a {zeros})) (assert (= a {ones})) (check-sat)");
    let mut session = Session::new(&[("incremental", "true")]);
    let printed = session.run(&format!("{script} (echo \"next\")"), &ample()).unwrap();
    assert!(printed.contains("write-chains") && !printed.contains("next"), "{printed}");
    assert!(session.run("(check-sat)", &ample()).is_err());
}
