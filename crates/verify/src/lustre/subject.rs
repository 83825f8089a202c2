//! One main node, with what is known of its properties.

use std::collections::{BTreeMap, BTreeSet};

use entail_api::{Place, Proof, Property, Safety, Step, Witness};
use entail_check::{Induction, Script, failing_streams};
use entail_engines::recording::{State, Vocabulary};
use entail_engines::{Finding, certificate, validity_core};
use entail_logic::{Fault, Pool, Term};
use entail_lustre::{Lowered, Main};
use entail_solver::Budget;
use entail_systems::Trace;
use entail_work::Work;
use entail_work::pacing::Pacing;

use super::refinement::{Abstraction, Judgement};
use super::{claim_name, goals};
use crate::doubts::{self, Proved};
use crate::places::Places;
use crate::streams::{self, Streams};
use crate::{search, witness};

/// Of a counterexample to induction, whose end is what tells.
const INDUCTION_STEPS: usize = 8;
/// Values in all the counterexamples to induction of one main node; the first is always given.
const INDUCTION_VALUES: usize = 50_000;

pub(super) struct Subject<'a> {
    pub main: Main,
    pub lowered: Lowered,
    /// Present if contracts stand in for some bodies.
    pub abstraction: Option<Abstraction<'a>>,
    /// What the bodies make of the counterexamples to the abstraction, by property.
    judgements: BTreeMap<usize, Judgement>,
    pub properties: Vec<Property>,
    pub certificate: Option<Script>,
    /// They count the properties of this node alone.
    pub witnesses: Vec<Witness>,
}

/// What the runs of one main node have to share.
struct Room {
    failures: usize,
    undecided: usize,
    induction_values: usize,
}

impl Vocabulary for Subject<'_> {
    fn formula(&self, pool: &Pool, formula: Term) -> String {
        self.lowered.print(pool, formula)
    }

    fn first_step(&self) -> Option<Term> {
        Some(self.lowered.first)
    }

    fn states(&self, pool: &Pool, trace: &Trace) -> Vec<State> {
        let run = self.main.tabulate(pool, &self.lowered, trace);
        let known = |step: Step| step.values.into_iter().filter(|it| !it.1.is_empty()).collect();
        let steps = self.streams(pool).fragment(&run, &self.lowered.system.properties, 1);
        steps.into_iter().map(known).collect()
    }
}

impl<'a> Subject<'a> {
    pub fn new(
        main: Main,
        pool: &mut Pool,
        is_alone: bool,
        places: &Places,
        budget: &Budget,
    ) -> Result<Self, Fault> {
        let properties = main.properties.iter().map(|claim| Property {
            name: claim_name(&main, claim, is_alone),
            kind: claim.kind.name().into(),
            node: Some(main.name.clone()),
            place: Some(places.of(claim.span)),
            reason: Some("the run ended before this property was checked".into()),
            ..Property::default()
        });
        Ok(Subject {
            properties: properties.collect(),
            lowered: search::lower(&main, pool, budget)?,
            main,
            abstraction: None,
            judgements: BTreeMap::new(),
            certificate: None,
            witnesses: Vec::new(),
        })
    }

    /// Whether all that it claims of every run is proved.
    pub fn is_proved(&self) -> bool {
        let mut claims = self.main.properties.iter().zip(&self.properties);
        claims.all(|(claim, it)| claim.kind.is_query() || it.verdict == Safety::Safe)
    }

    /// The nodes whose contracts let a counterexample through that their bodies do not.
    pub fn too_weak(&mut self, pool: &Pool, findings: &[Finding]) -> BTreeSet<usize> {
        let Some(abstraction) = &self.abstraction else { return BTreeSet::new() };
        for (index, finding) in findings.iter().enumerate() {
            if let Finding::Unsafe { trace, .. } = finding {
                let judge = || abstraction.judge(pool, (&self.main, &self.lowered), trace, index);
                self.judgements.entry(index).or_insert_with(judge);
            }
        }
        self.judgements.values().flat_map(Judgement::refinable).copied().collect()
    }

    pub fn record(&mut self, pool: &mut Pool, findings: &[Finding]) {
        let count = |is: fn(&&Finding) -> bool| findings.iter().filter(is).count();
        let mut room = Room {
            failures: count(|it| matches!(it, Finding::Unsafe { .. })),
            undecided: count(|it| matches!(it, Finding::Unknown { .. })),
            induction_values: INDUCTION_VALUES,
        };
        for (index, finding) in findings.iter().enumerate() {
            // A trace is told once, unless later failures leave it less room than it takes.
            let fits = |trace: &Vec<Step>| {
                let most = streams::room(room.failures, trace.len());
                trace.iter().all(|step| step.values.len() <= most)
            };
            let Property { trace, example, abridged, .. } = &self.properties[index];
            if !abridged && !trace.as_ref().or(example.as_ref()).is_some_and(fits) {
                self.properties[index] = self.describe(pool, index, finding, &mut room);
            }
        }
        let has_proof = self.properties.iter().any(|property| property.proof.is_some());
        self.certificate = has_proof.then(|| certificate(findings).script(pool));
        let mut proofs = Vec::new();
        for finding in findings {
            if let Finding::Safe { proof, .. } = finding
                && !proofs.contains(&&**proof)
            {
                proofs.push(proof);
            }
        }
        let stored = |proof| witness::of_induction(pool, proof, &self.lowered.system.properties);
        self.witnesses = proofs.into_iter().map(stored).collect();
    }

