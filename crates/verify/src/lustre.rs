//! Lustre: each main node is lowered and checked, and the findings are put in the program's words.

use std::collections::BTreeSet;

use entail_api::{
    Answer, Failure, Language, Place, Proof, Property, Safety, Source, Step, VerifyAnswer, Witness,
};
use entail_check::{PATIENCE, Script, Unproved, failing_streams};
use entail_engines::recording::{State, Vocabulary};
use entail_engines::{Finding, Settings, certificate, validity_core};
use entail_logic::{Fault, Pool, Term};
use entail_lustre::{Lowered, Main, Program};
use entail_solver::{Budget, Context};
use entail_systems::Trace;

use super::doubts::{self, Proved};
use super::packing::packed;
use super::places::Places;
use super::recording::Narrator;
use super::search;
use super::streams::{self, Streams};
use super::witness;
use entail_work::Work;
use entail_work::pacing::Pacing;

/// Of a counterexample to induction, whose end is what tells.
const INDUCTION_STEPS: usize = 8;
/// Values in all the counterexamples to induction of one main node; the first is always given.
const INDUCTION_VALUES: usize = 50_000;

/// One main node, with what is known of its properties.
struct Subject<'a> {
    main: &'a Main,
    lowered: Lowered,
    properties: Vec<Property>,
    certificate: Option<Script>,
    /// They count the properties of this node alone.
    witnesses: Vec<Witness>,
}

/// What the runs of one main node have to share.
struct Room {
    failures: usize,
    undecided: usize,
    induction_values: usize,
}

pub(super) fn run(
    work: &mut Work,
    text: &str,
    settings: &Settings,
) -> Result<VerifyAnswer, Failure> {
    let mut pacing = Pacing::new(&work.budget);
    let failure = |fault: Fault| Failure::at(Source::Input, fault.locate(text));
    let program = search::read(text, settings, &work.budget).map_err(failure)?;
    let places = Places::new(text);
    let (mut subjects, mut pools) = (Vec::new(), Vec::new());
    for main in program.mains.iter().filter(|main| !main.properties.is_empty()) {
        let mut pool = Pool::new();
        subjects.push(Subject::new(
            &program,
            main,
            search::lower(main, &mut pool, &work.budget).map_err(failure)?,
            &places,
        ));
        pools.push(pool);
        main.notes.iter().for_each(|note| work.note(note));
    }
    if subjects.is_empty() {
        return Err(failure(nothing_to_check(&program)));
    }
    doubts::warn_of_reading(work, text, &program);

    let mut secondings = Vec::new();
    for (index, pool) in pools.iter_mut().enumerate() {
        if index > 0 {
            // A context remembers the terms of one pool.
            work.context = Context::new();
        }
        work.stage(format!("Checking {}", subjects[index].main.name));
        let budget = work.budget.share(1.0 / (subjects.len() - index) as f64);
        let (main, lowered) = (subjects[index].main, subjects[index].lowered.clone());
        let mut progress = |pool: &mut Pool, findings: &[Finding]| {
            if findings.iter().any(|finding| matches!(finding, Finding::Unknown { .. })) {
                pacing.report(|| {
                    subjects[index].record(pool, findings);
                    work.offer(Answer::Verify(answer(work, &subjects)));
                });
            }
        };
        let own = Settings { recorder: settings.recorder.fresh(), ..settings.clone() };
        let findings =
            search::search(&work.context, pool, (main, &lowered), &own, &budget, &mut progress);
        // cvc5 works while the proofs are explained.
        secondings.push(certificate(&findings).seconding(pool, &work.budget));
        if let Some(tape) = own.recorder.take() {
            let mut tape = tape.spelled(pool, &subjects[index]);
            let earlier: usize = subjects[..index].iter().map(|it| it.properties.len()).sum();
            let properties = tape.steps.iter_mut().flat_map(|step| &mut step.properties);
            properties.for_each(|property| *property += earlier);
            settings.recorder.append(tape);
        }
        subjects[index].record(pool, &findings);
        work.offer(Answer::Verify(answer(work, &subjects)));
        let Subject { main, lowered, .. } = &subjects[index];
        let budget = pacing.for_doubting(&work.budget);
        doubts::warn(
            work,
            text,
            doubts::of_counterexamples(main, pool, lowered, &findings, &budget),
        );
        if subjects[index].certificate.is_some() {
            let budget = pacing.for_explaining(&work.budget);
            subjects[index].find_cores(work, pool, &findings, &places, &budget);
        }
    }
    let last = subjects.len() - 1;
    // These searches come last, so that they cost no main node its answer.
    for (index, (subject, pool)) in subjects.iter_mut().zip(&mut pools).enumerate().rev() {
        if subject.certificate.is_some() && !work.budget.is_spent() {
            if index < last {
                work.context = Context::new();
            }
            subject.doubt_proofs(work, text, pool, &pacing);
        }
    }
    for ((subject, pool), seconding) in subjects.iter_mut().zip(&mut pools).zip(secondings) {
        match seconding.wait(PATIENCE) {
            Ok(proof) => {
                subject.certificate = subject.certificate.is_some().then(|| proof.script(pool))
            }
            Err(why) => subject.withhold_proofs(&why),
        }
    }
    let answer = answer(work, &subjects);
    let recording = settings.recorder.take().map(|tape| {
        let names = answer.properties.iter().map(|property| property.name.clone()).collect();
        Narrator::new(settings.engine, Language::Lustre, names).tell(tape)
    });
    Ok(VerifyAnswer { recording, ..answer })
}

