//! The models of `solve`.

use entail_api::{Request, SolveAnswer};

use super::{Doubt, Examiner, certificate};

impl Examiner {
    pub(super) fn script(&mut self, request: &Request, answer: &SolveAnswer) -> Result<(), Doubt> {
        // Z3 reads more than our reader does. Such a script is left to the new run.
        let checks = certificate::checks(&mut self.pool, &request.input).unwrap_or_default();
        if checks.len() != answer.checks.len() {
            return Ok(());
        }
        for (number, (&formula, check)) in (1..).zip(checks.iter().zip(&answer.checks)) {
            if check.model.is_some() {
                let checked = self.model(formula, check.model.as_ref());
                self.record(format!("the model of check {number}"), checked);
            }
        }
        Ok(())
    }
}
