//! `implies`: both directions, each with a checked proof or an evaluated countermodel.

use std::cell::Cell;

use entail_api::{
    Answer, Direction, Failure, ImpliesAnswer, ImpliesRequest, ImpliesVerdict, Interpolant,
    Request, Source,
};
use entail_check::{Checker, Decision, decide, satisfying};
use entail_logic::{Op, Pool, Term, smtlib};
use entail_simplify::interpolate;
use entail_solver::Budget;

use crate::{Work, display, input};

struct Side {
    name: &'static str,
    formula: Term,
}

pub(crate) fn run(
    work: &mut Work,
    request: &Request,
    options: &ImpliesRequest,
) -> Result<Answer, Failure> {
    let mut pool = Pool::new();
    let formulas = input::formulas(work, &mut pool, request, &[Source::Input, Source::Other])?;
    let (a, b) = (
        Side { name: "A", formula: formulas[0].term },
        Side { name: "B", formula: formulas[1].term },
    );

    let first_share = work.budget.share(0.6);
    let mut answer = ImpliesAnswer {
        forward: direction(work, &mut pool, &a, &b, &first_share),
        backward: unknown("the run ended before this direction was decided".into()),
    };
    let deserves_more_time =
        answer.forward.verdict == ImpliesVerdict::Unknown && first_share.is_spent();
    work.offer(Answer::Implies(answer.clone()));
    let rest = work.budget.clone();
    answer.backward = direction(work, &mut pool, &b, &a, &rest);
    if deserves_more_time && !rest.is_spent() {
        work.offer(Answer::Implies(answer.clone()));
        answer.forward = direction(work, &mut pool, &a, &b, &rest);
    }
    if options.interpolate {
        work.offer(Answer::Implies(answer.clone()));
        for (direction, premise, conclusion) in
            [(&mut answer.forward, &a, &b), (&mut answer.backward, &b, &a)]
        {
            if direction.verdict == ImpliesVerdict::Holds {
                direction.interpolant = interpolant(work, &mut pool, premise, conclusion);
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
    Some(Interpolant {
        output: smtlib::script(pool, *found.formula),
        infix: display::formula(pool, *found.formula),
        needed: display::lines(pool, &found.needed),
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
) -> Direction {
    let claim = format!("{} implies {}", premise.name, conclusion.name);
    work.stage(format!("Checking whether {claim}"));
    let ([from, to], model) =
        ([premise, conclusion].map(|it| (it.name, it.formula)), Cell::new(None));
    let refuted =
        match Checker::new(&work.context, budget).keeping(&model).implication(pool, from, to) {
            Ok(proved) => {
                let certificate = Some(work.adding(&proved.certificate().script(pool)));
                return Direction { certificate, ..Direction::new(ImpliesVerdict::Holds) };
            }
            Err(why) => why,
        };
    let implication = pool.app(Op::Implies, &[premise.formula, conclusion.formula]);
    let refutation = pool.not(implication);
    // A model of the certificate's text may have other sorts than ours, of the same names.
    let witness = model.take().and_then(|mut it| satisfying(&mut it, pool, refutation, budget));
    match witness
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
            Direction {
                model: Some(witness.into_witness().values),
                ..Direction::new(ImpliesVerdict::Fails)
            }
        }
    }
}

fn unknown(reason: String) -> Direction {
    Direction { reason: Some(reason), ..Direction::new(ImpliesVerdict::Unknown) }
}
