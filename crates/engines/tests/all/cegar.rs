//! Predicate abstraction, in each theory and on each shape of clauses.

use std::time::Duration;

use entail_engines::horn::{Outcome, check_horn};
use entail_engines::{Settings, Strategy};
use entail_logic::Pool;
use entail_solver::{Budget, Context};
use entail_systems::read_horn;

/// The clauses about `p` are safe with the first query, and unsafe with the second.
#[track_caller]
fn decides([first, second]: [&str; 2], clauses: &[&str], queries: [&str; 2]) {
    let outcomes = queries.map(|query| {
        let variables = format!("(x {first}) (y {second}) (u {first}) (v {second})");
        let query = format!("(=> (and (p x y) {query}) false)");
        let mut script = format!("(declare-fun p ({first} {second}) Bool)");
        let all = clauses.iter().copied().chain([&*query]);
        script.extend(all.map(|it| format!("(assert (forall ({variables}) {it}))")));
        let (mut pool, budget) = (Pool::new(), Budget::new(Duration::from_secs(120)));
        let system = read_horn(&mut pool, &script).unwrap().system;
        let settings = Settings { engine: Strategy::Cegar, ..Settings::default() };
        check_horn(&Context::new(), &mut pool, &system, &settings, &budget).outcome
    });
    assert!(matches!(outcomes, [Outcome::Safe(_), Outcome::Unsafe(_)]), "{outcomes:?}");
}

#[test]
fn a_loop_without_a_bound_is_not_unrolled() {
    let clauses = ["(p 0.0 0.0)", "(=> (and (p x y) (> u 0.0)) (p (+ x u) (+ y (* 3.0 u))))"];
    decides(["Real"; 2], &clauses, ["(> y (* 3.0 x))", "(> y (* 2.0 x))"]);
}

#[test]
fn bit_vectors_wrap_around_together() {
    let clauses =
        ["(=> (= y (bvadd x #x0005)) (p x y))", "(=> (p x y) (p (bvadd x u) (bvadd y u)))"];
    decides(["(_ BitVec 16)"; 2], &clauses, ["(= x y)", "(bvult y x)"]);
}

#[test]
fn each_branch_of_a_state_machine_has_its_own_state() {
    let clauses = [
        "(p 10 false)",
        "(=> (p x y) (p (ite (= x 10) (ite v 20 30) (ite (= x 20) 40 10))
                        (ite (= x 20) true (and y (distinct x 40)))))",
    ];
    decides(["Int", "Bool"], &clauses, ["(distinct y (= x 40))", "(and y (> x 30))"]);
}

#[test]
fn a_predicate_can_speak_of_an_element() {
    let clauses = ["(=> (= (select x 0) 7) (p x 1))", "(=> (p x y) (p (store x y v) (+ y 1)))"];
    decides(["(Array Int Int)", "Int"], &clauses, ["(< (select x 0) 7)", "(< (select x 2) 7)"]);
}

#[test]
fn a_path_through_two_premises_is_a_tree() {
    let clauses = ["(p 1 0)", "(=> (and (p x y) (p u v)) (p (+ x u) (+ y v 1)))"];
    decides(["Int"; 2], &clauses, ["(<= x y)", "(= y 3)"]);
}
