//! `implies`: both directions, each with a checked proof or an evaluated countermodel.

use std::cell::Cell;
use std::time::Instant;

use entail_api::{
    Answer, Direction, Failure, ImpliesAnswer, ImpliesRequest, ImpliesVerdict, Interpolant,
    Request, Source,
};
use entail_check::{Checker, Confirmers, Decision, Seconding, decide, satisfying};
use entail_logic::{Model, Op, Pool, Term, smtlib};
use entail_simplify::interpolate;
use entail_solver::Budget;

use entail_work::conditions::Read;

use crate::conditions::{differences, restated};
use crate::{Work, display, input};

struct Side {
    name: &'static str,
    formula: Term,
    /// As a premise. For a condition in C or Python, it leaves out where neither is defined.
    premise: Term,
    /// Under which it holds and the other side does not.
    countermodel: Cell<Option<Model>>,
}

pub(crate) fn run(
    work: &mut Work,
    request: &Request,
    options: &ImpliesRequest,
) -> Result<Answer, Failure> {
    let mut pool = Pool::new();
    let mut read = Read::shown(work, &mut pool, request)?;
    let (formulas, scope) = match &read {
        Some(read) => {
            ([0, 1].map(|it| read.condition(it).truth), differences::scope(&mut pool, read))
        }
        None => {
            let read = input::formulas(work, &mut pool, request, &[Source::Input, Source::Other])?;
            ([read[0].term, read[1].term], Term::TRUE)
        }
    };
    let [a, b] = [("A", formulas[0]), ("B", formulas[1])].map(|(name, formula)| {
        let premise =
            if scope == Term::TRUE { formula } else { pool.app(Op::And, &[formula, scope]) };
        Side { name, formula, premise, countermodel: Cell::new(None) }
    });

    let (started, first_share, rest) =
        (Instant::now(), work.budget.share(0.6), work.budget.clone());
    // Conditions need time afterwards, for their values and their guards.
    let rest = if read.is_some() { rest.share(0.85) } else { rest };
    // cvc5 looks at the first direction's proof while Z3 decides the second.
    let (forward, mut first) = direction(work, &mut pool, &a, &b, &first_share);
    let backward = unknown("the run ended before this direction was decided".into());
    let mut answer = ImpliesAnswer { forward, backward };
    let deserves_more_time =
        answer.forward.verdict == ImpliesVerdict::Unknown && first_share.is_spent();
    work.offer(Answer::Implies(answer.clone()));
    let second;
    (answer.backward, second) = direction(work, &mut pool, &b, &a, &rest);
    if deserves_more_time && !rest.is_spent() {
        work.offer(Answer::Implies(answer.clone()));
        (answer.forward, first) = direction(work, &mut pool, &a, &b, &rest);
    }
    let mut confirmers = Confirmers::Nobody;
    for (direction, seconding) in [(&mut answer.forward, first), (&mut answer.backward, second)] {
        match seconding.map(|it| it.wait(started.elapsed() / 10)) {
            Some(Ok(certificate)) => confirmers = confirmers.and(certificate.confirmers()),
            Some(Err(why)) => *direction = unknown(format!("Z3 found a proof, but {why}")),
            None => {}
        }
    }
    work.confirmed_by(confirmers);
    if let Some(read) = &read {
        let models = [&a, &b].map(|it| it.countermodel.take());
        differences::describe(work, &mut pool, read, &mut answer, models);
    }
    if options.interpolate {
        work.offer(Answer::Implies(answer.clone()));
        for (direction, premise, conclusion) in
            [(&mut answer.forward, &a, &b), (&mut answer.backward, &b, &a)]
        {
            if direction.verdict == ImpliesVerdict::Holds {
                direction.interpolant =
                    interpolant(work, &mut pool, premise, conclusion, read.as_mut());
            }
        }
    }
    Ok(Answer::Implies(answer))
}

fn interpolant(
    work: &mut Work,
    pool: &mut Pool,
    premise: &Side,
    conclusion: &Side,
    mut read: Option<&mut Read>,
) -> Option<Interpolant> {
    let between = format!("between {} and {}", premise.name, conclusion.name);
    work.stage(format!("Interpolating {between}"));
    let found = interpolate(
        &work.context,
        pool,
        premise.formula,
        conclusion.formula,
        &work.budget.share(0.6),
    );
    let found = found
        .inspect_err(|why| work.note(format!("No interpolant {between} was found: {why}.")))
        .ok()?;
    let text = read.as_mut().and_then(|it| restated(work, pool, it, *found.formula));
    let code = |term| read.as_ref().and_then(|it| it.mention(pool, term));
    let needed = found.needed.iter().map(|&it| code(it).unwrap_or_else(|| display::line(pool, it)));
    Some(Interpolant {
        output: smtlib::script(pool, *found.formula),
        infix: text.unwrap_or_else(|| display::formula(pool, *found.formula)),
        needed: needed.collect(),
        remaining: display::names(pool, &found.unshared),
        certificate: work.adding(&found.formula.certificate().script(pool)),
    })
}

fn direction(
    work: &mut Work,
    pool: &mut Pool,
    premise: &Side,
    conclusion: &Side,
    budget: &Budget,
) -> (Direction, Option<Seconding>) {
    let claim = format!("{} implies {}", premise.name, conclusion.name);
    work.stage(format!("Checking whether {claim}"));
    let ([from, to], model) =
        ([(premise.name, premise.premise), (conclusion.name, conclusion.formula)], Cell::new(None));
    let refuted =
        match Checker::interim(&work.context, budget).keeping(&model).implication(pool, from, to) {
            Ok(proved) => {
                let certificate = Some(work.adding(&proved.certificate().script(pool)));
                let seconding = proved.certificate().clone().seconding(pool, &work.budget);
                return (
                    Direction { certificate, ..Direction::new(ImpliesVerdict::Holds) },
                    Some(seconding),
                );
            }
            Err(why) => why,
        };
    let implication = pool.app(Op::Implies, &[premise.premise, conclusion.formula]);
    let refutation = pool.not(implication);
    // A model of the certificate's text may have other sorts than ours, of the same names.
    let witness = model.take().and_then(|mut it| satisfying(&mut it, pool, refutation, budget));
    let direction = match witness
        .map_or_else(|| decide(&work.context, pool, refutation, budget), Decision::Satisfied)
    {
        Decision::Unknown(reason) => unknown(reason),
        Decision::Unsatisfiable => unknown(format!(
            "Z3 found no countermodel, but the proof did not pass its check: {refuted}"
        )),
        Decision::Satisfied(witness) => {
            if witness.model.is_none() {
                work.note(format!(
                    "The countermodel to \"{claim}\" involves quantifiers or irrational numbers, so Z3's evaluator confirmed it in place of Entail's."
                ));
            }
            let found = witness.into_witness();
            premise.countermodel.set(found.model);
            Direction { model: Some(found.values), ..Direction::new(ImpliesVerdict::Fails) }
        }
    };
    (direction, None)
}

fn unknown(reason: String) -> Direction {
    Direction { reason: Some(reason), ..Direction::new(ImpliesVerdict::Unknown) }
}
