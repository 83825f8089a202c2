//! Predicates that a context rules out. Here the check is itself a step of the search: if the
//! claim is false, its countermodel settles some predicate the other way.

use entail_logic::{Pool, Term};
use entail_solver::{Context, Solver, SolverModel};

use crate::certificate::Claims;
use crate::solvers::{posed, verdict};
use crate::{Certificate, Checked, Checker, Confirmers, Unproved};

/// It holds only terms of the input, so it can pass between copies of a pool.
#[derive(Clone, Debug)]
pub struct Exclusion {
    context: Term,
    /// Without any, the context itself is unsatisfiable.
    predicates: Vec<Term>,
}

pub struct NotExcluded {
    pub why: Unproved,
    /// Not yet checked.
    pub model: Option<SolverModel>,
}

impl Exclusion {
    fn claim(&self, pool: &mut Pool, claims: &mut Claims) {
        let any = pool.or(self.predicates.iter().copied());
        let (comment, any) = match self.predicates.len() {
            0 => ("The context is unsatisfiable.".to_string(), Term::TRUE),
            1 => ("The context rules out this predicate.".into(), any),
            count => (format!("The context rules out each of these {count} predicates."), any),
        };
        let possible = pool.and([self.context, any]);
        claims.define("context", self.context);
        claims.claim(comment, pool.not(possible));
    }
}

impl Checker<'_> {
    /// Asks Z3 alone, in a solver of the kind that `fresh` makes.
    pub fn exclusion(
        &self,
        pool: &mut Pool,
        context: Term,
        predicates: Vec<Term>,
        fresh: fn(&Context) -> Solver,
    ) -> Result<Checked<Exclusion>, NotExcluded> {
        let (exclusion, mut claims) = (Exclusion { context, predicates }, Claims::default());
        exclusion.claim(pool, &mut claims);
        let (text, mut solver) = (claims.text(pool), fresh(self.context));
        solver.reset();
        let mut solver = posed(solver, pool, &text, 0);
        match verdict(solver.check(self.budget), &claims, 0) {
            Ok(()) => Ok(Checked::bare(exclusion)),
            Err(why @ Unproved::Refuted(_)) => Err(NotExcluded { why, model: solver.model() }),
            Err(why) => Err(NotExcluded { why, model: None }),
        }
    }
}

/// The certificate of all of them, if there are any.
pub fn exclusions(pool: &mut Pool, all: &[Checked<Exclusion>]) -> Option<Certificate> {
    let mut claims = Claims::default();
    all.iter().for_each(|exclusion| exclusion.claim(pool, &mut claims));
    (!all.is_empty()).then_some(Certificate { claims, by: Confirmers::Z3 })
}
