//! The engines for transition systems, against a search of all states.

use std::collections::BTreeSet;
use std::time::Duration;

use entail_check::{Checker, Induction};
use entail_engines::{Finding, Settings, Strategy, check_system, longest_run, validity_core};
use entail_logic::random::all_models;
use entail_logic::{Evaluator, Model, Op, Pool, Sort, Term, Value};
use entail_solver::{Budget, Context};
use entail_systems::{Latch, Trace, TransitionSystem};

fn ample() -> Budget {
    Budget::new(Duration::from_secs(60))
}

fn check(pool: &mut Pool, system: &TransitionSystem, settings: &Settings) -> Vec<Finding> {
    check_system(&Context::new(), pool, system, settings, &ample(), &mut |_, _| {})
}

fn with(engine: Strategy) -> Settings {
    Settings { engine, ..Settings::default() }
}

fn lowered(text: &str) -> (Pool, TransitionSystem) {
    let mut pool = Pool::new();
    let system = entail_lustre::read(text).unwrap().mains[0].lower(&mut pool).unwrap().system;
    (pool, system)
}

/// A Boolean and two 3-bit latches with random updates, an assumption, and three properties.
fn random_system(pool: &mut Pool, seed: u64) -> TransitionSystem {
    let mut random = fastrand::Rng::with_seed(seed);
    let [go, flag] = ["go", "flag"].map(|name| pool.fresh_constant(name, Sort::Bool));
    let [x, y, sum] = ["x", "y", "sum"].map(|name| pool.fresh_constant(name, Sort::BitVec(3)));
    let number = |pool: &mut Pool, random: &mut fastrand::Rng| {
        let constant = pool.bits(3, random.u8(..8));
        let (a, b) = ([x, y][random.usize(..2)], [x, y, constant, constant][random.usize(..4)]);
        pool.app([Op::BvAdd, Op::BvAdd, Op::BvAnd, Op::BvXor][random.usize(..4)], &[a, b])
    };
    let condition = |pool: &mut Pool, random: &mut fastrand::Rng| {
        let sides = [[x, y, sum][random.usize(..3)], pool.bits(3, random.u8(..8))];
        let atom = pool.app([Op::BvUle, Op::Distinct, Op::Distinct][random.usize(..3)], &sides);
        let other = [go, flag, Term::FALSE][random.usize(..3)];
        pool.or([atom, other])
    };
    let mut latches = vec![Latch { variable: flag, next: condition(pool, &mut random) }];
    for variable in [x, y] {
        let (when, new) = (condition(pool, &mut random), number(pool, &mut random));
        latches.push(Latch { variable, next: pool.ite(when, new, variable) });
    }
    let zero = pool.bits(3, 0);
    let start = [pool.eq(x, zero), pool.eq(y, zero)];
    TransitionSystem {
        axioms: Vec::new(),
        inputs: vec![go],
        latches,
        init: pool.and(start),
        definitions: vec![(sum, number(pool, &mut random))],
        assumptions: vec![condition(pool, &mut random)],
        properties: (0..3).map(|_| condition(pool, &mut random)).collect(),
    }
}

/// For each property, the length of its shortest counterexample. `None` if there are many states.
fn explore(pool: &Pool, system: &TransitionSystem) -> Option<Vec<Option<usize>>> {
    let free: Vec<Term> = system.inputs.iter().copied().chain(system.latch_variables()).collect();
    // A finite Lustre program never reads the first value of an integer latch.
    let is_chosen = |v: &Term| system.inputs.contains(v) || *pool.sort(*v) != Sort::Int;
    let chosen: Vec<Term> = free.iter().copied().filter(is_chosen).collect();
    let holds = |state: &Model, formula| Evaluator::new(state).truth(pool, formula) == Some(true);
    let first =
        all_models(pool, &chosen).into_iter().filter_map(|start| system.step(pool, None, start));
    let mut layer: Vec<Model> = first.filter(|state| holds(state, system.init)).collect();
    let (mut seen, mut shortest) =
        (BTreeSet::<Vec<Value>>::new(), vec![None; system.properties.len()]);
    for length in 1.. {
        let key = |state: &Model| {
            free.iter().map(|&v| Evaluator::new(state).value(pool, v).unwrap().clone()).collect()
        };
        layer.retain(|state| seen.insert(key(state)));
        if layer.is_empty() {
            break;
        }
        if seen.len() > 500 {
            return None;
        }
        for (shortest, &property) in shortest.iter_mut().zip(&system.properties) {
            *shortest =
                shortest.or(layer.iter().any(|state| !holds(state, property)).then_some(length));
        }
        let inputs = all_models(pool, &system.inputs);
        let next =
            |state| inputs.iter().filter_map(move |input| system.step(pool, Some(state), input));
        layer = layer.iter().flat_map(next).collect();
    }
    Some(shortest)
}

#[test]
fn verdicts_agree_with_a_search_of_all_states() {
    let guarded = Settings { guarded: true, ..with(Strategy::KInduction) };
    let parallel = Settings { threads: 2, ..with(Strategy::Pdr) };
    let all =
        [with(Strategy::Auto), with(Strategy::KInduction), guarded, with(Strategy::Pdr), parallel];
    let (mut safe, mut deep) = (0, 0);
    for (seed, settings) in (0..40).zip(all.iter().cycle()) {
        let mut pool = Pool::new();
        let system = random_system(&mut pool, seed);
        for (finding, shortest) in
            check(&mut pool, &system, settings).into_iter().zip(explore(&pool, &system).unwrap())
        {
            match (finding, shortest) {
                (Finding::Safe { .. }, None) => safe += 1,
                (Finding::Unsafe { engine, trace }, Some(length)) => {
                    assert!(engine != Strategy::Bmc || trace.steps.len() == length, "seed {seed}");
                    deep += usize::from(length > 2);
                }
                other => panic!("seed {seed}, {settings:?}: {other:?}"),
            }
        }
    }
    assert!(safe > 10 && deep > 3, "{safe} safe and {deep} deep");
}

