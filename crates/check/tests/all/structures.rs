//! Solutions that speak of all elements of an array, or of the folds of a list.

use entail_check::Unproved;
use entail_logic::{Op, Pool, Sort, TermMap};
use entail_systems::{Folds, HornSystem, Measure, Solution, read_horn};

use crate::common::{ACCEPTED, check, outcome, read};

const UNDECIDED: &str = "undecided";

/// Of the one predicate, defined over these names for its parameters.
fn verdict(pool: &mut Pool, system: &HornSystem, names: &[&str], script: &str) -> String {
    let formula = read(pool, script);
    let mut images = TermMap::default();
    for (name, &parameter) in names.iter().zip(&system.predicates[0].parameters) {
        images.extend(pool.lookup(name).map(|it| (pool.variable(it), parameter)));
    }
    let solution = Solution(vec![pool.substitute(formula, &mut images)]);
    match check(|it| it.solution(pool, system, solution)) {
        Err(Unproved::Unknown(_)) => UNDECIDED.into(),
        decided => outcome(decided),
    }
}

#[test]
fn facts_about_all_elements() {
    let clauses = "(declare-fun p (Int (Array Int Int)) Bool)
        (assert (forall ((a (Array Int Int))) (p 0 a)))
        (assert (forall ((i Int) (a (Array Int Int))) (=> (p i a) (p (+ i 1) (store a i 1)))))
        (assert (forall ((i Int) (j Int) (a (Array Int Int)))
          (=> (and (p i a) (<= 0 j) (< j i)) (= (select a j) 1))))";
    let table = [
        ("(=> (and (<= 0 k) (< k n)) (= (select b k) 1))", ACCEPTED),
        ("(=> (and (<= 0 k) (<= k n)) (= (select b k) 1))", "Clause 1"),
        ("(=> (and (<= 0 k) (< k n)) (= (select b k) (+ k 1)))", "Clause 2"),
        ("(=> (and (<= 1 k) (< k n)) (= (select b k) 1))", "Clause 3"),
    ];
    for (body, expected) in table {
        let pool = &mut Pool::new();
        let system = read_horn(pool, clauses).unwrap().system;
        let declared = "(declare-const n Int) (declare-const b (Array Int Int))";
        let script = format!("{declared} (assert (forall ((k Int)) {body}))");
        // Solvers rarely find the model of a quantified claim.
        let found = verdict(pool, &system, &["n", "b"], &script);
        assert!(
            found.starts_with(expected) || found == UNDECIDED && expected != ACCEPTED,
            "{body}"
        );
    }
}

#[test]
fn constant_arrays_that_writes_connect() {
    let [zeros, ones] = [0, 1].map(|it| format!("((as const (Array Int Int)) {it})"));
    let clauses = format!(
        "(declare-fun p ((Array Int Int)) Bool) (assert (p (store {zeros} 3 1)))
        (assert (forall ((a (Array Int Int)) (i Int))
          (=> (and (p a) (= (store a i 1) {ones}) (distinct i 4)) (= (select a 4) 7))))"
    );
    for (definition, expected) in [
        (format!("(= b (store {zeros} 3 1))"), ACCEPTED),
        (format!("(or (= b {ones}) (= b (store {zeros} 3 1)))"), "Clause 2"),
    ] {
        let pool = &mut Pool::new();
        let system = read_horn(pool, &clauses).unwrap().system;
        let script = format!("(declare-const b (Array Int Int)) (assert {definition})");
        assert!(verdict(pool, &system, &["b"], &script).starts_with(expected), "{definition}");
    }
}

const COUNTED: &str = "(declare-datatypes ((L 0)) (((nil) (cons (head Int) (tail L)))))
    (declare-fun p (L Int) Bool) (assert (p nil 0))
    (assert (forall ((x L) (i Int)) (=> (p x i) (p (cons 2 x) (+ i 1)))))
    (assert (forall ((x L) (i Int)) (=> (and (p x i) (= i 0)) (= x nil))))";

#[test]
fn folds() {
    let table = [
        ("size_L", "(= n (size_L l))", ACCEPTED),
        ("size_L", "(< n (size_L l))", "Clause 1"),
        ("sum_L", "(= n (sum_L l))", "Clause 2"),
        ("size_L", "(<= n (size_L l))", "Clause 3"),
        ("length", "(= n (length l))", "Each predicate is defined over its own parameters."),
    ];
    for (name, definition, expected) in table {
        let pool = &mut Pool::new();
        let system = read_horn(pool, COUNTED).unwrap().system;
        let script = format!(
            "(declare-const l L) (declare-const n Int) (declare-fun {name} (L) Int) (assert {definition})"
        );
        assert!(verdict(pool, &system, &["l", "n"], &script).starts_with(expected), "{definition}");
    }
}

#[test]
fn a_function_of_the_clauses_is_no_fold_whatever_its_name() {
    let pool = &mut Pool::new();
    let mut system = read_horn(pool, COUNTED).unwrap().system;
    let list = system.clauses[1].body[0].arguments[0];
    let sort = pool.sort(list).clone();
    let symbol = pool.declare("size_L", std::slice::from_ref(&sort), Sort::Int).unwrap();
    assert_eq!(Folds::of(pool, &system).find(Measure::Size, &sort).unwrap().symbol, symbol);
    let [call, zero] = [pool.app(Op::Apply(symbol), &[list]), pool.int(0)];
    system.clauses[1].constraint = pool.app(Op::Lt, &[call, zero]);
    assert_ne!(Folds::of(pool, &system).find(Measure::Size, &sort).unwrap().symbol, symbol);
}
