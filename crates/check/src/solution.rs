//! A solution of Horn clauses: each clause, with the definitions put in, is valid.

use std::time::Duration;

use entail_logic::{Op, Pool, Term, TermMap};
use entail_systems::{Application, Clause, HornSystem, Solution};

use crate::certificate::Claims;
use crate::{Checked, Checker, Unproved, require};

/// Each claim costs a fresh solver, so larger systems have several clauses in one claim.
const MOST_CLAIMS: usize = 24;
const BARE_TIME: Duration = Duration::from_secs(60);

impl Checker<'_> {
    pub fn solution(
        &self,
        pool: &mut Pool,
        system: &HornSystem,
        solution: Solution,
    ) -> Result<Checked<Solution>, Unproved> {
        let is_defined = is_well_formed(pool, system, &solution);
        require(is_defined, "Each predicate is defined over its own parameters.")?;
        let mut claims = Claims::default();
        let together = system.clauses.len().div_ceil(MOST_CLAIMS).max(1);
        for (index, clauses) in system.clauses.chunks(together).enumerate() {
            let each: Vec<Term> =
                clauses.iter().map(|it| claim(pool, system, &solution, it)).collect();
            let first = index * together + 1;
            let subject = match clauses.len() {
                1 => format!("Clause {first} holds"),
                count => format!("Clauses {first} to {} hold", first + count - 1),
            };
            claims.claim(format!("{subject} with the definitions put in."), pool.and(each));
        }
        if system.clauses.is_empty() {
            claims.claim("There is no clause to break.", Term::TRUE);
        }
        self.bare_first(BARE_TIME).prove(pool, claims, solution)
    }
}

pub(crate) fn is_well_formed(pool: &Pool, system: &HornSystem, solution: &Solution) -> bool {
    solution.0.len() == system.predicates.len()
        && system.predicates.iter().zip(&solution.0).all(|(predicate, &definition)| {
            let is_parameter = |&symbol| {
                predicate.parameters.iter().any(|&it| pool.as_variable(it) == Some(symbol))
            };
            pool.is_bool(definition)
                && pool.loose_variables(definition).is_empty()
                && pool.symbols(&[definition]).iter().all(is_parameter)
        })
}

/// A formula that implies the clause.
fn claim(pool: &mut Pool, system: &HornSystem, solution: &Solution, clause: &Clause) -> Term {
    let mut instance = |it: &Application| system.instance(pool, it, solution.0[it.predicate]);
    let premises: Vec<Term> = clause.body.iter().map(&mut instance).collect();
    let mut head = clause.head.as_ref().map_or(Term::FALSE, instance);
    if pool.binder_depth(head) > 0 {
        head = with_witnesses(pool, clause, head);
        // Solvers do not see that a quantified premise which comes again in the head is the same.
        let quantified = premises.iter().filter(|&&premise| pool.binder_depth(premise) > 0);
        let mut known = quantified.map(|&premise| (premise, Term::TRUE)).collect();
        head = pool.substitute(head, &mut known);
    }
    let body = pool.and(premises.into_iter().chain([clause.constraint]));
    pool.app(Op::Implies, &[body, head])
}

/// Strengthens a disjunction: an `exists` whose variables are all named after constants of the
/// clause gets those as its witnesses.
fn with_witnesses(pool: &mut Pool, clause: &Clause, head: Term) -> Term {
    let constants = pool.constants(&clause.terms());
    let mut cases = pool.flatten(Op::Or, head);
    for case in &mut cases {
        let (Op::Exists, [variables @ .., body]) = (pool.op(*case), pool.args(*case)) else {
            continue;
        };
        let witness = |&variable: &Term| {
            let namesake = pool.lookup(pool.name(pool.as_variable(variable)?))?;
            let constant = pool.find(Op::Apply(namesake), &[])?;
            let fits = constants.contains(&constant) && pool.sort(constant) == pool.sort(variable);
            fits.then_some((variable, constant))
        };
        if let Some(mut witnesses) = variables.iter().map(witness).collect::<Option<TermMap<_>>>() {
            *case = pool.substitute(*body, &mut witnesses);
        }
    }
    pool.or(cases)
}
