//! `simplify`: a shorter formula, its guarantee and the proof.

mod code;
mod llm;
mod original;
mod prompt;
mod proposal;
mod recording;
mod removals;
mod reply;
mod shorten;

use entail_api::{
    Answer, Failure, Guarantee, Pass, Request, SimplifyAnswer, SimplifyRequest, Source,
};
use entail_check::{Chain, Checker, Decision, Relation, decide};
use entail_logic::{Op, Pool, Symbol, Term};
use entail_simplify::{NoInterpolant, interpolate, latest_symbols, printed_length};
use entail_work::conditions::Read;
use original::Original;

use crate::{Work, display, input};

pub(crate) fn run(
    work: &mut Work,
    request: &Request,
    options: &SimplifyRequest,
) -> Result<Answer, Failure> {
    answer(work, request, options).map(Answer::Simplify)
}

pub(crate) fn answer(
    work: &mut Work,
    request: &Request,
    options: &SimplifyRequest,
) -> Result<SimplifyAnswer, Failure> {
    let mut pool = Pool::new();
    if let Some(read) = Read::shown(work, &mut pool, request)? {
        return code::answer(work, &mut pool, read, options);
    }
    let sources =
        if options.goal.is_some() { &[Source::Input, Source::Other][..] } else { &[Source::Input] };
    let mut formulas = input::formulas(work, &mut pool, request, sources)?;
    formulas.iter_mut().for_each(|formula| formula.term = pool.without_patterns(formula.term));
    let original = Original::new(&pool, &request.input, &formulas[0]);
    match formulas.get(1) {
        Some(goal) => towards_goal(work, &mut pool, &original, goal.term),
        None if options.asks_model() => llm::shorten(work, &mut pool, &original, options),
        None => shorten::shorten(work, &mut pool, &original, options),
    }
}

fn guarantee(proof: &Chain) -> Guarantee {
    match proof.relation() {
        Relation::Exact { witnesses } if witnesses.is_empty() => Guarantee::Equivalent,
        Relation::Exact { .. } => Guarantee::Projection,
        Relation::Weaker => Guarantee::Weaker,
    }
}

fn dropped_constants(pool: &Pool, formula: Term, kept: &[Symbol]) -> Vec<Term> {
    let mut dropped = pool.constants(&[formula]);
    dropped.retain(|&constant| {
        pool.as_variable(constant).is_some_and(|symbol| kept.binary_search(&symbol).is_err())
    });
    dropped
}

/// Sorted.
fn kept_symbols(
    pool: &Pool,
    formula: Term,
    options: &SimplifyRequest,
) -> Result<Vec<Symbol>, Failure> {
    let all = pool.symbols(&[formula]);
    let Some(names) = &options.keep else {
        return Ok(if options.keep_latest { latest_symbols(pool, &all) } else { all });
    };
    let symbol = |name: &String| {
        let exact = pool.lookup(name);
        let name = name.trim().trim_matches(['|', '`']);
        exact.or_else(|| pool.lookup(name)).ok_or_else(|| {
            let known = display::names(pool, &all[..all.len().min(20)]).join(", ");
            Failure {
                hint: Some(format!("its symbols include {known}")),
                ..Failure::input(format!("cannot keep `{name}`: the formula has no such symbol"))
            }
        })
    };
    let mut kept: Vec<Symbol> = names
        .iter()
        .filter(|name| !name.trim().is_empty() || pool.lookup(name).is_some())
        .map(symbol)
        .collect::<Result<_, _>>()?;
    kept.sort_unstable();
    kept.dedup();
    Ok(kept)
}

fn towards_goal(
    work: &mut Work,
    pool: &mut Pool,
    original: &Original,
    goal: Term,
) -> Result<SimplifyAnswer, Failure> {
    work.stage("Interpolating");
    let found = interpolate(&work.context, pool, original.formula, goal, &work.budget.share(0.9))
        .map_err(|why| match why {
        NoInterpolant::NotImplied => Failure {
            hint: Some("the implies job shows a countermodel".into()),
            ..Failure::input(why.to_string())
        },
        NoInterpolant::Unknown(_) => Failure::limit(format!("no interpolant was found: {why}")),
    })?;
    let goals = pool.symbols(&[goal]);
    let shared: Vec<Symbol> = pool
        .symbols(&[original.formula])
        .into_iter()
        .filter(|symbol| goals.contains(symbol))
        .collect();
    let mut between = found.formula;
    if printed_length(pool, *between) > original.length.chars {
        let terms = [original.formula, original.formula, goal];
        let kept = Checker::new(&work.context, &work.budget).interpolant(pool, terms);
        between = kept.map_err(|why| Failure::limit(format!("no interpolant was found: {why}")))?;
        work.note(
            "The interpolant that was found is longer than the input, which is therefore kept.",
        );
    }
    let (formula, certificate) = (*between, between.certificate());
    let mut answer = original.answer(work, pool, formula, &shared, Guarantee::Weaker, certificate);
    answer.passes.push(Pass { name: "interpolate".into(), chars: answer.after.chars });
    answer.needed = Some(display::lines(pool, &found.needed));
    show_what_is_admitted(work, pool, &mut answer, &[original.formula], formula);
    Ok(answer)
}

/// Finds values that the output allows and none of the `stronger` formulas does.
fn show_what_is_admitted(
    work: &mut Work,
    pool: &mut Pool,
    answer: &mut SimplifyAnswer,
    stronger: &[Term],
    output: Term,
) {
    let any = pool.or(stronger.iter().copied());
    let none = pool.not(any);
    let admitted = pool.app(Op::And, &[output, none]);
    match decide(&work.context, pool, admitted, &work.budget) {
        Decision::Satisfied(witness) => answer.admitted = Some(witness.into_witness().values),
        Decision::Unsatisfiable => work.note("No values were found that the output newly admits."),
        Decision::Unknown(reason) => {
            work.note(format!("No newly admitted values were found: {reason}."))
        }
    }
}
