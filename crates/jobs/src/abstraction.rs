//! `abstract`: the tightest bounds on a domain's terms, each with its evidence.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use entail_abstraction::{
    Abstraction, Extreme, Objective, Shape, Template, Tightness, abstract_formula, is_bounded_sort,
    template,
};
use entail_api::{
    AbstractAnswer, AbstractRequest, Answer, BoundSide, BoundStatus, Domain, Failure, ModelValues,
    Request, Satisfiability, Source, TermBounds, limits,
};
use entail_check::Certificate;
use entail_logic::{Pool, Term, smtlib};
use entail_work::conditions::{Bounded, Read};

use crate::{Work, display, input};

/// Between two partial results, each of which prints the whole certificate.
const OFFER_PAUSE: Duration = Duration::from_millis(250);

pub(crate) fn run(
    work: &mut Work,
    request: &Request,
    options: &AbstractRequest,
) -> Result<Answer, Failure> {
    let mut pool = Pool::new();
    let (formula, all) = match Read::shown(work, &mut pool, request)? {
        Some(read) => {
            let bounded = read.bounded(&mut pool);
            crate::conditions::warn_of_none(work, &mut pool, &read, bounded.0);
            bounded
        }
        None => {
            let formula = input::formulas(work, &mut pool, request, &[Source::Input])?[0].term;
            (formula, all_variables(&pool, formula, options.signed))
        }
    };
    let variables = variables(&pool, all, options.variables.as_deref())?;
    let templates = templates(&mut pool, &variables, options)?;
    let work = &*work;
    let symbols: Vec<_> = variables.iter().filter_map(|it| pool.as_variable(it.variable)).collect();
    let empty = AbstractAnswer {
        domain: options.domain.unwrap_or_default(),
        satisfiability: Satisfiability::Sat,
        variables: display::names(&pool, &symbols),
        bounds: Vec::new(),
        models: Vec::new(),
        certificate: None,
        reason: None,
    };
    let answer = |pool: &mut Pool, extremes: &[Extreme], certificate: &Certificate| {
        let mut models = BTreeMap::new();
        let terms = templates.iter().zip(extremes.chunks(2));
        let bounds = terms.map(|(term, ends)| bounds(pool, &variables, term, ends, &mut models));
        let bounds = bounds.collect();
        let mut models: Vec<_> = models.into_iter().collect();
        models.sort_by_key(|&(_, position)| position);
        let models = models.into_iter().map(|(model, _)| Rc::unwrap_or_clone(model)).collect();
        let is_empty = extremes.iter().all(|end| status(end) == BoundStatus::Unknown);
        let certificate = (!is_empty).then(|| work.showing(&certificate.script(pool)));
        AbstractAnswer { bounds, models, certificate, ..empty.clone() }
    };

    work.stage("Searching for bounds");
    let mut offered = Instant::now();
    let offer = |pool: &mut Pool, extremes: &[Extreme], certificate: &Certificate| {
        if offered.elapsed() > OFFER_PAUSE {
            work.offer(Answer::Abstract(answer(pool, extremes, certificate)));
            offered = Instant::now();
        }
    };
    let found =
        abstract_formula(&work.context, &mut pool, formula, &templates, &work.budget, offer);
    Ok(Answer::Abstract(match found {
        Abstraction::Bounds(found) => answer(&mut pool, &found.extremes, &found.certificate),
        Abstraction::Unsatisfiable(certificate) => AbstractAnswer {
            satisfiability: Satisfiability::Unsat,
            certificate: Some(work.showing(&certificate.script(&mut pool))),
            ..empty
        },
        Abstraction::Unknown(reason) => AbstractAnswer {
            satisfiability: Satisfiability::Unknown,
            reason: Some(reason),
            ..empty
        },
    }))
}

fn all_variables(pool: &Pool, formula: Term, is_signed: bool) -> Vec<Bounded> {
    let mut all = pool.constants(&[formula]);
    all.retain(|&constant| is_bounded_sort(pool.sort(constant)));
    all.sort_by_key(|&term| pool.as_variable(term).map(|symbol| pool.name(symbol)));
    let bounded = |variable| Bounded { variable, label: display::line(pool, variable), is_signed };
    all.into_iter().map(bounded).collect()
}

