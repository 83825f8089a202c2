//! Z3's tactics, from formula to formula. Their results are proposals: none is trusted.

use entail_logic::{Pool, Term};
use z3_sys::*;

use crate::context::{Counted, Error, Result, c_string, make, z3};
use crate::{Budget, Context};

impl Context {
    /// The tactics one after the other.
    pub(crate) fn tactics(&self, names: &[&str]) -> Result<Counted<_Z3_tactic>> {
        names.iter().try_fold(make!(self, Z3_tactic_skip())?, |before, name| {
            let name = c_string(name)?;
            let next = make!(self, Z3_mk_tactic(name.as_ptr()))?;
            make!(self, Z3_tactic_and_then(before.raw(), next.raw()))
        })
    }

    pub fn apply_tactics(
        &self,
        pool: &mut Pool,
        formula: Term,
        names: &[&str],
        budget: &Budget,
    ) -> Result<Term> {
        if budget.is_spent() {
            return Err(Error(crate::solver::OUT_OF_TIME.into()));
        }
        let (formula, tactic) = (self.ast(pool, formula)?, self.tactics(names)?);
        let goal = make!(self, Z3_mk_goal(false, false, false))?;
        z3!(self, Z3_goal_assert(goal.raw(), formula.raw()))?;
        budget.count_calls(1);
        let result =
            self.interruptible(budget, || make!(self, Z3_tactic_apply(tactic.raw(), goal.raw())))?;
        let mut cases = Vec::new();
        for case in 0..z3!(self, Z3_apply_result_get_num_subgoals(result.raw()))? {
            let goal = make!(self, Z3_apply_result_get_subgoal(result.raw(), case))?;
            let parts = (0..z3!(self, Z3_goal_size(goal.raw()))?)
                .map(|i| make!(self, Z3_goal_formula(goal.raw(), i)));
            // Together, so that what they share is translated once.
            let held: Vec<_> = parts.collect::<Result<_>>()?;
            let parts = crate::context::pointers(&held);
            cases.push(
                self.term(pool, &make!(self, Z3_mk_and(parts.len() as u32, parts.as_ptr()))?)?,
            );
        }
        Ok(pool.or(cases))
    }
}
