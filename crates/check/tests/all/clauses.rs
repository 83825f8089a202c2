//! Solutions and derivations of Horn clauses.

use entail_check::derivation;
use entail_logic::{Model, Pool, TermMap, Value};
use entail_systems::{Derivation, HornSystem, Inference, Solution, read_horn};

use crate::common::{ACCEPTED, check, outcome, read};

/// Counts from 0 to 2, and fails above the limit.
fn counter(pool: &mut Pool, limit: i32) -> HornSystem {
    let text = format!(
        "(declare-fun inv (Int) Bool)
        (assert (forall ((n Int)) (=> (= n 0) (inv n))))
        (assert (forall ((n Int)) (=> (and (inv n) (< n 2)) (inv (+ n 1)))))
        (assert (forall ((n Int)) (=> (and (inv n) (> n {limit})) false)))"
    );
    read_horn(pool, &text).unwrap().system
}

#[test]
fn solutions() {
    let table = [
        ("p <= 2", ACCEPTED),
        ("p == 2", "Clause 1 holds with the definitions put in."),
        ("p <= 1", "Clause 2 holds with the definitions put in."),
        ("p <= 3", "Clause 3 holds with the definitions put in."),
        ("p <= 2 && q == q + 0", "Each predicate is defined over its own parameters."),
    ];
    for (definition, expected) in table {
        let pool = &mut Pool::new();
        let (system, formula) = (counter(pool, 2), read(pool, definition));
        let p = pool.lookup("p").map(|it| pool.variable(it)).unwrap();
        let images = &mut TermMap::from_iter([(p, system.predicates[0].parameters[0])]);
        let solution = Solution(vec![pool.substitute(formula, images)]);
        assert_eq!(outcome(check(|it| it.solution(pool, &system, solution))), expected);
    }
}

#[test]
fn derivations() {
    /// A clause, the value of its variable, and its premises.
    type Use = (usize, i32, &'static [usize]);
    let table: [(&[Use], &str); 9] = [
        (&[(0, 0, &[]), (1, 0, &[0]), (2, 1, &[1])], ACCEPTED),
        (&[], "the derivation does not end in a query"),
        (&[(0, 0, &[]), (1, 0, &[0])], "the derivation does not end in a query"),
        (&[(0, 1, &[]), (2, 1, &[0])], "step 1 breaks its clause's constraint"),
        (&[(0, 0, &[]), (2, 1, &[0])], "step 2 needs a fact that its premise does not derive"),
        (&[(2, 1, &[])], "step 1 has the wrong number of premises"),
        (&[(2, 1, &[0])], "step 1 uses a premise that comes after it"),
        (&[(3, 0, &[])], "step 1 uses no clause of the system"),
        (&[(0, 0, &[]), (2, 0, &[0])], "step 2 breaks its clause's constraint"),
    ];
    for (uses, expected) in table {
        let pool = &mut Pool::new();
        let system = counter(pool, 0);
        let inference = |&(clause, value, premises): &Use| {
            let mut values = Model::default();
            for symbol in pool.symbols(&system.clauses[clause.min(2)].terms()) {
                values.set(symbol, Value::Int(value.into()));
            }
            Inference { clause, premises: premises.to_vec(), values }
        };
        let found = derivation(pool, &system, Derivation(uses.iter().map(inference).collect()));
        assert_eq!(found.err().as_deref().unwrap_or(ACCEPTED), expected);
    }
}

#[test]
fn a_definition_that_is_used_within_itself_proves_nothing_false() {
    let g = "(define-fun g ((v Bool) (b Bool)) Bool (exists ((x Int)) (and (= v (> x 9)) b)))";
    let pool = &mut Pool::new();
    let text = format!("(set-logic HORN) {g} (assert (=> (g true (= true (g false true))) false))");
    let system = read_horn(pool, &text).unwrap().system;
    assert_ne!(outcome(check(|it| it.solution(pool, &system, Solution::default()))), ACCEPTED);
}
