//! `explain`: the lazy SMT loop on a formula, or on one case of a Lustre property's induction.

use entail_api::{
    Answer, ExplainRequest, ExplainedCase, Failure, Language, Request, Source, Switches,
};
use entail_explain::{Explainer, Problem, Unrolled};
use entail_logic::{Fault, Model, Pool};
use entail_lustre::{Main, Program};

use crate::{Work, input};

pub(crate) fn run(
    work: &mut Work,
    request: &Request,
    options: &ExplainRequest,
) -> Result<Answer, Failure> {
    let mut pool = Pool::new();
    let switches = Switches { gauss: !options.no_gauss, guards: !options.no_guards };
    if request.input_language() != Language::Lustre {
        if options.case.is_some() || options.depth.is_some() || options.property.is_some() {
            return Err(Failure::input("`case`, `depth` and `property` are for Lustre alone"));
        }
        let formula = input::formulas(work, &mut pool, request, &[Source::Input])?.remove(0);
        let problem = Problem::of_formula(&pool, &formula);
        return explain(work, request, switches, &mut pool, &problem, None, |_, _| Ok(()));
    }
    let program = entail_lustre::read(&request.input).map_err(|fault| failure(request, fault))?;
    let (name, main, property) = choose(work, request, options, &program)?;
    verify::doubts::warn_of_reading(work, &request.input, &program);
    main.notes.iter().for_each(|note| work.note(note));
    let (case, depth) = (options.case.unwrap_or_default(), options.depth.unwrap_or(1));
    if main.properties[property].kind.is_query() {
        work.note(format!("`{name}` is a goal, so the property here is that no run reaches it."));
    }
    for function in &main.rests_on {
        work.note(format!("The recursive calls of `{function}` are assumed to keep its contract."));
    }
    let unrolled = verify::search::lower(main, &mut pool, &work.budget)
        .and_then(|lowered| Unrolled::new(&mut pool, (main, lowered), property, case, depth))
        .map_err(|fault| failure(request, fault))?;
    let obligation = Some(ExplainedCase { property: name, case, depth });
    let replay = |pool: &Pool, model: &Model| unrolled.replay(pool, model);
    explain(work, request, switches, &mut pool, &unrolled.problem, obligation, replay)
}

fn explain(
    work: &mut Work,
    request: &Request,
    switches: Switches,
    pool: &mut Pool,
    problem: &Problem,
    obligation: Option<ExplainedCase>,
    confirm: impl FnOnce(&Pool, &Model) -> Result<(), String>,
) -> Result<Answer, Failure> {
    let explainer =
        Explainer::new(&work.context, pool, problem).map_err(|fault| failure(request, fault))?;
    work.stage("Running the loop");
    let (mut answer, by) = explainer.explain(pool, switches, &work.budget, confirm);
    work.confirmed_by(by);
    answer.obligation = obligation;
    work.offer(Answer::Explain(answer.clone()));
    work.stage("Counting the rounds under the other settings");
    explainer.compare(pool, &mut answer, &work.budget);
    Ok(Answer::Explain(answer))
}

/// The property that the request names, or else the first. Names are those that `verify` gives.
fn choose<'p>(
    work: &mut Work,
    request: &Request,
    options: &ExplainRequest,
    program: &'p Program,
) -> Result<(String, &'p Main, usize), Failure> {
    let mut offered = Vec::new();
    for main in &program.mains {
        let named = |at| (verify::lustre::property_name(program, main, at), main, at);
        offered.extend((0..main.properties.len()).map(named));
    }
    let Some(first) = offered.first().cloned() else {
        return Err(failure(request, verify::nothing_to_check(program)));
    };
    let Some(wanted) = &options.property else {
        if offered.len() > 1 {
            work.note(format!("`{}` is the first of {} properties.", first.0, offered.len()));
        }
        return Ok(first);
    };
    offered.iter().find(|(name, ..)| name == wanted).cloned().ok_or_else(|| {
        let names: Vec<&str> = offered.iter().map(|(name, ..)| name.as_str()).collect();
        let names = names.join("`, `");
        Failure::input(format!("there is no property `{wanted}`; choose one of `{names}`"))
    })
}

fn failure(request: &Request, fault: Fault) -> Failure {
    Failure::at(Source::Input, fault.locate(&request.input))
}
