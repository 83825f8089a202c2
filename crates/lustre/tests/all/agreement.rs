//! The transition system and the interpreter agree on random programs.

use entail_logic::{ArrayValue, Bits, Interpretation, Op, Pool, Sort, Value};
use entail_lustre::{Lowered, Main, Scalar, random};
use entail_systems::{Trace, TransitionSystem};
use fastrand::Rng;

use crate::main_of;

/// Any small values, but for the latches that `init` sets.
struct Dice<'a>(&'a mut Rng, &'a Lowered);

impl Interpretation for Dice<'_> {
    fn value(&mut self, pool: &Pool, op: Op, operands: &[&Value], sort: &Sort) -> Option<Value> {
        // A division by zero is the same at every step.
        if matches!(op, Op::Div | Op::Mod | Op::RealDiv) {
            return Some(operands[0].clone());
        }
        let starts_true = pool.conjuncts(self.1.system.init).iter().any(|&t| pool.op(t) == op);
        Some(if starts_true { Value::Bool(true) } else { self.value_of(sort) })
    }
}

impl Dice<'_> {
    fn value_of(&mut self, sort: &Sort) -> Value {
        match sort {
            Sort::Bool => Value::Bool(self.0.bool()),
            Sort::Int if self.0.u8(..16) == 0 => Value::Int(self.0.i32(-4..5).into()),
            Sort::Int => Value::Int(self.0.i32(0..3).into()),
            Sort::BitVec(width) => Value::Bits(Bits::wrapping(*width, &self.0.u8(..).into())),
            Sort::Array(parts) => {
                let constant = ArrayValue::constant(parts.0.clone(), self.value_of(&parts.1));
                let entry = |table: ArrayValue, _| {
                    table.store(self.value_of(&parts.0), self.value_of(&parts.1)).unwrap()
                };
                (0..2).fold(constant, entry).into()
            }
            _ => Value::Real(num_rational::BigRational::new(self.0.i32(-3..4).into(), 2.into())),
        }
    }
}

/// A run for as long as the dice satisfy the assumptions.
fn random_trace(pool: &Pool, lowered: &Lowered, system: &TransitionSystem, rng: &mut Rng) -> Trace {
    let mut steps = Vec::new();
    while steps.len() < 6 {
        let Some(step) = (0..30).find_map(|_| system.step(pool, steps.last(), Dice(rng, lowered)))
        else {
            break;
        };
        steps.push(step);
    }
    Trace { steps }
}

/// Compares a random run of the system, and one of a slice, with their replays. Gives the steps.
fn compare(main: &Main, rng: &mut Rng, text: &str) -> usize {
    let mut pool = Pool::new();
    let lowered = main.lower(&mut pool).unwrap_or_else(|fault| panic!("{fault:?}\n{text}"));
    // A property that always fails makes every run a counterexample, and so has it replayed.
    let witness = main.properties.iter().position(|claim| claim.name == "false").unwrap();
    let trace = random_trace(&pool, &lowered, &lowered.system, rng);
    // Where there are axioms, it takes a solver to find a run.
    if trace.steps.is_empty() || !lowered.system.axioms.is_empty() {
        return 0;
    }
    let run =
        main.replay(&pool, &lowered, &trace, witness).unwrap_or_else(|e| panic!("{e}\n{text}"));
    let table = main.tabulate(&pool, &lowered, &trace);
    assert_eq!(run.properties, table.properties, "{text}");
    for ((instance, ours), theirs) in main.instances.iter().zip(&run.values).zip(&table.values) {
        for ((stream, ours), theirs) in instance.streams.iter().zip(ours).zip(theirs) {
            assert!(
                ours == theirs || matches!(stream.ty, Scalar::Table(_)),
                "{}: {ours:?} {theirs:?}\n{text}",
                instance.qualify(&stream.name)
            );
        }
    }
    assert_eq!(main.simulate_failure(&run.stimulus, witness).as_ref(), Ok(&run), "{text}");

    let index = rng.usize(..main.properties.len());
    let property = lowered.system.properties[index];
    let sliced = random_trace(&pool, &lowered, &lowered.system.slice(&pool, &[property]), rng);
    let fails =
        sliced.steps.len().checked_sub(1).is_some_and(|last| !sliced.holds(&pool, last, property));
    assert_eq!(main.replay(&pool, &lowered, &sliced, index).is_ok(), fails, "{text}");
    trace.steps.len()
}

