//! Goals, which some run should reach. The engines are asked about their negations, so a
//! counterexample is good news, and a proof is bad.

use std::collections::{BTreeMap, HashSet};

use entail_api::{Property, Safety, Step, WitnessMethod};
use entail_check::{Certificate, Checker, PinnedRun, Stipulated};
use entail_engines::{Finding, Settings, Strategy, check_system};
use entail_logic::{Pool, Sort, Term};
use entail_lustre::{Main, Run};
use entail_solver::{Budget, Context};
use entail_systems::TransitionSystem;

use super::subject::Subject;
use crate::witness;

/// Variables times steps. The interpreter alone vouches for a larger run.
const LARGEST_PLAIN: usize = 100_000;
/// The same, where a safe answer would have no certificate without it.
const LARGEST_CERTIFIED: usize = 1_000_000;

/// The verdict on a goal, from that on its negation.
pub(super) fn of_negation(main: &Main, negation: Property) -> Property {
    match negation.verdict {
        Safety::Unsafe => {
            Property { verdict: Safety::Safe, example: negation.trace, trace: None, ..negation }
        }
        Safety::Safe => {
            let run = main.simulate(&[BTreeMap::new()]);
            let example = run.map_or(vec![Step::default()], |run| steps_of(main, &run));
            Property { verdict: Safety::Unsafe, example: Some(example), ..negation }
        }
        Safety::Unknown => negation,
    }
}

/// All of the main node's streams, and the open choices.
pub(super) fn steps_of(main: &Main, run: &Run) -> Vec<Step> {
    let streams = &main.instances[0].streams;
    let names: HashSet<&String> = streams.iter().map(|stream| &stream.name).collect();
    let step = |(at, given): (usize, &BTreeMap<String, String>)| Step {
        values: streams
            .iter()
            .zip(&run.values[0])
            .map(|(it, row)| (it.name.clone(), row[at].clone()))
            .collect(),
        choices: given.clone().into_iter().filter(|(name, _)| !names.contains(name)).collect(),
        ..Step::default()
    };
    run.stimulus.iter().enumerate().map(step).collect()
}

/// What the interpreter needs to take these steps again.
pub fn stimulus_of(steps: &[Step]) -> Vec<BTreeMap<String, String>> {
    steps
        .iter()
        .map(|step| step.values.clone().into_iter().chain(step.choices.clone()).collect())
        .collect()
}

/// cvc5 refuses some claims about the values of tables, and the proofs in their script would fall too.
fn has_tables(pool: &Pool, system: &TransitionSystem) -> bool {
    system.variables().any(|it| matches!(pool.sort(it), Sort::Array(_)))
}

impl Subject<'_> {
    /// Whether it is safe, but has nothing for a certificate yet.
    pub fn hangs_on_goals(&self) -> bool {
        self.witnesses.is_empty() && self.properties.iter().all(|it| it.verdict == Safety::Safe)
    }

    /// The claims that the runs to the goals do reach them, with a witness for each.
    pub fn certify_goals(
        &mut self,
        context: &Context,
        pool: &mut Pool,
        findings: &[Finding],
        budget: &Budget,
    ) -> Certificate {
        let (system, mut certificate) = (&self.lowered.system, Certificate::default());
        let (inputs, axioms) = self.lowered.derived(pool);
        let stipulated = Stipulated { inputs, axioms };
        for (at, finding) in findings.iter().enumerate() {
            // A run through contracts is not the one that is shown.
            if let (Finding::Unsafe { trace, .. }, None) = (finding, &self.abstraction)
                && self.properties[at].verdict == Safety::Safe
                && !budget.is_spent()
                && let slice = system.slice(pool, &[system.properties[at]])
                && let size = trace.steps.len() * slice.variables().count()
                && size <= LARGEST_CERTIFIED
                && (self.hangs_on_goals() || size <= LARGEST_PLAIN && !has_tables(pool, &slice))
                && let run = PinnedRun::of_trace(pool, (&slice, &stipulated), trace)
                && let Ok(run) = Checker::interim(context, budget).reaching(
                    pool,
                    (system, &stipulated),
                    run,
                    system.properties[at],
                )
            {
                certificate.append(run.certificate());
                self.witnesses.push(witness::of_formulas(pool, WitnessMethod::Run, at, &run.steps));
            }
        }
        certificate
    }

    /// An unreachable goal's example has blank inputs. If these break an assumption, others are sought.
    pub fn mend_examples(&mut self, context: &Context, pool: &mut Pool, budget: &Budget) {
        let (main, lowered) = (&self.main, &self.lowered);
        let is_unreachable = |it: &Property| it.verdict == Safety::Unsafe && it.example.is_some();
        if !self.properties.iter().any(is_unreachable) {
            return;
        }
        let whole = self.abstraction.as_ref().and_then(|it| it.whole_main()).unwrap_or(main);
        let is_allowed = |run: &Run| !run.assumptions.iter().flatten().any(|&it| it == Some(false));
        let blank = whole.simulate(&[BTreeMap::new()]).ok();
        let sought = || {
            let system =
                TransitionSystem { properties: vec![Term::FALSE], ..lowered.system.clone() };
            let settings =
                Settings { engine: Strategy::Bmc, depth: Some(1), ..Settings::default() };
            let found = check_system(context, pool, &system, &settings, budget, &mut |_, _| {});
            let [Finding::Unsafe { trace, .. }] = &found[..] else { return None };
            let run = main.tabulate(pool, lowered, trace);
            let streams = main.instances[0].streams.iter().zip(&run.values[0]);
            whole
                .simulate(&[streams.map(|(it, row)| (it.name.clone(), row[0].clone())).collect()])
                .ok()
        };
        if let Some(run) = blank.clone().filter(is_allowed).or_else(sought).or(blank) {
            let example = steps_of(whole, &run);
            for property in self.properties.iter_mut().filter(|it| is_unreachable(it)) {
                property.example = Some(example.clone());
            }
        }
    }
}
