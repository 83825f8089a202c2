//! Terms mean the same to Z3 as to our evaluator, on the way there and on the way back.

use entail_check::{Decision, decide};
use entail_logic::random::{Generator, all_models, applications_to_literals, value_table};
use entail_logic::smtlib::{self, Reader, Syntax};
use entail_logic::{Evaluator, Model, Op, Pool, Value};
use entail_solver::{Answer, Context};

use crate::common::{ample, read};

#[test]
fn every_operator_crosses_over_and_back() {
    let (context, mut pool) = (Context::new(), Pool::new());
    for text in (0..21).flat_map(applications_to_literals) {
        let syntax = Syntax::parse(&text).unwrap();
        let term = Reader::new(&mut pool).term(syntax.top_level().next().unwrap()).unwrap();
        let result = pool.fresh_constant("result", pool.sort(term).clone());
        let equation = pool.app(Op::Eq, &[result, term]);
        let back = context.apply_tactics(&mut pool, equation, &[], &ample()).expect(&text);
        let simplified =
            context.apply_tactics(&mut pool, equation, &["simplify"], &ample()).expect(&text);

        let mut model = Model::default();
        let Some(value) = Evaluator::new(&model).value(&pool, term).cloned() else { continue };
        model.set(pool.as_variable(result).unwrap(), value);
        for formula in [back, simplified] {
            let truth = Evaluator::new(&model).truth(&pool, formula);
            assert_eq!(truth, Some(true), "{text}: {}", smtlib::term_text(&pool, formula));
        }
    }
}

#[test]
fn decisions_and_tactics_agree_with_brute_force() {
    let mut unsatisfiable = 0;
    // Brute force covers the sorts of these seeds in full.
    for seed in (0..120).filter(|seed| matches!(seed % 6, 0 | 1 | 3 | 5)) {
        let (context, mut pool) = (Context::new(), Pool::new());
        let mut generator = Generator::new(&mut pool, seed, &Generator::usual_sorts(seed));
        let depth = if seed % 6 == 5 { 0 } else { (seed / 6 % 3) as u32 };
        let parts = [generator.quantified(&mut pool, depth), generator.formula(&mut pool, 3)];
        let formula = pool.and(parts);
        let models = all_models(&pool, &generator.variables);
        let table = value_table(&pool, &models, formula);
        match decide(&context, &pool, formula, &ample()) {
            Decision::Satisfied(witness) => {
                let truth =
                    Evaluator::new(witness.into_witness().model.unwrap()).truth(&pool, formula);
                assert_eq!(truth, Some(true), "seed {seed}");
            }
            Decision::Unsatisfiable => {
                assert!(table.iter().all(|v| *v == Some(Value::Bool(false))), "seed {seed}");
                unsatisfiable += 1;
            }
            Decision::Unknown(reason) => panic!("seed {seed}: {reason}"),
        }
        let back = context.apply_tactics(&mut pool, formula, &["simplify"], &ample()).unwrap();
        assert!(value_table(&pool, &models, back) == table, "seed {seed}");
    }
    assert!((10..70).contains(&unsatisfiable), "{unsatisfiable} of 80 is too one-sided");
}

#[test]
fn a_symbol_of_z3s_own_making_is_an_error() {
    let (context, mut pool) = (Context::new(), Pool::new());
    let formula = read(&mut pool, "exists y. y > x");
    let error = context.apply_tactics(&mut pool, formula, &["snf"], &ample()).unwrap_err();
    assert!(error.0.contains("its own"), "{error}");
    assert!(context.apply_tactics(&mut pool, formula, &["no-such-tactic"], &ample()).is_err());
}

#[test]
fn scopes_assumptions_and_cores() {
    let (context, mut pool, budget) = (Context::new(), Pool::new(), ample());
    let [positive, negative, other] = ["x > 0", "x < 0", "p"].map(|text| read(&mut pool, text));
    let mut solver = context.incremental_solver();
    solver.assert(&pool, positive);
    solver.push();
    solver.assert(&pool, negative);
    assert_eq!(solver.check(&budget), Answer::Unsat);
    solver.pop();
    assert_eq!(solver.check(&budget), Answer::Sat);
    assert_eq!(solver.check_assuming(&pool, &[other, negative], &budget), Answer::Unsat);
    assert_eq!(solver.core(), [negative]);
    assert_eq!(budget.calls(), 3);
}

#[test]
fn a_solver_whose_call_failed_never_answers_again() {
    let mut solver = Context::new().solver();
    solver.pop();
    assert!(matches!(solver.check(&ample()), Answer::Unknown(_)));
}
