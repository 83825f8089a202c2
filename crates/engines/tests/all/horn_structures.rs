//! Facts about all elements of an array, and about lists and trees.

use std::time::Duration;

use entail_engines::horn::{Outcome, check_horn};
use entail_engines::{Settings, Strategy};
use entail_logic::Pool;
use entail_solver::{Budget, Context};
use entail_systems::read_horn;

fn outcome(engine: Strategy, preamble: &str, variables: &str, clauses: &[String]) -> Outcome {
    let mut script = preamble.to_string();
    script.extend(clauses.iter().map(|it| format!("(assert (forall ({variables}) {it}))")));
    let (mut pool, budget) = (Pool::new(), Budget::new(Duration::from_secs(120)));
    let system = read_horn(&mut pool, &script).unwrap().system;
    let settings = Settings { engine, ..Settings::default() };
    check_horn(&Context::new(), &mut pool, &system, &settings, &budget).outcome
}

/// One loop over `a` and `b` from `first`, with a number `m`. `claim` is of each `j` after it.
fn after_a_loop(first: u8, [b, m]: [&str; 2], claim: &str) -> Outcome {
    let array = "(Array Int Int)";
    let clauses = [
        format!("(=> (> n 0) (p {first} n a b (select a 0)))"),
        format!("(=> (and (p i n a b m) (< i n)) (p (+ i 1) n a {b} {m}))"),
        format!("(=> (and (p i n a b m) (>= i n) (<= 0 j) (< j n)) {claim})"),
    ];
    let preamble = format!("(declare-fun p (Int Int {array} {array} Int) Bool)");
    let variables = format!("(i Int) (j Int) (n Int) (m Int) (a {array}) (b {array})");
    outcome(Strategy::Arrays, &preamble, &variables, &clauses)
}

#[test]
fn a_loop_over_an_array_is_proved_unless_it_misses_an_element() {
    let table = [
        (["(store b i 7)", "m"], "(= (select b j) 7)"),
        (["(store b i (select a i))", "m"], "(= (select b j) (select a j))"),
        (["(store b (- n i 1) (select a i))", "m"], "(= (select b j) (select a (- n j 1)))"),
        (["(store b i (* 3 i))", "m"], "(>= (select b j) j)"),
        (["(store b i (ite (< (select a i) 0) 0 (select a i)))", "m"], "(>= (select b j) 0)"),
        (["b", "(ite (> (select a i) m) (select a i) m)"], "(<= (select a j) m)"),
    ];
    for (round, claim) in table {
        assert!(matches!(after_a_loop(0, round, claim), Outcome::Safe(_)), "{claim}");
        assert!(!matches!(after_a_loop(2, round, claim), Outcome::Safe(_)), "{claim}");
    }
}

const LISTS: &str = "(declare-datatypes ((L 0) (T 0))
        (((nil) (cons (head Int) (tail L))) ((leaf) (node (left T) (key Int) (right T)))))
    (declare-datatypes ((Pair 0)) (((pair (list L) (count Int)))))
    (declare-fun append (L L L) Bool) (declare-fun length (L Int) Bool) (declare-fun total (L Int) Bool)
    (declare-fun keys (T L) Bool) (declare-fun nodes (T Int) Bool) (declare-fun counted (Pair) Bool)";
const DEFINITIONS: [&str; 12] = [
    "(append nil x x)",
    "(=> (append x y z) (append (cons h x) y (cons h z)))",
    "(length nil 0)",
    "(=> (length x n) (length (cons h x) (+ n 1)))",
    "(total nil 0)",
    "(=> (total x n) (total (cons h x) (+ n h)))",
    "(keys leaf nil)",
    "(=> (and (keys s x) (keys t y) (append x (cons h y) z)) (keys (node s h t) z))",
    "(nodes leaf 0)",
    "(=> (and (nodes s n) (nodes t m)) (nodes (node s h t) (+ n m 1)))",
    "(counted (pair nil 0))",
    "(=> (counted p) (counted (pair (cons h (list p)) (+ (count p) 1))))",
];

fn of_lists(engine: Strategy, premises: &str, claim: &str) -> Outcome {
    let variables = "(x L) (y L) (z L) (s T) (t T) (p Pair) (h Int) (n Int) (m Int) (k Int)";
    let mut clauses = DEFINITIONS.map(String::from).to_vec();
    clauses.push(format!("(=> (and {premises}) {claim})"));
    outcome(engine, LISTS, variables, &clauses)
}

#[test]
fn folds_prove_what_is_true_of_lists_and_trees_and_bmc_refutes_the_rest() {
    let table = [
        ("(append x y z) (length x n) (length y m) (length z k)", "(= k (+ n m))", "(= k n)"),
        ("(append x y z) (total x n) (total y m) (total z k)", "(= k (+ n m))", "(>= k n)"),
        ("(keys t x) (nodes t n) (length x m)", "(= n m)", "(< m 2)"),
        ("(counted p) (length (list p) n)", "(= n (count p))", "(< n 3)"),
        ("(append x y z) (= z y)", "(= x nil)", "(= y nil)"),
    ];
    for (premises, truth, falsehood) in table {
        assert!(matches!(of_lists(Strategy::Folds, premises, truth), Outcome::Safe(_)), "{truth}");
        let unproved = of_lists(Strategy::Folds, premises, falsehood);
        assert!(matches!(unproved, Outcome::Unknown(_)), "{falsehood}");
        assert!(matches!(of_lists(Strategy::Bmc, premises, falsehood), Outcome::Unsafe(_)));
    }
}

#[test]
fn the_fields_of_records_are_numbers_to_every_engine() {
    let preamble = "(declare-datatypes ((Point 0) (Box 0))
        (((point (px Int) (py Int))) ((box (corner Point) (note Int)))))
        (declare-fun p (Box) Bool)";
    let clauses = |limit: &str| {
        [
            "(p (box (point 0 0) n))".into(),
            "(=> (and (p b) (= (corner c) (point (+ (px (corner b)) 1) (+ (py (corner b)) 2)))) (p c))".into(),
            format!("(=> (and (p b) (= (px (corner b)) 4)) (= (py (corner b)) {limit}))"),
        ]
    };
    let ask = |engine, limit| outcome(engine, preamble, "(b Box) (c Box) (n Int)", &clauses(limit));
    for engine in [Strategy::Invariants, Strategy::Pdr] {
        assert!(matches!(ask(engine, "8"), Outcome::Safe(_)), "{engine:?}");
        assert!(matches!(ask(engine, "9"), Outcome::Unsafe(_)), "{engine:?}");
    }
}
