//! The evidence of `abstract`. That a bound is the tightest is for the new run to show.

use entail_api::{AbstractAnswer, Request, TermBounds};
use entail_logic::Term;
use entail_logic::smtlib::Printer;

use super::{Checked, Doubt, Examiner};

impl Examiner {
    pub(super) fn bounds(
        &mut self,
        request: &Request,
        answer: &AbstractAnswer,
    ) -> Result<(), Doubt> {
        let formula = match self.conditions(request)? {
            Some(read) => read.bounded(&mut self.pool).0,
            None => self.formulas(request, None)?[0],
        };
        let declarations = Printer::new(&self.pool, &[formula]).preamble();
        for term in answer.bounds.iter().filter(|it| it.lower.is_some() || it.upper.is_some()) {
            let checked = self.bounds_of(formula, &declarations, term, answer);
            self.record(format!("the bounds of {}", term.label), checked);
        }
        if answer.certificate.is_some() {
            let checked = self.certificate(answer.certificate.as_deref(), &[formula]);
            self.record("the certificate", checked);
        }
        Ok(())
    }

    fn bounds_of(
        &mut self,
        formula: Term,
        declarations: &str,
        bounds: &TermBounds,
        answer: &AbstractAnswer,
    ) -> Checked {
        let term = &bounds.term;
        let lower = bounds.lower.as_ref().map(|bound| (bound, term, &bounds.below));
        let upper = bounds.upper.as_ref().map(|bound| (term, bound, &bounds.above));
        for (less, more, side) in lower.into_iter().chain(upper) {
            let order = match (bounds.signed, side.strict) {
                (None, true) => "<",
                (None, false) => "<=",
                (Some(true), true) => "bvslt",
                (Some(true), false) => "bvsle",
                (Some(false), true) => "bvult",
                (Some(false), false) => "bvule",
            };
            let stating = |relation| format!("{declarations}(assert ({relation} {less} {more}))");
            let bound = self.formula("a bound", &stating(order))?;
            self.follows(formula, bound, "a model of the input passes one")?;
            if let Some(index) = side.model {
                let met = self.formula("a bound", &stating("="))?;
                let attained = self.pool.and([formula, met]);
                self.model(attained, answer.models.get(index))?;
            }
        }
        Ok("they were proved anew, and the models on them evaluated")
    }
}
