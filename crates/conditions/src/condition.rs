//! What a reader makes of a condition: when it is true, and when it is defined.

use entail_logic::{Pool, Span, Term};

#[derive(Clone, Debug)]
pub struct Condition {
    /// Signed arithmetic wraps in it. Where the condition would crash, it has some value.
    pub truth: Term,
    /// In the order of evaluation.
    pub hazards: Vec<Hazard>,
    /// On one line, without comments and without the statement around it.
    pub text: String,
    pub span: Span,
}

/// A part whose evaluation can go wrong.
#[derive(Clone, Debug)]
pub struct Hazard {
    pub danger: Danger,
    /// When short-circuit evaluation gets there.
    pub reached: Term,
    /// When all goes well there.
    pub harmless: Term,
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Danger {
    Null,
    None,
    DivisionByZero,
    Shift,
    Conversion,
    Overflow,
    /// An index, a call or the like. That it is harmless is an uninterpreted predicate of its
    /// operands, so a proof can know it only of what another condition has evaluated.
    Unknown,
}

impl Condition {
    /// That no hazard with such a danger strikes.
    pub fn avoids(&self, pool: &mut Pool, matters: impl Fn(Danger) -> bool) -> Term {
        let hazards = self.hazards.iter().filter(|it| matters(it.danger));
        let each: Vec<Term> = hazards.map(|it| pool.implies(it.reached, it.harmless)).collect();
        pool.and(each)
    }

    /// As far as the text tells: every index and call is taken to be fine.
    pub fn defined(&self, pool: &mut Pool) -> Term {
        self.avoids(pool, |danger| danger != Danger::Unknown)
    }

    /// It is defined and true.
    pub fn holds(&self, pool: &mut Pool) -> Term {
        let defined = self.defined(pool);
        pool.and([self.truth, defined])
    }
}

impl Danger {
    /// Goes on from "`p->len`".
    pub fn words(self) -> &'static str {
        match self {
            Danger::Null => "follows a null pointer",
            Danger::None => "raises an error on None",
            Danger::DivisionByZero => "divides by zero",
            Danger::Shift => "shifts by a count that is out of range",
            Danger::Conversion => "converts a float that does not fit",
            Danger::Overflow => "overflows",
            Danger::Unknown => "may fail",
        }
    }
}