#[test]
fn verdicts_on_lustre_programs_agree_with_a_search_of_all_states() {
    let programs = (0..).map(|seed| entail_lustre::random::program(seed, true));
    let is_small = |text: &String| {
        let (pool, system) = lowered(text);
        let is_narrow = |it: Term| !matches!(pool.sort(it), Sort::BitVec(width) if *width > 3);
        system.inputs.len() <= 2
            && system.latches.len() <= 6
            && system.inputs.iter().copied().chain(system.latch_variables()).all(is_narrow)
            && explore(&pool, &system).is_some()
    };
    let mut verdicts = [0; 2];
    for text in programs.filter(is_small).take(25) {
        let (mut pool, system) = lowered(&text);
        let findings = check(&mut pool, &system, &with(Strategy::Auto));
        for (finding, shortest) in findings.into_iter().zip(explore(&pool, &system).unwrap()) {
            match (finding, shortest) {
                (Finding::Safe { .. }, None) => verdicts[0] += 1,
                (Finding::Unsafe { .. }, Some(_)) => verdicts[1] += 1,
                other => panic!("{text}\n{other:?}"),
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 3), "{verdicts:?}");
}

const NATURAL: &str =
    "node main() returns (ok: bool); var n: int; let n = 0 -> pre n + 1; ok = n <> -1; tel";

#[test]
fn an_invariant_proves_what_induction_cannot() {
    let (mut pool, system) = lowered(NATURAL);
    let [Finding::Unknown { counterexample_to_induction: Some(chain), .. }] =
        &check(&mut pool, &system, &with(Strategy::KInduction))[..]
    else {
        panic!("k-induction has no proof of this")
    };
    let last = chain.steps.len() - 1;
    assert!((0..=last).all(|step| chain.holds(&pool, step, system.properties[0]) == (step < last)));
    let [Finding::Safe { proof, .. }] = &check(&mut pool, &system, &with(Strategy::Invariants))[..]
    else {
        panic!("a bound proves this")
    };
    assert_eq!((proof.k, proof.invariants.len()), (1, 1));
}

#[test]
fn a_corrupted_invariant_fails_the_check() {
    let (mut pool, system) = lowered(NATURAL);
    let n = pool.lookup("n").map(|symbol| pool.variable(symbol)).unwrap();
    // Too strong for the base case, right, and not enough for the property.
    for (least, is_proof) in [(1, false), (0, true), (-5, false)] {
        let least = pool.int(least);
        let invariants = vec![pool.app(Op::Ge, &[n, least])];
        let proof = Induction {
            k: 1,
            distinct_states: false,
            properties: system.properties.clone(),
            invariants,
        };
        assert_eq!(
            Checker::new(&Context::new(), &ample()).induction(&mut pool, &system, proof).is_ok(),
            is_proof
        );
    }
}

#[test]
fn a_corrupted_trace_does_not_replay() {
    let (mut pool, system) = lowered(
        "node main(up: bool) returns (ok: bool); var n: int; let n = (0 -> pre n) + (if up then 1 else 0); ok = n < 3; tel",
    );
    let [Finding::Unsafe { trace, .. }] = &check(&mut pool, &system, &with(Strategy::Bmc))[..]
    else {
        panic!("three steps break this")
    };
    let replays = |trace: &Trace| system.refute(&pool, trace, system.properties[0]).is_some();
    let mut idle = Trace::clone(trace);
    idle.steps[1].set(pool.lookup("up").unwrap(), Value::Bool(false));
    assert!(
        replays(trace) && !replays(&idle) && !replays(&Trace { steps: trace.steps[1..].to_vec() })
    );
}

#[test]
fn the_validity_core_has_just_the_equations_that_matter() {
    let (mut pool, system) = lowered(
        "node main(i: int) returns (ok: bool); var a, b: int; let a = 0 -> pre a + 1; b = i + 1; ok = a >= 0 or b = 7; tel",
    );
    let [Finding::Safe { proof, .. }] = &check(&mut pool, &system, &with(Strategy::Auto))[..]
    else {
        panic!("a is never negative")
    };
    let core =
        validity_core(proof, &Context::new(), &mut pool, &system, system.properties[0], &ample())
            .unwrap();
    let name = |&at: &usize| pool.name(pool.as_variable(system.definitions[at].0).unwrap());
    assert_eq!(
        core.definitions.iter().map(name).collect::<BTreeSet<_>>(),
        BTreeSet::from(["a", "ok"])
    );
}

#[test]
fn assumptions_that_end_every_run_are_found() {
    for (assumption, longest) in [("n < 3", Some(3)), ("n < 0", Some(0)), ("n >= 0", None)] {
        let (mut pool, system) =
            lowered(&NATURAL.replace("tel", &format!("assert {assumption}; tel")));
        assert_eq!(longest_run(&Context::new(), &mut pool, &system, &ample()), longest);
    }
}
