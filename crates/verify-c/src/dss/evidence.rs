//! From the ending of a search to checked evidence. No message is trusted here.

use entail_c::horn::Encoding;
use entail_engines::horn::needed::needed;
use entail_engines::plans::share;
use entail_engines::{Stop, cube};
use entail_logic::{Evaluator, Pool};
use entail_solver::{Answer, Budget, Context};
use entail_systems::{Derivation, Inference, Solution};

use super::ENGINE;
use super::blocks::Blocks;
use super::messages::{Condition, Summary};
use crate::inductive;
use crate::race::{Report, Task};
use crate::witness::by_invariants;

pub(super) fn proof(
    task: &Task,
    pool: &mut Pool,
    blocks: &Blocks,
    conditions: &[Condition],
    budget: &Budget,
) -> Result<Report, Stop> {
    let (context, system) = (Context::new(), &blocks.system);
    let read = |(place, condition)| blocks.parameters(place).read_condition(pool, condition);
    let all: Option<_> = conditions.iter().enumerate().map(read).collect();
    let all = Solution(all.ok_or(Stop::unconfirmed("a postcondition could not be read"))?);
    let cutting = budget.share(if system.predicates.is_empty() { 0.0 } else { share::CUTTING });
    let solution = needed(&context, pool, system, &all, &cutting).unwrap_or(all);
    let encoding = if blocks.subject.uses_bits { Encoding::Bits } else { Encoding::Integers };
    let subject = (encoding, &blocks.clauses, system);
    let proof = by_invariants(&context, pool, task, ENGINE, subject, &solution, budget)?;
    Ok(Report::safe(&task.sites, proof))
}

pub(super) fn failure(
    task: &Task,
    pool: &mut Pool,
    blocks: &Blocks,
    path: &[(usize, Option<Summary>)],
    budget: &Budget,
) -> Result<Report, Stop> {
    let derivation = follow(pool, blocks, path, budget).ok_or(Stop::unconfirmed(
        "a violation reached the entry, but no inputs were found for it",
    ))?;
    let choices = blocks.clauses.choices(pool, &blocks.sources, &derivation);
    inductive::failure(task, &choices, ENGINE, budget).map(Report::failed)
}

/// Takes each block from the state so far to one in the violation condition at its end.
fn follow(
    pool: &mut Pool,
    blocks: &Blocks,
    path: &[(usize, Option<Summary>)],
    budget: &Budget,
) -> Option<Derivation> {
    let (context, mut state, mut inferences) = (Context::new(), Vec::new(), Vec::new());
    for (position, (block, violation)) in path.iter().enumerate() {
        let clause = blocks.clause(*block);
        let mut parts = vec![clause.constraint];
        parts.extend(clause.body.first().map(|it| cube::point(pool, &it.arguments, &state)));
        if let Some((head, violation)) = clause.head.as_ref().zip(violation.as_ref()) {
            parts.push(blocks.at(head).read(pool, violation)?);
        }
        let uses_bits = blocks.subject.uses_bits;
        let mut solver = if uses_bits { context.solver() } else { context.incremental_solver() };
        parts.into_iter().for_each(|part| solver.assert(pool, part));
        (solver.check(budget) == Answer::Sat).then_some(())?;
        let values = solver.model_of(pool, &clause.terms())?;
        let arguments = clause.head.as_ref().map_or(&[][..], |head| &head.arguments);
        state = cube::values(pool, &mut Evaluator::new(&values), arguments)?;
        let premises = Vec::from_iter(position.checked_sub(1));
        inferences.push(Inference { clause: *block, premises, values });
    }
    Some(Derivation(inferences))
}
