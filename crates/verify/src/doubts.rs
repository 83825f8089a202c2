//! What qualifies a verdict on a Lustre program: claims that are skipped, proofs that are empty, and
//! values that the language leaves open.

use std::collections::BTreeMap;

use entail_api::Source;
use entail_engines::{Finding, Settings, check_system, ending_assumption, longest_run};
use entail_logic::{Fault, Pool, Term};
use entail_lustre::{Gap, GapKind, Lowered, Main, Premise, PremiseKind, Program};
use entail_solver::{Budget, Context};
use entail_systems::TransitionSystem;

use entail_work::Work;

/// Of each of the reader's two kinds, which leaves room for what the searches find.
const LISTED: usize = 20;
/// Of a message that a habit repeats, such as that of an unguarded `pre`.
const REPEATED: usize = 3;

pub fn warn_of_reading(work: &mut Work, text: &str, program: &Program) {
    warn_of(work, text, &program.skipped, &program.warnings);
}

pub(crate) fn warn_of(work: &mut Work, text: &str, skipped: &[Fault], warnings: &[Fault]) {
    let mut listed: Vec<Fault> = Vec::new();
    for warning in warnings {
        if listed.iter().filter(|it| it.message == warning.message).count() < REPEATED {
            listed.push(warning.clone());
        }
    }
    if listed.len().min(LISTED) < warnings.len() || skipped.len() > LISTED {
        work.note("The program has more warnings than are listed.");
    }
    warn(work, text, skipped.iter().cloned());
    warn(work, text, listed);
}

pub fn warn(work: &mut Work, text: &str, warnings: impl IntoIterator<Item = Fault>) {
    for warning in warnings.into_iter().take(LISTED) {
        work.warn(Source::Input, warning.locate(text));
    }
}

/// A main node, and the positions of its properties that are proved.
pub struct Proved<'a> {
    pub main: &'a Main,
    pub lowered: &'a Lowered,
    pub properties: Vec<usize>,
}

#[derive(Default)]
pub struct Doubts {
    /// The most steps that the assumptions allow, if they end every run.
    pub longest_run: Option<usize>,
    pub warnings: Vec<Fault>,
}

