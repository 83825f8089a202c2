//! The check of a derivation with a leap, on a good one and on each way to spoil it.

use std::collections::BTreeMap;

use entail_check::Confirmers;
use entail_logic::{Model, Op, Pool, Sort, Term, Value};
use entail_systems::{Derivation, Inference, Leap, LongDerivation, Move, read_horn};

use crate::common::{ACCEPTED, check, outcome};

/// The loop stops at `gap`, if it gets there.
fn clauses(gap: i64) -> String {
    format!(
        "(declare-fun p (Int) Bool) (declare-fun q (Int) Bool)
        (assert (forall ((x Int)) (=> (= x 0) (p x))))
        (assert (forall ((x Int)) (=> (and (p x) (distinct x {gap})) (p (+ x 2)))))
        (assert (forall ((x Int)) (=> (and (p x) (= x 2000)) false)))
        (assert (forall ((x Int)) (=> (q x) (p (+ x 2)))))"
    )
}

fn verdict(gap: i64, spoil: impl FnOnce(&mut Pool, &mut Leap, &mut Derivation)) -> String {
    let pool = &mut Pool::new();
    let system = read_horn(pool, &clauses(gap)).unwrap().system;
    let (x, counter) = (pool.lookup("x").unwrap(), pool.fresh_constant("k", Sort::Int));
    let inference = |(clause, premises, value): (usize, &[usize], i32)| {
        let mut values = Model::default();
        values.set(x, Value::Int(value.into()));
        Inference { clause, premises: premises.to_vec(), values }
    };
    let mut derivation =
        Derivation([(0, &[][..], 0), (1, &[0], 1998), (2, &[1], 2000)].map(inference).into());
    let values = vec![(pool.variable(x), pool.app(Op::Add, &[counter, counter]))];
    let mut leap = Leap { rounds: 1000, counter, cycle: vec![Move { clause: 1, values }] };
    spoil(pool, &mut leap, &mut derivation);
    let long = LongDerivation { derivation, leaps: BTreeMap::from([(1, leap)]) };
    assert!(entail_check::derivation(pool, &system, long.derivation.clone()).is_err());
    let checked = check(|it| it.long_derivation(pool, &system, long.clone()));
    if let Ok(checked) = &checked {
        assert_eq!(checked.certificate().confirmers(), Confirmers::Both);
        let whole = long.spelled_out(pool, 1000).unwrap().derivation;
        assert_eq!(entail_check::derivation(pool, &system, whole).unwrap().tuples.len(), 1002);
    }
    outcome(checked)
}

#[test]
fn a_leap_is_accepted_unless_a_round_in_its_middle_is_impossible() {
    for gap in [777, 2000] {
        assert_eq!(verdict(gap, |_, _, _| {}), ACCEPTED);
    }
    for gap in [0, 778] {
        assert!(verdict(gap, |_, _, _| {}).contains("keeps its clauses"));
    }
}

#[test]
fn a_spoiled_leap_is_refused() {
    type Spoil = fn(&mut Pool, &mut Leap, &mut Derivation);
    let table: [(Spoil, &str); 12] = [
        (|_, leap, _| leap.rounds = 999, "lead from"),
        (|_, _, steps| steps.0[1].premises = vec![1], "lead from"),
        (|_, _, steps| steps.0[1].premises = vec![9], "lead from"),
        (|_, leap, _| leap.rounds = 0, "a cycle"),
        (|_, leap, _| leap.cycle.clear(), "a cycle"),
        (|_, leap, _| leap.cycle[0].clause = 3, "a cycle"),
        (|_, leap, _| leap.cycle[0].clause = 9, "a cycle"),
        (|_, leap, _| leap.cycle[0].values.clear(), "a cycle"),
        (|_, leap, _| leap.cycle[0].values[0].1 = Term::TRUE, "a cycle"),
        (|_, leap, _| leap.cycle[0].values.push((Term::FALSE, Term::TRUE)), "a cycle"),
        (|pool, leap, _| leap.counter = pool.int(0), "a cycle"),
        // Its two ends are right, but one round would add 1998.
        (
            |pool, leap, _| {
                let factor = pool.int(1998);
                leap.cycle[0].values[0].1 = pool.app(Op::Mul, &[factor, leap.counter]);
                leap.rounds = 2;
            },
            "ends where the next starts",
        ),
    ];
    for (row, (spoil, words)) in table.into_iter().enumerate() {
        let found = verdict(777, spoil);
        assert!(found.contains(words), "row {row}: {found}");
    }
}