    fn describe(&self, pool: &Pool, index: usize, finding: &Finding, room: &mut Room) -> Property {
        let property = self.as_invariant(pool, index, finding, room);
        match self.main.properties[index].kind.is_query() {
            true => goals::of_negation(&self.main, property),
            false => property,
        }
    }

    fn as_invariant(
        &self,
        pool: &Pool,
        index: usize,
        finding: &Finding,
        room: &mut Room,
    ) -> Property {
        let open = self.properties[index].undecided();
        match finding {
            Finding::Safe { engine, proof } => Property {
                verdict: Safety::Safe,
                engine: Some(engine.name().into()),
                proof: Some(self.proof(pool, proof)),
                ..open
            },
            Finding::Unsafe { engine, trace } => {
                match self.counterexample(pool, index, trace, room) {
                    Ok((trace, abridged)) => {
                        let (engine, trace) = (Some(engine.name().into()), Some(trace));
                        Property { verdict: Safety::Unsafe, engine, trace, abridged, ..open }
                    }
                    Err(reason) => Property { reason: Some(reason), ..open },
                }
            }
            Finding::Unknown { reason, depth, counterexample_to_induction } => Property {
                reason: Some(reason.to_string()),
                depth: Some(*depth),
                counterexample_to_induction: (counterexample_to_induction.as_ref())
                    .filter(|_| room.induction_values > 0)
                    .map(|trace| self.last_steps(pool, index, trace, room)),
                ..open
            },
        }
    }

    fn proof(&self, pool: &Pool, proof: &Induction) -> Proof {
        // What the search was given as a lemma is an invariant to the user.
        let is_lemma =
            |it: &&Term| self.abstraction.is_some() && !self.lowered.system.properties.contains(it);
        let lemmas: Vec<&Term> = proof.properties.iter().filter(is_lemma).collect();
        let invariants = lemmas.iter().copied().chain(&proof.invariants);
        Proof {
            k: proof.k,
            distinct_states: proof.distinct_states,
            invariants: Some(invariants.map(|&it| self.lowered.print(pool, it)).collect()),
            lemmas: (proof.properties.len() - lemmas.len()).saturating_sub(1),
            core: None,
        }
    }

    /// The steps of a run of the program with all its bodies, and whether they are abridged.
    fn counterexample(
        &self,
        pool: &Pool,
        index: usize,
        trace: &Trace,
        room: &Room,
    ) -> Result<(Vec<Step>, bool), String> {
        if let Some(abstraction) = &self.abstraction {
            return abstraction.counterexample(self.judgements.get(&index), room.failures);
        }
        let run = failing_streams(pool, (&self.main, &self.lowered), trace, index)
            .map_err(|why| format!("the interpreter did not confirm a counterexample: {why}"))?;
        Ok(self.streams(pool).counterexample(&run, index, room.failures))
    }

    fn last_steps(&self, pool: &Pool, index: usize, trace: &Trace, room: &mut Room) -> Vec<Step> {
        let first = trace.steps.len().saturating_sub(INDUCTION_STEPS);
        let end = Trace { steps: trace.steps[first..].to_vec() };
        let run = self.main.tabulate(pool, &self.lowered, &end);
        let property = self.lowered.system.properties[index];
        let steps = self.streams(pool).fragment(&run, &[property], room.undecided);
        let values = steps.iter().map(|step| step.values.len()).sum();
        room.induction_values = room.induction_values.saturating_sub(values);
        steps
    }

    fn streams<'b>(&'b self, pool: &'b Pool) -> Streams<'b> {
        Streams { main: &self.main, lowered: &self.lowered, pool }
    }

    pub fn doubt_proofs(&mut self, work: &mut Work, text: &str, pool: &mut Pool, pacing: &Pacing) {
        let is_proved = |&at: &usize| self.properties[at].proof.is_some();
        let properties = (0..self.properties.len()).filter(is_proved).collect();
        let proved = Proved { main: &self.main, lowered: &self.lowered, properties };
        let found = proved.doubts(&work.context, pool, &|| pacing.for_doubting(&work.budget));
        for &at in &proved.properties {
            self.properties[at].vacuous_after = found.longest_run;
        }
        doubts::warn(work, text, found.warnings);
    }

    pub fn find_cores(
        &mut self,
        work: &Work,
        pool: &mut Pool,
        findings: &[Finding],
        places: &Places,
        budget: &Budget,
    ) {
        let Lowered { system, definition_spans, assumption_spans, .. } = &self.lowered;
        for ((property, finding), &term) in
            self.properties.iter_mut().zip(findings).zip(&system.properties)
        {
            if let (Some(shown), Finding::Safe { proof, .. }) = (&mut property.proof, finding)
                && !budget.is_spent()
                && let Some(core) = validity_core(proof, &work.context, pool, system, term, budget)
            {
                let equations = core.definitions.iter().map(|&index| definition_spans[index]);
                let spans = equations.chain(core.assumptions.iter().map(|&i| assumption_spans[i]));
                let needed: BTreeSet<Place> = spans.flatten().map(|span| places.of(span)).collect();
                shown.core = Some(needed.into_iter().collect());
            }
        }
    }
}
