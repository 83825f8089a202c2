//! The certificate of a solution: each clause, with the definitions put in, is valid.

use entail_logic::{Op, Pool, Sort, Term, TermMap};
use entail_solver::{Answer, Budget, Certificate, Context, Unproved};
use entail_systems::{Application, Clause, HornSystem, Solution};

/// Each claim costs a fresh solver, so larger systems have several clauses in one claim.
const MOST_CLAIMS: usize = 24;

/// The definitions must be [`well formed`](check_solution), or the claims say nothing of the system.
pub fn certificate(pool: &mut Pool, system: &HornSystem, solution: &Solution) -> Certificate {
    let mut certificate = Certificate::default();
    let together = system.clauses.len().div_ceil(MOST_CLAIMS).max(1);
    for (index, clauses) in system.clauses.chunks(together).enumerate() {
        let claims: Vec<Term> =
            clauses.iter().map(|it| claim(pool, system, solution, it)).collect();
        let first = index * together + 1;
        let subject = match clauses.len() {
            1 => format!("Clause {first} holds"),
            count => format!("Clauses {first} to {} hold", first + count - 1),
        };
        certificate.claim(format!("{subject} with the definitions put in."), pool.and(claims));
    }
    if system.clauses.is_empty() {
        certificate.claim("There is no clause to break.", Term::TRUE);
    }
    certificate
}

/// The certificate, if each predicate has a definition over its own parameters and all claims hold.
pub fn check_solution(
    context: &Context,
    pool: &mut Pool,
    system: &HornSystem,
    solution: &Solution,
    budget: &Budget,
) -> Result<Certificate, Unproved> {
    if !is_well_formed(pool, system, solution) {
        let claim = "Each predicate is defined over its own parameters.";
        return Err(Unproved::Refuted(claim.into()));
    }
    let certificate = certificate(pool, system, solution);
    // The bare core starts several times faster than a solver that preprocesses, and does as well
    // on all but bits and quantifiers.
    let terms = system.clauses.iter().flat_map(Clause::terms).chain(solution.0.iter().copied());
    let needs_preprocessing = pool.postorder(&terms.collect::<Vec<_>>()).into_iter().any(|term| {
        pool.op(term).is_quantifier() || matches!(pool.sort(term), Sort::BitVec(_) | Sort::Float(_))
    });
    let is_proved_quickly = !needs_preprocessing && {
        let first_try = budget.share(0.25);
        let mut solvers = certificate.pose(pool, || context.incremental_solver());
        solvers.all(|mut solver| matches!(solver.check(&first_try), Answer::Unsat))
    };
    if !is_proved_quickly {
        certificate.check(context, pool, budget)?;
    }
    Ok(certificate)
}

fn is_well_formed(pool: &Pool, system: &HornSystem, solution: &Solution) -> bool {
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
