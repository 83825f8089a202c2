//! From the ending of a search to checked evidence. No message is trusted here.

use entail_c::horn::Encoding;
use entail_engines::Stop;
use entail_engines::horn::needed::needed;
use entail_engines::plans::share;
use entail_logic::{Evaluator, Model, Pool, Term};
use entail_solver::{Answer, Budget, Context};
use entail_systems::{Derivation, Inference, Solution};

use super::ENGINE;
use super::blocks::Blocks;
use super::messages::{Condition, Goal};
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
    path: &[usize],
    budget: &Budget,
) -> Result<Report, Stop> {
    let derivation = follow(pool, blocks, path, budget).ok_or(Stop::unconfirmed(
        "a violation reached the entry, but no inputs were found for it",
    ))?;
    let choices = blocks.clauses.choices(pool, &blocks.sources, &derivation);
    inductive::failure(task, &choices, ENGINE, budget).map(Report::failed)
}

/// Solves the blocks of a path as one formula. The start of a call that returns gets no premise of
/// its own, since the run comes to it through the block that makes the call.
fn follow(pool: &mut Pool, blocks: &Blocks, path: &[usize], budget: &Budget) -> Option<Derivation> {
    let context = Context::new();
    let mut solver =
        if blocks.subject.uses_bits { context.solver() } else { context.incremental_solver() };
    // Each goal with its arguments, and the inference and the slot that wait for it.
    let mut goals: Vec<(Goal, Vec<Term>, (usize, usize))> = Vec::new();
    let (mut inferences, mut copies) = (Vec::<Inference>::new(), Vec::new());
    for (step, &block) in path.iter().enumerate() {
        let (clause, end) = (blocks.clause(block), goals.pop());
        let constants = pool.constants(&clause.terms()).into_iter();
        let own: Vec<_> =
            constants.map(|it| (it, pool.fresh_constant("copy", pool.sort(it).clone()))).collect();
        let images = &mut own.iter().copied().collect();
        let mut parts = vec![pool.substitute(clause.constraint, images)];
        if let Some((head, (_, wanted, (reader, slot)))) = clause.head.as_ref().zip(end.as_ref()) {
            inferences[*reader].premises[*slot] = path.len() - 1 - step;
            for (&argument, &wanted) in head.arguments.iter().zip(wanted) {
                let argument = pool.substitute(argument, images);
                parts.push(pool.eq(argument, wanted));
            }
        }
        parts.into_iter().for_each(|part| solver.assert(pool, part));
        for (slot, goal) in blocks.open_premises(block, end.as_ref().map(|it| &it.0)) {
            let arguments =
                clause.body[slot].arguments.iter().map(|&it| pool.substitute(it, images));
            goals.push((goal, arguments.collect(), (step, slot)));
        }
        let premises = vec![0; clause.body.len()];
        inferences.push(Inference { clause: block, premises, values: Model::default() });
        copies.push(own);
    }
    (solver.check(budget) == Answer::Sat).then_some(())?;
    let mut model = Evaluator::new(solver.model()?);
    for (inference, own) in inferences.iter_mut().zip(copies) {
        for (constant, copy) in own {
            inference.values.set(pool.as_variable(constant)?, model.value(pool, copy)?.clone());
        }
    }
    inferences.reverse();
    Some(Derivation(inferences))
}
