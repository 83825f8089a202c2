//! A projection allows just the values of the kept symbols that the input allows.

use std::collections::HashSet;

use entail_logic::{Pool, Term, Value};
use entail_simplify::{Plan, Strategy, latest_symbols};

use crate::common::{Case, cases, implies, read};

const COUNT: usize = 40;

fn allowed(case: &Case, truths: &[bool], kept: &[Term]) -> HashSet<Vec<Option<Value>>> {
    let symbols = case.pool.symbols(kept);
    let models = case.models.iter().zip(truths).filter(|(_, truth)| **truth);
    models.map(|(model, _)| symbols.iter().map(|&it| model.get(it).cloned()).collect()).collect()
}

#[test]
fn projections_match_enumeration() {
    let mut complete = 0;
    for mut case in cases(COUNT) {
        let mut variables = case.generator.variables.clone();
        case.generator.rng.shuffle(&mut variables);
        let (dropped, kept) = variables.split_at(case.generator.rng.usize(1..variables.len()));
        let plan = Plan { dropped: dropped.iter().copied().collect(), ..Plan::new(Strategy::Auto) };
        let output = case.simplify(&plan).output();
        let truths = case.truths_of(output);
        assert!(implies(&case.truths, &truths), "{}", case.beside(output));
        let is_exact = allowed(&case, &truths, kept) == allowed(&case, &case.truths, kept);
        assert!(is_exact, "{}", case.beside(output));
        complete += usize::from(case.pool.constants(&[output]).iter().all(|it| kept.contains(it)));
    }
    assert!(4 * complete > 3 * COUNT, "only {complete} lost all dropped symbols");
}

#[test]
fn the_latest_symbols_have_the_highest_index_or_none() {
    let mut pool = Pool::new();
    let text = "x@9 + x@10 + x + `y@z` + main::x@1 + __VERIFIER_nondet_int@2 > 0";
    let formula = read(&mut pool, text);
    let latest = latest_symbols(&pool, &pool.symbols(&[formula]));
    let names: HashSet<&str> = latest.into_iter().map(|symbol| pool.name(symbol)).collect();
    assert_eq!(names, HashSet::from(["x@10", "x", "y@z", "main::x@1"]));
}
