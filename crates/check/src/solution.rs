//! A solution of Horn clauses: each clause, with the definitions put in, is valid.

use std::time::Duration;

use entail_logic::{Op, Pool, Term, TermMap};
use entail_systems::{Application, Clause, Fold, Folds, HornSystem, Solution};

use crate::certificate::Claims;
use crate::constant_arrays::{as_variables, could_stop_cvc5};
use crate::instances::by_instances;
use crate::{Checked, Checker, Confirmers, Unproved, require};

/// Each claim costs a fresh solver, so larger systems have several clauses in one claim.
const MOST_CLAIMS: usize = 24;
/// What a further wording gets of the time that is left.
const AFTER_A_FAILURE: f64 = 0.4;
const BARE_TIME: Duration = Duration::from_secs(60);

/// How a clause is put to the solvers. Each wording implies the clause.
#[derive(Clone, Copy)]
struct Wording {
    has_quantified_premises: bool,
    has_constant_arrays: bool,
}

const SHORTEST: Wording = Wording { has_quantified_premises: false, has_constant_arrays: true };
const WITHOUT_CONSTANTS: Wording = Wording { has_constant_arrays: false, ..SHORTEST };
/// It asks no more than the clause does, but solvers are slowest on it.
const WHOLE: Wording = Wording { has_quantified_premises: true, has_constant_arrays: false };

impl Checker<'_> {
    pub fn solution(
        &self,
        pool: &mut Pool,
        system: &HornSystem,
        solution: Solution,
    ) -> Result<Checked<Solution>, Unproved> {
        let folds = Folds::of(pool, system);
        let used = folds.used(pool, &solution.0);
        let is_defined = is_well_formed(pool, system, &solution, &used);
        require(is_defined, "Each predicate is defined over its own parameters.")?;
        let (terms, mut last) = ([system.terms(), solution.0.clone()].concat(), None);
        let is_universal = |&it: &Term| pool.op(it) == Op::Forall;
        let has_premises = pool.postorder(&terms).iter().any(is_universal);
        let wordings = match (could_stop_cvc5(pool, &terms), has_premises) {
            (true, _) => &[SHORTEST, WITHOUT_CONSTANTS, WHOLE][..],
            (false, true) => &[SHORTEST, WHOLE],
            (false, false) => &[WHOLE],
        };
        for &wording in wordings {
            let claims = claims(pool, system, &solution, (&folds, &used), wording);
            let is_fragile = could_stop_cvc5(pool, &claims.terms());

            // A solver may take for ever over a false claim with quantifiers, and other witnesses wait.
            let budget = self.budget.share(if last.is_some() { AFTER_A_FAILURE } else { 1.0 });
            match self.within(&budget).bare_first(BARE_TIME).prove(pool, claims, solution.clone()) {
                // Only a script that cvc5 has run to its end is known not to stop it.
                Ok(proved) if is_fragile && proved.certificate.confirmers() == Confirmers::Z3 => {}
                Ok(proved) => return Ok(proved),
                Err(refuted @ Unproved::Refuted(_))
                    if wording.has_constant_arrays && !has_premises =>
                {
                    return Err(refuted);
                }
                Err(why) => last = Some(why),
            }
        }
        Err(last.unwrap_or(Unproved::Unknown("cvc5 cannot read its constant arrays".into())))
    }
}

fn claims(
    pool: &mut Pool,
    system: &HornSystem,
    solution: &Solution,
    (folds, used): (&Folds, &[&Fold]),
    wording: Wording,
) -> Claims {
    let mut claims = Claims::default();
    let together = system.clauses.len().div_ceil(MOST_CLAIMS).max(1);
    for (index, clauses) in system.clauses.chunks(together).enumerate() {
        let each: Vec<Term> =
            clauses.iter().map(|it| claim(pool, system, solution, it, wording)).collect();
        let first = index * together + 1;
        let subject = match clauses.len() {
            1 => format!("Clause {first} holds"),
            count => format!("Clauses {first} to {} hold", first + count - 1),
        };
        let all = pool.and(each);
        let equations = unfolded(pool, folds, used, all);
        claims
            .claim(format!("{subject} with the definitions put in."), pool.implies(equations, all));
    }
    if system.clauses.is_empty() {
        claims.claim("There is no clause to break.", Term::TRUE);
    }
    claims
}

/// The folds' equations at each term of the claim. Their one solution makes any set of them true.
fn unfolded(pool: &mut Pool, folds: &Folds, used: &[&Fold], claim: Term) -> Term {
    let mut equations = Vec::new();
    for term in if used.is_empty() { Vec::new() } else { pool.postorder(&[claim]) } {
        for fold in used {
            if fold.sort == *pool.sort(term) && pool.loose_variables(term).is_empty() {
                equations.push(folds.equation(pool, fold, term));
            }
        }
    }
    pool.and(equations)
}

fn is_well_formed(pool: &Pool, system: &HornSystem, solution: &Solution, folds: &[&Fold]) -> bool {
    solution.0.len() == system.predicates.len()
        && system.predicates.iter().zip(&solution.0).all(|(predicate, &definition)| {
            let is_parameter = |&symbol| {
                predicate.parameters.iter().any(|&it| pool.as_variable(it) == Some(symbol))
                    || folds.iter().any(|it| it.symbol == symbol)
            };
            pool.is_bool(definition)
                && pool.loose_variables(definition).is_empty()
                && pool.symbols(&[definition]).iter().all(is_parameter)
        })
}

/// A formula that implies the clause.
fn claim(
    pool: &mut Pool,
    system: &HornSystem,
    solution: &Solution,
    clause: &Clause,
    wording: Wording,
) -> Term {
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
    let (mut body, mut variables) =
        (pool.and(premises.into_iter().chain([clause.constraint])), Vec::new());
    if !wording.has_constant_arrays {
        variables = as_variables(pool, &mut body, &mut head);
    }
    let claim = match wording.has_quantified_premises {
        true => pool.app(Op::Implies, &[body, head]),
        false => by_instances(pool, body, head),
    };
    if variables.is_empty() {
        claim
    } else {
        pool.app(Op::Forall, &[variables, vec![claim]].concat())
    }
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
