//! `simplify`: a shorter formula, its guarantee and the proof.

mod llm;
mod original;
mod prompt;
mod proposal;
mod recording;
mod removals;
mod reply;

use std::time::Duration;

use entail_api::{
    Answer, Failure, Guarantee, Pass, Request, SimplifyAnswer, SimplifyRequest, Source,
};
use entail_check::{Chain, Checker, Decision, Relation, Step, decide};
use entail_logic::{Op, Pool, Symbol, Term, TermSet};
use entail_simplify::{
    NoInterpolant, Plan, Strategy, interpolate, latest_symbols, printed_length, simplify,
};
use original::Original;

use crate::{Work, display, input};

/// For saying why parts were removed, which must not hold up the result.
const EXPLAINING: Duration = Duration::from_millis(200);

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
    let sources =
        if options.goal.is_some() { &[Source::Input, Source::Other][..] } else { &[Source::Input] };
    let mut formulas = input::formulas(work, &mut pool, request, sources)?;
    formulas.iter_mut().for_each(|formula| formula.term = pool.without_patterns(formula.term));
    let original = Original::new(&pool, &request.input, &formulas[0]);
    match formulas.get(1) {
        Some(goal) => towards_goal(work, &mut pool, &original, goal.term),
        None if options.asks_model() => llm::shorten(work, &mut pool, &original, options),
        None => shorten(work, &mut pool, &original, options),
    }
}

fn shorten(
    work: &mut Work,
    pool: &mut Pool,
    original: &Original,
    options: &SimplifyRequest,
) -> Result<SimplifyAnswer, Failure> {
    let kept = kept_symbols(pool, original.formula, options)?;
    let plan = Plan {
        strategy: Strategy::from_name(options.strategy.as_deref().unwrap_or("auto"))
            .ok_or_else(|| Failure::input("unknown strategy"))?,
        dropped: dropped_constants(pool, original.formula, &kept).into_iter().collect(),
        weaken: options.weaken.then_some(options.max_chars),
        longest: original.length.chars,
    };
    let describe = |work: &Work, pool: &mut Pool, proof: &Chain| {
        let (guarantee, certificate) = (guarantee(proof), proof.certificate(pool));
        let mut answer =
            original.answer(work, pool, proof.output(), &kept, guarantee, &certificate);
        let steps: Vec<&Step> = proof.steps().collect();
        let passes = steps.chunk_by(|a, b| a.pass == b.pass).map(|same| Pass {
            name: same[0].pass.to_string(),
            chars: printed_length(pool, same[same.len() - 1].formula),
        });
        answer.passes.extend(passes);
        answer
    };

    work.stage("Simplifying");
    work.offer(Answer::Simplify(describe(
        work,
        pool,
        &Chain::new(original.formula, TermSet::default()),
    )));
    let mut offer = |pool: &mut Pool, proof: &Chain| {
        let answer = describe(work, pool, proof);
        work.stage(format!(
            "Proved {} characters of SMT-LIB, looking for fewer",
            answer.after.chars
        ));
        work.offer(Answer::Simplify(answer));
    };
    let mut proof = simplify(
        &work.context,
        pool,
        original.formula,
        &plan,
        &work.budget.share(0.85),
        &mut offer,
    );
    if let Err(why) = proof.conclude(&work.context, pool, &work.budget) {
        work.note(format!("A shorter formula was withheld, since {why}"));
    }
    let mut answer = describe(work, pool, &proof);

    let exact = proof
        .steps()
        .rev()
        .find(|step| step.relation != Relation::Weaker)
        .map_or(original.formula, |step| step.formula);
    if !options.no_reasons {
        answer.removed = removals::of(
            &work.context,
            pool,
            original.formula,
            exact,
            &plan.dropped,
            &work.budget.within(EXPLAINING),
        );
    }
    if answer.guarantee == Guarantee::Weaker {
        let left: TermSet = pool.conjuncts(proof.output()).into_iter().collect();
        let given_up: Vec<Term> =
            pool.conjuncts(exact).into_iter().filter(|conjunct| !left.contains(conjunct)).collect();
        answer.dropped = display::lines(pool, &given_up);
        show_what_is_admitted(work, pool, &mut answer, &[original.formula, exact], proof.output());
    }
    if options.record {
        work.stage("Describing the passes");
        answer.recording = Some(recording::of(work, pool, original.formula, &proof, &plan.dropped));
    }
    let wanted = options.max_chars.unwrap_or(printed_length(pool, exact) / 2);
    if options.weaken && answer.after.chars > wanted {
        work.note(format!("No formula of at most {wanted} characters of SMT-LIB was proved."));
    }
    Ok(answer)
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