/// Blames a claim that was skipped, if there is one.
pub fn nothing_to_check(program: &Program) -> Fault {
    if let Some(skipped) = program.skipped.first().cloned() {
        return Fault {
            message: format!("there is nothing to check: {}", skipped.message),
            ..skipped
        };
    }
    let main = &program.mains[0];
    Fault::new(main.instances[0].span, format!("`{}` has nothing to check", main.name))
        .with_hint("state a property, as in `check x >= 0;`, or give the node a Boolean output")
}

/// Two main nodes may each have a property `OK`.
pub fn property_name(program: &Program, main: &Main, position: usize) -> String {
    let name = &main.properties[position].name;
    let is_alone = program.mains.iter().filter(|it| !it.properties.is_empty()).nth(1).is_none();
    if is_alone { name.clone() } else { format!("{}: {name}", main.name) }
}

pub fn warn_as_safe(work: &mut Work, text: &str) {
    let (Ok(program), pacing) = (entail_lustre::read(text), Pacing::new(&work.budget)) else {
        return;
    };
    doubts::warn_of_reading(work, text, &program);
    for main in program.mains.iter().filter(|main| !main.properties.is_empty()) {
        let pool = &mut Pool::new();
        let Ok(lowered) = &main.lower_with_cycles(pool) else { continue };
        let proved = Proved { main, lowered, properties: (0..main.properties.len()).collect() };
        let found = proved.doubts(&Context::new(), pool, &|| pacing.for_doubting(&work.budget));
        doubts::warn(work, text, found.warnings);
    }
}

fn answer(work: &Work, subjects: &[Subject]) -> VerifyAnswer {
    let (mut properties, mut witnesses) = (Vec::new(), Vec::new());
    for subject in subjects {
        witnesses.extend(subject.witnesses.iter().map(|it| Witness {
            proves: it.proves.iter().map(|at| properties.len() + at).collect(),
            ..it.clone()
        }));
        properties.extend_from_slice(&subject.properties);
    }
    let script = Script::joined(subjects.iter().filter_map(|it| it.certificate.as_ref()));
    work.confirmed_by(script.as_ref().map(Script::confirmers).unwrap_or_default());
    let certificate = script.map(|it| it.text().into());
    let whole_arrays = subjects.iter().any(|it| it.main.has_whole_arrays());
    VerifyAnswer {
        witnesses,
        whole_arrays,
        ..packed(VerifyAnswer::new(Language::Lustre, properties, certificate))
    }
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
    fn new(program: &Program, main: &'a Main, lowered: Lowered, places: &Places) -> Subject<'a> {
        let properties = main.properties.iter().enumerate().map(|(position, claim)| Property {
            name: property_name(program, main, position),
            kind: claim.kind.name().into(),
            node: Some(main.name.clone()),
            place: Some(places.of(claim.span)),
            reason: Some("the run ended before this property was checked".into()),
            ..Property::default()
        });
        Subject {
            main,
            lowered,
            properties: properties.collect(),
            certificate: None,
            witnesses: Vec::new(),
        }
    }

    fn record(&mut self, pool: &mut Pool, findings: &[Finding]) {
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
            let Property { trace, abridged, .. } = &self.properties[index];
            if !abridged && !trace.as_ref().is_some_and(fits) {
                self.properties[index] = self.describe(pool, index, finding, &mut room);
            }
        }
        let any_safe = self.properties.iter().any(|property| property.verdict == Safety::Safe);
        self.certificate = any_safe.then(|| certificate(findings).script(pool));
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

    fn withhold_proofs(&mut self, why: &Unproved) {
        (self.certificate, self.witnesses) = (None, Vec::new());
        for property in self.properties.iter_mut().filter(|it| it.verdict == Safety::Safe) {
            let Property { name, kind, node, place, .. } = property.clone();
            let reason = Some(format!("Z3 found a proof, but {why}"));
            *property = Property { name, kind, node, place, reason, ..Property::default() };
        }
    }

    fn describe(&self, pool: &Pool, index: usize, finding: &Finding, room: &mut Room) -> Property {
        let Property { name, kind, node, place, .. } = self.properties[index].clone();
        let open = Property { name, kind, node, place, ..Property::default() };
        match finding {
            Finding::Safe { engine, proof } => Property {
                verdict: Safety::Safe,
                engine: Some(engine.name().into()),
                proof: Some(Proof {
                    k: proof.k,
                    distinct_states: proof.distinct_states,
                    invariants: Some(
                        proof.invariants.iter().map(|&i| self.lowered.print(pool, i)).collect(),
                    ),
                    lemmas: proof.properties.len().saturating_sub(1),
                    core: None,
                }),
                ..open
            },
            Finding::Unsafe { engine, trace } => {
                match failing_streams(pool, (self.main, &self.lowered), trace, index) {
                    Ok(run) => {
                        let (trace, abridged) =
                            self.streams(pool).counterexample(&run, index, room.failures);
                        let (engine, trace) = (Some(engine.name().into()), Some(trace));
                        Property { verdict: Safety::Unsafe, engine, trace, abridged, ..open }
                    }
                    Err(why) => Property {
                        reason: Some(format!(
                            "the interpreter did not confirm a counterexample: {why}"
                        )),
                        ..open
                    },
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
        Streams { main: self.main, lowered: &self.lowered, pool }
    }

    fn doubt_proofs(&mut self, work: &mut Work, text: &str, pool: &mut Pool, pacing: &Pacing) {
        let is_proved = |&at: &usize| self.properties[at].verdict == Safety::Safe;
        let properties = (0..self.properties.len()).filter(is_proved).collect();
        let proved = Proved { main: self.main, lowered: &self.lowered, properties };
        let found = proved.doubts(&work.context, pool, &|| pacing.for_doubting(&work.budget));
        for &at in &proved.properties {
            self.properties[at].vacuous_after = found.longest_run;
        }
        doubts::warn(work, text, found.warnings);
    }

    fn find_cores(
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
