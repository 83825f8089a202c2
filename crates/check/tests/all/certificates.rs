//! What the solvers are given, and who is named as having confirmed it.

use std::time::Duration;

use entail_check::{Certificate, Checked, Checker, Confirmers, Script, Unproved};
use entail_logic::{Pool, Term};
use entail_solver::{Budget, Context, Session, cvc5};

use crate::common::{ample, check, read};

fn implies(checker: Checker, pool: &mut Pool, a: &str, b: &str) -> Result<Checked<Term>, Unproved> {
    let (a, b) = (read(pool, a), read(pool, b));
    checker.implication(pool, ("A", a), ("B", b))
}

#[test]
fn a_script_answers_unsat_on_both_solvers_whatever_its_symbols_are_called() {
    let (pool, mut all) = (&mut Pool::new(), Certificate::default());
    for (a, b) in
        [("x > 5", "x > 3"), ("A && B", "B || A"), ("forall A: int. f(A) > 0", "f(1) > 0")]
    {
        let checked = check(|it| implies(it, pool, a, b)).unwrap();
        assert_eq!(checked.certificate().confirmers(), Confirmers::Both);
        all.append(checked.certificate());
    }
    let script = all.script(pool);
    let twice = Script::joined([&script, &script]).unwrap();
    let answers = "unsat\n".repeat(6);
    assert_eq!(Session::new(Context::new()).ask(twice.text(), &ample()).unwrap(), answers);
    let second = cvc5::Session::new(&[("incremental", "true")]).run(script.text(), &ample());
    assert_eq!(second.unwrap(), "unsat\n".repeat(3));
}

#[test]
fn an_interim_check_names_cvc5_only_once_it_is_seconded() {
    let (pool, context) = (&mut Pool::new(), Context::new());
    let checked = implies(Checker::interim(&context, &ample()), pool, "x > 5", "x > 3").unwrap();
    assert_eq!(checked.certificate().confirmers(), Confirmers::Z3);
    let seconded = |pool: &mut Pool, budget| checked.certificate().clone().seconded(pool, &budget);
    assert_eq!(seconded(pool, Budget::new(Duration::ZERO)).unwrap().confirmers(), Confirmers::Z3);
    assert_eq!(seconded(pool, ample()).unwrap().confirmers(), Confirmers::Both);
}

#[test]
fn a_solver_is_named_for_two_proofs_only_if_it_confirmed_both_or_was_needed() {
    use Confirmers::{Between, Both, Cvc5, Nobody, Z3};
    let table = [
        (Both, Z3, Z3),
        (Both, Cvc5, Cvc5),
        (Z3, Cvc5, Between),
        (Nobody, Both, Both),
        (Both, Between, Between),
    ];
    for (first, second, together) in table {
        assert_eq!([first.and(second), second.and(first)], [together; 2]);
    }
}

#[test]
fn without_time_nothing_is_proved() {
    let (context, budget) = (Context::new(), Budget::new(Duration::ZERO));
    let result = implies(Checker::new(&context, &budget), &mut Pool::new(), "x > 5", "x > 3");
    assert!(matches!(result, Err(Unproved::Unknown(_))));
}

#[test]
fn a_script_that_the_solvers_cannot_read_proves_nothing() {
    let text = "(declare-fun abs (Int) Int) (assert (>= (abs 1) 0))";
    assert!(check(|it| implies(it, &mut Pool::new(), "true", text)).is_err());
}
