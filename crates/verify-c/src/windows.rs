//! For programs with many loops: each block's failures are ruled out from the few loops before it.
//! Of the others it assumes only their ranges, and what has been proved so far.

use std::collections::BTreeSet;
use std::sync::Arc;

use entail_c::horn::{Exploration, Explored, Precision};
use entail_check::Checker;
use entail_engines::horn::{self, Problem};
use entail_engines::schedule::Lane;
use entail_engines::{Settings, Stop, Strategy};
use entail_logic::{Pool, Term};
use entail_solver::Answer;
use entail_solver::cores::{self, Hold, Weight};
use entail_systems::{Application, Clause, HornSystem, Solution};

use super::inductive::Encoded;
use super::plans::share;
use super::race::{Report, Task};
use super::witness::Witness;

pub(super) const ENGINE: &str = "windows";
const UNPROVED: Stop = Stop::Incomplete("the loops cannot be proved one by one");

struct Prover<'a> {
    pool: Box<Pool>,
    system: &'a HornSystem,
    settings: Settings,
    lane: &'a Lane<'a, Report<Witness>>,
    /// Inductive at all times.
    known: Solution,
    /// While single loops suffice, the work is short and likely to end in a proof.
    ahead: Option<Hold>,
}

pub(super) fn search(
    task: &Task,
    encoded: Arc<Encoded>,
    lane: &Lane<Report<Witness>>,
) -> Result<Report<Witness>, Stop> {
    let (system, mut pool) = (encoded.problem.given(), Box::new(encoded.pool.clone()));
    let ahead = Some(cores::hold(Weight::Decision));
    let known = ranges(task, &encoded, &mut pool, lane)
        .unwrap_or_else(|| Solution(vec![Term::TRUE; system.predicates.len()]));
    let settings = Settings { recorder: Default::default(), ..task.settings.clone() };
    let mut prover = Prover { pool, system, settings, lane, known, ahead };
    for query in system.clauses.iter().filter(|clause| clause.head.is_none()) {
        prover.rule_out(query)?;
    }
    let Prover { pool, known: solution, .. } = prover;
    Ok(Report::safe(&task.sites, Witness::Solution { engine: ENGINE, encoded, pool, solution }))
}

/// A range for each variable at each loop, if the clauses bear them out.
fn ranges(
    task: &Task,
    encoded: &Encoded,
    pool: &mut Pool,
    lane: &Lane<Report<Witness>>,
) -> Option<Solution> {
    let budget = &lane.budget.share(share::BACKGROUND);
    let mut exploration = Exploration::new(&task.graph, &[], Precision::Loops)?;
    let Explored::Closed(cases) = exploration.advance(&|| budget.is_spent()) else { return None };
    let solution = encoded.clauses.of_cases(pool, &task.graph, encoded.encoding, &cases);
    let rules = encoded.clauses.system(pool, &[]).0;
    let checked = Checker::interim(lane.context, budget).solution(pool, &rules, solution);
    Some(checked.ok()?.into_witness())
}

impl Prover<'_> {
    /// The window doubles until it suffices, or holds all that leads to the query.
    fn rule_out(&mut self, query: &Clause) -> Result<(), Stop> {
        let (mut solver, alone) = (self.lane.context.incremental_solver(), self.within(&[], query));
        solver.assert(&self.pool, alone.constraint);
        if solver.check(&self.lane.budget.share(share::WINDOW)) == Answer::Unsat {
            return Ok(());
        }
        let mut window: BTreeSet<usize> = query.body.iter().map(|it| it.predicate).collect();
        while !window.is_empty() && !self.lane.budget.is_spent() {
            if self.solves(&Vec::from_iter(window.iter().copied()), query) {
                return Ok(());
            }
            self.ahead = None;
            let size = window.len();
            while window.len() < 2 * size && self.widen(&mut window) {}
            if window.len() == size {
                break;
            }
        }
        Err(UNPROVED)
    }

    /// Whether any predicate was added.
    fn widen(&self, window: &mut BTreeSet<usize>) -> bool {
        let (size, rules) = (window.len(), self.system.clauses.iter());
        let entering = rules.filter(|it| it.derives().is_some_and(|head| window.contains(&head)));
        let before: Vec<usize> = entering.flat_map(|it| &it.body).map(|it| it.predicate).collect();
        window.extend(before);
        window.len() > size
    }

    fn solves(&mut self, window: &[usize], query: &Clause) -> bool {
        let rules = self.system.clauses.iter();
        let rules = rules.filter(|it| it.derives().is_some_and(|head| window.contains(&head)));
        let part = HornSystem {
            predicates: window.iter().map(|&it| self.system.predicates[it].clone()).collect(),
            clauses: rules.chain([query]).map(|clause| self.within(window, clause)).collect(),
        };
        let problem = Problem::new(&mut self.pool, &part);
        let found = [Strategy::Invariants, Strategy::Spacer].into_iter().find_map(|engine| {
            let lane = Lane { budget: self.lane.budget.share(share::WINDOW), ..*self.lane };
            problem.solve(engine, &mut self.pool, &self.settings, &lane).ok()
        });
        let Some(horn::Witness::Safe(Solution(found))) = found else { return false };
        for (&predicate, formula) in window.iter().zip(found) {
            self.known.0[predicate] = self.pool.and([self.known.0[predicate], formula]);
        }
        true
    }

    /// Over the window's predicates, with what is known of each premise as a constraint.
    fn within(&mut self, window: &[usize], clause: &Clause) -> Clause {
        let renumbered = |it: &Application| {
            let predicate = window.binary_search(&it.predicate).ok()?;
            Some(Application { predicate, arguments: it.arguments.clone() })
        };
        let known =
            |it: &Application| self.system.instance(&mut self.pool, it, self.known.0[it.predicate]);
        let known: Vec<Term> = clause.body.iter().map(known).collect();
        Clause {
            body: clause.body.iter().filter_map(renumbered).collect(),
            constraint: self.pool.and(known.into_iter().chain([clause.constraint])),
            head: clause.head.as_ref().and_then(renumbered),
        }
    }
}
