//! Climbs all objectives in rounds. A round is one batch of predicates, so that a model or a
//! refutation serves many objectives.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use entail_check::{Certificate, Checker, Decision, decide};
use entail_logic::{Pool, Term};
use entail_solver::{Budget, Context};

use crate::apart::Whole;
use crate::climb::Climb;
use crate::oracle::{Oracle, Reply};
use crate::parts::split;
use crate::{Ledger, Limit, Objective, Template, Tightness};

/// Shares of the time by which batches end, and by which probes do. The rest is for proving the
/// bounds that are still open.
const BATCH_SHARE: f64 = 0.65;
const SEARCH_SHARE: f64 = 0.85;
/// For a probe that is asked alone.
const PROBE_SHARE: f64 = 0.05;
/// For one claim with a quantifier, which Z3 may never decide.
const QUANTIFIED_SHARE: f64 = 0.1;
const QUANTIFIED_TIME: Duration = Duration::from_secs(2);

pub(crate) type Values = Rc<BTreeMap<String, String>>;
pub(crate) type Offer<'a> = &'a mut dyn FnMut(&mut Pool, &[Extreme], &Certificate);

pub enum Abstraction {
    Bounds(Bounds),
    Unsatisfiable(Certificate),
    Unknown(String),
}

/// All of it has been checked.
pub struct Bounds {
    /// For each term, the extreme of its negation and then its own.
    pub extremes: Vec<Extreme>,
    pub certificate: Certificate,
}

#[derive(Clone, Debug, Default)]
pub struct Extreme {
    pub limit: Option<Limit>,
    pub tightness: Tightness,
    /// The evaluated model that attains the limit.
    pub model: Option<Values>,
}

/// An objective that is still being climbed.
struct Open<'t> {
    index: usize,
    objective: Objective<'t>,
    climb: Climb,
    /// The model with the best value.
    model: Values,
    is_over: bool,
}

struct Search<'a> {
    oracle: Oracle,
    ledger: Ledger<'a>,
    extremes: Vec<Extreme>,
}

/// `offer` hears of the bounds whenever some have been added.
pub fn abstract_formula(
    context: &Context,
    pool: &mut Pool,
    formula: Term,
    templates: &[Template],
    budget: &Budget,
    mut offer: impl FnMut(&mut Pool, &[Extreme], &Certificate),
) -> Abstraction {
    let started = Instant::now();
    let first = match decide(context, pool, formula, budget) {
        Decision::Satisfied(witness) => Rc::new(witness.into_witness().values),
        Decision::Unknown(reason) => return Abstraction::Unknown(reason),
        Decision::Unsatisfiable => {
            return match Checker::new(context, budget).unsatisfiable(pool, formula, &[]) {
                Ok(proved) => Abstraction::Unsatisfiable(proved.certificate().clone()),
                Err(why) => Abstraction::Unknown(why.to_string()),
            };
        }
    };
    let found = match split(pool, formula, templates) {
        Some((parts, spans)) => Whole { context, formula, templates, first: &first, budget }
            .bound(pool, &parts, &spans, &mut offer),
        None => Ok(climb_all(
            pool,
            Ledger::new(context, formula),
            templates,
            &first,
            budget,
            &mut offer,
        )),
    };
    let seconded = found.and_then(|Bounds { extremes, certificate }| {
        let certificate = certificate.seconding(pool, budget).wait(started.elapsed() / 10)?;
        Ok(Bounds { extremes, certificate })
    });
    seconded.map_or_else(|why| Abstraction::Unknown(why.to_string()), Abstraction::Bounds)
}

/// The bounds that the ledger's formula implies, of which `first` is a model.
pub(crate) fn climb_all(
    pool: &mut Pool,
    ledger: Ledger,
    templates: &[Template],
    first: &Values,
    budget: &Budget,
    offer: Offer,
) -> Bounds {
    let objectives = templates.iter().flat_map(Template::objectives).enumerate();
    let mut open: Vec<Open> = objectives.map(|each| Open::new(each, first)).collect();
    let extremes = vec![Extreme::default(); open.len()];
    let oracle = Oracle::new(ledger.context, pool, ledger.formula);
    let mut search = Search { oracle, ledger, extremes };
    let (batching, searching) = (budget.share(BATCH_SHARE), budget.share(SEARCH_SHARE));
    while !open.is_empty() {
        // One hard probe holds up its whole batch. Asked alone, the easy ones still tighten bounds.
        let alone = batching.is_spent();
        search.round(pool, &mut open, alone, if alone { &searching } else { &batching });
        let is_late = searching.is_spent();
        let over: Vec<Open> = open.extract_if(.., |each| each.is_over || is_late).collect();
        search.settle(pool, &over, budget);
        if !over.is_empty() && !open.is_empty() {
            offer(pool, &search.extremes, &search.ledger.certificate);
        }
    }
    Bounds { extremes: search.extremes, certificate: search.ledger.certificate }
}