#[test]
fn the_system_takes_the_steps_that_the_interpreter_takes() {
    let mut steps = 0;
    for seed in 0..600 {
        let text = random::program(seed, seed % 3 == 0)
            .replace("--%MAIN;", "--%MAIN; check \"false\" false;");
        let main = main_of(&text);
        steps += compare(&main, &mut Rng::with_seed(seed), &text);
    }
    assert!(steps > 1000, "only {steps} steps were compared");
}

#[test]
fn contracts_agree_too() {
    let text = "contract Band(x: int; const top: int) returns (y: int); let
          var seen: int = x -> pre seen + x;
          assume x <> 2 or pre x = 0; guarantee y <= top + seen;
          mode low (require x < 1; ensure y = pre y;);
        tel
        node Sum(x: subrange [0, 1] of int) returns (y: int);
        (*@contract import Band(x + pre x, 3) returns (y); guarantee ::Band::low => y > 0; *)
        let y = x + (0 -> pre y); tel
        node top(x: int; on: bool) returns (y: int);
        let y = condact(on, Sum(x), -1); check false; tel";
    let main = main_of(text);
    let steps: usize = (0..30).map(|seed| compare(&main, &mut Rng::with_seed(seed), text)).sum();
    assert_eq!(steps, 180);
}

#[test]
fn defaults_that_change_agree_too() {
    let text = "node Id(x: int) returns (y: int); let y = x; tel
        node Inner(x: int) returns (y: int); let y = condact(x > 1, Id(7), x); tel
        node top(x: int; on: bool) returns (y, z: int);
        let y = condact(on, Inner(x), x + 3); z = 0 -> condact(on, Id(x), pre x); check false; tel";
    let main = main_of(text);
    let steps: usize = (0..30).map(|seed| compare(&main, &mut Rng::with_seed(seed), text)).sum();
    assert_eq!(steps, 180);
}

#[test]
fn reads_outside_arrays_agree_too() {
    for (row, table) in [("int^2", "int^2^2"), ("int[2]", "int[2][2]")] {
        let text = format!(
            "node Get(a: {row}; i: int) returns (y: int); let y = a[i]; tel
             node top(i, j: int; m: {table}) returns (x, y, z: int); var a: {row};
             let a = m[i]; x = a[y] + m[j][i]; y = a[j] + Get(a, i);
             z = 0 -> (pre a)[i] + (pre a)[j]; check false; tel"
        );
        let main = main_of(&text);
        let steps: usize =
            (0..30).map(|seed| compare(&main, &mut Rng::with_seed(seed), &text)).sum();
        assert!(steps > 150, "only {steps} steps were compared");
    }
}

#[test]
fn a_corrupted_trace_is_rejected() {
    let main = main_of(
        "type gear = enum { Low, High };
         node top(x: int; g: gear) returns (sum: int);
         let assert x < 5; sum = x + (0 -> pre sum); check sum < 6; tel",
    );
    let mut pool = Pool::new();
    let lowered = main.lower(&mut pool).unwrap();
    let replay = |steps: &[&[(&str, i32)]]| {
        let mut trace = Trace { steps: vec![Default::default(); steps.len()] };
        for (model, values) in trace.steps.iter_mut().zip(steps) {
            for &(name, value) in *values {
                model.set(pool.lookup(name).unwrap(), Value::Int(value.into()));
            }
        }
        main.replay(&pool, &lowered, &trace, 0).map(|run| run.steps).map_err(|e| e.to_string())
    };
    let holds = |step| Err(format!("at step {step}, the property `sum < 6` does not fail"));
    assert_eq!(replay(&[&[("x", 3)], &[("x", 3)]]), Ok(2));
    assert_eq!(replay(&[&[("x", 3)], &[("x", 2), ("sum", 6)]]), holds(1));
    assert_eq!(replay(&[&[("x", 3), ("pre.sum", 3)]]), holds(0));
    assert_eq!(replay(&[]), holds(0));
    assert_eq!(replay(&[&[("x", 6)]]), Err("at step 0, the assumption `x < 5` fails".into()));
    assert_eq!(
        replay(&[&[("x", 3), ("g", 2)], &[("x", 3)]]),
        Err("at step 0, `g` is no gear".into())
    );
}
