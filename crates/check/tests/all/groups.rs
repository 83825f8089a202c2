//! Which conjuncts belong together, and which float operations a refutation can do without.

use entail_check::{coarse_refutation, independent_groups};
use entail_logic::{FloatOp, Op, Pool};
use entail_solver::Context;

use crate::common::{ample, read};

#[test]
fn conjuncts_are_apart_unless_a_model_must_agree_on_something_in_both() {
    for (conjuncts, sizes) in [
        ("(< a b) (< c d) (> b 0)", vec![2, 1]),
        ("(< a b) (< c d) (< b c)", vec![3]),
        ("(< (f a) 0) (< (f b) 0) (< c 0)", vec![2, 1]),
        ("(= (div a 2) 1) (= (div b 2) 1)", vec![1, 1]),
        ("(= (div 1 a) 5) (= (div 1 b) 6)", vec![2]),
        ("(forall ((u S) (v S)) (= u v)) (distinct s t)", vec![2]),
    ] {
        let numbers = ["a", "b", "c", "d"].map(|it| format!("(declare-const {it} Int)")).concat();
        let others =
            "(declare-fun f (Int) Int) (declare-sort S 0) (declare-const s S) (declare-const t S)";
        let pool = &mut Pool::new();
        let formula = read(pool, &format!("{numbers} {others} (assert (and {conjuncts}))"));
        let groups = independent_groups(pool, formula);
        assert_eq!(Vec::from_iter(groups.iter().map(Vec::len)), sizes, "{conjuncts}");
    }
}

#[test]
fn only_the_float_operations_on_possible_paths_are_kept() {
    let kept = |test: &str| {
        let long = (0..9).fold("x".to_string(), |it, _| format!("(fp.mul RNE x {it})"));
        let text = format!(
            "(declare-const x (_ FloatingPoint 3 3)) (assert (fp.isInfinite x))
             (assert ({test} (ite (fp.isZero x) {long} (fp.sub RNE x x))))"
        );
        let pool = &mut Pool::new();
        let formula = read(pool, &text);
        let coarse = coarse_refutation(&Context::new(), pool, formula, &ample())?;
        let has = |op| pool.postorder(&[coarse]).iter().any(|&it| pool.op(it) == Op::Float(op));
        Some([FloatOp::Sub, FloatOp::Mul].map(has))
    };
    assert_eq!(kept("fp.isNormal"), Some([true, false]));
    assert_eq!(kept("fp.isNaN"), None);
}
