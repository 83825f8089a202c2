//! What a simplification is asked for.

use entail_logic::{Form, Pool, Reading, Term, TermSet};

use crate::measure::{bulk, cost};

pub(crate) const TACTICS: [(&str, &[&str]); 4] = [
    ("z3-simplify", &["simplify"]),
    ("z3-propagate-values", &["simplify", "propagate-values"]),
    ("z3-ctx-simplify", &["simplify", "ctx-simplify"]),
    ("z3-ctx-solver-simplify", &["ctx-solver-simplify"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    Auto,
    Rewrite,
    Contextual,
    Tactic(&'static str, &'static [&'static str]),
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub strategy: Strategy,
    /// The constants to project away.
    pub dropped: TermSet,
    /// Whether they go even if the formula gets longer.
    pub insists: bool,
    /// Whether to go on to a weaker formula, and to how many characters if not to half.
    pub weaken: Option<Option<usize>>,
    /// The input's characters in SMT-LIB, if the output must not be longer than the input in the
    /// notation that is read. `insists` and `form` go before this.
    pub longest: Option<usize>,
    /// The notation in which length counts.
    pub reading: Reading,
    pub form: Option<Form>,
}

impl Plan {
    /// For an equivalent formula.
    pub fn new(strategy: Strategy) -> Plan {
        Plan {
            strategy,
            dropped: TermSet::default(),
            insists: false,
            weaken: None,
            longest: None,
            reading: Reading::default(),
            form: None,
        }
    }

    /// What the search brings down. No person reads a summary in bulk.
    pub(crate) fn cost(&self, pool: &Pool, formula: Term) -> usize {
        if self.is_bulk() { bulk(pool, formula) } else { cost(pool, self.reading, formula) }
    }

    /// Such a projection is asked for where summaries are passed on in bulk, so it must not linger.
    pub(crate) fn is_bulk(&self) -> bool {
        !self.dropped.is_empty() && !self.insists
    }
}

impl Strategy {
    pub fn from_name(name: &str) -> Option<Strategy> {
        match name {
            "auto" => Some(Strategy::Auto),
            "rewrite" => Some(Strategy::Rewrite),
            "contextual" => Some(Strategy::Contextual),
            _ => TACTICS
                .iter()
                .find(|(known, _)| *known == name)
                .map(|&(name, tactics)| Strategy::Tactic(name, tactics)),
        }
    }
}
