//! Makes one rule of two: in sequence, by resolution, or side by side, by a disjunction.

use entail_logic::{Pool, Term, TermMap, TermSet};
use entail_systems::Clause;

use super::Rule;
use super::origin::Origin;
use super::tidy::{equations, fresh_like, map_terms, renamed};

/// `outer`, with the body of `inner` in place of its premise at `position`.
pub(super) fn resolve(pool: &mut Pool, outer: &Rule, position: usize, inner: &Rule) -> Rule {
    let taken: TermSet = pool.constants(&outer.clause.terms()).into_iter().collect();
    let Clause { body, constraint, head } = renamed(pool, &inner.clause, |it| taken.contains(&it));
    let mut clause = outer.clause.clone();
    let derived = head.map(|head| head.arguments).unwrap_or_default();
    let same = equations(pool, &clause.body[position].arguments, &derived);
    clause.constraint = pool.and([constraint].into_iter().chain(same).chain([clause.constraint]));
    clause.body.splice(position..=position, body);
    Rule { clause, origin: Origin::resolved(&outer.origin, position, &inner.origin) }
}

/// The rules must have the same predicates in the same places.
pub(super) fn merge(pool: &mut Pool, rules: &[Rule]) -> Rule {
    let mut merged = rules[0].clause.clone();
    let mut inputs = Vec::new();
    for argument in merged.body.iter_mut().flat_map(|application| &mut application.arguments) {
        *argument = fresh_like(pool, *argument);
        inputs.push(*argument);
    }
    // The cases may share their other constants, since only one case has to hold.
    let cases: Vec<(Term, Vec<Term>)> =
        rules.iter().map(|rule| over_inputs(pool, &rule.clause, &inputs)).collect();
    let mut outputs = cases[0].1.clone();
    for (position, output) in outputs.iter_mut().enumerate() {
        if cases.iter().any(|(_, arguments)| arguments[position] != *output) {
            *output = fresh_like(pool, *output);
        }
    }
    let case = |(constraint, arguments): &(Term, Vec<Term>)| {
        let same = equations(pool, &outputs, arguments);
        pool.and([*constraint].into_iter().chain(same))
    };
    let cases: Vec<Term> = cases.iter().map(case).collect();
    merged.constraint = pool.or(cases);
    if let Some(head) = &mut merged.head {
        head.arguments = outputs;
    }
    Rule { clause: merged, origin: Origin::either(rules.iter().map(|rule| rule.origin.clone())) }
}

/// The constraint and the head's arguments, if the body's arguments are the `inputs`.
fn over_inputs(pool: &mut Pool, clause: &Clause, inputs: &[Term]) -> (Term, Vec<Term>) {
    let arguments = |clause: &Clause| -> Vec<Term> {
        clause.body.iter().flat_map(|application| &application.arguments).copied().collect()
    };
    let pairs = arguments(clause).into_iter().zip(inputs.iter().copied());
    let mut names: TermMap<Term> =
        pairs.filter(|&(it, _)| pool.as_variable(it).is_some()).collect();
    let mut clause = clause.clone();
    map_terms(&mut clause, |term| pool.substitute(term, &mut names));
    let same = equations(pool, inputs, &arguments(&clause));
    let constraint = pool.and(same.into_iter().chain([clause.constraint]));
    (constraint, clause.head.map(|head| head.arguments).unwrap_or_default())
}
