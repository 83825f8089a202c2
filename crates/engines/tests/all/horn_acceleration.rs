//! Acceleration on long loops, and against a simulation of random ones.

use std::time::Duration;

use entail_engines::horn::{Outcome, check_horn};
use entail_engines::{Settings, Stop, Strategy};
use entail_logic::Pool;
use entail_solver::{Budget, Context};
use entail_systems::read_horn;
use fastrand::Rng;

/// A loop over `x`, `y` and `z`, which may read `u`.
fn verify(sort: &str, [start, guard, next, bad]: [&str; 4]) -> Outcome {
    let all = format!("forall ((x {sort}) (y {sort}) (z {sort}) (u {sort}))");
    let text = format!(
        "(declare-fun p ({sort} {sort} {sort}) Bool)
        (assert ({all} (=> (and {start}) (p x y z))))
        (assert ({all} (=> (and (p x y z) {guard}) (p {next}))))
        (assert ({all} (=> (and (p x y z) {bad}) false)))"
    );
    let (pool, budget) = (&mut Pool::new(), &Budget::new(Duration::from_secs(120)));
    let system = read_horn(pool, &text).unwrap().system;
    let settings = Settings { engine: Strategy::Acceleration, ..Settings::default() };
    check_horn(&Context::new(), pool, &system, &settings, budget).outcome
}

#[test]
fn failures_after_a_billion_rounds_take_a_few_steps() {
    let (zeros, below) = ("(= x 0) (= y 0) (= z 0)", "(< x 1000000000)");
    let table = [
        ("Int", [zeros, below, "(+ x 1) (- y 3) z", "(= y (- 3000000000))"]),
        ("Int", ["(= x 0) (= y 7)", "(< x z)", "(+ x 2) (+ y 1) z", "(>= x z) (= y 1000000007)"]),
        ("Int", [zeros, below, "(+ x 1) (+ y x) z", "(= y 499999999500000000)"]),
        (
            "Int",
            [
                zeros,
                below,
                "(+ x 1) (ite (< x 600000000) (+ y 1) (- y 1)) z",
                "(> x y) (= y 200000000)",
            ],
        ),
        ("Int", [zeros, below, "(+ x 1) (ite (= (mod x 2) 0) (+ y 1) y) z", "(= y 500000000)"]),
        ("Int", [zeros, below, "(+ x 1) (+ y z) (- 1 z)", "(= y 500000000)"]),
        ("Int", [zeros, "(<= 1 u 2)", "(+ x u) x z", "(= x 1999999998) (> y 5)"]),
        ("Real", [zeros, "(< x 250000000.0)", "(+ x 0.25) (+ y 1.5) z", "(>= y 1500000000.0)"]),
        (
            "(_ BitVec 32)",
            [
                "(= x #x00000000) (= y #x00000007)",
                "(bvult x #x77359400)",
                "(bvadd x #x00000002) (bvadd y #x00000001) z",
                "(= y #x3b9aca07)",
            ],
        ),
        (
            "(_ BitVec 32)",
            [
                "(= x #x3b9aca00) (= y #x00000000)",
                "(distinct x #x00000000)",
                "(bvsub x #x00000001) (bvadd y #x00000009) z",
                "(= x #x00000000) (= y #x18711a00)",
            ],
        ),
    ];
    for (sort, clauses) in table {
        let outcome = verify(sort, clauses);
        let Outcome::Unsafe(derived) = outcome else { panic!("{clauses:?}: {outcome:?}") };
        let moves: u64 = derived.leaps.values().map(|it| it.rounds * it.cycle.len() as u64).sum();
        assert!(derived.tuples.len() < 12 && moves > 999_999_900, "{clauses:?}: {moves}");
    }
}

#[test]
fn random_loops_with_two_phases_get_the_verdict_of_their_one_run() {
    let mut seen = [0, 0];
    for seed in 0..16 {
        let rng = &mut Rng::with_seed(seed);
        let (step, turn, end) = (rng.i64(1..4), rng.i64(100..400), rng.i64(400..900));
        let (early, late) = (rng.i64(1..4), rng.i64(0..4));
        let (mut x, mut y) = (0, 0);
        while x < end {
            (x, y) = (x + step, if x < turn { y + early } else { y - late });
        }
        let is_safe = rng.bool();
        let bad = format!("(>= x {end}) (= (+ y 9000) {})", y + 9000 + i64::from(is_safe));
        let next = format!("(+ x {step}) (ite (< x {turn}) (+ y {early}) (- y {late})) z");
        match verify("Int", ["(= x 0) (= y 0)", &format!("(< x {end})"), &next, &bad]) {
            Outcome::Safe(_) if is_safe => seen[0] += 1,
            Outcome::Unsafe(_) if !is_safe => seen[1] += 1,
            other => panic!("seed {seed}: {other:?}"),
        }
    }
    assert!(seen[0] > 2 && seen[1] > 2, "{seen:?}");
}

#[test]
fn no_shortcut_passes_over_a_round_that_ends_the_loop() {
    let bits = [
        "(= x #x10) (= y #x00)",
        "(bvult x #xf0)",
        "(bvadd x #x03) (bvadd y #x01) z",
        "(= y #x60)",
    ];
    let parabola = ["(= x 0) (= y 1000)", "(> y 0)", "(+ x 1) (+ y x (- 100)) z", "(= x 500)"];
    for outcome in [verify("(_ BitVec 8)", bits), verify("Int", parabola)] {
        assert!(
            matches!(outcome, Outcome::Safe(_) | Outcome::Unknown(Stop::Incomplete(_))),
            "{outcome:?}"
        );
    }
}
