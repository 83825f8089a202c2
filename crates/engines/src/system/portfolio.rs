//! Runs the engines side by side, and checks what they claim against the whole system.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use entail_logic::Pool;
use entail_solver::{Budget, Context, OUT_OF_TIME};
use entail_systems::TransitionSystem;

use super::board::{Board, Claim, Seat};
use super::{Finding, Induction, bmc, induction, invariants, reachability};
use crate::recording::{Action, Recorder, Step};
use crate::{Settings, Strategy, threads, wire};

type Search = fn(&mut Seat, &TransitionSystem);

/// The share of the time that the search gets. The rest is for checking a late proof.
const SEARCHING: f64 = 0.92;

/// Each with its start. Most properties are settled at once, and sooner without rivals for a core.
fn searches(engine: Strategy) -> Vec<(Strategy, Search, Duration)> {
    let after = Duration::from_millis;
    let base: (_, Search, _) = (Strategy::Bmc, bmc::run, after(0));
    let step: (_, Search, _) = (Strategy::KInduction, induction::run, after(0));
    let guesses: (_, Search, _) = (Strategy::Invariants, invariants::run, after(15));
    match engine {
        Strategy::Dss => Vec::new(),
        Strategy::Bmc => vec![base],
        Strategy::KInduction => vec![base, step],
        Strategy::Invariants => vec![base, step, guesses],
        Strategy::Pdr | Strategy::Spacer => vec![(engine, reachability::run, after(0))],
        Strategy::Auto => vec![base, step, guesses, (Strategy::Pdr, reachability::run, after(60))],
    }
}

/// One finding for each property. `progress` gets them all whenever one is settled.
pub fn check_system(
    context: &Context,
    pool: &mut Pool,
    system: &TransitionSystem,
    settings: &Settings,
    budget: &Budget,
    progress: &mut dyn FnMut(&mut Pool, &[Finding]),
) -> Vec<Finding> {
    let slice = Arc::new(system.slice(pool, &system.properties));
    let (board, searching) =
        (Arc::new(Board::new(system.properties.len())), budget.share(SEARCHING));
    let (claims, inbox) = mpsc::channel();
    // PDR records its own beginning and end.
    let is_induction = settings.engine != Strategy::Pdr;
    let recorder = is_induction.then_some(&settings.recorder);
    if let Some(recorder) = recorder {
        recorder.record(|| Step::new(Action::Begin, 0, board.open()));
    }
    for (engine, search, delay) in searches(settings.engine) {
        let (pool, slice, settings) = (pool.clone(), slice.clone(), settings.clone());
        let (board, budget, claims) = (board.clone(), searching.clone(), claims.clone());
        threads::detach(move || {
            std::thread::sleep(delay);
            if !budget.is_spent() {
                let (context, facts) = (Context::new(), Vec::new());
                search(
                    &mut Seat { engine, context, pool, settings, budget, board, claims, facts },
                    &slice,
                );
            }
        });
    }
    drop(claims);

    let unknown =
        Finding::Unknown { reason: String::new(), depth: 0, counterexample_to_induction: None };
    let findings = vec![unknown; system.properties.len()];
    let mut referee = Referee {
        context,
        system,
        board: &board,
        budget,
        recorder,
        findings,
        k: 1,
        distinct_states: false,
    };
    let (mut unsettled, mut why) = (system.properties.len(), None);
    while unsettled > 0
        && let Ok((engine, claim)) = inbox.recv_timeout(searching.remaining())
    {
        if board.open().is_empty() {
            searching.cancel();
        }
        if let Claim::GaveUp(reason) = claim {
            why.get_or_insert(reason);
            continue;
        }
        let settled = referee.hear(pool, engine, claim);
        unsettled -= settled;
        if settled > 0 && unsettled > 0 {
            progress(pool, &referee.findings("the search goes on"));
        }
    }
    let why = why.filter(|_| !searching.is_spent());
    searching.cancel();
    referee.findings(why.as_deref().unwrap_or(OUT_OF_TIME))
}

struct Referee<'a> {
    context: &'a Context,
    system: &'a TransitionSystem,
    board: &'a Board,
    budget: &'a Budget,
    recorder: Option<&'a Recorder>,
    findings: Vec<Finding>,
    /// What suffices to prove all the facts on the board together.
    k: usize,
    distinct_states: bool,
}

impl Referee<'_> {
    /// Returns how many properties the claim settles.
    fn hear(&mut self, pool: &mut Pool, engine: Strategy, claim: Claim) -> usize {
        let system = self.system;
        let (properties, checked) = match claim {
            Claim::Fails { property, trace } => {
                let trace = system.refute(pool, &trace, system.properties[property]);
                let trace = trace.ok_or("a counterexample was found, but did not replay".into());
                (vec![property], trace.map(|trace| Finding::Unsafe { engine, trace }))
            }
            Claim::Hold { properties, facts, k, distinct_states } => {
                (self.k, self.distinct_states) =
                    (self.k.max(k), self.distinct_states || distinct_states);
                if properties.is_empty() {
                    return 0;
                }
                let proof = self.proof(pool, &properties, facts);
                if let (Some(recorder), Ok(proof)) = (self.recorder, &proof) {
                    recorder.record(|| Step {
                        invariants: wire::encode(pool, &proof.invariants),
                        ..Step::new(Action::Checked, proof.k, properties.clone())
                    });
                }
                (properties, proof.map(|proof| Finding::Safe { engine, proof }))
            }
            Claim::NotInductive { property, trace } => {
                if let Finding::Unknown { counterexample_to_induction, .. } =
                    &mut self.findings[property]
                {
                    *counterexample_to_induction = Some(trace);
                }
                return 0;
            }
            Claim::GaveUp(_) => return 0,
        };
        let finding = checked.unwrap_or_else(|reason| Finding::Unknown {
            reason,
            depth: 0,
            counterexample_to_induction: None,
        });
        properties.iter().for_each(|&property| self.findings[property] = finding.clone());
        properties.len()
    }

    fn proof(
        &self,
        pool: &mut Pool,
        properties: &[usize],
        facts: usize,
    ) -> Result<Induction, String> {
        let mut invariants =
            if facts > properties.len() { self.board.facts(pool, 0..facts) } else { Vec::new() };
        let properties: Vec<_> = properties.iter().map(|&p| self.system.properties[p]).collect();
        invariants.retain(|invariant| !properties.contains(invariant));
        let whole =
            Induction { k: self.k, distinct_states: self.distinct_states, properties, invariants };
        let tight = (!whole.invariants.is_empty())
            .then(|| whole.tightened(self.context, pool, self.system, &self.budget.share(0.5)));
        let mut check = |proof: Induction| {
            let checked =
                proof.certificate(pool, self.system).check(self.context, pool, self.budget);
            checked
                .map(|()| proof)
                .map_err(|why| format!("a proof was found, but did not pass its check: {why}"))
        };
        tight.flatten().and_then(|tight| check(tight).ok()).map_or_else(|| check(whole), Ok)
    }

    fn findings(&self, why_open: &str) -> Vec<Finding> {
        let mut findings = self.findings.clone();
        for finding in &mut findings {
            if let Finding::Unknown { reason, depth, .. } = finding
                && reason.is_empty()
            {
                (*reason, *depth) = (why_open.to_string(), self.board.cleared());
            }
        }
        findings
    }
}
