//! Confirms a solver's model against the context and the predicates as they were read.

use entail_check::{Checked, satisfying};
use entail_logic::{Evaluator, Model, Pool, Recorder, Symbol};
use entail_solver::{Budget, SolverModel};

use crate::Problem;
use crate::findings::Values;

pub(crate) struct Confirmed {
    pub values: Values,
    /// The predicates that are true under the values, as the context is.
    pub satisfied: Vec<usize>,
    /// Absent if Z3's evaluator confirmed the values, since ours could not.
    pub table: Option<Model>,
}

pub(crate) struct Inspection<'a> {
    pub problem: &'a Problem,
    /// All those of the problem.
    pub symbols: &'a [Symbol],
    /// The predicates to evaluate.
    pub candidates: &'a [usize],
    /// Those of them that Z3 may evaluate if we cannot, as under a quantifier.
    pub asked: &'a [usize],
}

impl Inspection<'_> {
    pub fn confirm(
        &self,
        pool: &mut Pool,
        model: &mut SolverModel,
        budget: &Budget,
    ) -> Vec<Confirmed> {
        let Problem { context, predicates } = self.problem;
        let mut evaluator = Evaluator::new(Recorder::new(&mut *model));
        let context_holds = evaluator.truth(pool, *context);
        if context_holds == Some(false) {
            return Vec::new();
        }
        let mut with_truth = |indices: &[usize], truth| {
            let has_it = |&index: &usize| evaluator.truth(pool, predicates[index]) == truth;
            indices.iter().copied().filter(has_it).collect::<Vec<_>>()
        };
        let satisfied = with_truth(self.candidates, Some(true));
        let beyond_us = with_truth(self.asked, None);
        let table = evaluator.into_interpretation().model;

        let mut confirmed = Vec::new();
        let mut groups: Vec<Vec<usize>> = beyond_us.into_iter().map(|index| vec![index]).collect();
        if !satisfied.is_empty() || self.candidates.is_empty() {
            if context_holds == Some(true) {
                let values = table.describe(pool, self.symbols);
                confirmed.push(Confirmed { values, satisfied, table: Some(table) });
            } else {
                groups.insert(0, satisfied);
            }
        }
        for satisfied in groups.into_iter().take_while(|_| !budget.is_spent()) {
            let members = satisfied.iter().map(|&index| predicates[index]);
            let formula = pool.and(members.chain([*context]));
            if let Some(witness) =
                satisfying(model, pool, formula, budget).map(Checked::into_witness)
            {
                confirmed.push(Confirmed {
                    values: witness.values,
                    satisfied,
                    table: witness.model,
                });
            }
        }
        confirmed
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use entail_logic::read_query;
    use entail_solver::{Answer, Context};

    use super::*;

    /// The predicates that a model of `x = 3` is accepted for.
    fn accepted(context: &str, predicates: &str) -> Vec<usize> {
        let (mut pool, budget) = (Pool::new(), Budget::new(Duration::from_secs(60)));
        let query = read_query(&mut pool, context, Some(predicates), None).unwrap();
        let predicates: Vec<_> = query.predicates.iter().map(|&(term, _)| term).collect();
        let all: Vec<usize> = (0..predicates.len()).collect();
        let problem = Problem { context: query.context, predicates };
        let three = entail_logic::read_formula(&mut pool, "x = 3").unwrap().term;
        let mut solver = Context::new().solver();
        solver.assert(&pool, three);
        assert_eq!(solver.check(&budget), Answer::Sat);
        let inspection =
            Inspection { problem: &problem, symbols: &[], candidates: &all, asked: &all };
        let confirmed = inspection.confirm(&mut pool, &mut solver.model().unwrap(), &budget);
        confirmed.into_iter().flat_map(|confirmed| confirmed.satisfied).collect()
    }

    #[test]
    fn a_model_counts_only_for_what_it_satisfies() {
        let predicates = "x > 4\nx < 4\nexists y: int. x = 2 * y\nexists y: int. x = 3 * y";
        assert_eq!(accepted("x > 0", predicates), [1, 3]);
        assert_eq!(accepted("exists y: int. x = 2 * y + 1", predicates), [1, 3]);
        assert_eq!(accepted("x > 3", predicates), [0; 0]);
        assert_eq!(accepted("exists y: int. x = 2 * y", predicates), [0; 0]);
    }
}
