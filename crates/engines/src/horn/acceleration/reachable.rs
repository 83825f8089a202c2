//! The derivable facts as a few cubes, which define the predicates if no query follows from them.

use std::collections::VecDeque;
use std::rc::Rc;

use entail_logic::{Evaluator, Pool, Term};
use entail_solver::{Answer, Budget, Context};
use entail_systems::Solution;

use super::paths::{Rules, fresh_like, mapping};
use super::shortcut::Shortcut;
use crate::{cube, tuning};

const MOST_CUBES_PER_PREDICATE: usize = 60;

pub(super) fn solution(
    context: &Context,
    pool: &mut Pool,
    rules: &Rules,
    shortcuts: &[Rc<Shortcut>],
    budget: &Budget,
) -> Option<Solution> {
    rules.system.is_linear().then_some(())?;
    // Shortcuts come first, so that a plain round adds nothing to them.
    let mut steps = Vec::new();
    for shortcut in shortcuts {
        let (at, next) = (Some(shortcut.predicate), fresh_like(pool, &shortcut.updates));
        let formula = shortcut.leading_to(pool, &next);
        // Z3 projects only linear arithmetic to more than single points.
        if tuning::is_linear(pool, &[formula]) && pool.sort(shortcut.rounds).is_numeric() {
            steps.push((at, formula, next, at));
        }
    }
    (!steps.is_empty()).then_some(())?;
    steps.extend(rules.all.iter().map(|it| (it.from, it.formula, it.next.clone(), it.to)));

    let mut cubes = vec![Vec::new(); rules.system.predicates.len()];
    let (mut solver, mut pending) =
        (context.incremental_solver(), VecDeque::from([(None, Term::TRUE)]));
    while let Some((predicate, facts)) = pending.pop_front() {
        for (_, formula, next, to) in steps.iter().filter(|step| step.0 == predicate) {
            let (image, parameters) = (pool.and([facts, *formula]), rules.parameters(*to));
            let known = pool.or(to.iter().flat_map(|&to| &cubes[to]).copied());
            let mut covered = pool.substitute(known, &mut mapping(parameters, next));
            solver.push();
            solver.assert(pool, image);
            loop {
                let outside = pool.not(covered);
                solver.assert(pool, outside);
                match solver.check(budget) {
                    Answer::Unsat => break,
                    answer => (answer == Answer::Sat).then_some(())?,
                }
                let own =
                    Some(&mut cubes[(*to)?]).filter(|it| it.len() < MOST_CUBES_PER_PREDICATE)?;
                let literals =
                    cube::project(pool, &mut Evaluator::new(solver.model()?), image, next)?;
                covered = pool.and(literals);
                let cube = pool.substitute(covered, &mut mapping(next, parameters));
                own.push(cube);
                pending.push_back((*to, cube));
            }
            solver.pop();
        }
    }
    Some(Solution(cubes.into_iter().map(|cubes| pool.or(cubes)).collect()))
}
