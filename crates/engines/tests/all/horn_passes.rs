//! The passes carry evidence back, and the check of a solution refuses a bad one.

use std::time::Duration;

use entail_check::{Checker, Unproved};
use entail_engines::Settings;
use entail_engines::horn::passes::{given_derivation, given_solution, preprocess};
use entail_engines::horn::{Search, Witness, pdr};
use entail_logic::{Pool, Term, read_formula};
use entail_solver::{Budget, Context};
use entail_systems::{HornSystem, Solution, read_horn};
use fastrand::Rng;

fn budget() -> Budget {
    Budget::new(Duration::from_secs(120))
}

/// Solves the reduced system, and checks the evidence on the given one. That is independent of the
/// passes, so it shows that they kept the verdict. Gives a solution if there is one.
fn carried_back(pool: &mut Pool, system: &HornSystem) -> Option<Solution> {
    let (context, reduced) = (Context::new(), preprocess(pool, system));
    let settings = Settings::default();
    let search = Search {
        context: &context,
        pool,
        system: &reduced.system,
        settings: &settings,
        budget: &budget(),
    };
    match pdr::solve(search, &mut |_| Vec::new()).0.unwrap() {
        Witness::Safe(solution) => {
            let solution = given_solution(&reduced, &context, pool, &solution, &budget()).unwrap();
            Some(
                Checker::interim(&context, &budget())
                    .solution(pool, system, solution)
                    .unwrap()
                    .into_witness(),
            )
        }
        Witness::Unsafe(derivation) => {
            let derivation =
                given_derivation(&reduced, &context, pool, &derivation, &budget()).unwrap();
            entail_check::derivation(pool, system, derivation).unwrap();
            None
        }
        Witness::Long(_) => panic!("pdr makes no leaps"),
    }
}

/// Mostly without cycles, with parallel clauses and with constant, repeated and unused arguments.
fn random_script(random: &mut Rng) -> String {
    const PREDICATES: usize = 6;
    let term = |random: &mut Rng| match random.u8(..8) {
        0 => random.u8(..3).to_string(),
        1 => format!("(ite (< v{0} 3) (+ v{0} 1) 0)", random.u8(..4)),
        _ => format!("v{}", random.u8(..4)),
    };
    let applied = |random: &mut Rng, predicate: usize| {
        format!("(p{predicate} {} {} {})", term(random), term(random), term(random))
    };
    let mut script: String =
        (0..PREDICATES).map(|n| format!("(declare-rel p{n} (Int Int Int))")).collect();
    script.extend((0..5).map(|n| format!("(declare-var v{n} Int)")));
    for head in (0..=PREDICATES).flat_map(|head| [head, head]) {
        let mut body = String::new();
        for _ in 0..if head == 0 { 0 } else { 1 + usize::from(random.u8(..5) == 0) } {
            let is_back = random.u8(..6) == 0;
            let premise = if is_back {
                random.usize(..PREDICATES)
            } else {
                random.usize(head.saturating_sub(2)..head)
            };
            body += &applied(random, premise);
        }
        for _ in 0..random.usize(..2) + usize::from(head == PREDICATES) * 2 {
            let operator = ["=", "<", "<=", "distinct"][random.usize(..4)];
            body += &format!("({operator} {} {})", term(random), term(random));
        }
        if head == 0 {
            body += "(<= 0 v0 v1 3) (<= 0 v2 v3 3)";
        }
        let head = if head == PREDICATES { "false".into() } else { applied(random, head) };
        script += &format!("(rule (=> (and true {body}) {head}))\n");
    }
    script + "(query false)"
}

#[test]
fn evidence_comes_back_on_random_systems() {
    let (mut safe, mut removed) = (0, 0);
    for seed in 0..30 {
        let (script, mut pool) = (random_script(&mut Rng::with_seed(seed)), Pool::new());
        println!("seed {seed}");
        let system = read_horn(&mut pool, &script).unwrap().system;
        removed += system.predicates.len() - preprocess(&mut pool, &system).system.predicates.len();
        safe += usize::from(carried_back(&mut pool, &system).is_some());
    }
    assert!((4..=26).contains(&safe) && removed > 75, "{safe} safe, {removed} removed");
}

#[test]
fn a_loop_with_branches_becomes_one_predicate_with_the_arguments_that_matter() {
    let mut pool = Pool::new();
    let script = "(declare-rel head (Int Int Int Int)) (declare-rel test (Int Int Int Int))
        (declare-rel join (Int Int Int Int)) (declare-rel aside (Int))
        (declare-var x Int) (declare-var same Int) (declare-var limit Int) (declare-var idle Int)
        (rule (head 0 0 9 idle))
        (rule (=> (and (head x same limit idle) (< x limit)) (test x same limit idle)))
        (rule (=> (and (test x same limit idle) (< x 5)) (join x same limit (+ idle 1))))
        (rule (=> (and (test x same limit idle) (>= x 5)) (join x same limit (- idle x))))
        (rule (=> (join x same limit idle) (head (+ x 1) (+ x 1) limit idle)))
        (rule (=> (join x same limit idle) (aside idle)))
        (query (and (head x same limit idle) (> same limit)))";
    let system = read_horn(&mut pool, script).unwrap().system;
    let reduced = preprocess(&mut pool, &system).system;
    let shape: Vec<_> =
        reduced.predicates.iter().map(|it| (&*it.name, it.parameters.len())).collect();
    assert_eq!(shape, [("head", 1)]);
    assert!(carried_back(&mut pool, &system).is_some());
}

#[test]
fn a_definition_that_resists_elimination_keeps_an_exists() {
    let mut pool = Pool::new();
    let script = "(declare-rel square ((_ BitVec 8))) (declare-rel next ((_ BitVec 8)))
        (declare-var x (_ BitVec 8))
        (rule (square (bvmul x x)))
        (rule (=> (square x) (next (bvmul x #x03))))
        (query (next #x06))";
    let system = read_horn(&mut pool, script).unwrap().system;
    let solution = carried_back(&mut pool, &system).unwrap();
    assert_eq!(solution.0.iter().map(|&it| pool.binder_depth(it)).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn a_bad_solution_is_refused() {
    let mut pool = Pool::new();
    let text = include_str!("../../../../examples/verify/count-to-ten.smt2");
    let system = read_horn(&mut pool, text).unwrap().system;
    let mut check = |definitions: &[&str]| {
        let read = |text: &&str| -> Term { read_formula(&mut pool, text).unwrap().term };
        let solution = Solution(definitions.iter().map(read).collect());
        Checker::new(&Context::new(), &budget()).solution(&mut pool, &system, solution).map(drop)
    };
    assert_eq!(check(&["(<= loop.x 10)"]), Ok(()));
    let table: &[(&[&str], &str)] = &[
        (&["(<= 1 loop.x 10)"], "Clause 1"),
        (&["(<= loop.x 9)"], "Clause 2"),
        (&["(<= loop.x 11)"], "Clause 3"),
        (&["(exists ((x Int)) (= loop.x (* x x)))"], "Clause "),
        (&["(and (<= loop.x 10) (= x x))"], "its own parameters"),
        (&[], "its own parameters"),
    ];
    for (definitions, expected) in table {
        let result = check(definitions);
        assert!(
            matches!(&result, Err(Unproved::Refuted(it)) if it.contains(expected)),
            "{result:?}"
        );
    }
}
