//! Exact projection: eliminates existentially quantified constants, each with a witness, so that
//! the proof needs no quantifier. A constant that would make the formula much larger stays, unless
//! the caller insists.

mod candidates;
mod preimages;
mod test_points;

use std::collections::BTreeMap;

use entail_check::{Relation, Step};
use entail_logic::{Pool, Symbol, Term, TermMap, TermSet};
use entail_solver::{Budget, Context};
use test_points::Eliminator;

use crate::Rewriter;
use crate::definitions::{self, Solved};
use crate::partition::Partition;
use crate::shrink::settle;

/// Each symbol without an index, and of each `name@index` the highest, but no nondeterministic
/// input: what is live at the end of a verifier's block.
pub fn latest_symbols(pool: &Pool, symbols: &[Symbol]) -> Vec<Symbol> {
    let mut latest: BTreeMap<(&str, bool), (num_bigint::BigUint, Symbol)> = BTreeMap::new();
    for &symbol in
        symbols.iter().filter(|&&symbol| !pool.name(symbol).starts_with("__VERIFIER_nondet"))
    {
        let name = pool.name(symbol);
        let indexed =
            name.rsplit_once('@').filter(|(_, index)| index.bytes().all(|b| b.is_ascii_digit()));
        let (key, index) = match indexed.and_then(|(stem, index)| Some((stem, index.parse().ok()?)))
        {
            Some((stem, index)) => ((stem, true), index),
            None => ((name, false), Default::default()),
        };
        if latest.get(&key).is_none_or(|(highest, _)| *highest < index) {
            latest.insert(key, (index, symbol));
        }
    }
    let mut kept: Vec<Symbol> = latest.into_values().map(|(_, symbol)| symbol).collect();
    kept.sort_unstable();
    kept
}

/// Steps towards a formula without the dropped constants.
pub(crate) fn project(
    rewriter: &mut Rewriter,
    context: &Context,
    input: Term,
    dropped: &TermSet,
    insists: bool,
    budget: &Budget,
) -> Vec<Step> {
    let mut formula = rewriter.rewrite(input);
    let mut steps = vec![Step::equivalent("rewrite", formula)];
    let mut eliminator = Eliminator::new(context, insists, budget.share(0.25));
    while !budget.is_spent() {
        formula = settle(rewriter, formula, false, budget);
        let Solved { values, rest } =
            definitions::solve(rewriter, formula, |variable| dropped.contains(&variable));
        let (witnesses, rest) = if values.is_empty() {
            eliminator.round(rewriter, formula, dropped)
        } else {
            (values, rest)
        };
        if witnesses.is_empty() && insists && eliminator.insist(budget) {
            continue;
        } else if witnesses.is_empty() {
            break;
        }
        steps.push(Step::equivalent("propagate", formula));
        steps.push(Step {
            pass: "project",
            formula: rest,
            relation: Relation::Exact { witnesses },
        });
        formula = rewriter.rewrite(rest);
        steps.push(Step::equivalent("project", formula));
    }
    steps.push(Step::equivalent("propagate", formula));
    steps.dedup_by(|later, earlier| {
        later.formula == earlier.formula && *later == Step::equivalent(later.pass, later.formula)
    });
    steps
}

/// The dropped constants in groups that share no conjunct with one another.
fn independent_groups(pool: &Pool, conjuncts: &[Term], dropped: &TermSet) -> Vec<Vec<Term>> {
    let mut linked = Partition::default();
    // For each term, one dropped constant in it. All others in it are in that one's group.
    let mut sample: TermMap<Term> = TermMap::default();
    let mut variables = Vec::new();
    for term in pool.postorder(conjuncts) {
        variables.extend(dropped.contains(&term).then_some(term));
        let inside = pool.args(term).iter().filter_map(|arg| sample.get(arg).copied());
        let inside = inside.chain(dropped.contains(&term).then_some(term));
        if let Some(one) = inside.reduce(|a, b| linked.join(a, b)) {
            sample.insert(term, one);
        }
    }
    let mut groups: BTreeMap<Term, Vec<Term>> = BTreeMap::new();
    for variable in variables {
        groups.entry(linked.leader(variable)).or_default().push(variable);
    }
    groups.into_values().collect()
}

/// The subterms of the roots that contain one of the variables, each after its operands.
fn dependents(pool: &Pool, roots: &[Term], variables: &[Term]) -> Vec<Term> {
    let oldest = variables.iter().min();
    let mut found: TermSet = variables.iter().copied().collect();
    let mut terms = pool.postorder_where(roots, |term| Some(&term) >= oldest);
    terms.retain(|&term| {
        found.contains(&term)
            || pool.args(term).iter().any(|arg| found.contains(arg)) && found.insert(term)
    });
    terms
}
