//! Implications, interpolants, projections, bounds, exclusions, conditions and values.

use std::collections::BTreeMap;

use entail_check::{Condition, Confirmers, exclusions, printed_values, satisfying};
use entail_logic::random::{STRUCTURES, structured_formula};
use entail_logic::{Pool, Sort};
use entail_solver::{Answer, Context};

use crate::common::{ACCEPTED, ample, check, outcome, read};

#[test]
fn implications_and_conditions() {
    let table =
        [("x > 5", "x > 3", true), ("x > 3", "x > 5", false), ("true", "x div 0 == 0", false)];
    for (a, b, holds) in table {
        let pool = &mut Pool::new();
        let (a, b) = (read(pool, a), read(pool, b));
        let expected = if holds { ACCEPTED } else { "A implies B." };
        assert_eq!(outcome(check(|it| it.implication(pool, ("A", a), ("B", b)))), expected);
        let condition = Condition::implication(pool, &[a], b);
        assert_eq!(
            outcome(check(|it| it.condition(pool, condition, "A implies B.".into()))),
            expected
        );
    }
}

#[test]
fn both_solvers_read_datatypes_strings_and_sequences() {
    for seed in 0..60 {
        let (pool, formula) = (&mut Pool::new(), structured_formula(seed, 3));
        let a = read(pool, &format!("{STRUCTURES} (assert (and {formula} (> n 1)))"));
        let b = read(pool, "(assert (> n 0))");
        let proof = check(|it| it.implication(pool, ("A", a), ("B", b))).expect(&formula);
        // cvc5 takes only literal characters for the ends of a range.
        let may_refuse = formula.replace("(re.range \"0\" \"a\")", "").contains("re.range");
        assert!(proof.certificate().confirmers() == Confirmers::Both || may_refuse, "{formula}");
    }
}

#[test]
fn unsatisfiability() {
    let table = [
        ("x > 1 && x < 2", "x < 1 || x > 0", ACCEPTED),
        ("x > 1 && x < 3", "x < 1 || x > 0", "The formula has no model."),
        ("x > 1 && x < 2", "x > 0", "Each learned clause is true of all numbers."),
    ];
    for (formula, lemma, expected) in table {
        let pool = &mut Pool::new();
        let (formula, lemma) = (read(pool, formula), read(pool, lemma));
        assert_eq!(outcome(check(|it| it.unsatisfiable(pool, formula, &[lemma]))), expected);
    }
}

#[test]
fn interpolants() {
    let table = [
        ("x > 3", ACCEPTED),
        ("x > 6", "The premise implies the interpolant."),
        ("x > 0", "The interpolant implies the goal."),
    ];
    for (between, expected) in table {
        let pool = &mut Pool::new();
        let terms = ["x > 5", between, "x > 1"].map(|it| read(pool, it));
        assert_eq!(outcome(check(|it| it.interpolant(pool, terms))), expected);
    }
}

#[test]
fn projections() {
    let weak = "output implies input, for some values of the symbols that are not kept.";
    for (output, expected) in
        [("x > 1", ACCEPTED), ("x > 2", "input implies output."), ("x > 0", weak)]
    {
        let pool = &mut Pool::new();
        let terms = ["x > y && y > 0", output].map(|it| read(pool, it));
        let y = pool.declare("y", &[], Sort::Int).map(|it| pool.variable(it)).unwrap();
        assert_eq!(outcome(check(|it| it.projection(pool, terms, &[y]))), expected);
    }
}

#[test]
fn unbounded_terms() {
    for (is_upper, expected) in [(true, ACCEPTED), (false, "x has no lower bound.")] {
        let pool = &mut Pool::new();
        let formula = read(pool, "x > 5");
        let x = pool.constants(&[formula])[0];
        assert_eq!(
            outcome(check(|it| it.approached(pool, formula, (x, is_upper), None))),
            expected
        );
    }
}

#[test]
fn a_group_is_excluded_only_if_each_member_is() {
    let table: [(&[&str], bool); 3] =
        [(&["x < 0", "x == 5"], true), (&["x < 0", "x == 6"], false), (&[], false)];
    for (group, is_excluded) in table {
        let pool = &mut Pool::new();
        let (context, group) =
            (read(pool, "x > 5"), group.iter().map(|it| read(pool, it)).collect());
        match check(|it| it.exclusion(pool, context, group, Context::solver)) {
            Ok(excluded) => assert!(is_excluded && exclusions(pool, &[excluded]).is_some()),
            Err(failed) => assert!(!is_excluded && failed.model.is_some()),
        }
    }
}

#[test]
fn a_solver_that_comes_with_a_contradiction_excludes_nothing() {
    let rigged = |context: &Context| {
        let mut solver = context.solver();
        solver.assert_script("(assert false)");
        solver
    };
    let pool = &mut Pool::new();
    let context = read(pool, "x > 5");
    assert!(check(|it| it.exclusion(pool, context, Vec::new(), rigged)).is_err());
}

#[test]
fn a_model_of_another_formula_is_no_witness() {
    let (pool, context) = (&mut Pool::new(), Context::new());
    let [asked, other] = ["x == 3", "x > 5"].map(|it| read(pool, it));
    let mut solver = context.solver();
    solver.assert(pool, asked);
    assert_eq!(solver.check(&ample()), Answer::Sat);
    let model = &mut solver.model().unwrap();
    assert_eq!(satisfying(model, pool, asked, &ample()).unwrap().values["x"], "3");
    assert!(satisfying(model, pool, other, &ample()).is_none());
}

#[test]
fn printed_models() {
    let quantified = "forall y: int. y > x ==> y > 5";
    let table = [
        ("x > 5", "6", true),
        ("x > 5", "5", false),
        ("x > 5", "true", false),
        (quantified, "5", true),
        (quantified, "4", false),
    ];
    for (formula, value, holds) in table {
        let pool = &mut Pool::new();
        let (formula, values) = (read(pool, formula), BTreeMap::from([("x".into(), value.into())]));
        let result = printed_values(&Context::new(), pool, formula, &values, &ample());
        assert_eq!(outcome(result) == ACCEPTED, holds, "{value}");
    }
}

#[test]
fn both_solvers_read_the_testers_of_a_datatype_at_two_sorts() {
    let pool = &mut Pool::new();
    let options = "(declare-datatypes ((O 1)) ((par (T) ((none) (some (v T))))))
        (declare-const x (O Int)) (declare-const y (O Bool))";
    let a = read(pool, &format!("{options} (assert (and (= x (some 1)) (= y (some true))))"));
    let b = read(pool, &format!("{options} (assert (not (or ((_ is none) x) ((_ is none) y))))"));
    let proof = check(|it| it.implication(pool, ("A", a), ("B", b))).unwrap();
    assert_eq!(proof.certificate().confirmers(), Confirmers::Both);
}
