//! Datatypes, strings, sequences and patterns mean the same to Z3 as to our evaluator.

use entail_logic::random::{STRUCTURES, structured_formula};
use entail_logic::smtlib::{self, read_value_in};
use entail_logic::{Evaluator, Interpretation, Model, Op, Pool, Sort, Term, Value};
use entail_solver::{Answer, Context};

use crate::common::{ample, read};

#[rustfmt::skip]
const VALUES: [(&str, &str); 5] = [
    ("n", "1"), ("w", "\"aba\""), ("s", "(seq.++ (seq.unit 1) (seq.unit 0) (seq.unit 1))"),
    ("l", "(cons 2 (cons 0 (as nil (List Int))))"), ("t", "(node green \"7\" (seq.unit leaf))"),
];

/// Leaves open what SMT-LIB leaves open.
struct Constants<'m>(&'m Model);

impl Interpretation for Constants<'_> {
    fn value(&mut self, _: &Pool, op: Op, operands: &[&Value], _: &Sort) -> Option<Value> {
        self.0.point(op, operands).cloned()
    }
}

fn formula(pool: &mut Pool, text: &str) -> Term {
    read(pool, &format!("(assert {text})"))
}

fn declared() -> Pool {
    let mut pool = Pool::new();
    read(&mut pool, STRUCTURES);
    pool
}

#[test]
fn z3_evaluates_as_we_do() {
    let (context, mut pool, mut model) = (Context::new(), declared(), Model::default());
    for (name, value) in VALUES {
        model.set(pool.lookup(name).unwrap(), read_value_in(&pool, value).unwrap());
    }
    let bindings: String = VALUES.iter().map(|(name, value)| format!("({name} {value})")).collect();
    let mut seen = [0, 0];
    for seed in 0..1500 {
        let text = structured_formula(seed, 3);
        let open = formula(&mut pool, &text);
        let Some(truth) = Evaluator::new(Constants(&model)).truth(&pool, open) else { continue };
        // There and back, with and without the values put in.
        for text in [format!("(let ({bindings}) {text})"), text] {
            let given = formula(&mut pool, &text);
            let Ok(back) = context.apply_tactics(&mut pool, given, &["simplify"], &ample()) else {
                continue;
            };
            let again = Evaluator::new(Constants(&model)).truth(&pool, back);
            assert_ne!(again, Some(!truth), "{text}: {}", smtlib::term_text(&pool, back));
            seen[usize::from(truth)] += usize::from(back.as_bool().is_some());
        }
    }
    assert!(seen.iter().all(|&decided| decided > 400), "{seen:?}");
}

#[test]
fn models_are_confirmed_by_our_evaluator() {
    let (context, mut pool) = (Context::new(), declared());
    for text in [
        "(and (= (head l) 3) ((_ is cons) (tail l)) ((_ is cons) l))",
        "(and ((_ is node) t) (= (colour t) green) (= (label t) \"\\u{1F600}\") (= (children t) (seq.unit leaf)))",
        "(and (= (seq.len s) 3) (> (seq.nth s 1) n 5))",
        "(and (str.prefixof \"a\" w) (= (str.len w) 4))",
        "(and (str.in_re w (re.+ (re.range \"0\" \"9\"))) (> (str.len w) 2))",
        // What is unspecified is the model's choice.
        "(and (= (head (as nil (List Int))) 7) (= (seq.nth s (- 1)) 8) (= (seq.nth s (- 2)) 9))",
    ] {
        let wanted = formula(&mut pool, text);
        let mut solver = context.solver();
        solver.assert(&pool, wanted);
        assert_eq!(solver.check(&ample()), Answer::Sat, "{text}");
        let model = solver.model_of(&pool, &[wanted]).unwrap();
        assert_eq!(Evaluator::new(&model).truth(&pool, wanted), Some(true), "{text}: {model:?}");
    }
}

#[test]
fn patterns_reach_z3() {
    // Without model-based instantiation, only a pattern that matches leads to the proof.
    for (pattern, is_proved) in [("f", true), ("g", false)] {
        let (context, mut pool) = (Context::new(), Pool::new());
        let text = format!(
            "(declare-fun f (Int) Int) (declare-fun g (Int) Int) (assert (< (f 1) 0))
             (assert (forall ((x Int)) (! (> (f x) 0) :pattern (({pattern} x)))))"
        );
        let formula = read(&mut pool, &text);
        assert!(smtlib::script(&pool, formula).contains(&format!(":pattern (({pattern} x))")));
        let mut solver = context.incremental_solver();
        solver.set_flag("mbqi", false);
        solver.assert(&pool, formula);
        assert_eq!(solver.check(&ample()) == Answer::Unsat, is_proved);
    }
}
