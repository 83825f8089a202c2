//! Races the engines on a system, and has their claims checked against the whole of it.

use std::sync::Arc;

use entail_check::{Checked, Checker, Induction, failing_trace};
use entail_logic::Pool;
use entail_solver::{Budget, Context};
use entail_systems::TransitionSystem;

use super::board::{Board, Claim};
use super::minimal::tightened;
use super::{Finding, Search, Task};
use crate::plans::{self, share};
use crate::recording::{Action, Recorder, Step};
use crate::schedule::{Heard, Race};
use crate::timeline::Entry;
use crate::{Settings, Stop, Strategy, wire};

/// One finding for each property. `progress` gets them all whenever one is settled.
pub(super) fn race(
    context: &Context,
    pool: &mut Pool,
    system: &TransitionSystem,
    settings: &Settings,
    budget: &Budget,
    progress: &mut dyn FnMut(&mut Pool, &[Finding]),
) -> Vec<Finding> {
    let (mut unsettled, slice) = (system.properties.len(), system.slice(pool, &system.properties));
    let board = Board::new(unsettled);
    let task =
        Arc::new(Task { pool: pool.clone(), system: slice, settings: settings.clone(), board });
    let board = &task.board;
    // These two record their own beginning and end.
    let records_itself = matches!(settings.engine, Strategy::Pdr | Strategy::Cegar);
    let recorder = (!records_itself).then_some(&settings.recorder);
    recorder.inspect(|it| it.record(|| Step::new(Action::Begin, 0, board.open())));
    let plan = plans::for_system(settings.engine, settings.recorder.is_on());
    let mut race = Race::start(&plan, task.clone(), &settings.timeline, budget);

    let findings = vec![unknown(Stop::OutOfTime); unsettled];
    let mut referee = Referee {
        context,
        system,
        board,
        budget,
        recorder,
        findings,
        k: 1,
        distinct_states: false,
    };
    while unsettled > 0
        && let Some(Heard { engine: search, found: claim, turn }) = race.hear(None)
    {
        if board.open().is_empty() {
            race.stop_searching();
        }
        let settled = referee.hear(pool, credited(search, &claim), claim, &turn);
        unsettled -= settled;
        if settled > 0 && unsettled > 0 {
            progress(pool, &referee.findings(Stop::Incomplete("the search goes on")));
        }
    }
    referee.findings(race.why_no_answer())
}

pub(super) fn unknown(reason: Stop) -> Finding {
    Finding::Unknown { reason, depth: 0, counterexample_to_induction: None }
}

fn credited(search: Search, claim: &Claim) -> Strategy {
    match (search, claim) {
        (Search::Guesses, _) => Strategy::Invariants,
        (Search::Clauses(engine), _) => engine,
        (_, Claim::Fails { .. }) => Strategy::Bmc,
        _ => Strategy::KInduction,
    }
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
    fn hear(&mut self, pool: &mut Pool, engine: Strategy, claim: Claim, turn: &Entry) -> usize {
        let system = self.system;
        let (properties, checked) = match claim {
            Claim::Fails { property, trace } => {
                let trace = failing_trace(pool, system, &trace, system.properties[property]);
                let trace = trace
                    .ok_or(Stop::unconfirmed("a counterexample was found, but did not replay"));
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
        };
        turn.judge(checked.as_ref().map(drop));
        let finding = checked.unwrap_or_else(unknown);
        properties.iter().for_each(|&property| self.findings[property] = finding.clone());
        properties.len()
    }

    fn proof(
        &self,
        pool: &mut Pool,
        properties: &[usize],
        facts: usize,
    ) -> Result<Checked<Induction>, Stop> {
        let mut invariants =
            if facts > properties.len() { self.board.facts(pool, 0..facts) } else { Vec::new() };
        let properties: Vec<_> = properties.iter().map(|&p| self.system.properties[p]).collect();
        invariants.retain(|invariant| !properties.contains(invariant));
        let whole =
            Induction { k: self.k, distinct_states: self.distinct_states, properties, invariants };
        let tight = (!whole.invariants.is_empty()).then(|| {
            tightened(&whole, self.context, pool, self.system, &self.budget.share(share::CUTTING))
        });
        let checker = Checker::interim(self.context, self.budget);
        let mut check = |proof| checker.induction(pool, self.system, proof).map_err(Stop::unproved);
        tight.flatten().and_then(|tight| check(tight).ok()).map_or_else(|| check(whole), Ok)
    }

    fn findings(&self, why_open: Stop) -> Vec<Finding> {
        let mut findings = self.findings.clone();
        for finding in &mut findings {
            if let Finding::Unknown { reason, depth, .. } = finding
                && *reason == Stop::OutOfTime
            {
                (*reason, *depth) = (why_open.clone(), self.board.cleared());
            }
        }
        findings
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use entail_systems::Trace;

    use super::*;

    #[test]
    fn the_claims_of_a_lying_engine_are_withheld() {
        let text = "node main() returns (); var n: int; let n = 0 -> pre n + 1; check n < 3; tel";
        let (pool, budget) = (&mut Pool::new(), &Budget::new(Duration::from_secs(60)));
        let system = &entail_lustre::read(text).unwrap().mains[0].lower(pool).unwrap().system;
        let (context, settings) =
            (&Context::new(), &Settings { engine: Strategy::Bmc, ..Settings::default() });
        let found = race(context, pool, system, settings, budget, &mut |_, _| {});
        let [Finding::Unsafe { trace, .. }] = &found[..] else { panic!("{found:?}") };
        let lies = [
            Claim::Fails { property: 0, trace: Trace { steps: trace.steps[..2].to_vec() } },
            Claim::Hold { properties: vec![0], facts: 1, k: 2, distinct_states: true },
        ];
        for lie in lies {
            let (board, findings) = (&Board::new(1), vec![unknown(Stop::OutOfTime)]);
            let mut referee = Referee {
                context,
                system,
                board,
                budget,
                recorder: None,
                findings,
                k: 1,
                distinct_states: false,
            };
            referee.hear(pool, Strategy::Bmc, lie, &settings.timeline.begin("liar"));
            assert!(matches!(
                referee.findings[..],
                [Finding::Unknown { reason: Stop::Unconfirmed(_), .. }]
            ));
        }
    }
}
