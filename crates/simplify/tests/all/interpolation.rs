//! An interpolant lies between premise and goal, and speaks of what they share.

use entail_logic::random::Generator;
use entail_logic::{Pool, Term};
use entail_simplify::{NoInterpolant, interpolate};
use entail_solver::Context;

use crate::common::{Case, ample, cases, implies, read, truths};

/// A formula without the first variable that follows from the case's and is not valid.
fn goal(case: &mut Case) -> Option<(Term, Vec<bool>)> {
    let mut generator = Generator::new(&mut case.pool, case.generator.rng.u64(..), &[]);
    generator.variables = case.generator.variables[1..].to_vec();
    (0..30).find_map(|_| {
        let goal = generator.formula(&mut case.pool, 3);
        let table = truths(&case.pool, &case.models, goal)?;
        (implies(&case.truths, &table) && table.contains(&false)).then_some((goal, table))
    })
}

#[test]
fn interpolants_match_enumeration() {
    let (mut tried, mut shared) = (0, 0);
    for mut case in cases(40) {
        let Some((goal, goals)) = goal(&mut case) else { continue };
        let found = interpolate(&Context::new(), &mut case.pool, case.formula, goal, &ample());
        let found = found.unwrap_or_else(|why| panic!("{why}: {}", case.beside(goal)));
        let between = case.truths_of(*found.formula);
        assert!(
            implies(&case.truths, &between) && implies(&between, &goals),
            "{}",
            case.beside(goal)
        );

        let [own, others] = [case.formula, goal].map(|side| case.pool.symbols(&[side]));
        let mut unshared = case.pool.symbols(&[*found.formula]);
        unshared.retain(|symbol| !own.contains(symbol) || !others.contains(symbol));
        assert_eq!(found.unshared, unshared);
        tried += 1;
        shared += usize::from(unshared.is_empty());

        let conjuncts = case.pool.conjuncts(case.formula);
        assert!(found.needed.iter().all(|needed| conjuncts.contains(needed)));
        let needed = case.pool.and(found.needed);
        assert!(implies(&case.truths_of(needed), &goals), "{}", case.beside(goal));
    }
    assert!(tried >= 10 && 4 * shared > 3 * tried, "{shared} of {tried} were over shared symbols");
}

#[test]
fn only_the_conjuncts_that_matter_are_needed() {
    let mut pool = Pool::new();
    let [premise, goal, needed] =
        ["x < y && w > 7 && y < z && w < x", "x < z || p", "x < y && y < z"]
            .map(|text| read(&mut pool, text));
    let mut found = interpolate(&Context::new(), &mut pool, premise, goal, &ample()).unwrap();
    found.needed.sort_unstable();
    assert_eq!(found.needed, pool.conjuncts(needed));
    assert_eq!(found.unshared, []);
}

#[test]
fn a_goal_that_does_not_follow_has_none() {
    let mut pool = Pool::new();
    let [premise, goal] = ["x > 3", "x > 5"].map(|text| read(&mut pool, text));
    let found = interpolate(&Context::new(), &mut pool, premise, goal, &ample());
    assert_eq!(found.err(), Some(NoInterpolant::NotImplied));
}