impl Proved<'_> {
    /// `context` has seen no other pool. Each of the three searches gets a budget of its own.
    pub fn doubts(
        &self,
        context: &Context,
        pool: &mut Pool,
        budget: &dyn Fn() -> Budget,
    ) -> Doubts {
        let mut doubts = Doubts::default();
        if !self.main.assumptions.is_empty() {
            doubts.longest_run = longest_run(context, pool, &self.restricted(), &budget());
        }
        if let Some(steps) = doubts.longest_run {
            doubts.warnings.push(self.dead_end(context, pool, steps, &budget()));
        }
        if doubts.longest_run != Some(0) {
            doubts.warnings.extend(self.empty_premises(context, pool, &budget()));
            doubts.warnings.extend(self.gaps(&budget()));
        }
        doubts
    }

    /// The system without the guarantees that stand in for bodies. Those are proved, so they end no run.
    fn restricted(&self) -> TransitionSystem {
        let mut system = self.lowered.system.clone();
        for (assumption, claim) in system.assumptions.iter_mut().zip(&self.main.assumptions) {
            if self.main.instances[claim.instance].is_abstract {
                *assumption = Term::TRUE;
            }
        }
        system
    }

    fn dead_end(&self, context: &Context, pool: &mut Pool, steps: usize, budget: &Budget) -> Fault {
        let ending = ending_assumption(context, pool, &self.restricted(), steps, budget);
        let (name, stated) = (&self.main.name, &self.main.assumptions);
        let message = match steps {
            0 => format!("the assumptions of `{name}` can never hold, so its proofs say nothing"),
            _ => format!(
                "no run of `{name}` keeps to its assumptions after step {}, so its proofs say nothing of later steps",
                steps - 1
            ),
        };
        Fault::new(stated[ending.min(stated.len() - 1)].span, message)
            .with_hint("`assert` and `assume` rule runs out, while `check` states a claim")
    }

    /// Those of which it is proved that they hold in no instance, at no step.
    fn empty_premises(&self, context: &Context, pool: &mut Pool, budget: &Budget) -> Vec<Fault> {
        let mut places: BTreeMap<usize, (Premise, Vec<Term>)> = BTreeMap::new();
        for &(premise, holds) in &self.lowered.premises {
            places.entry(premise.span.start).or_insert((premise, Vec::new())).1.push(holds);
        }
        if places.is_empty() {
            return Vec::new();
        }
        let never = |(_, instances): &(Premise, Vec<Term>)| {
            let somewhere = pool.or(instances.iter().copied());
            pool.not(somewhere)
        };
        let properties = places.values().map(never).collect();
        let findings = search(context, pool, &self.lowered.system, properties, budget);
        let empty = places.values().zip(findings).filter(|it| matches!(it.1, Finding::Safe { .. }));
        let warning = |Premise { kind, span }| {
            let (what, effect) = match kind {
                PremiseKind::Provided => ("this premise holds", "its property says nothing"),
                PremiseKind::Mode => ("this mode is active", "what it ensures is not tested"),
                PremiseKind::Clock => {
                    ("this call is active", "its node's properties are not tested")
                }
            };
            Fault::new(span, format!("{what} in no run of `{}`, so {effect}", self.main.name))
        };
        empty.map(|((premise, _), _)| warning(*premise)).collect()
    }

    /// Checks the properties again, with any value at each gap.
    fn gaps(&self, budget: &Budget) -> Vec<Fault> {
        let pool = &mut Pool::new();
        let Some(open) = self.main.lower_with_open_gaps(pool) else { return Vec::new() };
        let properties = self.properties.iter().map(|&at| open.system.properties[at]).collect();
        let findings = search(&Context::new(), pool, &open.system, properties, budget);
        let warning = |(&property, finding): (&usize, &Finding)| {
            let name = &self.main.properties[property].name;
            match finding {
                Finding::Safe { .. } => None,
                Finding::Unsafe { trace, .. } => {
                    let gap = self.main.gap_behind(pool, &open, trace, property)?;
                    Some(resting_on(gap, &format!("the proof of `{name}` rests")))
                }
                // The zero is a choice that Kind 2 does not make, so here the doubt is enough.
                Finding::Unknown { .. } => {
                    let gap = self.main.zero_read_by(pool, &open, property)?;
                    Some(resting_on(gap, &format!("the proof of `{name}` may rest")))
                }
            }
        };
        self.properties.iter().zip(&findings).filter_map(warning).take(LISTED).collect()
    }
}

/// The gaps that the counterexamples among the findings rest on.
pub(super) fn of_counterexamples(
    main: &Main,
    pool: &Pool,
    lowered: &Lowered,
    findings: &[Finding],
    budget: &Budget,
) -> Vec<Fault> {
    let warning = |(property, finding): (usize, &Finding)| {
        let Finding::Unsafe { trace, .. } = finding else { return None };
        let gap = main.gap_behind(pool, lowered, trace, property)?;
        let claim = &main.properties[property];
        let run = if claim.kind.is_query() { "run" } else { "counterexample" };
        Some(resting_on(gap, &format!("the {run} to `{}` rests", claim.name)))
    };
    findings.iter().enumerate().take_while(|_| !budget.is_spent()).filter_map(warning).collect()
}

fn resting_on(gap: Gap, subject: &str) -> Fault {
    let (what, hint) = match gap.kind {
        GapKind::DivisionByZero => ("a division by zero", "guard the division with an `if`"),
        GapKind::OutsideArray => {
            ("a read outside an array, which gives any value", "keep the index in bounds")
        }
        GapKind::ZeroOutsideArray => (
            "a read outside an array, which gives zero in JKind",
            "keep the index in bounds, or write array types as `int^3` to allow any value",
        ),
    };
    Fault::new(gap.span, format!("{subject} on {what}")).with_hint(hint)
}

fn search(
    context: &Context,
    pool: &mut Pool,
    system: &TransitionSystem,
    properties: Vec<Term>,
    budget: &Budget,
) -> Vec<Finding> {
    let system = TransitionSystem { properties, ..system.clone() };
    check_system(context, pool, &system, &Settings::default(), budget, &mut |_, _| {})
}