fn variables(
    pool: &Pool,
    all: Vec<Bounded>,
    chosen: Option<&[String]>,
) -> Result<Vec<Bounded>, Failure> {
    let kinds = "integer, real or bit-vector variable";
    let Some(names) = chosen else {
        let none = || Failure::input(format!("the formula has no {kinds} to bound"));
        return if all.is_empty() { Err(none()) } else { Ok(all) };
    };
    let named = |it: Bounded| Some((pool.name(pool.as_variable(it.variable)?), Some(it)));
    let mut unused: BTreeMap<&str, Option<Bounded>> = all.into_iter().filter_map(named).collect();
    let mut variables = Vec::new();
    for name in names {
        let absent = || Failure::input(format!("the formula has no {kinds} `{name}`"));
        variables.extend(unused.get_mut(name.as_str()).ok_or_else(absent)?.take());
    }
    if variables.is_empty() {
        return Err(Failure::input("choose at least one variable"));
    }
    Ok(variables)
}

fn templates(
    pool: &mut Pool,
    variables: &[Bounded],
    options: &AbstractRequest,
) -> Result<Vec<Template>, Failure> {
    let count = variables.len();
    let relations: &[fn(usize, usize) -> Shape] = match options.domain.unwrap_or_default() {
        Domain::Interval => &[],
        Domain::Zone => &[Shape::Difference],
        Domain::Octagon => &[Shape::Difference, Shape::Sum],
    };
    let pairs = || (0..count).flat_map(|x| (x + 1..count).map(move |y| (x, y)));
    let related = relations.iter().flat_map(|shape| pairs().map(|(x, y)| shape(x, y)));
    let shapes = (0..count).map(Shape::Variable).chain(related);
    let terms: Vec<Term> = variables.iter().map(|it| it.variable).collect();
    // C's signed and unsigned variables are not paired.
    let templates = shapes.filter_map(|shape| {
        let (Shape::Variable(x @ y) | Shape::Difference(x, y) | Shape::Sum(x, y)) = shape;
        let is_signed = variables[x].is_signed;
        template(pool, &terms, shape, is_signed).filter(|_| is_signed == variables[y].is_signed)
    });
    let templates: Vec<Template> = templates.take(limits::TEMPLATE_TERMS + 1).collect();
    if templates.len() > limits::TEMPLATE_TERMS {
        let most = limits::TEMPLATE_TERMS;
        return Err(Failure {
            hint: Some("choose fewer variables, or a simpler domain".into()),
            ..Failure::input(format!("{count} variables make more than {most} terms to bound"))
        });
    }
    Ok(templates)
}

/// `models` gives each distinct model its position.
fn bounds(
    pool: &Pool,
    variables: &[Bounded],
    template: &Template,
    ends: &[Extreme],
    models: &mut BTreeMap<Rc<ModelValues>, usize>,
) -> TermBounds {
    let mut end = |objective: Objective, extreme: &Extreme| {
        let number = extreme.limit.as_ref().map(|limit| objective.oriented(&limit.value));
        let next = models.len();
        let side = BoundSide {
            status: status(extreme),
            number: number.as_ref().map(ToString::to_string),
            strict: extreme.limit.as_ref().is_some_and(|limit| limit.strict),
            model: extreme.model.clone().map(|model| *models.entry(model).or_insert(next)),
        };
        (number.map(|number| template.literal(&number).to_string()), side)
    };
    let [down, up] = template.objectives();
    let ((lower, below), (upper, above)) = (end(down, &ends[0]), end(up, &ends[1]));
    let name = |x: usize| variables[x].label.clone();
    let (label, summands) = match template.shape {
        Shape::Variable(x) => (name(x), vec![(x, 1)]),
        Shape::Difference(x, y) => (format!("{} - {}", name(x), name(y)), vec![(x, 1), (y, -1)]),
        Shape::Sum(x, y) => (format!("{} + {}", name(x), name(y)), vec![(x, 1), (y, 1)]),
    };
    let signed = template.sort.width().map(|_| template.signed);
    let term = smtlib::term_text(pool, template.term);
    TermBounds { term, lower, upper, label, summands, signed, below, above }
}

fn status(extreme: &Extreme) -> BoundStatus {
    match (extreme.tightness, &extreme.limit) {
        (Tightness::Attained, _) => BoundStatus::Attained,
        (Tightness::Approached, Some(_)) => BoundStatus::NotAttained,
        (Tightness::Approached, None) => BoundStatus::Unbounded,
        (Tightness::Unknown, Some(_)) => BoundStatus::NotKnownTight,
        (Tightness::Unknown, None) => BoundStatus::Unknown,
    }
}
