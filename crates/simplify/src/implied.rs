//! Finds the variables that have one value, or equal one another, in every model.

use entail_logic::{Evaluator, Term, TermMap};
use entail_solver::{Answer, Budget, Context};
use indexmap::IndexMap;

use crate::rewrite::Rewriter;

/// An equivalent formula that states such equalities and uses each class's first member elsewhere.
pub(crate) fn substitute_implied(
    rewriter: &mut Rewriter,
    context: &Context,
    formula: Term,
    budget: &Budget,
) -> Term {
    let pool = &mut *rewriter.pool;
    let mut variables = pool.constants(&[formula]);
    variables.retain(|&variable| pool.sort(variable).has_literals());
    variables.sort_unstable();
    let mut solver = context.incremental_solver();
    solver.assert(pool, formula);
    match solver.check(budget) {
        Answer::Sat => {}
        Answer::Unsat => return Term::FALSE,
        Answer::Unknown(_) => return formula,
    }

    // Terms that no model has told apart yet. The first model's values start as their leaders.
    let mut classes: Vec<Vec<Term>> = Vec::new();
    if let Some(mut model) = solver.model().map(Evaluator::new) {
        let valued = variables
            .iter()
            .filter_map(|&v| Some((model.value(pool, v)?.clone(), v)))
            .collect::<Vec<_>>();
        let mut by_value: IndexMap<Term, Vec<Term>> = IndexMap::new();
        for (value, variable) in valued {
            let value = pool.literal(value);
            by_value.entry(value).or_insert(vec![value]).push(variable);
        }
        classes.extend(by_value.into_values());
    }
    let mut images: TermMap<Term> = TermMap::default();
    let mut equations = Vec::new();
    while let Some(class) = classes.last_mut() {
        let (leader, member) = (class[0], class[class.len() - 1]);
        let equation = pool.eq(leader, member);
        let differ = pool.not(equation);
        if leader == member || budget.is_spent() {
            classes.pop();
            continue;
        }
        match solver.check_assuming(pool, &[differ], &budget.share(0.25)) {
            Answer::Sat if let Some(model) = solver.model() => {
                let mut model = Evaluator::new(model);
                if model.truth(pool, differ) != Some(true) {
                    class.pop();
                }
                let split = |class: Vec<Term>| {
                    let mut parts: IndexMap<_, Vec<Term>> = IndexMap::new();
                    class.into_iter().for_each(|term| {
                        parts.entry(model.value(pool, term).cloned()).or_default().push(term)
                    });
                    parts.into_values().filter(|part| part.len() > 1)
                };
                classes = classes.into_iter().flat_map(split).collect();
            }
            answer => {
                class.pop();
                if answer == Answer::Unsat {
                    images.insert(member, leader);
                    equations.push(equation);
                }
            }
        }
    }
    equations.reverse();
    equations.push(rewriter.substitute(formula, &mut images));
    let stated = rewriter.pool.and(equations);
    rewriter.rewrite(stated)
}
