//! A model is a witness only if it makes the formula true.

use entail_check::{Decision, decide, satisfying};
use entail_logic::{Evaluator, Op, Pool};
use entail_solver::{Answer, Context};

use crate::common::{ample, read};

/// Z3's model of the formula must pass for it and fail for its negation.
#[track_caller]
fn check(text: &str, evaluated_by_us: bool) {
    let (context, mut pool) = (Context::new(), Pool::new());
    let formula = read(&mut pool, text);
    let negation = pool.app(Op::Not, &[formula]);
    let mut solver = context.solver();
    solver.assert(&pool, formula);
    assert_eq!(solver.check(&ample()), Answer::Sat, "{text}");
    let witness = satisfying(&mut solver.model().unwrap(), &pool, formula, &ample()).expect(text);
    assert_eq!(witness.model.is_some(), evaluated_by_us, "{text}");
    assert!(!witness.values.is_empty(), "{text}");
    // Where we cannot read a value we take the default, and that may well satisfy the negation.
    if let Some(other) = satisfying(&mut solver.model().unwrap(), &pool, negation, &ample()) {
        assert!(!evaluated_by_us, "{text}");
        assert_eq!(
            Evaluator::new(other.into_witness().model.expect(text)).truth(&pool, formula),
            Some(false)
        );
    }
}

#[test]
fn our_evaluator_confirms_what_it_can() {
    check("x > 2 && 3 * r == 1.0 && b & 1 == 1", true);
    check("f(x) > f(y) && g(f(x), p) && !g(0, true)", true);
    check("a[1] > a[2] && a != c && c[1 := 5][x] < 0", true);
    check("a: [int][bool]bv4; a[1][p] != a[2][q]", true);
    check("u, v: Node; next(u) == v && next(v) != v && a[u] > a[v]", true);
    check("x div 0 == 7 && x % 0 == 3 && r / 0 == 0.5", true);
    check("z: float32; fp.isNaN(fp.mul(RNE, z, float32(0))) && !fp.isNaN(z)", true);
    check("z: float16; fp.isNaN(z) && fp.to_ubv[4](RNE, z) == 5", true);
    check("b: bv4; forall c: bv4. c <=_u b", true);
}

#[test]
fn z3s_evaluator_confirms_quantifiers_and_irrational_numbers() {
    check("r: real; r * r == 2", false);
    check("forall i. f(i) > x", false);
    check("forall i. a[i] >= x", false);
    check("u, v: Node; u != v && forall w: Node. w == u || w == v", false);
}

#[test]
fn a_function_is_a_lambda_whoever_evaluated_it() {
    for (text, expected) in [
        ("f(1) == 2", "(lambda ((x0 Int)) (ite (= x0 1) 2 0))"),
        ("forall i. f(i) == 7", "(lambda ((x0 Int)) 7)"),
        ("forall i, j. f(i, j) == j", "(lambda ((x0 Int) (x1 Int)) x1)"),
    ] {
        let mut pool = Pool::new();
        let formula = read(&mut pool, text);
        let Decision::Satisfied(witness) = decide(&Context::new(), &pool, formula, &ample()) else {
            panic!("no model of {text}");
        };
        assert_eq!(witness.values["f"], expected);
    }
}
