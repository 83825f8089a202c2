//! All facts that linear clauses derive, where those are few. They are then the strongest invariant.

use entail_logic::{Evaluator, Pool, Term, Value};
use entail_solver::{Answer, Budget, Context, Solver};
use entail_systems::{Clause, HornSystem, Predicate, Solution};
use indexmap::{IndexMap, IndexSet};

use crate::cube;

const MOST_FACTS: usize = 2_000;
const MOST_ARGUMENTS: usize = 40;
/// Of one fact by one clause. More show that some value is free.
const MOST_SUCCESSORS: usize = 32;

/// `None` if there are too many facts, or one leads to a query.
pub(super) fn solution(
    context: &Context,
    pool: &mut Pool,
    system: &HornSystem,
    budget: &Budget,
) -> Option<Solution> {
    let is_narrow = system.predicates.iter().all(|it| it.parameters.len() <= MOST_ARGUMENTS);
    (system.is_linear() && is_narrow).then_some(())?;
    let mut solver = context.incremental_solver();
    let mut facts: IndexSet<(Option<usize>, Vec<Value>)> = [(None, Vec::new())].into();
    let mut done = 0;
    while done < facts.len() {
        let layer = done..facts.len();
        for clause in &system.clauses {
            let premise = clause.body.first().map(|it| it.predicate);
            let starts = layer.clone().filter(|&at| facts[at].0 == premise).collect::<Vec<_>>();
            if starts.is_empty() {
                continue;
            }
            solver.push();
            solver.assert(pool, clause.constraint);
            for start in starts {
                let next = successors(&mut solver, pool, clause, &facts[start].1, budget)?;
                facts.extend(next.into_iter().map(|values| (clause.derives(), values)));
                (facts.len() <= MOST_FACTS).then_some(())?;
            }
            solver.pop();
        }
        done = layer.end;
    }
    let definition = |(at, predicate): (usize, &Predicate)| {
        let own = facts.iter().filter(|it| it.0 == Some(at)).map(|it| &it.1[..]);
        one_of(pool, &predicate.parameters, own.collect())
    };
    Some(Solution(system.predicates.iter().enumerate().map(definition).collect()))
}

/// The solver holds the clause's constraint.
fn successors(
    solver: &mut Solver,
    pool: &mut Pool,
    clause: &Clause,
    values: &[Value],
    budget: &Budget,
) -> Option<Vec<Vec<Value>>> {
    let start =
        clause.body.first().map_or(Term::TRUE, |it| cube::point(pool, &it.arguments, values));
    let mut found = Vec::new();
    solver.push();
    solver.assert(pool, start);
    loop {
        match solver.check(budget) {
            Answer::Unsat => break,
            Answer::Sat if found.len() < MOST_SUCCESSORS => {}
            _ => return None,
        }
        let arguments = &clause.head.as_ref()?.arguments;
        let next = cube::values(pool, &mut Evaluator::new(solver.model()?), arguments)?;
        let again = cube::point(pool, arguments, &next);
        let other = pool.not(again);
        solver.assert(pool, other);
        found.push(next);
    }
    solver.pop();
    Some(found)
}

/// As a tree of cases, which solvers get through sooner than a list.
fn one_of(pool: &mut Pool, parameters: &[Term], rows: Vec<&[Value]>) -> Term {
    if parameters.is_empty() {
        return Term::from_bool(!rows.is_empty());
    }
    let mut cases: IndexMap<&[Value], Vec<&[Value]>> = IndexMap::new();
    rows.into_iter().for_each(|row| cases.entry(&row[..1]).or_default().push(&row[1..]));
    let case = |(first, rest)| {
        let parts =
            [cube::point(pool, &parameters[..1], first), one_of(pool, &parameters[1..], rest)];
        pool.and(parts)
    };
    let cases: Vec<Term> = cases.into_iter().map(case).collect();
    pool.or(cases)
}
