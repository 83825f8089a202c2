//! Formulas whose steps are known, and those that are refused.

use std::time::Duration;

use entail_api::{ExplainAnswer, LoopStep, Satisfiability, Switches};
use entail_explain::limits;
use entail_present::prelude::*;
use entail_solver::Budget;

use crate::{BOTH, ample, explain, prepare};

const NO_GAUSS: Switches = Switches { gauss: false, ..BOTH };

/// Each learned clause, as the constraints that it forbids together.
pub fn conflicts(answer: &ExplainAnswer) -> Vec<String> {
    let conflict = |step: &LoopStep| match step {
        LoopStep::Learn { clause } => {
            Some(clause.iter().map(|l| answer.meaning(-l)).collect::<Vec<_>>().join(", "))
        }
        _ => None,
    };
    answer.steps.iter().filter_map(conflict).collect()
}

/// More pigeons than there are numbers for them.
fn pigeons(count: usize) -> String {
    let bounds = (0..count).map(|i| format!("x{i} >= 1 && x{i} < {count}\n"));
    let pairs =
        (0..count).flat_map(|i| (0..i).map(move |j| format!("x{i} < x{j} || x{j} < x{i}\n")));
    bounds.chain(pairs).collect()
}

#[test]
fn elimination_shows_the_substitution_and_spares_the_theory_solver() {
    let answer = explain("x > 0 && y - 2*x == 1 && y <= 1", BOTH);
    assert_eq!(
        answer.sentence(4),
        "Substituting `y = 2 * x + 1` from `p2` into `p3` gives `2 * x + 1 ≤ 1`, that is `x ≤ 0`."
    );
    assert!(answer.sentence(5).contains("`x > 0` and `x ≤ 0` cannot both hold"));
    assert!(!answer.steps.iter().any(|step| matches!(step, LoopStep::Theory { .. })));
}

#[test]
fn what_elimination_misses_the_theory_solver_finds() {
    let answer = explain("x == 2*m && x == 2*n + 1", BOTH);
    assert!(answer.steps.contains(&LoopStep::NoClash));
    assert_eq!(answer.satisfiability, Satisfiability::Unsat);
}

#[test]
fn of_two_minimal_subsets_the_one_near_the_property_is_learned() {
    let (on_x, on_y) = ("x > 0 && x < 0", "y > 0 && y < 0");
    for switches in [BOTH, NO_GAUSS] {
        for (property, expected) in [("x != 7", "x > 0, x < 0"), ("y != 7", "y > 0, y < 0")] {
            let answer = explain(&format!("{on_x} && {on_y} && {property}"), switches);
            assert_eq!(conflicts(&answer), [expected]);
        }
    }
}

#[test]
fn the_comparison_counts_what_a_run_under_each_setting_takes() {
    let text = pigeons(3);
    let (mut pool, explainer) = prepare(&text).unwrap();
    let mut answer = explainer.explain(&mut pool, BOTH, &ample(), |_, _| Ok(())).0;
    explainer.compare(&mut pool, &mut answer, &ample());
    assert_eq!(answer.settings.len(), 4);
    for counted in answer.settings.into_iter().filter(|counted| counted.finished) {
        assert_eq!(counted, explain(&text, counted.switches).effort);
    }
}

#[test]
fn a_full_recording_is_cut_and_the_loop_goes_on() {
    let answer = explain(&pigeons(5), NO_GAUSS);
    assert_eq!(answer.satisfiability, Satisfiability::Unsat);
    assert_eq!(answer.steps.len(), limits::STEPS);
    assert!(answer.omission().unwrap().contains("more steps"));
}

#[test]
fn without_time_or_confirmation_there_is_no_verdict() {
    let (mut pool, explainer) = prepare("x > 0").unwrap();
    let late = explainer.explain(&mut pool, BOTH, &Budget::new(Duration::ZERO), |_, _| Ok(())).0;
    let doubted = explainer.explain(&mut pool, BOTH, &ample(), |_, _| Err("no".into())).0;
    for answer in [late, doubted] {
        assert_eq!(answer.satisfiability, Satisfiability::Unknown);
        assert!(answer.reason.is_some() && answer.model.is_none());
    }
}

#[test]
fn shared_subformulas_are_encoded_once() {
    let mut text = "(declare-const x Int) (define-fun f0 () Bool (> x 0))".to_string();
    for level in 1..=40 {
        let below = format!("f{}", level - 1);
        text += &format!("(define-fun f{level} () Bool (xor {below} (and {below} (> x {level}))))");
    }
    assert!(prepare(&(text + "(assert f40)")).is_ok());
}

#[test]
fn what_is_not_linear_arithmetic_is_refused_by_name_and_place() {
    let declared =
        "(declare-const x Int) (declare-const a (Array Int Int)) (declare-fun f (Int) Int)
        (declare-const v (_ BitVec 8)) (declare-const g Float32) (assert (> x 0))";
    for (formula, name) in [
        ("(> (* x x) 2)", "nonlinear multiplication"),
        ("(> (mod 7 x) 2)", "nonlinear division"),
        ("(> (div x (- 1 1)) 2)", "division by zero"),
        ("(forall ((y Int)) (> y x))", "a quantifier"),
        ("(> (select a x) 2)", "an array"),
        ("(> (f x) 2)", "an uninterpreted function"),
        ("(bvult v #x05)", "a bit-vector"),
        ("(fp.isNaN g)", "floating-point arithmetic"),
    ] {
        let text = format!("{declared}\n(assert {formula})");
        let refusal = prepare(&text).err().unwrap().locate(&text);
        assert_eq!((refusal.message, refusal.line), (format!("{name} is not supported here"), 3));
    }
    let operands: String = (1..300).map(|offset| format!(" (+ x {offset})")).collect();
    let refusal = prepare(&format!("{declared} (assert (distinct{operands}))")).err().unwrap();
    assert!(refusal.message.contains("too large"));
}
