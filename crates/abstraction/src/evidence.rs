//! Collects the checks of what the search believes: that bounds hold, and that they cannot be improved.

use entail_check::{Certificate, Checked, Checker, Unproved};
use entail_logic::{Pool, Term};
use entail_solver::{Budget, Context};

use crate::{Limit, Objective};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tightness {
    /// A model lies on the bound.
    Attained,
    /// Models come as near as one likes to a strict bound, or pass every bound where there is none.
    Approached,
    #[default]
    Unknown,
}

pub struct Ledger<'c> {
    pub(crate) context: &'c Context,
    pub(crate) formula: Term,
    /// The formula's, in the certificate.
    name: &'static str,
    /// Every claim that has passed.
    pub certificate: Certificate,
}

impl<'c> Ledger<'c> {
    pub fn new(context: &'c Context, formula: Term) -> Ledger<'c> {
        Ledger::named(context, ("formula", formula))
    }

    pub(crate) fn named(context: &'c Context, (name, formula): (&'static str, Term)) -> Ledger<'c> {
        Ledger { context, formula, name, certificate: Certificate::default() }
    }

    pub fn bounds(
        &mut self,
        pool: &mut Pool,
        bounds: &[(Objective, &Limit)],
        budget: &Budget,
    ) -> Result<(), Unproved> {
        let each: Vec<Term> = bounds.iter().map(|(term, limit)| term.within(pool, limit)).collect();
        let all = pool.and(each);
        let checker = Checker::interim(self.context, budget);
        self.enter(checker.implication(pool, (self.name, self.formula), ("bounds", all)))
    }

    /// For each number short of the limit, some model passes that number.
    pub fn approached(
        &mut self,
        pool: &mut Pool,
        objective: Objective,
        limit: Option<&Limit>,
        budget: &Budget,
    ) -> Result<(), Unproved> {
        let template = objective.template;
        let end = limit.map(|it| pool.literal(template.literal(&objective.oriented(&it.value))));
        let checker = Checker::interim(self.context, budget);
        self.enter(checker.approached(pool, self.formula, (template.term, !objective.negated), end))
    }

    fn enter<T>(&mut self, checked: Result<Checked<T>, Unproved>) -> Result<(), Unproved> {
        checked.map(|it| self.certificate.append(it.certificate()))
    }
}
