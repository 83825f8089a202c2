//! Clauses whose arguments are variables or values, so that a predicate stays small in them.

use entail_logic::{Pool, Term, TermMap};
use entail_systems::{Application, Clause, HornSystem};

/// Where a relation stands in a clause.
pub(super) struct Slot {
    pub relation: usize,
    pub arguments: Vec<Term>,
    images: TermMap<Term>,
}

pub(super) struct Rule {
    /// The constraint, and the equations for arguments that got a variable.
    pub formula: Term,
    pub body: Vec<Slot>,
    pub head: Option<Slot>,
}

impl Slot {
    /// A formula over the relation's parameters, with the arguments put in.
    pub fn instance(&mut self, pool: &mut Pool, formula: Term) -> Term {
        pool.substitute(formula, &mut self.images)
    }
}

impl Rule {
    /// It assumes the `known` formula of each relation in the body.
    pub fn new(pool: &mut Pool, system: &HornSystem, clause: &Clause, known: &[Term]) -> Rule {
        let mut parts = vec![clause.constraint];
        let mut slot = |pool: &mut Pool, application: &Application| {
            let named = |&argument: &Term| {
                if pool.args(argument).is_empty() {
                    return argument;
                }
                let name = pool.fresh_constant("argument", pool.sort(argument).clone());
                parts.push(pool.eq(name, argument));
                name
            };
            let arguments: Vec<Term> = application.arguments.iter().map(named).collect();
            let parameters = system.predicates[application.predicate].parameters.iter();
            let images = parameters.copied().zip(arguments.iter().copied()).collect();
            Slot { relation: application.predicate, arguments, images }
        };
        let mut body: Vec<Slot> = clause.body.iter().map(|it| slot(pool, it)).collect();
        let head = clause.head.as_ref().map(|it| slot(pool, it));
        parts.extend(body.iter_mut().map(|slot| slot.instance(pool, known[slot.relation])));
        Rule { formula: pool.and(parts), body, head }
    }
}
