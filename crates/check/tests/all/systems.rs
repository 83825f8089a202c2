//! Inductions and traces of transition systems.

use std::collections::BTreeMap;

use entail_check::{Induction, failing_streams, failing_trace, recorded_streams};
use entail_logic::{Model, Pool, Value};
use entail_systems::{Latch, Trace, TransitionSystem};

use crate::common::{ACCEPTED, check, outcome, read};

/// `x` counts up from 0 in steps of 2.
fn counter(pool: &mut Pool, property: &str) -> TransitionSystem {
    let (init, next) = (read(pool, "x == 0"), read(pool, "x + 2 > x"));
    let [next, variable] = [0, 1].map(|at| pool.args(next)[at]);
    TransitionSystem {
        axioms: Vec::new(),
        inputs: Vec::new(),
        latches: vec![Latch { variable, next }],
        init,
        definitions: Vec::new(),
        assumptions: Vec::new(),
        properties: vec![read(pool, property)],
    }
}

#[test]
fn inductions() {
    let table = [
        ("x >= 0", 1, "true", ACCEPTED),
        ("x != 7", 1, "x mod 2 == 0", ACCEPTED),
        ("x != 7", 1, "true", "Induction with k = 1"),
        ("x != 7", 0, "x mod 2 == 0", "Induction with k = 0"),
        ("x != 8", 1, "x mod 2 == 1", "Base"),
        ("x != 4", 3, "x > 4 || x <= 2", "Base"),
        ("x != 8", 1, "x == `x@0`", "The invariants speak of the system alone."),
        ("x >= 0", usize::MAX, "true", "The induction is short enough"),
    ];
    for (property, k, invariant, expected) in table {
        let pool = &mut Pool::new();
        let (system, invariants) = (counter(pool, property), vec![read(pool, invariant)]);
        let proof = Induction {
            k,
            distinct_states: false,
            properties: system.properties.clone(),
            invariants,
        };
        let found = outcome(check(|it| it.induction(pool, &system, proof)));
        assert!(found.starts_with(expected), "{property} by {invariant}: {found}");
    }
}

#[test]
fn traces() {
    let table: [(&[i32], bool); 5] =
        [(&[0, 2, 4], true), (&[0, 2], false), (&[0, 4], false), (&[4], false), (&[], false)];
    for (values, fails) in table {
        let pool = &mut Pool::new();
        let system = counter(pool, "x != 4");
        let step = |&value: &i32| {
            let mut model = Model::default();
            model.set(pool.lookup("x").unwrap(), Value::Int(value.into()));
            model
        };
        let trace = Trace { steps: values.iter().map(step).collect() };
        assert_eq!(failing_trace(pool, &system, &trace, system.properties[0]).is_some(), fails);
    }
}

#[test]
fn runs_of_lustre() {
    let text = "node n(i: int) returns (s: int); let assert i < 9; s = i; check s < 5; tel";
    let (program, pool) = (entail_lustre::read(text).unwrap(), &mut Pool::new());
    let main = &program.mains[0];
    let lowered = main.lower(pool).unwrap();
    for (input, fails) in [(5, true), (4, false), (9, false)] {
        let stimulus = [BTreeMap::from([("i".to_string(), input.to_string())])];
        assert_eq!(recorded_streams(main, &stimulus, 0).is_ok(), fails, "{input}");
        let mut step = Model::default();
        step.set(pool.as_variable(lowered.streams[0][0]).unwrap(), Value::Int(input.into()));
        let trace = Trace { steps: vec![step] };
        assert_eq!(failing_streams(pool, (main, &lowered), &trace, 0).is_ok(), fails, "{input}");
    }
}
