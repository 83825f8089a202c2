//! Top-level equations read as definitions of variables, and their substitution.

use entail_check::composed;
use entail_logic::{Linear, Op, Pool, Sort, Term, TermMap, TermSet};
use num_traits::{One, Signed};

use crate::rewrite::{Rewriter, atom_of};

/// A formula with some variables solved for.
pub(crate) struct Solved {
    /// Each variable and its value, in which only the solved variables after it occur.
    pub values: Vec<(Term, Term)>,
    /// The other conjuncts, with the values put in.
    pub rest: Term,
}

/// Solves for as many of the `eligible` variables as can be without a cycle.
pub(crate) fn solve(
    rewriter: &mut Rewriter,
    formula: Term,
    eligible: impl Fn(Term) -> bool,
) -> Solved {
    solve_where(rewriter, formula, |_, variable, _| eligible(variable))
}

/// The formula without the equations that define a variable, and what each such variable stands
/// for. `allowed` is asked about a variable and its value.
pub fn eliminate_defined(
    rewriter: &mut Rewriter,
    formula: Term,
    allowed: impl Fn(&Pool, Term, Term) -> bool,
) -> (Term, TermMap<Term>) {
    let Solved { values, rest } = solve_where(rewriter, formula, allowed);
    (rest, composed(rewriter.pool, &values))
}

fn solve_where(
    rewriter: &mut Rewriter,
    formula: Term,
    allowed: impl Fn(&Pool, Term, Term) -> bool,
) -> Solved {
    let mut conjuncts = rewriter.pool.conjuncts(formula);
    let mut readings: Vec<(usize, Term, Term)> = Vec::new();
    for (position, &conjunct) in conjuncts.iter().enumerate() {
        let usable = definitions_in(rewriter, conjunct)
            .into_iter()
            .filter(|&(variable, value)| allowed(rewriter.pool, variable, value));
        readings.extend(usable.map(|(variable, value)| (position, variable, value)));
    }
    // Constants first, then what defines a variable as written, and only then `x = y` or a sum
    // turned around, which could as well define another.
    let pool = &*rewriter.pool;
    readings.sort_by_key(|&(position, variable, value)| {
        let is_as_written = pool.args(atom_of(pool, conjuncts[position]).0).contains(&variable);
        (pool.value(value).is_none(), !is_as_written, pool.as_variable(value).is_some())
    });
    let mut chosen: TermMap<(usize, Term)> = TermMap::default();
    let (mut used, mut variables) = (vec![false; conjuncts.len()], Vec::new());
    for (position, variable, value) in readings {
        if !used[position] && !chosen.contains_key(&variable) {
            used[position] = true;
            chosen.insert(variable, (position, value));
            variables.push(variable);
        }
    }

    let mut images = TermMap::default();
    let mut values = Vec::new();
    // Not rewritten, so that a solver sees at once that the result follows.
    for variable in in_dependency_order(pool, &variables, &mut chosen) {
        let (position, value) = chosen[&variable];
        conjuncts[position] = Term::TRUE;
        let image = rewriter.pool.substitute(value, &mut images);
        images.insert(variable, image);
        values.push((variable, value));
    }
    values.reverse();
    let rest = rewriter.pool.and(conjuncts);
    Solved { values, rest: rewriter.pool.substitute(rest, &mut images) }
}

/// The ways to read a formula as `variable = value`. The variable may still occur in the value.
pub(crate) fn definitions_in(rewriter: &mut Rewriter, formula: Term) -> Vec<(Term, Term)> {
    let pool = &mut *rewriter.pool;
    let (atom, positive) = atom_of(pool, formula);
    if pool.as_variable(atom).is_some() {
        return vec![(atom, Term::from_bool(positive))];
    }
    let (Op::Eq, &[a, b]) = (pool.op(atom), pool.args(atom)) else { return Vec::new() };
    let opposite = match pool.sort(a) {
        Sort::Bool => Some(Op::Not),
        Sort::BitVec(1) => Some(Op::BvNot),
        _ => None,
    };
    let mut found: Vec<(Term, Term)> = Vec::new();
    for (side, other) in [(b, a), (a, b)] {
        // `(x = #b1) = c` defines the bit.
        let tested =
            rewriter.as_bit_test(side).filter(|&bit| rewriter.pool.as_variable(bit).is_some());
        let value = match (positive, opposite) {
            _ if rewriter
                .pool
                .as_variable(side)
                .or(tested.and_then(|bit| rewriter.pool.as_variable(bit)))
                .is_none() =>
            {
                continue;
            }
            (true, _) => other,
            (false, Some(negation)) => rewriter.make(negation, &[other]),
            (false, None) => continue,
        };
        found.push(tested.map_or((side, value), |bit| (bit, rewriter.bit_of(value))));
    }
    let pool = &mut *rewriter.pool;
    if positive && (pool.sort(a).is_numeric() || pool.sort(a).width().is_some()) {
        let [left, right] = [a, b].map(|side| Linear::opening(pool, side, SUMS_OPENED));
        let difference = left.minus(&right);
        for (&summand, factor) in difference.multiples.iter().take(SUMMANDS_SOLVED_FOR) {
            let divides = factor.abs().is_one() || difference.sort == Sort::Real;
            if divides && pool.as_variable(summand).is_some() && summand != a && summand != b {
                let mut others = difference.scaled(&-factor.recip());
                others.multiples.remove(&summand);
                found.push((summand, others.build(pool)));
            }
        }
    }
    found
}

/// Solving for each summand of a long sum would take quadratic time.
const SUMMANDS_SOLVED_FOR: usize = 8;
const SUMS_OPENED: usize = 100;

/// The variables, each after those that its value uses. Definitions that close a cycle are dropped.
fn in_dependency_order(
    pool: &Pool,
    variables: &[Term],
    chosen: &mut TermMap<(usize, Term)>,
) -> Vec<Term> {
    let mut order = Vec::new();
    let (mut open, mut done) = (TermSet::default(), TermSet::default());
    // The open terms, each with the number of its operands that were visited.
    let mut path: Vec<(Term, usize)> = Vec::new();
    for &variable in variables {
        path.extend((!done.contains(&variable)).then_some((variable, 0)));
        while let Some((term, visited)) = path.pop() {
            open.insert(term);
            let next = match chosen.get(&term) {
                Some(&(_, value)) => (visited == 0).then_some(value),
                None => pool.args(term).get(visited).copied(),
            };
            let Some(next) = next else {
                open.remove(&term);
                done.insert(term);
                order.extend(chosen.contains_key(&term).then_some(term));
                continue;
            };
            path.push((term, visited + 1));
            if open.contains(&next) {
                // Give up the innermost definition on the path, which is part of the cycle.
                while let Some((inner, _)) = path.pop_if(|(inner, _)| !chosen.contains_key(inner)) {
                    open.remove(&inner);
                }
                path.last().map(|(defined, _)| chosen.remove(defined));
            } else if !done.contains(&next) {
                path.push((next, 0));
            }
        }
    }
    order
}

/// An equivalent formula in which each defined variable occurs only in its definition.
pub(crate) fn inline(rewriter: &mut Rewriter, formula: Term) -> Term {
    let Solved { values, rest } = solve(rewriter, formula, |_| true);
    let images = composed(rewriter.pool, &values);
    let equations: Vec<Term> =
        values.iter().rev().map(|(name, _)| rewriter.pool.eq(*name, images[name])).collect();
    let inlined = rewriter.pool.and(equations.into_iter().chain([rest]));
    rewriter.rewrite(inlined)
}
