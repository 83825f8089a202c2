//! Runs a strategy on the caller's thread, with two helpers if it takes a while: a companion that
//! proves claims as they come and races `auto`, and a reporter.

use std::thread;
use std::time::Duration;

use entail_check::exclusions;
use entail_logic::{Pool, Term};
use entail_solver::{Budget, Context, OUT_OF_TIME, STACK_BYTES};

use crate::board::{Board, Status};
use crate::lane::Lane;
use crate::solvers::Solvers;
use crate::{Findings, Strategy, Verdict, auto, conjunctive, disjunctive, linear};

/// Between reports, and between the proofs that keep claims from being lost at the time limit.
const PAUSE: Duration = Duration::from_millis(250);

#[derive(Clone, Debug)]
pub struct Problem {
    pub context: Term,
    pub predicates: Vec<Term>,
}

/// Decides each predicate, with checked evidence. `report` sees the findings so far now and then,
/// on another thread.
pub fn solve(
    context: &Context,
    pool: &mut Pool,
    problem: &Problem,
    strategy: Strategy,
    budget: &Budget,
    report: impl Fn(Findings) + Sync,
) -> Findings {
    let board = &Board::new(problem.predicates.len());
    let symbols = &pool.symbols(&[&problem.predicates[..], &[problem.context]].concat());
    let (original, companions_budget) = (&pool.clone(), &budget.within(budget.remaining()));
    let companion = || {
        let head_start = if strategy == Strategy::Auto { auto::HEAD_START } else { PAUSE };
        if board.goes_on_after(head_start) {
            let (context, pool) = (Context::new(), &mut original.clone());
            let budget = companions_budget.clone();
            let mut lane = Lane { number: 1, context, pool, problem, symbols, board, budget };
            if strategy == Strategy::Auto {
                auto::search(&mut lane)
            } else {
                prove_meanwhile(&mut lane)
            }
        }
    };
    let reporter = || {
        let (mut reported, mut pool) = (0, None);
        while board.goes_on_after(PAUSE.max(board.started.elapsed() / 8)) {
            let version = board.state().version;
            if std::mem::replace(&mut reported, version) != version {
                let pool = pool.get_or_insert_with(|| original.clone());
                report(findings(board, pool, &Budget::new(Duration::ZERO)));
            }
        }
    };
    thread::scope(|scope| {
        // The search is complete without its helpers, so a thread that cannot start is no failure.
        let helper = || thread::Builder::new().stack_size(STACK_BYTES);
        let _ = (helper().spawn_scoped(scope, companion), helper().spawn_scoped(scope, reporter));
        let _ending = Ending(board, companions_budget);
        let (context, budget) = (context.clone(), budget.clone());
        search(&mut Lane { number: 0, context, pool, problem, symbols, board, budget }, strategy);
    });
    let mut findings = findings(board, pool, budget);
    for verdict in findings.verdicts.iter_mut().filter(|verdict| **verdict == Verdict::Pending) {
        *verdict = Verdict::Unknown(OUT_OF_TIME.into());
    }
    findings
}

/// Stops the helpers, after a panic too.
struct Ending<'a>(&'a Board, &'a Budget);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.end();
        self.1.cancel();
    }
}

fn search(lane: &mut Lane, strategy: Strategy) {
    let solvers = |lane: &Lane, incremental| Solvers::new(lane, lane.problem.context, incremental);
    match strategy {
        Strategy::Auto => auto::search(lane),
        Strategy::LinearScan { incremental, reuse } => {
            linear::scan(lane, &mut solvers(lane, incremental), reuse)
        }
        Strategy::OverApproximation { incremental } => {
            disjunctive::over_approximate(lane, &mut solvers(lane, incremental))
        }
        Strategy::UnderApproximation { incremental } => {
            conjunctive::under_approximate(lane, incremental)
        }
    }
    // Without any witness, the context itself may be to blame.
    if lane.board.state().findings.context.is_none() {
        lane.within(0.5, |lane| lane.try_to_prove(&[], Context::solver));
    }
    lane.prove_claims(Context::solver);
}

fn prove_meanwhile(lane: &mut Lane) {
    loop {
        if !lane.board.with_status(|status| *status == Status::Open).is_empty() {
            lane.prove_claims(Context::solver);
        }
        // Each proof starts from nothing, so they get rarer, yet one always comes before the end.
        let pause = lane.board.started.elapsed().min(lane.budget.remaining() / 2).max(PAUSE);
        if !lane.board.goes_on_after(pause) {
            return;
        }
    }
}

/// cvc5 has the `second` budget. If it refutes the certificate, no `unsat` is left.
fn findings(board: &Board, pool: &mut Pool, second: &Budget) -> Findings {
    let state = board.state();
    let (mut findings, proved) = (state.snapshot(), state.proved.clone());
    drop(state);
    // A batch is asked for its speed.
    let patience = board.started.elapsed() / 10;
    match exclusions(pool, &proved).map(|it| it.seconding(pool, second).wait(patience)).transpose()
    {
        Ok(certificate) => findings.certificate = certificate.map(|it| it.script(pool)),
        Err(why) => {
            findings.context = findings.context.filter(|&is_satisfiable| is_satisfiable);
            let refuted = findings.verdicts.iter_mut().filter(|it| **it == Verdict::Unsat);
            refuted.for_each(|verdict| *verdict = Verdict::Unknown(why.to_string()));
        }
    }
    findings
}
