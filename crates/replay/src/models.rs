//! Puts recorded values and formulas to the checker.

use entail_api::ModelValues;
use entail_check::{Checker, Unproved, printed_values};
use entail_logic::{Pool, Term};

use super::{Checked, Doubt, Examiner};

impl Examiner {
    /// Whether the values make the formula true.
    pub(super) fn model(&mut self, formula: Term, values: Option<&ModelValues>) -> Checked {
        let values = values.ok_or_else(|| Doubt::refuted("the values are missing"))?;
        let budget = self.budget.share(0.5);
        let how = printed_values(&self.context, &mut self.pool, formula, values, &budget);
        Ok(*how.map_err(meaning("its values do not do what the result says"))?)
    }

    /// `otherwise` says what a refutation means.
    pub(crate) fn check<T>(
        &mut self,
        otherwise: &str,
        check: impl FnOnce(Checker, &mut Pool) -> Result<T, Unproved>,
    ) -> Result<T, Doubt> {
        let budget = self.budget.share(0.8);
        check(Checker::new(&self.context, &budget), &mut self.pool).map_err(meaning(otherwise))
    }

    pub(super) fn follows(
        &mut self,
        premise: Term,
        conclusion: Term,
        otherwise: &str,
    ) -> Result<(), Doubt> {
        self.check(otherwise, |it, pool| it.implication(pool, ("A", premise), ("B", conclusion)))
            .map(drop)
    }
}

fn meaning(otherwise: &str) -> impl Fn(Unproved) -> Doubt {
    move |why| match why {
        Unproved::Refuted(_) => Doubt::refuted(otherwise),
        Unproved::Unknown(why) => Doubt::Open(why),
    }
}
