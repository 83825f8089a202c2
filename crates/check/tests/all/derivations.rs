//! The check of a derivation, on a good one and on each way to spoil it.

use entail_logic::{Model, Pool, Value};
use entail_systems::{Derivation, Inference, read_horn};

const CLAUSES: &str = "(declare-fun p (Int) Bool) (declare-fun q (Int) Bool)
    (assert (forall ((x Int)) (=> (= x 0) (p x))))
    (assert (forall ((x Int)) (=> (p x) (p (+ x 1)))))
    (assert (forall ((x Int)) (=> (and (p x) (> x 0)) false)))
    (assert (q 1))
    (assert (forall ((x Int)) (=> (= (div 1 x) 0) false)))";

/// Each step is a clause, its premises and the value of `x`.
fn check(steps: &[(usize, &[usize], i32)]) -> Result<Vec<Vec<Value>>, String> {
    let mut pool = Pool::new();
    let system = read_horn(&mut pool, CLAUSES).unwrap().system;
    let inference = |&(clause, premises, x): &(usize, &[usize], i32)| {
        let mut values = Model::default();
        values.set(pool.lookup("x").unwrap(), Value::Int(x.into()));
        Inference { clause, premises: premises.to_vec(), values }
    };
    let steps = Derivation(steps.iter().map(inference).collect());
    entail_check::derivation(&pool, &system, steps).map(|derived| derived.into_witness().tuples)
}

#[test]
fn a_good_derivation_gives_its_facts() {
    let facts = check(&[(0, &[], 0), (1, &[0], 0), (2, &[1], 1)]).unwrap();
    assert_eq!(facts, [vec![Value::Int(0.into())], vec![Value::Int(1.into())], vec![]]);
}

#[test]
fn a_bad_derivation_is_refused() {
    let refused = |steps: &[(usize, &[usize], i32)], why: &str| {
        let error = check(steps).unwrap_err();
        assert!(error.contains(why), "{error}");
    };
    refused(&[], "does not end in a query");
    refused(&[(0, &[], 0)], "does not end in a query");
    refused(&[(9, &[], 0)], "no clause");
    refused(&[(0, &[], 1), (2, &[0], 1)], "step 1 breaks");
    refused(&[(0, &[], 0), (2, &[0], 1)], "does not derive");
    refused(&[(3, &[], 0), (2, &[0], 1)], "does not derive");
    refused(&[(2, &[], 1)], "number of premises");
    refused(&[(1, &[0], 0), (2, &[0], 1)], "comes after");
    refused(&[(4, &[], 0)], "division by zero");
}
