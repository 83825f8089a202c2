//! Makes a system smaller before an engine sees it, and carries the engine's evidence back.
//!
//! | pass | where |
//! | --- | --- |
//! | equalities and constants inside a clause | `tidy` |
//! | predicates that nothing derives, or that no query needs | `prune` |
//! | a record becomes its fields | `records` |
//! | arguments that are constant, repeated or unused | `arguments` |
//! | predicates that are not recursive, and parallel clauses | `inline`, `combine` |
//! | the way back for a solution | `definitions` |
//! | the way back for a derivation | `origin` |
//!
//! Nothing here is trusted: what comes back is checked against the system as it was given.

mod arguments;
mod combine;
mod definitions;
mod inline;
mod origin;
mod prune;
mod records;
mod tidy;

use std::sync::Arc;

pub use definitions::given_solution;
use entail_logic::{Pool, Term};
use entail_systems::{Clause, HornSystem, Predicate};
use origin::Origin;
pub use origin::given_derivation;
pub(super) use tidy::{map_terms, tidy};

/// Each pass may open the way for another, but little is left after a few rounds.
const MOST_ROUNDS: usize = 6;

/// A system that is safe exactly if the given one is.
#[derive(Clone, Debug)]
pub struct Reduced {
    pub system: HornSystem,
    pub given: HornSystem,
    /// For each given predicate.
    records: Vec<Record>,
    /// For each predicate of `system`, its position among the given ones.
    kept: Vec<usize>,
    /// For each clause of `system`.
    origins: Vec<Arc<Origin>>,
    /// For each given clause, whether it can derive anything new.
    is_productive: Vec<bool>,
}

/// What became of a predicate.
#[derive(Clone, Debug)]
struct Record {
    fate: Fate,
    /// The arguments that it still has, as terms over its given parameters.
    views: Vec<Term>,
    /// Equations that give the values of arguments that it lost.
    equations: Vec<Term>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fate {
    Kept,
    Underivable,
    Unneeded,
    Inlined,
}

#[derive(Clone, Debug)]
struct Rule {
    clause: Clause,
    origin: Arc<Origin>,
}

/// The system between passes. Predicates keep their given positions until the end.
struct Draft<'s> {
    given: &'s HornSystem,
    records: Vec<Record>,
    rules: Vec<Rule>,
    is_productive: Vec<bool>,
}

pub fn preprocess(pool: &mut Pool, system: &HornSystem) -> Reduced {
    let mut draft = Draft::new(pool, system);
    prune::prune(&mut draft);
    records::flatten(pool, &mut draft);
    for _ in 0..MOST_ROUNDS {
        let before = draft.measure();
        prune::prune(&mut draft);
        arguments::drop_determined(pool, &mut draft);
        arguments::drop_unused(pool, &mut draft);
        prune::prune(&mut draft);
        inline::inline(pool, &mut draft);
        if draft.measure() == before {
            break;
        }
    }
    draft.finish(pool)
}

impl<'s> Draft<'s> {
    fn new(pool: &mut Pool, given: &'s HornSystem) -> Draft<'s> {
        let record = |predicate: &Predicate| Record {
            fate: Fate::Kept,
            views: predicate.parameters.clone(),
            equations: Vec::new(),
        };
        let rule = |(index, clause): (usize, &Clause)| {
            Rule { clause: clause.clone(), origin: Origin::given(index) }.tidied(pool)
        };
        let rules: Vec<Option<Rule>> = given.clauses.iter().enumerate().map(rule).collect();
        Draft {
            given,
            records: given.predicates.iter().map(record).collect(),
            is_productive: rules.iter().map(Option::is_some).collect(),
            rules: rules.into_iter().flatten().collect(),
        }
    }

    fn kept(&self) -> impl Iterator<Item = usize> {
        (0..self.records.len()).filter(|&predicate| self.records[predicate].fate == Fate::Kept)
    }

    /// Changes whenever a pass achieves something.
    fn measure(&self) -> (usize, usize) {
        (self.rules.len(), self.kept().map(|it| 1 + self.records[it].views.len()).sum())
    }

    fn finish(self, pool: &mut Pool) -> Reduced {
        let kept: Vec<usize> = self.kept().collect();
        let predicate = |&it: &usize| Predicate {
            name: self.given.predicates[it].name.clone(),
            parameters: self.records[it].views.iter().map(|&view| parameter(pool, view)).collect(),
        };
        let predicates = kept.iter().map(predicate).collect();
        let (mut clauses, origins): (Vec<Clause>, _) =
            self.rules.into_iter().map(|rule| (rule.clause, rule.origin)).unzip();
        for clause in &mut clauses {
            for application in clause.body.iter_mut().chain(&mut clause.head) {
                application.predicate = kept.partition_point(|&it| it < application.predicate);
            }
        }
        Reduced {
            system: HornSystem { predicates, clauses },
            given: self.given.clone(),
            records: self.records,
            kept,
            origins,
            is_productive: self.is_productive,
        }
    }
}

/// A field gets a constant that is named after it.
fn parameter(pool: &mut Pool, view: Term) -> Term {
    match pool.member(view) {
        Some((datatype, member)) => {
            let name = datatype.name_of(member).to_string();
            pool.fresh_constant(&name, pool.sort(view).clone())
        }
        None => view,
    }
}

impl Rule {
    fn head(&self) -> Option<usize> {
        self.clause.derives()
    }

    fn body(&self) -> impl Iterator<Item = usize> {
        self.clause.body.iter().map(|application| application.predicate)
    }

    /// `None` if it turns out to derive nothing new.
    fn tidied(self, pool: &mut Pool) -> Option<Rule> {
        Some(Rule { clause: tidy(pool, self.clause)?, origin: self.origin })
    }
}
