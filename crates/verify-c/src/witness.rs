//! Why a search holds some sites to be safe, and the way from there to a proof.

use std::sync::Arc;

use entail_c::automaton::SiteId;
use entail_c::horn::{Case, Clauses, Encoding, Goal};
use entail_check::{Argument, Checker, Ground, stored_text};
use entail_engines::Stop;
use entail_logic::Pool;
use entail_solver::{Budget, Context};
use entail_systems::{HornSystem, Solution};

use super::inductive::Encoded;
use super::invariants::invariants;
use super::plans::of_limit;
use super::race::Task;
use super::{Proof, bounded, ranges};

/// More would make too long an invariant to show.
const MOST_CASES_SHOWN: usize = 40;

pub(super) enum Witness {
    Unrolling { encoding: Encoding, bound: usize },
    Cases(Vec<Case>),
    Solution { engine: &'static str, encoded: Arc<Encoded>, pool: Box<Pool>, solution: Solution },
}

impl Witness {
    pub fn proof(self, task: &Task, sites: &[SiteId], budget: &Budget) -> Result<Proof, Stop> {
        match self {
            Witness::Unrolling { encoding, bound } => {
                let argument = (encoding, Argument::Unrolling(bound));
                proof(&Context::new(), task, sites, bounded::ENGINE, argument, budget)
            }
            Witness::Cases(cases) => by_cases(task, &cases, budget),
            Witness::Solution { engine, encoded, mut pool, solution } => {
                let subject = (encoded.encoding, &encoded.clauses, encoded.problem.given());
                by_invariants(&Context::new(), &mut pool, task, engine, subject, &solution, budget)
            }
        }
    }
}

fn by_cases(task: &Task, cases: &[Case], budget: &Budget) -> Result<Proof, Stop> {
    let by = |encoding| {
        let argument = (encoding, Argument::Cases(cases.iter().map(Case::to_string).collect()));
        proof(&Context::new(), task, &task.sites, ranges::ENGINE, argument, budget)
    };
    // Arithmetic knows less of some operators than ranges do.
    let proof = by(Encoding::Integers).or_else(|_| by(Encoding::Bits))?;
    if cases.len() > MOST_CASES_SHOWN {
        return Ok(proof);
    }
    let (graph, pool) = (&*task.graph, &mut Pool::new());
    let clauses = Clauses::new(pool, graph, Encoding::Integers);
    let (system, solution) =
        (clauses.system(pool, &[]).0, clauses.of_cases(pool, graph, Encoding::Integers, cases));
    let explaining = budget.within(task.limit.mul_f64(of_limit::EXPLAINING));
    let invariants =
        invariants(&Context::new(), pool, (graph, &clauses, &system), &solution, &explaining);
    Ok(Proof { invariants, ..proof })
}

/// Of all the task's sites. Making the clauses must have been the first use of the pool.
pub(super) fn by_invariants(
    context: &Context,
    pool: &mut Pool,
    task: &Task,
    engine: &'static str,
    (encoding, clauses, system): (Encoding, &Clauses, &HornSystem),
    solution: &Solution,
    budget: &Budget,
) -> Result<Proof, Stop> {
    let texts = solution.0.iter().map(|&formula| stored_text(pool, formula)).collect();
    let proof =
        proof(context, task, &task.sites, engine, (encoding, Argument::Invariants(texts)), budget)?;
    let explaining = budget.within(task.limit.mul_f64(of_limit::EXPLAINING));
    let invariants =
        invariants(context, pool, (&task.graph, clauses, system), solution, &explaining);
    Ok(Proof { invariants, ..proof })
}

pub(super) fn proof(
    context: &Context,
    task: &Task,
    sites: &[SiteId],
    engine: &'static str,
    (encoding, argument): (Encoding, Argument),
    budget: &Budget,
) -> Result<Proof, Stop> {
    let goals = sites.iter().map(|&site| Goal::Failure(site)).collect();
    let checked = Checker::new(context, budget).unreached(&task.graph, goals, encoding, argument);
    let checked = checked.map_err(Stop::unproved)?;
    let engine = match checked.ground {
        Ground::Proof => engine,
        Ground::Run => "run",
        Ground::Folding => "folding",
    };
    Ok(Proof { engine, checked, invariants: Vec::new() })
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use entail_c::horn::{Choices, Graph};
    use entail_logic::Term;

    use super::*;
    use crate::inductive::{Encodings, failure};

    #[test]
    fn the_witness_of_a_lying_search_is_withheld() {
        let text =
            "unsigned n = __VERIFIER_nondet_uint(), i = 0; while (i < n) i++; assert(i != 9);";
        let graph = Arc::new(Graph::new(entail_c::read(text, &Default::default()).unwrap()));
        let (settings, searched, limit) = Default::default();
        let task =
            &Task { graph, sites: vec![0], settings, searched, started: Instant::now(), limit };
        let (budget, encoding) = (&Budget::new(Duration::from_secs(60)), Encoding::Integers);
        let invariant = |formula| {
            let (encoded, solution) =
                (Encodings::default().get(task, encoding), Solution(vec![formula]));
            Witness::Solution { engine: "liar", encoded, pool: Box::default(), solution }
        };
        for lie in [
            Witness::Unrolling { encoding, bound: 2 },
            invariant(Term::TRUE),
            invariant(Term::FALSE),
        ] {
            assert!(matches!(lie.proof(task, &[0], budget), Err(Stop::Unconfirmed(_))));
        }
        let fails = |input| failure(task, &Choices::of_inputs(vec![input]), "liar", budget).is_ok();
        assert!(fails(9) && !fails(8));
    }
}
