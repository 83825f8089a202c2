//! What each engine is there for, on one small system each.

use std::time::Duration;

use entail_engines::horn::{Outcome, check_horn};
use entail_engines::{Settings, Stop, Strategy};
use entail_logic::Pool;
use entail_solver::{Budget, Context};
use entail_systems::read_horn;

/// Clauses about `p`, whose arguments and variables `x`, `y` and `z` have this sort.
fn outcome(engine: Strategy, sort: &str, clauses: &[&str]) -> Outcome {
    let variables = format!("(x {sort}) (y {sort}) (z {sort}) (u {sort}) (v {sort})");
    let mut script = format!("(declare-fun p ({sort} {sort} {sort}) Bool)");
    script.extend(clauses.iter().map(|it| format!("(assert (forall ({variables}) {it}))")));
    let (mut pool, budget) = (Pool::new(), Budget::new(Duration::from_secs(120)));
    let system = read_horn(&mut pool, &script).unwrap().system;
    let settings = Settings { engine, ..Settings::default() };
    let verdict = check_horn(&Context::new(), &mut pool, &system, &settings, &budget);
    assert_eq!(verdict.engine.is_none(), matches!(verdict.outcome, Outcome::Unknown(_)));
    verdict.outcome
}

#[track_caller]
fn proves(engine: Strategy, sort: &str, clauses: &[&str]) {
    let found = outcome(engine, sort, clauses);
    assert!(matches!(found, Outcome::Safe(_)), "{found:?}");
}

#[track_caller]
fn steps(engine: Strategy, clauses: &[&str]) -> usize {
    match outcome(engine, "Int", clauses) {
        Outcome::Unsafe(derived) => derived.tuples.len(),
        other => panic!("{other:?}"),
    }
}

/// `y` is the Fibonacci number at `x`.
const FIBONACCI: [&str; 4] = [
    "(p 0 0 0)",
    "(p 1 1 0)",
    "(=> (and (p x y z) (p u v z) (= u (+ x 1))) (p (+ x 2) (+ y v) z))",
    "(=> (and (p x y z) (= y 8)) false)",
];

#[test]
fn invariants_split_a_loop_into_phases() {
    let step = "(=> (p x y z) (p (+ x 1) (ite (< x 700) (+ y 3) (- y 1)) z))";
    proves(Strategy::Invariants, "Int", &["(p 0 0 0)", step, "(=> (p 2800 y z) (= y 0))"]);
}

#[test]
fn invariants_find_a_polynomial() {
    let step = "(=> (and (p x y z) (< x z)) (p (+ x 1) (+ y x 1) z))";
    let query = "(=> (and (p x y z) (>= x z)) (= (* 2 y) (+ (* z z) z)))";
    proves(Strategy::Invariants, "Int", &["(=> (>= z 0) (p 0 0 z))", step, query]);
}

#[test]
fn invariants_find_a_remainder_of_bit_vectors() {
    let step = "(=> (p x y z) (p (bvadd x (bvmul u #x0400)) y z))";
    let query = "(=> (p x y z) (distinct x #x0201))";
    proves(Strategy::Invariants, "(_ BitVec 16)", &["(p #x0001 y z)", step, query]);
}

#[test]
fn runs_find_a_deep_derivation() {
    let step = "(=> (p x y z) (p (+ x 1) (+ y 2) z))";
    assert_eq!(steps(Strategy::Invariants, &["(p 0 0 0)", step, "(=> (p x y z) (< y 900))"]), 452);
}

#[test]
fn bmc_finds_a_shortest_derivation() {
    let step = "(=> (and (p x y z) (<= 1 u 3)) (p (+ x u) y z))";
    assert_eq!(steps(Strategy::Bmc, &["(p 0 0 0)", step, "(=> (p x y z) (distinct x 10))"]), 6);
}

#[test]
fn derivations_may_branch() {
    for engine in [Strategy::Bmc, Strategy::Spacer, Strategy::Invariants] {
        assert!(steps(engine, &FIBONACCI) >= 8);
    }
}

#[test]
fn a_proof_with_depth_three_becomes_a_solution() {
    let clauses = ["(p 1 2 3)", "(=> (p x y z) (p y z x))", "(=> (p x y z) (> x 0))"];
    proves(Strategy::KInduction, "Int", &clauses);
}

#[test]
fn k_induction_says_that_it_needs_linear_clauses() {
    let found = outcome(Strategy::KInduction, "Int", &FIBONACCI);
    assert_eq!(found, Outcome::Unknown(Stop::Incomplete("k-induction needs linear clauses")));
}

#[test]
fn a_proof_by_induction_that_cannot_be_projected_keeps_a_quantifier() {
    let clauses =
        ["(p 1 2 3)", "(=> (p x y z) (p y z x))", "(=> (p x y z) (distinct x (- (* u u))))"];
    proves(Strategy::KInduction, "Int", &clauses);
}

#[test]
fn every_engine_takes_datatypes_and_strings() {
    let lists = "(declare-datatypes ((L 0)) (((nil) (cons (head Int) (tail L)))))
        (declare-fun p (L Int) Bool) (assert (p nil 0))
        (assert (forall ((l L) (n Int)) (=> (p l n) (p (cons n l) (+ n 1)))))
        (assert (forall ((l L) (n Int)) (=> (and (p l n) ((_ is cons) l) (= (head l) 2)) false)))";
    let words = r#"(declare-fun p (String) Bool) (assert (p ""))
        (assert (forall ((s String)) (=> (p s) (p (str.++ s "ab")))))
        (assert (forall ((s String)) (=> (and (p s) (= s "abab")) false)))"#;
    for (script, steps) in [(lists, 5), (words, 4)] {
        use Strategy::*;
        for engine in [Auto, Bmc, KInduction, Invariants, Pdr] {
            let (mut pool, budget) = (Pool::new(), Budget::new(Duration::from_secs(120)));
            let system = read_horn(&mut pool, script).unwrap().system;
            let settings = Settings { engine, ..Settings::default() };
            match check_horn(&Context::new(), &mut pool, &system, &settings, &budget).outcome {
                Outcome::Unsafe(derived) => assert_eq!(derived.tuples.len(), steps),
                other => panic!("{engine:?}: {other:?}"),
            }
        }
    }
}

#[test]
fn invariants_list_the_facts_where_they_are_few() {
    let step = "(=> (and (p x y z) (< z 12)) (p (mod (+ (* 7 x) y) 101) (mod (* 3 x) 53) (+ z 1)))";
    proves(Strategy::Invariants, "Int", &["(p 1 1 0)", step, "(=> (p x y z) (distinct x 50))"]);
}
