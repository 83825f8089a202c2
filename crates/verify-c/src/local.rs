//! Goals that no path reaches, found in batches that each share one formula.

use std::collections::BTreeSet;

use entail_c::horn::{Clauses, Encoding, Goal, Graph, Region, Unrolling};
use entail_check::{Argument, Checked, Checker, Unreached};
use entail_engines::timeline::Ending;
use entail_logic::{Pool, Term};
use entail_solver::{Answer, Budget, Context};

use super::plans::share;
use super::race::{Report, Task};
use super::witness::proof;

/// If no run is longer, the unrolling is used in place of the blocks.
const BOUND: usize = 16;
const ENGINE: &str = "local";

/// The sites that are safe from any state at the start of their blocks.
pub(super) fn safe_sites(task: &Task, budget: &Budget) -> Option<Report> {
    let (context, pool, mut sites) = (&Context::new(), &mut Pool::new(), task.sites.clone());
    let regions = Clauses::new(pool, &task.graph, Encoding::Integers).regions;
    let goals = sites.iter().map(|&site| Goal::Failure(site)).collect();
    let turn = task.settings.timeline.begin(ENGINE);
    let goals = unreached(context, pool, &regions, goals, budget);
    turn.end(if budget.is_spent() { Ending::OutOfTime } else { Ending::GaveUp(None) });
    let goals = goals?;
    sites.retain(|&site| goals.contains(&Goal::Failure(site)));
    let proof =
        proof(context, task, &sites, ENGINE, (Encoding::Integers, Argument::Blocks), budget);
    turn.judge(proof.as_ref().map(drop));
    Some(Report::safe(&sites, proof.ok()?))
}

/// Its goals are branches that no run takes. There may be others.
pub fn unreachable_branches(
    context: &Context,
    graph: &Graph,
    budget: &Budget,
) -> Option<Checked<Unreached>> {
    let (pool, mut solver) = (&mut Pool::new(), context.solver());
    let Unrolling { region, cut, .. } = Unrolling::new(pool, graph, Encoding::Bits, BOUND);
    [region.context, cut].into_iter().for_each(|formula| solver.assert(pool, formula));
    let (regions, argument) = match solver.check(&budget.share(share::SHORT_UNROLLING)) {
        Answer::Unsat => (vec![region], Argument::Unrolling(BOUND)),
        _ => (Clauses::new(pool, graph, Encoding::Bits).regions, Argument::Blocks),
    };
    let mut goals = BTreeSet::new();
    for (id, function) in graph.program.functions.iter().enumerate() {
        let branches = function.edges.iter().enumerate().filter(|(_, edge)| edge.branch.is_some());
        goals.extend(branches.map(|(position, _)| Goal::Branch(id, position)));
    }
    let goals = unreached(context, pool, &regions, goals, budget)?.into_iter().collect();
    Checker::new(context, budget).unreached(graph, goals, Encoding::Bits, argument).ok()
}

/// Those of the goals that no region reaches, unless there are none.
fn unreached(
    context: &Context,
    pool: &mut Pool,
    regions: &[Region],
    mut goals: BTreeSet<Goal>,
    budget: &Budget,
) -> Option<BTreeSet<Goal>> {
    let searching = budget.share(share::GOALS);
    for region in regions {
        let (asked, guards): (Vec<Goal>, Vec<Term>) =
            region.goals.iter().filter(|(goal, _)| goals.contains(goal)).unzip();
        let mut solver = context.incremental_solver();
        solver.assert(pool, region.context);
        let answers = entail_mpa::decide(&mut solver, pool, &[], &guards, &searching, |_, _, _| {});
        for (goal, _) in asked.iter().zip(answers).filter(|it| it.1 != Answer::Unsat) {
            goals.remove(goal);
        }
    }
    Some(goals).filter(|goals| !goals.is_empty())
}
