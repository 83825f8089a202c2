//! `mpa`: which predicates are satisfiable with a context, each with its checked evidence.

mod answer;

use entail_api::{Answer, Failure, MpaRequest, Request};
use entail_check::{Confirmers, Script};
use entail_logic::{Pool, Term};
use entail_mpa::{Findings, Problem, Strategy, Verdict};
use entail_present::counted;
use entail_work::conditions::Read;

use self::answer::Listing;
use crate::{Work, display, input};

pub(crate) fn run(
    work: &mut Work,
    request: &Request,
    options: &MpaRequest,
) -> Result<Answer, Failure> {
    let mut pool = Pool::new();
    let name = request.strategy_name();
    let strategy = Strategy::from_name(name)
        .ok_or_else(|| Failure::internal(format!("the strategy `{name}` is missing")))?;
    let (query, texts): (_, Vec<String>) = match Read::shown(work, &mut pool, request)? {
        Some(read) => {
            let listed = read.conditions.texts.iter().skip(1).flat_map(|it| &it.conditions);
            (read.query(&mut pool), listed.map(|it| it.text.clone()).collect())
        }
        None => {
            let query = input::query(work, &mut pool, request)?;
            let texts = query.predicates.iter().map(|it| display::line(&pool, it.0)).collect();
            (query, texts)
        }
    };

    let listing = Listing {
        strategy: name,
        classify: options.classify,
        predicates: texts.into_iter().zip(query.predicates.iter().map(|it| it.1)).collect(),
    };
    let mut predicates: Vec<Term> = query.predicates.iter().map(|&(term, _)| term).collect();
    work.stage(format!("Deciding {}", counted(predicates.len(), "predicate")));
    if options.classify {
        predicates.extend(query.predicates.iter().map(|&(term, _)| pool.not(term)));
    }
    let problem = Problem { context: query.context, predicates };
    let findings = {
        let offer = work.offerer();
        let report =
            |findings: Findings| offer(by(&findings), Answer::Mpa(listing.answer(findings)));
        entail_mpa::solve(&work.context, &mut pool, &problem, strategy, &work.budget, report)
    };

    if findings.relies_on_z3_evaluator {
        work.note(
            "Some witnesses involve quantifiers or irrational numbers, so Z3's evaluator confirmed them in place of Entail's.",
        );
    }
    if findings.verdicts.contains(&Verdict::Sat(None)) {
        work.note("Every witness was checked, but the later ones are left out for their size.");
    }
    work.confirmed_by(by(&findings));
    Ok(Answer::Mpa(listing.answer(findings)))
}

fn by(findings: &Findings) -> Confirmers {
    findings.certificate.as_ref().map(Script::confirmers).unwrap_or_default()
}
