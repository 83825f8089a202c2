//! Interpolants of random formulas, against a solver's word on their three properties.

use std::time::Duration;

use entail_engines::interpolation::{Interpolator, of_cubes, of_formulas};
use entail_logic::{Op, Pool, Sort, Term, read_formula};
use entail_solver::{Answer, Budget, Context};
use fastrand::Rng;

fn budget() -> Budget {
    Budget::new(Duration::from_secs(120))
}

fn clash(context: &Context, pool: &Pool, formulas: &[Term]) -> bool {
    context.incremental_solver().check_assuming(pool, formulas, &budget()) == Answer::Unsat
}

#[track_caller]
fn assert_interpolates(context: &Context, pool: &mut Pool, [first, middle, second]: [Term; 3]) {
    let outside = pool.not(middle);
    assert!(clash(context, pool, &[first, outside]) && clash(context, pool, &[middle, second]));
    for side in [first, second].map(|side| pool.constants(&[side])) {
        assert!(pool.constants(&[middle]).iter().all(|constant| side.contains(constant)));
    }
}

fn cube(random: &mut Rng, pool: &mut Pool, variables: &[Term]) -> Vec<Term> {
    let sort = pool.sort(variables[0]).clone();
    let literal = |_| {
        let multiples = [0, 1].map(|_| {
            let factor = pool.number(&sort, random.i32(-2..=2));
            pool.app(Op::Mul, &[factor, variables[random.usize(..variables.len())]])
        });
        let sides = [pool.app(Op::Add, &multiples), pool.number(&sort, random.i32(-1..=1))];
        pool.app([Op::Le, Op::Lt, Op::Ge, Op::Gt, Op::Eq][random.usize(..5)], &sides)
    };
    (0..3).map(literal).collect()
}

fn variables(pool: &mut Pool, sort: Sort) -> Vec<Term> {
    (0..4).map(|_| pool.fresh_constant("x", sort.clone())).collect()
}

#[test]
fn real_cubes_have_an_interpolant_exactly_if_they_clash() {
    let (context, pool, mut clashes) = (&Context::new(), &mut Pool::new(), 0);
    let variables = variables(pool, Sort::Real);
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let [first, second] = [&variables[..3], &variables[1..]].map(|it| cube(random, pool, it));
        let found = of_cubes(pool, &first, &second);
        let [first, second] = [first, second].map(|cube| pool.and(cube));
        assert_eq!(found.is_some(), clash(context, pool, &[first, second]), "seed {seed}");
        if let Some(middle) = found {
            assert_interpolates(context, pool, [first, middle, second]);
            clashes += usize::from(middle.as_bool().is_none());
        }
    }
    assert!(clashes > 30, "{clashes}");
}

#[test]
fn formulas_have_an_interpolant_exactly_if_they_clash() {
    for sort in [Sort::Real, Sort::Int] {
        let (context, pool, mut clashes) = (&Context::new(), &mut Pool::new(), 0);
        let variables = variables(pool, sort);
        for seed in 0..100 {
            let random = &mut Rng::with_seed(seed);
            let [first, second] = [&variables[..3], &variables[1..]].map(|variables| {
                let cubes = [0, 1].map(|_| cube(random, pool, variables)).map(|it| pool.and(it));
                pool.or(cubes)
            });
            let found = of_formulas(context, pool, first, second, &budget());
            assert_eq!(found.is_some(), clash(context, pool, &[first, second]), "seed {seed}");
            if let Some(middle) = found {
                assert_interpolates(context, pool, [first, middle, second]);
                clashes += usize::from(middle.as_bool().is_none());
            }
        }
        assert!(clashes > 3, "{clashes}");
    }
}

fn read<const N: usize>(pool: &mut Pool, texts: [&str; N]) -> [Term; N] {
    texts.map(|text| read_formula(pool, text).unwrap().term)
}

#[test]
fn parity_is_beyond_farkas_and_still_interpolated() {
    let (context, pool) = (&Context::new(), &mut Pool::new());
    let [first, second] = read(pool, ["x == 2 * a", "x == 2 * b + 1"]);
    assert_eq!(of_cubes(pool, &[first], &[second]), None);
    let middle = of_formulas(context, pool, first, second, &budget()).unwrap();
    assert_interpolates(context, pool, [first, middle, second]);
}

#[test]
fn each_interpolant_of_a_path_leads_to_the_next() {
    let (context, pool) = (&Context::new(), &mut Pool::new());
    let parts = read(pool, ["a == 0 && b == 0", "c == a + 1 && d == b + 1", "c != d + 0"]);
    let found = Interpolator::new(context, true).along(pool, &parts, &budget()).unwrap();
    let (rest, start) = (pool.and([parts[1], parts[2]]), pool.and([found[0], parts[1]]));
    assert_interpolates(context, pool, [parts[0], found[0], rest]);
    assert_interpolates(context, pool, [start, found[1], parts[2]]);
}
