//! Z3's Spacer as an engine: its model becomes a solution, and its refutation a derivation.

use entail_logic::{Op, Pool, Sort, Symbol, Term, TermMap};
use entail_solver::{Answer, DerivedFact, SpacerAnswer};
use entail_systems::{Application, Clause, Derivation, Solution};

use super::unfolding::Unfolding;
use super::{Search, Witness};
use crate::Stop;

/// Each premise is taken to satisfy the `known` invariants of its predicate. Global guidance
/// (Krishnan and others, CAV 2020) generalises from several lemmas at once.
pub(super) fn solve(
    search: Search,
    known: &[(usize, Term)],
    is_guided: bool,
) -> Result<Witness, Stop> {
    let Search { context, pool, system, settings, budget } = search;
    let mut solution = vec![Term::TRUE; system.predicates.len()];
    known.iter().for_each(|&(at, fact)| solution[at] = pool.and([solution[at], fact]));
    let mut relations = Vec::new();
    for predicate in &system.predicates {
        let sorts: Vec<Sort> = predicate.parameters.iter().map(|&p| pool.sort(p).clone()).collect();
        relations.push(pool.fresh_symbol("relation", &sorts, Sort::Bool));
    }
    let goal = pool.fresh_symbol("goal", &[], Sort::Bool);
    let rules: Vec<Term> = system
        .clauses
        .iter()
        .map(|clause| {
            let known =
                clause.body.iter().map(|it| system.instance(pool, it, solution[it.predicate]));
            let known = known.collect();
            rule(pool, clause, known, &relations, goal)
        })
        .collect();
    match context.spacer(pool, &relations, &rules, goal, (settings.seed, is_guided), budget) {
        Ok(SpacerAnswer::Unreachable(definitions)) => {
            for definition in definitions {
                let (atom, body) = sides(pool, definition);
                let defined = relations.iter().position(|&r| pool.op(atom) == Op::Apply(r));
                let Some(predicate) = defined else { continue };
                let parameters = system.predicates[predicate].parameters.iter().copied();
                let mut images: TermMap<Term> =
                    pool.args(atom).iter().copied().zip(parameters).collect();
                let found = pool.substitute(body, &mut images);
                solution[predicate] = pool.and([solution[predicate], found]);
            }
            Ok(Witness::Safe(Solution(solution)))
        }
        Ok(SpacerAnswer::Reachable(facts)) => {
            derivation(Search { pool, ..search }, &relations, &facts)
                .map(Witness::Unsafe)
                .ok_or(Stop::unconfirmed("Spacer's refutation did not fit the clauses"))
        }
        Err(error) => Err(Stop::of_solver(error.0)),
    }
}

fn rule(
    pool: &mut Pool,
    clause: &Clause,
    known: Vec<Term>,
    relations: &[Symbol],
    goal: Symbol,
) -> Term {
    let atom = |pool: &mut Pool, application: &Application| {
        pool.app(Op::Apply(relations[application.predicate]), &application.arguments)
    };
    let mut body: Vec<Term> = clause.body.iter().map(|premise| atom(pool, premise)).collect();
    body.extend(known.into_iter().chain([clause.constraint]));
    let head = match &clause.head {
        Some(head) => atom(pool, head),
        None => pool.variable(goal),
    };
    let body = pool.and(body);
    let implication = pool.implies(body, head);
    pool.quantify(Op::Forall, &pool.constants(&clause.terms()), implication)
}

/// What is defined, and as what.
fn sides(pool: &Pool, definition: Term) -> (Term, Term) {
    match (pool.op(definition), pool.args(definition)) {
        (Op::Forall, &[.., body]) => sides(pool, body),
        (Op::Eq, &[atom, body]) => (atom, body),
        (Op::Not, &[atom]) => (atom, Term::FALSE),
        _ => (definition, Term::TRUE),
    }
}

/// Spacer names facts and not clauses, so a solver finds the clauses that join them.
fn derivation(search: Search, relations: &[Symbol], facts: &[DerivedFact]) -> Option<Derivation> {
    let Search { context, pool, system, budget, .. } = search;
    let mut unfolding = Unfolding::new(context, system);
    let predicate = |fact: &DerivedFact| relations.iter().position(|&r| r == fact.relation);
    for fact in facts {
        let node = unfolding.add(pool, predicate(fact));
        for (argument, value) in unfolding.arguments(node).into_iter().zip(&fact.values) {
            let Some(value) = value.clone().map(|value| pool.literal(value)) else { continue };
            let pinned = pool.eq(argument, value);
            unfolding.solver.assert(pool, pinned);
        }
        unfolding.define(
            pool,
            node,
            |_| true,
            |_, _, _, wanted| {
                let premises = fact.premises.iter().copied();
                premises.filter(|&premise| predicate(&facts[premise]) == Some(wanted)).collect()
            },
        );
    }
    let root = facts.iter().position(|fact| predicate(fact).is_none())?;
    unfolding.solver.assert(pool, unfolding.derived(root));
    (unfolding.solver.check(budget) == Answer::Sat).then(|| unfolding.derivation(pool, root))?
}
