//! Has the search's `unsat` verdicts checked, in groups.

use entail_check::{Checker, NotExcluded, Unproved};
use entail_solver::{Answer, Context, Solver};

use crate::board::Status;
use crate::lane::Lane;
use crate::{Call, Question};

impl Lane<'_> {
    /// Tries to prove that the context rules out the group, or without one that it is
    /// unsatisfiable. A model is put to use instead.
    pub fn try_to_prove(&mut self, group: &[usize], fresh: fn(&Context) -> Solver) -> Call {
        let (predicates, mut proved, mut found) = (self.terms(group), None, None);
        let mut call = self.board.call(self.number, Question::Any, group, &self.budget, |budget| {
            let checker = Checker::interim(&self.context, budget);
            match checker.exclusion(self.pool, self.problem.context, predicates, fresh) {
                Ok(exclusion) => {
                    proved = Some(exclusion);
                    Answer::Unsat
                }
                Err(NotExcluded { why: Unproved::Unknown(reason), .. }) => Answer::Unknown(reason),
                Err(NotExcluded { model, .. }) => {
                    found = model;
                    Answer::Sat
                }
            }
        });
        match call.answer {
            Answer::Sat => {
                let candidates = self.board.with_status(|status| !status.is_final());
                let candidates = if group.is_empty() { &[] } else { &candidates[..] };
                self.harvest(&mut call, found, candidates);
            }
            Answer::Unsat => {
                let mut state = self.board.state();
                call.settled = state.settle(group, &Status::Unsat);
                if group.is_empty() {
                    state.findings.context = Some(false);
                    let all: Vec<usize> = (0..state.statuses.len()).collect();
                    state.settle(&all, &Status::Unsat);
                    state.proved = Vec::from_iter(proved);
                } else if !call.settled.is_empty() {
                    state.proved.extend(proved);
                }
            }
            Answer::Unknown(_) => {}
        }
        call
    }

    /// Proves or refutes the claims: together if Z3 can, else in halves.
    pub fn prove_claims(&mut self, fresh: fn(&Context) -> Solver) {
        let mut groups = vec![self.board.claimed()];
        while let Some(mut group) = groups.pop().filter(|_| !self.budget.is_spent()) {
            let state = self.board.state();
            group.retain(|&index| state.statuses[index] == Status::Claimed);
            drop(state);
            if group.is_empty() {
                continue;
            }
            let call = self.try_to_prove(&group, fresh);
            if !call.settled.is_empty() {
                groups.push(group);
            } else if group.len() > 1 {
                let second_half = group.split_off(group.len() / 2);
                groups.extend([second_half, group]);
            } else if !self.budget.is_spent() {
                self.give_up(&call);
            }
        }
    }
}
