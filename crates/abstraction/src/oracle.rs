//! Batches of probes on one solver that holds the formula. Only evaluated models get through.

use std::rc::Rc;

use entail_check::satisfying;
use entail_logic::{Pool, Term};
use entail_solver::{Answer, Budget, Context, Solver};

use crate::search::Values;

#[derive(Clone)]
pub(crate) enum Reply {
    Broken(Values),
    /// The solver's word, still to be checked.
    Unbroken,
    Unknown,
}

pub(crate) struct Oracle {
    solver: Solver,
    formula: Term,
}

impl Oracle {
    pub fn new(context: &Context, pool: &Pool, formula: Term) -> Oracle {
        let mut solver = context.solver();
        solver.assert(pool, formula);
        Oracle { solver, formula }
    }

    pub fn ask(&mut self, pool: &mut Pool, predicates: &[Term], budget: &Budget) -> Vec<Reply> {
        let mut replies = vec![Reply::Unknown; predicates.len()];
        let formula = self.formula;
        // The scope rids the solver of this round's atoms, which would slow every later round.
        self.solver.push();
        let answers = entail_mpa::decide(
            &mut self.solver,
            pool,
            &[],
            predicates,
            budget,
            |pool, model, settled| {
                if let Some(witness) = satisfying(model, pool, formula, budget) {
                    let values = Rc::new(witness.into_witness().values);
                    settled
                        .iter()
                        .for_each(|&index| replies[index] = Reply::Broken(values.clone()));
                }
            },
        );
        self.solver.pop();
        for (reply, answer) in replies.iter_mut().zip(answers) {
            if answer == Answer::Unsat {
                *reply = Reply::Unbroken;
            }
        }
        replies
    }
}
