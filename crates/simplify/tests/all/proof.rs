//! A proof takes no step that is wrong, whichever pass proposes it.

use std::time::Duration;

use entail_check::{Chain, Relation, Step, Unproved};
use entail_logic::{Op, Pool, Term, TermMap, TermSet};
use entail_solver::{Budget, Context};

use crate::common::{ample, cases, read, truths};

/// Offers the step from `input`, in which `y` may be eliminated. `None` claims only `Weaker`.
#[track_caller]
fn check(input: &str, output: &str, witnesses: Option<&[&str]>, is_taken: bool) {
    let mut pool = Pool::new();
    let [input, formula, y] = [input, output, "y == 0"].map(|text| read(&mut pool, text));
    let mut proof = Chain::new(input, pool.constants(&[y]).into_iter().collect());
    let relation = witnesses.map_or(Relation::Weaker, |equations| {
        let sides = |equation: &&str| {
            let equation = read(&mut pool, equation);
            (pool.args(equation)[0], pool.args(equation)[1])
        };
        Relation::Exact { witnesses: equations.iter().map(sides).collect() }
    });
    let step = Step { pass: "test", formula, relation };
    let result = proof.extend(&Context::new(), &mut pool, &[step], None, &ample());
    assert_eq!(matches!(result, Err(Unproved::Refuted(_))), !is_taken, "{result:?}");
    assert_eq!(proof.output(), if is_taken { formula } else { input });
}

/// The unsound pass: it takes the first `or` that it meets for `xor`.
fn exclusive(pool: &mut Pool, formula: Term) -> Option<Term> {
    let or = pool.postorder(&[formula]).into_iter().find(|&term| pool.op(term) == Op::Or)?;
    let operands = pool.args(or).to_vec();
    let mut images = TermMap::from_iter([(or, pool.app(Op::Xor, &operands))]);
    Some(pool.substitute(formula, &mut images))
}

#[test]
fn an_unsound_pass_is_caught_just_where_it_changes_the_meaning() {
    let mut caught = 0;
    for mut case in cases(100) {
        let Some(proposal) = exclusive(&mut case.pool, case.formula) else { continue };
        let is_harmless = truths(&case.pool, &case.models, proposal).unwrap() == case.truths;
        let mut proof = Chain::new(case.formula, TermSet::default());
        let steps = [Step::equivalent("unsound", proposal)];
        let result = proof.extend(&Context::new(), &mut case.pool, &steps, None, &ample());
        assert_eq!(result.is_ok(), is_harmless, "{}", case.beside(proposal));
        assert_eq!(proof.output(), if is_harmless { proposal } else { case.formula });
        caught += usize::from(!is_harmless);
    }
    assert!(caught >= 5, "{caught}");
}

#[test]
fn an_equivalence_must_hold_both_ways() {
    check("x > 3 || x > 5", "x > 3", Some(&[]), true);
    check("x > 3 || x > 5", "x > 5", Some(&[]), false);
    check("x > 3 && x > 5", "x > 3", Some(&[]), false);
}

#[test]
fn a_weakening_must_follow_and_use_no_new_symbol() {
    check("x > 5", "x > 3", None, true);
    check("x > 3", "x > 5", None, false);
    check("x > 5", "x > 3 || z > 0", None, false);
}

#[test]
fn a_projection_needs_the_right_witness_for_a_dropped_symbol() {
    check("x < y && y < 5", "x < 4", Some(&["y == 4"]), true);
    check("x < y && y < 5", "x < 4", Some(&["y == 3"]), false);
    check("x < y && y < 5", "x < 5", Some(&["y == 4"]), false);
    check("x == 3", "true", Some(&["x == 3"]), false);
}

#[test]
fn without_time_no_step_is_taken() {
    let mut pool = Pool::new();
    let [input, output] = ["x > 3 || x > 5", "x > 3"].map(|text| read(&mut pool, text));
    let mut proof = Chain::new(input, TermSet::default());
    let steps = [Step::equivalent("test", output)];
    let result =
        proof.extend(&Context::new(), &mut pool, &steps, None, &Budget::new(Duration::ZERO));
    assert!(matches!(result, Err(Unproved::Unknown(_))));
    assert_eq!(proof.output(), input);
}
