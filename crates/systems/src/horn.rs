//! Constrained Horn clauses, and the two kinds of evidence about them.

use entail_logic::{Model, Pool, Term, TermMap};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Predicate {
    pub name: String,
    /// Constants of the pool that no clause and no other predicate uses.
    pub parameters: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Application {
    /// Its position in the system.
    pub predicate: usize,
    pub arguments: Vec<Term>,
}

/// For all values of the constants in it, the body and the constraint imply the head.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clause {
    pub body: Vec<Application>,
    pub constraint: Term,
    /// `None` is `false`, which makes the clause a query.
    pub head: Option<Application>,
}

/// Safe if the predicates can be defined so that all clauses hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HornSystem {
    pub predicates: Vec<Predicate>,
    pub clauses: Vec<Clause>,
}

/// For each predicate, a formula over its parameters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Solution(pub Vec<Term>);

/// One use of a clause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inference {
    pub clause: usize,
    /// For each application in the body, the earlier inference that derives it.
    pub premises: Vec<usize>,
    /// Of the clause's constants.
    pub values: Model,
}

/// The last inference uses a query. Premises may be shared.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Derivation(pub Vec<Inference>);

impl Clause {
    /// The head's predicate. `None` for a query.
    pub fn derives(&self) -> Option<usize> {
        self.head.as_ref().map(|head| head.predicate)
    }

    /// The body, then the head.
    pub fn applications(&self) -> impl Iterator<Item = &Application> {
        self.body.iter().chain(&self.head)
    }

    /// The arguments and the constraint.
    pub fn terms(&self) -> Vec<Term> {
        let arguments = self.applications().flat_map(|application| &application.arguments);
        arguments.copied().chain([self.constraint]).collect()
    }
}

impl HornSystem {
    /// Those of all clauses.
    pub fn terms(&self) -> Vec<Term> {
        self.clauses.iter().flat_map(Clause::terms).collect()
    }

    /// A formula over a predicate's parameters, with the application's arguments put in.
    pub fn instance(&self, pool: &mut Pool, application: &Application, formula: Term) -> Term {
        let parameters = self.predicates[application.predicate].parameters.iter().copied();
        let mut images: TermMap<Term> =
            parameters.zip(application.arguments.iter().copied()).collect();
        pool.substitute(formula, &mut images)
    }
}