pub(crate) fn quantified_time(budget: &Budget) -> Budget {
    budget.share(QUANTIFIED_SHARE).within(QUANTIFIED_TIME)
}

impl<'t> Open<'t> {
    fn new((index, objective): (usize, Objective<'t>), model: &Values) -> Open<'t> {
        // An irrational value starts from 0. The bound may then be loose, and is marked so.
        let start = objective.value(model).unwrap_or_default();
        let climb = Climb::new(objective.is_real(), start, objective.ceiling());
        Open { index, objective, climb, model: model.clone(), is_over: false }
    }

    fn hear(&mut self, probe: Limit, reply: Reply) {
        match reply {
            Reply::Broken(model) => match self.objective.value(&model) {
                Some(value) if self.climb.reached(value.clone()) => self.model = model,
                Some(_) => {}
                None => self.climb.give_up(probe),
            },
            Reply::Unbroken => self.climb.unbroken(probe),
            Reply::Unknown => self.climb.give_up(probe),
        }
        self.is_over |= self.climb.limit.as_ref().is_some_and(|l| l.value <= self.climb.best);
    }
}

impl Search<'_> {
    fn round(&mut self, pool: &mut Pool, open: &mut [Open], alone: bool, budget: &Budget) {
        let mut probes = Vec::new();
        for (position, each) in open.iter_mut().enumerate() {
            let own = each.climb.probes();
            each.is_over = own.is_empty();
            probes.extend(own.into_iter().map(|probe| (position, probe)));
        }
        let breaking = |(position, probe): &(usize, Limit)| {
            let kept = open[*position].objective.within(pool, probe);
            pool.not(kept)
        };
        let predicates: Vec<Term> = probes.iter().map(breaking).collect();
        let mut replies = Vec::new();
        for batch in predicates.chunks(if alone { 1 } else { usize::MAX }) {
            if !budget.is_spent() {
                let time = budget.share(if alone { PROBE_SHARE } else { 1.0 });
                replies.extend(self.oracle.ask(pool, batch, &time));
            }
        }
        for ((position, probe), reply) in probes.into_iter().zip(replies) {
            // A probe that was cut off may be asked again.
            if !(matches!(reply, Reply::Unknown) && budget.is_spent()) {
                open[position].hear(probe, reply);
            }
        }
        let is_suspect = |each: &&mut Open| !each.is_over && each.climb.seems_endless();
        for each in open.iter_mut().filter(is_suspect).take_while(|_| !budget.is_spent()) {
            let limit = each.climb.limit.as_ref();
            let time = quantified_time(budget);
            if self.ledger.approached(pool, each.objective, limit, &time).is_ok() {
                each.is_over = true;
                self.extremes[each.index].tightness = Tightness::Approached;
            }
        }
    }

    /// Records the limits that pass their check: all at once, or else half by half.
    fn settle(&mut self, pool: &mut Pool, over: &[Open], budget: &Budget) {
        let limited = || over.iter().filter_map(|each| Some((each, each.climb.limit.as_ref()?)));
        let bounds: Vec<_> = limited().map(|(each, limit)| (each.objective, limit)).collect();
        if bounds.is_empty() {
            return;
        }
        if self.ledger.bounds(pool, &bounds, budget).is_ok() {
            for (each, limit) in limited() {
                let extreme = &mut self.extremes[each.index];
                extreme.limit = Some(limit.clone());
                if !limit.strict && each.objective.value(&each.model).as_ref() == Some(&limit.value)
                {
                    extreme.tightness = Tightness::Attained;
                    extreme.model = Some(each.model.clone());
                }
            }
        } else if over.len() > 1 && !budget.is_spent() {
            over.chunks(over.len().div_ceil(2)).for_each(|half| self.settle(pool, half, budget));
        } else {
            limited().for_each(|(each, _)| self.extremes[each.index] = Extreme::default());
        }
    }
}
