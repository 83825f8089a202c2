//! Simplifies one clause: a variable that an equation defines gives way to its value.

use entail_logic::{Pool, Term, TermMap, TermSet};
use entail_simplify::{Rewriter, Style, eliminate_defined};
use entail_systems::Clause;

/// A value that is put in may uncover further equations, such as those behind a flag.
const MOST_ROUNDS: usize = 50;

/// `None` if the clause holds whatever the predicates are.
pub(in crate::horn) fn tidy(pool: &mut Pool, mut clause: Clause) -> Option<Clause> {
    let mut rewriter = Rewriter::new(pool, Style::default());
    for round in 0.. {
        let mut rewritten = TermMap::default();
        map_terms(&mut clause, |term| rewriter.substitute(term, &mut rewritten));
        if round == MOST_ROUNDS {
            break;
        }
        // Engines need a variable for each argument in the body, and would only bring it back.
        let in_body: TermSet = clause.body.iter().flat_map(|it| &it.arguments).copied().collect();
        let allowed = |pool: &Pool, variable, value| {
            !in_body.contains(&variable) || pool.value(value).is_some() || in_body.contains(&value)
        };
        let (rest, mut images) = eliminate_defined(&mut rewriter, clause.constraint, allowed);
        if rest == clause.constraint {
            break;
        }
        map_terms(&mut clause, |term| rewriter.pool.substitute(term, &mut images));
        clause.constraint = rest;
    }
    let restates_premise = clause.head.as_ref().is_some_and(|head| clause.body.contains(head));
    (clause.constraint != Term::FALSE && !restates_premise).then_some(clause)
}

/// A formula with the same models as far as the `kept` constants go, and fewer other constants.
pub(super) fn without_defined(pool: &mut Pool, formula: Term, kept: &TermSet) -> Term {
    let mut rewriter = Rewriter::new(pool, Style::default());
    let mut formula = rewriter.rewrite(formula);
    for _ in 0..MOST_ROUNDS {
        let allowed = |_: &Pool, variable, _| !kept.contains(&variable);
        let (rest, _) = eliminate_defined(&mut rewriter, formula, allowed);
        if rest == formula {
            break;
        }
        formula = rewriter.rewrite(rest);
    }
    formula
}

pub(in crate::horn) fn map_terms(clause: &mut Clause, mut image: impl FnMut(Term) -> Term) {
    let applications = clause.body.iter_mut().chain(&mut clause.head);
    let arguments = applications.flat_map(|application| &mut application.arguments);
    for term in [&mut clause.constraint].into_iter().chain(arguments) {
        *term = image(*term);
    }
}

/// The clause with new constants in place of those that are `taken`.
pub(super) fn renamed(pool: &mut Pool, clause: &Clause, taken: impl Fn(Term) -> bool) -> Clause {
    let constants = pool.constants(&clause.terms()).into_iter().filter(|&it| taken(it));
    let mut copies: TermMap<Term> = constants.map(|it| (it, fresh_like(pool, it))).collect();
    let mut clause = clause.clone();
    map_terms(&mut clause, |term| pool.substitute(term, &mut copies));
    clause
}

pub(super) fn fresh_like(pool: &mut Pool, term: Term) -> Term {
    pool.fresh_constant("local", pool.sort(term).clone())
}

/// The equations between two lists of terms.
pub(super) fn equations(pool: &mut Pool, left: &[Term], right: &[Term]) -> Vec<Term> {
    left.iter().zip(right).map(|(&a, &b)| pool.eq(a, b)).collect()
}
