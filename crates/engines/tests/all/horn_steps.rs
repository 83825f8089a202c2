//! What `pdkind` and `tpa` are there for, on one small system each.

use std::time::Duration;

use entail_engines::horn::{Outcome, check_horn};
use entail_engines::{Settings, Stop, Strategy};
use entail_logic::Pool;
use entail_solver::{Budget, Context};
use entail_systems::read_horn;

const BOTH: [Strategy; 2] = [Strategy::PdKind, Strategy::Tpa];

fn outcome_of(engine: Strategy, script: &str) -> Outcome {
    let (mut pool, budget) = (Pool::new(), Budget::new(Duration::from_secs(120)));
    let system = read_horn(&mut pool, script).unwrap().system;
    let settings = Settings { engine, ..Settings::default() };
    check_horn(&Context::new(), &mut pool, &system, &settings, &budget).outcome
}

/// Clauses about `p` of two numbers and `q` of a truth value and a number.
fn outcome(engine: Strategy, sort: &str, clauses: &[&str]) -> Outcome {
    let variables = format!("(x {sort}) (y {sort}) (u {sort}) (v {sort}) (b Bool)");
    let mut script =
        format!("(declare-fun p ({sort} {sort}) Bool) (declare-fun q (Bool {sort}) Bool)");
    script.extend(clauses.iter().map(|it| format!("(assert (forall ({variables}) {it}))")));
    outcome_of(engine, &script)
}

#[track_caller]
fn assert_safe(outcome: Outcome) {
    assert!(matches!(outcome, Outcome::Safe(_)), "{outcome:?}");
}

#[track_caller]
fn length(outcome: Outcome) -> usize {
    match outcome {
        Outcome::Unsafe(derived) => derived.tuples.len(),
        other => panic!("{other:?}"),
    }
}

/// Relays pass on a value, one of them wrongly. Then at least `quorum` of them are to agree.
fn relays(count: usize, quorum: usize) -> String {
    let each = |part: &dyn Fn(usize) -> String| (0..count).map(part).collect::<Vec<_>>().join(" ");
    let state = |round: &str, value: &str| {
        format!(
            "(p {round} sent {} {})",
            each(&|n| format!("ok{n}")),
            each(&|n| format!("{value}{n}"))
        )
    };
    let variables = each(&|n| format!("(ok{n} Bool) (x{n} Real) (y{n} Real)"));
    let working = format!("(>= (+ {}) {})", each(&|n| format!("(ite ok{n} 1 0)")), count - 1);
    let passed = each(&|n| format!("(=> ok{n} (= y{n} sent))"));
    let agreeing = each(&|n| format!("(ite (= x{n} sent) 1 0)"));
    let clauses = [
        format!("(=> {working} {})", state("0.0", "x")),
        format!("(=> (and {} (= r 0.0) {passed}) {})", state("r", "x"), state("1.0", "y")),
        format!("(=> (and {} (= r 1.0)) {})", state("r", "x"), state("2.0", "x")),
        format!("(=> (and {} (= r 2.0)) (>= (+ {agreeing}) {quorum}))", state("r", "x")),
    ];
    let sorts = ["Bool", "Real"].map(|sort| each(&|_| sort.into())).join(" ");
    let clauses =
        clauses.map(|it| format!("(assert (forall ((r Real) (sent Real) {variables}) {it}))"));
    format!("(declare-fun p (Real Real {sorts}) Bool) {}", clauses.concat())
}

#[test]
fn pdkind_decides_a_vote_among_relays() {
    assert_safe(outcome_of(Strategy::PdKind, &relays(6, 5)));
    assert_eq!(length(outcome_of(Strategy::PdKind, &relays(6, 6))), 4);
}

#[test]
fn pdkind_finds_a_sum_that_no_clause_mentions() {
    let step = "(=> (and (p x y) (<= 0.0 u)) (p (+ x u) (+ y (* 2.0 u))))";
    let query = "(=> (and (p x y) (>= x 50.0)) (>= y 100.0))";
    assert_safe(outcome(Strategy::PdKind, "Real", &["(p 0.0 0.0)", step, query]));
}

/// The second loop starts at 12 and stops at 2.
fn two_loops(engine: Strategy, query: &str) -> Outcome {
    let clauses = [
        "(p 0 0)",
        "(=> (and (p x y) (< x 6)) (p (+ x 1) (+ y 2)))",
        "(=> (and (p x y) (>= x 6)) (q true y))",
        "(=> (and (q b x) (> x 2)) (q (not b) (- x 1)))",
        query,
    ];
    outcome(engine, "Int", &clauses)
}

#[test]
fn witnesses_speak_of_predicates_with_different_sorts() {
    for engine in BOTH {
        assert_safe(two_loops(engine, "(=> (q b x) (>= x 2))"));
        assert_eq!(length(two_loops(engine, "(=> (q b x) (> x 2))")), 19);
    }
}

#[test]
fn a_query_without_a_predicate_is_decided() {
    for engine in BOTH {
        assert_eq!(length(outcome(engine, "Int", &["(=> (= (+ x x) 4) false)"])), 1);
        assert_safe(outcome(engine, "Int", &["(=> (= (+ x x) 5) false)"]));
    }
}

#[test]
fn tpa_follows_two_long_phases_to_a_query() {
    let step = "(=> (p x y) (p (+ x 1) (ite (< x 150) y (+ y 1))))";
    let query = "(=> (and (p x y) (= x 300) (= y 150)) false)";
    assert_eq!(length(outcome(Strategy::Tpa, "Int", &["(p 0 0)", step, query])), 302);
}

#[test]
fn clauses_with_two_premises_are_turned_down() {
    let step = "(=> (and (p x y) (p u v)) (p (+ x u) (+ y v)))";
    for engine in BOTH {
        let found = outcome(engine, "Int", &["(p 1 2)", step, "(=> (p x y) (< x y))"]);
        assert!(matches!(found, Outcome::Unknown(Stop::Incomplete(_))), "{found:?}");
    }
}
