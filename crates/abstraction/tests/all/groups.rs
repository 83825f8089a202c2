//! Many copies of one small formula, whose bounds are known, and sums across them.

use std::collections::BTreeSet;
use std::time::Duration;

use entail_abstraction::{
    Abstraction, Limit, Shape, Template, Tightness, abstract_formula, template,
};
use entail_check::printed_values;
use entail_logic::{Pool, read_formula};
use entail_solver::{Budget, Context};
use num_rational::BigRational;

const COPIES: usize = 10;

#[test]
fn groups_are_bounded_apart_and_their_models_satisfy_the_whole() {
    // x is from i to 9 + i, z is at least 1, and r lies from 0 to just below 2.
    let copy = |i| {
        format!(
            "(declare-const x{i} Int) (declare-const y{i} Int) (declare-const z{i} Int) (declare-const r{i} Real)
             (assert (and (<= {i} x{i}) (< x{i} y{i}) (<= y{i} (+ 10 {i})) (>= z{i} 1) (<= 0.0 r{i}) (< r{i} 2.0)))"
        )
    };
    let (context, pool) = (&Context::new(), &mut Pool::new());
    let formula = read_formula(pool, &(0..COPIES).map(copy).collect::<String>()).unwrap().term;
    let names = (0..COPIES).flat_map(|i| ["x", "y", "z", "r"].map(|it| format!("{it}{i}")));
    let variables: Vec<_> = names.map(|it| pool.variable(pool.lookup(&it).unwrap())).collect();
    let (attained, approached) = (Tightness::Attained, Tightness::Approached);
    // For each end: the greatest value of the term's negation and then of the term.
    let mut expected = Vec::new();
    for (copy, i) in (0..COPIES).zip(0..) {
        expected.extend([
            (Shape::Variable(4 * copy), [(Some(-i), attained), (Some(9 + i), attained)]),
            (Shape::Variable(4 * copy + 2), [(Some(-1), attained), (None, approached)]),
            (Shape::Variable(4 * copy + 3), [(Some(0), attained), (Some(2), approached)]),
        ]);
    }
    expected.extend([
        (Shape::Sum(0, 36), [(Some(-9), attained), (Some(27), attained)]),
        (Shape::Difference(0, 36), [(Some(18), attained), (Some(0), attained)]),
        (Shape::Difference(36, 2), [(None, approached), (Some(17), attained)]),
        (Shape::Sum(3, 39), [(Some(0), attained), (Some(4), approached)]),
    ]);
    let templates: Vec<Template> =
        expected.iter().map(|it| template(pool, &variables, it.0, false).unwrap()).collect();
    let budget = &Budget::new(Duration::from_secs(120));
    let Abstraction::Bounds(found) =
        abstract_formula(context, pool, formula, &templates, budget, |_, _, _| ())
    else {
        panic!("no bounds")
    };
    for ((shape, ends), found) in expected.iter().zip(found.extremes.chunks(2)) {
        for (&(value, tightness), found) in ends.iter().zip(found) {
            let limit = |it: i32| Limit {
                value: BigRational::from_integer(it.into()),
                strict: tightness == approached,
            };
            assert_eq!(
                (&found.limit, found.tightness),
                (&value.map(limit), tightness),
                "{shape:?}"
            );
            assert_eq!(found.model.is_some(), tightness == attained);
        }
    }
    let models: BTreeSet<_> = found.extremes.iter().filter_map(|it| it.model.clone()).collect();
    assert!(models.len() < 2 * COPIES, "{}", models.len());
    for model in models {
        printed_values(context, pool, formula, &model, budget).unwrap();
    }
    assert!(found.certificate.script(pool).text().contains("formula implies groups"));
}
