//! Goals that no path reaches, found in batches that each share one formula.

use std::collections::BTreeSet;

use entail_c::automaton::FunctionId;
use entail_c::horn::{Clauses, Encoding, Goal, Graph, Region, Unrolling};
use entail_logic::{Pool, Term};
use entail_solver::{Answer, Budget, Certificate, Context};

use super::Proof;
use super::bounded::claim_never;
use super::race::{Report, Task};

/// If no run is longer, the unrolling is used in place of the blocks.
const BOUND: usize = 16;

/// The sites that are safe from any state at the start of their blocks.
pub(super) fn safe_sites(task: &Task, budget: &Budget) -> Option<Report> {
    let (context, pool) = (Context::new(), &mut Pool::new());
    let regions = Clauses::new(pool, &task.graph, Encoding::Integers).regions;
    let goals = task.sites.iter().map(|&site| Goal::Failure(site)).collect();
    let (goals, certificate) =
        unreached(&context, pool, &regions, goals, Certificate::default(), budget)?;
    let sites = task.sites.iter().copied().filter(|&site| goals.contains(&Goal::Failure(site)));
    let proof = Proof { engine: "local", certificate, invariants: Vec::new() };
    Some(Report { failures: Vec::new(), proved: Some((sites.collect(), proof)) })
}

/// Edges, by function and position, that no run takes, with a checked script that proves it.
/// There may be others.
pub fn unreachable_branches(
    context: &Context,
    graph: &Graph,
    budget: &Budget,
) -> Option<(Vec<(FunctionId, usize)>, String)> {
    let (pool, mut certificate) = (&mut Pool::new(), Certificate::default());
    let Unrolling { region, cut, .. } = Unrolling::new(pool, graph, Encoding::Bits, BOUND);
    claim_never(pool, &mut certificate, "No run goes beyond the bound.", &region, cut);
    let mut regions = vec![region];
    if certificate.check(context, pool, &budget.share(0.3)).is_err() {
        regions = Clauses::new(pool, graph, Encoding::Bits).regions;
        certificate = Certificate::default();
    }
    let mut goals = BTreeSet::new();
    for (id, function) in graph.program.functions.iter().enumerate() {
        let branches = function.edges.iter().enumerate().filter(|(_, edge)| edge.branch.is_some());
        goals.extend(branches.map(|(position, _)| Goal::Branch(id, position)));
    }
    let (goals, script) = unreached(context, pool, &regions, goals, certificate, budget)?;
    let edge =
        |goal| if let Goal::Branch(function, edge) = goal { Some((function, edge)) } else { None };
    Some((goals.into_iter().filter_map(edge).collect(), script))
}

/// Those of the goals that no region reaches, unless there are none.
fn unreached(
    context: &Context,
    pool: &mut Pool,
    regions: &[Region],
    mut goals: BTreeSet<Goal>,
    mut certificate: Certificate,
    budget: &Budget,
) -> Option<(BTreeSet<Goal>, String)> {
    let open = |region: &Region, goals: &BTreeSet<Goal>| -> (Vec<Goal>, Vec<Term>) {
        region.goals.iter().filter(|(goal, _)| goals.contains(goal)).unzip()
    };
    let searching = budget.share(0.6);
    for region in regions {
        let ((asked, guards), mut solver) = (open(region, &goals), context.incremental_solver());
        solver.assert(pool, region.context);
        let answers = entail_mpa::decide(&mut solver, pool, &[], &guards, &searching, |_, _, _| {});
        for (goal, _) in asked.iter().zip(answers).filter(|it| it.1 != Answer::Unsat) {
            goals.remove(goal);
        }
    }
    goals.first()?;
    for (index, region) in regions.iter().enumerate() {
        let any = pool.or(open(region, &goals).1);
        if any != Term::FALSE || index == 0 {
            let comment = format!("No path in block {} reaches one of the places.", index + 1);
            claim_never(pool, &mut certificate, &comment, region, any);
        }
    }
    certificate.check(context, pool, budget).ok()?;
    Some((goals, certificate.script(pool)))
}
